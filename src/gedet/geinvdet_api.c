/* The front end of geinvdet. */
#include "common/block_results.h"
#include "common/scratch_limit.h"
#include "gedet/generated/geinvdet_arguments.h"

shoal_status TYPED(geinvdet_front_end)(const routine_call *call, geinvdet_problem *problem) {
    size_rules rules = named_rules(call, problem);
    rules.leading[LDA].rows = rules.leading[LDAINV].rows = N;

    const int n = problem->n.bound;
    const int64_t batch = problem->batch.count;
    const bool inverts = batch > 0 && n > 0;
    const operand_role a = role_of_a(problem, inverts), ainv = role_of_ainv(problem, inverts),
                       det = role_of_det(problem, batch > 0);
    const operand_role separate_a =
        role_of_a(problem, inverts && !is_in_place(&problem->a, &problem->inverse, problem->n, batch));
    if (!(shoal_check_queue(call) && shoal_check_sizes(call, &rules, batch) &&
          shoal_check_matrix(call, &a, problem->a, n) &&
          shoal_check_matrix(call, &ainv, problem->inverse, n) && check_results(call, &det, problem->det) &&
          shoal_check_info(call, problem->info, batch) && shoal_check_not_negative(call, "batch", batch) &&
          CHECK_APART(call, &rules, matrix_footprint(&separate_a, &problem->a, problem->n, problem->n),
                      matrix_footprint(&ainv, &problem->inverse, problem->n, problem->n),
                      RESULTS_FOOTPRINT(&det, problem->det))))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    problem->n = limited_on_gpu(call, &rules.sizes[N], LARGEST_IN_SCRATCH);
    keep_empty_blocks(&rules);
    if (n == 0)
        problem->a = problem->inverse = no_matrix();
    return RUN_OR_JUDGE(geinvdet, call, problem, &rules, batch > 0);
}
