// Kernels with a CTA for each strip of a block's right-hand sides.
#pragma once

#include "cuda/strip_plan.cuh"

namespace shoal {

// Call is the routine's own problem.
template <class T, class Call> struct SideStripKernel : StripKernel<T> {
    struct Problem {
        Call call;
        StripShape<T> shape;
        int strips_per_block;
    };

    // A CTA's part of the work.
    struct Share {
        int64_t block;
        int first_side, width;

        SHOAL_DEVICE Share(const Problem &problem, int64_t cta) : width(problem.shape.width) {
            int64_t part = 0;
            block = block_in(problem.call.batch, divide(cta, problem.strips_per_block, part));
            first_side = static_cast<int>(part) * width;
        }

        SHOAL_DEVICE Matrix<T> of(const Matrix<T> &sides) const {
            Matrix<T> own = sides.from(0, first_side);
            own.columns = smaller(own.columns, width);
            return own;
        }
    };
};

template <class Kernel, class T, class Call>
shoal_status launch_side_strips(const routine_call *call, const StripPlan<T> &plan, const Call &problem,
                                const extent &sides) {
    const int strips = divide_rounding_up(sides.bound, plan.shape.width);
    return launch_strips<Kernel>(call, plan, {problem, plan.shape, strips}, problem.batch, strips);
}

} // namespace shoal
