// Householder QR of eight columns of a ColumnTile, by one warp that holds them in its registers.
//
// Lane (g, t) has rows 2t and 2t + 1 of every eight in column g. In a step, all columns are multiplied by the
// step's own before it is scaled. That gives its norm, the later columns' weights and V^H V at once.
#pragma once

#include "geqrf/tile_reflect.cuh"

#include <shoal/device/detail/reflector.cuh>

namespace shoal {

// For more than `Fewest` runs of 8 rows, and at most `Most`.
template <class T, int Fewest, int Most> class TileQrPanel {
public:
    // It starts at (k, k), and has the columns before `end`.
    SHOAL_DEVICE TileQrPanel(const ColumnTile<T> &block, int first, int end)
        : tile(block), k(first), pieces((block.rows - first) / panel_width), lane(opaque_lane_index()),
          g(lane / 4), top(lane % 4 * 2), has_column(first + g < end) {}

    // Leaves the mixer of the reflectors.
    SHOAL_DEVICE void factor(int steps, Mixer<T> &mixer) {
        T *const own = tile.at(k + top, has_column ? k + g : k);
        SHOAL_UNROLL
        for (int p = 0; p < Most; p++)
            entries[p] = has_column ? piece_at(own, p) : Pair<T>{};
        SHOAL_NO_UNROLL
        for (int j = 0; j < steps; j++)
            take_step(j, mixer);
        sync_warp();
        scale_below(g, tail_factor);
        store_if(has_column, own);
        mixer.solve(steps);
    }

private:
    using R = Real<T>;

    // Products of numbers within this many octaves of 1 are safe. One that is not sends a step the rare way.
    static constexpr int moderate_octaves = is_single<T> ? 40 : 300;
    static constexpr bool keeps_tail = Most * sizeof(Pair<T>) <= 128;

    static SHOAL_DEVICE int octaves_of(T value) {
        return (Doubt<T>::size_bits(value) / Doubt<T>::octave) - Doubt<T>::bits_of_one / Doubt<T>::octave;
    }

    static SHOAL_DEVICE R two_to(int exponent) {
        const int bits = Doubt<T>::bits_of_one + exponent * Doubt<T>::octave;
        return bits_as<R>(static_cast<uint64_t>(bits) << (is_single<T> ? 0 : 32));
    }

    SHOAL_DEVICE bool has_piece(int p) const { return p <= Fewest || p < pieces; }

    SHOAL_DEVICE Pair<T> piece_at(const T *column, int p) const {
        return has_piece(p) ? Pair<T>::at(column + p * panel_width) : Pair<T>{};
    }

    SHOAL_DEVICE void store_if(bool wanted, T *column) const {
        SHOAL_UNROLL
        for (int p = 0; p < Most; p++)
            entries[p].store_if(wanted && has_piece(p), column + p * panel_width);
    }

    // Calls visit(entry, is below row j).
    template <class Visit> SHOAL_DEVICE void for_own_entries(int j, Visit visit) {
        SHOAL_UNROLL
        for (int i = 0; i < 2 * Most; i++)
            visit(entries[i / 2].entries[i % 2], i >= 2 || top + i > j);
    }

    template <class Factor> SHOAL_DEVICE void scale_below(int j, Factor factor) {
        for_own_entries(j, [&](T &entry, bool is_below) { entry = is_below ? entry * factor : entry; });
    }

    // The lane's rows of column j, with zeros down to the diagonal.
    SHOAL_DEVICE Pair<T> tail_piece(const T *column, int p, int j) const {
        Pair<T> tail = piece_at(column, p);
        SHOAL_UNROLL
        for (int e = 0; e < 2 && p == 0; e++)
            tail.entries[e] = top + e > j ? tail.entries[e] : T(0);
        return tail;
    }

    // The lane's column times column j, below the diagonal.
    SHOAL_DEVICE T multiply_by_tail(int j, const T *column, Pair<T> (&tail)[Most]) const {
        T dots[4] = {};
        SHOAL_UNROLL
        for (int p = 0; p < Most; p++) {
            tail[p] = tail_piece(column, p, j);
            SHOAL_UNROLL
            for (int e = 0, chain = Most > 4 ? p % 2 * 2 : 0; e < 2; e++)
                dots[chain + e] =
                    multiply_add(conjugate(tail[p].entries[e]), entries[p].entries[e], dots[chain + e]);
        }
        return sum_over_lanes<4>(Most > 4 ? dots[0] + dots[1] + (dots[2] + dots[3]) : dots[0] + dots[1]);
    }

    SHOAL_DEVICE void take_step(int j, Mixer<T> &mixer) {
        // The step's column goes to the other lanes through its own place in the tile.
        T *const column = tile.at(k + top, k + j);
        const T own_head =
            shuffle(select(j % 2 == 0, entries[0].entries[0], entries[0].entries[1]), j / 2, 4);
        ColumnHead<T> head = {shuffle(own_head, 4 * j)};
        Pair<T> tail[Most];
        T overlap, weight, scaled_weight;
        Reflector<T> reflector(head, 0);
        SHOAL_NO_UNROLL
        for (bool is_rescaled = false;; is_rescaled = warp_any(true)) {
            store_if(g == j, column);
            sync_warp();
            const T dot = multiply_by_tail(j, column, tail);
            const bool is_moderate = is_within(octaves_of(dot) + moderate_octaves, 2 * moderate_octaves) &
                                     (octaves_of(own_head) < moderate_octaves);
            const bool is_rare = warp_any(has_column & (g >= j) & !is_moderate & !is_rescaled);
            reflector = Reflector<T>(head, shuffle(real_part(dot), 4 * j));
            const T share = select(g > j, -conjugate(reflector.tau), T(0));
            overlap = multiply_add(conjugate(reflector.tail_factor), dot, own_head);
            weight = share * overlap, scaled_weight = share * reflector.tail_factor * overlap;
            if (__builtin_expect(!is_rare, true))
                break;
            rescale(j, head);
        }
        const T new_head = select(g == j, T(reflector.beta), own_head + weight);
        // The later columns' entries are never read.
        const T kept = select(g == j, reflector.tau, tail_factor * overlap);
        if (top == 0)
            mixer.entries[j][g] = kept;
        tail_factor = select(g == j, reflector.tail_factor, tail_factor);
        SHOAL_UNROLL
        for (int p = 0; p < Most; p++) {
            const Pair<T> piece = keeps_tail ? tail[p] : tail_piece(column, p, j);
            SHOAL_UNROLL
            for (int e = 0; e < 2; e++) {
                T &entry = entries[p].entries[e];
                entry = multiply_add(piece.entries[e], scaled_weight, entry);
                entry = p == 0 && top + e == j ? new_head : entry;
            }
        }
    }

    // Scales column j to a norm of about 1, at which its products are as safe as the reflector's own.
    SHOAL_DEVICE void rescale(int j, ColumnHead<T> &head) {
        constexpr int most = Doubt<T>::bits_of_one / Doubt<T>::octave - 1;
        const auto within_range = [](int exponent) { return larger(smaller(exponent, +most), -most); };
        int octaves = octaves_of(head.alpha);
        bool has_tail = false;
        for_own_entries(j, [&](T entry, bool is_below) {
            octaves = is_below ? larger(octaves, octaves_of(entry)) : octaves;
            has_tail |= is_below & (entry != T(0));
        });
        const int largest = within_range(warp_max(g == j ? octaves : -most));
        R square = 0;
        for_own_entries(j, [&](T entry, bool is_below) {
            square = add_square(square, is_below ? entry * two_to(-largest) : T(0));
        });
        square = add_square(shuffle(sum_over_lanes<4>(square), 4 * j), head.alpha * two_to(-largest));
        const int exponent = within_range(largest + octaves_of(T(square)) / 2);
        if (!warp_any(g == j && has_tail) && imaginary_part(head.alpha) == 0) {
            head.rescale(0, true);
        } else {
            head.alpha = head.alpha * two_to(-exponent), head.unscale = two_to(exponent);
            scale_below(j, g == j ? two_to(-exponent) : R(1));
        }
        sync_warp();
    }

    const ColumnTile<T> &tile;
    int k, pieces;
    int lane, g, top; // the last is the lane's first row
    bool has_column;
    Pair<T> entries[Most];
    T tail_factor = T(1); // turns the tail of the lane's column into that of v
};

} // namespace shoal
