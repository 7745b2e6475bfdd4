// The choice of kernels for geqp3 and gelsy. They share a file so as to share the kernel that pivots.
#include "cuda/size_bins.h"
#include "geqp3/gelsy_by_geqrf.cuh"
#include "geqp3/gelsy_in_registers.cuh"
#include "geqp3/gelsy_on_chip.cuh"

namespace shoal {
namespace {

using T = scalar;

using FastWay = shoal_status (*)(const routine_call *call, const GelsyRound &round, ScratchOperands room);

template <class Row>
shoal_status in_registers(const routine_call *call, const GelsyRound &round, ScratchOperands /*room*/) {
    return launch_over_batch<GelsyInRegisters<T, Row>>(call, round);
}

shoal_status on_chip(const routine_call *call, const GelsyRound &round, ScratchOperands /*room*/) {
    return launch_in_tiles<GelsyOnChip<T>>(call, round, GelsyOnChip<T>::needs(round));
}

// The fast way, with `block_bytes` of room for each block, and then pivoting for those that it lists.
shoal_status fast_then_pivoted(const routine_call *call, const PivotedProblem &whole, size_t block_bytes,
                               FastWay fast) {
    const auto run = [&](void *scratch, int64_t first, int64_t count) {
        GelsyRound round = {whole, {}};
        if (!whole.batch.list) {
            skip_blocks_of<T>(first, round.a, round.b, round.rank);
            round.batch = all_blocks(count);
        }
        ScratchOperands list(static_cast<char *>(scratch) + block_bytes * static_cast<size_t>(count), count);
        shoal_status status = round.doubted.open(call, list);
        if (!status)
            status = fast(call, round, ScratchOperands(scratch, count));
        round.batch = round.doubted.blocks(round.batch);
        return status ? status : PivotedKernel<T>::enqueue(call, round);
    };
    const size_t bytes = block_bytes + DoubtedList::bytes_per_block;
    if (!whole.batch.list)
        return in_rounds(call, whole.batch.count, bytes, run);
    return with_scratch(call, bytes * static_cast<size_t>(whole.batch.count),
                        [&](void *scratch) { return run(scratch, 0, whole.batch.count); });
}

shoal_status gelsy_in(SizeClasses<> /*none*/, const routine_call *call, const PivotedProblem &problem) {
    if (problem.m.bound <= tuning::largest_gelsy_without_copies)
        return PivotedKernel<T>::enqueue(call, problem);
    if ((problem.batch.list || problem.m.bound >= tuning::fewest_rows_for_gelsy_tile) &&
        suits_card(call, GelsyOnChip<T>::needs(problem)))
        return fast_then_pivoted(call, problem, 0, on_chip);
    if (problem.batch.list ||
        ReviewGelsyCopies<T, warp_size>::bytes_for(problem.n.bound) > call->queue->gpu.shared_bytes_per_cta)
        return PivotedKernel<T>::enqueue(call, problem);
    return fast_then_pivoted(call, problem, bytes_for_gelsy_by_geqrf<T>(problem), gelsy_by_geqrf<T>);
}

template <class Row, class... Rest>
shoal_status gelsy_in(SizeClasses<Row, Rest...> /*table*/, const routine_call *call,
                      const PivotedProblem &problem) {
    if (problem.m.bound > Row::size || problem.n.bound > Row::columns || problem.nrhs.bound > 1)
        return gelsy_in(SizeClasses<Rest...>{}, call, problem);
    return fast_then_pivoted(call, problem, 0, in_registers<Row>);
}

shoal_status gelsy(const routine_call *call, const PivotedProblem &problem) {
    const bool may_be_plain =
        problem.m.bound >= problem.n.bound && problem.n.bound > 0 && problem.nrhs.bound > 0;
    return may_be_plain ? gelsy_in(tuning::GelsyClasses<T>{}, call, problem)
                        : PivotedKernel<T>::enqueue(call, problem);
}

struct RankBlocksWithoutSizes : GroupKernel<1, 8> {
    using Problem = gelsy_problem;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const Group thread = group_of(cta, problem.batch);
        if (thread.may_store && has_no_sizes(&problem, thread.block))
            problem.rank[thread.block] = 0;
    }
};

template <auto Run>
shoal_status run(const routine_call *call, const PivotedProblem &problem, const size_rules *rules) {
    return run_whole_or_in_bins<Run, &PivotedProblem::m, &PivotedProblem::n, &PivotedProblem::nrhs>(
        call, problem, rules);
}

} // namespace
} // namespace shoal

shoal_status TYPED(geqp3_cuda)(const routine_call *call, const geqp3_problem *problem,
                               const size_rules *rules) {
    shoal::PivotedProblem qr = {};
    qr.m = problem->m, qr.n = problem->n, qr.a = problem->a, qr.batch = problem->batch;
    qr.jpvt = problem->jpvt, qr.tau = problem->tau;
    return shoal::run<shoal::PivotedKernel<scalar>::enqueue>(call, qr, rules);
}

shoal_status TYPED(gelsy_cuda)(const routine_call *call, const gelsy_problem *problem,
                               const size_rules *rules) {
    const shoal_status status = shoal::run<shoal::gelsy>(call, {*problem, {}, {}}, rules);
    return status || !rules || !problem->rank
               ? status
               : shoal::launch_over_batch<shoal::RankBlocksWithoutSizes>(call, *problem);
}
