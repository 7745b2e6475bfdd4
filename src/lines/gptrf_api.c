/* The front end of gptrf and gptrf_periodic. */
#include "lines/front_end.h"
#include "lines/generated/gptrf_arguments.h"

shoal_status TYPED(gptrf_front_end)(const routine_call *call, gptrf_problem *problem) {
    size_rules rules = named_rules(call, problem);
    const bool has_work = reads_diagonal(problem, 0), has_near = reads_diagonal(problem, 1),
               has_far = reads_diagonal(problem, 2);
    const line_roles roles = {{role_of_ds(problem, has_far), role_of_dl(problem, has_near),
                               role_of_d(problem, has_work), role_of_du(problem, has_near),
                               role_of_dw(problem, has_far)},
                              .factors = role_of_f(problem, has_work)};
    if (!TYPED(check_lines)(call, problem, &rules, &roles))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    return has_work ? RUN_OR_JUDGE(gptrf, call, problem, &rules, true)
                    : settle_without_work(call, &rules, problem->batch.count);
}
