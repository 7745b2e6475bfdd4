/* The front end of bttrf and bttrf_periodic. */
#include "blocklines/front_end.h"
#include "blocklines/generated/bttrf_arguments.h"

shoal_status TYPED(bttrf_front_end)(const routine_call *call, bttrf_problem *problem) {
    size_rules rules = named_rules(call, problem);
    const bool has_work = has_lines(problem);
    const block_line_roles roles = {role_of_l(problem, has_couplings(problem)), role_of_d(problem, has_work),
                                    role_of_u(problem, has_couplings(problem)),
                                    .factors = role_of_f(problem, has_work)};
    return TYPED(run_block_lines)(call, problem, &rules, &roles);
}
