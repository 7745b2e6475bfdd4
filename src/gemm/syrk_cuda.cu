// The choice of kernel for syrk and herk. For large blocks they are gemm's, on half of the tiles.
#include "cuda/size_bins.h"
#include "gemm/gemm_by_tiles.cuh"
#include "gemm/gemm_staged.cuh"
#include "gemm/syrk_in_slices.cuh"
#include "gemm/syrk_of_small.cuh"
#include "gemm/syrk_tuning.cuh"
#include "gemm/terms.cuh"

namespace shoal {

template <class T> shoal_status syrk_on_tensor_cores(const routine_call *call, const GramProblem &problem) {
    const auto by_cta = [&] {
        if (problem.n.bound <= SyrkInSlices<T>::largest)
            return SyrkInSlices<T>::enqueue(call, problem);
        using Staged = ForLists<GemmStaged<T, tuning::SyrkStagedShape<T>, GramProduct<T>>>;
        static_assert(Staged::shared_bytes <= SHARED_BYTES_FOR_MMA);
        return launch<Staged>(call, problem, problem.batch, Staged::Tiles::per_block(problem),
                              Staged::shared_bytes_for(problem));
    };
    return with_size_class(
        tuning::SyrkMmaClasses<T>{}, problem.n.bound,
        [&](auto tuning) { return launch_over_batch<SyrkByMma<T, decltype(tuning)>>(call, problem); },
        by_cta);
}

template <class T, class Tuning> using SyrkByTiles = GemmByTiles<T, Tuning, GramProduct<T>>;

template <class T> shoal_status syrk_by_tiles(const routine_call *call, const GramProblem &problem) {
    return with_cheapest(
        tuning::SyrkTileShapes<T>{},
        [&](auto tuning) { return SyrkByTiles<T, decltype(tuning)>::cost(problem); },
        [&](auto tuning) {
            using Chosen = SyrkByTiles<T, decltype(tuning)>;
            return launch_over_batch<Chosen>(call, problem, Chosen::Tiles::per_block(problem));
        });
}

template <class T> shoal_status syrk(const routine_call *call, const syrk_problem &problem) {
    const Term a = {problem.a, problem.n, problem.k, problem.trans};
    GramProblem gram = {product_into<T>(problem.c, a, a.adjoint(), problem.batch), problem.uplo};
    gram.alpha = problem.alpha, gram.beta = problem.beta;
    if (problem.uplo == SHOAL_FULL && tuning::is_full_syrk_a_gemm<T>(problem.n.bound))
        return TYPED(gemm_cuda)(call, &gram, nullptr);
    const auto larger = [&] {
        if constexpr (has_mma_kernels) {
            if (call->queue->gpu.fast_fp64_mma)
                return syrk_on_tensor_cores<T>(call, gram);
        }
        return syrk_by_tiles<T>(call, gram);
    };
    return with_size_class(
        tuning::SyrkRowClasses<T>{}, problem.n.bound,
        [&](auto tuning) { return launch_over_batch<SyrkByRows<T, decltype(tuning)>>(call, gram); }, larger);
}

} // namespace shoal

shoal_status TYPED(syrk_cuda)(const routine_call *call, const syrk_problem *problem,
                              const size_rules *rules) {
    return shoal::run_whole_or_in_bins<shoal::syrk<scalar>, &syrk_problem::n, &syrk_problem::k>(
        call, *problem, rules);
}
