// What geschur needs beyond getrf's kernels.
#pragma once

#include "cuda/launch.cuh"
#include "getrf/lu_problem.cuh"

namespace shoal {

// Fills the Schur complement of a block whose info is not 0 with NaN. A lane looks at each block, and its
// warp helps to fill.
template <class T> struct SpoilSchurComplements : TakesLists, GroupKernel<1, 8> {
    using Problem = LuProblem;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const Group own = group_of(cta, problem.batch);
        if (warp_any(own.warp_is_idle))
            return;
        const unsigned failed = warp_ballot(own.may_store && problem.info[own.block] != 0);
        for (int lane = 0; lane < warp_size && failed >> lane != 0; lane++) {
            const int64_t block = shuffle(own.block, lane);
            const LuPart<T> part(problem, block);
            const Matrix<T> schur =
                with_row_step(part.a, problem.a, SHOAL_NO_TRANS).from(part.pivot_rows, part.pivot_rows);
            for (int column = 0; (failed >> lane & 1) != 0 && column < schur.columns; column++)
                for (int row = lane_index(); row < schur.rows; row += warp_size)
                    schur(row, column) = T(not_a_number<T>());
        }
    }
};

} // namespace shoal
