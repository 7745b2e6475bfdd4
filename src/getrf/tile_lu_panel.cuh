// Eight steps of elimination in a ColumnTile, by one warp that holds the panel in its registers.
//
// Rows never move: each remembers its position. The panel also leaves W, which sums up its row operations. Any
// other column then only needs W times its entries in the pivot rows taken from it, with no interchange and
// no triangular solve. Each step frees a column's registers for a column of W, and all eight move down by
// one, so the steps can be a loop.
#pragma once

#include "cuda/column_tile.cuh"

#include <shoal/device/detail/pivot.cuh>

namespace shoal {

// What an elimination keeps in shared memory beside its tile, with an entry for each row or step.
template <class T> struct LuTables {
    T *inverses;   // of the pivots, for an inverse
    int *order;    // the row at each position
    int *places;   // the position of each row, or -1 for padding
    int *scales;   // the size_bits of each row's largest entry
    int *pivots;   // LAPACK's, counted from 0

    static SHOAL_HOST_DEVICE constexpr size_t bytes(int rows) {
        return (sizeof(T) + 4 * sizeof(int)) * static_cast<size_t>(whole_panels(rows));
    }

    SHOAL_DEVICE LuTables(void *memory, int rows)
        : inverses(static_cast<T *>(memory)), order(reinterpret_cast<int *>(inverses + whole_panels(rows))),
          places(order + whole_panels(rows)), scales(places + whole_panels(rows)),
          pivots(scales + whole_panels(rows)) {}
};

// It lies in the header of the CTA's shared memory.
template <class T> struct alignas(16) PivotBoard {
    T rows[2][panel_width]; // the pivot row, by the step's parity
    int first_zero;         // getrf's info

    static SHOAL_DEVICE PivotBoard &of_cta() { return *shared_memory<PivotBoard>(); }
};

// A lane holds R rows, a warp apart.
template <class T, LuJob Job, int R> class TileLuPanel {
public:
    // The pivot is among the `pivot_reach` positions from the step's own.
    SHOAL_DEVICE TileLuPanel(const ColumnTile<T> &block, const LuTables<T> &lu_tables, int pivot_reach)
        : tile(block), tables(lu_tables), reach(pivot_reach), lane(opaque_lane_index()),
          has_last(lane + (R - 1) * warp_size < block.rows) {}

    // Takes `steps` steps from k, on columns whose entries are at `source`, and leaves W at `w`. Returns
    // whether the lane has doubts about a block of that order.
    SHOAL_DEVICE bool factor(int k, int steps, const T *source, T *w, int order) {
        const int width = smaller(tile.columns - k, panel_width);
        for_own_rows([&](int r, int row, bool exists) {
            positions[r] = exists ? tables.places[row] : -1, needed_scales[r] = 0;
            SHOAL_UNROLL
            for (int j = 0; j < panel_width; j++)
                slots[r][j] = exists && j < width ? source[j * tile.ld + row] : T(0);
        });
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
            pass_column(k + j, j < width);
        return finish(k, steps, w, order);
    }

private:
    using Key = PivotKey<R>;
    static constexpr bool inverts = Job == LuJob::invert, doubts = Job != LuJob::factor;

    // Each lane inverts its own best entry while the warp finds out whose is the pivot.
    struct Choice {
        int keys[R], top;
        int position; // of the lane's best row
        T inverse;
        bool is_delicate;
    };

    // The compiler would otherwise read the special register again in every step.
    static SHOAL_DEVICE int opaque_lane_index() { return shuffle(lane_index(), lane_index()); }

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
            const bool may_be_pivot = doubts ? positions[r] >= step : is_within(positions[r] - step, reach);
            const int key = choice.keys[r] = may_be_pivot ? Key::of(slots[r][0], r, lane) : -1;
            entry = r == 0 ? slots[r][0] : select(key > best, slots[r][0], entry);
            choice.position = r == 0 ? positions[r] : select(key > best, positions[r], choice.position);
            best = r == 0 ? key : larger(best, key);
        }
        choice.top = warp_max(best);
        choice.inverse = reciprocal_in_range(entry);
        bool is_delicate = !is_invertible<T>(choice.top);
        SHOAL_UNROLL
        for (int r = 0; r < R; r++)
            is_delicate |= Key::is_near_tie(choice.keys[r], choice.top);
        choice.is_delicate = warp_any(is_delicate);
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
        choice.top = column.top, choice.inverse = reciprocal_in_range(column.pivot);
        SHOAL_UNROLL
        for (int r = 0; r < R; r++) {
            slots[r][0] = column.entries[r];
            choice.position = select(choice.keys[r] == column.top, positions[r], choice.position);
        }
        if (int &first_zero = PivotBoard<T>::of_cta().first_zero;
            lane == 0 && column.zero_step == step && first_zero == 0)
            first_zero = step + 1;
    }

    SHOAL_DEVICE void eliminate(int step, const Choice &choice) {
        constexpr int packet = Packet<T>::size;
        T upper[panel_width];
#ifdef BY_SHUFFLES // DEV
        SHOAL_UNROLL // DEV
        for (int j = 1; j < panel_width; j++) upper[j] = Key::template from_holder<32>(choice.top, [&](int r) { return slots[r][j]; }); // DEV
        (void)packet; // DEV
#else // DEV
        T *const board = PivotBoard<T>::of_cta().rows[step & 1];
        SHOAL_UNROLL
        for (int r = 0; r < R; r++) {
            SHOAL_UNROLL
            for (int j = 1 / packet; j < panel_width; j += packet)
                share_16_bytes_if(choice.keys[r] == choice.top, reinterpret_cast<Packet<T> *>(board + j),
                                  Packet<T>::of(slots[r] + j));
        }
#endif // DEV
        const T inverse = shuffle(choice.inverse, Key::lane_of(choice.top));
        const int pivot_position = shuffle(choice.position, Key::lane_of(choice.top));
#ifndef BY_SHUFFLES // DEV
        sync_warp();
        load_packets(upper, board);
#endif // DEV
        const int pivot_row = choice.top & (Key::holders - 1);
        if (lane == 0) {
            tables.order[step] = pivot_row;
            if constexpr (inverts)
                tables.inverses[step] = inverse;
            else
                tables.pivots[step] = pivot_position;
        }
        if constexpr (doubts)
            watch_step(choice, tables.scales[pivot_row]);
        T *const column = tile.at(0, step);
        for_own_rows([&](int r, int row, bool exists) {
            const bool is_pivot = choice.keys[r] == choice.top;
            positions[r] = is_pivot ? step : positions[r] == step ? pivot_position : positions[r];
            const bool is_cleared = inverts ? !is_pivot : positions[r] > step;
            const T scaled = slots[r][0] * inverse, multiplier = select(is_cleared, scaled, T(0));
            if (!inverts && exists)
                column[row] = select(is_cleared, scaled, slots[r][0]);
            SHOAL_UNROLL
            for (int j = 1; j < panel_width; j++)
                slots[r][j - 1] = multiply_add(-multiplier, upper[j], slots[r][j]);
            slots[r][panel_width - 1] = multiplier;
        });
    }

    // As LuRows does. A sum that wraps comes from a block that is doubted anyway.
    SHOAL_DEVICE void watch_step(const Choice &choice, int pivot_scale) {
        const int share = choice.top - pivot_scale;
        least_share = smaller(least_share, share);
        SHOAL_UNROLL
        for (int r = 0; r < R; r++)
            needed_scales[r] =
                larger(needed_scales[r], static_cast<int>(static_cast<unsigned>(choice.keys[r]) - share));
    }

    // For a column that has no step.
    SHOAL_DEVICE void pass_column(int column, bool is_in_tile) {
        for_own_rows([&](int r, int row, bool exists) {
            if (is_in_tile && exists)
                *tile.at(row, column) = slots[r][0];
            SHOAL_UNROLL
            for (int j = 1; j < panel_width; j++)
                slots[r][j - 1] = slots[r][j];
            slots[r][panel_width - 1] = T(0);
        });
    }

    // Inverting leaves the row operations themselves where it cleared.
    SHOAL_DEVICE bool finish(int k, int steps, T *w, int order) const {
        bool has_doubts = doubts && least_share < Doubt<T>::least_sure_pivot_bits(order);
        for_own_rows([&](int r, int row, bool exists) {
            if (!exists)
                return;
            tables.places[row] = positions[r];
            SHOAL_UNROLL
            for (int j = 0; j < panel_width; j++) {
                w[j * tile.ld + row] = slots[r][j];
                if (inverts && j < steps)
                    *tile.at(row, k + j) = T(positions[r] == k + j ? 1 : 0) - slots[r][j];
            }
            if constexpr (doubts)
                has_doubts |= positions[r] >= 0 &&
                              needed_scales[r] - Doubt<T>::harmless_octaves(order) * Doubt<T>::octave >
                                  tables.scales[row];
        });
        return has_doubts;
    }

    const ColumnTile<T> &tile;
    const LuTables<T> &tables;
    int reach, lane;
    bool has_last; // whether the tile has the lane's last row
    T slots[R][panel_width];
    int positions[R];
    int needed_scales[R], least_share = 0;
};

} // namespace shoal
