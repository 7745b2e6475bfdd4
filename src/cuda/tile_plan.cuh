// How a kernel that holds whole blocks on chip is launched. The rules were measured on an NVIDIA H100 80GB
// HBM3.
#pragma once

#include "cuda/strip_plan.cuh"

namespace shoal {

// One warp holds a whole panel in its registers.
template <class T> constexpr int most_tile_rows = sizeof(T) == 16 ? 96 : 160;

// Each has a static needs(problem).
template <class T> using TileKernel = StripKernel<T>;

// A CTA can do nothing until it has its block's addresses, so it brings those of a later CTA into L2.
template <class... Operands>
SHOAL_DEVICE void expect_later_blocks(const block_set &blocks, int64_t block, const Operands &...operands) {
    constexpr int ahead = 2048;
    if (thread_index() > 0 || blocks.list || block + ahead >= blocks.count)
        return;
    const auto expect = [&](const block_starts &starts) {
        if (starts.is_pointer_array)
            prefetch(static_cast<const void *const *>(starts.base) + block + ahead);
    };
    (expect(operands.starts), ...);
}

// What a kernel asks of its tile.
struct TileNeeds {
    size_t bytes;
    int fewest_resident; // with fewer blocks on a multiprocessor, strips are faster
    int fewest_warps = 1;
};

constexpr TileNeeds no_tile = {SIZE_MAX / 2, 1};

// A warp takes 16 right-hand sides.
constexpr int warps_for_solving(int nrhs) {
    return nrhs / (2 * panel_width);
}

inline bool suits_card(const routine_call *call, const TileNeeds &needs) {
    return resident_by_bytes(call, needs.bytes) >= needs.fewest_resident;
}

// With a CTA for each block.
template <class Kernel>
shoal_status launch_in_tiles(const routine_call *call, const typename Kernel::Problem &problem,
                             const TileNeeds &needs) {
    constexpr int most_warps = Kernel::threads / warp_size;
    const int64_t ctas_each = divide_rounding_up(problem.batch.count, call->queue->gpu.multiprocessors);
    const int64_t sharing = std::min<int64_t>(ctas_each, resident_by_bytes(call, needs.bytes));
    // Warps beside the one that factors a panel compete with it, so they are few.
    const int usual = sharing >= 8 ? 1 : sharing >= 4 ? 2 : sharing >= 2 ? 3 : 4;
    const int warps = std::clamp(needs.fewest_warps, usual, most_warps);
    return launch<Kernel>(call, problem, problem.batch, 1, needs.bytes, warps * warp_size);
}

// The same, or otherwise() if the tile does not suit.
template <class Kernel, class Otherwise>
shoal_status in_tiles_or(const routine_call *call, const typename Kernel::Problem &problem,
                         Otherwise otherwise) {
    const TileNeeds needs = Kernel::needs(problem);
    return suits_card(call, needs) ? launch_in_tiles<Kernel>(call, problem, needs) : otherwise();
}

} // namespace shoal
