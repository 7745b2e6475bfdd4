// The choice of kernel for systems that are solved by elimination.
#pragma once

#include "tridiag/gtsv_by_tree.cuh"
#include "tridiag/gtsv_streamed.cuh"
#include "tridiag/rounds.cuh"
#include "tridiag/tridiag_tuning.cuh"

namespace shoal {

template <class T>
shoal_status gtsv_streamed(const routine_call *call, const gtsv_problem &problem, Prelude prelude = {}) {
    constexpr int steps = GtsvTuning<T>::streamed_steps;
    using Kernel = GtsvStreamed<T, steps, SegmentInPackets<T, steps>>;
    const size_t worker_bytes = Kernel::scratch_bytes(problem.n.bound);
    // A list may well be empty, so it gets no more workers than can run at once.
    const int64_t wanted = problem.batch.list ? int64_t{384} * call->queue->gpu.multiprocessors : INT64_MAX;
    const int64_t workers = std::min({problem.batch.count, wanted, blocks_within_budget(call, worker_bytes)});
    return with_scratch(call, worker_bytes * static_cast<size_t>(workers), [&](void *scratch) {
        const shoal_status status = prelude();
        return status
                   ? status
                   : launch<Kernel>(call, {problem, static_cast<T *>(scratch), workers}, all_blocks(workers));
    });
}

// For systems of one segment, which need no scratch.
template <class T> shoal_status gtsv_in_one_segment(const routine_call *call, const gtsv_problem &problem) {
    return launch<GtsvStreamed<T, GtsvTuning<T>::tiny_steps>>(call, {problem, nullptr, problem.batch.count},
                                                              problem.batch);
}

template <class T> class TreeSolve {
public:
    static shoal_status enqueue(const routine_call *call, const gtsv_problem &problem, Prelude prelude = {}) {
        const Tier<T> lowest = {divide_rounding_up(problem.n.bound, 2), nullptr, nullptr};
        size_t system_bytes = 0;
        for (int count = runs_in(lowest.count); count > 1; count = runs_in(count))
            system_bytes += static_cast<size_t>(count) * (sizeof(Link<T>) + sizeof(UnknownPair<T>));
        if (system_bytes > 0)
            return in_rounds_of_systems<T>(
                call, problem, system_bytes + sizeof(Findings), true,
                [&](Round &round) { return solve_in_tiers(call, round, lowest); }, prelude);
        const shoal_status status = prelude();
        return status ? status
                      : pass(call, {problem,
                                    0,
                                    0,
                                    lowest,
                                    {1, nullptr, nullptr},
                                    true,
                                    Trial::as_given,
                                    nullptr,
                                    nullptr});
    }

private:
    using Kernel = GtsvByTree<T>;

    static int runs_in(int links) { return divide_rounding_up(links, Kernel::capacity); }

    static shoal_status pass(const routine_call *call, TreeProblem<T> problem) {
        static_assert(sizeof(typename Kernel::Shared) <= size_t{64} * 1024);
        for (problem.span = 2; problem.span < std::min(problem.own.count, Kernel::capacity);)
            problem.span *= 2;
        return launch<Kernel>(call, problem, problem.systems.batch,
                              {problem.above.count, Kernel::capacity / problem.span, Kernel::threads,
                               sizeof(typename Kernel::Shared)});
    }

    static shoal_status solve_in_tiers(const routine_call *call, Round &round, const Tier<T> &lowest) {
        // There are at most five, and an empty one above the top.
        Tier<T> tiers[6] = {lowest};
        int top = 0;
        for (int count = runs_in(lowest.count); count > 1; count = runs_in(count))
            tiers[++top] = {count, round.scratch.take_array<Link<T>>(count),
                            round.scratch.take_array<UnknownPair<T>>(count)};
        tiers[top + 1] = {1, nullptr, nullptr};
        Findings *const findings = round.scratch.take_array<Findings>(1);
        shoal_status status = SHOAL_SUCCESS;
        const auto visit = [&](int height, bool substitutes, Trial trial) {
            if (!status)
                status = pass(call, {round.systems, height, 0, tiers[height], tiers[height + 1], substitutes,
                                     trial, findings, round.evidence});
        };
        for (const Trial trial : {Trial::as_given, Trial::equilibrated}) {
            for (int height = 0; height < top; height++)
                visit(height, false, trial);
            for (int height = top; height > 0; height--)
                visit(height, true, trial);
            visit(0, true, trial == Trial::as_given ? trial : Trial::chosen);
        }
        return status ? status : CloseRound<T>::enqueue(call, round, nullptr, {});
    }
};

inline bool is_eliminated_in_order(const gtsv_problem &problem) {
    return !problem.is_periodic && problem.n.bound <= LONGEST_WITH_LAPACKS_INFO;
}

// Enqueues `first_try`, and then pivots the systems that it defers. Their scratch is taken before anything is
// written, in case there is none.
template <class T, class FirstTry>
shoal_status try_then_pivot(const routine_call *call, const Round &round, FirstTry first_try) {
    const gtsv_problem rest = round.deferred_systems();
    if (rest.is_reduced_by_auto)
        return first_try();
    return is_eliminated_in_order(rest) ? gtsv_streamed<T>(call, rest, Prelude::of(first_try))
                                        : TreeSolve<T>::enqueue(call, rest, Prelude::of(first_try));
}

} // namespace shoal
