/* LU of one band matrix where it lies, and its solves, by a team. */
#ifndef SHOAL_BANDED_BAND_LU_H
#define SHOAL_BANDED_BAND_LU_H

#include "common/row_test.h"

/* LAPACK's band storage is a dense matrix whose columns are one entry closer than its leading dimension says.
 * The widths stop at the matrix's edges. `reach` is that of U above its diagonal. */
typedef struct {
    matrix_view a;
    int kl, ku, reach;
} band_view;

PORTABLE band_view band_in(scalar *storage, int ld, int m, int n, int kl, int ku) {
    band_view band = {packed_matrix(storage + kl + ku, m, n), smaller(kl, m - 1), smaller(ku, n - 1),
                      smaller(kl + ku, n - 1)};
    band.a.column_step = ld - 1;
    return band;
}

/* How many entries of L are below the diagonal in column j, and how many of U above it or right of it. */
PORTABLE int count_below(band_view band, int j) {
    return smaller(band.kl, band.a.rows - 1 - j);
}

PORTABLE int count_above(band_view band, int j) {
    return smaller(band.reach, j);
}

PORTABLE int count_right(band_view band, int j) {
    return smaller(band.reach, band.a.columns - 1 - j);
}

PORTABLE void clear_fill_in(block_team team, band_view band, int column) {
    FOR_OWN (team, i, column - count_above(band, column), smaller(column - band.ku, band.a.rows))
        *entry(band.a, i, column) = scalar_of(0, 0);
}

PORTABLE void swap_entries(scalar *first, scalar *second) {
    const scalar displaced = *first;
    *first = *second;
    *second = displaced;
}

/* Returns the 1-based step of the first zero pivot, or 0. */
PORTABLE int factor_band(block_team team, band_view band, int *pivots) {
    const team_grid grid = grid_for(team, band.kl);
    int first_zero = 0, last_column = 0;
    FOR_ALL (column, band.ku + 1, band.reach)
        clear_fill_in(team, band, column);
    FOR_ALL (k, 0, smaller(band.a.rows, band.a.columns)) {
        if (band.reach < band.a.columns - k)
            clear_fill_in(team, band, k + band.reach);
        team_sync(team);
        scalar *const column = entry(band.a, k, k);
        const int below = count_below(band, k);
        team_bid best = bid_of(-1, 0);
        FOR_OWN (team, i, 0, below + 1) {
            const real size = magnitude(column[i]);
            best = better_bid(best, bid_of(is_nan(size) ? (real)INFINITY : size, i));
        }
        best = team_best(team, best);
        const scalar pivot = column[best.index];
        if (team.rank == 0)
            pivots[k] = k + best.index + 1;
        if (best.value == 0) {
            first_zero = first_zero ? first_zero : k + 1;
            continue;
        }
        const int row = k + best.index;
        last_column = larger(last_column, row + smaller(band.ku, band.a.columns - 1 - row));
        team_sync(team);
        FOR_OWN (team, j, 0, row > k ? last_column - k + 1 : 0)
            swap_entries(entry(band.a, k, k + j), entry(band.a, row, k + j));
        team_sync(team);
        FOR_OWN (team, i, 1, below + 1)
            column[i] = divided(column[i], pivot);
        team_sync(team);
        FOR_OWN (grid.columns, j, 1, last_column - k + 1) {
            scalar *const later = entry(band.a, k, k + j);
            const scalar upper = -later[0];
            FOR_OWN (grid.rows, i, 1, below + 1)
                later[i] = later[i] + column[i] * upper;
        }
    }
    team_sync(team);
    return first_zero;
}

/* The sum of the magnitudes of what elimination took from the pivot of step k. */
PORTABLE real terms_of_pivot(band_view factors, const int *pivots, int k) {
    real terms = 0;
    int row = pivots[k] - 1;
    FOR_ALL (back, 1, count_above(factors, k) + 1) {
        const int j = k - back;
        if (row - j <= factors.kl)
            terms += magnitude(*entry(factors.a, row, j)) * magnitude(*entry(factors.a, j, k));
        row = row == pivots[j] - 1 ? j : row;
    }
    return terms;
}

/* For the factors of a square matrix whose largest entry had the leading bits `scale`. */
PORTABLE bool has_noise_pivot(block_team team, band_view factors, const int *pivots, int scale) {
    bool is_noise = false;
    FOR_OWN (team, k, 0, factors.a.columns) {
        const scalar pivot = *entry(factors.a, k, k);
        if (size_bits(pivot) < scale - TINY_PIVOT_BITS)
            is_noise = is_noise || is_rounding_noise(magnitude(pivot), terms_of_pivot(factors, pivots, k));
    }
    return team_any(team, is_noise);
}

/* Solves with U, or with op(U) for any other `trans`. */
PORTABLE void solve_band_upper(block_team team, band_view factors, shoal_trans trans, scalar *x) {
    const int n = factors.a.columns, way = trans == SHOAL_NO_TRANS ? -1 : 1;
    const int64_t step = way < 0 ? -1 : factors.a.column_step;
    const bool conjugates = trans == SHOAL_CONJ_TRANS;
    FOR_ALL (done, 0, n) {
        const int k = way < 0 ? n - 1 - done : done;
        const scalar *const diagonal = entry(factors.a, k, k);
        team_sync(team);
        const scalar solved = divided(x[k], conjugate_if(conjugates, *diagonal));
        team_sync(team);
        if (team.rank == 0)
            x[k] = solved;
        FOR_OWN (team, i, 1, smaller(factors.reach, n - 1 - done) + 1)
            x[k + way * i] = x[k + way * i] + -(conjugate_if(conjugates, diagonal[i * step]) * solved);
    }
    team_sync(team);
}

/* Overwrites x with the solution for the factors of a square matrix. */
PORTABLE void solve_band(block_team team, band_view factors, const int *pivots, scalar *x) {
    FOR_ALL (k, 0, factors.a.columns) {
        const scalar *const column = entry(factors.a, k, k);
        team_sync(team);
        if (team.rank == 0)
            swap_entries(&x[k], &x[pivots[k] - 1]);
        team_sync(team);
        const scalar solved = -x[k];
        FOR_OWN (team, i, 1, count_below(factors, k) + 1)
            x[k + i] = x[k + i] + column[i] * solved;
    }
    solve_band_upper(team, factors, SHOAL_NO_TRANS, x);
}

/* The same for the transpose or the adjoint. */
PORTABLE void solve_transposed_band(block_team team, band_view factors, const int *pivots, shoal_trans trans,
                                    scalar *x) {
    solve_band_upper(team, factors, trans, x);
    FOR_ALL (done, 0, factors.a.columns) {
        const int k = factors.a.columns - 1 - done;
        const scalar *const column = entry(factors.a, k, k);
        scalar sum = scalar_of(0, 0);
        FOR_OWN (team, i, 1, count_below(factors, k) + 1)
            sum = sum + conjugate_if(trans == SHOAL_CONJ_TRANS, column[i]) * x[k + i];
        sum = scalar_of((real)team_sum(team, real_part(sum)),
                        IS_COMPLEX ? (real)team_sum(team, imaginary_part(sum)) : 0);
        team_sync(team);
        if (team.rank == 0) {
            x[k] = x[k] + -sum;
            swap_entries(&x[k], &x[pivots[k] - 1]);
        }
        team_sync(team);
    }
}

#endif
