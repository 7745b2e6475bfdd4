/* The front end of orgqr and ungqr. */
#include "geqrf/generated/orgqr_arguments.h"

shoal_status TYPED(orgqr_front_end)(const routine_call *call, orgqr_problem *problem) {
    const extent m = problem->m, n = problem->n, k = problem->k;
    size_rules rules = named_rules(call, problem);
    rules.sizes[N].stays_within = m;
    rules.sizes[K].stays_within = n;
    rules.sizes[K].may_be_zero = true;
    rules.leading[LDA].rows = M;

    const int64_t batch = problem->batch.count;
    const bool has_work = batch > 0 && m.bound > 0 && n.bound > 0, reflects = has_work && k.bound > 0;
    const operand_role a = role_of_a(problem, has_work), tau = role_of_tau(problem, reflects);
    if (!(shoal_check_queue(call) && shoal_check_sizes(call, &rules, batch) &&
          shoal_check_within(call, &rules, N, M) && shoal_check_within(call, &rules, K, N) &&
          shoal_check_matrix(call, &a, problem->a, m.bound) &&
          shoal_check_flat(call, &tau, problem->tau, k.bound) &&
          shoal_check_not_negative(call, "batch", batch) &&
          CHECK_APART(call, &rules, matrix_footprint(&a, &problem->a, m, n),
                      flat_footprint(&tau, &problem->tau, k))))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    /* The caller's bounds need not be in order, but every valid block's sizes are. */
    problem->n = at_most(columns_to_factor(call, &rules), m.bound);
    problem->k = at_most(k, problem->n.bound);
    if (!reflects)
        problem->tau = untouched();
    return RUN_OR_JUDGE(orgqr, call, problem, &rules, has_work);
}
