/* Checked batches of block-tridiagonal lines, as the front ends hand them to a back end. The batch and the
 * bounds of the sizes are positive. `rules` is NULL unless sizes vary. */
#ifndef SHOAL_BLOCKLINES_BLOCKLINES_H
#define SHOAL_BLOCKLINES_BLOCKLINES_H

#include "core/call.h"
#include "core/precision.h"
#include "core/size_rules.h"
#include "lines/factor_layout.h"

/* btsv has no `factors`, bttrf no x, and bttrs no matrix. An increment is that from a block, or from b
 * entries of x, to the next, and 0 if they are packed. info may be NULL. */
typedef struct {
    bool is_periodic;
    extent rows, b;
    vector_operand lower, diagonal, upper, x;
    block_starts factors;
    int *info;
    block_set batch;
} block_line_problem;

typedef block_line_problem btsv_problem, bttrf_problem, bttrs_problem;

SHOAL_SHARED_CODE bool has_matrix(const block_line_problem *problem) {
    return problem->diagonal.starts.base != NULL;
}

SHOAL_SHARED_CODE bool has_right_side(const block_line_problem *problem) {
    return problem->x.starts.base != NULL;
}

SHOAL_SHARED_CODE bool keeps_factors(const block_line_problem *problem) {
    return problem->factors.base != NULL;
}

SHOAL_SHARED_CODE int64_t cell_step(vector_operand cells, int entries) {
    return cells.increment ? cells.increment : entries;
}

/* Of a block_line_problem's F, for each line; or 0 for a b that is out of range. */
SHOAL_SHARED_CODE int64_t blocklines_factors_entries(const void *lines) {
    const block_line_problem *problem = (const block_line_problem *)lines;
    return (unsigned)problem->b.bound > LARGEST_LINE_BLOCK
               ? 0
               : block_factor_entries(problem->rows.bound, problem->b.bound, problem->is_periodic);
}

/* These serve all three routines. */
SHOAL_INTERNAL shoal_status TYPED(btsv_host)(const routine_call *call, const block_line_problem *problem,
                                             const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(btsv_cuda)(const routine_call *call, const block_line_problem *problem,
                                             const size_rules *rules);

#endif
