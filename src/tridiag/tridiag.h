/* A checked batch of tridiagonal systems, as the front end hands it to a back end. */
#ifndef SHOAL_TRIDIAG_TRIDIAG_H
#define SHOAL_TRIDIAG_TRIDIAG_H

#include "core/call.h"
#include "core/operand.h"
#include "core/precision.h"
#include "core/size_rules.h"

#include <shoal/tridiag.h>

/* Up to here both back ends eliminate a plain system in LAPACK's order, and so give its info. A GPU thread
 * then takes some milliseconds. It is the limit of a size bin, so that the other sizes in a _vbatched call
 * cannot change that. */
enum { LONGEST_WITH_LAPACKS_INFO = MAX_VARYING_SIZE };

/* The batch is positive, and info may be NULL. Empty systems of fixed size get here only to have it cleared.
 */
typedef struct {
    shoal_gtsv_method method;
    bool is_periodic;
    extent n;
    vector_operand lower, diagonal, upper, x;
    int *info;
    block_set batch;
    bool is_reduced_by_auto; /* a GPU's system of separators, on which CR must fail rather than lose digits */
} gtsv_problem;

SHOAL_SHARED_CODE bool method_is_sequential(shoal_gtsv_method method) {
    return method == SHOAL_GTSV_THOMAS || method == SHOAL_GTSV_PIVOT;
}

/* Where a line is not contiguous, its neighbours are likely to fill the gaps. */
SHOAL_SHARED_CODE bool lines_interleave(vector_operand lines) {
    return lines.increment != 1 && lines.increment != -1;
}

/* Whether sequential elimination pivots when it runs for this method. */
SHOAL_SHARED_CODE bool method_may_pivot(shoal_gtsv_method method) {
    return method == SHOAL_GTSV_AUTO || method == SHOAL_GTSV_PIVOT;
}

/* `rules` is NULL unless sizes vary. */
SHOAL_INTERNAL shoal_status TYPED(gtsv_host)(const routine_call *call, const gtsv_problem *problem,
                                             const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(gtsv_cuda)(const routine_call *call, const gtsv_problem *problem,
                                             const size_rules *rules);

#endif
