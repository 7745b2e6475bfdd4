// The choice of kernel for geqrf.
#include "common/tuned.h"
#include "geqrf/qr_blocked.cuh"

namespace shoal {

// The square at the left is factored, and a thread then takes each further column through its reflectors.
template <class T> shoal_status geqrf_of_flat(const routine_call *call, const QrProblem &problem) {
    QrProblem square = problem;
    square.n = square.k = problem.m;
    QrProblem rest = square;
    rest.columns = range_of(problem.n, problem.m.bound, problem.n.bound);
    rest.b = part_from(problem.a, 0, problem.m.bound), rest.is_adjoint = true;
    const shoal_status status = geqrf<T>(call, square);
    return status ? status : ormqr<T>(call, rest);
}

template <class T> shoal_status geqrf(const routine_call *call, const QrProblem &problem) {
    if (!problem.m.varies && !problem.n.varies && tuning::is_flat_qr(problem.m.bound, problem.n.bound))
        return has_steps(problem.a) ? decline_steps() : geqrf_of_flat<T>(call, problem);
    const auto in_grid = [&](auto tuning) {
        return launch_over_batch<GeqrfInRegisters<T, decltype(tuning)>>(call, problem);
    };
    const auto by_cta = [&] {
        if (has_steps(problem.a))
            return decline_steps();
        return in_tiles_or<GeqrfOnChip<T>>(call, problem,
                                           [&] { return BlockedQr<T>::factor(call, problem); });
    };
    const auto as_usual = [&] {
        return qr_in_registers_or<GeqrfInRegisters, T, tuning::GeqrfClasses<T>>(call, problem, by_cta);
    };
    if (problem.batch.list || !tuning::is_thin_qr(problem.m.bound, problem.n.bound))
        return as_usual();
    return with_size_class(tuning::ThinQrClasses<T>{}, problem.m.bound, in_grid, as_usual);
}

template shoal_status geqrf<scalar>(const routine_call *, const QrProblem &);

} // namespace shoal

shoal_status TYPED(geqrf_cuda)(const routine_call *call, const geqrf_problem *problem,
                               const size_rules *rules) {
    const auto qr =
        shoal::reflectors_in(problem->m, problem->n, problem->n, problem->a, problem->tau, problem->batch);
    return shoal::run_qr<shoal::tuned_or<TUNED_GEQRF, shoal::geqrf<scalar>>>(call, qr, rules);
}
