// The elimination of lu_rows.cuh as loops, for blocks whose unrolled steps would be too long.
//
// Each update writes its result one register further left, so that every step finds its column in the first.
// A finished column of the factors goes to shared memory, and one of an inverse comes back in on the right.
#pragma once

#include "getrf/group_tile.cuh"

#include <shoal/device/detail/lu_rows.cuh>

namespace shoal {

// The block starts in the first column of the registers, though its steps and positions count from its
// margin.
template <class T, int N, int Lanes, LuJob Job> class RotatingRows : public LuRows<T, N, Lanes, Job> {
    using Base = LuRows<T, N, Lanes, Job>;
    using Tile = GroupTile<T, N, Lanes>;
    using Base::inverts, Base::R;

public:
    using Base::entries, Base::position;

    // Takes the steps from `margin` to before `end`, and leaves the result in the tile.
    SHOAL_DEVICE void eliminate_into(const Tile &tile, int margin, int end, int reach) {
        int k = margin;
        pivot = Base::propose_pivot(tile.group, k, 0, reach, true);
        take_steps<N>(tile, k, margin, end, reach);
        if constexpr (inverts) {
            Base::divide_by_pivots();
            keep_columns(tile, -margin, margin, N);
        } else if (Job == LuJob::factor && k < N) {
            keep_columns(tile, k - margin, 0, N - k);
        }
        SHOAL_UNROLL
        for (int r = 0; r < R; r++) {
            if (position[r] < 0 || tile.group.is_spare)
                continue;
            tile.origins()[position[r] - margin] = tile.own_row(r);
            if constexpr (inverts) {
                tile.side()[position[r] - margin] = Base::inverse_pivot[r];
                tile.places()[tile.own_row(r)] = static_cast<unsigned char>(position[r] - margin);
            }
        }
        sync_warp();
    }

    SHOAL_DEVICE bool has_doubts(int order) const {
        return Base::has_doubts(
            order, [&](int r) { return inverts ? Base::largest_in_result(r) : largest_in_upper[r]; });
    }

private:
    // The columns that are left get fewer, so there is a narrower loop after so many steps.
    static constexpr int steps_per_loop = inverts ? N : N > 48 ? 8 : N > 32 ? 6 : 4;

    typename Base::Pivot pivot;
    int largest_in_upper[R] = {};

    template <int Width>
    SHOAL_DEVICE void take_steps(const Tile &tile, int &k, int margin, int end, int reach) {
        SHOAL_NO_UNROLL
        for (; k < smaller(end, N - Width + steps_per_loop); k++)
            take_step<Width>(tile, k, k - margin, reach);
        if constexpr (Width > steps_per_loop)
            take_steps<Width - steps_per_loop>(tile, k, margin, end, reach);
    }

    template <int Width> SHOAL_DEVICE void take_step(const Tile &tile, int k, int column, int reach) {
        Base::settle_pivot(tile.group, k, 0, true, pivot);
        T multipliers[R], finished[R];
        Base::finish_column(k, 0, pivot, true, multipliers);
        SHOAL_UNROLL
        for (int r = 0; r < R; r++) {
            finished[r] = entries[r][0];
            if (!inverts && !tile.group.is_spare)
                tile.at(tile.own_row(r), column) = finished[r];
            if (Job == LuJob::solve && position[r] <= k)
                largest_in_upper[r] = larger(largest_in_upper[r], Doubt<T>::size_bits(finished[r]));
        }
        update<Width>(tile, k, reach, pivot.key, multipliers);
        SHOAL_UNROLL
        for (int r = 0; r < R && inverts; r++)
            entries[r][N - 1] = finished[r];
    }

    // Where a warp has one block, a branch finds the pivot's register, which is cheaper than selecting.
    template <int Width, int Held = 0>
    SHOAL_DEVICE void update(const Tile &tile, int k, int reach, int key, const T (&multipliers)[R]) {
        constexpr bool branches = Tile::groups == 1;
        if constexpr (branches && Held < R - 1) {
            if (Base::Key::row_of(key) != Held)
                return update<Width, Held + 1>(tile, k, reach, key, multipliers);
        }
        SHOAL_UNROLL
        for (int j = 1; j < Width; j++) {
            const T upper = branches ? shuffle(entries[Held][j], Base::Key::lane_of(key))
                                     : Base::of_pivot_row(key, [&](int r) { return entries[r][j]; });
            SHOAL_UNROLL
            for (int r = 0; r < R; r++)
                entries[r][j - 1] = multiply_add(-multipliers[r], upper, entries[r][j]);
            // The search for the next pivot then overlaps the other columns' updates.
            if (j == 1)
                pivot = Base::propose_pivot(tile.group, k + 1, 0, reach, true);
        }
    }

    // The registers' columns from `first` to before `end` become the tile's, `shift` further on.
    SHOAL_DEVICE void keep_columns(const Tile &tile, int shift, int first, int end) const {
        SHOAL_UNROLL
        for (int j = 0; j < N; j++) {
            SHOAL_UNROLL
            for (int r = 0; r < R; r++)
                if (j >= first && j < end && !tile.group.is_spare)
                    tile.at(tile.own_row(r), j + shift) = entries[r][j];
        }
    }
};

} // namespace shoal
