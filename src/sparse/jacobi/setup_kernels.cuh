// Extracting diagonal blocks, and judging their inverses.
//
// A block has a group of lanes, a row to a lane, so that neighbours go down a column together. Small blocks
// are extracted, inverted and judged by one kernel, which reads the matrix and writes the inverses and
// nothing else. Larger ones are inverted by geinv, between two kernels.
#pragma once

#include "common/careful_turns.cuh"
#include "getrf/lu_careful.h"
#include "sparse/jacobi/extraction.h"
#include <shoal/device/detail/lu_rows.cuh>

namespace shoal {

// It takes T because the functions that it calls differ between precisions, under the same names.
template <class T, int Lanes, int ResidentWarps> struct SetupKernel : GroupKernel<Lanes, 4, ResidentWarps> {
    using Problem = setup_round;
    using Group = LaneGroup<Lanes>;

    // Lanes that may not store have no rows.
    static SHOAL_DEVICE int first_row_for(const Group &group) {
        return group.may_store ? group.lane : int{SHOAL_MAX_JACOBI_BLOCK};
    }

    static SHOAL_DEVICE double largest_over(const Group &group, double value) {
        SHOAL_UNROLL
        for (int distance = 1; distance < Lanes; distance *= 2)
            value = larger(value, group.partner(value, distance));
        return value;
    }

    static SHOAL_DEVICE void judge(const Problem &round, const Group &group, const diagonal_block &block,
                                   block_measures measures) {
        const int first = first_row_for(group), number = round.first + static_cast<int>(group.block);
        measures.inverse_norm = largest_over(
            group, measures.has_zero_pivot ? 0 : scaled_norm(block.inverse, block.size, first, Lanes));
        const bool is_doubtful = needs_sensitivity(&measures, block.size);
        if (warp_any(is_doubtful))
            measures.sensitivity = group.sum(is_doubtful ? sensitivity_of(&block, first, Lanes) : 0);
        const uint8_t verdict = verdict_on(&measures, round.storage_tolerance);
        finish_block(&round, &block, verdict, first, Lanes);
        if (first > 0)
            return;
        if (round.verdicts)
            round.verdicts[number] = verdict;
        if (state_in(verdict) != SHOAL_BLOCK_REGULAR) {
            atomic_add(&round.tally->in_state[state_in(verdict)], 1);
            atomic_max(&round.tally->first_bad_from_end, round.layout.count - number);
        }
    }
};

template <class T, int Lanes> struct ExtractBlocks : SetupKernel<T, Lanes, 32> {
    static SHOAL_DEVICE void run(const setup_round &round, int64_t cta) {
        const auto group = ExtractBlocks::group_of(cta, all_blocks(round.count));
        const int index = static_cast<int>(group.block), first = ExtractBlocks::first_row_for(group);
        const diagonal_block block = block_of(&round, index);
        const double norm =
            ExtractBlocks::largest_over(group, extract_for_round(&round, &block, first, Lanes));
        if (first == 0)
            announce_block(&round, index, &block, norm);
    }
};

template <class T, int Lanes> struct JudgeBlocks : SetupKernel<T, Lanes, 40> {
    static SHOAL_DEVICE void run(const setup_round &round, int64_t cta) {
        const auto group = JudgeBlocks::group_of(cta, all_blocks(round.count));
        const diagonal_block block = block_of(&round, static_cast<int>(group.block));
        JudgeBlocks::judge(round, group, block,
                           measures_from(round.norms[group.block], round.info[group.block], block.size));
    }
};

template <class T, class Tuning>
struct SetUpInOneStep : SetupKernel<T, Tuning::size, Tuning::resident_warps> {
    static constexpr int N = Tuning::size;
    static_assert(N <= MOST_AT_ONCE);

    struct Room {
        T a[N * N], inverse[N * N];
        int origins[N], info;
    };

    using Careful = CarefulTurns<doubted_system, solve_lu_with_care, careful_lu_bytes(N)>;
    static constexpr size_t careful_bytes = SetUpInOneStep::warps * Careful::bytes_per_warp;
    static constexpr size_t shared_bytes = careful_bytes + SetUpInOneStep::units_per_cta * sizeof(Room);

    static SHOAL_DEVICE void run(const setup_round &round, int64_t cta) {
        const auto group = SetUpInOneStep::group_of(cta, all_blocks(round.count));
        const diagonal_block block = block_for(round, group);
        const double norm = SetUpInOneStep::largest_over(
            group, extract_block(&round.matrix, &block, SetUpInOneStep::first_row_for(group), N, N));
        Rows rows;
        const bool has_doubts = invert(group, block.size, room_for(group), rows);
        if (__builtin_expect(warp_any(has_doubts), false))
            return finish_with_care(round, cta, norm, group.any(has_doubts), rows.first_zero);
        SetUpInOneStep::judge(round, group, block, measures_from(norm, 0, block.size));
    }

private:
    using Rows = LuRows<T, N, N, LuJob::invert>;

    static SHOAL_DEVICE Room &room_for(const LaneGroup<N> &group) {
        return reinterpret_cast<Room *>(shared_memory<char>() +
                                        careful_bytes)[warp_index() * LaneGroup<N>::per_warp + group.slot];
    }

    static SHOAL_DEVICE diagonal_block block_for(const setup_round &round, const LaneGroup<N> &group) {
        diagonal_block block = place_block(&round, static_cast<int>(group.block));
        block.a = room_for(group).a, block.inverse = room_for(group).inverse;
        return block;
    }

    static SHOAL_COLD void finish_with_care(const setup_round &round, int64_t cta, double norm,
                                            bool is_doubted, int first_zero) {
        const auto group = SetUpInOneStep::group_of(cta, all_blocks(round.count));
        const diagonal_block block = block_for(round, group);
        Room &room = room_for(group);
        const int size = block.size;
        Careful::take(group, is_doubted,
                      {packed_matrix(room.a, size, size), packed_matrix(room.inverse, size, size), &room.info,
                       first_zero < size ? first_zero + 1 : 0, true},
                      shared_memory<char>() + warp_index() * Careful::bytes_per_warp);
        SetUpInOneStep::judge(round, group, block, measures_from(norm, is_doubted ? room.info : 0, size));
    }

    // As lu_in_registers.cuh does it, but the block is padded with the identity, so that every group takes
    // all steps. Returns whether the lane has doubts.
    static SHOAL_DEVICE bool invert(const LaneGroup<N> &group, int size, Room &room, Rows &rows) {
        const bool has_row = group.may_store && group.lane < size;
        rows.position[0] = group.lane, rows.swapped_from[0] = -1;
        SHOAL_UNROLL
        for (int j = 0; j < N; j++)
            rows.entries[0][j] =
                has_row && j < size ? room.a[group.lane + j * size] : T(j == group.lane ? 1 : 0);
        rows.measure_rows();
        SHOAL_UNROLL
        for (int k = 0; k < N; k++)
            rows.eliminate(group, k, N, true);
        const int row = rows.position[0];
        if (has_row)
            room.origins[row] = group.lane;
        sync_warp();
        // A block that is not finite may pivot on its padding. It is doubted, but must stay within its room.
        SHOAL_UNROLL
        for (int j = 0; j < N; j++)
            if (has_row && larger(row, j) < size && is_within(room.origins[j], size))
                room.inverse[row + room.origins[j] * size] = rows.entries[0][j];
        sync_warp();
        return has_row && rows.has_doubts(size);
    }
};

} // namespace shoal
