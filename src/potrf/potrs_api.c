/* The front end of potrs. */
#include "host/scalar.h"
#include "potrf/generated/potrs_arguments.h"

shoal_status TYPED(potrs_front_end)(const routine_call *call, potrs_problem *problem) {
    size_rules rules = named_rules(call, problem);
    rules.sizes[NRHS].is_shared_out = true;
    rules.leading[LDA].rows = rules.leading[LDB].rows = N;

    const extent n = problem->n;
    const int64_t batch = problem->batch.count;
    const bool has_work = batch > 0 && n.bound > 0 && problem->nrhs.bound > 0;
    const operand_role a = role_of_a(problem, has_work), b = role_of_b(problem, has_work);
    if (!(shoal_check_queue(call) && shoal_check_uplo(call, problem->uplo) &&
          shoal_check_sizes(call, &rules, batch) && shoal_check_matrix(call, &a, problem->a, n.bound) &&
          shoal_check_matrix(call, &b, problem->b, n.bound) &&
          shoal_check_not_negative(call, "batch", batch) &&
          CHECK_APART(call, &rules,
                      triangle_of(matrix_footprint(&a, &problem->a, n, n), problem->uplo, SHOAL_NON_UNIT),
                      matrix_footprint(&b, &problem->b, n, problem->nrhs))))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    if (!IS_COMPLEX)
        transpose_into_uplo(&problem->a, &problem->uplo);
    return RUN_OR_JUDGE(potrs, call, problem, &rules, has_work);
}
