/* The front end of gbtrf. */
#include "banded/front_end.h"
#include "banded/generated/gbtrf_arguments.h"

shoal_status TYPED(gbtrf_front_end)(const routine_call *call, gbtrf_problem *problem) {
    size_rules rules = named_rules(call, problem);
    add_band_rules(&rules, KL);

    const extent steps = at_most(problem->m, problem->n.bound);
    const int64_t batch = problem->batch.count;
    const bool has_work = batch > 0 && steps.bound > 0;
    const operand_role ab = role_of_ab(problem, has_work), ipiv = role_of_ipiv(problem, has_work);
    if (!(shoal_check_queue(call) && shoal_check_sizes(call, &rules, batch) &&
          check_band(call, &ab, problem) && shoal_check_flat(call, &ipiv, problem->pivots, steps.bound) &&
          shoal_check_info(call, problem->info, batch) && shoal_check_not_negative(call, "batch", batch) &&
          CHECK_APART(call, &rules, band_footprint(&ab, problem),
                      flat_footprint(&ipiv, &problem->pivots, steps))))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    return has_work ? RUN_OR_JUDGE(gbtrf, call, problem, &rules, true)
                    : settle_without_work(call, &rules, batch);
}
