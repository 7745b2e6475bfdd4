// The choice of kernel for getrf and getrs.
#include "getrf/getrf_tuning.cuh"
#include "getrf/lu_general.cuh"
#include "getrf/lu_in_registers.cuh"
#include "getrf/lu_in_thread.cuh"
#include "getrf/lu_solve.cuh"

namespace shoal {

template <class T> shoal_status getrf(const routine_call *call, const getrf_problem &problem) {
    return with_size_class(
        GetrfClasses<T>{}, std::max(problem.m.bound, problem.n.bound),
        [&](auto tuning) {
            using Tuning = decltype(tuning);
            return launch_over_batch<
                std::conditional_t<Tuning::size == 2, GetrfInThread<T, Tuning>, GetrfInRegisters<T, Tuning>>>(
                call, problem);
        },
        [&] { return launch_cta_per_block<GetrfGeneral, T>(call, problem); });
}

template <class T, bool Transposed>
shoal_status getrs(const routine_call *call, const getrs_problem &problem) {
    return with_size_class(
        GetrsClasses<T>{}, problem.n.bound,
        [&](auto tuning) {
            return launch_over_batch<GetrsInRegisters<T, decltype(tuning), Transposed>>(call, problem);
        },
        [&] { return launch_over_batch<GetrsGeneral<T, Transposed>>(call, problem, problem.nrhs.bound); });
}

} // namespace shoal

shoal_status TYPED(getrf_cuda)(const routine_call *call, const getrf_problem *problem) {
    return shoal::getrf<scalar>(call, *problem);
}

shoal_status TYPED(getrs_cuda)(const routine_call *call, const getrs_problem *problem) {
    return problem->trans == SHOAL_NO_TRANS ? shoal::getrs<scalar, false>(call, *problem)
                                            : shoal::getrs<scalar, true>(call, *problem);
}
