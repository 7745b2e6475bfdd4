// The shape of a launch whose teams solve systems, or pieces of them.
#pragma once

#include "tridiag/rounds.cuh"
#include "tridiag/tridiag_tuning.cuh"

namespace shoal {

template <class T, class Kernel> struct TeamLaunch {
    using Tuning = GtsvTuning<T>;
    static constexpr int systems_per_team = Kernel::Staged::systems;

    TeamShape shape;
    int spacing = 1;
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
        slots = static_cast<int>(std::min<int64_t>(slots, divide_rounding_up(units, systems_per_team)));
        shape = {members, slots, across};
        while (!(fits = can_run(call)) && shape.slots > 1)
            shape.slots /= 2;
        has_wide_runs = fits && shape.slots >= std::min(least, slots);
        while (members / spacing > Tuning::core_size(problem.method))
            spacing *= 2;
    }

    shoal_status enqueue(const routine_call *call, const typename Kernel::Problem &problem,
                         int64_t units_per_system) const {
        return launch_groups<Kernel>(call, problem,
                                     {units_per_system, int64_t{shape.slots} * systems_per_team,
                                      shape.threads(), Kernel::Staged::bytes(shape)});
    }

private:
    bool can_run(const routine_call *call) const {
        return shape.members <= Kernel::threads / shape.slots &&
               Kernel::Staged::bytes(shape) <= call->queue->gpu.shared_bytes_per_cta;
    }
};

} // namespace shoal
