/* The front end of gelsy. */
#include "common/block_results.h"
#include "geqp3/generated/gelsy_arguments.h"
#include "host/scalar.h"

static bool check_tolerance(const routine_call *call, any_scalar tolerance) {
    return !isnan(real_part(unpack_scalar(tolerance))) ||
           REFUSE(call, "tolerance is NaN, but must be a number, or negative for the default");
}

shoal_status TYPED(gelsy_front_end)(const routine_call *call, gelsy_problem *problem) {
    size_rules rules = named_rules(call, problem);
    rules.sizes[M].may_be_zero = rules.sizes[N].may_be_zero = rules.sizes[NRHS].may_be_zero = true;
    rules.leading[LDA].rows = rules.leading[LDB].rows = M;
    rules.leading[LDB].also_reaches = problem->n;

    const int m = problem->m.bound, n = problem->n.bound;
    const int64_t batch = problem->batch.count;
    const bool factors = batch > 0 && m > 0 && n > 0, solves = batch > 0 && n > 0 && problem->nrhs.bound > 0;
    const operand_role a = role_of_a(problem, factors), b = role_of_b(problem, solves),
                       rank = role_of_rank(problem, batch > 0);
    if (!(shoal_check_queue(call) && shoal_check_sizes(call, &rules, batch) &&
          shoal_check_matrix(call, &a, problem->a, m) &&
          shoal_check_matrix(call, &b, problem->b, m > n ? m : n) &&
          check_tolerance(call, problem->tolerance) && check_results(call, &rank, problem->rank) &&
          shoal_check_not_negative(call, "batch", batch) &&
          CHECK_APART(call, &rules, matrix_footprint(&a, &problem->a, problem->m, problem->n),
                      matrix_footprint(&b, &problem->b, m > n ? problem->m : problem->n, problem->nrhs),
                      RESULTS_FOOTPRINT(&rank, problem->rank))))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    problem->n = limited_on_gpu(call, &rules.sizes[N], MOST_PIVOTED_COLUMNS);
    if (!factors)
        problem->a = no_matrix();
    if (!solves)
        problem->b = no_matrix();
    return RUN_OR_JUDGE(gelsy, call, problem, &rules, batch > 0);
}
