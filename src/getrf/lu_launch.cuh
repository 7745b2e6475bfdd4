// Launching the kernels that take a whole block in one launch.
#pragma once

#include "cuda/size_bins.h"
#include "getrf/getrf_tuning.cuh"
#include "getrf/lu_by_cta.cuh"
#include "getrf/lu_in_registers.cuh"
#include "getrf/solve_in_strips.cuh"

namespace shoal {

// Calls larger() for blocks that are too large for registers.
template <class T, LuJob Job, class Larger>
shoal_status lu_in_registers_or(const routine_call *call, const LuProblem &problem, Larger larger) {
    const auto run = [&](auto kernel) { return launch_over_batch<decltype(kernel)>(call, problem); };
    const int size = std::max(problem.m.bound, problem.n.bound);
    if (problem.batch.list)
        return with_size_class(
            std::conditional_t<Job == LuJob::invert, tuning::ListedGeinvClasses<T>,
                               tuning::ListedGetrfClasses<T>>{},
            size, [&](auto tuning) { return run(ForLists<LuInRegisters<T, decltype(tuning), Job, true>>{}); },
            larger);
    const auto run_fixed = [&](auto tuning) { return run(LuInRegisters<T, decltype(tuning), Job, false>{}); };
    return with_size_class(
        tuning::LuClasses<T, Job>{}, size,
        [&](auto tuning) {
            const auto as_for_many = [&] { return run_fixed(tuning); };
            return tuning.staged && are_few(call, problem.batch, size)
                       ? with_size_class(tuning::FewLuClasses<T>{}, size, run_fixed, as_for_many)
                       : as_for_many();
        },
        larger);
}

// For gesv and geinv: the whole block on chip or in strips, or larger() where neither suits.
template <class T, LuJob Job, class Larger>
shoal_status solve_by_cta_or(const routine_call *call, const LuProblem &problem, Larger larger) {
    using OnChip = LuOnChip<T, Job>;
    using InStrips = SolveInStrips<T, Job>;
    const int n = problem.n.bound;
    if (n <= OnChip::threads && problem.nrhs.bound <= MAX_VARYING_SIZE) {
        const size_t bytes = OnChip::panel_bytes(problem) + lu_workspace_bytes<T, Job>(problem);
        const int tiles = resident_by_bytes(call, bytes);
        if (tiles >= tuning::fewest_whole_tiles(Job, n)) {
            constexpr int most_warps = OnChip::threads / warp_size;
            const int warps = std::clamp(OnChip::resident_ctas * most_warps / tiles, 1, most_warps);
            return launch<OnChip>(call, problem, problem.batch, 1, bytes, warps * warp_size);
        }
    }
    const StripPlan<T> strips = InStrips::plan(call, problem);
    return strips.fits() && (problem.batch.list || n <= scaled_to_card(call, tuning::largest_lu_in_strips<T>))
               ? InStrips::enqueue(call, strips, problem)
               : larger();
}

template <class T, LuJob Job> shoal_status lu_in_scratch(const routine_call *call, const LuProblem &problem) {
    return with_slots(call, problem.batch.count, lu_workspace_bytes<T, Job>(problem), {},
                      [&](const Slots &slots) {
                          return launch_in_slots<LuInScratch<T, Job>>(call, {problem, slots});
                      });
}

template <auto Run>
shoal_status run_lu(const routine_call *call, const LuProblem &problem, const size_rules *rules) {
    return run_whole_or_in_bins<Run, &LuProblem::m, &LuProblem::n, &LuProblem::nrhs>(call, problem, rules);
}

} // namespace shoal
