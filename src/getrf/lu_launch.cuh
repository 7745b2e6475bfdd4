// Launching the kernels that take a whole block in one launch.
#pragma once

#include "cuda/size_bins.h"
#include "getrf/getrf_tuning.cuh"
#include "getrf/lu_in_loops.cuh"
#include "getrf/lu_in_registers.cuh"
#include "getrf/lu_in_scratch.cuh"
#include "getrf/lu_on_chip.cuh"
#include "getrf/solve_in_strips.cuh"

namespace shoal {

// Calls larger() for blocks that are too large for registers, unless they have steps.
template <class T, LuJob Job, class Larger>
shoal_status lu_in_registers_or(const routine_call *call, const LuProblem &problem, Larger larger) {
    const auto run = [&](auto kernel) { return launch_over_batch<decltype(kernel)>(call, problem); };
    const int size = std::max(problem.m.bound, problem.n.bound);
    if (problem.batch.list)
        return with_size_class(
            tuning::ListedLuClasses<T>{}, size,
            [&](auto tuning) { return run(ForLists<LuInRegisters<T, decltype(tuning), Job, true>>{}); },
            larger);
    const auto run_fixed = [&](auto tuning) {
        using Tuning = decltype(tuning);
        return run(std::conditional_t<Tuning::in_loops, LuInLoops<T, Tuning, Job>,
                                      LuInRegisters<T, Tuning, Job, false>>{});
    };
    if (has_steps(problem.a, problem.b))
        return with_size_class(
            tuning::SteppedLuClasses<T, Job>{}, size,
            [&](auto tuning) {
                return suits_steps(tuning.lanes, problem.a, problem.b) ? run_fixed(tuning) : decline_steps();
            },
            decline_steps);
    return with_size_class(
        tuning::LuClasses<T, Job>{}, size,
        [&](auto tuning) {
            // For a few larger blocks, a CTA each is sooner done.
            const auto as_for_many = [&] {
                return size > warp_size && are_few(call, problem.batch, size) ? larger() : run_fixed(tuning);
            };
            return tuning.staged && are_few(call, problem.batch, size)
                       ? with_size_class(tuning::FewLuClasses<T>{}, size, run_fixed, as_for_many)
                       : as_for_many();
        },
        larger);
}

// For gesv and geinv: the whole block on chip or in strips, or larger() where neither suits.
template <class T, LuJob Job, class Larger>
shoal_status solve_by_cta_or(const routine_call *call, const LuProblem &problem, Larger larger) {
    return in_tiles_or<LuOnChip<T, Job>>(call, problem, [&] {
        using InStrips = SolveInStrips<T>;
        const StripPlan<T> strips = InStrips::plan(call, problem);
        const bool suits =
            problem.batch.list || problem.n.bound <= scaled_to_card(call, tuning::largest_lu_in_strips<T>);
        return strips.fits() && suits ? InStrips::enqueue(call, strips, problem, Job) : larger();
    });
}

template <auto Run>
shoal_status run_lu(const routine_call *call, const LuProblem &problem, const size_rules *rules) {
    return run_whole_or_in_bins<Run, &LuProblem::m, &LuProblem::n, &LuProblem::nrhs, &LuProblem::pivot_rows>(
        call, problem, rules);
}

} // namespace shoal
