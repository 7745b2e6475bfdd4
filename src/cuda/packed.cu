#include "cuda/packed.h"

#include "cuda/launch.cuh"
#include "cuda/scratch.cuh"

namespace shoal {
namespace {

// A thread for each block.
template <class Action> struct ForEachBlock {
    struct Problem {
        Action act;
        block_set batch;
    };

    static constexpr int threads = 256, resident_ctas = 0, units_per_cta = threads;
    static constexpr size_t shared_bytes = 0;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const int64_t block = cta * threads + thread_index();
        if (block < problem.batch.count)
            problem.act(block);
    }
};

struct PointByOffset {
    pointer_array array;
    const int64_t *offsets;

    SHOAL_DEVICE void operator()(int64_t block) const {
        set_pointer(&array, block, static_cast<uint64_t>(offsets[block]));
    }
};

struct PointToLine {
    grid_lines lines;

    SHOAL_DEVICE void operator()(int64_t line) const { point_to_line(&lines, line); }
};

struct ChooseExtent {
    extent_choice choice;
    extent first, second;
    int *result;

    SHOAL_DEVICE void operator()(int64_t block) const {
        result[block] = chosen_extent_at(choice, first, second, block);
    }
};

// The prefix sum gives each CTA a run of consecutive blocks. A first launch adds up each run. In the second,
// a CTA adds up the runs before its own and then walks through that, so no CTA waits for another.
struct OverRuns {
    struct Problem {
        pointer_array array;
        size_rules rules;
        int64_t run_length;
        uint64_t *run_totals;
        bad_block *report;
    };

    static constexpr int threads = 256, resident_ctas = 0, units_per_cta = 1, warps = threads / warp_size;
    static constexpr size_t shared_bytes = warps * sizeof(uint64_t);
    // Enough runs to fill a card, and few enough that every CTA can afford to read all their totals.
    static constexpr int64_t most_runs = 1024, shortest_run = int64_t{4} * threads;

    struct Sums {
        uint64_t before, total; // over the threads before this one, and over the CTA
    };

    static SHOAL_DEVICE Sums sum_over_cta(uint64_t own) {
        uint64_t through_own = own;
        SHOAL_UNROLL
        for (int distance = 1; distance < warp_size; distance *= 2) {
            const uint64_t earlier = shuffle(through_own, (lane_index() - distance) & (warp_size - 1));
            through_own += lane_index() >= distance ? earlier : 0;
        }
        auto *const warp_totals = shared_memory<uint64_t>();
        if (lane_index() == warp_size - 1)
            warp_totals[warp_index()] = through_own;
        sync_cta();
        Sums sums = {through_own - own, 0};
        SHOAL_UNROLL
        for (int warp = 0; warp < warps; warp++) {
            sums.before += warp < warp_index() ? warp_totals[warp] : 0;
            sums.total += warp_totals[warp];
        }
        sync_cta();
        return sums;
    }
};

// The last run, which alone may be short, needs no total.
struct AddUpRuns : OverRuns {
    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        uint64_t own = 0;
        for (int64_t index = thread_index(); index < problem.run_length; index += threads)
            own += room_of(&problem.rules, cta * problem.run_length + index);
        const uint64_t total = sum_over_cta(own).total;
        if (thread_index() == 0)
            problem.run_totals[cta] = total;
    }
};

struct PointAlongRuns : OverRuns {
    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        uint64_t own = 0;
        for (int64_t earlier = thread_index(); earlier < cta; earlier += threads)
            own += problem.run_totals[earlier];
        uint64_t offset = sum_over_cta(own).total;
        const int64_t end = smaller((cta + 1) * problem.run_length, problem.array.batch);
        for (int64_t first = cta * problem.run_length; first < end; first += threads) {
            const int64_t block = first + thread_index();
            const Sums sums = sum_over_cta(block < end ? room_of(&problem.rules, block) : 0);
            if (block < end) {
                bad_block bad;
                if (is_out_of_bounds(&problem.rules, block) &&
                    judge_block(&problem.rules, block, &bad) == BLOCK_IS_BAD)
                    report_bad_block(problem.report, bad);
                set_pointer(&problem.array, block, offset + sums.before);
            }
            offset += sums.total;
        }
    }
};

} // namespace
} // namespace shoal

shoal_status shoal_point_by_sizes_cuda(const routine_call *call, const pointer_array *array,
                                       const size_rules *rules) {
    using namespace shoal;
    const int64_t run_length = OverRuns::shortest_run *
                               divide_rounding_up(array->batch, OverRuns::shortest_run * OverRuns::most_runs);
    const int64_t runs = divide_rounding_up(array->batch, run_length);
    OverRuns::Problem problem = {*array, *rules, run_length, nullptr, nullptr};
    if (const shoal_status status = shoal_gpu_bad_block_slot(call, &problem.report))
        return status;
    if (runs == 1)
        return launch<PointAlongRuns>(call, problem, all_blocks(1));
    return with_scratch(call, sizeof(uint64_t) * static_cast<size_t>(runs - 1), [&](void *scratch) {
        problem.run_totals = static_cast<uint64_t *>(scratch);
        const shoal_status status = launch<AddUpRuns>(call, problem, all_blocks(runs - 1));
        return status ? status : launch<PointAlongRuns>(call, problem, all_blocks(runs));
    });
}

shoal_status shoal_point_by_offsets_cuda(const routine_call *call, const pointer_array *array,
                                         const int64_t *offsets) {
    using namespace shoal;
    return launch_over_batch<ForEachBlock<PointByOffset>>(call,
                                                          {{*array, offsets}, all_blocks(array->batch)});
}

shoal_status shoal_point_to_lines_cuda(const routine_call *call, const grid_lines *lines) {
    using namespace shoal;
    return launch_over_batch<ForEachBlock<PointToLine>>(call, {{*lines}, all_blocks(lines->arrays->batch)});
}

shoal_status shoal_choose_extents_cuda(const routine_call *call, extent_choice choice, extent first,
                                       extent second, int *chosen, int64_t batch) {
    return shoal::launch_over_batch<shoal::ForEachBlock<shoal::ChooseExtent>>(
        call, {{choice, first, second, chosen}, all_blocks(batch)});
}
