// The choice of kernel for gels.
#include "geqrf/gels_blocked.cuh"
#include "geqrf/gels_general.cuh"
#include "geqrf/gels_in_strips.cuh"
#include "geqrf/gels_in_thread.cuh"
#include "geqrf/gels_on_chip.cuh"
#include "geqrf/qr_launch.cuh"

namespace shoal {

template <class T> shoal_status gels_of_large(const routine_call *call, const QrProblem &problem) {
    const auto [columns, rows] = std::minmax(problem.m.bound, problem.n.bound);
    const StripPlan<T> strips = GelsInStrips<T>::plan(call, problem);
    if (strips.fits() &&
        (problem.batch.list || columns <= scaled_to_card(call, tuning::largest_qr_in_strips<T>)))
        return GelsInStrips<T>::enqueue(call, strips, problem);
    if (problem.batch.list || columns == 0)
        return GelsGeneral<T>::enqueue(call, problem);
    return with_slots(call, problem.batch.count, careful_gels_bytes(rows, columns), careful_share,
                      [&](const Slots &slots) { return gels_in_rounds<T>(call, problem, slots); });
}

template <class T> shoal_status gels(const routine_call *call, const QrProblem &problem) {
    using InThread = GelsInThread<T, tuning::largest_gels_in_thread>;
    if (InThread::serves(problem) && are_few(call, problem.batch, problem.m.bound + problem.n.bound))
        return launch_over_batch<InThread>(call, problem);
    const auto by_cta = [&] {
        return in_tiles_or<GelsOnChip<T>>(call, problem, [&] { return gels_of_large<T>(call, problem); });
    };
    const auto [columns, rows] = std::minmax(problem.m.bound, problem.n.bound);
    return tuning::has_many_gels_sides(rows, columns, problem.columns.bound)
               ? by_cta()
               : qr_in_registers_or<GelsInRegisters, T>(call, problem, by_cta);
}

} // namespace shoal

shoal_status TYPED(gels_cuda)(const routine_call *call, const gels_problem *problem,
                              const size_rules *rules) {
    auto qr = shoal::reflectors_in(problem->m, problem->n, problem->n, problem->a, {}, problem->batch);
    qr.columns = problem->nrhs, qr.b = problem->b, qr.info = problem->info;
    qr.is_adjoint = problem->trans != SHOAL_NO_TRANS;
    return shoal::run_qr<shoal::gels<scalar>>(call, qr, rules);
}
