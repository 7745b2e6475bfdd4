// The choice of kernel for geinv.
#include "getrf/inverse_blocked.cuh"
#include "getrf/lu_launch.cuh"

namespace shoal {

template <class T> shoal_status geinv_of_large(const routine_call *call, const LuProblem &problem) {
    if (problem.batch.list)
        return LuInScratch<T, LuJob::invert>::enqueue(call, problem);
    return LuRounds<T, LuJob::invert>(call, problem).run([&](const LuRound &round) {
        return finish_inverses<T>(call, round);
    });
}

template <class T> shoal_status geinv(const routine_call *call, const LuProblem &problem) {
    return lu_in_registers_or<T, LuJob::invert>(call, problem, [&] {
        return solve_by_cta_or<T, LuJob::invert>(call, problem,
                                                 [&] { return geinv_of_large<T>(call, problem); });
    });
}

} // namespace shoal

shoal_status TYPED(geinv_cuda)(const routine_call *call, const geinv_problem *problem,
                               const size_rules *rules) {
    auto lu = shoal::lu_of(problem->n, problem->n, problem->a, {}, problem->info, problem->batch);
    lu.b = problem->inverse, lu.keeps_factors = false;
    return shoal::run_lu<shoal::geinv<scalar>>(call, lu, rules);
}
