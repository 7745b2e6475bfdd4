#include "host/packing.h"
#include "trsv/substitute_host.h"
#include "trsv/triangle_host.h"

extern const lane_kernel EACH_LEVEL_OF(trsv_lanes), EACH_LEVEL_OF(trsm_lanes);

/* Halved around a product, down to small triangles. */
void TYPED(substitute_host)(const host_tools *tools, const matrix_view *a, bool forwards, shoal_diag diag,
                            const matrix_view *x) {
    const int n = a->rows;
    if (n == 0 || x->columns == 0)
        return;
    if (x->columns == 1 && x->row_step == 1) {
        kernels_of(tools)->substitute_vector(a, forwards, diag, x->data, 0);
    } else if (n <= SMALL_TRIANGLE) {
        const matrix_view lower = forwards ? *a : reversed(*a), sides = forwards ? *x : rows_reversed(*x);
        kernels_of(tools)->substitute_matrix(&lower, diag, &sides);
    } else {
        const int top = first_half(n), early = forwards ? top : n - top, late = n - early;
        const int early_row = forwards ? 0 : top, late_row = forwards ? top : 0;
        const matrix_view early_x = part_of(*x, early_row, 0, early, x->columns),
                          late_x = part_of(*x, late_row, 0, late, x->columns);
        substitute(tools, part_of(*a, early_row, early_row, early, early), forwards, diag, early_x);
        multiply(tools, -1, part_of(*a, late_row, early_row, late, early), early_x, 1, late_x);
        substitute(tools, part_of(*a, late_row, late_row, late, late), forwards, diag, late_x);
    }
}

void TYPED(invert_lower_host)(const host_tools *tools, matrix_view a, matrix_view x) {
    const int n = a.rows;
    if (n <= SMALL_TRIANGLE) {
        substitute(tools, a, true, SHOAL_NON_UNIT, x);
        return;
    }
    const int half = first_half(n);
    const matrix_view top = part_of(x, 0, 0, half, half), below = part_of(x, half, 0, n - half, half);
    TYPED(invert_lower_host)(tools, part_of(a, 0, 0, half, half), top);
    multiply(tools, -1, part_of(a, half, 0, n - half, half), top, 0, below);
    substitute(tools, corner_from(a, half, half), true, SHOAL_NON_UNIT, below);
    TYPED(invert_lower_host)(tools, corner_from(a, half, half), corner_from(x, half, half));
}

static void solve_block(const void *context, int64_t block, const host_tools *tools) {
    const trsv_problem *problem = context;
    const int n = extent_at(problem->n, block);
    const bool forwards = solves_forwards(problem->uplo, problem->trans);
    const matrix_view a = matrix_at(problem->a, block, problem->trans, n, n);
    const vector_view x = vector_at(problem->x, block, n);
    scalar *scratch = tools->scratch, *packed = pack_vector(x, n, &scratch);
    kernels_of(tools)->substitute_vector(
        &a, forwards, problem->diag, packed,
        distance_to_coming(problem->a.starts, block, problem->batch.count, (size_t)n * n, sizeof(scalar)));
    unpack_vector(x, n, packed);
}

static void solve_block_for_matrix(const void *context, int64_t block, const host_tools *tools) {
    apply_from_the_left(context, block, tools, TYPED(substitute_host));
}

shoal_status TYPED(trsm_host)(const routine_call *call, const trsm_problem *problem,
                              const size_rules *rules) {
    return run_with_triangles(
        call, problem, rules,
        (host_routine){.solve = solve_block_for_matrix, .in_lanes = {ADDRESSES_OF(trsm_lanes)}});
}

shoal_status TYPED(trsv_host)(const routine_call *call, const trsv_problem *problem,
                              const size_rules *rules) {
    const double n = problem->n.bound;
    return shoal_host_run_routine(
        call, rules,
        &(const host_routine){solve_block,
                              {ADDRESSES_OF(trsv_lanes)},
                              problem,
                              problem->batch.count,
                              n * n,
                              packing_bytes(problem->x, problem->n, problem->batch.count)});
}
