/* The front end of btsv and btsv_periodic. */
#include "blocklines/front_end.h"
#include "blocklines/generated/btsv_arguments.h"

shoal_status TYPED(btsv_front_end)(const routine_call *call, btsv_problem *problem) {
    size_rules rules = named_rules(call, problem);
    const bool has_work = has_lines(problem);
    const block_line_roles roles = {role_of_l(problem, has_couplings(problem)), role_of_d(problem, has_work),
                                    role_of_u(problem, has_couplings(problem)),
                                    .x = role_of_x(problem, has_work)};
    return TYPED(run_block_lines)(call, problem, &rules, &roles);
}
