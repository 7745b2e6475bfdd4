// The choice of kernel for getrf, getrs, gesv and geinv.
#include "core/size_bins.h"
#include "getrf/inverse_blocked.cuh"
#include "getrf/lu_in_thread.cuh"
#include "getrf/lu_solve.cuh"

namespace shoal {

template <class T> shoal_status getrf(const routine_call *call, const LuProblem &problem) {
    if (std::max(problem.m.bound, problem.n.bound) <= 2 && !problem.batch.list)
        return launch_over_batch<GetrfInThread<T>>(call, problem);
    return lu_in_registers_or<T, LuJob::factor>(call, problem, [&] {
        return fits_on_chip<T, LuJob::factor>(call, problem) ? lu_on_chip<T, LuJob::factor>(call, problem)
                                                             : BlockedLu<T>(call, problem).run();
    });
}

template <class T, bool Transposed>
shoal_status launch_getrs(const routine_call *call, const getrs_problem &problem) {
    const auto larger = [&] {
        using Kernel = GetrsGeneral<T, Transposed>;
        static_assert(Kernel::shared_bytes <= size_t{64} * 1024);
        return problem.nrhs.bound >= fewest_right_sides_for_trsm
                   ? getrs_by_trsm<T>(call, problem)
                   : launch<Kernel>(call, problem, problem.batch, problem.nrhs.bound,
                                    Kernel::shared_bytes_for(problem));
    };
    if (problem.batch.list)
        return with_size_class(
            ListedGetrsClasses{}, problem.n.bound,
            [&](auto tuning) {
                return launch_over_batch<ForLists<GetrsInRegisters<T, decltype(tuning), Transposed>>>(
                    call, problem);
            },
            larger);
    return with_size_class(
        GetrsClasses<T>{}, problem.n.bound,
        [&](auto tuning) {
            return launch_over_batch<GetrsInRegisters<T, decltype(tuning), Transposed>>(call, problem);
        },
        larger);
}

template <class T> shoal_status getrs(const routine_call *call, const getrs_problem &problem) {
    return problem.trans == SHOAL_NO_TRANS ? launch_getrs<T, false>(call, problem)
                                           : launch_getrs<T, true>(call, problem);
}

// `scratch` has three ints for each block: for the list of regular blocks, its length, and any info that the
// caller lacks. The problem has pivots.
template <class T> shoal_status getrf_then_getrs(const routine_call *call, LuProblem problem, int *scratch) {
    const int64_t count = problem.batch.count, first = problem.batch.first;
    int *const list = scratch, *const listed = scratch + count;
    problem.info = problem.info ? problem.info : scratch + 2 * count - first;
    const getrs_problem solve = {SHOAL_NO_TRANS,
                                 problem.n,
                                 problem.nrhs,
                                 problem.a,
                                 problem.pivots,
                                 problem.b,
                                 {count, first, list, listed}};
    problem.nrhs = {}, problem.keeps_factors = true;
    shoal_status status = shoal_gpu_zero(call, listed, sizeof *listed);
    if (!status)
        status = getrf<T>(call, problem);
    if (!status)
        status = launch_over_batch<ListRegularBlocks<T>>(call, {problem.info, problem.batch, list, listed});
    return status || solve.nrhs.bound == 0 ? status : getrs<T>(call, solve);
}

template <class T> shoal_status gesv_beyond_the_chip(const routine_call *call, const LuProblem &problem) {
    // The host cannot tell how many pivots a list would need room for.
    if (problem.batch.list && !problem.pivots.base)
        return lu_in_scratch<T, LuJob::factor>(call, problem);
    if (problem.batch.list)
        return with_scratch(
            call, 3 * sizeof(int) * static_cast<size_t>(problem.batch.count),
            [&](void *scratch) { return getrf_then_getrs<T>(call, problem, static_cast<int *>(scratch)); });
    const size_t block_bytes =
        sizeof(int) * (3 + static_cast<size_t>(problem.pivots.base ? 0 : problem.n.bound));
    return in_rounds(
        call, problem.batch.count, block_bytes, [&](void *scratch, int64_t first, int64_t count) {
            int *const integers = static_cast<int *>(scratch);
            LuProblem round = problem;
            round.a.starts = from_block<T>(problem.a.starts, first),
            round.b.starts = from_block<T>(problem.b.starts, first);
            round.pivots = problem.pivots.base
                               ? from_block<int>(problem.pivots, first)
                               : block_starts{integers + 3 * count, problem.n.bound, false, 0, 0};
            round.info = problem.info ? problem.info + first : nullptr, round.batch = all_blocks(count);
            return getrf_then_getrs<T>(call, round, integers);
        });
}

template <class T> shoal_status gesv(const routine_call *call, const LuProblem &problem) {
    return lu_in_registers_or<T, LuJob::factor>(call, problem, [&] {
        return fits_on_chip<T, LuJob::factor>(call, problem) ? lu_on_chip<T, LuJob::factor>(call, problem)
                                                             : gesv_beyond_the_chip<T>(call, problem);
    });
}

template <class T> shoal_status geinv(const routine_call *call, const LuProblem &problem) {
    return lu_in_registers_or<T, LuJob::invert>(call, problem, [&] {
        if (fits_on_chip<T, LuJob::invert>(call, problem))
            return lu_on_chip<T, LuJob::invert>(call, problem);
        return problem.batch.list ? lu_in_scratch<T, LuJob::invert>(call, problem)
                                  : invert_in_rounds<T>(call, problem, [&](const LuProblem &copies) {
                                        return getrf<T>(call, copies);
                                    });
    });
}

template <auto Run>
shoal_status run_lu(const routine_call *call, const LuProblem &problem, const size_rules *rules) {
    return run_whole_or_in_bins<Run, &LuProblem::m, &LuProblem::n, &LuProblem::nrhs>(call, problem, rules);
}

} // namespace shoal

shoal_status TYPED(getrf_cuda)(const routine_call *call, const getrf_problem *problem,
                               const size_rules *rules) {
    return shoal::run_lu<shoal::getrf<scalar>>(call,
                                               {problem->m,
                                                problem->n,
                                                {},
                                                problem->a,
                                                problem->pivots,
                                                {},
                                                problem->info,
                                                problem->batch,
                                                problem->pivots.base != nullptr,
                                                true},
                                               rules);
}

shoal_status TYPED(getrs_cuda)(const routine_call *call, const getrs_problem *problem,
                               const size_rules *rules) {
    return shoal::run_whole_or_in_bins<shoal::getrs<scalar>, &getrs_problem::n, &getrs_problem::nrhs>(
        call, *problem, rules);
}

shoal_status TYPED(gesv_cuda)(const routine_call *call, const gesv_problem *problem,
                              const size_rules *rules) {
    return shoal::run_lu<shoal::gesv<scalar>>(call,
                                              {problem->n, problem->n, problem->nrhs, problem->a,
                                               problem->pivots, problem->b, problem->info, problem->batch,
                                               true, problem->pivots.base != nullptr},
                                              rules);
}

shoal_status TYPED(geinv_cuda)(const routine_call *call, const geinv_problem *problem,
                               const size_rules *rules) {
    return shoal::run_lu<shoal::geinv<scalar>>(call,
                                               {problem->n,
                                                problem->n,
                                                {},
                                                problem->a,
                                                {},
                                                problem->inverse,
                                                problem->info,
                                                problem->batch,
                                                true,
                                                false},
                                               rules);
}
