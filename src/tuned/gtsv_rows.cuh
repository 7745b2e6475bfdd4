// Tuned rows of gtsv's AUTO method, for systems that are not periodic and have their own matrices.
#pragma once

#include "tridiag/on_chip_launch.cuh"
#include "tridiag/team_solvers.cuh"
#include "tuned/rows.cuh"

namespace shoal::tuning {

template <bool IsInterleaved, int First, int Last, class Row>
struct TunedGtsv : Serving<TUNED_GTSV, First, Last> {
    using Problem = gtsv_problem;

    template <class T> static Outcome run(const routine_call *call, const Problem &problem) {
        if (!TunedGtsv::covers(problem.batch, problem.n) || problem.method != SHOAL_GTSV_AUTO ||
            problem.is_periodic || is_shared_by(problem.diagonal.starts, problem.batch) ||
            systems_interleave(problem) != IsInterleaved || are_few(call, problem.batch, problem.n.bound))
            return std::nullopt;
        return try_on_chip<T, ByCyclicReduction<Row::chunk, Row::threads>, shoal::Rows::whole, 1>(call,
                                                                                                  problem);
    }
};

template <int First, int Last, class Row> using Gtsv = TunedGtsv<false, First, Last, Row>;
template <int First, int Last, class Row> using InterleavedGtsv = TunedGtsv<true, First, Last, Row>;

} // namespace shoal::tuning
