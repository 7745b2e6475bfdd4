// The choice of kernel for gemv.
#include "cuda/size_bins.h"
#include "gemm/gemm_tuning.cuh"
#include "gemm/gemv_kernel.cuh"

namespace shoal {

template <class T> shoal_status gemv(const routine_call *call, const gemv_problem &problem) {
    const auto with_table = [&](auto table, auto transposed) {
        const auto run = [&](auto tuning) {
            using Kernel = Gemv<T, decltype(tuning), decltype(transposed)::value>;
            return launch_over_batch<Kernel>(call, problem, Kernel::groups_per_block(problem));
        };
        // The last row of each table serves every size.
        return with_size_class(table, problem.terms.bound, run, [] { return SHOAL_ERROR_NOT_SUPPORTED; });
    };
    if (problem.trans != SHOAL_NO_TRANS && !has_steps(problem.a))
        return with_table(tuning::TransposedGemvClasses<T>{}, std::true_type{});
    const int outputs = problem.outputs.bound, terms = problem.terms.bound;
    const double threads_each =
        static_cast<double>(problem.batch.count) * outputs / call->queue->gpu.multiprocessors;
    if (!problem.batch.list && tuning::shares_gemv_sums(outputs, terms, threads_each))
        return with_table(SizeClasses<tuning::SharedSumGemv<T>>{}, std::false_type{});
    if (!problem.batch.list && tuning::is_ragged_gemv<T>(terms, problem.a.ld.bound, threads_each))
        return with_table(SizeClasses<tuning::RaggedGemv<T>>{}, std::false_type{});
    return with_table(tuning::GemvClasses<T>{}, std::false_type{});
}

} // namespace shoal

shoal_status TYPED(gemv_cuda)(const routine_call *call, const gemv_problem *problem,
                              const size_rules *rules) {
    gemv_problem own = *problem;
    // With steps, the plain kernel reads a transpose too.
    if (own.a.row_step != 0 && own.trans != SHOAL_NO_TRANS) {
        if (own.a.ld.bound == 0)
            return NO_KERNEL_FOR_STEPS;
        std::swap(own.a.row_step, own.a.ld.bound);
    }
    return shoal::run_whole_or_in_bins<shoal::gemv<scalar>, &gemv_problem::outputs, &gemv_problem::terms>(
        call, own, rules);
}
