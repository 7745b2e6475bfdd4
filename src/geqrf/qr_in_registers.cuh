// Householder QR of a small block, held in the registers of a group of lanes.
//
// The group is a grid of RowLanes x ColumnLanes lanes, and rows and columns are dealt to it cyclically. More
// column lanes mean more to broadcast, and more row lanes more to sum; a single lane does neither. Blocks
// come and go through shared memory, so any grid moves whole columns. As in LU, the block sits in the bottom
// right corner, and a smaller one skips the first steps.
#pragma once

#include "core/warp_tile.cuh"
#include "geqrf/reflector.cuh"

namespace shoal {

template <class T, int N, int RowLanes, int ColumnLanes> struct QrGrid {
    static_assert(N % RowLanes == 0 && N % ColumnLanes == 0);
    using Group = LaneGroup<RowLanes * ColumnLanes>;
    static constexpr int R = N / RowLanes, C = N / ColumnLanes;

    const Group &group;
    const int row_lane = group.lane % RowLanes, column_lane = group.lane / RowLanes;
    T entries[C][R];
    T tau[C];
    T tail_factor[C]; // a finished column is scaled when it is stored, by all lanes at once

    SHOAL_DEVICE explicit QrGrid(const Group &lanes) : group(lanes) {
        SHOAL_UNROLL
        for (int c = 0; c < C; c++)
            tau[c] = T(0), tail_factor[c] = T(1);
    }

    SHOAL_DEVICE int row(int r) const { return row_lane + r * RowLanes; }
    SHOAL_DEVICE int column(int c) const { return column_lane + c * ColumnLanes; }

    SHOAL_DEVICE T finished(int r, int c) const {
        return row(r) > column(c) ? entries[c][r] * tail_factor[c] : entries[c][r];
    }

    SHOAL_DEVICE void reduce_column(int k) {
        const int first_r = k / RowLanes, first_c = k / ColumnLanes;
        const int holder = k % ColumnLanes * RowLanes;
        const bool holds_column = column_lane == k % ColumnLanes, holds_row = row_lane == k % RowLanes;
        T v[R];
        SHOAL_UNROLL
        for (int r = first_r; r < R; r++)
            v[r] = ColumnLanes == 1 ? entries[first_c][r]
                                    : group.broadcast(entries[first_c][r], holder + row_lane);
        ColumnHead<T> head = {
            RowLanes == 1 ? v[first_r] : group.broadcast(entries[first_c][first_r], holder + k % RowLanes)};
        if (row_lane <= k % RowLanes)
            v[first_r] = T(0);

        Real<T> tail_square = sum_of_squares(v, k);
        if (__builtin_expect(warp_any(!head.is_ordinary(tail_square)), false)) {
            bool is_nonzero = false;
            SHOAL_UNROLL
            for (int r = first_r; r < R; r++)
                is_nonzero |= v[r] != T(0);
            const Real<T> scale = head.rescale(tail_square, !group.any(is_nonzero));
            SHOAL_UNROLL
            for (int r = first_r; r < R; r++) {
                v[r] = v[r] * scale;
                if (holds_column && row(r) > k)
                    entries[first_c][r] = v[r];
            }
            tail_square = sum_of_squares(v, k);
        }

        const Reflector<T> reflector(head, tail_square);
        SHOAL_UNROLL
        for (int r = first_r; r < R; r++)
            v[r] = r == first_r && holds_row ? T(1) : v[r] * reflector.tail_factor;
        SHOAL_UNROLL
        for (int c = (k + 1) / ColumnLanes; c < C; c++) {
            T dot = conjugate(v[first_r]) * entries[c][first_r];
            SHOAL_UNROLL
            for (int r = first_r + 1; r < R; r++)
                dot = multiply_add(conjugate(v[r]), entries[c][r], dot);
            dot = sum_over_lanes<RowLanes>(dot);
            const T weight = c > first_c || column(c) > k ? -conjugate(reflector.tau) * dot : T(0);
            SHOAL_UNROLL
            for (int r = first_r; r < R; r++)
                entries[c][r] = multiply_add(v[r], weight, entries[c][r]);
        }
        if (holds_column) {
            tau[first_c] = reflector.tau, tail_factor[first_c] = reflector.tail_factor;
            if (holds_row)
                entries[first_c][first_r] = T(reflector.beta);
        }
    }

private:
    // Over the rows below k.
    static SHOAL_DEVICE Real<T> sum_of_squares(const T (&v)[R], int k) {
        Real<T> sum = 0;
        SHOAL_UNROLL
        for (int r = (k + 1) / RowLanes; r < R; r++)
            sum = add_square(sum, v[r]);
        return sum_over_lanes<RowLanes>(sum);
    }
};

template <class T, class Tuning>
struct GeqrfInRegisters
    : GroupKernel<Tuning::row_lanes * Tuning::column_lanes, Tuning::warps, Tuning::resident_warps> {
    using Problem = geqrf_problem;
    static constexpr int N = Tuning::size;
    using Grid = QrGrid<T, N, Tuning::row_lanes, Tuning::column_lanes>;

    struct Tiles {
        typename TileFor<T, N, N, Tuning::row_lanes, Tuning::column_lanes>::type block;
        VectorTile<T, N, Grid::Group::lanes> tau;
    };

    static constexpr size_t shared_bytes = Tuning::warps * sizeof(Tiles);

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const auto group = GeqrfInRegisters::group_of(cta, problem.batch);
        if (group.warp_is_idle)
            return;
        const Matrix<T> a = matrix_at<T>(problem.a, group.block, extent_at(problem.m, group.block),
                                         extent_at(problem.n, group.block));
        const int margin = N - larger(problem.m.bound, problem.n.bound);
        // A real column of one entry needs no reflector.
        const int steps = smaller(problem.m.bound - (is_complex<T> ? 0 : 1), problem.n.bound);
        Tiles &tiles = shared_memory<Tiles>()[warp_index()];
        tiles.block.attach(group, a);
        tiles.tau.attach(
            group, Matrix<T>{start_at<T>(problem.tau, group.block), smaller(a.rows, a.columns), 1, 1, 0});
        sync_warp();
        tiles.block.start_load(margin);
        wait_for_tiles();

        Grid grid(group);
        SHOAL_UNROLL
        for (int c = 0; c < Grid::C; c++) {
            SHOAL_UNROLL
            for (int r = 0; r < Grid::R; r++)
                grid.entries[c][r] = tiles.block(group.slot, grid.row(r), grid.column(c));
        }
        SHOAL_UNROLL
        for (int k = 0; k < N - (is_complex<T> ? 0 : 1); k++)
            if (is_within(k - margin, steps))
                grid.reduce_column(k);

        sync_warp();
        if (!group.is_spare) {
            SHOAL_UNROLL
            for (int c = 0; c < Grid::C; c++) {
                SHOAL_UNROLL
                for (int r = 0; r < Grid::R; r++)
                    tiles.block(group.slot, grid.row(r), grid.column(c)) = grid.finished(r, c);
                if (grid.row_lane == 0)
                    tiles.tau(group.slot, grid.column(c), 0) = grid.tau[c];
            }
        }
        sync_warp();
        tiles.block.store(margin, margin);
        tiles.tau.store(margin, 0);
    }
};

} // namespace shoal
