// How a kernel that holds whole blocks on chip is launched. The rules were measured on an NVIDIA H100 80GB
// HBM3.
#pragma once

#include "cuda/strip_plan.cuh"

#include <cstdlib> // DEV

namespace shoal {

inline int knob(const char *name, int usual) { const char *v = getenv(name); return v ? atoi(v) : usual; } // DEV

// One warp holds a whole panel in its registers.
template <class T> constexpr int most_tile_rows = sizeof(T) == 16 ? 96 : 160;

#ifndef TILE_THREADS // DEV
#define TILE_THREADS StripKernel<T>::threads // DEV
#endif // DEV
// It has a static needs(problem).
template <class T> struct TileKernel : StripKernel<T> {
    static constexpr int threads = TILE_THREADS; // DEV
};

// What a kernel asks of its tile.
struct TileNeeds {
    int columns; // that the warps share out
    size_t bytes;
    int fewest_resident = 1; // with fewer on a multiprocessor, another kernel is faster
};

constexpr TileNeeds no_tile = {0, SIZE_MAX / 2};

// Kernel with a CTA for each block, or otherwise() if the tile does not suit.
template <class Kernel, class Otherwise>
shoal_status in_tiles_or(const routine_call *call, const typename Kernel::Problem &problem,
                         Otherwise otherwise) {
    const TileNeeds needs = Kernel::needs(problem);
    constexpr int most_warps = Kernel::threads / warp_size;
    const int resident = resident_by_bytes(call, needs.bytes);
    if (resident < knob("TILES", needs.fewest_resident))
        return otherwise();
    const int64_t ctas_each = divide_rounding_up(problem.batch.count, call->queue->gpu.multiprocessors);
    const int sharing = static_cast<int>(std::clamp<int64_t>(ctas_each, 1, std::min(resident, most_warps)));
    const int useful = std::max(divide_rounding_up(needs.columns, 2 * panel_width) + 1, 2);
    const int warps = knob("WARPS", std::min(most_warps / sharing, useful));
    return launch<Kernel>(call, problem, problem.batch, 1, needs.bytes, warps * warp_size);
}

} // namespace shoal
