// Determinants or condition numbers of any size by the careful path, with a CTA for each block.
#pragma once

#include "gedet/gedet_round.cuh"
#include "gedet/gedet_tuning.cuh"

namespace shoal {

template <class T> struct GedetWithCare : SlotKernel {
    // Without memory in its slots, the workspace is on chip.
    struct Problem {
        GedetRound round;
        block_set blocks;
        Slots slots;
    };

    static shoal_status enqueue(const routine_call *call, const GedetRound &round, const block_set &blocks) {
        const auto n = static_cast<size_t>(round.n.bound);
        const size_t bytes = careful_lu_bytes(round.n.bound) + (round.rcond ? sizeof(T) * n * n : 0);
        const auto run = [&](const Slots &slots, size_t on_chip) {
            return launch<GedetWithCare>(call, {round, blocks, slots}, all_blocks(slots.count), 1,
                                         shared_bytes + on_chip,
                                         n <= warp_size ? warp_size
                                         : n <= 128     ? 128
                                                        : threads);
        };
        if (shared_bytes + bytes > call->queue->gpu.shared_bytes_per_cta)
            return with_slots(call, blocks.count, bytes, careful_share,
                              [&](const Slots &slots) { return run(slots, 0); });
        const int64_t ctas =
            int64_t{call->queue->gpu.multiprocessors} * (n <= warp_size ? tuning::careful_warps : 1);
        return run({nullptr, 0, std::min(blocks.count, ctas)}, bytes);
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t slot) {
        const GedetRound &round = problem.round;
        SHOAL_NO_UNROLL
        for (int64_t index = slot; index < count_of(problem.blocks); index += problem.slots.count) {
            take(round, block_in(problem.blocks, index),
                 problem.slots.first ? problem.slots.first + slot * problem.slots.bytes
                                     : shared_memory<char>() + shared_bytes);
            sync_cta();
        }
    }

private:
    static SHOAL_DEVICE void take(const GedetRound &round, int64_t block, char *workspace) {
        const block_team team = whole_cta();
        Matrix<T> a = round.square_at<T>(round.a, block);
        double norm = 0;
        if (round.rcond) {
            const Matrix<T> copy =
                packed_matrix(reinterpret_cast<T *>(workspace + careful_lu_bytes(a.rows)), a.rows, a.rows);
            norm = copy_to_invert(team, a, copy), a = copy;
        }
        const balanced_lu lu = balanced_lu_in(workspace, a.rows);
        const bool is_finite_block = equilibrate(team, a, &lu.balance),
                   is_regular = is_finite_block && factor_and_judge(team, a, &lu);
        sync_cta();
        if (round.rcond) {
            if (is_regular)
                write_inverse(team, &lu, a);
            sync_cta();
            store_rcond(team, norm, a, is_regular, round.rcond + block);
        } else if (team.rank == 0) {
            store_judged_determinant(&round, block, &lu, is_finite_block, is_regular);
        }
    }
};

} // namespace shoal
