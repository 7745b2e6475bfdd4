// The choice of kernels for syev and sygv.
#include "cuda/size_bins.h"
#include "eigen/syev_kernels.cuh"
#include "potrf/potrf.h"

namespace shoal {
namespace {

using T = scalar;

shoal_status syev(const routine_call *call, const syev_problem &problem) {
    return with_size_class(
        tuning::SyevClasses<T>{}, problem.n.bound,
        [&](auto row) { return launch_over_batch<SyevInRegisters<T, decltype(row)>>(call, problem); },
        [&] { return SyevJob<T>::enqueue(call, problem); });
}

shoal_status sygv(const routine_call *call, const syev_problem &problem) {
    const poschur_problem factors = {problem.uplo, problem.n, problem.n, problem.b, nullptr, problem.batch};
    const shoal_status status = TYPED(poschur_cuda)(call, &factors, nullptr);
    return status ? status : SyevJob<T>::enqueue(call, problem);
}

} // namespace
} // namespace shoal

shoal_status TYPED(syev_cuda)(const routine_call *call, const syev_problem *problem,
                              const size_rules *rules) {
    return problem->is_generalised
               ? shoal::run_whole_or_in_bins<shoal::sygv, &syev_problem::n>(call, *problem, rules)
               : shoal::run_whole_or_in_bins<shoal::syev, &syev_problem::n>(call, *problem, rules);
}
