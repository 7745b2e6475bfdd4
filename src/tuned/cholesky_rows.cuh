// Tuned rows of potrf, which poschur shares.
#pragma once

#include "potrf/cholesky_in_registers.cuh"
#include "potrf/potrf_tuning.cuh"
#include "tuned/rows.cuh"

namespace shoal::tuning {

template <int First, int Last, class Row> struct Potrf : Serving<TUNED_POTRF, First, Last> {
    static_assert(Last <= Row::size);
    using Problem = CholeskyProblem;

    template <class T> static Outcome run(const routine_call *call, const Problem &problem) {
        if (!Potrf::covers(problem.batch, problem.n) || has_steps(problem.a) ||
            are_few(call, problem.batch, problem.n.bound))
            return std::nullopt;
        return launch_if_it_fits<CholeskyInRegisters<T, Row, CholeskyJob::factor>>(call, problem);
    }
};

} // namespace shoal::tuning
