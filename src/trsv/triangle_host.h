/* What trsm and trmm share on the host. */
#ifndef SHOAL_TRSV_TRIANGLE_HOST_H
#define SHOAL_TRSV_TRIANGLE_HOST_H

#include "gemm/multiply_host.h"
#include "trsv/trsv.h"

typedef void triangle_operation(const host_tools *tools, const matrix_view *a, bool is_lower, shoal_diag diag,
                                const matrix_view *x);

/* Scales a block's B by alpha, and applies its triangle. One on the right acts on the transposes. */
static inline void apply_from_the_left(const trsm_problem *problem, int64_t block, const host_tools *tools,
                                       triangle_operation *apply) {
    const scalar alpha = unpack_scalar(problem->alpha);
    const bool is_left = problem->side == SHOAL_LEFT;
    const int order = extent_at(problem->order, block);
    const matrix_view a = matrix_at(problem->a, block, problem->trans, order, order),
                      triangle = is_left ? a : transposed(a);
    const matrix_view b = matrix_at(problem->b, block, is_left ? SHOAL_NO_TRANS : SHOAL_TRANS, order,
                                    extent_at(problem->right_sides, block));
    scale_matrix(alpha, is_left ? b : transposed(b));
    if (alpha != 0)
        apply(tools, &triangle, solves_forwards(problem->uplo, problem->trans) == is_left, problem->diag, &b);
}

/* `routine` has only its functions. */
static inline shoal_status run_with_triangles(const routine_call *call, const trsm_problem *problem,
                                              const size_rules *rules, host_routine routine) {
    routine.problem = problem, routine.batch = problem->batch.count;
    const size_t order = largest_valid(problem->order, routine.batch);
    routine.operations_per_block =
        (double)(order * order) * (double)largest_valid(problem->right_sides, routine.batch);
    return shoal_host_run_routine(call, rules, &routine);
}

#endif
