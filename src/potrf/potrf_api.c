/* The front end of potrf, which is poschur of all the unknowns. */
#include "potrf/generated/potrf_arguments.h"

shoal_status TYPED(potrf_front_end)(const routine_call *call, potrf_problem *problem) {
    size_rules rules = named_rules(call, problem);
    rules.leading[LDA].rows = N;

    const extent n = problem->n;
    const int64_t batch = problem->batch.count;
    const bool has_work = batch > 0 && n.bound > 0;
    const operand_role a = role_of_a(problem, has_work);
    if (!(shoal_check_queue(call) && shoal_check_uplo(call, problem->uplo) &&
          shoal_check_sizes(call, &rules, batch) && shoal_check_matrix(call, &a, problem->a, n.bound) &&
          shoal_check_info(call, problem->info, batch) && shoal_check_not_negative(call, "batch", batch) &&
          CHECK_APART(call, &rules,
                      triangle_of(matrix_footprint(&a, &problem->a, n, n), problem->uplo, SHOAL_NON_UNIT))))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    problem->n = limited_if_vast(call, &rules.sizes[N]);
    problem->k = problem->n;
    transpose_into_uplo(&problem->a, &problem->uplo);
    return has_work ? RUN_OR_JUDGE(poschur, call, problem, &rules, true)
                    : settle_without_work(call, &rules, batch);
}
