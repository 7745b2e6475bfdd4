// The choice of kernel for gtsv.
#include "core/size_bins.h"
#include "tridiag/gtsv_in_pieces.cuh"
#include "tridiag/gtsv_on_chip.cuh"
#include "tridiag/pivoting.cuh"
#include "tridiag/team_launch.cuh"
#include "tridiag/team_solvers.cuh"

#include <optional>

// NOLINTBEGIN(misc-no-recursion): the system of separators is at least 32 times shorter
namespace shoal {

template <class T> shoal_status gtsv(const routine_call *call, const gtsv_problem &problem);

template <class T> shoal_status solve_deferred(const routine_call *call, const Round &round) {
    return round.systems.method == SHOAL_GTSV_AUTO ? gtsv_with_pivoting<T>(call, round.deferred_systems())
                                                   : SHOAL_SUCCESS;
}

template <class T, class Solver, Rows Kind>
shoal_status pass_over_pieces(const routine_call *call, const gtsv_problem &systems,
                              const Pieces<T> &pieces) {
    const TeamLaunch<T, GtsvPieces<T, Solver, Kind, GtsvTuning<T>::most_threads>> teams(
        call, systems, pieces.rows, systems.batch.count * pieces.count);
    return teams.enqueue(call, {systems, teams.shape, teams.spacing, pieces}, pieces.count);
}

template <class T>
shoal_status solve_separators(const routine_call *call, const gtsv_problem &systems,
                              const Pieces<T> &pieces) {
    const auto line = [&](const T *entries) {
        return vector_operand{{entries, pieces.count, false, 0, 0}, 1};
    };
    // AUTO has judged the whole system, and rounding must not make it judge otherwise here.
    return gtsv<T>(call, {systems.method == SHOAL_GTSV_AUTO ? SHOAL_GTSV_CR : systems.method,
                          systems.is_periodic,
                          {systems.n.each ? pieces.lengths : nullptr, pieces.count, false, 0},
                          line(pieces.lower),
                          line(pieces.diagonal),
                          line(pieces.upper),
                          line(pieces.x),
                          pieces.info,
                          all_blocks(systems.batch.count)});
}

template <class T, class Solver>
shoal_status gtsv_in_pieces(const routine_call *call, const gtsv_problem &whole) {
    using Ends = typename Pieces<T>::Ends;
    using Summary = GtsvPieces<T, Solver, Rows::summary, GtsvTuning<T>::most_threads>;
    int rows = GtsvTuning<T>::piece_rows(whole.method, lines_interleave(whole.x));
    while (!TeamLaunch<T, Summary>(call, whole, rows, 1).fits)
        rows /= 2;
    const int count = divide_rounding_up(whole.n.bound, rows);
    const size_t system_bytes = static_cast<size_t>(count) * (sizeof(Ends) + 4 * sizeof(T)) + 2 * sizeof(int);
    return in_rounds_of_systems<T>(call, whole, system_bytes, true, [&](Round &round) {
        const gtsv_problem &systems = round.systems;
        const Pieces<T> pieces = {rows,
                                  count,
                                  round.take<Ends>(count),
                                  round.take<T>(count),
                                  round.take<T>(count),
                                  round.take<T>(count),
                                  round.take<T>(count),
                                  round.take<int>(1),
                                  round.take<int>(1),
                                  round.evidence};
        // The host cannot tell where a list ends, so the places beyond get empty systems of separators.
        shoal_status status =
            systems.batch.list
                ? shoal_gpu_zero(call, pieces.lengths, sizeof(int) * static_cast<size_t>(systems.batch.count))
                : SHOAL_SUCCESS;
        if (!status)
            status = pass_over_pieces<T, Solver, Rows::summary>(call, systems, pieces);
        if (!status)
            status = launch_groups<JoinPieces<T>>(call, {systems, {}, 0, pieces},
                                                  {count, JoinPieces<T>::threads, JoinPieces<T>::threads, 0});
        if (!status)
            status = solve_separators<T>(call, systems, pieces);
        if (!status)
            status = pass_over_pieces<T, Solver, Rows::completion>(call, systems, pieces);
        if (!status)
            status = CloseRound<T>::enqueue(call, round, pieces.info);
        return status ? status : solve_deferred<T>(call, round);
    });
}

// Nothing, with nothing launched, if the systems are too long for that.
template <class T, class Solver, Rows Kind, int Systems, int Most = GtsvTuning<T>::most_threads>
std::optional<shoal_status> try_on_chip(const routine_call *call, const gtsv_problem &problem) {
    const TeamLaunch<T, GtsvOnChip<T, Solver, Kind, Systems, Most>> teams(call, problem, problem.n.bound,
                                                                          problem.batch.count);
    if (!teams.has_wide_runs)
        return std::nullopt;
    const bool defers =
        Kind == Rows::periodic || (Systems == 1 && GtsvTuning<T>::defers_pivoting(problem, call->queue->gpu));
    if (!defers || problem.method != SHOAL_GTSV_AUTO)
        return teams.enqueue(call, {problem, teams.shape, teams.spacing, {}}, 1);
    return in_rounds_of_systems<T>(call, problem, 0, false, [&](const Round &round) {
        const shoal_status status =
            teams.enqueue(call, {round.systems, teams.shape, teams.spacing, round.deferred}, 1);
        return status ? status : solve_deferred<T>(call, round);
    });
}

template <class T, class Solver, int Systems>
std::optional<shoal_status> try_plain_or_periodic(const routine_call *call, const gtsv_problem &problem) {
    return problem.is_periodic ? try_on_chip<T, Solver, Rows::periodic, Systems>(call, problem)
                               : try_on_chip<T, Solver, Rows::whole, Systems>(call, problem);
}

template <class T, int Systems>
std::optional<shoal_status> try_cyclic_reduction(const routine_call *call, const gtsv_problem &problem) {
    using Tuning = GtsvTuning<T>;
    // VARIANTS
    return problem.n.bound <= Tuning::longest_short()
               ? try_plain_or_periodic<T, ByCyclicReduction<Tuning::short_chunk>, Systems>(call, problem)
               : try_plain_or_periodic<T, ByCyclicReduction<Tuning::chunk>, Systems>(call, problem);
}

template <class T>
shoal_status gtsv_by_cyclic_reduction(const routine_call *call, const gtsv_problem &problem) {
    const block_starts &matrices = problem.diagonal.starts;
    std::optional<shoal_status> status;
    if (!matrices.is_pointer_array && matrices.stride == 0 && problem.batch.count > 1)
        status = try_cyclic_reduction<T, GtsvTuning<T>::shared_sides>(call, problem);
    if (!status)
        status = try_cyclic_reduction<T, 1>(call, problem);
    return status ? *status : gtsv_in_pieces<T, ByCyclicReduction<GtsvTuning<T>::chunk>>(call, problem);
}

template <class T> shoal_status gtsv_by_other_methods(const routine_call *call, const gtsv_problem &problem) {
    using Solver = ByOtherMethods<GtsvTuning<T>::short_chunk>;
    std::optional<shoal_status> status;
    if (problem.method != SHOAL_GTSV_THOMAS || problem.n.bound <= GtsvTuning<T>::longest_relay)
        status = try_plain_or_periodic<T, Solver, 1>(call, problem);
    return status ? *status : gtsv_in_pieces<T, Solver>(call, problem);
}

template <class T> shoal_status gtsv_in_order(const routine_call *call, const gtsv_problem &problem) {
    std::optional<shoal_status> status;
    if (!GtsvTuning<T>::streams_faster(problem.n.bound, lines_interleave(problem.x),
                                       problem.batch.count / call->queue->gpu.multiprocessors))
        status = try_cyclic_reduction<T, 1>(call, problem);
    return status ? *status : gtsv_streamed<T>(call, problem);
}

template <class T> shoal_status gtsv(const routine_call *call, const gtsv_problem &problem) {
    if (problem.n.bound == 0)
        return shoal_gpu_zero(call, problem.info, sizeof(int) * static_cast<size_t>(problem.batch.count));
    if (method_is_sequential(problem.method) && is_eliminated_in_order(problem) && !knob("TREE", 0))
        return gtsv_in_order<T>(call, problem);
    switch (problem.method) {
    case SHOAL_GTSV_PIVOT:
        return TreeSolve<T>::enqueue(call, problem);
    case SHOAL_GTSV_THOMAS:
    case SHOAL_GTSV_PCR:
    case SHOAL_GTSV_RD:
        return gtsv_by_other_methods<T>(call, problem);
    default:
        return gtsv_by_cyclic_reduction<T>(call, problem);
    }
}

} // namespace shoal
// NOLINTEND(misc-no-recursion)

shoal_status TYPED(gtsv_cuda)(const routine_call *call, const gtsv_problem *problem,
                              const size_rules *rules) {
    return shoal::run_whole_or_in_bins<shoal::gtsv<scalar>, &gtsv_problem::n>(call, *problem, rules);
}
