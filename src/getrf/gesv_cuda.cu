// The choice of kernels for gesv and geinv. They share a file so as to share the careful path.
#include "common/tuned.h"
#include "getrf/inverse_blocked.cuh"
#include "getrf/lu_launch.cuh"
#include "getrf/lu_rounds.cuh"

namespace shoal {

// The host cannot tell which rounds of a list are empty, and each takes hundreds of launches.
constexpr int64_t most_rounds_of_a_list = 16;

static getrs_problem solve_of(const LuProblem &lu) {
    getrs_problem solve = {};
    solve.trans = SHOAL_NO_TRANS, solve.n = lu.n, solve.nrhs = lu.nrhs, solve.a = lu.a,
    solve.pivots = lu.pivots;
    solve.b = lu.b, solve.batch = lu.batch, solve.is_solved = lu.is_solved;
    return solve;
}

template <class T> shoal_status gesv_of_large(const routine_call *call, const LuProblem &problem) {
    const LuRounds<T, LuJob::solve> rounds(call, problem);
    if (problem.batch.list && rounds.count() > most_rounds_of_a_list)
        return LuInScratch<T, LuJob::solve>::enqueue(call, problem);
    return rounds.run([&](const LuRound &round) {
        const LuProblem &lu = round.lu;
        getrs_problem sure = solve_of(lu);
        sure.batch = round.sure_blocks();
        return lu.nrhs.bound == 0 ? SHOAL_SUCCESS : getrs<T>(call, sure);
    });
}

template <class T> shoal_status gesv_at_once(const routine_call *call, const LuProblem &problem) {
    return lu_in_registers_or<T, LuJob::solve>(call, problem, [&] {
        return solve_by_cta_or<T, LuJob::solve>(call, problem,
                                                [&] { return gesv_of_large<T>(call, problem); });
    });
}

// getrs is better at many right-hand sides. Only its kernels by columns and in strips can leave a block out.
template <class T> bool leaves_right_sides(const routine_call *call, const LuProblem &problem) {
    const int n = problem.n.bound, nrhs = problem.nrhs.bound;
    if (problem.batch.list || are_few(call, problem.batch, std::max(n, nrhs)))
        return false;
    return tuning::suits_getrs_by_columns<T>(n, nrhs) ||
           (n > 0 && n <= scaled_to_card(call, tuning::largest_gesv_by_getrs) &&
            nrhs >= std::max(tuning::fewest_right_sides_for_getrs, tuning::fewest_right_sides_for_strips(n)));
}

template <class T> shoal_status gesv(const routine_call *call, const LuProblem &problem) {
    const int n = problem.n.bound, own_pivots = problem.keeps_factors ? 0 : n;
    if (!leaves_right_sides<T>(call, problem))
        return gesv_at_once<T>(call, problem);
    if (has_steps(problem.a, problem.b))
        return decline_steps();
    return in_rounds(call, problem.batch.count, sizeof(int) * static_cast<size_t>(own_pivots + 1),
                     [&](void *scratch, int64_t first, int64_t count) {
                         ScratchOperands room(scratch, count);
                         LuProblem round = problem;
                         skip_blocks_of<T>(first, round.a, round.b, round.info);
                         skip_blocks<int>(first, round.pivots);
                         round.batch = all_blocks(count), round.is_solved = room.take_array<int>(1);
                         if (!round.keeps_factors)
                             round.pivots = room.take<int>(n, 1).starts, round.keeps_factors = true;
                         const shoal_status status = gesv_at_once<T>(call, round);
                         return status ? status : getrs<T>(call, solve_of(round));
                     });
}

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

shoal_status TYPED(gesv_cuda)(const routine_call *call, const gesv_problem *problem,
                              const size_rules *rules) {
    auto lu =
        shoal::lu_of(problem->n, problem->n, problem->a, problem->pivots, problem->info, problem->batch);
    lu.nrhs = problem->nrhs, lu.b = problem->b, lu.keeps_factors = problem->pivots.base != nullptr;
    return shoal::run_lu<shoal::tuned_or<TUNED_GESV, shoal::gesv<scalar>>>(call, lu, rules);
}

shoal_status TYPED(geinv_cuda)(const routine_call *call, const geinv_problem *problem,
                               const size_rules *rules) {
    auto lu = shoal::lu_of(problem->n, problem->n, problem->a, {}, problem->info, problem->batch);
    lu.b = problem->inverse, lu.keeps_factors = false;
    return shoal::run_lu<shoal::tuned_or<TUNED_GEINV, shoal::geinv<scalar>>>(call, lu, rules);
}
