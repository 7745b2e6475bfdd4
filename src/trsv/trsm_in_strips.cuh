// trsm with a CTA for each strip of right-hand sides.
#pragma once

#include "cuda/side_strips.cuh"
#include "trsv/strip_solve.cuh"
#include "trsv/trsm_system.cuh"

namespace shoal {

template <class T> struct TrsmInStrips : SideStripKernel<T, trsm_problem> {
    using typename SideStripKernel<T, trsm_problem>::Problem;

    static StripPlan<T> plan(const routine_call *call, const trsm_problem &problem) {
        StripNeeds needs = {problem.order.bound, problem.right_sides.bound};
        needs.blocks = problem.batch.count;
        return plan_strips<T>(call, needs, [](const StripShape<T> &, int) { return sizeof(StripSolver<T>); });
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const trsm_problem &trsm = problem.call;
        const typename TrsmInStrips::Share share(problem, cta);
        const int64_t block = share.block;
        const TrsmSystem<T, T> system(trsm, block);
        const Matrix<T> x = share.of(system.x);
        if (x.rows == 0 || x.columns == 0)
            return;
        const Strip<T> strip = problem.shape.strip(x.rows, x.columns);
        strip.start_fill(x);
        strip.expect_slab(system.a);
        wait_for_copies();
        sync_cta();
        if (const T alpha = bits_as<T>(trsm.alpha); alpha != T(1)) {
            for (int row = warp_index(); lane_index() < x.columns && row < x.rows;
                 row += cta_threads() / warp_size)
                *strip.at(row, lane_index()) *= alpha;
            sync_cta();
        }
        problem.shape.template beyond<StripSolver<T>>()->solve(
            strip, {system.a, trsm.diag == SHOAL_UNIT, trsm.trans == SHOAL_CONJ_TRANS});
        strip.drain(x);
    }
};

} // namespace shoal
