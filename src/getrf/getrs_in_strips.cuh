// getrs with a CTA for each strip of right-hand sides, which it reads and writes once.
#pragma once

#include "cuda/side_strips.cuh"
#include "getrf/interchange.cuh"
#include "getrf/strip_interchange.cuh"
#include "trsv/strip_solve.cuh"

namespace shoal {

template <class T> struct GetrsInStrips : SideStripKernel<T, getrs_problem> {
    using typename SideStripKernel<T, getrs_problem>::Problem;

    static StripPlan<T> plan(const routine_call *call, const getrs_problem &problem) {
        StripNeeds needs = {problem.n.bound, problem.nrhs.bound};
        needs.blocks = problem.batch.count;
        return plan_strips<T>(call, needs, [](const StripShape<T> &shape, int) {
            return sizeof(StripSolver<T>) + sizeof(int) * static_cast<size_t>(shape.rows);
        });
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const getrs_problem &getrs = problem.call;
        const typename GetrsInStrips::Share share(problem, cta);
        const int64_t block = share.block;
        const int n = extent_at(getrs.n, block);
        const Matrix<T> b = share.of(matrix_at<T>(getrs.b, block, n, extent_at(getrs.nrhs, block)));
        if (n == 0 || b.columns == 0 || (getrs.is_solved && load_input(getrs.is_solved + block) != 0))
            return;
        const Strip<T> strip = problem.shape.strip(n, b.columns);
        strip.template start_load<true>(0, strip.columns, b);
        const int *const given = pivots_at(getrs.pivots, block);
        int *const pivots = problem.shape.template beyond<int>(sizeof(StripSolver<T>));
        bool has_bad_pivot = false;
        for (int k = thread_index(); given && k < n; k += cta_threads()) {
            pivots[k] = load_input(given + k);
            has_bad_pivot |= is_bad_pivot(pivots[k], k, n);
        }
        wait_for_copies();
        if (sync_cta_any(has_bad_pivot))
            return refuse_pivots(getrs.report, block, given, b);

        const bool is_transposed = getrs.trans != SHOAL_NO_TRANS;
        const Matrix<T> a = matrix_at<T>(getrs.a, block, getrs.trans, n, n);
        SHOAL_NO_UNROLL
        for (int stage = 0; stage < 3; stage++) {
            const bool is_lower = stage == (is_transposed ? 0 : 1);
            if (stage != (is_transposed ? 2 : 0)) {
                problem.shape.template beyond<StripSolver<T>>()->divide(
                    strip, {a, is_lower != is_transposed, getrs.trans == SHOAL_CONJ_TRANS}, is_lower);
            } else if (given) {
                if (warp_uniform(warp_index()) == 0)
                    Interchanges{pivots, 0, n, is_transposed}.apply(strip.entries, b.columns, strip.ld);
                sync_cta();
            }
        }
        strip.store(0, b);
    }
};

} // namespace shoal
