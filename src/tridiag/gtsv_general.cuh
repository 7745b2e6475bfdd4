// Tridiagonal systems of any length: a thread eliminates each, and keeps U in scratch memory. Scratch is
// interleaved between the threads, and a thread reuses its part for one system after another.
#pragma once

#include "core/view.cuh"
#include "tridiag/elimination.cuh"
#include "tridiag/tridiag.h"

namespace shoal {

template <class T> struct GtsvGeneral {
    struct Problem {
        gtsv_problem systems;
        T *scratch; // 3 * n entries for each worker
        int64_t workers;
    };

    // Single warps spread over the multiprocessors even in a small batch.
    static constexpr int threads = warp_size, resident_ctas = 0, units_per_cta = threads;
    static constexpr size_t shared_bytes = 0;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const gtsv_problem &systems = problem.systems;
        const int64_t worker = cta * threads + thread_index();
        for (int64_t index = worker; worker < problem.workers && index < count_of(systems.batch);
             index += problem.workers) {
            const int64_t block = block_in(systems.batch, index);
            const int n = extent_at(systems.n, block);
            const Vector<T> x = vector_at<T>(systems.x, block, n);
            const auto scratch = [&](int band) {
                return Vector<T>{problem.scratch + band * problem.workers + worker, n, 3 * problem.workers};
            };
            const int info =
                Elimination<T, Vector<const T>, Vector<T>, 4>{n,
                                                              method_may_pivot(systems.method),
                                                              vector_at<const T>(systems.lower, block, n),
                                                              vector_at<const T>(systems.diagonal, block, n),
                                                              vector_at<const T>(systems.upper, block, n),
                                                              x,
                                                              scratch(0),
                                                              scratch(1),
                                                              scratch(2)}
                    .solve();
            for (int i = 0; info != 0 && i < n; i++)
                x[i] = T(not_a_number<T>);
            if (systems.info)
                systems.info[block] = info;
        }
    }
};

} // namespace shoal
