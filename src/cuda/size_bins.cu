#include "cuda/size_bins.h"

#include "cuda/launch.cuh"
#include "cuda/scratch.cuh"

namespace shoal {
namespace {

constexpr int ordinary_bins = 14, bin_count = ordinary_bins + 6;

// The borders follow those of the families' size classes. Beyond those they keep a bin's bound within 8 times
// the size of its blocks.
SHOAL_SHARED_CODE int bin_limit(int bin) {
    constexpr int limits[bin_count] = {
        4,       8,       16,      24,      32,      48,       64,
        96,      128,     256,     512,     1024,    4096,     MAX_VARYING_SIZE,
        1 << 17, 1 << 20, 1 << 23, 1 << 26, 1 << 29, INT32_MAX};
    return limits[bin];
}

// Every bin costs launches, so huge blocks share the last one unless a size's bound decides how many threads
// they get.
int bins_for(const size_rules &rules) {
    int bins = 1;
    for (const size_rule &size : rules.sizes)
        while (size.name && bin_limit(bins - 1) < size.values.bound &&
               (bins <= ordinary_bins || size.is_shared_out))
            bins++;
    return bins;
}

// Each bin has room for a whole round of blocks, so this bounds the scratch: 4 bytes for each block and bin.
constexpr int64_t blocks_per_round = int64_t{1} << 21;

// A thread judges a few blocks. Places in a bin are handed out within the CTA first, so that a CTA needs one
// global atomic operation for each bin, and its blocks stay together in the list.
struct SortIntoBins {
    struct Problem {
        size_rules rules;
        block_set batch;
        int bins;
        int *counts, *lists;
        bad_block *report;
    };

    static constexpr int threads = 256, resident_ctas = 0, share = 4, units_per_cta = threads * share;
    static constexpr size_t shared_bytes = bin_count * sizeof(int);

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        int *const places = shared_memory<int>();
        if (thread_index() < bin_count)
            places[thread_index()] = 0;
        const int first = static_cast<int>(cta) * units_per_cta + thread_index();
        int bins[share], ranks[share];
        SHOAL_UNROLL
        for (int i = 0; i < share; i++)
            bins[i] = first + i * threads < problem.batch.count ? bin_of(problem, first + i * threads) : -1;
        sync_cta();
        SHOAL_UNROLL
        for (int i = 0; i < share; i++)
            ranks[i] = take_place(places, bins[i]);
        sync_cta();
        if (thread_index() < bin_count && places[thread_index()] > 0)
            places[thread_index()] = atomic_add(&problem.counts[thread_index()], places[thread_index()]);
        sync_cta();
        SHOAL_UNROLL
        for (int i = 0; i < share; i++)
            if (bins[i] >= 0)
                problem.lists[bins[i] * problem.batch.count + places[bins[i]] + ranks[i]] =
                    first + i * threads;
    }

private:
    // -1 for a block that is bad or has no work.
    static SHOAL_DEVICE int bin_of(const Problem &problem, int index) {
        bad_block bad;
        const int size = judge_block(&problem.rules, problem.batch.first + index, &bad);
        if (size == BLOCK_IS_BAD)
            report_bad_block(problem.report, bad);
        int bin = -1;
        SHOAL_UNROLL
        for (int candidate = bin_count - 1; candidate >= 0; candidate--)
            bin = size > 0 && size <= bin_limit(candidate) ? candidate : bin;
        return bin < problem.bins ? bin : problem.bins - 1;
    }

    // Lanes of one bin take their places together and in order, since neighbouring blocks often share cache
    // lines.
    static SHOAL_DEVICE int take_place(int *places, int bin) {
        const unsigned peers = warp_match(bin), earlier = peers & ((1U << lane_index()) - 1);
        const int start = earlier == 0 && bin >= 0 ? atomic_add(&places[bin], count_bits(peers)) : 0;
        return shuffle(start, lowest_of(peers)) + count_bits(earlier);
    }
};

} // namespace
} // namespace shoal

shoal_status shoal_run_in_bins(const routine_call *call, const size_rules *rules, int64_t batch,
                               bin_runner run, const void *problem) {
    using namespace shoal;
    const int bins = bins_for(*rules);
    bad_block *report = nullptr;
    if (const shoal_status status = shoal_gpu_bad_block_slot(call, &report))
        return status;
    const size_t bytes =
        sizeof(int) * static_cast<size_t>(bin_count + bins * std::min(batch, blocks_per_round));
    return with_scratch(call, bytes, [&](void *scratch) {
        shoal_status status = SHOAL_SUCCESS;
        int *const counts = static_cast<int *>(scratch), *const lists = counts + bin_count;
        for (int64_t first = 0; first < batch && !status; first += blocks_per_round) {
            block_set round = all_blocks(std::min(blocks_per_round, batch - first));
            round.first = first;
            status = shoal_gpu_zero(call, counts, bin_count * sizeof(int));
            if (!status)
                status = launch_over_batch<SortIntoBins>(call, {*rules, round, bins, counts, lists, report});
            for (int bin = 0; run && bin < bins && !status; bin++)
                status = run(call, problem, listed_among(round, lists + bin * round.count, counts + bin),
                             bin == bins - 1 && bin >= ordinary_bins ? INT32_MAX : bin_limit(bin));
        }
        return status;
    });
}
