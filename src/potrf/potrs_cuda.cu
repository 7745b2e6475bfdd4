// The choice of kernel for potrs.
#include "potrf/cholesky_launch.cuh"
#include "potrf/potrs_of_large.cuh"

namespace shoal {

template <class T> shoal_status potrs(const routine_call *call, const CholeskyProblem &problem) {
    const auto from_memory = [&] {
        if (has_steps(problem.a, problem.b))
            return decline_steps();
        using InStrips = PotrsInStrips<T>;
        const StripPlan<T> strips = problem.nrhs.bound > 1 ? InStrips::plan(call, problem) : StripPlan<T>{};
        if (!strips.fits())
            return launch_over_batch<PotrsByWarps<T>>(call, problem, problem.nrhs.bound);
        return launch_side_strips<InStrips>(call, strips, problem, problem.nrhs);
    };
    return problem.nrhs.bound >= tuning::fewest_right_sides_for_potrs_strips<T>(problem.n.bound)
               ? from_memory()
               : cholesky_on_chip_or<T, CholeskyJob::solve>(call, problem, from_memory);
}

template shoal_status potrs<scalar>(const routine_call *, const CholeskyProblem &);

} // namespace shoal

shoal_status TYPED(potrs_cuda)(const routine_call *call, const potrs_problem *problem,
                               const size_rules *rules) {
    return shoal::run_cholesky<shoal::potrs<scalar>>(call, shoal::cholesky_of(*problem), rules);
}
