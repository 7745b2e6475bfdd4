/* The condition number of one block from its inverse, on the host or in a kernel. */
#ifndef SHOAL_GEDET_CONDITION_H
#define SHOAL_GEDET_CONDITION_H

#include "gedet/determinant.h"

/* It is infinite for a block that is not finite. */
PORTABLE double one_norm(block_team team, matrix_view a) {
    double norm = 0;
    FOR_OWN (team, j, 0, a.columns) {
        double sum = 0;
        FOR_ALL (i, 0, a.rows)
            sum += modulus_of(*entry(a, i, j));
        norm = sum <= norm ? norm : sum > norm ? sum : HUGE_VAL;
    }
    return team_best(team, bid_of(norm, 0)).value;
}

/* Brings the largest entry near 1, so that the inverse overflows only if the condition number does. Returns
 * the copy's norm. */
PORTABLE double copy_to_invert(block_team team, matrix_view a, matrix_view copy) {
    int bits = 0;
    FOR_OWN (team, i, 0, a.rows)
        FOR_ALL (j, 0, a.columns)
            bits = larger(bits, size_bits(*entry(a, i, j)));
    const int exponent = exponent_in_bits(team_max(team, bits));
    FOR_OWN (team, i, 0, a.rows)
        FOR_ALL (j, 0, a.columns)
            *entry(copy, i, j) = times_two_to(*entry(a, i, j), -exponent);
    team_sync(team);
    return one_norm(team, copy);
}

PORTABLE void store_rcond(block_team team, double norm, matrix_view inverse, bool is_regular, real *rcond) {
    const double inverse_norm = is_regular ? one_norm(team, inverse) : HUGE_VAL;
    if (team.rank == 0)
        *rcond = inverse.rows == 0  ? 1
                 : norm == HUGE_VAL ? NAN
                 : is_regular       ? (real)(1 / inverse_norm / norm)
                                    : 0;
}

#endif
