// The kernel for a panel of LU that is too tall to hold on chip.
#pragma once

#include "cuda/launch.cuh"
#include "getrf/lu_problem.cuh"

#include <shoal/device/detail/lu_unblocked.cuh>

namespace shoal {

template <class T> struct LuOfTallPanel : TakesLists {
    using Problem = LuProblem;
    static constexpr int threads = 512, resident_ctas = 0, units_per_cta = 1;
    static constexpr size_t shared_bytes = cta_header_bytes;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const LuPart<T> part(problem, block_in(problem.batch, cta));
        const int info = factor_lu_by_cta(part.a, part.steps(), problem.is_pivoted ? part.pivot_rows : 0,
                                          part.pivots, part.steps_before + 1);
        if (thread_index() == 0)
            part.report(info);
    }
};

} // namespace shoal
