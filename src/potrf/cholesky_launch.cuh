// Launching the kernels that keep a whole block on chip.
#pragma once

#include "potrf/cholesky_in_registers.cuh"
#include "potrf/cholesky_in_tiles.cuh"

namespace shoal {

// Calls larger() for blocks that are too large for that.
template <class T, CholeskyJob Job, class Larger>
shoal_status cholesky_on_chip_or(const routine_call *call, const CholeskyProblem &problem, Larger larger) {
    using OnChip = CholeskyOnChip<T, Job>;
    const auto in_tiles = [&] {
        if (has_steps(problem.a, problem.b))
            return decline_steps();
        return OnChip::suits(call, problem) ? OnChip::enqueue(call, problem) : larger();
    };
    return with_size_class(
        tuning::CholeskyClasses<T, Job>{}, problem.n.bound,
        [&](auto tuning) {
            return launch_over_batch<CholeskyInRegisters<T, decltype(tuning), Job>>(call, problem);
        },
        in_tiles);
}

} // namespace shoal
