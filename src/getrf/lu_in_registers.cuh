// getrf, geschur, gesv and geinv of small blocks, each by a group of lanes. lu_rows.cuh has the algorithm.
//
// Tuning::staged moves the blocks through shared memory, which pays where a group has very few lanes. In a
// list, the blocks of one warp may differ in size.
#pragma once

#include "common/careful_turns.cuh"
#include "cuda/warp_tile.cuh"
#include "getrf/getrf_tuning.cuh"
#include "getrf/lu_careful.h"
#include <shoal/device/detail/lu_rows.cuh>

namespace shoal {

template <class T, class Tuning, LuJob Job, bool IsListed>
struct LuInRegisters
    : GroupKernel<Tuning::lanes, Tuning::warps, tuning::resident_lu_warps<T, Tuning, Job, IsListed>()> {
    using Problem = LuProblem;
    static constexpr int N = Tuning::size, Lanes = Tuning::lanes;
    using Rows = LuRows<T, N, Lanes, Job>;
    using Group = LaneGroup<Lanes>;
    static constexpr int R = Rows::R;

    struct Tiles {
        typename TileFor<T, N, N, Lanes, 1>::type block;
        VectorTile<int, N, Lanes> pivots;
    };

    // A group's vectors. Their odd length spreads the groups over the banks.
    struct SolveRoom {
        T exchange[N], incoming[R * Lanes + (R * Lanes + N + 1) % 2];
    };
    using Origins = int[N | 1];
    using Room = std::conditional_t<Rows::inverts, Origins, SolveRoom>;

    // The careful path borrows a warp's tiles, or has room in their place.
    using Careful = CarefulTurns<doubted_system, solve_lu_with_care, careful_lu_bytes(N)>;
    static constexpr bool doubts = Job != LuJob::factor;
    static constexpr size_t warp_bytes =
        std::max(Tuning::staged ? sizeof(Tiles) : 0, doubts ? Careful::bytes_per_warp : 0);
    static constexpr size_t tiles_bytes = Tuning::warps * warp_bytes;
    static constexpr size_t shared_bytes =
        tiles_bytes + (doubts ? LuInRegisters::units_per_cta * sizeof(Room) : 0);

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const Group group = LuInRegisters::group_of(cta, problem.batch);
        // In the loop over a list, the vote tells the compiler that the warp stays whole.
        if (IsListed ? warp_any(group.warp_is_idle) : group.warp_is_idle)
            return;
        const Matrix<T> a = block_of(problem, group);
        const int steps = steps_of(problem, group);
        const int margin = margin_of(problem);
        if (solves(problem))
            start_fetching(group, results_of(problem, group), 0);
        // Its address is asked for now, so that it arrives with A's.
        [[maybe_unused]] Matrix<T> inverse = Rows::inverts ? results_of(problem, group) : a;
        Rows rows;
        load(group, a, Steps(problem.a), margin, rows);
        rows.measure_rows();
        if constexpr (!doubts)
            rows.bar_rows_from(margin + size_at(problem.pivot_rows, group));

        SHOAL_UNROLL
        for (int k = 0; k < N; k++)
            if (doubts ? k >= margin
                       : is_within(k - margin, smaller(problem.pivot_rows.bound, problem.n.bound)))
                rows.eliminate(group, k, problem.is_pivoted ? N : 1, !IsListed || k - margin < steps);

        sync_warp();
        const int info = rows.first_zero - margin < steps ? rows.first_zero - margin + 1 : 0;
        if (problem.info && group.may_store && group.lane == 0)
            problem.info[group.block] = info;
        const bool has_doubts = doubts && steps > 0 && rows.has_doubts(steps);
        if constexpr (Rows::inverts) {
            const bool is_doubted = group.any(has_doubts);
            inverse.rows = is_doubted ? 0 : steps;
            store_inverse(group, inverse, Steps(problem.b), margin, rows);
            if (__builtin_expect(warp_any(is_doubted), false))
                take_care(problem, cta, is_doubted, info);
        } else {
            if constexpr (doubts)
                if (__builtin_expect(warp_any(has_doubts), false))
                    return finish_with_care(problem, cta, group.any(has_doubts), info, rows);
            finish<true>(problem, group, rows, false);
        }
    }

private:
    static SHOAL_COLD void take_care(const Problem &problem, int64_t cta, bool is_doubted, int first_zero) {
        const Group group = LuInRegisters::group_of(cta, problem.batch);
        Careful::take(group, is_doubted,
                      {block_of(problem, group), results_of(problem, group),
                       problem.info ? problem.info + group.block : nullptr, first_zero, Rows::inverts},
                      &tiles());
    }

    // The careful path reads A, so the factors go there after it. Its loops stay rolled, to be small.
    static SHOAL_COLD void finish_with_care(const Problem &problem, int64_t cta, bool is_doubted,
                                            int first_zero, Rows rows) {
        take_care(problem, cta, is_doubted, first_zero);
        finish<false>(problem, LuInRegisters::group_of(cta, problem.batch), rows, is_doubted);
    }

    template <bool Unrolls>
    static SHOAL_DEVICE void finish(const Problem &problem, const Group &group, const Rows &rows,
                                    bool is_solved) {
        const int margin = margin_of(problem);
        if (problem.keeps_factors)
            store_factors<Unrolls>(group, block_of(problem, group), Steps(problem.a),
                                   pivots_at(problem.pivots, group.block), steps_of(problem, group), margin,
                                   rows);
        if (solves(problem))
            solve<Unrolls>(group, results_of(problem, group), problem.nrhs.bound, !is_solved, margin, rows);
        else if (Job == LuJob::solve && problem.is_solved && group.may_store && group.lane == 0)
            problem.is_solved[group.block] = is_solved;
    }

    static SHOAL_DEVICE bool solves(const Problem &problem) {
        return Job == LuJob::solve && problem.nrhs.bound > 0 && !problem.is_solved;
    }

    static SHOAL_DEVICE int margin_of(const Problem &problem) {
        return N - (doubts ? problem.n.bound : larger(problem.m.bound, problem.n.bound));
    }

    static SHOAL_DEVICE int size_at(const extent &size, const Group &group) {
        return IsListed ? extent_at(size, group.block) : size.bound;
    }

    static SHOAL_DEVICE int steps_of(const Problem &problem, const Group &group) {
        return smaller(size_at(doubts ? problem.n : problem.pivot_rows, group), size_at(problem.n, group));
    }

    static SHOAL_DEVICE Matrix<T> block_of(const Problem &problem, const Group &group) {
        return stepped_at<T>(problem.a, group.block, size_at(doubts ? problem.n : problem.m, group),
                             size_at(problem.n, group));
    }

    // The right-hand sides, or the inverse.
    static SHOAL_DEVICE Matrix<T> results_of(const Problem &problem, const Group &group) {
        return stepped_at<T>(problem.b, group.block, size_at(problem.n, group),
                             size_at(Rows::inverts ? problem.n : problem.nrhs, group));
    }

    static SHOAL_DEVICE Tiles &tiles() {
        return *reinterpret_cast<Tiles *>(shared_memory<char>() + warp_index() * warp_bytes);
    }

    static SHOAL_DEVICE Room &room(const Group &group) {
        return reinterpret_cast<Room *>(shared_memory<char>() +
                                        tiles_bytes)[warp_index() * Group::per_warp + group.slot];
    }

    static SHOAL_DEVICE void load(const Group &group, const Matrix<T> &a, Steps layout, int margin,
                                  Rows &rows) {
        if constexpr (Tuning::staged) {
            tiles().block.attach(group, a);
            sync_warp();
            tiles().block.start_load(margin, margin, layout);
            wait_for_tiles();
        }
        SHOAL_UNROLL
        for (int r = 0; r < R; r++) {
            const int row = group.lane + r * Lanes;
            rows.position[r] = row < a.rows ? row + margin : -1;
            rows.swapped_from[r] = -1;
            const Corner<T> source(a, row, -margin);
            SHOAL_UNROLL
            for (int j = 0; j < N; j++) {
                if constexpr (Tuning::staged)
                    rows.entries[r][j] = tiles().block(group.slot, smaller(row + margin, N - 1), j);
                else
                    rows.entries[r][j] =
                        source.load_if((row < a.rows) & is_within(j - margin, a.columns), 0, j);
            }
        }
    }

    template <bool Unrolls>
    static SHOAL_DEVICE void store_factors(const Group &group, const Matrix<T> &a, Steps layout, int *pivots,
                                           int steps, int margin, const Rows &rows) {
        const int pivot_count = pivots ? steps : 0;
        SHOAL_UNROLL
        for (int r = 0; r < R; r++) {
            if (rows.position[r] < 0 || !group.may_store)
                continue;
            const int row = rows.position[r] - margin, pivot = rows.swapped_from[r] - margin + 1;
            const Corner<T> target(a, row, -margin);
            if constexpr (Tuning::staged)
                tiles().pivots(group.slot, row, 0) = pivot;
            else if (row < pivot_count)
                pivots[row] = pivot;
            SHOAL_UNROLL_IF(Unrolls)
            for (int j = 0; j < N; j++) {
                if constexpr (Tuning::staged)
                    tiles().block(group.slot, rows.position[r], j) = rows.entries[r][j];
                else
                    target.store_if(is_within(j - margin, a.columns), 0, j, rows.entries[r][j]);
            }
        }
        if constexpr (Tuning::staged) {
            tiles().pivots.attach(group, Matrix<int>{pivots, pivot_count, 1, 1, 0});
            sync_warp();
            tiles().block.store(margin, margin, layout);
            tiles().pivots.store(0, 0);
        }
    }

    // Column j of the registers belongs where the j-th pivot row came from.
    static SHOAL_DEVICE void store_inverse(const Group &group, const Matrix<T> &inverse, Steps layout,
                                           int margin, const Rows &rows) {
        Origins &origins = room(group);
        SHOAL_UNROLL
        for (int r = 0; r < R; r++)
            if (rows.position[r] >= 0 && !group.is_spare)
                origins[rows.position[r]] = group.lane + r * Lanes;
        if constexpr (Tuning::staged)
            tiles().block.attach(group, inverse);
        sync_warp();
        SHOAL_UNROLL
        for (int r = 0; r < R; r++) {
            const int row = rows.position[r] - margin;
            const int columns = group.may_store && is_within(row, inverse.rows) ? inverse.columns : 0;
            const Corner<T> target(inverse, row, 0);
            SHOAL_UNROLL
            for (int j = 0; j < N; j++) {
                const T value = rows.entries[r][j];
                if constexpr (!Tuning::staged)
                    target.store_if(is_within(j - margin, columns), 0, origins[j], value);
                else if (is_within(j - margin, columns))
                    tiles().block(group.slot, row, origins[j]) = value;
            }
        }
        if constexpr (Tuning::staged) {
            sync_warp();
            tiles().block.store(0, 0, layout);
        }
    }

    // A column of B travels to shared memory while the lanes are busy.
    static SHOAL_DEVICE void start_fetching(const Group &group, const Matrix<T> &b, int column) {
        if constexpr (Job == LuJob::solve) {
            SHOAL_UNROLL
            for (int row = group.lane, r = 0; r < R; r++, row += Lanes)
                if (!group.is_spare)
                    copy_or_zero_async(&room(group).incoming[row], b.address(row, column),
                                       b.contains(row, column));
        }
    }

    template <bool Unrolls>
    static SHOAL_DEVICE void solve(const Group &group, const Matrix<T> &b, int most_columns, bool is_wanted,
                                   int margin, const Rows &rows) {
        Divisor<T> diagonal[R];
        SHOAL_UNROLL
        for (int r = 0; r < R; r++)
            diagonal[r] = Divisor<T>(rows.template diagonal_entry<Unrolls>(r));
        SHOAL_NO_UNROLL
        for (int column = 0; column < most_columns; column++) {
            wait_for_copies();
            T x[R];
            SHOAL_UNROLL
            for (int r = 0; r < R; r++)
                x[r] = group.is_spare ? T(0) : room(group).incoming[group.lane + r * Lanes];
            if (column + 1 < most_columns)
                start_fetching(group, b, column + 1);
            rows.template solve<Unrolls>(group, diagonal, margin, margin + b.rows, room(group).exchange, x);
            SHOAL_UNROLL
            for (int r = 0; r < R; r++)
                if (group.may_store && is_wanted && b.contains(rows.position[r] - margin, column))
                    b(rows.position[r] - margin, column) = x[r];
        }
    }
};

} // namespace shoal
