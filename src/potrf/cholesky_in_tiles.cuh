// The Cholesky family with a CTA for each block, whose triangle is read and written once. cholesky_tile.cuh
// has the algorithm. The tile lies in shared memory, or for a larger block in a slot of scratch.
#pragma once

#include "cuda/slots.cuh"
#include "potrf/cholesky_problem.cuh"
#include "potrf/potrf_tuning.cuh"

#include <shoal/device/detail/cholesky_tile.cuh>
#include <shoal/device/detail/triangle_solve.cuh>

namespace shoal {

template <class T, CholeskyJob Job> struct TiledCholesky {
    static constexpr bool inverts = Job == CholeskyJob::invert;
    using Cholesky = CholeskyTile<T, inverts>;

    static size_t tile_bytes(const CholeskyProblem &problem) {
        const int n = problem.n.bound;
        const int margin = problem.eliminates_all()           ? 0
                           : problem.k.each || problem.n.each ? panel_width - 1
                                                              : Cholesky::margin_for(n, problem.k.bound);
        return Cholesky::bytes(n + margin);
    }

    // Only a tile on chip has right-hand sides, whose room follows it.
    template <bool IsOnChip>
    static SHOAL_DEVICE void run(const CholeskyProblem &problem, int64_t block, char *memory) {
        const Matrix<T> a = problem.lower_at<T>(block);
        if (a.rows == 0 || (Job == CholeskyJob::solve && problem.has_failed(block)))
            return;
        const Cholesky cholesky(a.rows, part_extent_at(problem.k, block), memory);
        const bool solves = IsOnChip && !inverts && problem.nrhs.bound > 0;
        Matrix<T> b = {};
        if (solves || inverts)
            b = inverts ? matrix_at<T>(problem.b, block, problem.is_upper() ? SHOAL_TRANS : SHOAL_NO_TRANS,
                                       a.rows, a.rows)
                        : problem.right_sides_at<T>(block);
        cholesky.tile.template start_load<IsOnChip>(a);
        const TriangleSolver<T> solver(cholesky.tile, memory + Cholesky::bytes(a.rows));
        if (solves)
            solver.start_fetch(b, warp_index());
        wait_for_copies();
        if constexpr (Job == CholeskyJob::solve) {
            sync_cta();
        } else {
            const int info = cholesky.factor();
            if (thread_index() == 0)
                problem.report(block, info);
            if constexpr (!inverts)
                cholesky.tile.store(a);
            if (problem.info && info != 0)
                return;
        }
        if constexpr (inverts)
            cholesky.template store_inverse<Memory::global>(b);
        else if (solves)
            solver.solve(b, problem.is_upper());
    }
};

template <class T, CholeskyJob Job> struct CholeskyOnChip : TakesLists {
    using Problem = CholeskyProblem;
    static constexpr int threads = tuning::most_cholesky_warps * warp_size,
                         resident_ctas = sizeof(T) == 16 ? 2 : 3, units_per_cta = 1;
    static constexpr size_t shared_bytes = SIZE_MAX; // unknown

    // How many CTAs fit on a multiprocessor.
    static int resident(const routine_call *call, const Problem &problem) {
        return problem.n.bound > 1024 ? 0
                                      : resident_by_bytes(call, bytes(problem, tuning::most_cholesky_warps));
    }

    // Blocks that differ in their steps cannot be halved.
    static bool suits(const routine_call *call, const Problem &problem) {
        return resident(call, problem) >= (problem.steps_vary() ? 1 : tuning::fewest_cholesky_tiles(Job));
    }

    static shoal_status enqueue(const routine_call *call, const Problem &problem) {
        const int64_t each = problem.batch.list
                                 ? INT32_MAX
                                 : divide_rounding_up(problem.batch.count, call->queue->gpu.multiprocessors);
        const int warps = tuning::cholesky_warps(
            problem.n.bound, static_cast<int>(std::min<int64_t>(resident(call, problem), each)));
        return launch<CholeskyOnChip>(call, problem, problem.batch, 1, bytes(problem, warps),
                                      warps * warp_size);
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        TiledCholesky<T, Job>::template run<true>(problem, block_in(problem.batch, cta),
                                                  shared_memory<char>());
    }

private:
    static size_t bytes(const Problem &problem, int warps) {
        return TiledCholesky<T, Job>::tile_bytes(problem) +
               TriangleSolver<T>::bytes_per_warp(problem.n.bound) *
                   static_cast<size_t>(std::min(problem.nrhs.bound, warps));
    }
};

template <class T, CholeskyJob Job> struct CholeskyInScratch : SlotKernel {
    struct Problem {
        CholeskyProblem cholesky;
        Slots slots;
    };

    static shoal_status enqueue(const routine_call *call, const CholeskyProblem &problem) {
        return with_slots(call, problem.batch.count, TiledCholesky<T, Job>::tile_bytes(problem), {},
                          [&](const Slots &slots) {
                              return launch_in_slots<CholeskyInScratch>(call, {problem, slots});
                          });
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        problem.slots.for_own_blocks(cta, problem.cholesky.batch, [&](int64_t block, char *memory) {
            TiledCholesky<T, Job>::template run<false>(problem.cholesky, block, memory);
        });
    }
};

} // namespace shoal
