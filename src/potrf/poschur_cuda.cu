// The choice of kernel for potrf, poschur and posv.
#include "common/tuned.h"
#include "potrf/cholesky_blocked.cuh"
#include "potrf/cholesky_launch.cuh"

namespace shoal {

// The parts that a blocked algorithm hands on start at the same column in every block.
template <class T> shoal_status poschur_of_large(const routine_call *call, const CholeskyProblem &problem) {
    return problem.steps_vary() ? CholeskyInScratch<T, CholeskyJob::factor>::enqueue(call, problem)
                                : BlockedCholesky<T>(call, problem).run();
}

template <class T> shoal_status poschur(const routine_call *call, const CholeskyProblem &problem) {
    return cholesky_on_chip_or<T, CholeskyJob::factor>(call, problem,
                                                       [&] { return poschur_of_large<T>(call, problem); });
}

template <class T> shoal_status posv(const routine_call *call, const CholeskyProblem &problem) {
    const auto in_two_calls = [&] {
        if (has_steps(problem.a, problem.b))
            return decline_steps();
        CholeskyProblem factors = problem;
        factors.nrhs = {};
        const shoal_status status = poschur<T>(call, factors);
        return status ? status : potrs<T>(call, problem);
    };
    return problem.nrhs.bound >= tuning::fewest_right_sides_for_potrs_strips<T>(problem.n.bound)
               ? in_two_calls()
               : cholesky_on_chip_or<T, CholeskyJob::factor>(call, problem, in_two_calls);
}

} // namespace shoal

shoal_status TYPED(poschur_cuda)(const routine_call *call, const poschur_problem *problem,
                                 const size_rules *rules) {
    const shoal::CholeskyProblem cholesky = {problem->uplo, problem->n, problem->k,    {},
                                             problem->a,    {},         problem->info, problem->batch};
    return shoal::run_cholesky<shoal::tuned_or<TUNED_POTRF, shoal::poschur<scalar>>>(call, cholesky, rules);
}

shoal_status TYPED(posv_cuda)(const routine_call *call, const posv_problem *problem,
                              const size_rules *rules) {
    return shoal::run_cholesky<shoal::posv<scalar>>(call, shoal::cholesky_of(*problem), rules);
}
