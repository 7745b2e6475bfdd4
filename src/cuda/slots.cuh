// Scratch for kernels in which each CTA has a slot of its own, and takes one block after another.
#pragma once

#include "cuda/launch.cuh"
#include "cuda/scratch.cuh"
#include "cuda/view.cuh"
#include <shoal/device/detail/cta.cuh>

// nvcc leaves a long lambda out of line. It then reads its problem from local memory, which costs a quarter.
#define SHOAL_LONG_VISIT __attribute__((always_inline))

namespace shoal {

struct Slots {
    char *first;
    size_t bytes; // of each
    int64_t count;

    // Calls visit(block, the slot's memory) for the CTA's share of the blocks.
    template <class Visit>
    SHOAL_DEVICE void for_own_blocks(int64_t slot, const block_set &blocks, Visit visit) const {
        SHOAL_NO_UNROLL
        for (int64_t index = slot; index < count_of(blocks); index += count) {
            visit(block_in(blocks, index), in_global_memory(first + static_cast<size_t>(slot) * bytes));
            sync_cta();
        }
    }
};

// What such kernels have in common. Their problems have `slots`.
struct SlotKernel {
    static constexpr int threads = 512, resident_ctas = 1, units_per_cta = 1;
    static constexpr size_t shared_bytes = cta_header_bytes;
};

struct SlotDemand {
    int per_multiprocessor = 1;
    int budget_divisor = 1;
};

// Slots that serve only the careful path share the budget with the scratch of the fast one.
constexpr SlotDemand careful_share = {1, 4};

// Calls enqueue(slots), with as many as are wanted if their part of the budget holds them.
template <class Enqueue>
shoal_status with_slots(const routine_call *call, int64_t blocks, size_t slot_bytes, SlotDemand demand,
                        Enqueue enqueue) {
    const size_t bytes = (slot_bytes / 128 + 1) * 128;
    const int64_t count =
        std::min({blocks, int64_t{call->queue->gpu.multiprocessors} * demand.per_multiprocessor,
                  divide_rounding_up(blocks_within_budget(call, bytes), demand.budget_divisor)});
    return with_scratch(call, bytes * static_cast<size_t>(count), [&](void *scratch) {
        return enqueue(Slots{static_cast<char *>(scratch), bytes, count});
    });
}

template <class Kernel>
shoal_status launch_in_slots(const routine_call *call, const typename Kernel::Problem &problem,
                             size_t shared_bytes = Kernel::shared_bytes) {
    return launch<Kernel>(call, problem, all_blocks(problem.slots.count), 1, shared_bytes);
}

} // namespace shoal
