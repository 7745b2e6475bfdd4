// The shape of a launch whose teams solve systems, or pieces of them.
#pragma once

#include "tridiag/groups.cuh"
#include "tridiag/tridiag_tuning.cuh"

namespace shoal {

template <class T, class Kernel> struct TeamLaunch {
    using Tuning = GtsvTuning<T>;
    static constexpr int systems_per_team = Kernel::Staged::systems;

    TeamShape shape;
    int spacing = 1, groups_per_cta = 1;
    bool fits = false, has_wide_runs = false;

    // For `units` systems or pieces of up to `rows` rows.
    TeamLaunch(const routine_call *call, const gtsv_problem &problem, int rows, int64_t units) {
        const bool across = lines_interleave(problem.x) && problem.batch.count > 1;
        const int members = std::max(divide_rounding_up(rows, Kernel::Work::chunk), 1);
        const int least = across ? divide_rounding_up(Tuning::least_run(), systems_per_team) : 1;
        int slots = std::max(Tuning::usual_threads() / members, 1);
        if (across) {
            const int affordable = std::max(Tuning::interleaved_threads() / members, least);
            slots = std::max(slots, std::min(affordable, Tuning::wanted_run() / systems_per_team));
            slots -= slots % least;
        }
        slots = knob("SLOTS", slots);
        slots = static_cast<int>(std::min<int64_t>(slots, divide_rounding_up(units, systems_per_team)));
        shape = {members, slots, across};
        while (!(fits = can_run(call)) && shape.slots > 1)
            shape.slots /= 2;
        has_wide_runs = fits && (systems_per_team > 1 || shape.slots >= std::min(least, slots));
        const int64_t per_multiprocessor =
            units / (int64_t{shape.slots} * systems_per_team * call->queue->gpu.multiprocessors);
        if (systems_per_team > 1)
            groups_per_cta = static_cast<int>(std::clamp<int64_t>(
                per_multiprocessor * shape.threads() / knob("WAVES", 2048), 1, knob("REUSE", 4)));
        while (members / spacing > Tuning::core_size(problem.method))
            spacing *= 2;
    }

    shoal_status enqueue(const routine_call *call, const typename Kernel::Problem &problem,
                         int64_t units_per_system) const {
        return launch_groups<Kernel>(call, problem,
                                     {units_per_system, int64_t{shape.slots} * systems_per_team,
                                      shape.threads(), Kernel::Staged::bytes(shape), groups_per_cta});
    }

private:
    bool can_run(const routine_call *call) const {
        return shape.members <= Kernel::threads / shape.slots &&
               Kernel::Staged::bytes(shape) <= call->queue->gpu.shared_bytes_per_cta;
    }
};

} // namespace shoal
