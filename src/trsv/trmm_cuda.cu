// The choice of kernel for trmm.
#include "cuda/size_bins.h"
#include "trsv/trmm_kernels.cuh"

namespace shoal {

template <class T> shoal_status trmm(const routine_call *call, const trmm_problem &problem) {
    const auto by_warps = [&] {
        return launch_over_batch<TrmmByWarps<T>>(call, problem, problem.right_sides.bound);
    };
    if (is_zero<Real<T>>(problem.alpha))
        return has_steps(problem.b) ? decline_steps() : by_warps();
    return with_size_class(
        tuning::TrmmClasses<T>{}, problem.order.bound,
        [&](auto tuning) {
            using Kernel = TrmmByColumns<T, decltype(tuning)>;
            return launch_over_batch<Kernel>(call, problem, Kernel::parts_per_block(problem));
        },
        [&] {
            if (has_steps(problem.a, problem.b))
                return decline_steps();
            using Kernel = TrmmInStrips<T>;
            const StripPlan<T> strips = Kernel::plan(call, problem);
            return strips.fits() ? launch_side_strips<Kernel>(call, strips, problem, problem.right_sides)
                                 : by_warps();
        });
}

} // namespace shoal

shoal_status TYPED(trmm_cuda)(const routine_call *call, const trmm_problem *problem,
                              const size_rules *rules) {
    return shoal::run_whole_or_in_bins<shoal::trmm<scalar>, &trmm_problem::order, &trmm_problem::right_sides>(
        call, *problem, rules);
}
