// Launching kernels.
//
// A kernel is a struct with a `Problem` type, the constants `threads`, `resident_ctas` and `shared_bytes`,
// and a static `run(problem, cta)`. Its work comes in units, such as blocks or tiles, and a CTA takes
// `units_per_cta`.
#pragma once

#include "core/gpu.h"
#include "cuda/kernel_entry.cuh"
#include "cuda/lane_group.cuh"

#include <algorithm>

namespace shoal {

// Scalar arguments, as the host makes and reads them. R is the precision's real type.
template <class R> any_scalar real_scalar(R value) {
    any_scalar packed = {};
    std::memcpy(&packed, &value, sizeof value);
    return packed;
}

template <class R> bool is_zero(const any_scalar &packed) {
    R parts[2];
    std::memcpy(parts, &packed, sizeof parts);
    return parts[0] == 0 && parts[1] == 0;
}

// Such a batch leaves the GPU nearly idle, and is done soonest by the kernel with the fewest instructions.
inline bool are_few(const routine_call *call, const block_set &blocks, int rows) {
    return !blocks.list && blocks.count <= call->queue->gpu.few_rows / std::max(rows, 1);
}

// How many CTAs with that much shared memory fit on a multiprocessor. CUDA keeps 1 KiB for each.
inline int resident_by_bytes(const routine_call *call, size_t bytes) {
    return static_cast<int>((call->queue->gpu.shared_bytes_per_cta + 1024) / (bytes + 1024));
}

// Keeps the first that any thread reports, for the queue's next sync.
SHOAL_DEVICE void report_bad_block(bad_block *slot, const bad_block &bad) {
    if (atomic_max(&slot->is_set, 1) == 0)
        *slot = bad;
}

// The host does not know how long a list of blocks is, so the CTAs of a kernel that takes lists loop over the
// work. The compiler hoists much out of that loop, at a price in registers, so a kernel asks for it by
// deriving from this.
struct TakesLists {};

// Such a kernel takes a list without the loop. It gets CTAs for the whole batch, and those beyond the list
// return.
struct BearsLists {};

// A second copy of a kernel that cannot afford that price on fixed sizes.
template <class Kernel> struct ForLists : Kernel, TakesLists {};

// For a kernel whose CTAs get their shape and their number of units at launch. It may hide `prepare`, which
// comes before a CTA's first units.
struct ShapedAtLaunch : TakesLists {
    static constexpr int units_per_cta = 0;
    static constexpr size_t shared_bytes = SIZE_MAX; // unknown

    template <class Problem> static SHOAL_DEVICE void prepare(const Problem & /*problem*/) {}
};

// A CTA takes a group of units, such as systems or their pieces.
struct GridShape {
    int64_t units_per_block, units_per_cta;
    int threads;
    size_t shared_bytes;
    int turns = 1; // how often a CTA that loops takes its units
};

template <class Problem> struct GridArguments {
    Problem problem;
    block_set blocks;
    int64_t units_per_block, units_per_cta, first_cta;
};

// A kernel as it is launched.
template <class Kernel> struct Grid {
    static constexpr int threads = Kernel::threads, resident_ctas = Kernel::resident_ctas;
    static constexpr bool loops = std::is_base_of_v<TakesLists, Kernel>,
                          is_shaped = std::is_base_of_v<ShapedAtLaunch, Kernel>;

    using Arguments = GridArguments<typename Kernel::Problem>;

    static SHOAL_DEVICE void run(const Arguments &arguments, int64_t cta, int64_t ctas) {
        if constexpr (loops) {
            const int64_t units = count_of(arguments.blocks) * arguments.units_per_block;
            const int64_t units_per_cta = is_shaped ? arguments.units_per_cta : Kernel::units_per_cta;
            if constexpr (is_shaped)
                Kernel::prepare(arguments.problem);
            SHOAL_NO_UNROLL
            for (; cta * units_per_cta < units; cta += ctas) {
                Kernel::run(arguments.problem, cta);
                // After the last unit too: the compiler then knows that each starts with whole warps.
                if constexpr (Kernel::shared_bytes > 0)
                    sync_cta();
            }
        } else if (!std::is_base_of_v<BearsLists, Kernel> || !arguments.blocks.list ||
                   (arguments.first_cta + cta) * Kernel::units_per_cta < *arguments.blocks.listed) {
            Kernel::run(arguments.problem, arguments.first_cta + cta);
        }
    }
};

// The work may exceed what one grid can hold. `first_cta` is the one among the grid's arguments.
inline shoal_status launch_grids(const routine_call *call, gpu_launch grid, int64_t needed, bool loops,
                                 bool has_list, int64_t &first_cta) {
    const gpu_properties &gpu = call->queue->gpu;
    // Enough CTAs to even out a list's work, and few enough that those with none cost little.
    const int64_t for_a_list =
        int64_t{gpu.multiprocessors} * 2048 / std::max<int64_t>(grid.threads, warp_size);
    const int64_t limit =
        has_list && loops ? std::min(gpu.max_ctas_per_launch, for_a_list) : gpu.max_ctas_per_launch;
    const int64_t ctas = loops ? std::min(limit, needed) : needed;
    shoal_status status = SHOAL_SUCCESS;
    for (; first_cta < ctas && !status; first_cta += limit) {
        grid.ctas = static_cast<unsigned>(std::min(limit, ctas - first_cta));
        status = shoal_gpu_launch(call, &grid);
    }
    return status;
}

// All the size classes of a routine share this.
template <class Problem>
[[gnu::noinline]] shoal_status launch_on(const routine_call *call, const Problem &problem,
                                         const block_set &blocks, const GridShape &shape, const void *kernel,
                                         bool loops) {
    GridArguments<Problem> arguments = {problem, blocks, shape.units_per_block, shape.units_per_cta, 0};
    void *pointers[] = {&arguments};
    return launch_grids(call, {kernel, pointers, 0, static_cast<unsigned>(shape.threads), shape.shared_bytes},
                        divide_rounding_up(blocks.count * shape.units_per_block,
                                           shape.units_per_cta * (blocks.list ? 1 : shape.turns)),
                        loops, blocks.list != nullptr, arguments.first_cta);
}

template <class Kernel>
shoal_status launch(const routine_call *call, const typename Kernel::Problem &problem,
                    const block_set &blocks, const GridShape &shape) {
    return launch_on(call, problem, blocks, shape, kernel_handle<Grid<Kernel>>(), Grid<Kernel>::loops);
}

// A kernel that allows it may get fewer threads than its most.
template <class Kernel>
shoal_status launch(const routine_call *call, const typename Kernel::Problem &problem,
                    const block_set &blocks, int64_t units_per_block = 1,
                    size_t shared_bytes = Kernel::shared_bytes, int threads = Kernel::threads) {
    return launch<Kernel>(call, problem, blocks,
                          {units_per_block, Kernel::units_per_cta, threads, shared_bytes});
}

// For a kernel that every card must be able to run, over the problem's own blocks.
template <class Kernel>
shoal_status launch_over_batch(const routine_call *call, const typename Kernel::Problem &problem,
                               int64_t units_per_block = 1) {
    static_assert(Kernel::shared_bytes <= size_t{64} * 1024,
                  "the smallest card that CUDA supports could not run this");
    return launch<Kernel>(call, problem, problem.batch, units_per_block);
}

} // namespace shoal
