// Rounds for work that keeps a little scratch for each block, and that may be given a bin of a _vbatched
// call.
#pragma once

#include "cuda/scratch.cuh"

namespace shoal {

// Calls enqueue(scratch, first, blocks), which must skip `first` blocks of its operands. A bin is never long,
// and is one round.
template <class Enqueue>
shoal_status in_rounds_unless_listed(const routine_call *call, const block_set &blocks, size_t block_bytes,
                                     Enqueue enqueue) {
    const int64_t size = blocks.list
                             ? blocks.count
                             : round_size(blocks.count, call->queue->gpu.scratch_budget / 2, block_bytes);
    return with_scratch(call, block_bytes * static_cast<size_t>(size), [&](void *scratch) {
        shoal_status status = SHOAL_SUCCESS;
        for (int64_t first = 0; first < blocks.count && !status; first += size) {
            block_set round = blocks;
            round.count = std::min(size, blocks.count - first);
            status = enqueue(ScratchOperands(scratch, round.count), first, round);
        }
        return status;
    });
}

} // namespace shoal
