/* The front end of posv. */
#include "host/scalar.h"
#include "potrf/generated/posv_arguments.h"

shoal_status TYPED(posv_front_end)(const routine_call *call, posv_problem *problem) {
    size_rules rules = named_rules(call, problem);
    rules.sizes[NRHS].may_be_zero = rules.sizes[NRHS].is_shared_out = true;
    rules.leading[LDA].rows = rules.leading[LDB].rows = N;

    const extent n = problem->n;
    const int64_t batch = problem->batch.count;
    const bool has_work = batch > 0 && n.bound > 0, solves = has_work && problem->nrhs.bound > 0;
    const operand_role a = role_of_a(problem, has_work), b = role_of_b(problem, solves);
    if (!(shoal_check_queue(call) && shoal_check_uplo(call, problem->uplo) &&
          shoal_check_sizes(call, &rules, batch) && shoal_check_matrix(call, &a, problem->a, n.bound) &&
          shoal_check_matrix(call, &b, problem->b, n.bound) && shoal_check_info(call, problem->info, batch) &&
          shoal_check_not_negative(call, "batch", batch) &&
          CHECK_APART(call, &rules,
                      triangle_of(matrix_footprint(&a, &problem->a, n, n), problem->uplo, SHOAL_NON_UNIT),
                      matrix_footprint(&b, &problem->b, n, problem->nrhs))))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    problem->n = limited_if_vast(call, &rules.sizes[N]);
    if (!has_work)
        return settle_without_work(call, &rules, batch);
    if (!IS_COMPLEX)
        transpose_into_uplo(&problem->a, &problem->uplo);
    if (solves)
        return RUN_OR_JUDGE(posv, call, problem, &rules, true);
    poschur_problem factors = {problem->uplo, problem->n,    problem->n,
                               problem->a,    problem->info, problem->batch};
    return RUN_OR_JUDGE(poschur, call, &factors, &rules, true);
}
