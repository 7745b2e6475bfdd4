/* The front end of gecond. */
#include "common/block_results.h"
#include "common/scratch_limit.h"
#include "gedet/generated/gecond_arguments.h"

shoal_status TYPED(gecond_front_end)(const routine_call *call, gecond_problem *problem) {
    size_rules rules = named_rules(call, problem);
    rules.leading[LDA].rows = N;

    const int n = problem->n.bound;
    const int64_t batch = problem->batch.count;
    const operand_role a = role_of_a(problem, batch > 0 && n > 0), rcond = role_of_rcond(problem, batch > 0);
    if (!(shoal_check_queue(call) && shoal_check_sizes(call, &rules, batch) &&
          shoal_check_matrix(call, &a, problem->a, n) && check_results(call, &rcond, problem->rcond) &&
          shoal_check_not_negative(call, "batch", batch) &&
          CHECK_APART(call, &rules, matrix_footprint(&a, &problem->a, problem->n, problem->n),
                      RESULTS_FOOTPRINT(&rcond, problem->rcond))))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    problem->n = limited_on_gpu(call, &rules.sizes[N], LARGEST_IN_SCRATCH);
    keep_empty_blocks(&rules);
    if (n == 0)
        problem->a = no_matrix();
    return RUN_OR_JUDGE(gecond, call, problem, &rules, batch > 0);
}
