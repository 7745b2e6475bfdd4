// The choice of kernel for poinv.
#include "potrf/cholesky_launch.cuh"

namespace shoal {

template <class T> shoal_status poinv(const routine_call *call, const CholeskyProblem &problem) {
    return cholesky_on_chip_or<T, CholeskyJob::invert>(
        call, problem, [&] { return CholeskyInScratch<T, CholeskyJob::invert>::enqueue(call, problem); });
}

} // namespace shoal

shoal_status TYPED(poinv_cuda)(const routine_call *call, const poinv_problem *problem,
                               const size_rules *rules) {
    return shoal::run_cholesky<shoal::poinv<scalar>>(call,
                                                     {problem->uplo,
                                                      problem->n,
                                                      problem->n,
                                                      {},
                                                      problem->a,
                                                      problem->inverse,
                                                      problem->info,
                                                      problem->batch},
                                                     rules);
}
