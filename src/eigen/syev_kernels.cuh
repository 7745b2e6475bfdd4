// syev by a thread for each block, and syev and sygv by crews. shoal/device/detail has the algorithms.
#pragma once

#include "cuda/warp_tile.cuh"
#include "eigen/by_crews.cuh"
#include "eigen/eigen.h"
#include <shoal/device/detail/eigen_by_crew.cuh>

namespace shoal {

// The warp moves its 32 blocks through shared memory, so that it reads and writes whole sectors. The vectors
// find their order there too.
template <class T, class Tuning>
struct SyevInThread : GroupKernel<1, Tuning::warps, Tuning::resident_warps>, BearsLists {
    using Problem = syev_problem;
    using R = Real<T>;
    static constexpr int N = Tuning::size;

    struct Tiles {
        typename TileFor<T, N, N, 1, 1>::type block;
        VectorTile<R, N, 1> values;
    };

    static constexpr size_t shared_bytes = Tuning::warps * sizeof(Tiles);

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const auto group = SyevInThread::group_of(cta, problem.batch);
        if (warp_any(group.warp_is_idle))
            return;
        const int n = extent_at(problem.n, group.block);
        const bool is_upper = problem.uplo == SHOAL_UPPER, wants_vectors = problem.job == SHOAL_VECTORS;
        Tiles &tiles = shared_memory<Tiles>()[warp_index()];
        tiles.block.attach(group, matrix_at<T>(problem.a, group.block, n, n));
        tiles.values.attach(group, Matrix<R>{start_at<R>(problem.w, group.block), n, 1, 1, 0});
        sync_warp();
        tiles.block.start_load_as_lower(0, is_upper);
        wait_for_tiles();
        const TinyEigen<T, N, Tuning::method> eigen(
            [&](int i, int j) { return conjugate_if(is_upper, tiles.block(group.slot, i, j)); },
            wants_vectors);
        eigen.store(
            n, [&](int place, R value) { tiles.values(group.slot, place, 0) = value; },
            [&](int i, int place, T entry) { tiles.block(group.slot, i, place) = entry; });
        if (problem.info && group.may_store)
            problem.info[group.block] = eigen.has_failed ? NO_DECOMPOSITION : 0;
        sync_warp();
        tiles.values.store(0, 0);
        if (wants_vectors)
            tiles.block.store(0, 0);
    }
};

// For sygv, B holds its factor already.
template <class T> struct SyevJob : syev_problem {
    using Solver = EigenByCrew<T, CtaBarrier>;
    static constexpr int resident_ctas = is_complex<T> && !is_single<T> ? 2 : 3;

    static shoal_status enqueue(const routine_call *call, const syev_problem &problem) {
        const int n = problem.n.bound;
        return run_by_crews<T>(call, SyevJob{problem},
                               {std::min(tuning::crew_for(n), most_crew_threads_on_chip),
                                Solver::Room::bytes(n), Solver::copy_bytes(n)});
    }

    SHOAL_DEVICE void take(int rank, int size, bool is_alone, int64_t block, bool exists,
                           const CrewMemory &memory) const {
        const int order = exists ? extent_at(n, block) : 0, factor_order = is_generalised ? order : 0;
        const EigenTask<T> task = {matrix_at<T>(a, block, order, order),
                                   matrix_at<const T>(b, block, factor_order, factor_order),
                                   start_at<Real<T>>(w, block), uplo == SHOAL_UPPER, job == SHOAL_VECTORS};
        const int result =
            Solver::solve({rank, size, is_alone ? order : n.bound}, task, is_generalised, memory);
        if (info && exists && rank == 0)
            info[block] = result;
    }
};

} // namespace shoal
