/* A checked batch of tridiagonal systems, as the front end hands it to a back end. */
#ifndef SHOAL_TRIDIAG_TRIDIAG_H
#define SHOAL_TRIDIAG_TRIDIAG_H

#include "core/call.h"
#include "core/operand.h"
#include "core/precision.h"
#include "core/size_rules.h"
#include "lines/lines.h"

#include <shoal/tridiag.h>

/* Up to here both back ends eliminate a plain system in LAPACK's order, and so give its info. A GPU thread
 * then takes some milliseconds. It is the limit of a size bin, so that the other sizes in a _vbatched call
 * cannot change that. */
enum { LONGEST_WITH_LAPACKS_INFO = MAX_VARYING_SIZE };

/* Where a solution is tested, a row's residual may be this many roundings of its largest entry times the size
 * of x. That leaves room, below LAPACK's threshold of 30, for the rounding of the test itself. */
enum { ALLOWED_ROUNDINGS = 16 };

/* A periodic or long system on which pivoting breaks down is tried again with equilibrated rows only if some
 * row is this many times larger or smaller than the first. Otherwise it is singular, and other pivots could
 * hide that. */
enum { UNEVEN_ROWS = 256 };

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

/* Whether sequential elimination pivots when it runs for this method. */
SHOAL_SHARED_CODE bool method_may_pivot(shoal_gtsv_method method) {
    return method == SHOAL_GTSV_AUTO || method == SHOAL_GTSV_PIVOT;
}

/* Whether a GPU tests the residuals of the solutions that it finds without pivoting. AUTO tests the matrix.
 */
SHOAL_SHARED_CODE bool tests_residuals(const gtsv_problem *problem) {
    return problem->method != SHOAL_GTSV_AUTO && !problem->is_reduced_by_auto;
}

/* `rules` is NULL unless sizes vary. */
SHOAL_INTERNAL shoal_status TYPED(gtsv_host)(const routine_call *call, const gtsv_problem *problem,
                                             const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(gtsv_cuda)(const routine_call *call, const gtsv_problem *problem,
                                             const size_rules *rules);

#endif
