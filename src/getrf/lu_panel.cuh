// LU of eight columns of a tile.
//
// Each thread holds one row in registers. In a step, every warp offers its best row in shared memory, and
// after one barrier every warp picks the same offer. Rows move only when they are written back.
#pragma once

#include "getrf/lu_general.cuh"
#include "getrf/lu_tile.cuh"

namespace shoal {

// A row's claim to be the pivot. Claims order by the bits of the entry's size, and then by who comes first.
struct alignas(16) PivotClaim {
    int leading, trailing, position;

    template <class T> static SHOAL_DEVICE PivotClaim of(T entry, int position, bool is_candidate) {
        const Real<T> size = pivot_size(entry);
        return {is_candidate ? leading_bits(size) : -1, is_single<T> ? 0 : bits_as<int>(size) ^ INT32_MIN,
                position};
    }

    // The lane with the warp's best claim, as one bit.
    SHOAL_DEVICE unsigned best_lane(int &best_leading) const {
        best_leading = warp_max(leading);
        const unsigned holders = warp_ballot(leading == best_leading);
        return (holders & (holders - 1)) == 0 ? holders
                                              : settle_tie(leading == best_leading, trailing, position);
    }

private:
    static SHOAL_DEVICE unsigned settle_tie(bool is_tied, int trailing_bits, int place) {
        is_tied &= trailing_bits == warp_max(is_tied ? trailing_bits : INT32_MIN);
        return warp_ballot(-place == warp_max(is_tied ? -place : INT32_MIN) && is_tied);
    }
};

// What a factored panel leaves in shared memory for the rest of its turn. Row numbers are the tile's.
template <class T> struct alignas(16) PanelResult {
    T head[panel_width][panel_width]; // its first rows, with L and U
    int sources[panel_width];         // where each of those came from
    int targets[panel_width];         // where the row that was in its place went
    int pivots[panel_width];
    int first_zero; // the 1-based step of the tile's first zero pivot, or 0
};

template <class T> class LuPanel {
public:
    struct alignas(16) Offer {
        T row[panel_width];
        PivotClaim claim;
        T inverse;
    };

    // `offers` has room for two from each warp.
    SHOAL_DEVICE LuPanel(const LuTile<T> &whole, PanelResult<T> &outcome, Offer *room, int rows_of_block,
                         bool pivoted)
        : tile(whole), result(outcome), offers(room), block_rows(rows_of_block), is_pivoted(pivoted) {}

    // Takes `steps` steps from (k, k). The rows from k down are no more than the threads. A barrier must
    // follow.
    SHOAL_DEVICE void factor_in_registers(int k, int steps) const {
        const int warps = divide_rounding_up(tile.rows - k, warp_size), origin = k + thread_index();
        const bool is_active = warp_index() < warps;
        if (!is_active && warps == 1)
            return;
        int position = origin;
        T row[panel_width];
        load_packets(row, tile.at(smaller(origin, tile.rows - 1), k));
        SHOAL_UNROLL
        for (int j = 0; j < panel_width; j++) {
            if (j >= steps)
                break;
            Offer *const turn = offers + j % 2;
            int best = 0;
            if (is_active) {
                const bool is_candidate = is_within(position - k - j, is_pivoted ? block_rows - k - j : 1);
                const PivotClaim claim = PivotClaim::of(row[j], position, is_candidate);
                const T inverse = reciprocal_in_range(row[j]);
                if (claim.best_lane(best) == 1U << lane_index()) {
                    Offer &own = turn[2 * warp_index()];
                    store_packets(own.row, row, j);
                    own.claim = claim, own.inverse = inverse;
                }
            }
            warps > 1 ? sync_cta() : sync_warp();
            if (is_active) {
                int winner = 0;
                if (warps > 1) {
                    const PivotClaim claim =
                        lane_index() < warps ? turn[2 * lane_index()].claim : PivotClaim{-1, 0, 0};
                    winner = count_bits(claim.best_lane(best) - 1);
                }
                eliminate(turn[2 * winner], is_invertible<T>(best), k, j, position, row);
            }
        }
        if (origin < tile.rows)
            store_packets(tile.at(position, k), row);
        if (position < k + panel_width) {
            store_packets(result.head[position - k], row);
            result.sources[position - k] = origin;
        }
        if (origin < k + panel_width)
            result.targets[origin - k] = position;
    }

    // The same for any number of rows, with pivoting.
    template <int Threads> SHOAL_DEVICE void factor_in_place(int k, int steps) const {
        const Matrix<T> panel = {tile.at(k, k), block_rows - k, panel_width, tile.ld, 1};
        const int first_zero = factor_lu_by_cta<Threads>(panel, steps, result.pivots, k);
        if (thread_index() == 0 && first_zero != 0 && result.first_zero == 0)
            result.first_zero = k + first_zero;
        if (thread_index() >= panel_width)
            return;
        const auto swapped = [&](int row, int j) {
            return row == k + j ? result.pivots[j] : row == result.pivots[j] ? k + j : row;
        };
        int source = k + thread_index(), target = source;
        for (int j = 0; j < steps; j++)
            source = swapped(source, steps - 1 - j), target = swapped(target, j);
        result.sources[thread_index()] = source, result.targets[thread_index()] = target;
        for (int j = 0; j < panel_width; j++)
            result.head[thread_index()][j] = panel(thread_index(), j);
    }

private:
    SHOAL_DEVICE void eliminate(const Offer &offer, bool is_ordinary, int k, int j, int &position,
                                T (&row)[panel_width]) const {
        T upper[panel_width];
        SHOAL_UNROLL
        for (int first = j - j % Packet<T>::size; first < panel_width; first += Packet<T>::size) {
            const Packet<T> packet = Packet<T>::at(offer.row[first]);
            SHOAL_UNROLL
            for (int i = 0; i < Packet<T>::size; i++)
                upper[first + i] = packet.entries[i];
        }
        const int pivot_position = offer.claim.position;
        if (thread_index() == 0)
            result.pivots[j] = pivot_position;
        position = position == pivot_position ? k + j : position == k + j ? pivot_position : position;
        T multiplier = row[j] * offer.inverse;
        if (__builtin_expect(!is_ordinary, false))
            multiplier = divide_with_care(row[j], upper[j], &result.first_zero, k + j);
        if (position > k + j) {
            row[j] = multiplier;
            SHOAL_UNROLL
            for (int later = j + 1; later < panel_width; later++)
                row[later] = multiply_add(-multiplier, upper[later], row[later]);
        }
    }

    // As in LAPACK, a zero pivot leaves its column as it is.
    static SHOAL_COLD T divide_with_care(T entry, T pivot, int *first_zero, int step) {
        if (pivot != T(0))
            return quotient(entry, pivot);
        if (thread_index() == 0 && *first_zero == 0)
            *first_zero = step + 1;
        return entry;
    }

    const LuTile<T> &tile;
    PanelResult<T> &result;
    Offer *offers;
    int block_rows;
    bool is_pivoted;
};

} // namespace shoal
