/* The front end of trsm, whose checks serve trmm too. */
#include "host/scalar.h"
#include "trsv/generated/trsm_arguments.h"
#include "trsv/triangle_call.h"

/* A row-major B is the column-major B^T, which meets op(A^T) from the other side. */
static void read_by_columns(trsm_problem *problem) {
    if (is_by_rows(&problem->b)) {
        transpose_steps(&problem->a), transpose_steps(&problem->b);
        problem->side = problem->side == SHOAL_LEFT ? SHOAL_RIGHT : SHOAL_LEFT;
        problem->uplo = opposite_part(problem->uplo);
    }
    if (transpose_into_op(&problem->a, &problem->trans, IS_COMPLEX))
        problem->uplo = opposite_part(problem->uplo);
}

triangle_call TYPED(check_triangle_call)(const routine_call *call, trsm_problem *problem) {
    const extent m = problem->order, n = problem->right_sides;
    const bool is_left = problem->side == SHOAL_LEFT;
    size_rules rules = named_rules(call, problem);
    rules.sizes[is_left ? N : M].is_shared_out = true;
    rules.leading[LDA].rows = is_left ? M : N;
    rules.leading[LDB].rows = M;

    if (!is_left)
        problem->order = n, problem->right_sides = m;
    const int64_t batch = problem->batch.count;
    const bool has_work = batch > 0 && m.bound > 0 && n.bound > 0;
    const bool reads_a = has_work && unpack_scalar(problem->alpha) != 0;
    const operand_role a = role_of_a(problem, reads_a), b = role_of_b(problem, has_work);
    if (!(shoal_check_queue(call) && shoal_check_side(call, problem->side) &&
          shoal_check_uplo(call, problem->uplo) && shoal_check_trans(call, "trans", problem->trans) &&
          shoal_check_diag(call, problem->diag) && shoal_check_sizes(call, &rules, batch) &&
          shoal_check_matrix(call, &a, problem->a, problem->order.bound) &&
          shoal_check_matrix(call, &b, problem->b, m.bound) &&
          shoal_check_not_negative(call, "batch", batch) &&
          CHECK_APART(call, &rules,
                      triangle_of(matrix_footprint(&a, &problem->a, problem->order, problem->order),
                                  problem->uplo, problem->diag),
                      matrix_footprint(&b, &problem->b, m, n))))
        return (triangle_call){.is_valid = false};

    if (!reads_a)
        problem->a = no_matrix();
    read_by_columns(problem);
    return (triangle_call){true, has_work, rules};
}

shoal_status TYPED(trsm_front_end)(const routine_call *call, trsm_problem *problem) {
    const triangle_call checked = TYPED(check_triangle_call)(call, problem);
    return checked.is_valid ? RUN_OR_JUDGE(trsm, call, problem, &checked.rules, checked.has_work)
                            : SHOAL_ERROR_INVALID_ARGUMENT;
}
