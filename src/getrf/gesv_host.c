/* gesv and geinv on the host. Each copies its block first, so that the careful path can still read it. */
#include "getrf/getrf.h"
#include "getrf/lu_careful.h"
#include "getrf/lu_doubt.h"
#include "getrf/lu_host.h"
#include "trsv/substitute_host.h"

extern const lane_kernel EACH_LEVEL_OF(gesv_lanes), EACH_LEVEL_OF(geinv_lanes);

typedef struct {
    matrix_view copy;
    int *scales, *pivots;
} lu_scratch;

/* It takes less than the careful path, which may overwrite what is no longer needed. */
static lu_scratch copy_and_measure(matrix_view a, void *scratch) {
    const matrix_view copy = packed_matrix(scratch, a.rows, a.rows);
    int *restrict scales = (void *)entry(copy, 0, a.rows);
    memset(scales, 0, (size_t)a.rows * sizeof *scales);
    for (int j = 0; j < a.rows; j++) {
        const scalar *column = memcpy(entry(copy, 0, j), entry(a, 0, j), (size_t)a.rows * sizeof(scalar));
#pragma omp simd
        for (int i = 0; i < a.rows; i++)
            scales[i] = larger(scales[i], size_bits(column[i]));
    }
    return (lu_scratch){copy, scales, scales + a.rows};
}

static int *cleared_info(int *info, int64_t block) {
    if (info)
        info[block] = 0;
    return info ? info + block : NULL;
}

static void factor_and_solve_block(const void *context, int64_t block, const host_tools *tools) {
    const gesv_problem *problem = context;
    const int n = extent_at(problem->n, block);
    int *info = cleared_info(problem->info, block);
    if (n == 0)
        return;
    const matrix_view a = matrix_at(problem->a, block, SHOAL_NO_TRANS, n, n);
    const matrix_view b = matrix_at(problem->b, block, SHOAL_NO_TRANS, n, extent_at(problem->nrhs, block));
    const lu_scratch own = copy_and_measure(a, tools->scratch);
    int *pivots = problem->pivots.base ? pivots_at(problem->pivots, block) : own.pivots;
    const int first_zero = TYPED(factor_lu_host)(tools, a, pivots);
    interchange_scales(alone, n, pivots, own.scales);
    if (lu_is_doubtful(alone, a, own.scales))
        solve_lu_with_care(alone, &(const doubted_system){own.copy, b, info, first_zero, false}, own.scales);
    else
        TYPED(solve_lu_host)(tools, a, false, pivots, b, 0);
}

shoal_status TYPED(gesv_host)(const routine_call *call, const gesv_problem *problem,
                              const size_rules *rules) {
    const int64_t batch = problem->batch.count;
    const size_t n = largest_valid(problem->n, batch), nrhs = largest_valid(problem->nrhs, batch);
    return shoal_host_run_routine(call, rules,
                                  &(const host_routine){factor_and_solve_block,
                                                        {ADDRESSES_OF(gesv_lanes)},
                                                        problem,
                                                        batch,
                                                        (double)(n * n) * (double)(n + nrhs),
                                                        n * n * sizeof(scalar) + careful_lu_bytes((int)n)});
}

/* Solves X P L U = I from the right, as LAPACK does, which makes X A - I small. */
static void invert_factors(const host_tools *tools, matrix_view factors, const int *pivots, matrix_view x) {
    const int n = factors.rows;
    set_identity(x);
    TYPED(invert_lower_host)(tools, transposed(factors), transposed(x));
    substitute(tools, transposed(factors), false, SHOAL_UNIT, transposed(x));
    for (int j = n - 1; j >= 0; j--) {
        scalar *column = entry(x, 0, j), *other = entry(x, 0, pivots[j] - 1);
        for (int i = 0; other != column && i < n; i++)
            swap_scalars(column + i, other + i);
    }
}

void TYPED(invert_block_host)(const void *context, int64_t block, const host_tools *tools) {
    const geinv_problem *problem = context;
    const int n = extent_at(problem->n, block);
    int *info = cleared_info(problem->info, block);
    if (n == 0)
        return;
    const matrix_view a = matrix_at(problem->a, block, SHOAL_NO_TRANS, n, n),
                      inverse = matrix_at(problem->inverse, block, SHOAL_NO_TRANS, n, n);
    const lu_scratch own = copy_and_measure(a, tools->scratch);
    const int first_zero = TYPED(factor_lu_host)(tools, own.copy, own.pivots);
    interchange_scales(alone, n, own.pivots, own.scales);
    if (lu_is_doubtful(alone, own.copy, own.scales))
        solve_lu_with_care(alone, &(const doubted_system){a, inverse, info, first_zero, true},
                           tools->scratch);
    else
        invert_factors(tools, own.copy, own.pivots, inverse);
}

shoal_status TYPED(geinv_host)(const routine_call *call, const geinv_problem *problem,
                               const size_rules *rules) {
    const size_t n = largest_valid(problem->n, problem->batch.count);
    return shoal_host_run_routine(call, rules,
                                  &(const host_routine){TYPED(invert_block_host),
                                                        {ADDRESSES_OF(geinv_lanes)},
                                                        problem,
                                                        problem->batch.count,
                                                        2 * (double)(n * n) * (double)n,
                                                        careful_lu_bytes((int)n)});
}
