/* What the careful paths of gesv, geinv and gels share: substitution, and the verdict on a block's rank. */
#ifndef SHOAL_COMMON_CAREFUL_H
#define SHOAL_COMMON_CAREFUL_H

#include "common/balance.h"
#include "common/doubt.h"

/* Overwrites x with the solution for the lower triangle (`forwards`) or the upper one, of that order. */
PORTABLE void substitute_by_team(block_team team, matrix_view triangle, int order, bool forwards,
                                 bool is_unit, scalar *x) {
    FOR_ALL (done, 0, order) {
        const int k = forwards ? done : order - 1 - done;
        team_sync(team);
        const scalar solved = is_unit ? x[k] : divided(x[k], *entry(triangle, k, k));
        FOR_OWN (team, i, forwards ? k + 1 : 0, forwards ? order : k)
            x[i] = x[i] + -(*entry(triangle, i, k) * solved);
    }
    /* Dividing afterwards lets a step do with one barrier. */
    team_sync(team);
    FOR_OWN (team, k, 0, is_unit ? 0 : order)
        x[k] = divided(x[k], *entry(triangle, k, k));
    team_sync(team);
}

PORTABLE void swap_rows_by_team(block_team team, matrix_view a, int first, int second) {
    FOR_OWN (team, j, 0, first != second ? a.columns : 0) {
        const scalar displaced = *entry(a, first, j);
        *entry(a, first, j) = *entry(a, second, j);
        *entry(a, second, j) = displaced;
    }
}

PORTABLE void swap_numbers(int *numbers, int first, int second) {
    const int displaced = numbers[first];
    numbers[first] = numbers[second];
    numbers[second] = displaced;
}

PORTABLE void fill_by_team(block_team team, matrix_view a, scalar value) {
    FOR_ALL (j, 0, a.columns)
        FOR_OWN (team, i, 0, a.rows)
            *entry(a, i, j) = value;
}

/* Scales the largest part of v to about 1. Returns the exponent that it had before. */
PORTABLE int normalise_by_team(block_team team, int length, scalar *v) {
    int largest = NO_EXPONENT;
    FOR_OWN (team, i, 0, length)
        largest = larger(largest, exponent_of(v[i]));
    largest = team_max(team, largest);
    FOR_OWN (team, i, 0, length)
        v[i] = times_two_to(v[i], -largest);
    team_sync(team);
    return largest;
}

/* One step of inverse iteration with an upper triangle. If that is nearly singular, v becomes its null
 * vector. It is then normalised, and the exponent is returned. */
PORTABLE int seek_null_vector(block_team team, matrix_view upper, scalar *v) {
    FOR_OWN (team, i, 0, upper.columns)
        v[i] = probe_entry(i);
    substitute_by_team(team, upper, upper.columns, false, false, v);
    return normalise_by_team(team, upper.columns, v);
}

PORTABLE double squared_size(scalar value) {
    const double re = real_part(value);
    return IS_COMPLEX ? re * re + (double)imaginary_part(value) * imaginary_part(value) : re * re;
}

PORTABLE double modulus_of(scalar value) {
    return IS_COMPLEX ? hypot(real_part(value), imaginary_part(value)) : fabs(real_part(value));
}

/* Whether a block A is singular to rounding, given |w|^T |A| |v| and |v|^2, where v is from seek_null_vector
 * and A^H w = v.
 *
 * Near a singular block, their ratio is the reciprocal of the least relative change of the entries that makes
 * it singular. No scaling of rows or columns alters that, and no scaling has a lower condition number in the
 * 1-norm, or than it over sqrt(n) in the 2-norm. */
PORTABLE bool is_too_sensitive(double sensitivity, double square, int columns) {
    return !(sensitivity < square * (0.025 / REAL_EPSILON) * sqrt((real)columns));
}

/* The same for the balanced block. The entries of w and v are in the orders `row_at` and `column_at`. */
PORTABLE bool is_singular_to_rounding(block_team team, matrix_view a, const block_balance *balance,
                                      const int *row_at, const int *column_at, const scalar *w,
                                      const scalar *v) {
    double sensitivity = 0, square = 0;
    FOR_ALL (j, 0, a.columns) {
        const double size = modulus_of(v[j]);
        square += size * size;
        FOR_OWN (team, i, 0, a.rows)
            sensitivity += modulus_of(balanced_entry(a, balance, row_at[i], column_at[j]) * w[i]) * size;
    }
    return is_too_sensitive(team_sum(team, sensitivity), square, a.columns);
}

/* Gives the info of a block that has been judged, where the fast factorisation met its first zero pivot at
 * `first_zero`, or 0. Returns whether to go on and write the result. A failure that no info can tell of makes
 * the result NaN, as does a block that is not finite. */
PORTABLE bool report_verdict(block_team team, bool is_finite_block, bool is_regular, int first_zero,
                             int steps, int *info, matrix_view result) {
    team_sync(team);
    if (info && team.rank == 0)
        *info = is_regular ? 0 : first_zero ? first_zero : steps + 1;
    if (is_regular || (info && (first_zero || is_finite_block)))
        return is_regular || !first_zero;
    fill_by_team(team, result, scalar_of(NAN, NAN));
    return false;
}

#endif
