/* The front end of gttrs, gptrs and their periodic forms. */
#include "lines/front_end.h"
#include "lines/generated/gttrs_arguments.h"

shoal_status TYPED(gttrs_front_end)(const routine_call *call, gttrs_problem *problem) {
    size_rules rules = named_rules(call, problem);
    const bool has_work = problem->batch.count > 0 && problem->n.bound > 0;
    const line_roles roles = {.factors = role_of_f(problem, has_work), .x = role_of_x(problem, has_work)};
    if (!TYPED(check_lines)(call, problem, &rules, &roles))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    return has_work ? RUN_OR_JUDGE(gttrs, call, problem, &rules, true)
                    : settle_without_work(call, &rules, problem->batch.count);
}
