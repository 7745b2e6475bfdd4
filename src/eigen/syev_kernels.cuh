// syev in registers, and syev and sygv by crews. shoal/device/detail has the algorithms.
#pragma once

#include "cuda/warp_tile.cuh"
#include "eigen/by_crews.cuh"
#include "eigen/eigen.h"
#include "potrf/potrf.h"
#include <shoal/device/detail/eigen_by_crew.cuh>
#include <shoal/device/detail/eigen_in_lanes.cuh>
#include <shoal/device/detail/eigen_in_thread.cuh>

namespace shoal {

// The warp moves its blocks through shared memory, so that it reads and writes whole sectors. The vectors
// find their order there too.
template <class T, class Tuning>
struct SyevInRegisters : GroupKernel<Tuning::lanes, Tuning::warps>, BearsLists {
    using Problem = syev_problem;
    using R = Real<T>;
    static constexpr int N = Tuning::size, Lanes = Tuning::lanes;

    struct Tiles {
        typename TileFor<T, N, N, Lanes, 1>::type block;
        VectorTile<R, N, Lanes> values;
    };

    static constexpr size_t shared_bytes = Tuning::warps * sizeof(Tiles);

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const auto group = SyevInRegisters::group_of(cta, problem.batch);
        if (warp_any(group.warp_is_idle))
            return;
        const int n = extent_at(problem.n, group.block);
        const bool is_upper = problem.uplo == SHOAL_UPPER, wants_vectors = problem.job == SHOAL_VECTORS;
        Tiles &tiles = shared_memory<Tiles>()[warp_index()];
        tiles.block.attach(group, matrix_at<T>(problem.a, group.block, n, n));
        tiles.values.attach(group, Matrix<R>{start_at<R>(problem.w, group.block), n, 1, 1, 0});
        sync_warp();
        tiles.block.start_load_as_lower(0, is_upper, Steps(problem.a));
        wait_for_tiles();
        bool succeeds = false;
        if constexpr (Tuning::method == tuning::Method::jacobi) {
            const TinyEigen<T, N> eigen(
                [&](int i, int j) { return conjugate_if(is_upper, tiles.block(group.slot, i, j)); },
                wants_vectors);
            eigen.store(
                n, [&](int place, R value) { tiles.values(group.slot, place, 0) = value; },
                [&](int i, int place, T entry) { tiles.block(group.slot, i, place) = entry; });
            succeeds = !eigen.has_failed;
        } else {
            succeeds = EigenInLanes<T, N, Lanes>::solve(group, &tiles.block(group.slot, 0, 0),
                                                        &tiles.values(group.slot, 0, 0), n, wants_vectors);
        }
        if (problem.info && group.may_store && group.lane == 0)
            problem.info[group.block] = succeeds ? 0 : undecomposed;
        sync_warp();
        tiles.values.store(0, 0);
        if (wants_vectors)
            tiles.block.store(0, 0, Steps(problem.a));
    }
};

template <class T> struct SyevJob : syev_problem {
    using Solver = EigenByCrew<T, CtaBarrier>;
    using Entry = T;
    using Crews = tuning::SyevCrews;

    static shoal_status enqueue(const routine_call *call, const syev_problem &problem) {
        const int n = problem.n.bound;
        return run_by_crews(call, SyevJob{problem},
                            {Crews::size_for(n), Solver::Room::bytes(n), Solver::copy_bytes(n)});
    }

    shoal_status start(const routine_call *call) const {
        const poschur_problem factors = {uplo, n, n, b, nullptr, batch};
        return is_generalised ? TYPED(poschur_cuda)(call, &factors, nullptr) : SHOAL_SUCCESS;
    }

    SHOAL_DEVICE void take(int rank, int size, bool is_alone, int64_t block, bool exists,
                           const CrewMemory &memory) const {
        const int order = exists ? extent_at(n, block) : 0, factor_order = is_generalised ? order : 0;
        const EigenTask<T> task = {stepped_at<T>(a, block, order, order),
                                   matrix_at<const T>(b, block, factor_order, factor_order),
                                   start_at<Real<T>>(w, block), uplo == SHOAL_UPPER, job == SHOAL_VECTORS};
        const int result =
            Solver::solve({rank, size, is_alone ? order : n.bound}, task, is_generalised, memory);
        if (info && exists && rank == 0)
            info[block] = result;
    }
};

} // namespace shoal
