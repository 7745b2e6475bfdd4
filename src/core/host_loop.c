#include "core/host_loop.h"

#include "core/queue.h"

#include <omp.h>
#include <stdlib.h>

enum {
    CACHE_LINE = 64,
    RUNS_PER_THREAD = 16,
    OPERATIONS_WORTH_THREADS = 20000,
    OPERATIONS_TO_REACH_A_BLOCK = 20
};

static int thread_count(const routine_call *call, const host_work *work) {
    if ((work->operations_per_block + OPERATIONS_TO_REACH_A_BLOCK) * (double)work->batch <
        OPERATIONS_WORTH_THREADS)
        return 1;
    return work->batch < call->queue->threads ? (int)work->batch : call->queue->threads;
}

shoal_status shoal_host_run(const routine_call *call, const host_work *work) {
    const int threads = thread_count(call, work);
    const size_t share = (work->scratch_bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    char *scratch = share ? aligned_alloc(CACHE_LINE, share * (size_t)threads) : NULL;
    if (share && !scratch)
        return shoal_fail(call, SHOAL_ERROR_OUT_OF_MEMORY, "no host memory for %zu bytes of scratch",
                          share * (size_t)threads);
    /* Several runs of blocks for each thread even out a batch of mixed sizes. */
    /* NOLINTNEXTLINE(clang-analyzer-deadcode.DeadStores): the schedule clause reads it */
    const int64_t run = work->batch / ((int64_t)threads * RUNS_PER_THREAD) + 1;
#pragma omp parallel num_threads(threads) if (threads > 1)
    {
        void *own_scratch = scratch ? scratch + share * (size_t)omp_get_thread_num() : NULL;
#pragma omp for schedule(dynamic, run)
        for (int64_t block = 0; block < work->batch; block++)
            work->solve(work->problem, block, own_scratch);
    }
    free(scratch);
    return SHOAL_SUCCESS;
}

typedef struct {
    const host_work *work;
    const size_rules *rules;
    bad_block *report;
} judged_work;

static void keep_first(bad_block *report, bad_block bad) {
#pragma omp critical(shoal_bad_block)
    if (!report->is_set)
        *report = bad;
}

static void solve_if_valid(const void *context, int64_t block, void *scratch) {
    const judged_work *judged = context;
    bad_block bad;
    const int size = judge_block(judged->rules, block, &bad);
    if (size > 0 && judged->work->solve)
        judged->work->solve(judged->work->problem, block, scratch);
    if (size == BLOCK_IS_BAD)
        keep_first(judged->report, bad);
}

shoal_status shoal_host_run_valid(const routine_call *call, const size_rules *rules, const host_work *work) {
    if (!rules)
        return shoal_host_run(call, work);
    host_work checked = *work;
    checked.solve = solve_if_valid;
    checked.problem = &(const judged_work){work, rules, &call->queue->unreported};
    return shoal_host_run(call, &checked);
}
