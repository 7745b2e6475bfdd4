/* gedet, geinvdet and gecond on the host. */
#include "gedet/condition.h"
#include "getrf/lu_host.h"

extern const lane_kernel EACH_LEVEL_OF(gedet_lanes), EACH_LEVEL_OF(geinvdet_lanes),
    EACH_LEVEL_OF(gecond_lanes);

static matrix_view square_at(matrix_operand operand, extent order, int64_t block) {
    const int n = extent_at(order, block);
    return matrix_at(operand, block, SHOAL_NO_TRANS, n, n);
}

static void find_determinant(const void *context, int64_t block, const host_tools *tools) {
    const gedet_problem *problem = context;
    const matrix_view a = square_at(problem->a, problem->n, block);
    if (a.rows == 0) {
        store_determinant(problem, block, 1, 0);
        return;
    }
    const matrix_view copy = packed_matrix(tools->scratch, a.rows, a.rows);
    int *pivots = (void *)entry(copy, 0, a.rows);
    const int exponent = copy_with_scaled_rows(alone, a, copy);
    TYPED(factor_lu_host)(tools, copy, pivots);
    if (store_if_sure(alone, problem, block, copy, pivots, exponent))
        return;
    const balanced_lu lu = balanced_lu_in(tools->scratch, a.rows);
    const bool is_finite_block = equilibrate(alone, a, &lu.balance);
    store_judged_determinant(problem, block, &lu, is_finite_block,
                             is_finite_block && factor_and_judge(alone, a, &lu));
}

shoal_status TYPED(gedet_host)(const routine_call *call, const gedet_problem *problem,
                               const size_rules *rules) {
    const size_t n = largest_valid(problem->n, problem->batch.count);
    return shoal_host_run_routine(call, rules,
                                  &(const host_routine){find_determinant,
                                                        {ADDRESSES_OF(gedet_lanes)},
                                                        problem,
                                                        problem->batch.count,
                                                        (double)(n * n) * (double)n,
                                                        careful_lu_bytes((int)n)});
}

/* The determinant comes first, since the inverse may replace A. */
static void invert_with_determinant(const void *context, int64_t block, const host_tools *tools) {
    const gedet_problem determinant = gedet_within(context);
    const geinv_problem inversion = geinv_within(context);
    if (determinant.det)
        find_determinant(&determinant, block, tools);
    TYPED(invert_block_host)(&inversion, block, tools);
}

shoal_status TYPED(geinvdet_host)(const routine_call *call, const geinvdet_problem *problem,
                                  const size_rules *rules) {
    const size_t n = largest_valid(problem->n, problem->batch.count);
    return shoal_host_run_routine(call, rules,
                                  &(const host_routine){invert_with_determinant,
                                                        {ADDRESSES_OF(geinvdet_lanes)},
                                                        problem,
                                                        problem->batch.count,
                                                        3 * (double)(n * n) * (double)n,
                                                        careful_lu_bytes((int)n)});
}

static void find_condition(const void *context, int64_t block, const host_tools *tools) {
    const gecond_problem *problem = context;
    const matrix_view a = square_at(problem->a, problem->n, block);
    if (a.rows == 0) {
        problem->rcond[block] = 1;
        return;
    }
    const matrix_view copy = packed_matrix(tools->scratch, a.rows, a.rows);
    const double norm = copy_to_invert(alone, a, copy);
    const matrix_operand in_place = {.starts = by_stride(copy.data, 0), .ld = fixed(a.rows)};
    int info = 0;
    TYPED(invert_block_host)
    (&(const geinv_problem){fixed(a.rows), in_place, in_place, &info, all_blocks(1)}, 0,
     &(const host_tools){tools->level, entry(copy, 0, a.rows)});
    store_rcond(alone, norm, copy, info == 0, problem->rcond + block);
}

shoal_status TYPED(gecond_host)(const routine_call *call, const gecond_problem *problem,
                                const size_rules *rules) {
    const size_t n = largest_valid(problem->n, problem->batch.count);
    return shoal_host_run_routine(call, rules,
                                  &(const host_routine){find_condition,
                                                        {ADDRESSES_OF(gecond_lanes)},
                                                        problem,
                                                        problem->batch.count,
                                                        2 * (double)(n * n) * (double)n,
                                                        n * n * sizeof(scalar) + careful_lu_bytes((int)n)});
}
