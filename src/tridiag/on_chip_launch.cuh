// Launching the kernel that keeps whole systems on chip, and the pivoting that it leaves for later.
#pragma once

#include "tridiag/gtsv_on_chip.cuh"
#include "tridiag/guard_round.cuh"
#include "tridiag/pivoting.cuh"
#include "tridiag/team_launch.cuh"

#include <optional>

namespace shoal {

// Nothing, with nothing launched, if the systems are too long for the chip.
using Attempt = std::optional<shoal_status>;

template <class T, class Solver, Rows Kind, int Systems>
Attempt try_on_chip(const routine_call *call, const gtsv_problem &problem) {
    using Kernel = GtsvOnChip<T, Solver, Kind, Systems>;
    const gpu_properties &gpu = call->queue->gpu;
    const TeamLaunch<T, Kernel> teams(call, problem, problem.n.bound, problem.batch.count);
    if (!teams.has_wide_runs)
        return std::nullopt;
    const auto enqueue = [&](const gtsv_problem &systems, DeferredSystems deferred, void *ring_nodes) {
        return teams.enqueue(call,
                             {systems, teams.shape, teams.spacing, deferred, teams.lookahead, ring_nodes}, 1);
    };
    const bool defers = Kind == Rows::periodic || (Systems == 1 && !method_is_sequential(problem.method) &&
                                                   GtsvTuning<T>::defers_pivoting(problem, gpu));
    if (!defers || problem.is_reduced_by_auto)
        return enqueue(problem, {}, nullptr);
    if (Kernel::pivots_rings && GtsvTuning<T>::pivots_rings_at_once(problem, gpu)) {
        const auto nodes = static_cast<size_t>(problem.batch.count * divide_rounding_up(problem.n.bound, 2));
        return with_scratch(call, nodes * sizeof(TreeNode<T>),
                            [&](void *scratch) { return enqueue(problem, {}, scratch); });
    }
    return in_rounds_of_systems<T>(call, problem, 0, false, [&](const Round &round) {
        return try_then_pivot<T>(call, round,
                                 [&] { return enqueue(round.systems, round.deferred, nullptr); });
    });
}

} // namespace shoal
