/* Whether finished LU factors will do for a solve. The kernels that never store L ask the same as they go. */
#ifndef SHOAL_GETRF_LU_DOUBT_H
#define SHOAL_GETRF_LU_DOUBT_H

#include "common/careful.h"
#include "common/doubt.h"

PORTABLE void interchange_scales(block_team team, int n, const int *pivots, int *scales) {
    FOR_ALL (k, 0, team.rank == 0 ? n : 0)
        swap_numbers(scales, k, pivots[k] - 1);
    team_sync(team);
}

/* The most by which the size_bits of an entry of U exceed its row's scale, among the caller's rows, or the
 * most size_bits if `scales` is NULL. A few columns go together, so that their loads overlap. */
PORTABLE int most_growth_in_upper(block_team team, matrix_view factors, const int *scales) {
    enum { AT_ONCE = 8 };
    const int n = factors.rows;
    int most = 0;
    FOR_ALL (run, 0, (n + AT_ONCE - 1) / AT_ONCE) {
        const int first = run * AT_ONCE, last = smaller(first + AT_ONCE, n) - 1;
        FOR_OWN (team, i, 0, last + 1) {
            int size = 0;
            PORTABLE_UNROLL
            for (int j = 0; j < AT_ONCE; j++)
                size = larger(size, size_bits(*entry(factors, i, smaller(larger(first + j, i), last))));
            most = larger(most, size - (scales ? scales[i] : 0));
        }
    }
    return most;
}

/* Partial pivoting goes by the rows as they are. It has served as well as on equilibrated rows if no pivot
 * was tiny for its row, no entry of U huge for it, and no multiplier large for its two rows. `scales` has the
 * size_bits of the largest entry in each row of A, in the order of the factors. `growth` is the caller's
 * most_growth_in_upper. */
PORTABLE bool lu_is_doubtful_given_growth(block_team team, matrix_view factors, const int *scales,
                                          int growth) {
    const int n = factors.rows, harmless = harmless_octaves(n) * OCTAVE;
    bool is_doubtful = growth > SHOAL_GROWTH_OCTAVES(n) * OCTAVE;
    int least = INT32_MAX;
    FOR_OWN (team, k, 0, n) {
        const int share = size_bits(*entry(factors, k, k)) - scales[k];
        is_doubtful |= is_extreme(scales[k]) || share < least_sure_pivot_bits(n);
        least = smaller(least, scales[k]);
    }
    if (team_any(team, is_doubtful))
        return true;
    least = -team_max(team, -least);
    FOR_OWN (across_columns(team), k, 0, n) {
        /* No multiplier is above 1. */
        if (scales[k] - least <= harmless)
            continue;
        /* Between rows so far apart, one may have underflowed. */
        is_doubtful |= scales[k] - least > ORDINARY_OCTAVES * OCTAVE;
        FOR_OWN (across_rows(team), i, k + 1, n)
            is_doubtful |= size_bits(*entry(factors, i, k)) - BITS_OF_ONE - harmless > scales[i] - scales[k];
    }
    return team_any(team, is_doubtful);
}

PORTABLE bool lu_is_doubtful(block_team team, matrix_view factors, const int *scales) {
    return lu_is_doubtful_given_growth(team, factors, scales, most_growth_in_upper(team, factors, scales));
}

#endif
