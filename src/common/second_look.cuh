// Judging a doubted block by its fast factors, where the careful path could do no better.
//
// In real single precision about one random block in a thousand has a small pivot, and its whole batch would
// wait for the careful path. But if a block's rows are even, and its entries are of full size wherever its
// null vectors are, no scaling makes it better conditioned. Its factors then give the same verdict, and its
// fast result stands.
#pragma once

#include "common/careful.h"

namespace shoal {

// The others are too seldom doubted by chance.
template <class T> constexpr bool takes_second_look = std::is_same_v<T, float>;

// In place of an info, for a block that needs the careful path.
constexpr int still_in_doubt = -1;

// Returns the info of `a`, or still_in_doubt. v is from inverse iteration, and A^T w = v. The entries of w
// are in the order `row_at`, unless that is NULL. pivot(k) is the factors' k-th, and `grown` the size_bits of
// the largest entry of U that the calling thread has seen. For a CTA, it ends with a barrier.
template <class Pivot>
static SHOAL_DEVICE int judge_even_block(block_team team, const matrix_view &a, const int *row_at,
                                         const scalar *w, const scalar *v, int grown, Pivot pivot) {
    // In a block of normal deviates, a row's largest entry is about 4 times their mean.
    constexpr int most_uneven = 2 * OCTAVE, most_sparse = 6;
    // `total` is the 1-norm of v. `if_full` is the sensitivity that rows filled with their largest entries
    // would have.
    double square = 0, total = 0, sensitivity = 0, if_full = 0;
    FOR_OWN (team, j, 0, a.columns)
        square += squared_size(v[j]), total += magnitude(v[j]);
    square = team_sum(team, square), total = team_sum(team, total);
    int lightest = INT32_MAX, heaviest = 0;
    FOR_OWN (team, i, 0, a.rows) {
        const scalar *const row = entry(a, row_at ? row_at[i] : i, 0);
        real terms = 0, largest = 0;
        for (int j = 0; j < a.columns; j++) {
            const real size = magnitude(row[int64_t{j} * a.column_step]);
            terms += size * magnitude(v[j]), largest = larger(largest, size);
        }
        sensitivity += modulus_of(w[i]) * terms, if_full += modulus_of(w[i]) * largest * total;
        lightest = smaller(lightest, real_size_bits(largest)),
        heaviest = larger(heaviest, real_size_bits(largest));
    }
    sensitivity = team_sum(team, sensitivity), if_full = team_sum(team, if_full);
    heaviest = team_max(team, heaviest);
    // Growth would add errors that could hide a singular block.
    const int most_growth = real_size_bits(4 * sqrt(static_cast<real>(a.columns))) - BITS_OF_ONE;
    bool has_doubts = is_extreme(heaviest) || lightest < heaviest - most_uneven ||
                      grown - heaviest > most_growth || !isfinite(sensitivity) ||
                      !(if_full < most_sparse * sensitivity);
    FOR_OWN (team, k, 0, a.columns)
        has_doubts |= is_extreme(size_bits(pivot(k))) || size_bits(pivot(k)) - heaviest > most_growth;
    return team_any(team, has_doubts)                         ? still_in_doubt
           : is_too_sensitive(sensitivity, square, a.columns) ? a.columns + 1
                                                              : 0;
}

// Where nothing else could tell of a failure, the careful path makes the result NaN.
SHOAL_DEVICE bool settles(int verdict, const int *info) {
    return verdict == 0 || (verdict != still_in_doubt && info);
}

} // namespace shoal
