// The choice of kernel for orgqr.
#include "geqrf/qr_blocked.cuh"

namespace shoal {

template <class T> shoal_status orgqr(const routine_call *call, const QrProblem &problem) {
    return qr_in_registers_or<OrgqrInRegisters, T>(call, problem, [&] {
        if (has_steps(problem.a))
            return decline_steps();
        return reflect_on_chip_or<T, true>(call, problem,
                                           [&] { return BlockedQr<T>::form_q(call, problem); });
    });
}

} // namespace shoal

shoal_status TYPED(orgqr_cuda)(const routine_call *call, const orgqr_problem *problem,
                               const size_rules *rules) {
    const auto qr =
        shoal::reflectors_in(problem->m, problem->n, problem->k, problem->a, problem->tau, problem->batch);
    return shoal::run_qr<shoal::orgqr<scalar>>(call, qr, rules);
}
