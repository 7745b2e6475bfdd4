// The choice of kernel for geqrf.
#include "geqrf/qr_blocked.cuh"

namespace shoal {

template <class T> shoal_status geqrf(const routine_call *call, const QrProblem &problem) {
    return qr_in_registers_or<GeqrfInRegisters, T>(call, problem, [&] {
        return in_tiles_or<GeqrfOnChip<T>>(call, problem,
                                           [&] { return BlockedQr<T>::factor(call, problem); });
    });
}

template shoal_status geqrf<scalar>(const routine_call *, const QrProblem &);

} // namespace shoal

shoal_status TYPED(geqrf_cuda)(const routine_call *call, const geqrf_problem *problem,
                               const size_rules *rules) {
    const auto qr =
        shoal::reflectors_in(problem->m, problem->n, problem->n, problem->a, problem->tau, problem->batch);
    return shoal::run_qr<shoal::geqrf<scalar>>(call, qr, rules);
}
