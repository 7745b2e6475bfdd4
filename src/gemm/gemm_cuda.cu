// The choice of kernel for gemm.
#include "core/launch.cuh"
#include "gemm/gemm_by_mma.cuh"
#include "gemm/gemm_by_rows.cuh"
#include "gemm/gemm_general.cuh"
#include "gemm/gemm_tuning.cuh"

namespace shoal {

template <class Kernel>
shoal_status launch_over_tiles(const routine_call *call, const gemm_problem &problem) {
    const int64_t tiles = problem.batch * tiles_per_block(problem, Kernel::tile_size);
    return launch<Kernel>(call, problem, divide_rounding_up(tiles, Kernel::tiles_per_cta),
                          Kernel::shared_bytes);
}

template <class T> shoal_status gemm(const routine_call *call, const gemm_problem &problem) {
    const int size_of_c = std::max(problem.m.bound, problem.n.bound),
              size = std::max(size_of_c, problem.k.bound);
    if constexpr (std::is_same_v<T, double>) {
        if (call->queue->gpu.fast_fp64_mma && size >= smallest_mma_size)
            return with_size_class(
                GemmMmaClasses{}, size_of_c,
                [&](auto tuning) { return launch_over_tiles<GemmByMma<decltype(tuning)>>(call, problem); },
                [&] { return launch_over_tiles<GemmByMma<LargeMmaTuning>>(call, problem); });
    }
    return with_size_class(
        GemmRowClasses<T>{}, size,
        [&](auto tuning) { return launch<GemmByRows<T, decltype(tuning)>>(call, problem); },
        [&] { return launch_over_tiles<GemmGeneral<T>>(call, problem); });
}

} // namespace shoal

shoal_status TYPED(gemm_cuda)(const routine_call *call, const gemm_problem *problem) {
    return shoal::gemm<scalar>(call, *problem);
}
