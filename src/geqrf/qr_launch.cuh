// Launching the kernels that take a whole block, or a whole panel, in one launch.
#pragma once

#include "cuda/size_bins.h"
#include "geqrf/geqrf_tuning.cuh"
#include "geqrf/qr_in_registers.cuh"
#include "geqrf/qr_in_strips.cuh"
#include "geqrf/qr_on_chip.cuh"

namespace shoal {

// Kernel<T, row of a table>, or larger() for blocks that are too large for registers.
template <template <class, class> class Kernel, class T, class Squares = tuning::QrClasses<T>, class Larger>
shoal_status qr_in_registers_or(const routine_call *call, const QrProblem &problem, Larger larger) {
    const auto run = [&](auto kernel) { return launch_over_batch<decltype(kernel)>(call, problem); };
    const auto run_fixed = [&](auto tuning) {
        return suits_steps(tuning.row_lanes * tuning.column_lanes, problem.a)
                   ? run(Kernel<T, decltype(tuning)>{})
                   : decline_steps();
    };
    const int m = problem.m.bound, n = problem.n.bound, size = std::max(m, n);
    const auto in_square = [&] { return with_size_class(Squares{}, size, run_fixed, larger); };
    if (problem.batch.list)
        return size > tuning::largest_listed_qr
                   ? larger()
                   : with_size_class(
                         tuning::ListedQrClasses<T>{}, size,
                         [&](auto tuning) { return run(ForLists<Kernel<T, decltype(tuning)>>{}); },
                         in_square);
    const auto entries = [&](auto tuning) {
        return m >= n && m <= tuning.size && n <= tuning.columns ? tuning.size * tuning.columns : INT32_MAX;
    };
    if (lowest_cost(tuning::TallQrShapes<T>{}, entries) <= std::min(int64_t{m} * m, int64_t{INT32_MAX} - 1))
        return with_cheapest(tuning::TallQrShapes<T>{}, entries, run_fixed);
    return in_square();
}

// A kernel with a CTA for each block, or otherwise() if no strip fits.
template <class Kernel, class Otherwise>
shoal_status qr_in_strips_or(const routine_call *call, const QrProblem &problem, Otherwise otherwise) {
    const auto strips = Kernel::plan(call, problem);
    return strips.fits() ? launch_strips<Kernel>(call, strips, {problem, strips.shape}, problem.batch)
                         : otherwise();
}

template <auto Run>
shoal_status run_qr(const routine_call *call, const QrProblem &problem, const size_rules *rules) {
    return run_whole_or_in_bins<Run, &QrProblem::m, &QrProblem::n, &QrProblem::k, &QrProblem::columns>(
        call, problem, rules);
}

} // namespace shoal
