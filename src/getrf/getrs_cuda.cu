// The choice of kernel for getrs.
#include "cuda/size_bins.h"
#include "getrf/getrf_tuning.cuh"
#include "getrf/getrs_by_columns.cuh"
#include "getrf/getrs_in_strips.cuh"
#include "trsv/division.cuh"

namespace shoal {

// getrs for many right-hand sides.
template <class T> shoal_status getrs_by_trsm(const routine_call *call, const getrs_problem &problem) {
    const bool is_transposed = problem.trans != SHOAL_NO_TRANS;
    InterchangeProblem rows = {};
    rows.m = rows.n = problem.n, rows.pivots = problem.pivots, rows.batch = problem.batch,
    rows.report = problem.report;
    rows.end = problem.n.bound, rows.is_backwards = is_transposed, rows.target = problem.b,
    rows.columns = problem.nrhs;
    const auto solve = [&](bool with_lower) {
        const TriangularTerm factor =
            with_lower ? TriangularTerm{problem.a, SHOAL_LOWER, SHOAL_UNIT, problem.trans}
                       : TriangularTerm{problem.a, SHOAL_UPPER, SHOAL_NON_UNIT, problem.trans};
        const trsm_problem triangle =
            division_of<T>({problem.b, problem.n, problem.nrhs}, SHOAL_LEFT, factor, problem.batch);
        return TYPED(trsm_cuda)(call, &triangle, nullptr);
    };
    shoal_status status = is_transposed ? SHOAL_SUCCESS : interchange_rows<T>(call, rows);
    if (!status)
        status = solve(!is_transposed);
    if (!status)
        status = solve(is_transposed);
    return status || !is_transposed ? status : interchange_rows<T>(call, rows);
}

template <class T, bool Transposed>
shoal_status launch_getrs(const routine_call *call, const getrs_problem &problem) {
    const auto larger = [&] {
        if (has_steps(problem.a, problem.b))
            return decline_steps();
        using Kernel = GetrsGeneral<T, Transposed>;
        static_assert(Kernel::shared_bytes <= size_t{64} * 1024);
        return problem.nrhs.bound >= tuning::fewest_right_sides_for_trsm
                   ? getrs_by_trsm<T>(call, problem)
                   : launch<Kernel>(call, problem, problem.batch, problem.nrhs.bound,
                                    Kernel::shared_bytes_for(problem));
    };
    if (problem.batch.list)
        return with_size_class(
            tuning::CoarseGetrsClasses{}, problem.n.bound,
            [&](auto tuning) {
                return launch_over_batch<ForLists<GetrsInRegisters<T, decltype(tuning), Transposed>>>(
                    call, problem);
            },
            larger);
    return with_size_class(
        tuning::GetrsClasses<T, Transposed>{}, problem.n.bound,
        [&](auto tuning) {
            return suits_steps(tuning.lanes, problem.a, problem.b)
                       ? launch_over_batch<GetrsInRegisters<T, decltype(tuning), Transposed>>(call, problem)
                       : decline_steps();
        },
        larger);
}

template <class T> bool getrs_suits_strips(const routine_call *call, const getrs_problem &problem) {
    const int n = problem.n.bound, nrhs = problem.nrhs.bound;
    return nrhs >= tuning::fewest_right_sides_for_strips(n) && !is_vast(problem.nrhs) &&
           (n <= scaled_to_card(call, tuning::largest_getrs_in_strips) || nrhs <= widest_strip<T>);
}

template <class T> shoal_status getrs(const routine_call *call, const getrs_problem &problem) {
    if (tuning::suits_getrs_by_columns<T>(problem.n.bound, problem.nrhs.bound) && !is_vast(problem.nrhs))
        return with_size_class(
            tuning::GetrsColumnClasses<T>{}, problem.n.bound,
            [&](auto tuning) {
                using ByColumns = GetrsByColumns<T, decltype(tuning)>;
                return suits_steps(tuning.size, problem.a, problem.b)
                           ? launch_over_batch<ByColumns>(call, problem, ByColumns::parts_per_block(problem))
                           : decline_steps();
            },
            [] { return SHOAL_SUCCESS; });
    using Kernel = GetrsInStrips<T>;
    if (const StripPlan<T> strips =
            getrs_suits_strips<T>(call, problem) ? Kernel::plan(call, problem) : StripPlan<T>{};
        strips.fits()) {
        return has_steps(problem.a, problem.b)
                   ? decline_steps()
                   : launch_side_strips<Kernel>(call, strips, problem, problem.nrhs);
    }
    return problem.trans == SHOAL_NO_TRANS ? launch_getrs<T, false>(call, problem)
                                           : launch_getrs<T, true>(call, problem);
}

template shoal_status getrs<scalar>(const routine_call *, const getrs_problem &);

} // namespace shoal

shoal_status TYPED(getrs_cuda)(const routine_call *call, const getrs_problem *problem,
                               const size_rules *rules) {
    getrs_problem reporting = *problem;
    reporting.report = {call->routine, nullptr, call->first_block};
    if (problem->pivots.base)
        if (const shoal_status status = shoal_gpu_bad_block_slot(call, &reporting.report.slot))
            return status;
    return shoal::run_whole_or_in_bins<shoal::getrs<scalar>, &getrs_problem::n, &getrs_problem::nrhs>(
        call, reporting, rules);
}
