/* The front end of trsv. */
#include "host/scalar.h"
#include "trsv/generated/trsv_arguments.h"

shoal_status TYPED(trsv_front_end)(const routine_call *call, trsv_problem *problem) {
    size_rules rules = named_rules(call, problem);
    rules.leading[LDA].rows = N;

    const int n = problem->n.bound;
    const int64_t batch = problem->batch.count;
    const bool has_work = batch > 0 && n > 0;
    const operand_role a = role_of_a(problem, has_work), x = role_of_x(problem, has_work);
    if (!(shoal_check_queue(call) && shoal_check_uplo(call, problem->uplo) &&
          shoal_check_trans(call, "trans", problem->trans) && shoal_check_diag(call, problem->diag) &&
          shoal_check_sizes(call, &rules, batch) && shoal_check_matrix(call, &a, problem->a, n) &&
          shoal_check_vector(call, &x, problem->x, n) && shoal_check_not_negative(call, "batch", batch) &&
          CHECK_APART(call, &rules,
                      triangle_of(matrix_footprint(&a, &problem->a, problem->n, problem->n), problem->uplo,
                                  problem->diag),
                      vector_footprint(&x, &problem->x, problem->n))))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    if (transpose_into_op(&problem->a, &problem->trans, IS_COMPLEX))
        problem->uplo = opposite_part(problem->uplo);
    return RUN_OR_JUDGE(trsv, call, problem, &rules, has_work);
}
