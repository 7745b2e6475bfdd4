/* The host's vector kernel for bttrs, on one line whose factors need no test of the residual. */
#ifndef SHOAL_BLOCKLINES_SUBSTITUTION_H
#define SHOAL_BLOCKLINES_SUBSTITUTION_H

#include "blocklines/block_line.h"

/* The kernel stores whole vectors, so its scratch must reach this far beyond the line's `solution`. */
enum { LARGEST_SUBSTITUTED_BLOCK = 64, SUBSTITUTION_SLACK_BYTES = 64 };

/* Overwrites the line's x with its solution. */
typedef void block_substitution(const block_line *line);

extern block_substitution EACH_LEVEL_OF(substitute_blocks);

/* Writes the info of a line that has been substituted, and NaN over a solution that is not finite. Zero times
 * an infinity is NaN, so whatever is not finite reaches the first row. */
static inline void judge_substituted_line(const block_line_problem *problem, int64_t line) {
    const int rows = extent_at(problem->rows, line), b = extent_at(problem->b, line);
    scalar *const x = block_start(problem->x.starts, line, sizeof(scalar));
    bool is_solved = true;
    for (int i = 0; i < b; i++)
        is_solved = is_solved && has_finite_value(x[i]);
    for (int i = 0; !is_solved && i < rows * b; i++)
        x[i / b * cell_step(problem->x, b) + i % b] = scalar_of(NAN, NAN);
    if (problem->info)
        problem->info[line] = is_solved ? 0 : rows * b;
}

#endif
