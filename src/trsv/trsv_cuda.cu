// The choice of kernel for trsv.
#include "cuda/size_bins.h"
#include "trsv/trsv_kernels.cuh"
#include "trsv/trsv_tuning.cuh"

namespace shoal {

template <class T, bool Transposed>
shoal_status launch_trsv(const routine_call *call, const trsv_problem &problem) {
    return with_size_class(
        std::conditional_t<Transposed, tuning::TransposedTrsvClasses<T>, tuning::TrsvClasses<T>>{},
        problem.n.bound,
        [&](auto tuning) {
            return suits_steps(tuning.lanes, problem.a)
                       ? launch_over_batch<TrsvInRegisters<T, decltype(tuning), Transposed>>(call, problem)
                       : decline_steps();
        },
        [&] {
            return has_steps(problem.a) ? decline_steps()
                                        : launch_over_batch<TrsvGeneral<T, Transposed>>(call, problem);
        });
}

template <class T> shoal_status trsv(const routine_call *call, const trsv_problem &problem) {
    return problem.trans == SHOAL_NO_TRANS ? launch_trsv<T, false>(call, problem)
                                           : launch_trsv<T, true>(call, problem);
}

} // namespace shoal

shoal_status TYPED(trsv_cuda)(const routine_call *call, const trsv_problem *problem,
                              const size_rules *rules) {
    return shoal::run_whole_or_in_bins<shoal::trsv<scalar>, &trsv_problem::n>(call, *problem, rules);
}
