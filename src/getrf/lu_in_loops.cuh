// getrf, geschur, gesv and geinv of blocks of one size, each by a group of lanes that holds it in registers.
// rotating_rows.cuh has the algorithm.
#pragma once

#include "common/careful_turns.cuh"
#include "getrf/getrf_tuning.cuh"
#include "getrf/lu_second_look.cuh"
#include "getrf/rotating_rows.cuh"

namespace shoal {

template <class T, class Tuning, LuJob Job>
struct LuInLoops : GroupKernel<Tuning::lanes, Tuning::warps, Tuning::resident_warps> {
    using Problem = LuProblem;
    static constexpr int N = Tuning::size, Lanes = Tuning::lanes;
    static constexpr bool doubts = Job != LuJob::factor, inverts = Job == LuJob::invert;
    using Tile = GroupTile<T, N, Lanes>;

    struct Memory {
        typename Tile::Memory tiles;
        T null_vectors[doubts && takes_second_look<T> ? 2 * N : 1];
    };

    // The careful path borrows a warp's memory.
    using Careful = CarefulTurns<doubted_system, solve_lu_with_care, careful_lu_bytes(N)>;
    static constexpr size_t warp_bytes = std::max(sizeof(Memory), doubts ? Careful::bytes_per_warp : 0);
    static constexpr size_t shared_bytes = Tuning::warps * warp_bytes;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const Tile tile = tile_of(problem, cta);
        const LaneGroup<Lanes> &group = tile.group;
        if (group.warp_is_idle)
            return;
        const Matrix<T> a = block_of(problem, group.block);
        const int margin = N - larger(a.rows, a.columns),
                  steps = doubts ? a.rows : smaller(problem.pivot_rows.bound, a.columns);
        if (solves(problem))
            tile.start_fetching(result_of(problem, group.block), 0);
        Rows rows;
        load(tile, a, margin, rows);
        rows.measure_rows();
        if constexpr (!doubts)
            rows.bar_rows_from(margin + problem.pivot_rows.bound);
        rows.eliminate_into(tile, margin, margin + steps, problem.is_pivoted ? N : 1);

        const int info = rows.first_zero - margin < steps ? rows.first_zero - margin + 1 : 0;
        if (problem.info && group.may_store && group.lane == 0)
            problem.info[group.block] = info;
        if (!inverts && problem.keeps_factors)
            store_pivots(group, pivots_at(problem.pivots, group.block), steps, margin, rows);
        bool is_solved = false;
        if constexpr (doubts) {
            const bool has_doubts = rows.has_doubts(steps);
            if (__builtin_expect(warp_any(has_doubts), false))
                is_solved = take_care(problem, cta, group.any(has_doubts), info);
        }
        finish(problem, tile, is_solved);
    }

private:
    using Rows = RotatingRows<T, N, Lanes, Job>;

    static SHOAL_DEVICE Memory &memory() {
        return *reinterpret_cast<Memory *>(shared_memory<char>() + warp_index() * warp_bytes);
    }

    static SHOAL_DEVICE Tile tile_of(const Problem &problem, int64_t cta) {
        return {memory().tiles, LuInLoops::group_of(cta, all_blocks(problem.batch.count))};
    }

    static SHOAL_DEVICE Matrix<T> block_of(const Problem &problem, int64_t block) {
        return stepped_at<T>(problem.a, block, doubts ? problem.n.bound : problem.m.bound, problem.n.bound);
    }

    static SHOAL_DEVICE Matrix<T> result_of(const Problem &problem, int64_t block) {
        return stepped_at<T>(problem.b, block, problem.n.bound,
                             inverts ? problem.n.bound : problem.nrhs.bound);
    }

    static SHOAL_DEVICE bool solves(const Problem &problem) {
        return Job == LuJob::solve && problem.nrhs.bound > 0 && !problem.is_solved;
    }

    // The last row and column stand in for those beyond the block. Only an inverse would notice.
    static SHOAL_DEVICE void load(const Tile &tile, const Matrix<T> &a, int margin, Rows &rows) {
        SHOAL_UNROLL
        for (int r = 0; r < Tile::R; r++) {
            const int row = tile.own_row(r);
            rows.position[r] = row < a.rows ? row + margin : -1, rows.swapped_from[r] = -1;
            const T *const first = settled(a.address(smaller(row, a.rows - 1), 0));
            SHOAL_UNROLL
            for (int j = 0; j < N; j++) {
                const T entry = first[int64_t{smaller(j, a.columns - 1)} * a.column_step];
                rows.entries[r][j] = select(inverts && j >= a.columns, T(0), entry);
            }
        }
    }

    static SHOAL_DEVICE void store_pivots(const LaneGroup<Lanes> &group, int *pivots, int steps, int margin,
                                          const Rows &rows) {
        SHOAL_UNROLL
        for (int r = 0; r < Tile::R; r++)
            if (pivots && group.may_store && is_within(rows.position[r] - margin, steps))
                pivots[rows.position[r] - margin] = rows.swapped_from[r] - margin + 1;
    }

    static SHOAL_DEVICE void finish(const Problem &problem, const Tile &tile, bool is_solved) {
        const int64_t block = tile.group.block;
        if constexpr (inverts) {
            tile.template store<true>(result_of(problem, block), !is_solved);
            return;
        }
        if (problem.keeps_factors)
            tile.template store<false>(block_of(problem, block), true);
        if (solves(problem))
            tile.solve(result_of(problem, block), !is_solved);
        else if (Job == LuJob::solve && problem.is_solved && tile.group.may_store && tile.group.lane == 0)
            problem.is_solved[block] = is_solved;
    }

    // Returns whether the careful path has written the group's result. It reads A, so it comes before the
    // stores.
    static SHOAL_COLD bool take_care(const Problem &problem, int64_t cta, bool is_doubted, int first_zero) {
        const Tile tile = tile_of(problem, cta);
        const LaneGroup<Lanes> &group = tile.group;
        const doubted_system own = {block_of(problem, group.block), result_of(problem, group.block),
                                    problem.info ? problem.info + group.block : nullptr, first_zero, inverts};
        wait_for_tiles();
        if constexpr (takes_second_look<T>) {
            const bool asks = is_doubted && group.may_store && group.lane == 0;
            SHOAL_NO_UNROLL
            for (unsigned asking = warp_ballot(asks); asking != 0; asking &= asking - 1) {
                const int slot = lowest_of(asking) / Lanes, verdict = look_again(problem, cta, slot);
                if (slot != group.slot || !settles(verdict, own.info))
                    continue;
                is_doubted = false;
                if (asks && own.info)
                    *own.info = verdict;
            }
        }
        if (warp_any(is_doubted))
            Careful::take(group, is_doubted, own, &memory());
        return is_doubted;
    }

    // By the whole warp, at the block of its group in that slot.
    static SHOAL_DEVICE int look_again(const Problem &problem, int64_t cta, int slot) {
        const int64_t block = (cta * Tuning::warps + warp_index()) * Tile::groups + slot;
        const int n = problem.n.bound;
        typename Tile::Memory &tiles = memory().tiles;
        const Matrix<T> result = {tiles.entries[slot], n, n, 1, Tile::ld};
        if constexpr (inverts)
            return look_again_at_shuffled_inverse(block_of(problem, block), result, tiles.sides[slot],
                                                  tiles.origins[slot], memory().null_vectors);
        else
            return look_again_at_shuffled_lu(block_of(problem, block), result, tiles.origins[slot],
                                             memory().null_vectors);
    }
};

} // namespace shoal
