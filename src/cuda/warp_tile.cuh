// Moves the blocks of a warp's lane groups between global and shared memory.
//
// A group of a few lanes that fetched its own block would ask for a few bytes at a time. Here the whole warp
// fetches whole columns of one block, or several tiny blocks at once, whichever group will use them.
#pragma once

#include "cuda/lane_group.cuh"
#include "cuda/view.cuh"

namespace shoal {

struct TileLayout {
    int ld;    // between columns
    int pitch; // between blocks
};

// The smallest padding with the fewest bank conflicts, when each group is a grid of row_lanes x column_lanes
// lanes that reads as many neighbouring entries of its block.
constexpr TileLayout conflict_free_layout(int rows, int columns, int row_lanes, int column_lanes,
                                          int element_size) {
    const int banks = element_size > 4 ? 128 / element_size : 32, lanes = row_lanes * column_lanes;
    TileLayout best = {rows, rows * columns};
    int fewest = warp_size + 1;
    for (int ld = rows; ld < rows + (column_lanes > 1 ? 8 : 1); ld++) {
        for (int pitch = ld * columns; pitch < ld * columns + banks; pitch++) {
            int conflicts = 0;
            for (int first = 0; first < warp_size; first += banks) {
                bool taken[warp_size] = {};
                for (int lane = first; lane < first + banks && lane < warp_size / lanes * lanes; lane++) {
                    const int bank =
                        (lane / lanes * pitch + lane % lanes / row_lanes * ld + lane % row_lanes) % banks;
                    conflicts += taken[bank];
                    taken[bank] = true;
                }
            }
            if (conflicts < fewest)
                fewest = conflicts, best = {ld, pitch};
        }
    }
    return best;
}

// The least pitch for blocks of that many entries, at which groups that read `lanes` neighbouring entries
// each follow one another in the banks.
constexpr int padded_pitch(int entries, int lanes, int element_size) {
    const int banks = 128 / element_size;
    return lanes == 1 ? entries | 1 : entries + ((lanes - entries) & (banks - 1));
}

// How many columns of one block a warp moves per instruction, so that it needs the fewest instructions.
constexpr int columns_per_move(int rows, int columns, int blocks) {
    int best = 1, fewest = 1 << 30;
    for (int count = 1; count <= columns && count * rows <= warp_size; count++) {
        const int rounds = divide_rounding_up(blocks, warp_size / (count * rows));
        const int instructions = rounds * (2 * divide_rounding_up(columns, count) + 1);
        if (instructions <= fewest)
            fewest = instructions, best = count;
    }
    return best;
}

// One warp's part of shared memory: a Rows x Columns tile for each of its `Blocks` groups.
template <class T, int Rows, int Columns, int Blocks, int Ld, int Pitch> class alignas(16) WarpTile {
public:
    SHOAL_DEVICE T &operator()(int slot, int row, int column) {
        return entries[slot * Pitch + column * Ld + row];
    }

    // Says which block the caller's group moves.
    // It fits the tile, and is stored by columns unless the moves are given its Steps.
    // A sync_warp must follow before start_load or store.
    template <class Group, class Entry>
    SHOAL_DEVICE void attach(const Group &group, const Matrix<Entry> &block) {
        if (group.lane == 0 && !group.is_spare)
            places[group.slot] = {const_cast<T *>(block.data), block.column_step,
                                  static_cast<short>(group.may_store ? block.rows : 0),
                                  static_cast<short>(block.columns)};
    }

    // Each block lands beyond the margins of its tile, amid zeros. wait_for_tiles must follow.
    SHOAL_DEVICE void start_load(int row_margin, int column_margin, Steps steps = {}) {
        for_each_entry(steps, row_margin, column_margin,
                       [this](int slot, int row, int column, T *global, bool exists) {
                           copy_or_zero_async(&(*this)(slot, row, column), global, exists);
                       });
    }

    // The same with zeros on and above the diagonal, which spares whole sectors in the larger blocks.
    SHOAL_DEVICE void start_load_below_diagonal(int margin, Steps steps) {
        for_each_entry(steps, margin, margin, [this](int slot, int row, int column, T *global, bool exists) {
            copy_or_zero_async(&(*this)(slot, row, column), global, exists & (row > column));
        });
    }

    SHOAL_DEVICE void start_load_transposed(Steps steps) {
        static_assert(Rows == Columns);
        for_each_entry(steps, 0, 0, [this](int slot, int row, int column, T *global, bool exists) {
            copy_or_zero_async(&(*this)(slot, column, row), global, exists);
        });
    }

    // A triangle, which becomes the tile's lower one. The rest of the tile is not written.
    SHOAL_DEVICE void start_load_as_lower(int margin, bool is_upper, Steps steps) {
        for_each_in_triangle(steps, margin, is_upper, [](T &own, T *global, bool is_inside, bool exists) {
            if (is_inside)
                copy_or_zero_async(&own, global, exists);
        });
    }

    SHOAL_DEVICE void store_from_lower(int margin, bool is_upper, Steps steps) {
        for_each_in_triangle(steps, margin, is_upper,
                             [](const T &own, T *global, bool is_inside, bool exists) {
                                 const T value = own;
                                 if (is_inside & exists)
                                     *global = value;
                             });
    }

    SHOAL_DEVICE void store_conjugated_if(bool wanted, int margin, Steps steps) {
        for_each_entry(steps, margin, margin, [&](int slot, int row, int column, T *global, bool exists) {
            const T value = conjugate_if(wanted, (*this)(slot, row, column));
            if (exists)
                *global = value;
        });
    }

    // A sync_warp must separate this from the lanes' writes to the tile.
    SHOAL_DEVICE void store(int row_margin, int column_margin, Steps steps = {}) {
        for_each_entry(steps, row_margin, column_margin,
                       [this](int slot, int row, int column, T *global, bool exists) {
                           const T value = (*this)(slot, row, column);
                           if (exists)
                               *global = value;
                       });
    }

private:
    struct alignas(16) Place {
        T *data;
        int ld;
        short rows, columns;
    };

    static constexpr int rows_at_once = Rows / divide_rounding_up(Rows, warp_size);
    static constexpr int columns_at_once = columns_per_move(rows_at_once, Columns, Blocks);
    static constexpr int blocks_at_once = warp_size / (columns_at_once * rows_at_once);
    static_assert(Rows % rows_at_once == 0);

    template <class Move>
    SHOAL_DEVICE void for_each_in_triangle(Steps steps, int margin, bool is_upper, Move move) {
        static_assert(Rows == Columns);
        const int row_step = is_upper ? Ld : 1, column_step = is_upper ? 1 : Ld, sign = is_upper ? -1 : 1;
        for_each_entry(steps, margin, margin, [&](int slot, int row, int column, T *global, bool exists) {
            move(entries[slot * Pitch + row * row_step + column * column_step], global,
                 (row - column) * sign >= 0, exists);
        });
    }

    // Each lane goes down a column, and its neighbours take the nearest others in memory.
    template <class Move>
    SHOAL_DEVICE void for_each_stepped(Steps steps, int row_margin, int column_margin, Move move) {
        SHOAL_NO_UNROLL
        for (unsigned index = lane_index(); index < Blocks * Columns; index += warp_size) {
            const int slot = steps.is_across ? index % Blocks : index / Columns,
                      column = steps.is_across ? index / Blocks : index % Columns;
            const Place place = places[slot];
            const int rows = is_within(column - column_margin, place.columns) ? place.rows : 0;
            T *global = in_global_memory(place.data) +
                        (int64_t{column - column_margin} * place.ld - int64_t{row_margin} * steps.row);
            SHOAL_UNROLL_TWICE
            for (int row = 0; row < Rows; row++, global += steps.row)
                move(slot, row, column, global, is_within(row - row_margin, rows));
        }
    }

    template <class Move>
    SHOAL_DEVICE void for_each_entry(Steps steps, int row_margin, int column_margin, Move move) {
        if (steps.row != 0)
            return for_each_stepped(steps, row_margin, column_margin, move);
        const int row = lane_index() % rows_at_once,
                  first_column = lane_index() / rows_at_once % columns_at_once;
        const int first_slot = lane_index() / (rows_at_once * columns_at_once);
        if (first_slot >= blocks_at_once)
            return;
        SHOAL_UNROLL
        for (int slots_done = 0; slots_done < Blocks; slots_done += blocks_at_once) {
            const int slot = slots_done + (blocks_at_once > 1 ? first_slot : 0);
            if (Blocks % blocks_at_once != 0 && slot >= Blocks)
                break;
            const Place place = places[slot];
            const Matrix<T> block = {in_global_memory(place.data), place.rows, place.columns, 1, place.ld};
            T *const first = block.address(row - row_margin, first_column - column_margin);
            SHOAL_UNROLL
            for (int columns_done = 0; columns_done < Columns; columns_done += columns_at_once) {
                const int column = columns_done + first_column;
                SHOAL_UNROLL
                for (int lower = 0; lower < Rows; lower += rows_at_once)
                    if (columns_done + columns_at_once <= Columns || column < Columns)
                        move(slot, row + lower, column, first + lower + int64_t{columns_done} * place.ld,
                             block.contains(row + lower - row_margin, column - column_margin));
            }
        }
    }

    T entries[Blocks * Pitch];
    Place places[Blocks];
};

SHOAL_DEVICE void wait_for_tiles() {
    wait_for_copies();
    sync_warp();
}

// The tile for groups that are grids of RowLanes x ColumnLanes lanes.
template <class T, int Rows, int Columns, int RowLanes, int ColumnLanes> struct TileFor {
    static constexpr TileLayout layout =
        conflict_free_layout(Rows, Columns, RowLanes, ColumnLanes, sizeof(T));
    using type = WarpTile<T, Rows, Columns, warp_size / (RowLanes * ColumnLanes), layout.ld, layout.pitch>;
};

// The tile for a vector of each block, such as its pivots.
template <class T, int Length, int Lanes>
using VectorTile = WarpTile<T, Length, 1, warp_size / Lanes, Length, (Length | 1)>;

} // namespace shoal
