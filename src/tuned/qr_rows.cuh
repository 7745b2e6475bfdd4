// Tuned rows of geqrf.
#pragma once

#include "geqrf/qr_in_registers.cuh"
#include "tuned/rows.cuh"

namespace shoal::tuning {

template <int First, int Last, class Row> struct Geqrf : Serving<TUNED_GEQRF, First, Last> {
    static_assert(Last <= Row::size && Row::columns == Row::size);
    using Problem = QrProblem;

    // The bits may not depend on the batch count, so a row takes short batches too.
    template <class T> static Outcome run(const routine_call *call, const Problem &problem) {
        if (!Geqrf::covers(problem.batch, problem.m, problem.n) || has_steps(problem.a))
            return std::nullopt;
        return launch_if_it_fits<GeqrfInRegisters<T, Row>>(call, problem);
    }
};

} // namespace shoal::tuning
