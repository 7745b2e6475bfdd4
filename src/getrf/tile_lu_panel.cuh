// Eight steps of elimination in a ColumnTile, by one warp that holds the panel in its registers.
//
// Rows never move: each remembers its position. The panel also leaves W, which sums up its row operations.
// Any other column then only gains W times its entries in the pivot rows, with no interchange and no
// triangular solve. Each step frees a column's registers for a column of W, and all eight move down by one,
// so the steps can be a loop. A lone warp issues an instruction every two or three cycles, and that sets
// their speed.
#pragma once

#include "cuda/column_tile.cuh"

#include <shoal/device/detail/pivot.cuh>

namespace shoal {

// What an elimination keeps in shared memory beside its tile, with an entry for each row or step.
template <class T> struct LuTables {
    T *inverses; // of the pivots, for an inverse
    int *order;  // the row at each position
    int *places; // the position of each row, or -1 for padding
    int *scales; // the size_bits of each row's largest entry
    int *pivots; // LAPACK's, counted from 0

    static SHOAL_HOST_DEVICE constexpr size_t bytes(int rows) {
        return (sizeof(T) + 4 * sizeof(int)) * static_cast<size_t>(whole_panels(rows));
    }

    SHOAL_DEVICE LuTables(void *memory, int rows)
        : inverses(static_cast<T *>(memory)), order(reinterpret_cast<int *>(inverses + whole_panels(rows))),
          places(order + whole_panels(rows)), scales(places + whole_panels(rows)),
          pivots(scales + whole_panels(rows)) {}
};

// getrf's info lies in the header of the CTA's shared memory.
SHOAL_DEVICE int &first_zero_in_tile() {
    return *shared_memory<int>();
}

// A lane holds R rows, a warp apart.
template <class T, bool Inverts, int R> class TileLuPanel {
public:
    SHOAL_DEVICE TileLuPanel(const ColumnTile<T> &block, const LuTables<T> &lu_tables)
        : tile(block), tables(lu_tables), lane(opaque_lane_index()),
          has_last(lane + (R - 1) * warp_size < block.rows) {}

    // Takes `steps` steps from k, on columns whose entries are at `source`, and leaves W at `w`. Returns
    // whether the lane has doubts about a block of that order.
    SHOAL_DEVICE bool factor(int k, int steps, const T *source, T *w, int order) {
        // What is read beyond the tile's edges is never written back.
        for_own_rows([&](int r, int row, bool exists) {
            const int own = exists ? row : 0;
            positions[r] = exists ? tables.places[own] : -1, needed_scales[r] = 0;
            SHOAL_UNROLL
            for (int j = 0; j < panel_width; j++)
                slots[r][j] = source[j * tile.ld + own];
        });
        sync_warp();
        Choice choice = choose(k);
        SHOAL_NO_UNROLL
        for (int step = k; step < k + steps; step++) {
            if (__builtin_expect(choice.is_delicate, false))
                choose_with_care(step, choice);
            eliminate(step, choice);
            choice = choose(step + 1);
        }
        SHOAL_NO_UNROLL
        for (int j = steps; j < panel_width; j++)
            pass_column(k + j);
        return finish(k, steps, w, order);
    }

private:
    using Key = PivotKey<R>;
    static constexpr int most_rows = R * warp_size;

    // Each lane inverts its own best entry while the warp finds out whose is the pivot.
    struct Choice {
        int keys[R], top;
        T inverse;
        bool is_delicate;
    };

    template <class Visit> SHOAL_DEVICE void for_own_rows(Visit visit) const {
        SHOAL_UNROLL
        for (int r = 0; r < R; r++)
            visit(r, lane + r * warp_size, r < R - 1 || has_last);
    }

    SHOAL_DEVICE Choice choose(int step) const {
        Choice choice;
        int best = -1;
        T entry = T(1);
        SHOAL_UNROLL
        for (int r = 0; r < R; r++) {
            const int key = choice.keys[r] = positions[r] >= step ? Key::of(slots[r][0], r, lane) : -1;
            entry = r == 0 ? slots[r][0] : select(key > best, slots[r][0], entry);
            best = r == 0 ? key : larger(best, key);
        }
        choice.top = warp_max(best);
        choice.inverse = reciprocal_in_range(entry);
        // The pivot's own key wraps around.
        unsigned least_gap = UINT32_MAX;
        SHOAL_UNROLL
        for (int r = 0; r < R; r++)
            least_gap = smaller(least_gap, static_cast<unsigned>(choice.top) - 1 - choice.keys[r]);
        choice.is_delicate = warp_any((least_gap < Key::holders) | !is_invertible<T>(choice.top));
        return choice;
    }

    SHOAL_DEVICE void choose_with_care(int step, Choice &choice) {
        using Column = PivotColumn<T, R, LaneTeam<warp_size>>;
        Column column;
        SHOAL_UNROLL
        for (int r = 0; r < R; r++)
            column.entries[r] = slots[r][0], column.position[r] = positions[r],
            column.keys[r] = choice.keys[r];
        column = Column::choose_with_care(step, column);
        choice.top = warp_max(column.top), choice.inverse = reciprocal_in_range(column.pivot);
        SHOAL_UNROLL
        for (int r = 0; r < R; r++)
            slots[r][0] = column.entries[r];
        if (lane == 0 && column.zero_step == step && first_zero_in_tile() == 0)
            first_zero_in_tile() = step + 1;
        sync_warp();
    }

    // Returns the pivot row's position. The whole warp takes one branch, which is cheaper than selecting.
    template <int Row = 0> SHOAL_DEVICE int fetch_pivot_row(int top, T (&upper)[panel_width]) const {
        if constexpr (Row < R - 1) {
            if (Key::row_of(top) != Row)
                return fetch_pivot_row<Row + 1>(top, upper);
        }
        const int position = shuffle(positions[Row], Key::lane_of(top));
        SHOAL_UNROLL
        for (int j = 1; j < panel_width; j++)
            upper[j] = shuffle(slots[Row][j], Key::lane_of(top));
        return position;
    }

    SHOAL_DEVICE void eliminate(int step, const Choice &choice) {
        const T inverse = shuffle(choice.inverse, Key::lane_of(choice.top));
        T upper[panel_width];
        const int pivot_position = fetch_pivot_row(choice.top, upper);
        const int pivot_row = choice.top & (Key::holders - 1);
        if (lane == 0) {
            tables.order[step] = pivot_row;
            if constexpr (Inverts)
                tables.inverses[step] = inverse;
            else
                tables.pivots[step] = pivot_position;
        }
        Doubt<T>::watch_step(Doubt<T>::headroom(choice.top, tables.scales[pivot_row], most_rows), choice.keys,
                             most_headroom, needed_scales);
        T *const column = tile.at(0, step);
        for_own_rows([&](int r, int row, bool exists) {
            const bool is_pivot = choice.keys[r] == choice.top;
            positions[r] = is_pivot ? step : positions[r] == step ? pivot_position : positions[r];
            const bool is_cleared = Inverts ? !is_pivot : positions[r] > step;
            T entry = slots[r][0];
            if (Inverts || is_cleared)
                entry = entry * inverse;
            if (!Inverts && exists)
                column[row] = entry;
            const T multiplier = select(is_cleared, entry, T(0));
            SHOAL_UNROLL
            for (int j = 1; j < panel_width; j++)
                slots[r][j - 1] = multiply_add(-multiplier, upper[j], slots[r][j]);
            slots[r][panel_width - 1] = -multiplier;
        });
    }

    // For a column that has no step.
    SHOAL_DEVICE void pass_column(int column) {
        for_own_rows([&](int r, int row, bool exists) {
            if (column < tile.columns && exists)
                *tile.at(row, column) = slots[r][0];
            SHOAL_UNROLL
            for (int j = 1; j < panel_width; j++)
                slots[r][j - 1] = slots[r][j];
            slots[r][panel_width - 1] = T(0);
        });
    }

    // Inverting leaves the row operations where it cleared: W, with ones added in the pivot rows.
    SHOAL_DEVICE bool finish(int k, int steps, T *w, int order) const {
        bool has_doubts = Doubt<T>::is_doubtful_pivot(most_headroom, order, most_rows);
        const int allowance =
            Doubt<T>::growth_bits(most_rows) + Doubt<T>::harmless_octaves(order) * Doubt<T>::octave;
        const auto store_column = [&](T *column, int j) {
            for_own_rows([&](int r, int row, bool exists) {
                if (exists)
                    column[row] = slots[r][j];
            });
        };
        SHOAL_UNROLL
        for (int j = 0; j < panel_width; j++) {
            store_column(w + j * tile.ld, j);
            if (Inverts && j < steps)
                store_column(tile.at(0, k + j), j);
        }
        for_own_rows([&](int r, int row, bool exists) {
            if (exists)
                tables.places[row] = positions[r];
            has_doubts |= (positions[r] >= 0) &
                          (needed_scales[r] - allowance > tables.scales[positions[r] >= 0 ? row : 0]);
        });
        if constexpr (Inverts) {
            sync_warp();
            if (lane < steps)
                *tile.at(tables.order[k + lane], k + lane) += T(1);
        }
        return has_doubts;
    }

    const ColumnTile<T> &tile;
    const LuTables<T> &tables;
    int lane;
    bool has_last; // whether the tile has the lane's last row
    T slots[R][panel_width];
    int positions[R];
    int needed_scales[R];
    unsigned most_headroom = 0;
};

} // namespace shoal
