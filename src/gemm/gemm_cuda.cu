// The choice of kernel for gemm.
#include "common/tuned.h"
#include "cuda/size_bins.h"
#include "gemm/gemm_by_cublas.cuh"
#include "gemm/gemm_by_mma.cuh"
#include "gemm/gemm_by_rows.cuh"
#include "gemm/gemm_by_terms.cuh"
#include "gemm/gemm_by_tiles.cuh"
#include "gemm/gemm_resident.cuh"
#include "gemm/gemm_shared.cuh"
#include "gemm/gemm_staged.cuh"
#include "gemm/gemm_tuning.cuh"

#include <optional>

namespace shoal {

template <class T, class Tuning> using ListedGemmByMma = ForLists<GemmByMma<T, Tuning>>;
template <class T, class Tuning> using PlainGemmByTiles = GemmByTiles<T, Tuning>;
template <class T, class Tuning> using PlainGemmStaged = GemmStaged<T, Tuning>;
template <class T, class Tuning> using ListedGemmStaged = ForLists<GemmStaged<T, Tuning>>;

// Kernel<T, Row> for the row of the table that does the least work on this shape.
template <template <class, class> class Kernel, class T, class Table>
shoal_status launch_cheapest_tiling(const routine_call *call, const gemm_problem &problem, Table table) {
    return with_cheapest(
        table, [&](auto tuning) { return Kernel<T, decltype(tuning)>::cost(problem); },
        [&](auto tuning) {
            using Chosen = Kernel<T, decltype(tuning)>;
            return launch_over_batch<Chosen>(call, problem, Chosen::Tiles::per_block(problem));
        });
}

template <template <class, class> class Kernel, class T, class Table>
shoal_status launch_cheapest_staging(const routine_call *call, const gemm_problem &problem, Table table) {
    return with_cheapest(
        table,
        [&](auto tuning) {
            return Kernel<T, decltype(tuning)>::cost(problem, call->queue->gpu.multiprocessors);
        },
        [&](auto tuning) {
            using Chosen = Kernel<T, decltype(tuning)>;
            static_assert(Chosen::shared_bytes <= SHARED_BYTES_FOR_MMA);
            return launch<Chosen>(call, problem, problem.batch, Chosen::Tiles::per_block(problem),
                                  Chosen::shared_bytes_for(problem));
        });
}

template <class T> using Resident = GemmResident<T, tuning::GemmResidentShape<T>>;

// The products as the resident kernel would take them, if they fill its tiles and rounds well enough to gain.
template <class T>
std::optional<DealtProducts> dealt_if_faster(const routine_call *call, const gemm_problem &problem) {
    if constexpr (has_mma_kernels && !is_complex<T>) {
        static_assert(tuning::fewest_terms_for_resident(false) > Resident<T>::fewest_terms);
        const gpu_properties &gpu = call->queue->gpu;
        const int64_t per_block = Resident<T>::Tiles::per_block(problem), count = problem.batch.count;
        if (problem.k.bound < tuning::fewest_terms_for_resident(!is_zero<T>(problem.beta)) ||
            problem.k.varies || problem.batch.list || per_block == 0 ||
            count > DealtProducts::most_tiles / per_block || !gpu.fast_fp64_mma ||
            Resident<T>::shared_bytes > gpu.shared_bytes_per_cta)
            return std::nullopt;
        const DealtProducts dealt(problem, static_cast<int>(per_block * count), gpu.multiprocessors);
        const double staged_cost = lowest_cost(tuning::GemmStagedShapes<T>{}, [&](auto tuning) {
            return GemmStaged<T, decltype(tuning)>::cost(problem, gpu.multiprocessors);
        });
        if (dealt.rounds() * Resident<T>::tile_cost(problem) <= staged_cost)
            return dealt;
    }
    return std::nullopt;
}

template <class T, class Larger>
shoal_status gemm_by_rows_or(const routine_call *call, const gemm_problem &problem, Larger larger) {
    return with_size_class(
        tuning::GemmRowClasses<T>{}, std::max({problem.m.bound, problem.n.bound, problem.k.bound}),
        [&](auto tuning) {
            using Kernel = GemmByRows<T, decltype(tuning)>;
            static_assert(Kernel::shared_bytes <= size_t{64} * 1024);
            return suits_steps(tuning.lanes, problem.a, problem.b, problem.c)
                       ? launch<Kernel>(call, problem, problem.batch, 1, Kernel::shared_bytes_for(problem))
                       : decline_steps();
        },
        larger);
}

template <class T> shoal_status gemm_block_by_block(const routine_call *call, const gemm_problem &problem) {
    if constexpr (has_mma_kernels && !is_complex<T>) {
        if (const auto dealt = dealt_if_faster<T>(call, problem))
            return launch<Resident<T>>(call, *dealt, all_blocks(dealt->ctas));
    }
    const int size = std::max({problem.m.bound, problem.n.bound, problem.k.bound});
    if constexpr (has_mma_kernels && std::is_same_v<T, double>) {
        const int m = problem.m.bound, n = problem.n.bound, k = problem.k.bound;
        const bool may_choose = call->queue->gpu.fast_fp64_mma && !problem.batch.list && !problem.is_step;
        if (may_choose && tuning::is_short_sum(m, n, k))
            return launch_cheapest_tiling<GemmByMma, T>(call, problem, tuning::ShortSumShapes{});
        if (may_choose &&
            tuning::leaves_warps_idle(m, n, k, problem.batch.count, call->queue->gpu.multiprocessors))
            return launch_cheapest_tiling<GemmByMma, T>(call, problem, tuning::SmallestTileShapes{});
        if (may_choose && tuning::is_thin_product(m, n, k))
            return launch_cheapest_tiling<GemmByMma, T>(call, problem, tuning::ThinShapes{});
    }
    const bool stages = call->queue->gpu.fast_fp64_mma &&
                        tuning::staging_pays<T>(problem.m.bound, problem.n.bound, problem.k.bound);
    if constexpr (has_mma_kernels) {
        if (stages && !problem.batch.list)
            return launch_cheapest_staging<PlainGemmStaged, T>(call, problem, tuning::GemmStagedShapes<T>{});
    }
    if constexpr (suits_mma<T>) {
        if (stages && size > tuning::largest_listed_mma_size)
            return launch_cheapest_staging<ListedGemmStaged, T>(call, problem,
                                                                tuning::GemmListedStagedShapes<T>{});
        if (call->queue->gpu.fast_fp64_mma && size >= tuning::smallest_mma_size)
            return problem.batch.list
                       ? launch_cheapest_tiling<ListedGemmByMma, T>(call, problem,
                                                                    tuning::GemmListedMmaShapes<T>{})
                       : launch_cheapest_tiling<GemmByMma, T>(call, problem, tuning::GemmMmaShapes<T>{});
    }
    return gemm_by_rows_or<T>(call, problem, [&] {
        return launch_cheapest_tiling<PlainGemmByTiles, T>(call, problem, tuning::GemmTileShapes<T>{});
    });
}

template <class T, bool UsesMma>
shoal_status gemm_with_shared(const routine_call *call, SharedProducts shared) {
    const auto otherwise = [&] { return gemm_block_by_block<T>(call, shared.products); };
    const auto on_chip = [&](auto tuning) {
        using Kernel = GemmShared<T, decltype(tuning), UsesMma>;
        const size_t bytes =
            Kernel::shared_bytes * static_cast<size_t>(divide_rounding_up(int64_t{shared.rows()}, 8));
        if (bytes > call->queue->gpu.shared_bytes_per_cta)
            return otherwise();
        shared.ctas = std::min(
            divide_rounding_up(shared.products.batch.count * shared.columns(), Kernel::warps * Kernel::width),
            int64_t{call->queue->gpu.multiprocessors} * tuning::shared_ctas_per_multiprocessor);
        return launch<Kernel>(call, shared, all_blocks(shared.ctas), 1, bytes);
    };
    return with_size_class(tuning::GemmSharedClasses<T, UsesMma>{}, shared.products.k.bound, on_chip,
                           otherwise);
}

// Whether the blocks of B and of C each continue one matrix, to the right.
static bool is_one_wide_product(const gemm_problem &problem) {
    const int64_t n = problem.n.bound;
    return problem.transb == SHOAL_NO_TRANS && problem.batch.count <= INT32_MAX / n &&
           problem.b.starts.stride == n * problem.b.ld.bound &&
           problem.c.starts.stride == n * problem.c.ld.bound;
}

template <class T> shoal_status gemm(const routine_call *call, const gemm_problem &problem) {
    const int m = problem.m.bound, n = problem.n.bound, k = problem.k.bound;
    if (has_steps(problem.a, problem.b, problem.c))
        return gemm_by_rows_or<T>(call, problem, decline_steps);
    using ByOwnTiles = GemmByOwnTiles<T, tuning::OwnTileTuning>;
    if (problem.batch.list && problem.m.varies &&
        ByOwnTiles::Tiles::per_block(problem) > tuning::most_tiles_by_bounds) {
        const int ctas_per_block = 2 * call->queue->gpu.multiprocessors;
        return launch_over_batch<ByOwnTiles>(call, {problem, ctas_per_block}, ctas_per_block);
    }
    if (!problem.batch.list &&
        tuning::splitting_sums_pays<T>(m, n, k, problem.batch.count, call->queue->gpu.multiprocessors))
        return GemmByTerms<T>::enqueue(call, problem);
    const auto is_shared = [&](const matrix_operand &input) {
        return is_shared_by(input.starts, problem.batch) && k > 0;
    };
    if (!is_single<T> && is_shared(problem.a) && std::min(m, k) > tuning::widest_kept_operand &&
        is_one_wide_product(problem)) {
        gemm_problem wide = problem;
        wide.n.bound *= static_cast<int>(problem.batch.count), wide.batch.count = 1;
        return gemm<T>(call, wide);
    }
    if (is_shared(problem.a) || is_shared(problem.b)) {
        const SharedProducts shared = {problem, !is_shared(problem.a), 0};
        if (tuning::sharing_pays(shared.rows(), k)) {
            if constexpr (suits_mma<T>) {
                if (call->queue->gpu.fast_fp64_mma)
                    return gemm_with_shared<T, true>(call, shared);
            }
            return gemm_with_shared<T, false>(call, shared);
        }
    }
    // Misaligned blocks are rare, and this kernel costs the least when it finds none.
    const auto misaligned = [&](const gemm_problem &part) {
        return launch_cheapest_tiling<PlainGemmByTiles, T>(call, part, tuning::GemmTileShapes<T>{});
    };
    // In single precision the resident kernel has tensor cores, and cuBLAS has not.
    const bool prefers_cublas =
        tuning::cublas_is_faster<T>(m, n, k, problem.batch.count, problem.c.starts.is_pointer_array,
                                    has_mma_kernels && call->queue->gpu.fast_fp64_mma) &&
        !(is_single<T> && dealt_if_faster<T>(call, problem));
    const CublasRoute<T> cublas(problem);
    return prefers_cublas && cublas.is_open(call) ? cublas.run(call, misaligned)
                                                  : gemm_block_by_block<T>(call, problem);
}

} // namespace shoal

shoal_status TYPED(gemm_cuda)(const routine_call *call, const gemm_problem *problem,
                              const size_rules *rules) {
    return shoal::run_whole_or_in_bins<shoal::tuned_or<TUNED_GEMM, shoal::gemm<scalar>>, &gemm_problem::m,
                                       &gemm_problem::n, &gemm_problem::k>(call, *problem, rules);
}
