// The choice of kernel for gtsv.
#include "core/launch.cuh"
#include "core/scratch.cuh"
#include "tridiag/gtsv_general.cuh"
#include "tridiag/gtsv_on_chip.cuh"
#include "tridiag/tridiag_tuning.cuh"

namespace shoal {

template <class T> shoal_status gtsv_general(const routine_call *call, const gtsv_problem &problem) {
    const size_t bytes_per_worker = 3 * sizeof(T) * static_cast<size_t>(problem.n.bound);
    const int64_t workers = std::clamp(static_cast<int64_t>(gtsv_scratch_bytes / bytes_per_worker),
                                       int64_t{1}, problem.batch.count);
    return with_scratch(call, bytes_per_worker * static_cast<size_t>(workers), [&](void *scratch) {
        return launch<GtsvGeneral<T>>(call, {problem, static_cast<T *>(scratch), workers},
                                      all_blocks(workers));
    });
}

// False, with nothing launched, if the device lacks the shared memory.
template <class Kernel>
bool launch_if_it_fits(const routine_call *call, const gtsv_problem &problem, shoal_status &status) {
    if (Kernel::shared_bytes > call->queue->gpu.shared_bytes_per_cta)
        return false;
    status = launch<Kernel>(call, problem, problem.batch);
    return true;
}

template <class T> shoal_status gtsv(const routine_call *call, const gtsv_problem &problem) {
    const auto general = [&] { return gtsv_general<T>(call, problem); };
    const bool is_interleaved = lines_interleave(problem.x);
    const int64_t systems_per_multiprocessor = problem.batch.count / call->queue->gpu.multiprocessors;
    if (method_is_sequential(problem.method) &&
        streams_faster(problem.n.bound, is_interleaved, systems_per_multiprocessor))
        return general();
    const auto on_chip = [&](auto tuning) {
        using Tuning = decltype(tuning);
        shoal_status status = SHOAL_SUCCESS;
        const bool is_launched =
            (is_interleaved &&
             launch_if_it_fits<GtsvOnChip<T, Tuning, Tuning::interleaved_threads>>(call, problem, status)) ||
            launch_if_it_fits<GtsvOnChip<T, Tuning, Tuning::threads>>(call, problem, status);
        return is_launched ? status : general();
    };
    return with_size_class(GtsvClasses<T>{}, problem.n.bound, on_chip, general);
}

} // namespace shoal

shoal_status TYPED(gtsv_cuda)(const routine_call *call, const gtsv_problem *problem) {
    return shoal::gtsv<scalar>(call, *problem);
}
