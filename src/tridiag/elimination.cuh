// Sequential elimination of one tridiagonal system by one thread: Thomas's algorithm, or LAPACK's with
// pivoting.
#pragma once

#include "core/scalar.cuh"

namespace shoal {

// `Input` and `Array` give references by index. The three diagonals of U go to `pivots`, `first` and
// `second`, which may be the system's own: a row is written after it is read. Each step depends on the one
// before, so rows are read `Lead` steps early to hide the wait for them.
template <class T, class Input, class Array, int Lead> struct Elimination {
    int n;
    bool may_pivot;
    Input lower, diagonal, upper;
    Array x, pivots, first, second;

    // Returns info, and leaves x unspecified if that is not 0.
    SHOAL_DEVICE int solve() const {
        const int info = n == 0 ? 0 : eliminate();
        return info != 0 ? info : substitute_back();
    }

private:
    struct Row {
        T diagonal, first, second, right;
    };

    // Row `base + offset` as it stands below the pivot row, or zeros past the end.
    SHOAL_DEVICE Row row_below(int base, int offset) const {
        if (offset >= n - base)
            return {};
        const int i = base + offset;
        return {lower[i], diagonal[i], i + 1 < n ? upper[i] : T(0), x[i]};
    }

    SHOAL_DEVICE int eliminate() const {
        Row row = {diagonal[0], n > 1 ? upper[0] : T(0), T(0), x[0]}, ahead[Lead];
        SHOAL_UNROLL
        for (int j = 0; j < Lead; j++)
            ahead[j] = row_below(0, 1 + j);
        for (int base = 0;; base += Lead) {
            SHOAL_UNROLL
            for (int j = 0; j < Lead; j++) {
                const Row next = ahead[j];
                ahead[j] = row_below(base, 1 + Lead + j);
                if (!step(base + j, row, next))
                    return base + j + 1;
                if (base + j + 1 == n)
                    return 0;
            }
        }
    }

    // Finishes row i, and leaves the next in `row`. Returns false for a pivot that is zero or not finite.
    SHOAL_DEVICE bool step(int i, Row &row, Row next) const {
        if (may_pivot && magnitude(next.diagonal) > magnitude(row.diagonal)) {
            const Row displaced = row;
            row = next;
            next = displaced;
        }
        const T multiplier = -quotient(next.diagonal, row.diagonal);
        pivots[i] = row.diagonal, first[i] = row.first, x[i] = row.right;
        if (may_pivot)
            second[i] = row.second;
        const bool is_usable = row.diagonal != T(0) && is_finite(row.diagonal);
        row = {multiply_add(multiplier, row.first, next.first),
               multiply_add(multiplier, row.second, next.second), T(0),
               multiply_add(multiplier, row.right, next.right)};
        return is_usable;
    }

    // Rounded as a division is, so that an exactly singular system gives an exact zero, as in LAPACK. But the
    // reciprocal need not wait for the numerator, and the full division is left for the rare extremes.
    static SHOAL_DEVICE T quotient(T numerator, T denominator) {
        const T inverse = reciprocal_in_range(denominator), estimate = numerator * inverse;
        const T refined = multiply_add(multiply_add(-estimate, denominator, numerator), inverse, estimate);
        return __builtin_expect((inverse != T(0)) & is_finite(refined), true)
                   ? refined
                   : divide_out_of_line(numerator, denominator);
    }

    static SHOAL_COLD T divide_out_of_line(T numerator, T denominator) { return numerator / denominator; }

    SHOAL_DEVICE int substitute_back() const {
        int info = 0;
        T below = T(0), two_below = T(0);
        for (int last = n - 1; last >= 0; last -= 2 * Lead) {
            Row rows[2 * Lead];
            SHOAL_UNROLL
            for (int j = 0; j < 2 * Lead; j++) {
                const int i = larger(last - j, 0);
                rows[j] = {pivots[i], first[i], may_pivot ? second[i] : T(0), x[i]};
            }
            SHOAL_UNROLL
            for (int j = 0; j < 2 * Lead; j++) {
                if (j > last)
                    break;
                const T rest = multiply_add(-rows[j].second, two_below, rows[j].right);
                two_below = below;
                x[last - j] = below = quotient(multiply_add(-rows[j].first, below, rest), rows[j].diagonal);
                info = info == 0 && !is_finite(below) ? last - j + 1 : info;
            }
        }
        return info;
    }
};

} // namespace shoal
