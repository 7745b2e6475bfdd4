/* Checked batches of pivoted QR and of least squares of any rank, as the front ends hand them to a back end.
 * The batch is positive, and `rules` is NULL for fixed sizes. An operand that the bounds make empty is
 * untouched. */
#ifndef SHOAL_GEQP3_GEQP3_H
#define SHOAL_GEQP3_GEQP3_H

#include "geqrf/geqrf.h"

/* The largest n of a _vbatched call on a GPU, which takes scratch by the bound, however loose that is. */
enum { MOST_PIVOTED_COLUMNS = 1 << 20 };

/* The bound of n is positive. A block without rows still gets its jpvt. */
typedef struct {
    extent m, n;
    matrix_operand a;
    block_starts jpvt, tau;
    block_set batch;
} geqp3_problem;

/* Any size may be 0, and rank may be NULL. The tolerance is not NaN. */
typedef struct {
    extent m, n, nrhs;
    matrix_operand a, b;
    any_scalar tolerance;
    int *rank;
    block_set batch;
} gelsy_problem;

/* The rules pass over such a block, so a back end writes its rank by itself. */
SHOAL_SHARED_CODE bool has_no_sizes(const gelsy_problem *problem, int64_t block) {
    return extent_at(problem->m, block) == 0 && extent_at(problem->n, block) == 0 &&
           extent_at(problem->nrhs, block) == 0;
}

SHOAL_INTERNAL shoal_status TYPED(geqp3_host)(const routine_call *call, const geqp3_problem *problem,
                                              const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(geqp3_cuda)(const routine_call *call, const geqp3_problem *problem,
                                              const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(gelsy_host)(const routine_call *call, const gelsy_problem *problem,
                                              const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(gelsy_cuda)(const routine_call *call, const gelsy_problem *problem,
                                              const size_rules *rules);

#endif
