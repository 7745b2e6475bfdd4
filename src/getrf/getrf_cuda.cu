// The choice of kernel for getrf and geschur, which share most of them.
#include "common/tuned.h"
#include "cuda/scratch.cuh"
#include "getrf/geschur_steps.cuh"
#include "getrf/lu_blocked.cuh"
#include "getrf/lu_in_thread.cuh"

namespace shoal {

template <class T> shoal_status getrf(const routine_call *call, const LuProblem &problem) {
    if (std::max(problem.m.bound, problem.n.bound) <= 2 && !problem.batch.list)
        return launch_over_batch<GetrfInThread<T>>(call, problem);
    return lu_in_registers_or<T, LuJob::factor>(call, problem,
                                                [&] { return BlockedLu<T>(call, problem).run(); });
}

template shoal_status getrf<scalar>(const routine_call *, const LuProblem &);

// The rows of the pivots are a wide getrf, and the rows below them follow by a trsm and a gemm.
template <class T> shoal_status geschur_by_products(const routine_call *call, const LuProblem &problem) {
    const extent k = problem.pivot_rows, rest = after(problem.n, k.bound);
    const Term lower = {part_from(problem.a, k.bound, 0), rest, k},
               upper = {part_from(problem.a, 0, k.bound), k, rest};
    const trsm_problem solve =
        division_of<T>(lower, SHOAL_RIGHT, {problem.a, SHOAL_UPPER, SHOAL_NON_UNIT}, problem.batch);
    const gemm_problem update =
        product_off<T>(part_from(problem.a, k.bound, k.bound), lower, upper, problem.batch);
    shoal_status status =
        getrf<T>(call, lu_of(k, problem.n, problem.a, problem.pivots, problem.info, problem.batch));
    if (!status && rest.bound > 0)
        status = TYPED(trsm_cuda)(call, &solve, nullptr);
    return status || rest.bound == 0 ? status : TYPED(gemm_cuda)(call, &update, nullptr);
}

template <class T> bool geschur_takes_products(const routine_call *call, const LuProblem &problem) {
    return !problem.n.varies && problem.n.bound > scaled_to_card(call, tuning::largest_lu_in_strips<T>);
}

template <class T> shoal_status geschur(const routine_call *call, const LuProblem &problem) {
    const shoal_status status = lu_in_registers_or<T, LuJob::factor>(call, problem, [&] {
        if (geschur_takes_products<T>(call, problem))
            return geschur_by_products<T>(call, problem);
        const StripPlan<T> strips = GetrfInStrips<T>::plan(call, problem);
        return strips.fits()
                   ? launch_strips<GetrfInStrips<T>>(call, strips, {problem, strips.shape}, problem.batch)
                   : launch_over_batch<LuOfTallPanel<T>>(call, problem);
    });
    return status ? status : launch_over_batch<SpoilSchurComplements<T>>(call, problem);
}

// The kernels need an info, and the products pivots, which the caller may not want.
template <class T>
shoal_status geschur_in_scratch(const routine_call *call, LuProblem problem, const size_rules *rules) {
    const int own_info = problem.info ? 0 : 1;
    const int own_pivots =
        !problem.pivots.base && geschur_takes_products<T>(call, problem) ? problem.pivot_rows.bound : 0;
    if (own_info + own_pivots == 0)
        return run_lu<geschur<T>>(call, problem, rules);
    return with_scratch(
        call, sizeof(int) * static_cast<size_t>((own_info + own_pivots) * problem.batch.count),
        [&](void *scratch) {
            ScratchOperands room(scratch, problem.batch.count);
            problem.info = own_info ? room.take_array<int>(1) : problem.info;
            problem.pivots = own_pivots ? room.take<int>(own_pivots, 1).starts : problem.pivots;
            return run_lu<geschur<T>>(call, problem, rules);
        });
}

} // namespace shoal

shoal_status TYPED(geschur_cuda)(const routine_call *call, const geschur_problem *problem,
                                 const size_rules *rules) {
    auto lu =
        shoal::lu_of(problem->n, problem->n, problem->a, problem->pivots, problem->info, problem->batch);
    lu.pivot_rows = problem->k, lu.leaves_schur = true;
    return shoal::geschur_in_scratch<scalar>(call, lu, rules);
}

shoal_status TYPED(getrf_cuda)(const routine_call *call, const getrf_problem *problem,
                               const size_rules *rules) {
    auto lu =
        shoal::lu_of(problem->m, problem->n, problem->a, problem->pivots, problem->info, problem->batch);
    lu.is_pivoted = problem->pivots.base != nullptr;
    return shoal::run_lu<shoal::tuned_or<TUNED_GETRF, shoal::getrf<scalar>>>(call, lu, rules);
}
