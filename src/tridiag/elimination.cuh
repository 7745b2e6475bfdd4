// Sequential elimination of one tridiagonal system by one thread: Thomas's algorithm, or LAPACK's with
// pivoting.
#pragma once

#include "core/scalar.cuh"

namespace shoal {

// `Input` and `Array` give references by index. Rows of U, divided by their diagonal, go to `first` and
// `second`, so that back substitution is free of divisions. Those may be the system's own upper and lower
// diagonals: a row is written after it is read.
template <class T, class Input, class Array> struct Elimination {
    int n;
    bool may_pivot;
    Input lower, diagonal, upper;
    Array x, first, second;

    // Returns info, and leaves x unspecified if that is not 0.
    SHOAL_DEVICE int solve() const {
        const int info = n == 0 ? 0 : eliminate();
        return info != 0 ? info : substitute_back();
    }

private:
    // Each step depends on the one before, so rows are read this many steps early to hide the wait for them.
    static constexpr int lead = 4;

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
        Row row = {diagonal[0], n > 1 ? upper[0] : T(0), T(0), x[0]}, ahead[lead];
        SHOAL_UNROLL
        for (int j = 0; j < lead; j++)
            ahead[j] = row_below(0, 1 + j);
        for (int base = 0;; base += lead) {
            SHOAL_UNROLL
            for (int j = 0; j < lead; j++) {
                const Row next = ahead[j];
                ahead[j] = row_below(base, 1 + lead + j);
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
        const T inverse = reciprocal_in_range(row.diagonal), estimate = next.diagonal * inverse;
        // Rounded as a true quotient is, so that an exactly singular system gives an exact zero, as in
        // LAPACK.
        Row divided = {multiply_add(multiply_add(-estimate, row.diagonal, next.diagonal), inverse, estimate),
                       row.first * inverse, row.second * inverse, row.right * inverse};
        if (__builtin_expect(!(magnitude(inverse) > 0), false)) {
            if (row.diagonal == T(0) || !is_finite(row.diagonal))
                return false;
            divided = divide_with_care(row, next.diagonal);
        }
        first[i] = divided.first;
        x[i] = divided.right;
        if (may_pivot)
            second[i] = divided.second;
        const T multiplier = -divided.diagonal;
        row = {multiply_add(multiplier, row.first, next.first),
               multiply_add(multiplier, row.second, next.second), T(0),
               multiply_add(multiplier, row.right, next.right)};
        return true;
    }

    // For a pivot with no usable reciprocal. The multiplier takes the diagonal's place.
    static SHOAL_COLD Row divide_with_care(Row row, T below) {
        return {below / row.diagonal, row.first / row.diagonal, row.second / row.diagonal,
                row.right / row.diagonal};
    }

    SHOAL_DEVICE int substitute_back() const {
        int info = 0;
        T below = T(0), two_below = T(0);
        for (int last = n - 1; last >= 0; last -= 2 * lead) {
            Row rows[2 * lead];
            SHOAL_UNROLL
            for (int j = 0; j < 2 * lead; j++) {
                const int i = larger(last - j, 0);
                rows[j] = {T(1), first[i], may_pivot ? second[i] : T(0), x[i]};
            }
            SHOAL_UNROLL
            for (int j = 0; j < 2 * lead; j++) {
                if (j > last)
                    break;
                const T rest = multiply_add(-rows[j].second, two_below, rows[j].right);
                two_below = below;
                x[last - j] = below = multiply_add(-rows[j].first, below, rest);
                info = info == 0 && !is_finite(below) ? last - j + 1 : info;
            }
        }
        return info;
    }
};

} // namespace shoal
