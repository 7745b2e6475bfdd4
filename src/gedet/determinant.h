/* The determinant of one block in memory, on the host or in a kernel.
 *
 * The fast way is LU of a copy whose rows are scaled to a largest entry from 1 to 2. A block that it doubts
 * takes gesv's careful path, which scales the columns too, and says whether the block is singular. */
#ifndef SHOAL_GEDET_DETERMINANT_H
#define SHOAL_GEDET_DETERMINANT_H

#include "gedet/gedet.h"
#include "getrf/lu_careful.h"
#include "getrf/lu_doubt.h"

/* fraction * 2^exponent */
typedef struct {
    scalar fraction;
    int exponent;
} split_number;

/* One thread calls this. */
PORTABLE void store_determinant(const gedet_problem *problem, int64_t block, scalar fraction, int exponent) {
    const double log_of_two = 0.693147180559945309417;
    if (problem->det)
        problem->det[block] = times_two_to(fraction, exponent);
    if (problem->sign) {
        const double square = squared_size(fraction);
        problem->sign[block] = !(square > 0) ? fraction
                               : IS_COMPLEX  ? fraction * (real)(1 / sqrt(square))
                                             : scalar_of(real_part(fraction) < 0 ? -1 : 1, 0);
    }
    if (problem->logabs)
        problem->logabs[block] = (real)(0.5 * log(squared_size(fraction)) + exponent * log_of_two);
}

/* Of a value with these size_bits. */
PORTABLE int exponent_in_bits(int bits) {
    return bits / OCTAVE - BITS_OF_ONE / OCTAVE;
}

/* 2 to minus that exponent, for bits that are not extreme. */
PORTABLE real scale_to_one(int bits) {
    const uint32_t word = 2U * BITS_OF_ONE - (uint32_t)(bits & -OCTAVE);
    const uint64_t words = (uint64_t)word << 32;
    real scale;
    memcpy(&scale, IS_SINGLE ? (const void *)&word : (const void *)&words, sizeof scale);
    return scale;
}

/* Returns the exponent that it took out of the determinant, or NO_EXPONENT if a row is extreme. */
PORTABLE int copy_with_scaled_rows(block_team team, matrix_view a, matrix_view copy) {
    enum { AT_ONCE = 8 }; /* loads that overlap */
    int exponent = 0;
    bool has_extreme_row = false;
    FOR_OWN (team, i, 0, a.rows) {
        int bits = 0;
        for (int j = 0; j < a.rows; j++)
            bits = larger(bits, size_bits(*entry(a, i, j)));
        exponent += exponent_in_bits(bits), has_extreme_row |= is_extreme(bits);
        FOR_ALL (run, 0, (a.rows + AT_ONCE - 1) / AT_ONCE) {
            scalar values[AT_ONCE];
            PORTABLE_UNROLL
            for (int j = 0; j < AT_ONCE; j++)
                values[j] = *entry(a, i, smaller(run * AT_ONCE + j, a.rows - 1)) * scale_to_one(bits);
            PORTABLE_UNROLL
            for (int j = 0; j < AT_ONCE; j++)
                if (run * AT_ONCE + j < a.rows)
                    *entry(copy, i, run * AT_ONCE + j) = values[j];
        }
    }
    return team_any(team, has_extreme_row) ? NO_EXPONENT : (int)team_sum(team, exponent);
}

PORTABLE split_number times_diagonal(split_number product, matrix_view factors) {
    for (int k = 0; k < factors.rows; k++) {
        const scalar next = product.fraction * *entry(factors, k, k);
        product.fraction = next * scale_to_one(size_bits(next));
        product.exponent += exponent_in_bits(size_bits(next));
    }
    return product;
}

/* From the LU factors of that copy. Returns false, having stored nothing, for a block that it doubts. */
PORTABLE bool store_if_sure(block_team team, const gedet_problem *problem, int64_t block, matrix_view factors,
                            const int *pivots, int exponent) {
    const int n = factors.rows;
    bool is_doubtful = exponent == NO_EXPONENT || most_growth_in_upper(team, factors, NULL) - BITS_OF_ONE >
                                                      SHOAL_GROWTH_OCTAVES(n) * OCTAVE;
    int interchanges = 0;
    FOR_OWN (team, k, 0, n) {
        is_doubtful |= size_bits(*entry(factors, k, k)) - BITS_OF_ONE < least_sure_pivot_bits(n);
        interchanges += pivots[k] != k + 1;
    }
    if (team_any(team, is_doubtful))
        return false;
    split_number det = {scalar_of((int)team_sum(team, interchanges) % 2 ? -1 : 1, 0), exponent};
    if (team.rank == 0) {
        det = times_diagonal(det, factors);
        store_determinant(problem, block, det.fraction, det.exponent);
    }
    return true;
}

/* Sorts a permutation, and returns whether it was odd. */
PORTABLE bool sort_permutation(int *numbers, int count) {
    bool is_odd = false;
    FOR_ALL (i, 0, count)
        for (; numbers[i] != i; is_odd = !is_odd)
            swap_numbers(numbers, i, numbers[i]);
    return is_odd;
}

/* From what the careful path has found, which it spoils. One thread calls this. */
PORTABLE void store_judged_determinant(const gedet_problem *problem, int64_t block, const balanced_lu *lu,
                                       bool is_finite_block, bool is_regular) {
    const int n = lu->factors.rows;
    split_number det = {is_finite_block ? scalar_of(0, 0) : scalar_of(NAN, NAN), 0};
    if (is_regular) {
        const bool is_odd = sort_permutation(lu->balance.row_of, n) != sort_permutation(lu->column_at, n);
        det.fraction = scalar_of(is_odd ? -1 : 1, 0);
        FOR_ALL (i, 0, n)
            det.exponent += lu->balance.rows[i] + lu->balance.columns[i];
        det = times_diagonal(det, lu->factors);
    }
    store_determinant(problem, block, det.fraction, det.exponent);
}

#endif
