// getrf or geschur of a block, or of a panel of one, with a CTA for each.
#pragma once

#include "getrf/getrf_tuning.cuh"
#include "getrf/strip_lu.cuh"

namespace shoal {

template <class T> struct GetrfInStrips : StripKernel<T> {
    struct Problem {
        LuProblem lu;
        StripShape<T> shape;
    };

    static StripPlan<T> plan(const routine_call *call, const LuProblem &problem) {
        StripNeeds needs = StripLu<T>::needs(problem.m.bound, problem.n.bound, problem.batch.count);
        if (!problem.leaves_schur &&
            std::max(needs.rows, needs.columns) <= scaled_to_card(call, tuning::largest_lu_in_one_strip<T>))
            needs.widest = needs.columns;
        return plan_strips<T>(call, needs, [](const StripShape<T> &shape, int count) {
            return StripLu<T>::extra_bytes(shape, count, 1);
        });
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const StripLu<T> lu(problem.shape, 1);
        const LuPart<T> given(problem.lu, block_in(problem.lu.batch, cta));
        const int first_zero =
            lu.factor(given.a, given.a, given.steps(), problem.lu.is_pivoted, problem.lu.leaves_schur);
        // It is found again, since keeping it would spill.
        const LuPart<T> part(problem.lu, block_in(problem.lu.batch, cta));
        if (thread_index() == 0)
            part.report(first_zero);
        if (!problem.lu.is_pivoted)
            return;
        for (int k = thread_index(); part.pivots && k < part.steps(); k += cta_threads())
            part.pivots[k] = lu.pivots()[k] + part.steps_before;
        if (part.steps() > problem.shape.width)
            lu.put_in_order({given.a.data, part.a.rows, part.steps(), 1, part.a.column_step}, false);
    }
};

} // namespace shoal
