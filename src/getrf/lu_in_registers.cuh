// LU of a small block, held in the registers of a group of lanes.
//
// Each lane holds whole rows, so a step is a search over the lanes, a broadcast of the pivot row, and updates
// that need nothing else. Rows never move: each remembers its position, and goes there when it is stored. The
// block sits against the right edge of the N columns of registers, so a smaller one skips the first steps,
// which are the longest, and costs little more than a kernel of its own size would.
#pragma once

#include "core/warp_tile.cuh"
#include "getrf/getrf.h"
#include "getrf/pivot.cuh"

namespace shoal {

template <class T, int N, int Lanes> struct LuRows {
    using Group = LaneGroup<Lanes>;
    static constexpr int R = divide_rounding_up(N, Lanes);

    T entries[R][N];
    int position[R];     // the row's number plus the margin, or -1 where the block has no such row
    int swapped_from[R]; // where the row was when it became the pivot
    int first_zero = N;  // the step of the first zero pivot

    // Step k of the registers. The pivot is among the `reach` positions from k.
    SHOAL_DEVICE void eliminate(const Group &group, int k, int reach) {
        int keys[R];
        int top = -1;
        SHOAL_UNROLL
        for (int r = 0; r < R; r++) {
            keys[r] = is_within(position[r] - k, reach)
                          ? Key::of(entries[r][k], r, group.warp_lane(group.lane))
                          : -1;
            top = larger(top, keys[r]);
        }
        top = group.max(top);
        bool is_delicate = !Key::template is_invertible<T>(top);
        SHOAL_UNROLL
        for (int r = 0; r < R; r++)
            is_delicate |= Key::is_near_tie(keys[r], top);
        T pivot = of_pivot_row(top, [&](int r) { return entries[r][k]; });
        if (__builtin_expect(warp_any(is_delicate), false)) {
            Column column;
            SHOAL_UNROLL
            for (int r = 0; r < R; r++)
                column.entries[r] = entries[r][k], column.position[r] = position[r], column.keys[r] = keys[r];
            column = choose_with_care(k, column);
            SHOAL_UNROLL
            for (int r = 0; r < R; r++)
                entries[r][k] = column.entries[r];
            top = column.top, pivot = column.pivot;
            first_zero = smaller(first_zero, column.zero_step);
        }
        const int pivot_position = of_pivot_row(top, [&](int r) { return position[r]; });
        const T inverse = reciprocal_in_range(pivot);
        T multipliers[R];
        SHOAL_UNROLL
        for (int r = 0; r < R; r++) {
            if (position[r] == pivot_position)
                swapped_from[r] = pivot_position, position[r] = pivot_position < 0 ? -1 : k;
            else if (position[r] == k)
                position[r] = pivot_position;
            multipliers[r] = position[r] > k ? entries[r][k] * inverse : T(0);
            entries[r][k] = position[r] > k ? multipliers[r] : entries[r][k];
        }
        SHOAL_UNROLL
        for (int j = k + 1; j < N; j++) {
            const T upper = of_pivot_row(top, [&](int r) { return entries[r][j]; });
            SHOAL_UNROLL
            for (int r = 0; r < R; r++)
                entries[r][j] = multiply_add(-multipliers[r], upper, entries[r][j]);
        }
    }

private:
    using Key = PivotKey<R>;

    template <class Field> static SHOAL_DEVICE auto of_pivot_row(int top, Field field) {
        auto value = field(0);
        SHOAL_UNROLL
        for (int r = 1; r < R; r++)
            value = select(Key::row_of(top) == r, field(r), value);
        if constexpr (Lanes == 1)
            return value;
        else
            return shuffle(value, Key::lane_of(top));
    }

    struct Column {
        T entries[R];
        int position[R], keys[R];
        int top = -1;
        T pivot =
            T(1); // stays 1 where the column is done with: divided already, or left alone for a zero pivot
        int zero_step = N; // k, if the pivot is zero
    };

    // The rare way through a step, for ties and for pivots that are zero or have no usable reciprocal. A
    // group that is here only because of a neighbour gets the same bits as it would have got otherwise. It is
    // out of line, or the unrolled kernel would hold a copy for every step.
    static SHOAL_COLD Column choose_with_care(int k, Column column) {
        const Group group;
        // With no candidate, as in the padding of a smaller block, no row has the best position.
        PivotCandidate<Real<T>> best = {-1, N};
        SHOAL_UNROLL
        for (int r = 0; r < R; r++)
            if (column.keys[r] >= 0)
                best = better_pivot(best, {magnitude(column.entries[r]), column.position[r]});
        SHOAL_NO_UNROLL
        for (int distance = 1; distance < Lanes; distance *= 2)
            best =
                better_pivot(best, {group.partner(best.size, distance), group.partner(best.row, distance)});
        SHOAL_UNROLL
        for (int r = 0; r < R; r++)
            column.top = select(column.position[r] == best.row, column.keys[r], column.top);
        column.top = group.max(column.top);
        const T pivot = of_pivot_row(column.top, [&](int r) { return column.entries[r]; });
        if (Key::template is_invertible<T>(column.top)) {
            column.pivot = pivot;
            return column;
        }
        column.zero_step = pivot == T(0) ? k : N;
        SHOAL_UNROLL
        for (int r = 0; r < R; r++)
            if (pivot != T(0) && column.position[r] >= k && column.position[r] != best.row)
                column.entries[r] = column.entries[r] / pivot;
        return column;
    }
};

// Tuning::staged moves the blocks through shared memory, which pays where a group has very few lanes.
template <class T, class Tuning>
struct GetrfInRegisters : GroupKernel<Tuning::lanes, Tuning::warps, Tuning::resident_warps> {
    using Problem = getrf_problem;
    static constexpr int N = Tuning::size, Lanes = Tuning::lanes;
    using Rows = LuRows<T, N, Lanes>;

    struct Tiles {
        typename TileFor<T, N, N, Lanes, 1>::type block;
        VectorTile<int, N, Lanes> pivots;
    };

    static constexpr size_t shared_bytes = Tuning::staged ? Tuning::warps * sizeof(Tiles) : 0;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const auto group = GetrfInRegisters::group_of(cta, problem.batch);
        if (group.warp_is_idle)
            return;
        const Matrix<T> a = matrix_at<T>(problem.a, group.block, extent_at(problem.m, group.block),
                                         extent_at(problem.n, group.block));
        int *const pivots = pivots_at(problem.pivots, group.block);
        const int steps = smaller(a.rows, a.columns);
        const int margin = N - larger(problem.m.bound, problem.n.bound);
        const int steps_of_any_block = smaller(problem.m.bound, problem.n.bound);
        const int reach = pivots ? N : 1;
        Tiles &tiles = shared_memory<Tiles>()[Tuning::staged ? warp_index() : 0];

        if constexpr (Tuning::staged) {
            tiles.block.attach(group, a);
            tiles.pivots.attach(group, Matrix<int>{pivots, pivots ? steps : 0, 1, 1, 0});
            sync_warp();
            tiles.block.start_load(margin);
            wait_for_tiles();
        }
        Rows rows;
        SHOAL_UNROLL
        for (int r = 0; r < Rows::R; r++) {
            const int row = group.lane + r * Lanes;
            rows.position[r] = row < a.rows ? row + margin : -1;
            rows.swapped_from[r] = -1;
            const Corner<T> source(a, row, -margin);
            SHOAL_UNROLL
            for (int j = 0; j < N; j++) {
                if constexpr (Tuning::staged)
                    rows.entries[r][j] = tiles.block(group.slot, smaller(row + margin, N - 1), j);
                else
                    rows.entries[r][j] =
                        source.load_if((row < a.rows) & is_within(j - margin, a.columns), 0, j);
            }
        }

        SHOAL_UNROLL
        for (int k = 0; k < N; k++)
            if (is_within(k - margin, steps_of_any_block))
                rows.eliminate(group, k, reach);

        sync_warp();
        SHOAL_UNROLL
        for (int r = 0; r < Rows::R; r++) {
            if (rows.position[r] < 0 || !group.may_store)
                continue;
            const int row = rows.position[r] - margin, pivot = rows.swapped_from[r] - margin + 1;
            const Corner<T> target(a, row, -margin);
            if constexpr (Tuning::staged)
                tiles.pivots(group.slot, row, 0) = pivot;
            else if (pivots && row < steps)
                pivots[row] = pivot;
            SHOAL_UNROLL
            for (int j = 0; j < N; j++) {
                if constexpr (Tuning::staged)
                    tiles.block(group.slot, rows.position[r], j) = rows.entries[r][j];
                else
                    target.store_if(is_within(j - margin, a.columns), 0, j, rows.entries[r][j]);
            }
        }
        if (problem.info && group.may_store && group.lane == 0)
            problem.info[group.block] = rows.first_zero - margin < steps ? rows.first_zero - margin + 1 : 0;
        if constexpr (Tuning::staged) {
            sync_warp();
            tiles.block.store(margin, margin);
            tiles.pivots.store(0, 0);
        }
    }
};

} // namespace shoal
