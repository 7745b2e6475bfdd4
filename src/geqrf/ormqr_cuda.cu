// The choice of kernel for ormqr.
#include "geqrf/ormqr_by_gemm.cuh"
#include "geqrf/ormqr_in_thread.cuh"
#include "geqrf/qr_general.cuh"
#include "geqrf/qr_launch.cuh"

namespace shoal {

template <class T> shoal_status ormqr_directly(const routine_call *call, const QrProblem &problem) {
    using Kernel = OrmqrInStrips<T>;
    const StripPlan<T> strips = Kernel::plan(call, problem);
    if (!strips.fits())
        return launch_over_batch<OrmqrGeneral<T>>(call, problem, problem.columns.bound);
    return launch_side_strips<Kernel>(call, strips, problem, problem.columns);
}

template <class T> shoal_status ormqr(const routine_call *call, const QrProblem &problem) {
    return with_size_class(
        tuning::OrmqrClasses{}, problem.m.bound,
        [&](auto tuning) {
            return launch_over_batch<OrmqrInThread<T, decltype(tuning)>>(call, problem,
                                                                         problem.columns.bound);
        },
        [&] {
            const bool suits_gemm =
                !problem.batch.list &&
                problem.m.bound > scaled_to_card(call, tuning::largest_ormqr_in_strips<T>) &&
                problem.k.bound >= tuning::narrow_qr_run / 2 &&
                problem.columns.bound >= tuning::fewest_columns_for_gemm;
            return reflect_on_chip_or<T, false>(call, problem, [&] {
                return suits_gemm ? ormqr_by_gemm<T>(call, problem) : ormqr_directly<T>(call, problem);
            });
        });
}

template shoal_status ormqr<scalar>(const routine_call *, const QrProblem &);
template shoal_status ormqr_directly<scalar>(const routine_call *, const QrProblem &);

} // namespace shoal

shoal_status TYPED(ormqr_cuda)(const routine_call *call, const ormqr_problem *problem,
                               const size_rules *rules) {
    const bool is_left = problem->side == SHOAL_LEFT;
    auto qr = shoal::reflectors_in(is_left ? problem->m : problem->n, problem->k, problem->k, problem->a,
                                   problem->tau, problem->batch);
    qr.columns = is_left ? problem->n : problem->m, qr.b = problem->c;
    qr.is_adjoint = problem->trans != SHOAL_NO_TRANS, qr.is_on_right = !is_left;
    return shoal::run_qr<shoal::ormqr<scalar>>(call, qr, rules);
}
