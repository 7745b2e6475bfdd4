// The form of a table from scripts/tune.
//
// A row is a routine with a range of sizes and a row of that routine's own tuning file, as in
// Getrf<17, 18, LoopRow<UpTo{18}, Lanes{6}>>. It serves calls like those that were timed: fixed sizes that
// are all in the range, and no steps. Its `run` returns nothing for any other call, or if this card lacks
// what the kernel needs. The family's usual choice then follows.
#pragma once

#include "common/tuned.h"
#include "cuda/launch.cuh"
#include "cuda/size_classes.cuh"

#include <optional>

namespace shoal::tuning {

// A table specialises this for each precision that it has.
template <class T> struct Tuned { using Table = SizeClasses<>; };

using Outcome = std::optional<shoal_status>;

template <tuned_routine Routine, int First, int Last> struct Serving {
    static_assert(1 <= First && First <= Last);
    static constexpr tuned_routine routine = Routine;

    template <class... Extents> static bool covers(const block_set &blocks, const Extents &...sides) {
        return !blocks.list && ((!sides.varies && sides.bound >= First && sides.bound <= Last) && ...);
    }
};

template <class Kernel>
Outcome launch_if_it_fits(const routine_call *call, const typename Kernel::Problem &problem,
                          int64_t units_per_block = 1, size_t shared_bytes = Kernel::shared_bytes) {
    if (shared_bytes > call->queue->gpu.shared_bytes_per_cta)
        return std::nullopt;
    return launch<Kernel>(call, problem, problem.batch, units_per_block, shared_bytes);
}

template <class T, class... Rows>
bool run_first(SizeClasses<Rows...> /*table*/, [[maybe_unused]] const routine_call *call,
               [[maybe_unused]] tuned_routine routine, [[maybe_unused]] const void *problem,
               shoal_status &status) {
    Outcome outcome;
    (void)((Rows::routine == routine &&
            (outcome = Rows::template run<T>(call, *static_cast<const typename Rows::Problem *>(problem)))) ||
           ...);
    status = outcome.value_or(SHOAL_SUCCESS);
    return outcome.has_value();
}

} // namespace shoal::tuning
