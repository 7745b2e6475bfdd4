// Solves that take several launches go in rounds that fit the scratch, and give their verdict at the end of
// each.
#pragma once

#include "cuda/launch.cuh"
#include "cuda/scratch.cuh"
#include "tridiag/system.cuh"

namespace shoal {

struct Round {
    gtsv_problem systems;
    int *evidence; // for each system, by its index in the round; or NULL
    DeferredSystems deferred;
    ScratchOperands scratch;

    gtsv_problem deferred_systems() const {
        gtsv_problem rest = systems;
        rest.method = SHOAL_GTSV_PIVOT;
        rest.batch = listed_among(systems.batch, deferred.list, deferred.count);
        return rest;
    }
};

// Copies of a round's right-hand sides, by their index there. `data` is NULL if there are none.
template <class T> struct SavedSides {
    T *data;
    int64_t stride, increment;

    SHOAL_DEVICE Vector<T> of(int64_t index) const { return {data + index * stride, 0, increment}; }
};

// Clears a round's evidence and its deferred systems, and counts its share of a list.
template <class T> struct OpenRound {
    struct Problem {
        Round round;
        int64_t skipped;
        const int *listed;
        int *listed_here;
    };

    static constexpr int threads = 256, resident_ctas = 0, units_per_cta = threads;
    static constexpr size_t shared_bytes = 0;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const int64_t index = cta * threads + thread_index(), count = problem.round.systems.batch.count;
        if (index < count && problem.round.evidence)
            problem.round.evidence[index] = 0;
        if (index > 0)
            return;
        *problem.round.deferred.count = 0;
        if (problem.listed)
            *problem.listed_here =
                static_cast<int>(larger(smaller(*problem.listed - problem.skipped, count), int64_t{0}));
    }
};

// Other work for a solve to enqueue once it has its scratch, and before its own. It refers to the caller's
// function, and hides its type so that the solve is compiled only once.
class Prelude {
public:
    Prelude() = default;

    template <class Enqueue> static Prelude of(const Enqueue &enqueue) {
        Prelude prelude;
        prelude.function = &enqueue;
        prelude.call = [](const void *own) { return (*static_cast<const Enqueue *>(own))(); };
        return prelude;
    }

    shoal_status operator()() const { return call ? call(function) : SHOAL_SUCCESS; }

private:
    const void *function = nullptr;
    shoal_status (*call)(const void *) = nullptr;
};

// Calls enqueue(round) for each round, with `system_bytes` of scratch left for each of its systems.
template <class T, class Enqueue>
shoal_status in_rounds_of_systems(const routine_call *call, const gtsv_problem &whole, size_t system_bytes,
                                  bool keeps_evidence, Enqueue enqueue, Prelude prelude = {}) {
    const size_t own_bytes = 4 * sizeof(int);
    return in_rounds(
        call, whole.batch.count, own_bytes + system_bytes, [&](void *scratch, int64_t first, int64_t count) {
            if (const shoal_status status = first == 0 ? prelude() : SHOAL_SUCCESS)
                return status;
            Round round = {whole, nullptr, {}, ScratchOperands(scratch, count)};
            int *const evidence = round.scratch.take_array<int>(1), *const listed =
                                                                        round.scratch.take_array<int>(1);
            round.evidence = keeps_evidence ? evidence : nullptr;
            round.deferred = {round.scratch.take_array<int>(1), round.scratch.take_array<int>(1)};
            gtsv_problem &part = round.systems;
            part.batch.count = count;
            if (whole.batch.list) {
                part.batch.list += first, part.batch.listed = listed;
            } else {
                skip_blocks_of<T>(first, part.lower, part.diagonal, part.upper, part.x, part.n, part.info);
            }
            const shoal_status status = launch<OpenRound<T>>(call, {round, first, whole.batch.listed, listed},
                                                             all_blocks(keeps_evidence ? count : 1));
            return status ? status : enqueue(round);
        });
}

// Writes info, and NaN over the systems that failed. One that still has its right-hand side, or a copy to put
// back, is deferred instead. A warp takes a stretch of a system.
template <class T> struct CloseRound : ShapedAtLaunch {
    struct Problem {
        gtsv_problem systems;
        const int *evidence;
        const int *is_untouched; // or NULL
        SavedSides<T> saved;
        DeferredSystems deferred;
    };

    static constexpr int threads = 256, resident_ctas = 1, warps = threads / warp_size, stretch = 8192;

    static shoal_status enqueue(const routine_call *call, const Round &round, const int *is_untouched,
                                const SavedSides<T> &saved) {
        return launch<CloseRound>(call, {round.systems, round.evidence, is_untouched, saved, round.deferred},
                                  round.systems.batch,
                                  {divide_rounding_up(round.systems.n.bound, stretch), warps, threads, 0});
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t group) {
        const gtsv_problem &systems = problem.systems;
        int64_t part = 0;
        const int64_t index =
            divide(group * warps + warp_index(), divide_rounding_up(systems.n.bound, stretch), part);
        System<T> system(systems, index);
        if (system.length == 0)
            return;
        const bool speaks = part == 0 && lane_index() == 0;
        const bool is_untouched = problem.is_untouched && problem.is_untouched[index] != 0;
        const bool fails = is_untouched || is_rejected(problem.evidence[index], systems.method);
        const bool defers = fails && !systems.is_reduced_by_auto && (is_untouched || problem.saved.data);
        if (speaks && defers)
            problem.deferred.add(systems.batch, system.block);
        else if (speaks && systems.info)
            systems.info[system.block] = fails ? system.length : 0;
        const int first = static_cast<int>(part) * stretch;
        system.keep_rows(first, fails && !(defers && is_untouched) ? stretch : 0);
        for (int row = lane_index(); row < system.length; row += warp_size)
            system.x[row] = defers ? problem.saved.of(index)[first + row] : no_solution<T>();
    }
};

} // namespace shoal
