// geinv and gesv of listed blocks that are too large for strips.
//
// The host cannot count them, so rounds would mostly be empty. Instead each CTA has a slot of scratch for a
// tile, which the careful path borrows, and takes one block after another. lu_tile.cuh has the algorithm.
#pragma once

#include "cuda/slots.cuh"
#include "getrf/lu_careful.h"
#include "getrf/lu_problem.cuh"

#include <shoal/device/detail/lu_tile.cuh>

namespace shoal {

template <class T, LuJob Job> class LuInScratch : public SlotKernel {
    using Tile = LuTile<T, Job, 1>;

public:
    struct Problem {
        LuProblem lu;
        Slots slots;
    };

    static constexpr size_t shared_bytes = Tile::Panel::shared_bytes(threads, threads);

    static shoal_status enqueue(const routine_call *call, const LuProblem &problem) {
        const size_t bytes =
            std::max(LuLayout<T, Job>(problem.m.bound, problem.n.bound, problem.nrhs.bound).bytes(),
                     careful_lu_bytes(problem.n.bound));
        return with_slots(call, problem.batch.count, bytes, {}, [&](const Slots &slots) {
            return launch_in_slots<LuInScratch>(call, {problem, slots});
        });
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t slot) {
        problem.slots.for_own_blocks(slot, problem.lu.batch, [&](int64_t block, char *workspace) {
            const LuPart<T> part(problem.lu, block);
            const int n = part.a.rows;
            const Matrix<T> b = result_at<T>(problem.lu, block, n, inverts);
            const Tile work(n, n, inverts ? 0 : b.columns, workspace);
            const bool keeps = !inverts && problem.lu.keeps_factors;
            // The factors are made again once the careful path has read A. The vote keeps the compiler from
            // copying the loop.
            SHOAL_NO_UNROLL
            for (bool is_solved = false;; is_solved = warp_any(true)) {
                work.template load<false>(part.a, b);
                const bool has_doubts = work.factor({true, part.pivots, 0});
                if (is_solved)
                    return work.tile.store(0, part.a);
                if (!sync_cta_any(has_doubts))
                    break;
                solve_lu_by_cta({part.a, b, part.info, work.first_zero(), inverts}, workspace);
                if (!keeps)
                    return;
            }
            if (thread_index() == 0)
                part.report(work.first_zero());
            if (keeps)
                work.tile.store(0, part.a);
            if constexpr (inverts)
                work.store_inverse(b);
            else if (b.columns > 0)
                work.solve_backwards(b);
        });
    }

private:
    static constexpr bool inverts = Tile::inverts;
};

} // namespace shoal
