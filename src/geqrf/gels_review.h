/* The tests of gels_doubt.h on a block and its factors in memory, by a team. */
#ifndef SHOAL_GEQRF_GELS_REVIEW_H
#define SHOAL_GEQRF_GELS_REVIEW_H

#include "geqrf/gels_careful.h"
#include "geqrf/gels_doubt.h"

/* The size_bits of the lightest and the heaviest of the rows that one member of a team has seen. */
typedef struct {
    int lightest, heaviest;
} row_extremes;

PORTABLE row_extremes no_rows(void) {
    const row_extremes extremes = {INT32_MAX, 0};
    return extremes;
}

/* Rows of zeros do not count. */
PORTABLE void take_row(row_extremes *extremes, int size) {
    extremes->lightest = size > 0 ? smaller(extremes->lightest, size) : extremes->lightest;
    extremes->heaviest = larger(extremes->heaviest, size);
}

PORTABLE bool are_uneven(block_team team, row_extremes own) {
    return team_any(team, is_far_smaller(own.lightest, team_max(team, own.heaviest)));
}

PORTABLE bool has_light_row(block_team team, matrix_view a) {
    row_extremes extremes = no_rows();
    FOR_OWN (team, i, 0, a.rows) {
        int size = 0;
        for (int j = 0; j < a.columns; j++)
            size = larger(size, size_bits(*entry(a, i, j)));
        take_row(&extremes, size);
    }
    return are_uneven(team, extremes);
}

PORTABLE bool has_own_doubtful_right_side(block_team team, const doubted_fit *fit, int first_column) {
    bool is_doubtful = false;
    FOR_ALL (j, first_column, fit->b.columns)
        FOR_OWN (team, i, 0, fit->is_overdetermined ? fit->tall.rows : fit->tall.columns)
            is_doubtful |= is_doubtful_right_side(*entry(fit->b, i, j));
    return is_doubtful;
}

/* 1-based, or 0. */
PORTABLE int first_zero_on_diagonal(matrix_view factors) {
    FOR_ALL (k, 0, factors.columns)
        if (*entry(factors, k, k) == scalar_of(0, 0))
            return k + 1;
    return 0;
}

/* What one member of a team has seen of R. `largest` is INT32_MAX once it doubts a pivot. */
typedef struct {
    int largest, least_pivot;
} triangle_summary;

PORTABLE triangle_summary empty_summary(void) {
    const triangle_summary summary = {0, INT32_MAX};
    return summary;
}

/* Takes in R's column j, which is that `column` of `r`: its rows from `first` to the diagonal, `step` apart.
 */
PORTABLE void summarise_column(triangle_summary *summary, matrix_view r, int column, int j, int order,
                               int first, int step) {
    const int pivot = size_bits(*entry(r, j, column));
    int beside = 0;
    for (int i = first; i <= j; i += step)
        beside = larger(beside, size_bits(*entry(r, i, column)));
    summary->largest = is_doubtful_pivot(pivot, beside, order) ? INT32_MAX : larger(summary->largest, beside);
    summary->least_pivot = smaller(summary->least_pivot, pivot);
}

PORTABLE triangle_summary summarise_triangle(block_team team, matrix_view factors) {
    triangle_summary summary = empty_summary();
    FOR_OWN (team, j, 0, factors.columns)
        summarise_column(&summary, factors, j, j, factors.columns, 0, 1);
    return summary;
}

/* `is_uneven` is has_light_row of the block before it was factored. `probe` has room for a row of it. */
PORTABLE bool factors_are_doubtful(block_team team, matrix_view factors, triangle_summary summary,
                                   bool is_uneven, scalar *probe) {
    const int largest = team_max(team, summary.largest);
    if (is_extreme(largest))
        return true;
    return is_uneven && (team_any(team, is_far_smaller(summary.least_pivot, largest)) ||
                         is_amplified(seek_null_vector(team, factors, probe), largest));
}

/* The same, and the right-hand sides too. */
PORTABLE bool gels_is_doubtful(block_team team, const doubted_fit *fit, matrix_view factors,
                               triangle_summary summary, bool is_uneven, scalar *probe) {
    summary.largest = has_own_doubtful_right_side(team, fit, 0) ? INT32_MAX : summary.largest;
    return factors_are_doubtful(team, factors, summary, is_uneven, probe);
}

#endif
