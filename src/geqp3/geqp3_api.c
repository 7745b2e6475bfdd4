/* The front end of geqp3. */
#include "geqp3/generated/geqp3_arguments.h"

shoal_status TYPED(geqp3_front_end)(const routine_call *call, geqp3_problem *problem) {
    size_rules rules = named_rules(call, problem);
    rules.sizes[M].may_be_zero = true;
    rules.leading[LDA].rows = M;

    const int m = problem->m.bound, n = problem->n.bound;
    const int64_t batch = problem->batch.count;
    const bool has_work = batch > 0 && n > 0, factors = has_work && m > 0;
    const operand_role a = role_of_a(problem, factors), jpvt = role_of_jpvt(problem, has_work),
                       tau = role_of_tau(problem, factors);
    if (!(shoal_check_queue(call) && shoal_check_sizes(call, &rules, batch) &&
          shoal_check_matrix(call, &a, problem->a, m) && shoal_check_flat(call, &jpvt, problem->jpvt, n) &&
          shoal_check_flat(call, &tau, problem->tau, m < n ? m : n) &&
          shoal_check_not_negative(call, "batch", batch) &&
          CHECK_APART(call, &rules, matrix_footprint(&a, &problem->a, problem->m, problem->n),
                      flat_footprint(&jpvt, &problem->jpvt, problem->n),
                      flat_footprint(&tau, &problem->tau, at_most(problem->m, n)))))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    problem->n = limited_on_gpu(call, &rules.sizes[N], MOST_PIVOTED_COLUMNS);
    if (!factors)
        problem->a = no_matrix(), problem->tau = untouched();
    return RUN_OR_JUDGE(geqp3, call, problem, &rules, has_work);
}
