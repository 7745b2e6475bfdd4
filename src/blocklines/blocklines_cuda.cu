// The choice of kernels for the block-tridiagonal routines. Whichever runs first, WholeLines takes the lines
// that it doubts.
#include "blocklines/lines_by_teams.cuh"
#include "blocklines/substitute_in_lanes.cuh"
#include "blocklines/thomas_by_cta.cuh"
#include "blocklines/thomas_in_lanes.cuh"
#include "cuda/listed_rounds.cuh"
#include "cuda/size_bins.h"

namespace shoal {
namespace {

using T = scalar;

size_t scratch_of_line(const block_line_problem &lines) {
    return block_line_bytes(&lines, lines.rows.bound, lines.b.bound);
}

// bttrs has only products with vectors.
int team_threads(const block_line_problem &lines) {
    return has_matrix(&lines) ? tuning::block_team_threads(lines.b.bound)
                              : std::min(divide_rounding_up(lines.b.bound, warp_size), 8) * warp_size;
}

shoal_status whole_lines(const routine_call *call, const block_line_problem &lines, const Slots &slots) {
    const InversionRoom room = inversion_room(call, lines);
    return launch<WholeLines<T>>(call, {lines, slots, room.has_square}, all_blocks(slots.count), 1,
                                 room.shared_bytes, team_threads(lines));
}

// Calls first_try(a round's lines, their list of doubts, `line_bytes` of scratch for each).
template <class FirstTry>
shoal_status try_then_whole(const routine_call *call, const block_line_problem &lines, const Slots &slots,
                            size_t line_bytes, FirstTry first_try) {
    return in_rounds_unless_listed(call, lines.batch, DoubtedList::bytes_per_block + line_bytes,
                                   [&](ScratchOperands room, int64_t first, const block_set &blocks) {
                                       block_line_problem round = lines;
                                       skip_blocks_of<T>(first, round.lower, round.diagonal, round.upper,
                                                         round.x, round.factors, round.info);
                                       round.batch = blocks;
                                       DoubtedList doubted = {};
                                       shoal_status status = doubted.open(call, room);
                                       if (!status)
                                           status = first_try(round, doubted, room);
                                       round.batch = doubted.blocks(blocks);
                                       return status ? status : whole_lines(call, round, slots);
                                   });
}

// Always refines once, since the host cannot see whether that is needed.
shoal_status reduce_cyclically(const routine_call *call, LinesInParts<T>::Problem problem,
                               size_t shared_bytes) {
    const block_line_problem &lines = problem.lines;
    const int rows = lines.rows.bound, top = top_height(rows, IN_A_TREE), threads = team_threads(lines);
    problem.rows_per_part = divide_rounding_up(threads, lines.b.bound);
    shoal_status status =
        shoal_gpu_zero(call, problem.doubts, sizeof(int) * static_cast<size_t>(lines.batch.count));
    const auto run = [&](TreePass pass, int height = -1) {
        problem.pass = pass, problem.height = std::max(height, 0);
        problem.parts = height < 0 ? divide_rounding_up(rows, problem.rows_per_part)
                                   : runs_of(level_at(rows, IN_A_TREE, height));
        if (!status)
            status = launch<LinesInParts<T>>(call, problem, lines.batch,
                                             {problem.parts, 1, threads, shared_bytes});
    };
    for (int height = -1; has_matrix(&lines) && height <= top; height++)
        run(height < 0 ? TreePass::gather : TreePass::factor, height);
    for (const bool has_solution : {false, true}) {
        problem.has_solution = has_solution;
        run(TreePass::start);
        for (int height = 0; height <= top; height++)
            run(TreePass::reduce, height);
        for (int height = top; height >= 0; height--)
            run(TreePass::substitute, height);
        run(TreePass::add);
    }
    run(TreePass::test);
    run(TreePass::finish);
    return status;
}

shoal_status in_a_tree(const routine_call *call, const block_line_problem &lines, const Slots &slots) {
    const InversionRoom inversion = inversion_room(call, lines);
    const size_t bytes = scratch_of_line(lines);
    return try_then_whole(call, lines, slots, bytes + 2 * sizeof(int),
                          [&](const block_line_problem &round, DoubtedList doubted, ScratchOperands &room) {
                              int *const doubts = room.take_array<int>(2);
                              return reduce_cyclically(call,
                                                       {round,
                                                        room.take_array<char>(0),
                                                        bytes,
                                                        inversion.has_square,
                                                        doubts,
                                                        doubted,
                                                        {},
                                                        0,
                                                        0,
                                                        0,
                                                        false},
                                                       inversion.shared_bytes);
                          });
}

struct ThomasShape {
    int lines_per_worker, resident_workers, threads;
    size_t shared_bytes;
};

template <class Kernel>
shoal_status by_thomas(const routine_call *call, const block_line_problem &lines, const Slots &slots,
                       const ThomasShape &shape) {
    const size_t bytes = Kernel::worker_bytes(lines);
    // Each worker gets as many turns as the others.
    const int64_t turns = divide_rounding_up(lines.batch.count, shape.lines_per_worker);
    const int64_t most = std::min(int64_t{shape.resident_workers} * call->queue->gpu.multiprocessors,
                                  blocks_within_budget(call, bytes));
    const int64_t workers = divide_rounding_up(turns, divide_rounding_up(turns, most));
    return with_scratch(call, bytes * static_cast<size_t>(workers), [&](void *scratch) {
        return try_then_whole(
            call, lines, slots, 0,
            [&](const block_line_problem &round, DoubtedList doubted, ScratchOperands & /*room*/) {
                return launch<Kernel>(call, {round, static_cast<T *>(scratch), workers, doubted},
                                      all_blocks(workers), 1, shape.shared_bytes, shape.threads);
            });
    });
}

shoal_status btsv_by_ctas(const routine_call *call, const block_line_problem &lines, const Slots &slots) {
    using Kernel = ThomasByCta<T>;
    const size_t bytes = Kernel::bytes_on_chip(lines);
    const int threads = team_threads(lines),
              resident =
                  std::min(resident_by_bytes(call, bytes), Kernel::threads * Kernel::resident_ctas / threads);
    return lines.b.bound <= Kernel::largest_block && resident > 0
               ? by_thomas<Kernel>(call, lines, slots, {1, resident, threads, bytes})
               : whole_lines(call, lines, slots);
}

template <bool IsPeriodic>
shoal_status btsv(const routine_call *call, const block_line_problem &lines, const Slots &slots) {
    using Classes = std::conditional_t<IsPeriodic, tuning::RingThomasClasses<T>, tuning::ThomasClasses<T>>;
    if (tuning::are_few_and_long(lines.batch.count, call->queue->gpu.multiprocessors, lines.rows.bound,
                                 lines.b.bound))
        return in_a_tree(call, lines, slots);
    return with_size_class(
        Classes{}, lines.b.bound,
        [&](auto row) {
            using Kernel = ThomasInLanes<T, decltype(row), IsPeriodic>;
            return by_thomas<Kernel>(
                call, lines, slots,
                {Kernel::Group::per_warp, row.resident_warps, Kernel::threads, Kernel::shared_bytes});
        },
        [&] { return btsv_by_ctas(call, lines, slots); });
}

shoal_status bttrs_in_lanes(const routine_call *call, const block_line_problem &lines, const Slots &slots) {
    using Kernel = SubstituteInLanes<T>;
    return try_then_whole(
        call, lines, slots, 0,
        [&](const block_line_problem &round, DoubtedList doubted, ScratchOperands & /*room*/) {
            return launch<Kernel>(
                call, {round, doubted}, round.batch,
                {1, int64_t{Kernel::threads / warp_size} * (warp_size / lines.b.bound), Kernel::threads, 0});
        });
}

shoal_status solve_lines(const routine_call *call, const block_line_problem &lines) {
    const SlotDemand demand = {WholeLines<T>::threads * WholeLines<T>::resident_ctas / team_threads(lines),
                               1};
    return with_slots(call, lines.batch.count, scratch_of_line(lines), demand, [&](const Slots &slots) {
        if (lines.batch.list)
            return whole_lines(call, lines, slots);
        if (!keeps_factors(&lines))
            return lines.is_periodic ? btsv<true>(call, lines, slots) : btsv<false>(call, lines, slots);
        if (lines.rows.bound >= SHORTEST_KEPT_AS_TREE)
            return in_a_tree(call, lines, slots);
        return !has_matrix(&lines) && lines.b.bound <= warp_size ? bttrs_in_lanes(call, lines, slots)
                                                                 : whole_lines(call, lines, slots);
    });
}

} // namespace
} // namespace shoal

shoal_status TYPED(btsv_cuda)(const routine_call *call, const block_line_problem *problem,
                              const size_rules *rules) {
    return shoal::run_whole_or_in_bins<shoal::solve_lines, &block_line_problem::rows, &block_line_problem::b>(
        call, *problem, rules);
}
