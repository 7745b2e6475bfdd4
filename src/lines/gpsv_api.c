/* The front end of gpsv and gpsv_periodic. */
#include "lines/front_end.h"
#include "lines/generated/gpsv_arguments.h"

/* A GPU takes scratch for the factors of a line at the bound, however loose that is. */
enum { LONGEST_IN_SCRATCH = 1 << 20 };

shoal_status TYPED(gpsv_front_end)(const routine_call *call, gpsv_problem *problem) {
    size_rules rules = named_rules(call, problem);
    const bool has_work = reads_diagonal(problem, 0), has_near = reads_diagonal(problem, 1),
               has_far = reads_diagonal(problem, 2);
    const line_roles roles = {{role_of_ds(problem, has_far), role_of_dl(problem, has_near),
                               role_of_d(problem, has_work), role_of_du(problem, has_near),
                               role_of_dw(problem, has_far)},
                              .x = role_of_x(problem, has_work)};
    if (!TYPED(check_lines)(call, problem, &rules, &roles))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    problem->n = limited_on_gpu(call, &rules.sizes[N], LONGEST_IN_SCRATCH);
    return has_work ? RUN_OR_JUDGE(gpsv, call, problem, &rules, true)
                    : settle_without_work(call, &rules, problem->batch.count);
}
