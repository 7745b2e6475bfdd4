// Sequential elimination of one tridiagonal system by one thread: Thomas's algorithm, or LAPACK's with
// pivoting.
#pragma once

#include "core/scalar.cuh"

namespace shoal {

// `Array` is anything that gives references by index. Rows of U, divided by their diagonal, go to `first` and
// `second`, so that back substitution is free of divisions. Those may be the system's own upper and lower
// diagonals: row i is written after row i + 1 is read. Returns info, and leaves x unspecified if that is not
// 0.
template <class T, class Input, class Array>
SHOAL_DEVICE int eliminate_in_order(int n, bool may_pivot, const Input &lower, const Input &diagonal,
                                    const Input &upper, const Array &x, const Array &first,
                                    const Array &second) {
    struct Row {
        T diagonal, first, second, right;
    };
    const auto read_row = [&](int i) {
        return i < n ? Row{lower[i], diagonal[i], i + 1 < n ? upper[i] : T(0), x[i]} : Row{};
    };
    if (n == 0)
        return 0;
    Row row = {diagonal[0], n > 1 ? upper[0] : T(0), T(0), x[0]};
    Row ahead = read_row(1);
    for (int i = 0; i < n; i++) {
        Row next = ahead;
        // Reading a row early hides the wait for it behind this step's division.
        ahead = read_row(i < n - 2 ? i + 2 : n);
        if (may_pivot && magnitude(next.diagonal) > magnitude(row.diagonal)) {
            const Row displaced = row;
            row = next;
            next = displaced;
        }
        // An infinite pivot would pass for an unknown of 0.
        if (row.diagonal == T(0) || !is_finite(row.diagonal))
            return i + 1;
        // A true division, as in LAPACK, so that an exactly singular system gives an exact zero.
        const T multiplier = -(i + 1 < n ? next.diagonal : row.diagonal) / row.diagonal;
        const Divisor<T> pivot(row.diagonal);
        first[i] = row.first / pivot;
        x[i] = row.right / pivot;
        if (may_pivot)
            second[i] = row.second / pivot;
        row = {multiply_add(multiplier, row.first, next.first),
               multiply_add(multiplier, row.second, next.second), T(0),
               multiply_add(multiplier, row.right, next.right)};
    }
    int info = 0;
    T below = T(0), two_below = T(0);
    for (int i = n - 1; i >= 0; i--) {
        const T rest = may_pivot ? multiply_add(-second[i], two_below, T(x[i])) : x[i];
        two_below = below;
        x[i] = below = multiply_add(-first[i], below, rest);
        info = info == 0 && !is_finite(below) ? i + 1 : info;
    }
    return info;
}

} // namespace shoal
