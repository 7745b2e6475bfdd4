// A CTA's working copy of a lower triangle, in squares of 8 x 8, and the products between those squares.
//
// A square is stored by rows. Lane (g, t) has entries 2t and 2t + 1 of row g, both as a result of the FP64
// tensor cores and as either factor of X Y^H, so one access moves any of them. The packets of a row are
// permuted, so that lanes can also take a row each without bank conflicts.
#pragma once

#include <shoal/device/detail/panel_tile.cuh>

namespace shoal {

template <class T> struct alignas(16) SmallSquare {
    static constexpr int packet = Packet<T>::size;

    // A lane's two entries.
    struct alignas(sizeof(T) == 4 ? 8 : 16) Pair {
        T entries[2];
    };

    T entries[panel_width * panel_width];

    static SHOAL_DEVICE int place(int row, int column) {
        return row * panel_width + (column ^ (row & -packet));
    }
    static SHOAL_DEVICE int own_row() { return lane_index() / 4; }
    static SHOAL_DEVICE int own_column(int e) { return lane_index() % 4 * 2 + e; }

    SHOAL_DEVICE T &operator()(int row, int column) { return entries[place(row, column)]; }

    SHOAL_DEVICE Packet<T> packet_at(int row, int column) const {
        return Packet<T>::at(entries[place(row, column)]);
    }

    SHOAL_DEVICE void load_row(int row, T (&to)[panel_width]) const {
        SHOAL_UNROLL
        for (int first = 0; first < panel_width; first += packet) {
            const Packet<T> part = packet_at(row, first);
            SHOAL_UNROLL
            for (int e = 0; e < packet; e++)
                to[first + e] = part.entries[e];
        }
    }

    SHOAL_DEVICE void store_row(int row, const T (&from)[panel_width]) {
        SHOAL_UNROLL
        for (int first = 0; first < panel_width; first += packet)
            store_16_bytes(reinterpret_cast<Packet<T> *>(entries + place(row, first)),
                           Packet<T>::of(from + first));
    }

    SHOAL_DEVICE Pair own_pair() const {
        if constexpr (packet == 1)
            return {{packet_at(own_row(), own_column(0)).entries[0],
                     packet_at(own_row(), own_column(1)).entries[0]}};
        else
            return *reinterpret_cast<const Pair *>(entries + place(own_row(), own_column(0)));
    }

    SHOAL_DEVICE void set_own_pair(const Pair &pair) {
        if constexpr (packet > 2) {
            *reinterpret_cast<Pair *>(entries + place(own_row(), own_column(0))) = pair;
        } else {
            SHOAL_UNROLL
            for (int e = 0; e < 2; e += packet)
                store_16_bytes(reinterpret_cast<Packet<T> *>(entries + place(own_row(), own_column(e))),
                               Packet<T>::of(pair.entries + e));
        }
    }
};

// A warp's sums for two squares, one above the other.
template <class T> struct SquareSums {
    using Square = SmallSquare<T>;

    typename Square::Pair halves[2] = {};

    // Adds upper * right^H and lower * right^H.
    SHOAL_DEVICE void add(const Square &upper, const Square &lower, const Square &right) {
        if constexpr (tile_uses_mma<T>) {
            const auto a = upper.own_pair(), b = lower.own_pair(), c = right.own_pair();
            mma_16x8x8(halves[0].entries[0], halves[0].entries[1], halves[1].entries[0], halves[1].entries[1],
                       {a.entries[0], b.entries[0], a.entries[1], b.entries[1]},
                       {conjugate(c.entries[0]), conjugate(c.entries[1])});
        } else {
            SHOAL_UNROLL
            for (int term = 0; term < panel_width; term += Square::packet) {
                const Packet<T> left[2] = {upper.packet_at(Square::own_row(), term),
                                           lower.packet_at(Square::own_row(), term)};
                const Packet<T> across[2] = {right.packet_at(Square::own_column(0), term),
                                             right.packet_at(Square::own_column(1), term)};
                SHOAL_UNROLL
                for (int i = 0; i < 4 * Square::packet; i++) {
                    T &sum = halves[i % 2].entries[i / 2 % 2];
                    sum = multiply_add(left[i % 2].entries[i / 4],
                                       conjugate(across[i / 2 % 2].entries[i / 4]), sum);
                }
            }
        }
    }

    // target = start - the sums of that half
    SHOAL_DEVICE void subtract(int half, const typename Square::Pair &start, Square &target) const {
        target.set_own_pair(
            {{start.entries[0] - halves[half].entries[0], start.entries[1] - halves[half].entries[1]}});
    }
};

// The block begins `margin` rows and columns in. The padding before and after it is an identity.
template <class T> struct TriangleTile {
    using Square = SmallSquare<T>;

    Square *squares;
    int side; // in squares
    int margin;
    int spare_rows; // of squares, which lie before the first

    static SHOAL_HOST_DEVICE constexpr int squares_within(int count) { return count * (count + 1) / 2; }

    SHOAL_DEVICE Square *row_of_squares(int i) const { return squares + squares_within(i + spare_rows); }

    SHOAL_DEVICE T &operator()(int row, int column) const {
        return row_of_squares(row / panel_width)[column / panel_width](row % panel_width,
                                                                       column % panel_width);
    }

    // `Async` is as for PanelTile.
    template <bool Async, class Entry> SHOAL_DEVICE void start_load(const Matrix<Entry> &lower) const {
        for_each_entry(lower, [](T &own, const T *address, bool exists, bool is_on_diagonal) {
            if (is_on_diagonal && !exists)
                own = T(1);
            else if constexpr (Async)
                copy_or_zero_async(&own, address, exists);
            else
                own = exists ? *address : T(0);
        });
    }

    SHOAL_DEVICE void store(const Matrix<T> &lower) const {
        for_each_entry(lower, [](const T &own, T *address, bool exists, bool is_on_diagonal) {
            const T value = real_if(is_on_diagonal, own);
            if (exists)
                *address = value;
        });
    }

private:
    // Warps take columns of squares, and eight lanes run along whichever way the block is contiguous.
    template <class Entry, class Visit>
    SHOAL_DEVICE void for_each_entry(const Matrix<Entry> &lower, Visit visit) const {
        const bool runs_down = lower.row_step == 1;
        const int along = lane_index() % panel_width, across = lane_index() / panel_width;
        const int rows[2] = {runs_down ? along : across, runs_down ? along : across + 4},
                  columns[2] = {runs_down ? across : along, runs_down ? across + 4 : along};
        const int places[2] = {Square::place(rows[0], columns[0]), Square::place(rows[1], columns[1])};
        const int64_t to_second = int64_t{4} * (runs_down ? lower.column_step : lower.row_step),
                      to_next = int64_t{panel_width} * lower.row_step;
        SHOAL_NO_UNROLL
        for (int j = warp_index(); j < side; j += cta_threads() / warp_size) {
            const int corner = j * panel_width - margin;
            Square *square = row_of_squares(j) + j;
            Entry *address = lower.address(corner + rows[0], corner + columns[0]);
            // An entry exists in the rows of squares before its limit.
            int limits[2];
            SHOAL_UNROLL
            for (int e = 0; e < 2; e++) {
                limits[e] = corner + columns[e] < 0
                                ? 0
                                : (lower.rows + margin - rows[e] + panel_width - 1) / panel_width;
                visit(square->entries[places[e]], address + e * to_second,
                      j < limits[e] && rows[e] >= columns[e], rows[e] == columns[e]);
            }
            SHOAL_UNROLL_TWICE
            for (int i = j + 1; i < side; i++) {
                square += i + spare_rows, address += to_next;
                SHOAL_UNROLL
                for (int e = 0; e < 2; e++)
                    visit(square->entries[places[e]], address + e * to_second, i < limits[e], false);
            }
        }
    }
};

} // namespace shoal
