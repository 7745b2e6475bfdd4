// potrs where the factor stays in global memory: for many right-hand sides, or a block too large for a tile.
#pragma once

#include "cuda/side_strips.cuh"
#include "potrf/cholesky_problem.cuh"
#include "trsv/strip_solve.cuh"

#include <shoal/device/detail/substitute.cuh>

namespace shoal {

// A CTA for each strip of right-hand sides, which it reads and writes once.
template <class T> struct PotrsInStrips : SideStripKernel<T, CholeskyProblem> {
    using typename SideStripKernel<T, CholeskyProblem>::Problem;

    static StripPlan<T> plan(const routine_call *call, const CholeskyProblem &problem) {
        StripNeeds needs = {problem.n.bound, problem.nrhs.bound};
        needs.blocks = problem.batch.count;
        return plan_strips<T>(call, needs, [](const StripShape<T> &, int) { return sizeof(StripSolver<T>); });
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const CholeskyProblem &potrs = problem.call;
        const typename PotrsInStrips::Share share(problem, cta);
        const int64_t block = share.block;
        const Matrix<T> b = share.of(potrs.right_sides_at<T>(block));
        if (b.rows == 0 || b.columns == 0 || potrs.has_failed(block))
            return;
        const Strip<T> strip = problem.shape.strip(b.rows, b.columns);
        strip.template start_load<true>(0, strip.columns, b);
        Matrix<T> factor = potrs.lower_at<T>(block);
        strip.expect_slab(factor);
        wait_for_copies();
        sync_cta();
        SHOAL_NO_UNROLL
        for (int stage = 0; stage < 2; stage++, factor = factor.transposed())
            problem.shape.template beyond<StripSolver<T>>()->divide(
                strip, {factor, false, potrs.is_upper() == (stage == 0)}, stage == 0);
        strip.store(0, b);
    }
};

// A warp for each right-hand side, at any size.
template <class T> struct PotrsByWarps : TakesLists, GroupKernel<warp_size, 2> {
    using Problem = CholeskyProblem;
    using Crossing = typename WarpRows<T>::Crossing;
    static constexpr size_t shared_bytes = warps * sizeof(Crossing);

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        int64_t column = 0;
        const Group warp = group_of(cta, problem.batch, problem.nrhs.bound, column);
        const Matrix<T> b = problem.right_sides_at<T>(warp.block);
        if (warp.warp_is_idle || column >= b.columns || problem.has_failed(warp.block))
            return;
        Matrix<const T> factor = problem.lower_at<const T>(warp.block);
        Vector<T> x = column_of(b, static_cast<int>(column));
        SHOAL_NO_UNROLL
        for (int stage = 0; stage < 2; stage++, factor = factor.transposed().reversed(), x = x.reversed()) {
            // The stage with the adjoint of what is stored is also the one whose rows are contiguous.
            if (problem.is_upper() == (stage == 0))
                substitute_along_rows(warp, factor, true, false, x, shared_memory<Crossing>()[warp_index()]);
            else
                substitute_down_columns(warp, factor, false, false, x);
        }
    }
};

} // namespace shoal
