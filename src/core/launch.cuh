// Choosing and launching kernels.
//
// A kernel is a struct with a `Problem` type, the constants `threads` and `resident_ctas`, and a static
// `run(problem, cta)`. One whose CTAs each take a fixed number of blocks adds `blocks_per_cta` and
// `shared_bytes`.
#pragma once

#include "core/gpu.h"
#include "core/lane_group.cuh"

#include <algorithm>

namespace shoal {

// `ctas` may exceed what one grid can hold.
template <class Kernel>
shoal_status launch(const routine_call *call, typename Kernel::Problem problem, int64_t ctas,
                    size_t shared_bytes) {
    const int64_t limit = call->queue->gpu.max_ctas_per_launch;
    shoal_status status = SHOAL_SUCCESS;
    for (int64_t first_cta = 0; first_cta < ctas && !status; first_cta += limit) {
        void *arguments[] = {&problem, &first_cta};
        const gpu_launch grid = {kernel_handle<Kernel>(), arguments,
                                 static_cast<unsigned>(std::min(limit, ctas - first_cta)), Kernel::threads,
                                 shared_bytes};
        status = shoal_gpu_launch(call, &grid);
    }
    return status;
}

template <class Kernel>
shoal_status launch(const routine_call *call, const typename Kernel::Problem &problem) {
    static_assert(Kernel::shared_bytes <= 64 * 1024,
                  "the smallest card that CUDA supports could not run this");
    return launch<Kernel>(call, problem, divide_rounding_up(problem.batch, Kernel::blocks_per_cta),
                          Kernel::shared_bytes);
}

} // namespace shoal
