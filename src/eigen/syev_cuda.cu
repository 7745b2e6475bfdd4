// The choice of kernels for syev and sygv.
#include "cuda/size_bins.h"
#include "eigen/syev_kernels.cuh"

namespace shoal {
namespace {

using T = scalar;

shoal_status syev(const routine_call *call, const syev_problem &problem) {
    if (problem.is_generalised)
        return SyevJob<T>::enqueue(call, problem);
    return with_size_class(
        tuning::SyevClasses<T>{}, problem.n.bound,
        [&](auto row) { return launch_over_batch<SyevInRegisters<T, decltype(row)>>(call, problem); },
        [&] { return SyevJob<T>::enqueue(call, problem); });
}

} // namespace
} // namespace shoal

shoal_status TYPED(syev_cuda)(const routine_call *call, const syev_problem *problem,
                              const size_rules *rules) {
    return shoal::run_whole_or_in_bins<shoal::syev, &syev_problem::n>(call, *problem, rules);
}
