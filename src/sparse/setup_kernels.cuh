// Extracting a round's diagonal blocks, and judging their inverses.
//
// Each block has a power of two of lanes, a row to a lane, so that neighbours go down a column together.
#pragma once

#include "core/launch.cuh"
#include "sparse/diagonal_block.h"

namespace shoal {

struct SetupKernel : GroupKernel<1, 4> {
    struct Problem : setup_round {
        int lane_bits = 0;

        explicit Problem(const setup_round &round) : setup_round(round) {
            while (lanes() < std::min(layout.largest, warp_size))
                lane_bits++;
        }

        SHOAL_HOST_DEVICE int lanes() const { return 1 << lane_bits; }
    };
};

template <class T> struct ExtractBlocks : SetupKernel {
    static SHOAL_DEVICE void run(const Problem &round, int64_t cta) {
        const int64_t index = (cta * threads + thread_index()) >> round.lane_bits;
        if (index < round.count)
            extract_block(&round, static_cast<int>(index), thread_index() & (round.lanes() - 1),
                          round.lanes());
    }
};

template <class T> struct JudgeBlocks : SetupKernel {
    template <class Combine> static SHOAL_DEVICE double over_lanes(double value, int lanes, Combine combine) {
        for (int distance = 1; distance < lanes; distance *= 2)
            value = combine(value, shuffle_xor(value, distance));
        return value;
    }

    static SHOAL_DEVICE void run(const Problem &round, int64_t cta) {
        const int64_t wanted = (cta * threads + thread_index()) >> round.lane_bits;
        const int index = static_cast<int>(smaller<int64_t>(wanted, round.count - 1));
        // Lanes past the round's end have no rows.
        const int lanes = round.lanes(),
                  lane = wanted < round.count ? thread_index() & (lanes - 1) : SHOAL_MAX_JACOBI_BLOCK;
        const diagonal_block block = block_of(&round, index);
        const auto maximum = [](double a, double b) { return larger(a, b); };
        block_measures measures = {};
        measures.has_zero_pivot = round.info[index] != 0;
        const double block_norm = scaled_norm(block.a, block.size, lane, lanes);
        const double inverse_norm =
            measures.has_zero_pivot ? 0 : scaled_norm(block.inverse, block.size, lane, lanes);
        measures.block_norm = over_lanes(block_norm, lanes, maximum);
        measures.inverse_norm = over_lanes(inverse_norm, lanes, maximum);
        const bool is_doubtful = needs_sensitivity(&measures, block.size);
        if (warp_any(is_doubtful))
            measures.sensitivity = over_lanes(is_doubtful ? sensitivity_of(&block, lane, lanes) : 0, lanes,
                                              [](double a, double b) { return a + b; });
        const uint8_t verdict = verdict_on(&measures, round.storage_tolerance);
        finish_block(&round, &block, verdict, lane, lanes);
        if (lane > 0)
            return;
        if (round.verdicts)
            round.verdicts[round.first + index] = verdict;
        if (state_in(verdict) != SHOAL_BLOCK_REGULAR) {
            atomic_add(&round.tally->in_state[state_in(verdict)], 1);
            atomic_max(&round.tally->first_bad_from_end, round.layout.count - (round.first + index));
        }
    }
};

} // namespace shoal
