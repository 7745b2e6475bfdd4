/* The way to the rows of a table from scripts/tune, which come before a family's own choice of kernel.
 * src/tuned has one definition for builds with such a table, and one for those without. */
#ifndef SHOAL_COMMON_TUNED_H
#define SHOAL_COMMON_TUNED_H

#include "core/call.h"
#include "core/precision.h"

#include <stdbool.h>

typedef enum {
    TUNED_GEMM,
    TUNED_GETRF,
    TUNED_GESV,
    TUNED_GEINV,
    TUNED_GEQRF,
    TUNED_POTRF,
    TUNED_GTSV
} tuned_routine;

/* `problem` is what the routine's kernels take. If a row serves it, this enqueues the work, sets *status and
 * returns true. */
SHOAL_INTERNAL bool TYPED(run_tuned_row)(const routine_call *call, tuned_routine routine, const void *problem,
                                         shoal_status *status);

#ifdef __cplusplus
namespace shoal {

template <class Problem> Problem problem_taken_by(shoal_status (*run)(const routine_call *, const Problem &));

/* A tuned row, or Run if none serves. */
template <tuned_routine Routine, auto Run>
shoal_status tuned_or(const routine_call *call, const decltype(problem_taken_by(Run)) &problem) {
    shoal_status status = SHOAL_SUCCESS;
    return TYPED(run_tuned_row)(call, Routine, &problem, &status) ? status : Run(call, problem);
}

} // namespace shoal
#endif

#endif
