/* The front end of geschur. */
#include "getrf/generated/geschur_arguments.h"

shoal_status TYPED(geschur_front_end)(const routine_call *call, geschur_problem *problem) {
    size_rules rules = named_rules(call, problem);
    rules.sizes[K].stays_within = problem->n;
    rules.leading[LDA].rows = N;

    const int n = problem->n.bound, k = problem->k.bound;
    const int64_t batch = problem->batch.count;
    const bool has_work = batch > 0 && n > 0 && k > 0;
    const operand_role a = role_of_a(problem, has_work), ipiv = role_of_ipiv(problem, has_work);
    if (!(shoal_check_queue(call) && shoal_check_sizes(call, &rules, batch) &&
          shoal_check_within(call, &rules, K, N) && shoal_check_matrix(call, &a, problem->a, n) &&
          shoal_check_flat(call, &ipiv, problem->pivots, k) && shoal_check_info(call, problem->info, batch) &&
          shoal_check_not_negative(call, "batch", batch) &&
          CHECK_APART(call, &rules, matrix_footprint(&a, &problem->a, problem->n, problem->n),
                      flat_footprint(&ipiv, &problem->pivots, problem->k))))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    problem->n = limited_if_vast(call, &rules.sizes[N]);
    problem->k = at_most(problem->k, problem->n.bound);
    return has_work ? RUN_OR_JUDGE(geschur, call, problem, &rules, true)
                    : settle_without_work(call, &rules, batch);
}
