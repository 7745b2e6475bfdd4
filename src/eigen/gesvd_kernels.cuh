// gesvd and gepolar, by a thread or by a crew for each block. shoal/device/detail has the algorithms.
#pragma once

#include "cuda/warp_tile.cuh"
#include "eigen/by_crews.cuh"
#include "eigen/eigen.h"
#include <shoal/device/detail/svd_by_crew.cuh>
#include <shoal/device/detail/svd_in_thread.cuh>

namespace shoal {

SHOAL_SHARED_CODE SvdJob job_of(const gesvd_problem &problem) {
    return problem.is_polar ? SvdJob::polar : problem.job == SHOAL_VECTORS ? SvdJob::vectors : SvdJob::values;
}

template <class T>
SHOAL_DEVICE SvdTask<T> svd_task_at(const gesvd_problem &problem, int64_t block, bool exists) {
    const int m = exists ? extent_at(problem.m, block) : 0, n = exists ? extent_at(problem.n, block) : 0;
    const int k = smaller(m, n);
    return {stepped_at<const T>(problem.a, block, m, n), job_of(problem), start_at<Real<T>>(problem.s, block),
            stepped_at<T>(problem.u, block, m, k),
            stepped_at<T>(problem.is_polar ? problem.p : problem.vt, block,
                          problem.is_polar && !problem.has_p ? 0 : k, n)};
}

// The warp moves its 32 blocks through shared memory, so that it reads and writes whole sectors. A wide block
// is transposed there.
template <class T, class Tuning> struct GesvdInThread : GroupKernel<1, Tuning::warps>, BearsLists {
    using Problem = gesvd_problem;
    using R = Real<T>;
    static constexpr int N = Tuning::size;
    using Svd = TinySvd<T, N>;
    using Tile = typename TileFor<T, N, N, 1, 1>::type;

    // A comes through the first, which then takes U. The second takes VT or P.
    struct Tiles {
        Tile first, second;
        VectorTile<R, N, 1> values;
    };

    static constexpr size_t shared_bytes = Tuning::warps * sizeof(Tiles);

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const auto group = GesvdInThread::group_of(cta, problem.batch);
        if (warp_any(group.warp_is_idle))
            return;
        const SvdTask<T> task = svd_task_at<T>(problem, group.block, true);
        const bool is_wide = task.a.rows < task.a.columns;
        Tiles &tiles = shared_memory<Tiles>()[warp_index()];
        tiles.first.attach(group, task.a), tiles.second.attach(group, task.second);
        tiles.values.attach(group, Matrix<R>{task.values, task.u.columns, 1, 1, 0});
        sync_warp();
        tiles.first.start_load(0, 0, Steps(problem.a));
        wait_for_tiles();
        tiles.first.attach(group, task.u);
        const auto entry = [&](Tile &tile, int i, int j) -> T & {
            return tile(group.slot, is_wide ? j : i, is_wide ? i : j);
        };
        const Svd svd([&](int i, int j) { return entry(tiles.first, i, j); },
                      larger(task.a.rows, task.a.columns), task.job != SvdJob::values);
        if (task.job == SvdJob::polar)
            Svd::for_each([&](int i, int j) {
                tiles.first(group.slot, i, j) = svd.polar_u(i, j);
                tiles.second(group.slot, i, j) = svd.polar_p(i, j);
            });
        if (task.job == SvdJob::vectors)
            Svd::for_each([&](int i, int k) {
                entry(is_wide ? tiles.second : tiles.first, i, k) = svd.left(i, k);
                entry(is_wide ? tiles.first : tiles.second, k, i) = svd.right(i, k);
            });
        unrolled<0, N>([&](int k) { tiles.values(group.slot, k, 0) = svd.value(k); });
        if (problem.info && group.may_store)
            problem.info[group.block] = svd.has_failed ? undecomposed : 0;
        sync_warp();
        if (task.job != SvdJob::polar)
            tiles.values.store(0, 0);
        if (task.job != SvdJob::values)
            tiles.first.store(0, 0, Steps(problem.u)),
                tiles.second.store(0, 0, Steps(problem.is_polar ? problem.p : problem.vt));
    }
};

template <class T> struct GesvdJob : gesvd_problem {
    using Solver = SvdByCrew<T, CtaBarrier>;
    using Entry = T;
    using Crews = tuning::GesvdCrews<T>;

    int parts; // that share a column

    static shoal_status enqueue(const routine_call *call, const gesvd_problem &problem) {
        const int longer = std::max(problem.m.bound, problem.n.bound),
                  shorter = std::min(problem.m.bound, problem.n.bound);
        const SvdJob job = job_of(problem);
        int size = Crews::size_for(longer), parts = 1;
        while (size >= warp_size && parts < warp_size && 2 * parts <= size / shorter)
            parts *= 2;
        if (parts > 1)
            size = divide_rounding_up(size, warp_size) * warp_size;
        const auto needs = [&] {
            return CrewNeeds{size, Solver::Room::bytes(shorter),
                             Solver::copy_bytes(longer, shorter, job, parts)};
        };
        if (!needs().fit_on_chip(call))
            parts = std::max(parts, tuning::fewest_parts_in_scratch), size = Crews::most_threads;
        return run_by_crews(call, GesvdJob{problem, parts}, needs());
    }

    static shoal_status start(const routine_call * /*call*/) { return SHOAL_SUCCESS; }

    SHOAL_DEVICE void take(int rank, int size, bool is_alone, int64_t block, bool exists,
                           const CrewMemory &memory) const {
        const SvdTask<T> task = svd_task_at<T>(*this, block, exists);
        const int steps = is_alone ? task.u.columns : smaller(m.bound, n.bound);
        const int result = Solver::solve({rank, size, steps}, {parts, rank & (parts - 1)}, task, memory);
        if (info && exists && rank == 0)
            info[block] = result;
    }
};

} // namespace shoal
