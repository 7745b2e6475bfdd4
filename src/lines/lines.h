/* Checked batches of tridiagonal or pentadiagonal lines, as the front ends hand them to a back end. The batch
 * and the bound of n are positive. `rules` is NULL unless sizes vary. */
#ifndef SHOAL_LINES_LINES_H
#define SHOAL_LINES_LINES_H

#include "core/call.h"
#include "core/precision.h"
#include "core/size_rules.h"
#include "lines/factor_layout.h"

/* A routine leaves out the operands that it lacks. info may be NULL. */
typedef struct {
    bool is_pentadiagonal, is_periodic;
    extent n;
    vector_operand second_lower, lower, diagonal, upper, second_upper, x;
    block_starts factors;
    int *info;
    block_set batch;
} line_problem;

typedef line_problem gpsv_problem, gttrf_problem, gptrf_problem, gttrs_problem;

/* The one at this distance to the right of the main diagonal. */
SHOAL_SHARED_CODE const vector_operand *diagonal_at(const line_problem *problem, int offset) {
    return offset == -2   ? &problem->second_lower
           : offset == -1 ? &problem->lower
           : offset == 0  ? &problem->diagonal
           : offset == 1  ? &problem->upper
                          : &problem->second_upper;
}

/* The diagonals on each side of the main one. */
SHOAL_SHARED_CODE int sides_of(const line_problem *problem) {
    return problem->is_pentadiagonal ? 2 : 1;
}

/* Of a line_problem's F, for each line; or 0 past the limit. */
SHOAL_SHARED_CODE int64_t lines_factors_entries(const void *lines) {
    const line_problem *problem = (const line_problem *)lines;
    return problem->n.bound > LONGEST_LINE
               ? 0
               : line_factor_entries(problem->n.bound, line_width(sides_of(problem), problem->is_periodic));
}

/* Where a line is not contiguous, its neighbours are likely to fill the gaps. */
SHOAL_SHARED_CODE bool lines_interleave(vector_operand lines) {
    return lines.increment != 1 && lines.increment != -1;
}

/* gptrf's and gttrs's serve both widths. */
SHOAL_INTERNAL shoal_status TYPED(gpsv_host)(const routine_call *call, const line_problem *problem,
                                             const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(gpsv_cuda)(const routine_call *call, const line_problem *problem,
                                             const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(gptrf_host)(const routine_call *call, const line_problem *problem,
                                              const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(gptrf_cuda)(const routine_call *call, const line_problem *problem,
                                              const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(gttrs_host)(const routine_call *call, const line_problem *problem,
                                              const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(gttrs_cuda)(const routine_call *call, const line_problem *problem,
                                              const size_rules *rules);

#endif
