// The choice of kernel for gesvd and gepolar.
#include "cuda/size_bins.h"
#include "eigen/gesvd_kernels.cuh"

namespace shoal {
namespace {

using T = scalar;

shoal_status gesvd(const routine_call *call, const gesvd_problem &problem) {
    return with_size_class(
        tuning::GesvdClasses<T>{}, std::max(problem.m.bound, problem.n.bound),
        [&](auto row) { return launch_over_batch<GesvdInThread<T, decltype(row)>>(call, problem); },
        [&] { return GesvdJob<T>::enqueue(call, problem); });
}

} // namespace
} // namespace shoal

shoal_status TYPED(gesvd_cuda)(const routine_call *call, const gesvd_problem *problem,
                               const size_rules *rules) {
    return shoal::run_whole_or_in_bins<shoal::gesvd, &gesvd_problem::m, &gesvd_problem::n>(call, *problem,
                                                                                           rules);
}
