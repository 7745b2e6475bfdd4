// The choice of kernel for getrf.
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

} // namespace shoal

shoal_status TYPED(getrf_cuda)(const routine_call *call, const getrf_problem *problem,
                               const size_rules *rules) {
    auto lu =
        shoal::lu_of(problem->m, problem->n, problem->a, problem->pivots, problem->info, problem->batch);
    lu.is_pivoted = problem->pivots.base != nullptr;
    return shoal::run_lu<shoal::getrf<scalar>>(call, lu, rules);
}
