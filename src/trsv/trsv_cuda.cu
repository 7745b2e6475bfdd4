// The choice of kernel for trsv.
#include "core/launch.cuh"
#include "trsv/trsv_kernels.cuh"
#include "trsv/trsv_tuning.cuh"

namespace shoal {

template <class T, bool Transposed> shoal_status trsv(const routine_call *call, const trsv_problem &problem) {
    return with_size_class(
        TrsvClasses<T>{}, problem.n.bound,
        [&](auto tuning) { return launch<TrsvInRegisters<T, decltype(tuning), Transposed>>(call, problem); },
        [&] { return launch<TrsvGeneral<T, Transposed>>(call, problem); });
}

} // namespace shoal

shoal_status TYPED(trsv_cuda)(const routine_call *call, const trsv_problem *problem) {
    return problem->trans == SHOAL_NO_TRANS ? shoal::trsv<scalar, false>(call, *problem)
                                            : shoal::trsv<scalar, true>(call, *problem);
}
