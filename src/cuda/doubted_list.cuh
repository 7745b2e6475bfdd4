// The blocks that a fast kernel leaves to a later launch. The slow code is then in the library only once.
#pragma once

#include "cuda/scratch.cuh"

#include <shoal/device/detail/hardware.cuh>

namespace shoal {

struct DoubtedList {
    static constexpr size_t bytes_per_block = 2 * sizeof(int);

    int *count, *entries;

    // It is empty once the queue gets here.
    shoal_status open(const routine_call *call, ScratchOperands &room) {
        count = room.take_array<int>(1), entries = room.take_array<int>(1);
        return shoal_gpu_zero(call, count, sizeof *count);
    }

    SHOAL_DEVICE void add(const block_set &among, int64_t block) const {
        entries[atomic_add(count, 1)] = static_cast<int>(block - among.first);
    }

    block_set blocks(const block_set &among) const { return listed_among(among, entries, count); }
};

} // namespace shoal
