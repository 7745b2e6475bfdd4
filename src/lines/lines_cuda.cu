// The choice of kernels for the line solvers.
#include "cuda/listed_rounds.cuh"
#include "cuda/size_bins.h"
#include "lines/line_tile.cuh"
#include "lines/penta_on_chip.cuh"
#include "lines/penta_streamed.cuh"

namespace shoal {
namespace {

using T = scalar;

shoal_status factor(const routine_call *call, const FactorLinesProblem<T> &problem) {
    const auto run = [&](auto kernel) {
        return launch<decltype(kernel)>(call, problem, all_blocks(problem.workers));
    };
    if (problem.lines.is_pentadiagonal)
        return problem.lines.is_periodic ? run(FactorLines<T, 2, true>{}) : run(FactorLines<T, 2, false>{});
    return problem.lines.is_periodic ? run(FactorLines<T, 1, true>{}) : run(FactorLines<T, 1, false>{});
}

// A list may well be short, so it gets no more threads than can run at once.
int64_t most_workers(const routine_call *call, const block_set &lines) {
    return std::min(lines.count, int64_t{512} * call->queue->gpu.multiprocessors);
}

shoal_status gptrf(const routine_call *call, const line_problem &lines) {
    return factor(
        call, {lines, lines.batch.list ? most_workers(call, lines.batch) : lines.batch.count, nullptr, {}});
}

template <int Width> shoal_status substitute(const routine_call *call, const line_problem &lines) {
    using Kernel = SubstituteLines<T, Width>;
    const auto largest_tile = [&](int resident) {
        LineTile<T> tile(lines, SweepsOnChip<T, Width>::planes, Kernel::threads);
        while (tile.lines > 0 && resident_by_bytes(call, tile.bytes()) < resident)
            tile.lines /= 2;
        return tile;
    };
    LineTile<T> tile = largest_tile(tuning::resident_line_tiles);
    if (tile.lines < tuning::fewest_lines_in_tile && !lines_interleave(lines.x))
        tile = largest_tile(1);
    const bool has_tile = tile.lines >= tuning::fewest_lines_in_tile;
    tile.lines = has_tile ? tile.lines : warp_size;
    return launch<Kernel>(
        call, {lines, tile, has_tile}, lines.batch,
        {1, tile.lines, has_tile ? Kernel::threads : warp_size, has_tile ? tile.bytes() : 0});
}

shoal_status gttrs(const routine_call *call, const line_problem &lines) {
    const int width = line_width(sides_of(&lines), lines.is_periodic);
    return width == 1   ? substitute<1>(call, lines)
           : width == 2 ? substitute<2>(call, lines)
                        : substitute<WIDEST_LINE>(call, lines);
}

bool fits(const routine_call *call, int members, int slots) {
    return members <= PentaOnChip<T>::threads / slots &&
           PentaOnChip<T>::bytes(members, slots) <= call->queue->gpu.shared_bytes_per_cta;
}

// Only the lines and the shape of a CTA are set.
PentaProblem<T> plan_chunks(const routine_call *call, const line_problem &lines) {
    const bool is_across = lines_interleave(lines.x);
    const auto at_most_all = [&](int slots) {
        return static_cast<int>(std::min<int64_t>(slots, lines.batch.count));
    };
    int usual = tuning::usual_penta_threads<T>(is_across);
    while (!fits(call, usual, 1))
        usual /= 2;
    PentaProblem<T> plan = {};
    const int chunks = divide_rounding_up(lines.n.bound, penta_rows);
    plan.lines = lines, plan.members = chunks, plan.pieces = 1;
    const int least = is_across ? tuning::least_penta_run<T> : 1;
    for (int run = is_across ? tuning::wanted_penta_run<T> : 1; run >= least; run /= 2) {
        const int multiple =
            chunks < penta_rows && usual >= chunks * penta_rows ? std::max(run, penta_rows) : run;
        plan.slots = at_most_all(std::max(usual / chunks / multiple, 1) * multiple);
        // One more line, where a warp would be nearly empty.
        if (!is_across && chunks > warp_size && chunks < warp_size * 3 / 2 && fits(call, chunks, 2))
            plan.slots = at_most_all(2);
        if (fits(call, plan.members, plan.slots))
            return plan;
    }
    plan.slots = at_most_all(is_across ? tuning::wanted_penta_run<T> : 1), plan.members = usual / plan.slots;
    plan.pieces = divide_rounding_up(chunks, plan.members);
    return plan;
}

shoal_status over_chunks(const routine_call *call, PentaProblem<T> problem, PentaPass pass) {
    using Kernel = PentaOnChip<T>;
    problem.pass = pass;
    const block_set &lines = problem.lines.batch;
    const int threads = Kernel::threads_for(problem.members, problem.slots);
    const size_t bytes = Kernel::bytes(problem.members, problem.slots);
    const int64_t wave = int64_t{call->queue->gpu.multiprocessors} * resident_by_bytes(call, bytes);
    const bool prefetches = !lines.list && tuning::prefetches_penta_lines(lines_interleave(problem.lines.x),
                                                                          problem.members, problem.pieces);
    problem.lookahead =
        prefetches ? divide_rounding_up(wave * tuning::penta_lookahead / 100, problem.pieces) * problem.slots
                   : 0;
    return pass == PentaPass::whole
               ? launch<Kernel>(call, problem, lines, {1, problem.slots, threads, bytes})
               : launch<Kernel>(call, problem, all_blocks(divide_rounding_up(lines.count, problem.slots)),
                                {problem.pieces, 1, threads, bytes});
}

shoal_status over_seams(const routine_call *call, PentaProblem<T> problem, PentaPass pass) {
    problem.pass = pass;
    return launch<PentaSeams<T>>(call, problem, problem.lines.batch,
                                 {1, 1, problem.pieces > 256 ? PentaSeams<T>::threads : warp_size, 0});
}

shoal_status without_pivoting(const routine_call *call, PentaProblem<T> &problem, ScratchOperands room) {
    const int n = problem.lines.n.bound;
    if (problem.pieces > 1) {
        const bool is_across = lines_interleave(problem.lines.x);
        problem.saved = {room.take_array<T>(n), is_across ? 1 : n, is_across ? problem.lines.batch.count : 1};
        problem.elements = room.take_array<PentaElement<T>>(problem.pieces),
        problem.doubts = room.take_array<int>(problem.pieces);
    }
    shoal_status status = problem.doubted.open(call, room);
    if (problem.pieces == 1)
        return status ? status : over_chunks(call, problem, PentaPass::whole);
    for (const PentaPass pass : {PentaPass::condense, PentaPass::join, PentaPass::solve, PentaPass::test})
        if (!status)
            status = (pass == PentaPass::join || pass == PentaPass::test ? over_seams
                                                                         : over_chunks)(call, problem, pass);
    return status;
}

shoal_status streamed(const routine_call *call, PentaProblem<T> &problem, ScratchOperands room) {
    using Kernel = PentaStreamed<T>;
    const size_t bytes = Kernel::worker_bytes(problem.lines.n.bound);
    // Each worker gets as many turns as the others.
    const int64_t count = problem.lines.batch.count,
                  most = std::min(int64_t{Kernel::threads} * Kernel::resident_ctas *
                                      call->queue->gpu.multiprocessors,
                                  blocks_within_budget(call, bytes)),
                  workers = std::min(
                      most, divide_rounding_up(divide_rounding_up(count, divide_rounding_up(count, most)),
                                               warp_size) *
                                warp_size);
    return with_scratch(call, bytes * static_cast<size_t>(workers), [&](void *scratch) {
        const shoal_status status = problem.doubted.open(call, room);
        return status ? status
                      : launch<Kernel>(call,
                                       {problem.lines, static_cast<T *>(scratch), workers, problem.doubted},
                                       all_blocks(workers));
    });
}

shoal_status gpsv(const routine_call *call, const line_problem &lines) {
    const int multiprocessors = call->queue->gpu.multiprocessors;
    const bool streams =
        lines_interleave(lines.x) && !lines.is_periodic && !lines.batch.list &&
        tuning::streams_penta_lines<T>(
            lines.n.bound,
            std::min(lines.batch.count,
                     blocks_within_budget(call, PentaStreamed<T>::worker_bytes(lines.n.bound))) /
                multiprocessors);
    PentaProblem<T> plan = plan_chunks(call, lines);
    plan.pieces = streams ? 1 : plan.pieces;
    const auto n = static_cast<size_t>(lines.n.bound), pieces = static_cast<size_t>(plan.pieces);
    const size_t worker_bytes =
        sizeof(T) * static_cast<size_t>(line_factor_entries(lines.n.bound, line_width(2, lines.is_periodic)));
    const size_t line_bytes =
        DoubtedList::bytes_per_block +
        (pieces > 1 ? sizeof(T) * n + (sizeof(PentaElement<T>) + sizeof(int)) * pieces : 0);
    const int64_t workers =
        std::min(most_workers(call, lines.batch), blocks_within_budget(call, worker_bytes));
    return with_scratch(call, worker_bytes * static_cast<size_t>(workers), [&](void *factors) {
        // Pieces would need scratch for every line of a list, however few it holds.
        if (lines.batch.list && pieces > 1)
            return factor(call, {lines, workers, static_cast<T *>(factors), {}});
        return in_rounds_unless_listed(
            call, lines.batch, line_bytes, [&](ScratchOperands room, int64_t first, const block_set &blocks) {
                PentaProblem<T> round = plan;
                line_problem &own = round.lines;
                skip_blocks_of<T>(first, own.second_lower, own.lower, own.diagonal, own.upper,
                                  own.second_upper, own.x, own.info);
                own.batch = blocks;
                const shoal_status status = (streams ? streamed : without_pivoting)(call, round, room);
                own.batch = round.doubted.blocks(blocks);
                return status ? status : factor(call, {own, workers, static_cast<T *>(factors), round.saved});
            });
    });
}

} // namespace
} // namespace shoal

shoal_status TYPED(gpsv_cuda)(const routine_call *call, const line_problem *problem,
                              const size_rules *rules) {
    return shoal::run_whole_or_in_bins<shoal::gpsv, &line_problem::n>(call, *problem, rules);
}

shoal_status TYPED(gptrf_cuda)(const routine_call *call, const line_problem *problem,
                               const size_rules *rules) {
    return shoal::run_whole_or_in_bins<shoal::gptrf, &line_problem::n>(call, *problem, rules);
}

shoal_status TYPED(gttrs_cuda)(const routine_call *call, const line_problem *problem,
                               const size_rules *rules) {
    return shoal::run_whole_or_in_bins<shoal::gttrs, &line_problem::n>(call, *problem, rules);
}
