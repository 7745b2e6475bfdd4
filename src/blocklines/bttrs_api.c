/* The front end of bttrs and bttrs_periodic. */
#include "blocklines/front_end.h"
#include "blocklines/generated/bttrs_arguments.h"

shoal_status TYPED(bttrs_front_end)(const routine_call *call, bttrs_problem *problem) {
    size_rules rules = named_rules(call, problem);
    const bool has_work = has_lines(problem);
    const block_line_roles roles = {.factors = role_of_f(problem, has_work),
                                    .x = role_of_x(problem, has_work)};
    return TYPED(run_block_lines)(call, problem, &rules, &roles);
}
