// Choosing a pivot: exactly, as LAPACK does, and quickly, from one integer for each row.
#pragma once

#include <shoal/device/detail/lanes.cuh>

namespace shoal {

// getrf, gesv and geinv. The last two doubt their blocks.
enum class LuJob { factor, solve, invert };

template <class R> struct PivotCandidate {
    R size;
    int row;

    SHOAL_DEVICE PivotCandidate from_lane(int lane) const {
        return {shuffle(size, lane), shuffle(row, lane)};
    }
};

// The larger, or the first of equals. NaN counts as the largest, which keeps the order total, so that all
// lanes agree on a block that is not finite.
template <class R> SHOAL_DEVICE PivotCandidate<R> better_pivot(PivotCandidate<R> a, PivotCandidate<R> b) {
    const bool a_is_nan = is_nan(a.size), b_is_nan = is_nan(b.size);
    if (a_is_nan != b_is_nan)
        return a_is_nan ? a : b;
    return a.size > b.size || (!(b.size > a.size) && a.row < b.row) ? a : b;
}

// What pivots are compared by. Its sign does not count.
template <class T> SHOAL_DEVICE Real<T> pivot_size(T entry) {
    return is_complex<T> ? magnitude(entry) : real_part(entry);
}

// Whether reciprocal_in_range can take an entry whose size has these leading bits. The last few do not
// matter.
template <class T> SHOAL_DEVICE bool is_invertible(int bits) {
    const Real<T> least = smallest_normal<T> * (is_complex<T> ? 4 : 1);
    const int lowest = leading_bits(least), highest = leading_bits(1 / least);
    return static_cast<unsigned>(bits - lowest) < static_cast<unsigned>(highest - lowest);
}

// The leading bits of an entry's magnitude, with the last few replaced by who holds it: a lane of the warp,
// and one of that lane's `Rows` rows. One integer maximum then finds the pivot and its holder, unless two
// keys agree in all the bits that are left.
template <int Rows> struct PivotKey {
    static constexpr int holders = warp_size * (Rows > 8   ? 16
                                                : Rows > 4 ? 8
                                                : Rows > 2 ? 4
                                                : Rows > 1 ? 2
                                                           : 1);
    static_assert(Rows <= 16);

    template <class T> static SHOAL_DEVICE int of(T entry, int row, int warp_lane) {
        return (high_word(pivot_size(entry)) & largest_int & -holders) | (row * warp_size + warp_lane);
    }

    static SHOAL_DEVICE int lane_of(int key) { return key; } // a shuffle ignores the higher bits
    static SHOAL_DEVICE int row_of(int key) { return (key & (holders - 1)) / warp_size; }

    static SHOAL_DEVICE bool is_near_tie(int key, int top) {
        return static_cast<unsigned>((key ^ top) - 1) < holders - 1;
    }

    // field(row) of the row with that key, in a group of that many lanes.
    template <int Lanes, class Field> static SHOAL_DEVICE auto from_holder(int key, Field field) {
        auto value = field(0);
        SHOAL_UNROLL
        for (int r = 1; r < Rows; r++)
            value = select(row_of(key) == r, field(r), value);
        if constexpr (Lanes == 1)
            return value;
        else
            return shuffle(value, lane_of(key));
    }
};

// A lane's R rows of the column of one step. Those that cannot be the pivot have negative keys.
template <class T, int R, class Group> struct PivotColumn {
    T entries[R];
    int position[R], keys[R];
    int top = -1;
    // The pivot stays 1 where the column is done with: divided already, or left alone for a zero pivot.
    T pivot = T(1);
    int zero_step = largest_int; // k, if the pivot is zero

    // The rare way through a step, for ties and for pivots that are zero or have no usable reciprocal. A
    // group that is here only because of a neighbour gets the same bits as it would have got otherwise. It is
    // out of line, or an unrolled kernel would hold a copy for every step.
    static SHOAL_COLD PivotColumn choose_with_care(int k, PivotColumn column) {
        const Group group;
        // With no candidate, as in the padding of a smaller block, no row has the best position.
        PivotCandidate<Real<T>> best = {-1, largest_int};
        SHOAL_UNROLL
        for (int r = 0; r < R; r++)
            if (column.keys[r] >= 0)
                best = better_pivot(best, {magnitude(column.entries[r]), column.position[r]});
        SHOAL_NO_UNROLL
        for (int distance = 1; distance < Group::lanes; distance *= 2)
            best =
                better_pivot(best, {group.partner(best.size, distance), group.partner(best.row, distance)});
        SHOAL_UNROLL
        for (int r = 0; r < R; r++)
            column.top = select(column.position[r] == best.row, column.keys[r], column.top);
        column.top = group.max(column.top);
        const T pivot = PivotKey<R>::template from_holder<Group::lanes>(
            column.top, [&](int r) { return column.entries[r]; });
        if (is_invertible<T>(column.top)) {
            column.pivot = pivot;
            return column;
        }
        column.zero_step = pivot == T(0) ? k : largest_int;
        SHOAL_UNROLL
        for (int r = 0; r < R; r++)
            if (pivot != T(0) && column.position[r] >= k && column.position[r] != best.row)
                column.entries[r] = quotient(column.entries[r], pivot);
        return column;
    }
};

} // namespace shoal
