// The choice of kernel for geqrf.
#include "geqrf/geqrf_tuning.cuh"
#include "geqrf/qr_general.cuh"
#include "geqrf/qr_in_registers.cuh"

shoal_status TYPED(geqrf_cuda)(const routine_call *call, const geqrf_problem *problem) {
    using namespace shoal;
    return with_size_class(
        GeqrfClasses<scalar>{}, std::max(problem->m.bound, problem->n.bound),
        [&](auto tuning) {
            return launch_over_batch<GeqrfInRegisters<scalar, decltype(tuning)>>(call, *problem);
        },
        [&] { return launch_cta_per_block<GeqrfGeneral, scalar>(call, *problem); });
}
