/* The front end of gedet. */
#include "common/block_results.h"
#include "common/scratch_limit.h"
#include "gedet/generated/gedet_arguments.h"

shoal_status TYPED(gedet_front_end)(const routine_call *call, gedet_problem *problem) {
    size_rules rules = named_rules(call, problem);
    rules.leading[LDA].rows = N;

    const int n = problem->n.bound;
    const int64_t batch = problem->batch.count;
    const bool has_work = batch > 0 && (problem->det || problem->sign || problem->logabs);
    const operand_role a = role_of_a(problem, has_work && n > 0), det = role_of_det(problem, has_work),
                       sign = role_of_sign(problem, has_work), logabs = role_of_logabs(problem, has_work);
    if (!(shoal_check_queue(call) && shoal_check_sizes(call, &rules, batch) &&
          shoal_check_matrix(call, &a, problem->a, n) && check_results(call, &det, problem->det) &&
          check_results(call, &sign, problem->sign) && check_results(call, &logabs, problem->logabs) &&
          shoal_check_not_negative(call, "batch", batch) &&
          CHECK_APART(call, &rules, matrix_footprint(&a, &problem->a, problem->n, problem->n),
                      RESULTS_FOOTPRINT(&det, problem->det), RESULTS_FOOTPRINT(&sign, problem->sign),
                      RESULTS_FOOTPRINT(&logabs, problem->logabs))))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    problem->n = limited_on_gpu(call, &rules.sizes[N], LARGEST_IN_SCRATCH);
    keep_empty_blocks(&rules);
    if (n == 0)
        problem->a = no_matrix();
    return RUN_OR_JUDGE(gedet, call, problem, &rules, has_work);
}
