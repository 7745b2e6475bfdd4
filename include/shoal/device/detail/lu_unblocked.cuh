// LU of a panel of any height, by one CTA and in place. It is right-looking and unblocked: warps take columns
// and lanes take rows.
#pragma once

#include <shoal/device/detail/cta.cuh>
#include <shoal/device/detail/matrix.cuh>
#include <shoal/device/detail/pivot.cuh>

namespace shoal {

template <class T, class Room> SHOAL_DEVICE int find_pivot_row(const Matrix<T> &a, int k, Room room) {
    using Candidate = PivotCandidate<Real<T>>;
    Candidate best = {0, k};
    for (int64_t row = k + thread_index(); row < a.rows; row += cta_threads())
        best = better_pivot(best, {magnitude(a(row, k)), static_cast<int>(row)});
    return combine_over_cta(
               best, [](Candidate x, Candidate y) { return better_pivot(x, y); }, room)
        .row;
}

// Subtracts the product of the first column and the first row from the rest.
template <class T> SHOAL_DEVICE void subtract_outer_product(const Matrix<T> &a) {
    for (int64_t row = 1 + lane_index(); row < a.rows; row += warp_size) {
        const T multiplier = -a(row, 0);
        for (int64_t column = 1 + warp_index(); column < a.columns; column += cta_threads() / warp_size)
            a(row, column) = multiply_add(multiplier, a(0, column), a(row, column));
    }
}

// Takes `steps` steps and returns info. Pivots come from the first `pivot_rows` rows, or from the diagonal if
// that is 0. `pivots` may be NULL, and counts the first row as `first_number`.
template <class T, class Room = LaunchRoom>
SHOAL_DEVICE int factor_lu_by_cta(const Matrix<T> &a, int steps, int pivot_rows, int *pivots,
                                  int first_number, Room room = {}) {
    int info = 0;
    for (int k = 0; k < steps; k++) {
        if (pivot_rows > 0) {
            const int pivot_row =
                find_pivot_row(Matrix<T>{a.data, pivot_rows, a.columns, a.row_step, a.column_step}, k, room);
            if (pivots && thread_index() == 0)
                pivots[k] = pivot_row + first_number;
            for (int64_t column = thread_index(); pivot_row != k && column < a.columns;
                 column += cta_threads()) {
                const T displaced = a(k, column);
                a(k, column) = a(pivot_row, column);
                a(pivot_row, column) = displaced;
            }
            sync_cta();
        }
        if (a(k, k) != T(0)) {
            const Divisor<T> pivot(a(k, k));
            for (int64_t row = k + 1 + thread_index(); row < a.rows; row += cta_threads())
                a(row, k) = a(row, k) / pivot;
        } else if (info == 0) {
            info = k + 1;
        }
        sync_cta();
        subtract_outer_product(a.from(k, k));
        sync_cta();
    }
    return info;
}

} // namespace shoal
