// The choice of kernel for gtsv.
#include "common/tuned.h"
#include "cuda/size_bins.h"
#include "tridiag/on_chip_launch.cuh"
#include "tridiag/partitioning.cuh"
#include "tridiag/team_solvers.cuh"

// NOLINTBEGIN(misc-no-recursion): a solve in pieces comes back here for its separators
namespace shoal {

template <class T, class Solver, int Systems>
Attempt try_plain_or_periodic(const routine_call *call, const gtsv_problem &problem) {
    return problem.is_periodic ? try_on_chip<T, Solver, Rows::periodic, std::min(Systems, 2)>(call, problem)
                               : try_on_chip<T, Solver, Rows::whole, Systems>(call, problem);
}

template <class T, bool SharesMatrix>
Attempt try_cyclic_reduction(const routine_call *call, const gtsv_problem &problem) {
    using Tuning = GtsvTuning<T>;
    const auto with_class = [&](auto row) {
        using Row = std::conditional_t<SharesMatrix &&decltype(row)::shared_sides == 0,
                                       typename Tuning::Middle, decltype(row)>;
        constexpr int systems = SharesMatrix ? Row::shared_sides : 1;
        return try_plain_or_periodic<T, ByCyclicReduction<Row::chunk, Row::threads>, systems>(call, problem);
    };
    if (problem.n.bound <= Tuning::longest_short)
        return with_class(typename Tuning::Short{});
    if (problem.n.bound <= Tuning::longest_middle(systems_interleave(problem), SharesMatrix))
        return with_class(typename Tuning::Middle{});
    return with_class(typename Tuning::Long{});
}

template <class T>
shoal_status gtsv_by_cyclic_reduction(const routine_call *call, const gtsv_problem &problem) {
    using Row = typename GtsvTuning<T>::Middle;
    const gpu_properties &gpu = call->queue->gpu;
    const bool is_shared = is_shared_by(problem.diagonal.starts, problem.batch);
    if (problem.method == SHOAL_GTSV_AUTO && !problem.is_periodic && !is_shared &&
        systems_interleave(problem) && GtsvTuning<T>::always_streams(problem, gpu))
        return gtsv_streamed<T>(call, problem);
    Attempt status;
    if (is_shared && GtsvTuning<T>::shares_matrix_in_teams(problem, gpu))
        status = try_cyclic_reduction<T, true>(call, problem);
    if (!status)
        status = try_cyclic_reduction<T, false>(call, problem);
    return status ? *status : gtsv_in_pieces<T, ByCyclicReduction<Row::chunk, Row::threads>>(call, problem);
}

template <class T> shoal_status gtsv_by_other_methods(const routine_call *call, const gtsv_problem &problem) {
    using Row = typename GtsvTuning<T>::Short;
    using Solver = ByOtherMethods<Row::chunk, Row::threads>;
    Attempt status;
    if (problem.method != SHOAL_GTSV_THOMAS || problem.n.bound <= GtsvTuning<T>::longest_relay)
        status = try_plain_or_periodic<T, Solver, 1>(call, problem);
    return status ? *status : gtsv_in_pieces<T, Solver>(call, problem);
}

template <class T> shoal_status gtsv_in_order(const routine_call *call, const gtsv_problem &problem) {
    Attempt status;
    if (!GtsvTuning<T>::streams_faster(problem.n.bound, lines_interleave(problem.x),
                                       problem.batch.count / call->queue->gpu.multiprocessors))
        status = try_cyclic_reduction<T, false>(call, problem);
    return status ? *status : gtsv_streamed<T>(call, problem);
}

template <class T> shoal_status gtsv(const routine_call *call, const gtsv_problem &problem) {
    if (problem.n.bound == 0)
        return shoal_gpu_zero(call, problem.info, sizeof(int) * static_cast<size_t>(problem.batch.count));
    if (are_few(call, problem.batch, problem.n.bound) && problem.n.bound <= GtsvTuning<T>::tiny_steps &&
        !problem.is_periodic && (problem.method == SHOAL_GTSV_AUTO || method_is_sequential(problem.method)))
        return gtsv_in_one_segment<T>(call, problem);
    if (method_is_sequential(problem.method) && is_eliminated_in_order(problem))
        return gtsv_in_order<T>(call, problem);
    switch (problem.method) {
    case SHOAL_GTSV_PIVOT:
        return TreeSolve<T>::enqueue(call, problem);
    case SHOAL_GTSV_THOMAS:
    case SHOAL_GTSV_PCR:
    case SHOAL_GTSV_RD:
        return gtsv_by_other_methods<T>(call, problem);
    default:
        return gtsv_by_cyclic_reduction<T>(call, problem);
    }
}

} // namespace shoal
// NOLINTEND(misc-no-recursion)

shoal_status TYPED(gtsv_cuda)(const routine_call *call, const gtsv_problem *problem,
                              const size_rules *rules) {
    return shoal::run_whole_or_in_bins<shoal::tuned_or<TUNED_GTSV, shoal::gtsv<scalar>>, &gtsv_problem::n>(
        call, *problem, rules);
}
