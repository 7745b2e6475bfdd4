/* The front end of gttrf and gttrf_periodic. */
#include "lines/front_end.h"
#include "lines/generated/gttrf_arguments.h"

shoal_status TYPED(gttrf_front_end)(const routine_call *call, gttrf_problem *problem) {
    size_rules rules = named_rules(call, problem);
    const bool has_work = reads_diagonal(problem, 0), has_near = reads_diagonal(problem, 1);
    const line_roles roles = {
        {{0}, role_of_dl(problem, has_near), role_of_d(problem, has_work), role_of_du(problem, has_near)},
        .factors = role_of_f(problem, has_work)};
    if (!TYPED(check_lines)(call, problem, &rules, &roles))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    return has_work ? RUN_OR_JUDGE(gptrf, call, problem, &rules, true)
                    : settle_without_work(call, &rules, problem->batch.count);
}
