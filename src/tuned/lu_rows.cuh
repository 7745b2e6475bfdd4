// Tuned rows of getrf, gesv and geinv.
#pragma once

#include "getrf/lu_in_loops.cuh"
#include "getrf/lu_in_registers.cuh"
#include "tuned/rows.cuh"

namespace shoal::tuning {

template <tuned_routine Routine, LuJob Job, int First, int Last, class Row>
struct TunedLu : Serving<Routine, First, Last> {
    static_assert(Last <= Row::size);
    using Problem = LuProblem;

    // getrf's bits may not depend on the batch count, so its rows take short batches too.
    template <class T> static Outcome run(const routine_call *call, const Problem &problem) {
        if (!TunedLu::covers(problem.batch, problem.m, problem.n) || has_steps(problem.a, problem.b) ||
            (Job == LuJob::solve && problem.nrhs.bound > 1) ||
            (Job != LuJob::factor && are_few(call, problem.batch, problem.n.bound)))
            return std::nullopt;
        return launch_if_it_fits<
            std::conditional_t<Row::in_loops, LuInLoops<T, Row, Job>, LuInRegisters<T, Row, Job, false>>>(
            call, problem);
    }
};

template <int First, int Last, class Row> using Getrf = TunedLu<TUNED_GETRF, LuJob::factor, First, Last, Row>;
template <int First, int Last, class Row> using Gesv = TunedLu<TUNED_GESV, LuJob::solve, First, Last, Row>;
template <int First, int Last, class Row> using Geinv = TunedLu<TUNED_GEINV, LuJob::invert, First, Last, Row>;

} // namespace shoal::tuning
