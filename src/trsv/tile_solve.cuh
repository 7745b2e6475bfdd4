// Solving with the upper triangle that a factorisation has left in a ColumnTile, for its further columns.
#pragma once

#include "cuda/panel_pair.cuh"

namespace shoal {

// For a triangle whose rows have not moved.
struct RowsInOrder : SameRow {
    static constexpr bool is_shuffled = false;

    static SHOAL_DEVICE int place_of(int row) { return row; }
};

// The triangle's row i is the tile's order(i), and the tile's row i is its order.place_of(i). The diagonal is
// within the range of reciprocal_in_range.
template <class T, class Order> struct TileSolver {
    const ColumnTile<T> &tile;
    int n; // the triangle's order, and the first right-hand side's column
    Order order;

    // Writes `factors` from the tile's first columns, and `b` from the solved ones. A warp takes a right-hand
    // side where they are few, while the other warps write the factors.
    SHOAL_DEVICE void finish(const Matrix<T> &factors, const Matrix<T> &b) const {
        const WarpShare share = WarpShare::of_cta();
        const bool are_few = b.columns <= most_one_by_one;
        const int width = are_few ? 1 : 2 * panel_width;
        SHOAL_NO_UNROLL
        for (int first = share.rank * width; first < b.columns; first += share.warps * width) {
            Matrix<T> own = b.from(0, first);
            own.columns = smaller(own.columns, width);
            are_few ? solve_column(n + first) : solve_panels(n + first, n + first + own.columns);
            tile.store(n + first, own, {0, 1}, order);
        }
        const int solving = are_few && b.columns < share.warps ? b.columns : 0;
        if (share.rank >= solving)
            tile.store(0, factors, {share.rank - solving, share.warps - solving}, order);
    }

private:
    static constexpr int most_one_by_one = 2;

    // 32 unknowns at a time, a lane for each.
    SHOAL_DEVICE void solve_column(int column) const {
        T *const x = tile.at(0, column);
        SHOAL_NO_UNROLL
        for (int end = n; end > 0; end -= warp_size) {
            const int first = larger(end - warp_size, 0), place = smaller(first + lane_index(), end - 1);
            const int row = order(place);
            const T inverse = reciprocal_in_range(*tile.at(row, place));
            T rest = x[row];
            const T *upper = tile.at(row, n - 1);
            int j = n - 1;
            in_batches<panel_width>(n - end, [&](auto batch) {
                SHOAL_UNROLL
                for (int b = 0; b < batch.value; b++, j--, upper -= tile.ld)
                    rest = multiply_add(-*upper, x[order(j)], rest);
            });
            sync_warp();
            in_batches<panel_width>(end - first - 1, [&](auto batch) {
                T entries[batch.value];
                SHOAL_UNROLL
                for (int b = 0; b < batch.value; b++, upper -= tile.ld)
                    entries[b] = place < j - b ? *upper : T(0);
                SHOAL_UNROLL
                for (int b = 0; b < batch.value; b++, j--)
                    rest = multiply_add(-entries[b], shuffle(rest * inverse, j - first), rest);
            });
            sync_warp();
            if (first + lane_index() < end)
                x[row] = rest * inverse;
            sync_warp();
        }
    }

    // 8 unknowns at a time: a lane for each column finds them, and a product takes them out of the rows
    // above.
    SHOAL_DEVICE void solve_panels(int first, int end) const {
        const PanelPair<T> pair(tile, first, first + panel_width, end);
        SHOAL_NO_UNROLL
        for (int k = whole_panels(n) - panel_width; k >= 0; k -= panel_width) {
            const int count = smaller(n - k, panel_width);
            substitute(k, count, first + lane_index(), end);
            sync_warp();
            if (k == 0)
                return;
            const auto above = [&](int row, int /*column*/, T entry) {
                return !Order::is_shuffled || is_within(order.place_of(row), k) ? entry : T(0);
            };
            pair.add_product({tile.at(0, k), tile.ld, count},
                             pair.template rows<-1>([&](int j) { return order(k + j); }, count), 0,
                             (Order::is_shuffled ? tile.rows : k) / panel_width, above);
            sync_warp();
        }
    }

    SHOAL_DEVICE void substitute(int k, int count, int column, int end) const {
        const int own = k + smaller(lane_index() % panel_width, count - 1);
        const T own_inverse = reciprocal_in_range(*tile.at(order(own), own));
        T x[panel_width];
        int rows[panel_width];
        SHOAL_UNROLL
        for (int i = 0; i < panel_width; i++) {
            rows[i] = order(k + smaller(i, count - 1));
            x[i] = i < count && column < end ? *tile.at(rows[i], column) : T(0);
        }
        SHOAL_UNROLL
        for (int j = panel_width - 1; j >= 0; j--) {
            const T *const upper = tile.at(0, k + smaller(j, count - 1));
            x[j] = x[j] * shuffle(own_inverse, j);
            SHOAL_UNROLL
            for (int i = 0; i < j; i++)
                x[i] = multiply_add(-upper[rows[i]], x[j], x[i]);
        }
        SHOAL_UNROLL
        for (int i = 0; i < panel_width; i++)
            if (i < count && column < end)
                *tile.at(rows[i], column) = x[i];
    }
};

} // namespace shoal
