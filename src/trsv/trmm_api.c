/* The front end of trmm. */
#include "trsv/generated/trmm_arguments.h"
#include "trsv/triangle_call.h"

shoal_status TYPED(trmm_front_end)(const routine_call *call, trmm_problem *problem) {
    const triangle_call checked = TYPED(check_triangle_call)(call, problem);
    return checked.is_valid ? RUN_OR_JUDGE(trmm, call, problem, &checked.rules, checked.has_work)
                            : SHOAL_ERROR_INVALID_ARGUMENT;
}
