// A CTA's working copy of a block, and the rank-8 update that is most of the arithmetic in LU and QR.
#pragma once

#include <shoal/device/detail/complex_mma.cuh>
#include <shoal/device/detail/lanes.cuh>
#include <shoal/device/detail/matrix.cuh>

namespace shoal {

constexpr int panel_width = 8;

SHOAL_HOST_DEVICE constexpr int whole_panels(int count) {
    return (count + panel_width - 1) & -panel_width;
}

// Whether a tile's products run on the FP64 tensor cores.
template <class T> constexpr bool tile_uses_mma = compiles_for_fast_mma && !is_single<T>;

// Calls visit(row, first column) for each run of 8 columns, a thread to a row.
template <class Visit> SHOAL_DEVICE void for_each_run(int rows, int columns, Visit visit) {
    SHOAL_NO_UNROLL
    for (int row = thread_index(); row < rows; row += cta_threads()) {
        SHOAL_NO_UNROLL
        for (int column = 0; column < columns; column += panel_width)
            visit(row, column);
    }
}

// Walks along a row or a column of a block. Each address comes from the last, which takes the fewest
// registers.
template <Memory Where, class Entry> class LineWalk {
public:
    SHOAL_DEVICE LineWalk(Entry *start, int gap) : at(start), step(gap) {}

    // The address of one entry after another.
    SHOAL_DEVICE Entry *next() {
        Entry *const own = Where == Memory::global ? settled(at) : at;
        at = own + step;
        return own;
    }

private:
    Entry *at;
    int step;
};

// Which row of a tile holds a row of a block. A negative answer leaves the row out.
struct SameRow {
    static constexpr bool may_skip = false;

    SHOAL_DEVICE int operator()(int row) const { return row; }
};

// It is stored by rows, since LU moves rows, and is padded with zeros to whole panels. A row is an odd
// number of packets, so threads can take a row each or a column each without bank conflicts.
template <class T> struct PanelTile {
    T *entries;
    int rows, columns, ld;

    SHOAL_DEVICE T *at(int row, int column) const { return entries + (row * ld + column); }

    SHOAL_DEVICE PanelTile from_row(int row) const { return {at(row, 0), rows - row, columns, ld}; }

    // Fills the columns from `first` to before `end` with `source` and zeros. `Async` is for a source in
    // global memory and a tile in shared memory, and wait_for_copies must then follow.
    template <bool Async, class Entry, class Place = SameRow>
    SHOAL_DEVICE void start_load(int first, int end, const Matrix<Entry> &source, Place place = {}) const {
        SHOAL_NO_UNROLL
        for (int row = thread_index(); row < rows; row += cta_threads()) {
            const int own = place(row), whole = smaller(source.columns & -panel_width, end - first);
            if (Place::may_skip && own < 0)
                continue;
            LineWalk<Async ? Memory::global : Memory::any, Entry> from(source.address(row, 0),
                                                                       source.column_step);
            T *to = at(own, first);
            const auto take = [&](int j, bool exists) {
                const T *const address = from.next();
                if constexpr (Async)
                    copy_or_zero_async(to + j, address, exists);
                else
                    to[j] = exists ? *address : T(0);
            };
            int column = 0;
            SHOAL_NO_UNROLL
            for (; column < whole; column += panel_width, to += panel_width) {
                SHOAL_UNROLL
                for (int j = 0; j < panel_width; j++)
                    take(j, row < source.rows);
            }
            SHOAL_NO_UNROLL
            for (; column < end - first; column += panel_width, to += panel_width) {
                const int present = row < source.rows ? source.columns - column : 0;
                SHOAL_UNROLL
                for (int j = 0; j < panel_width; j++)
                    take(j, j < present);
            }
        }
    }

    // Writes the columns from `first` on, as far as `target` reaches.
    template <Memory Where = Memory::global, class Place = SameRow>
    SHOAL_DEVICE void store(int first, const Matrix<T> &target, Place place = {}) const {
        SHOAL_NO_UNROLL
        for (int row = thread_index(); row < target.rows; row += cta_threads()) {
            const int own = place(row);
            if (Place::may_skip && own < 0)
                continue;
            LineWalk<Where, T> to(target.address(row, 0), target.column_step);
            const T *from = at(own, first);
            T run[panel_width];
            int left = target.columns;
            SHOAL_NO_UNROLL
            for (; left >= panel_width; left -= panel_width, from += panel_width) {
                load_packets(run, from);
                SHOAL_UNROLL
                for (const T &value : run)
                    *to.next() = value;
            }
            SHOAL_NO_UNROLL
            for (; left > 0; left--)
                *to.next() = *from++;
        }
    }

    SHOAL_DEVICE Matrix<T> view(int row_count, int first_column, int column_count) const {
        return {at(0, first_column), row_count, column_count, ld, 1};
    }

    // Subtracts the product of the panel of columns at `left` and the panel of rows at `upper`, from
    // `first_row` down and from column `first` to before `end`. Warps take bands of 16 rows in turn, or
    // halves of bands.
    SHOAL_DEVICE void update(int first_row, int first, int end, int left, int upper) const {
        const int warp = warp_uniform(warp_index()), warps = cta_threads() / warp_size;
        const bool halves_bands = rows - first_row <= warps / 2 * band_height;
        const bool takes_right_half = halves_bands && warp % 2 != 0;
        const int middle = halves_bands ? first + whole_panels((end - first) / 2) : end;
        const int start = takes_right_half ? middle : first,
                  count = (takes_right_half ? end : middle) - start;
        const int first_band = halves_bands ? warp / 2 : warp;
        // Rows g and g + 4 are half the banks apart.
        const int g = lane_index() / 4, own_row = g / 2 + g % 2 * 4;
        SHOAL_NO_UNROLL
        for (int row = first_row + first_band * band_height; row < rows; row += warps * band_height) {
            const bool has_second = row + panel_width < rows;
            T *const own = at(row + own_row, 0);
            const Band band = {{own, own + (has_second ? panel_width * ld : 0)}, has_second, start, count};
            if constexpr (tile_uses_mma<T>)
                update_by_mma(band, left, upper);
            else
                update_by_lanes(band, left, upper);
        }
    }

private:
    static constexpr int band_height = 2 * panel_width;

    // A lane's two rows, and the columns to update in them.
    struct Band {
        T *own[2];
        bool has_second;
        int start, count;
    };

    // Updates 16 x 8 entries for each of `Squares`, and moves the pointers past them.
    template <int Squares>
    SHOAL_DEVICE void take_squares(const T (&a)[2][2], const T *&from, T *&first, T *&second,
                                   bool has_second) const {
        T b[Squares][2], c[Squares][2][2];
        SHOAL_UNROLL
        for (int s = 0, at = 0; s < Squares; s++, at += panel_width) {
            b[s][0] = from[at], b[s][1] = from[at + ld];
            load_packets(c[s][0], first + at);
            load_packets(c[s][1], second + at);
        }
        SHOAL_UNROLL
        for (int term = 0; term < 2; term++) {
            SHOAL_UNROLL
            for (int s = 0; s < Squares; s++)
                mma_16x8x4(c[s][0][0], c[s][0][1], c[s][1][0], c[s][1][1], a[0][term], a[1][term],
                           -b[s][term]);
        }
        SHOAL_UNROLL
        for (int s = 0; s < Squares; s++, from += panel_width, first += panel_width, second += panel_width) {
            store_packets(first, c[s][0]);
            if (has_second)
                store_packets(second, c[s][1]);
        }
    }

    // Lane (g, t) takes terms 2t and 2t + 1, which like its entries of the result are one packet.
    SHOAL_DEVICE void update_by_mma(const Band &band, int left, int upper) const {
        const int g = lane_index() / 4, pair = lane_index() % 4 * 2;
        T a[2][2];
        load_packets(a[0], band.own[0] + left + pair);
        load_packets(a[1], band.own[1] + left + pair);
        const T *from = at(upper + pair, band.start + g);
        T *first = band.own[0] + band.start + pair, *second = band.own[1] + band.start + pair;
        int count = band.count;
        SHOAL_NO_UNROLL
        for (; count > panel_width; count -= 2 * panel_width)
            take_squares<2>(a, from, first, second, band.has_second);
        if (count > 0)
            take_squares<1>(a, from, first, second, band.has_second);
    }

    // Lane (g, t) takes every fourth packet of its two rows.
    SHOAL_DEVICE void update_by_lanes(const Band &band, int left, int upper) const {
        const auto &own = band.own;
        constexpr int packet = Packet<T>::size;
        T a[2][panel_width];
        load_packets(a[0], own[0] + left);
        load_packets(a[1], own[1] + left);
        SHOAL_NO_UNROLL
        for (int column = band.start + lane_index() % 4 * packet; column < band.start + band.count;
             column += 4 * packet) {
            T c[2][packet];
            load_packets(c[0], own[0] + column);
            load_packets(c[1], own[1] + column);
            SHOAL_UNROLL
            for (int term = 0; term < panel_width; term++) {
                T b[packet];
                load_packets(b, at(upper + term, column));
                SHOAL_UNROLL
                for (int e = 0; e < 2 * packet; e++)
                    c[e % 2][e / 2] = multiply_add(-a[e % 2][term], b[e / 2], c[e % 2][e / 2]);
            }
            store_packets(own[0] + column, c[0]);
            if (band.has_second)
                store_packets(own[1] + column, c[1]);
        }
    }
};

} // namespace shoal
