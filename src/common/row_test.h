/* How band and line solvers scale a row, and judge a pivot and a solution. */
#ifndef SHOAL_COMMON_ROW_TEST_H
#define SHOAL_COMMON_ROW_TEST_H

#include "common/balance.h"
#include "common/doubt.h"

enum {
    BITS_OF_INFINITY = 2 * BITS_OF_ONE + OCTAVE,
    /* A pivot this far below its row may be rounding noise, and gets a closer look. */
    TINY_PIVOT_BITS = (IS_SINGLE ? 15 : 40) * OCTAVE,
    MOST_REFINEMENTS = 3
};

/* The power of two that brings a normal number with these leading bits into [1, 2), or near the ends of the
 * range as close as it can. */
PORTABLE real row_scale(int bits) {
    const int exponent = smaller(bits, 2 * BITS_OF_ONE - OCTAVE) & -OCTAVE;
    const uint32_t word = (uint32_t)(2 * BITS_OF_ONE - exponent);
    const uint64_t words = (uint64_t)word << 32;
    real scale;
    memcpy(&scale, IS_SINGLE ? (const void *)&word : (const void *)&words, sizeof scale);
    return scale;
}

/* Whether it is all that rounding has left of terms whose magnitudes have this sum. */
PORTABLE bool is_rounding_noise(real pivot, real terms) {
    return pivot <= (real)(16 * REAL_EPSILON) * terms;
}

/* One row's residual, beside the sum of its terms' magnitudes, one of its entries and the mean size of the
 * unknowns. If every row passes, LAPACK's ratio is at most 28, however the rows are scaled. */
PORTABLE bool is_small_residual(scalar residual, real terms, real entry, real mean) {
    const real allowed = (terms + entry * (mean + REAL_MIN) + REAL_MIN) * (real)(7 * REAL_EPSILON);
    /* A complex magnitude is up to sqrt(2) times the modulus, and a term has two. */
    return magnitude(residual) * (IS_COMPLEX ? (real)1.5 : 1) <= allowed && isfinite(allowed);
}

/* Adds a step of refinement to x, or if it is the first takes it as x. A nearly singular system's step can be
 * as large as x, and is then no better, so it is refused. `mean` follows x. */
PORTABLE bool take_step(block_team team, int count, const scalar *step, bool is_first, scalar *x,
                        real *mean) {
    double change = 0, size = 0;
    team_sync(team);
    FOR_OWN (team, i, 0, is_first ? 0 : count)
        change += magnitude(step[i]);
    if (!is_first && !(team_sum(team, change) / count <= *mean / 2))
        return false;
    FOR_OWN (team, i, 0, count)
        size += magnitude(x[i] = is_first ? step[i] : x[i] + step[i]);
    *mean = (real)(team_sum(team, size) / count);
    team_sync(team);
    return true;
}

/* Shares out a matrix with this many rows: some members go down a column, and such crews take the columns. */
typedef struct {
    block_team rows, columns;
} team_grid;

PORTABLE team_grid grid_for(block_team team, int rows) {
    int shift = 0;
    while (1 << shift < rows && 2 << shift <= team.size)
        shift++;
    const team_grid grid = {{team.rank & ((1 << shift) - 1), 1 << shift},
                            {team.rank >> shift, team.size >> shift}};
    return grid;
}

#endif
