#include "common/tuned.h"

bool TYPED(run_tuned_row)(const routine_call *call, tuned_routine routine, const void *problem,
                          shoal_status *status) {
    (void)call, (void)routine, (void)problem, (void)status;
    return false;
}
