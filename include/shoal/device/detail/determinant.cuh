// Determinants of small blocks in registers, by one thread or a group of lanes.
//
// Each row is first scaled to a largest entry from 1 to 2, so its own scale cannot mislead the pivoting. The
// powers of two are summed apart from the pivots' product, which therefore stays in range. A block is doubted
// only for a row near an end of the range, a pivot that may be rounding noise, or growth.
#pragma once

#include <shoal/device/detail/exponents.cuh>
#include <shoal/device/detail/lu_rows.cuh>

namespace shoal {

// fraction * 2^exponent, unless it is doubted.
template <class T> struct PivotProduct {
    T fraction = T(1);
    int exponent = 0;
    bool is_doubted = false;

    // For a row whose largest entry has these leading bits. Returns the factor to scale it by.
    SHOAL_DEVICE Real<T> take_row_scale(int bits) {
        exponent += exponent_in<T>(bits), is_doubted |= Doubt<T>::is_extreme(bits);
        return unit_scale<T>(bits);
    }

    SHOAL_DEVICE void take_pivot(T pivot, int order) {
        const unsigned headroom =
            Doubt<T>::headroom(Doubt<T>::size_bits(pivot), Doubt<T>::bits_of_one, order);
        fraction = fraction * pivot, is_doubted |= Doubt<T>::is_doubtful_pivot(headroom, order, order);
    }

    SHOAL_DEVICE void take_upper_entry(int bits, int order) {
        is_doubted |= Doubt<T>::has_grown(bits, Doubt<T>::bits_of_one, order);
    }

    // Must come after every few pivots.
    SHOAL_DEVICE void normalise() {
        const int bits = Doubt<T>::size_bits(fraction);
        exponent += exponent_in<T>(bits), fraction = fraction * unit_scale<T>(bits);
    }
};

// One thread's block, whose rows do move: at these orders that takes fewer selections than tracking them. To
// invert, it eliminates as Gauss and Jordan do.
template <class T, int N, bool Inverts> class TinyElimination {
    static_assert(N <= 4, "the product of more pivots could underflow");

public:
    PivotProduct<T> product;

    template <class Entry> SHOAL_DEVICE explicit TinyElimination(Entry entry) {
        SHOAL_UNROLL
        for (int i = 0; i < N; i++) {
            int bits = 0;
            for_each_column([&](int j) {
                entries[i][j] = entry(i, j);
                bits = larger(bits, Doubt<T>::size_bits(entries[i][j]));
            });
            const Real<T> scale = product.take_row_scale(bits);
            for_each_column([&](int j) { entries[i][j] = entries[i][j] * scale; });
            tags[i] = (bits & -Doubt<T>::octave) | i;
        }
        bool is_odd = false;
        for_each_column([&](int k) { is_odd ^= bring_up_pivot(k), eliminate(k); });
        product.fraction = is_odd ? -product.fraction : product.fraction;
    }

    // Calls put(i, j, value) for each entry of the inverse. Only i is known when compiling.
    template <class Put> SHOAL_DEVICE void store_inverse(Put put) const {
        for_each_column([&](int k) {
            const Real<T> scale = unit_scale<T>(tags[k]);
            SHOAL_UNROLL
            for (int i = 0; i < N; i++)
                put(i, tags[k] & 3, entries[i][k] * scale);
        });
    }

private:
    T entries[N][N];
    int tags[N]; // a row's exponent as leading bits, and its number in the block

    template <class Visit> static SHOAL_DEVICE void for_each_column(Visit visit) {
        SHOAL_UNROLL
        for (int j = 0; j < N; j++)
            visit(j);
    }

    template <class Value> static SHOAL_DEVICE void swap_if(bool wanted, Value &first, Value &second) {
        const Value kept = first;
        first = select(wanted, second, first), second = select(wanted, kept, second);
    }

    // Returns whether it made an odd number of interchanges.
    SHOAL_DEVICE bool bring_up_pivot(int k) {
        bool is_odd = false;
        SHOAL_UNROLL
        for (int i = k + 1; i < N; i++) {
            const bool wins = magnitude(entries[i][k]) > magnitude(entries[k][k]);
            SHOAL_UNROLL
            for (int j = Inverts ? 0 : k; j < N; j++)
                swap_if(wins, entries[k][j], entries[i][j]);
            if constexpr (Inverts)
                swap_if(wins, tags[k], tags[i]);
            is_odd ^= wins;
        }
        return is_odd;
    }

    SHOAL_DEVICE void eliminate(int k) {
        product.take_pivot(entries[k][k], N);
        const T inverse = reciprocal_in_range(entries[k][k]);
        SHOAL_UNROLL
        for (int i = Inverts ? 0 : k + 1; i < N; i++) {
            if (i == k)
                continue;
            const T multiplier = -entries[i][k] * inverse;
            SHOAL_UNROLL
            for (int j = Inverts ? 0 : k + 1; j < N; j++)
                entries[i][j] = j == k ? multiplier : multiply_add(multiplier, entries[k][j], entries[i][j]);
        }
        if constexpr (Inverts)
            for_each_column([&](int j) { entries[k][j] = j == k ? inverse : entries[k][j] * inverse; });
    }
};

// The product of all members' products, with the same bits in each.
template <class T, class Group>
SHOAL_DEVICE PivotProduct<T> product_over(const Group &group, PivotProduct<T> own) {
    SHOAL_UNROLL
    for (int distance = 1; distance < Group::lanes; distance *= 2) {
        const int member = smaller(group.lane + distance, Group::lanes - 1);
        const T fraction = group.broadcast(own.fraction, member);
        const int exponent = group.broadcast(own.exponent, member);
        if (group.lane + distance < Group::lanes)
            own.fraction = own.fraction * fraction, own.exponent += exponent;
    }
    return {group.broadcast(own.fraction, 0), group.broadcast(own.exponent, 0), group.any(own.is_doubted)};
}

// For an order up to N that the whole warp shares. entry(i, j) is also asked for indices outside the block,
// and must give 0 there.
template <class T, int N, class Group, class Entry>
SHOAL_DEVICE PivotProduct<T> determinant_in_lanes(const Group &group, int order, Entry entry) {
    using Rows = LuRows<T, N, Group::lanes, LuJob::factor, Group>;
    const int margin = N - order;
    PivotProduct<T> product;
    Rows rows;
    SHOAL_UNROLL
    for (int r = 0, row = group.lane; r < Rows::R; r++, row += Group::lanes) {
        rows.position[r] = row < order ? row + margin : -1, rows.swapped_from[r] = -1;
        int bits = row < order ? 0 : Doubt<T>::bits_of_one;
        SHOAL_UNROLL
        for (int j = 0; j < N; j++) {
            rows.entries[r][j] = entry(row, j - margin);
            bits = larger(bits, Doubt<T>::size_bits(rows.entries[r][j]));
        }
        const Real<T> scale = product.take_row_scale(bits);
        SHOAL_UNROLL
        for (int j = 0; j < N; j++)
            rows.entries[r][j] = rows.entries[r][j] * scale;
    }
    SHOAL_UNROLL
    for (int k = 0; k < N; k++)
        if (k >= margin)
            rows.eliminate(group, k, N, true);
    SHOAL_UNROLL
    for (int r = 0; r < Rows::R; r++) {
        const T pivot = rows.diagonal_entry(r);
        product.take_pivot(rows.swapped_from[r] != rows.position[r] ? -pivot : pivot, larger(order, 1));
        product.normalise();
        int bits = 0;
        SHOAL_UNROLL
        for (int j = 0; j < (N > SHOAL_MOST_STEPS_WITHOUT_GROWTH ? N : 0); j++)
            bits = larger(bits, Doubt<T>::size_bits(rows.entries[r][j]));
        product.take_upper_entry(bits, N);
    }
    return product_over(group, product);
}

} // namespace shoal
