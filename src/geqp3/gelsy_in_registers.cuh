// gelsy's fast way for a small block and one right-hand side. A grid of lanes factors [A b] in registers, and
// R returns to the tile that A came through, for the solve.
#pragma once

#include "cuda/warp_tile.cuh"
#include "geqp3/full_rank.cuh"
#include <shoal/device/detail/qr_grid.cuh>

namespace shoal {

template <class T, class Tuning>
struct GelsyInRegisters
    : GroupKernel<Tuning::row_lanes * Tuning::column_lanes, Tuning::warps, Tuning::resident_warps>,
      TakesLists {
    using Problem = GelsyRound;
    static constexpr int M = Tuning::size, N = Tuning::columns, across = Tuning::column_lanes,
                         lanes = Tuning::row_lanes * across;
    using Group = LaneGroup<lanes>;
    using Grid = QrGrid<T, M, divide_rounding_up(N + 1, across) * across, Tuning::row_lanes, across, Group>;

    struct Room {
        typename TileFor<T, M, N, Tuning::row_lanes, across>::type tile;
        T vectors[Group::per_warp][larger(M, 3 * N) | 1]; // b, and then x and the probes
    };

    static constexpr size_t shared_bytes = Tuning::warps * sizeof(Room);

    static SHOAL_DEVICE void run(const Problem &round, int64_t cta) {
        const Group group = GelsyInRegisters::group_of(cta, round.batch);
        if (warp_any(group.warp_is_idle))
            return;
        // A block of a list that does not suit counts as empty, and is then doubted.
        const int m = extent_at(round.m, group.block), columns = extent_at(round.n, group.block);
        const int n = columns <= m && extent_at(round.nrhs, group.block) == 1 ? columns : 0;
        Matrix<T> a = matrix_at<T>(round.a, group.block, m, n);
        T *const b = start_at<T>(round.b.starts, group.block);
        Room &room = shared_memory<Room>()[warp_index()];
        T *const x = room.vectors[group.slot];
        room.tile.attach(group, a);
        sync_warp();
        room.tile.start_load(0, 0);
        SHOAL_UNROLL
        for (int done = 0; done < M; done += lanes)
            if (const int i = done + group.lane; !group.is_spare && i < M)
                copy_or_zero_async(x + i, b + i, i < m && n > 0);
        wait_for_tiles();

        const bool has_ordinary_b =
            factor(group, room, smaller(round.n.bound, round.m.bound - !is_complex<T>));
        const Matrix<T> r = {&room.tile(group.slot, 0, 0), n, n, 1,
                             TileFor<T, M, N, Tuning::row_lanes, across>::layout.ld};
        const bool is_sure =
            solve_if_full_rank(group, r, round.n.bound, x, x + N,
                               tolerance_or_default<T>(bits_as<Real<T>>(round.tolerance), m, n)) &&
            has_ordinary_b;
        a.rows = is_sure ? n : 0;
        room.tile.attach(group, a);
        sync_warp();
        room.tile.store(0, 0);
        SHOAL_NO_UNROLL
        for (int i = group.lane; group.may_store && i < a.rows; i += lanes)
            b[i] = x[i];
        if (group.may_store && group.lane == 0)
            report_full_rank(round, group.block, is_sure);
    }

private:
    // Leaves R and Q^H b in the room. Returns whether b was in the ordinary range.
    static SHOAL_DEVICE bool factor(const Group &group, Room &room, int steps) {
        Grid grid(group);
        const auto home = [&](int r, int c) -> T & {
            return grid.column(c) < N ? room.tile(group.slot, grid.row(r), grid.column(c))
                                      : room.vectors[group.slot][grid.row(r)];
        };
        int bits = 0;
        Grid::for_each_entry([&](int r, int c) {
            grid.entries[c][r] = home(r, c);
            if (c == Grid::C - 1 && grid.column(c) >= N)
                bits = larger(bits, right_side_bits(grid.entries[c][r]));
        });
        SHOAL_UNROLL
        for (int k = 0; k < smaller(N, M - !is_complex<T>); k++)
            if (k < steps)
                grid.reduce_column(k);
        sync_warp();
        Grid::for_each_entry([&](int r, int c) {
            if (grid.row(r) < smaller(N, (c + 1) * across) && grid.column(c) <= N && !group.is_spare)
                home(r, c) = grid.entries[c][r];
        });
        sync_warp();
        return is_ordinary_right_side(group.max(bits));
    }
};

} // namespace shoal
