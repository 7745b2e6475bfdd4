/* One block-tridiagonal line and its factors, as a team sees them. btsv keeps the factors in scratch. */
#ifndef SHOAL_BLOCKLINES_BLOCK_LINE_H
#define SHOAL_BLOCKLINES_BLOCK_LINE_H

#include "blocklines/blocklines.h"
#include "common/row_test.h"
#include "lines/label.h"

#ifndef __cplusplus
#include "host/kernels.h"
#endif

/* The forms in a label. */
enum {
    TRUSTED_IN_ORDER, /* a solve needs no test of its residual */
    IN_ORDER,
    IN_A_TREE, /* by cyclic reduction */
    AS_A_BAND
};

/* bttrf cannot know how many lines will share the factors, so from this length it takes them to be few. */
enum { SHORTEST_KEPT_AS_TREE = 2048 };

/* The info of a solve whose F is wrong: minus the place of that argument in _vbatched. */
enum { WRONG_BLOCK_FACTORS = -6 };

/* After the label come the rows' scales, room for a band's pivots, and these planes, with a block for each
 * row. */
typedef enum {
    GIVEN_LOWER, /* the matrix, with equilibrated rows */
    GIVEN_DIAGONAL,
    GIVEN_UPPER,
    /* A row couples to the nearest rows that are left, before and after it. These three change until the row
     * is eliminated, and its diagonal block is then inverted. A band takes the room from here on. */
    BEFORE,
    DIAGONAL,
    AFTER,
    TO_BEFORE, /* the multiples of the row that were taken from those neighbours */
    TO_AFTER,
    FROM_AFTER, /* what later rows add to the diagonal block, which is kept apart so that they can do so at
                   once */
    BLOCK_PLANES
} block_plane;

typedef struct {
    const block_line_problem *problem;
    int64_t number; /* in the batch */
    int rows, b;
    scalar *factors;
    /* These have an entry for each unknown. A solve turns `step` from a right-hand side into its solution. */
    scalar *solution, *step, *from_after;
    scalar *room; /* for inverting a block: 3 b entries, and b^2 more if `has_square` */
    bool has_square;
#ifndef __cplusplus
    const host_kernels *kernels;
#endif
} block_line;

/* Of scratch for a line. */
SHOAL_SHARED_CODE size_t block_line_bytes(const block_line_problem *problem, int rows, int b) {
    const int64_t factors = keeps_factors(problem) ? 0 : block_factor_entries(rows, b, problem->is_periodic);
    return sizeof(scalar) * (size_t)(factors + 3 * (int64_t)rows * b);
}

SHOAL_SHARED_CODE size_t inversion_bytes(int b, bool has_square) {
    return sizeof(scalar) * (size_t)b * (size_t)(3 + (has_square ? b : 0));
}

/* Its room is left to the caller. */
PORTABLE block_line block_line_in(const block_line_problem *problem, int64_t number, void *scratch) {
    block_line line;
    line.problem = problem, line.number = number;
    line.rows = extent_at(problem->rows, number), line.b = extent_at(problem->b, number);
    const int64_t unknowns = (int64_t)line.rows * line.b;
    line.solution = (scalar *)scratch, line.step = line.solution + unknowns,
    line.from_after = line.step + unknowns;
    line.factors = (scalar *)(keeps_factors(problem) ? problem->factors.base : scratch) +
                   (keeps_factors(problem) ? number * problem->factors.stride : 3 * unknowns);
    line.room = NULL, line.has_square = false;
    return line;
}

PORTABLE factor_label label_of_blocks(const block_line *line) {
    return label_for(0, line->problem->is_periodic, line->rows, line->b);
}

PORTABLE scalar *scales_of(const block_line *line) {
    return line->factors + LABEL_ENTRIES;
}

PORTABLE scalar *block_at(const block_line *line, int plane, int row) {
    return scales_of(line) +
           (2 * (int64_t)line->rows + ((int64_t)plane * line->rows + row) * line->b) * line->b;
}

/* Of the caller's L, D, U or x. */
PORTABLE scalar *cell_at(const block_line *line, const vector_operand *cells, int entries, int row) {
    return (scalar *)block_start(cells->starts, line->number, sizeof(scalar)) +
           row * cell_step(*cells, entries);
}

/* The row to which a row's given block in one of the first three planes couples, or -1 for an ignored corner.
 */
PORTABLE int coupled_row(int rows, bool is_periodic, int plane, int row) {
    const int other = row + plane - GIVEN_DIAGONAL;
    return other >= 0 && other < rows ? other : !is_periodic ? -1 : other < 0 ? rows - 1 : 0;
}

#endif
