// What the band kernels are given, and how they share out a batch. Measured on an NVIDIA H100 80GB HBM3.
#pragma once

#include "banded/band_block.h"
#include "cuda/doubted_list.cuh"
#include "cuda/lane_run.cuh"

namespace shoal {

// What the launches of gbsv know of a block. A block that any of them doubts is left to the last.
struct BandState {
    int scale; // of scale_of_rows
    int is_doubted;
};

struct BandProblem {
    band_problem band;
    int lanes = 0;               // for each block or right-hand side
    BandState *states = nullptr; // in gbsv, for each block from the batch's first
    DoubtedList doubted = {};
    scalar *halfway =
        nullptr; // or for each block of a gbsv with one right-hand side, that after the solve with L

    // A template, so that the precisions' copies have different names.
    template <class T> SHOAL_DEVICE T *halfway_of(int64_t block) const {
        return in_global_memory<T>(halfway) + (block - band.batch.first) * band.n.bound;
    }

    SHOAL_DEVICE BandState &state_of(int64_t block) const { return states[block - band.batch.first]; }

    SHOAL_DEVICE bool leaves_out(int64_t block) const { return states && state_of(block).is_doubted; }

    SHOAL_DEVICE void doubt(int64_t block) const {
        state_of(block).is_doubted = 1;
        doubted.add(band.batch, block);
    }
};

namespace tuning {

// A lane for each entry of a pivot's column, and if they suffice for each column that it updates. The blocks
// of a warp keep in step, so those of varying sizes get a warp each.
inline int band_lanes(const band_problem &band) {
    const int64_t wanted = int64_t{band.kl.bound} + std::max(band.ku.bound, 1);
    int lanes = band.batch.list ? warp_size : 4;
    while (lanes < wanted && lanes < warp_size)
        lanes *= 2;
    return lanes;
}

// The others have one kernel for any number of lanes, which keeps the library small.
template <class T> constexpr bool has_window_for_each_run = std::is_same_v<T, double>;

// For a CTA that works on a band where it lies.
inline int band_team_threads(int64_t entries_per_step) {
    return entries_per_step <= 128 ? 32 : entries_per_step <= 1024 ? 128 : 256;
}

} // namespace tuning

} // namespace shoal
