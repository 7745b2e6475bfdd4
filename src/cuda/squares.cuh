// The pieces of a product that a warp holds in registers, in the layout of the FP64 tensor cores.
//
// Lane (g, t) has terms 2t, 2t + 1, 2t + 8 and 2t + 9 of a sum of 16. Single precision is widened for the
// tensor cores. Where those are slow, the lanes multiply the same registers by shuffles.
#pragma once

#include "cuda/fragments.cuh"

#include <shoal/device/detail/panel_tile.cuh>

namespace shoal {

constexpr int square_size = 16;

// The first of the lane's two columns in every eight of a result, and of its terms.
SHOAL_DEVICE int own_pair() {
    return lane_index() % 4 * 2;
}

SHOAL_DEVICE int own_term(int index) {
    return own_pair() + index / 2 * panel_width + index % 2;
}

// The row in every eight that lanes (g, t) have. Lanes that reach a tile together get rows in different
// banks.
template <class T> SHOAL_DEVICE constexpr int row_of_group(int g) {
    return sizeof(T) == 4 ? g % 4 * 2 + g / 4 : sizeof(T) == 8 ? g % 2 * 4 + g / 2 : g;
}

template <class T> SHOAL_DEVICE int own_row() {
    return row_of_group<T>(lane_index() / 4);
}

// Two neighbours in a tile, which one access moves where it can.
template <class T> struct alignas(sizeof(T) == 4 ? 8 : 16) Pair {
    T entries[2];

    static SHOAL_DEVICE Pair at(const T *first) { return *reinterpret_cast<const Pair *>(first); }

    SHOAL_DEVICE void store(T *first) const {
        if constexpr (sizeof(T) == 4)
            *reinterpret_cast<Pair *>(first) = *this;
        else
            store_packets(first, entries);
    }

    // The compiler would split a plain store that has a condition.
    SHOAL_DEVICE void store_if(bool wanted, T *first) const {
        if constexpr (sizeof(T) == 4) {
            if (wanted)
                store(first);
        } else {
            SHOAL_UNROLL
            for (int e = 0; e < 2; e += Packet<T>::size)
                share_16_bytes_if(wanted, reinterpret_cast<Packet<T> *>(first + e),
                                  Packet<T>::of(entries + e));
        }
    }
};

// A left factor of 16 x 16, by half of its rows and by term.
template <class T> struct Square {
    T entries[2][4];

    template <class V> SHOAL_DEVICE Square<V> as(bool is_conjugated) const {
        Square<V> square;
        SHOAL_UNROLL
        for (int i = 0; i < 8; i++)
            square.entries[i % 2][i / 2] = converted<V>(conjugate_if(is_conjugated, entries[i % 2][i / 2]));
        return square;
    }
};

// Fetches the squares of a matrix in global memory, with zeros beyond its edges.
template <class T> class SquareReader {
public:
    template <class Entry>
    SHOAL_DEVICE explicit SquareReader(const Matrix<Entry> &source)
        : matrix{settled(source.address(own_row<T>(), own_pair())), source.rows, source.columns,
                 source.row_step, source.column_step} {}

    SHOAL_DEVICE Square<T> at(int row, int column) const {
        const T *const corner = matrix.address(row, column);
        if (row + square_size <= matrix.rows && column + square_size <= matrix.columns)
            return fetch(corner, [](int /*half*/, int /*offset*/) { return true; });
        const int present = matrix.columns - column - own_pair(), rows = matrix.rows - row - own_row<T>();
        const int limits[2] = {rows > 0 ? present : 0, rows > panel_width ? present : 0};
        return fetch(corner, [&](int half, int offset) { return offset < limits[half]; });
    }

private:
    template <class Exists> SHOAL_DEVICE Square<T> fetch(const T *corner, Exists exists) const {
        Square<T> square;
        SHOAL_UNROLL
        for (int i = 0; i < 8; i += 2) {
            const int half = i / 4, offset = i / 2 % 2 * panel_width;
            LineWalk<Memory::global, const T> line(
                settled(corner + int64_t{half} * panel_width * matrix.row_step) +
                    int64_t{offset} * matrix.column_step,
                matrix.column_step);
            SHOAL_UNROLL
            for (int e = 0; e < 2; e++) {
                const T *const address = line.next();
                square.entries[half][i % 4 + e] = exists(half, offset + e) ? *address : T(0);
            }
        }
        return square;
    }

    Matrix<const T> matrix; // from the lane's own first entry
};

// A right factor of 16 rows, by panel of 8 columns and by term.
template <class V, int Panels> struct Terms {
    V entries[Panels][4];

    // From the first rows of a tile, with zeros beyond its edges.
    template <class T> static SHOAL_DEVICE Terms at(const PanelTile<T> &tile) {
        Terms terms = {};
        SHOAL_UNROLL
        for (int i = 0; i < 4; i++) {
            const T *const row = tile.at(own_term(i), lane_index() / 4);
            SHOAL_UNROLL
            for (int j = 0, column = 0; j < Panels; j++, column += panel_width)
                if ((i < 2 || tile.rows > panel_width) && (j == 0 || column < tile.columns))
                    terms.entries[j][i] = converted<V>(row[column]);
        }
        return terms;
    }

    template <int Count> SHOAL_DEVICE Terms<V, Count> from(int panel) const {
        Terms<V, Count> part;
        SHOAL_UNROLL
        for (int i = 0; i < 4 * Count; i++)
            part.entries[i / 4][i % 4] = entries[panel + i / 4][i % 4];
        return part;
    }
};

// Its columns are in the order of row_of_group.
template <class V> SHOAL_DEVICE Terms<V, 2> transpose_of(const Square<V> &square) {
    Terms<V, 2> terms;
    SHOAL_UNROLL
    for (int i = 0; i < 8; i++)
        terms.entries[i % 2][i / 2] = square.entries[i % 2][i / 2];
    return terms;
}

// Calls use(uses_mma) with a constant. `widens` is for a card whose FP64 tensor cores are fast.
template <class T, class Use> SHOAL_DEVICE void with_arithmetic(bool widens, Use use) {
    if constexpr (is_single<T> && has_mma_kernels) {
        if (widens)
            return use(std::true_type{});
    }
    use(std::bool_constant<tile_uses_mma<T>>{});
}

// A result of 16 rows, by panel of 8 columns and by half of its rows.
template <class V, int Panels> struct Sums {
    Pair<V> pairs[Panels][2];

    // Calls visit(row, column, sum), where the right factors were transposes of squares of T.
    template <class T, class Visit> SHOAL_DEVICE void for_each_of_transposed(Visit visit) const {
        SHOAL_UNROLL
        for (int i = 0; i < 4 * Panels; i++)
            visit(own_row<T>() + i / 2 % 2 * panel_width,
                  row_of_group<T>(own_pair() + i % 2) + i / 4 * panel_width,
                  pairs[i / 4][i / 2 % 2].entries[i % 2]);
    }

    // Adds the product in the first `Used` panels, or with a `Sign` of -1 subtracts it.
    template <bool UsesMma, int Sign, int Used = Panels, int Given>
    SHOAL_DEVICE void add(const Square<V> &left, const Terms<V, Given> &right) {
        const auto with_sign = [](V value) { return Sign < 0 ? -value : value; };
        const auto &a = left.entries;
        if constexpr (UsesMma) {
            SHOAL_UNROLL
            for (int i = 0; i < 4; i += 2) {
                SHOAL_UNROLL
                for (int j = 0; j < Used; j++)
                    mma_16x8x8(pairs[j][0].entries[0], pairs[j][0].entries[1], pairs[j][1].entries[0],
                               pairs[j][1].entries[1], {a[0][i], a[1][i], a[0][i + 1], a[1][i + 1]},
                               {with_sign(right.entries[j][i]), with_sign(right.entries[j][i + 1])});
            }
        } else {
            SHOAL_NO_UNROLL
            for (int t = 0; t < 4; t++) {
                SHOAL_UNROLL
                for (int i = 0; i < 4; i++) {
                    const V upper = with_sign(shuffle(a[0][i], t, 4)),
                            lower = with_sign(shuffle(a[1][i], t, 4));
                    SHOAL_UNROLL
                    for (int column = 0; column < 2 * Used; column++) {
                        const int j = column / 2, e = column % 2;
                        const V b = shuffle(right.entries[j][i], 4 * (own_pair() + e) + t);
                        pairs[j][0].entries[e] = multiply_add(upper, b, pairs[j][0].entries[e]);
                        pairs[j][1].entries[e] = multiply_add(lower, b, pairs[j][1].entries[e]);
                    }
                }
            }
        }
    }
};

} // namespace shoal
