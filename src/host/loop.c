#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): for madvise */
#include "host/loop.h"

#include "core/queue.h"
#include "host/fork.h"
#include "host/traps.h"

#include <fenv.h>
#include <omp.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    CACHE_LINE = 64,
    MOST_BYTES_ON_STACK = 32 << 10,
    HUGE_PAGE = 1 << 21,
    BYTES_WORTH_HUGE_PAGES = 1 << 23,
    RUNS_PER_THREAD = 16,
    OPERATIONS_WORTH_THREADS = 20000,
    OPERATIONS_WORTH_A_NEW_THREAD = 500000,
    OPERATIONS_TO_REACH_A_BLOCK = 20
};

int shoal_host_threads(const routine_call *call, int64_t batch, double operations_per_block) {
    const double operations = (operations_per_block + OPERATIONS_TO_REACH_A_BLOCK) * (double)batch;
    if (operations < OPERATIONS_WORTH_THREADS || omp_get_active_level() >= omp_get_max_active_levels())
        return 1;
    const int threads = batch < call->queue->threads ? (int)batch : call->queue->threads;
    const double worth_starting = 1 + operations / OPERATIONS_WORTH_A_NEW_THREAD;
    return worth_starting < threads && shoal_host_may_have_lost_workers() ? (int)worth_starting : threads;
}

shoal_status shoal_host_run(const routine_call *call, const host_work *work) {
    return shoal_host_run_on(call, shoal_host_threads(call, work->batch, work->operations_per_block), work);
}

/* Large scratch is mapped afresh in every call, and small pages would cost as much as the work on them. */
static char *allocate_scratch(size_t bytes) {
    if (bytes < BYTES_WORTH_HUGE_PAGES)
        return aligned_alloc(CACHE_LINE, bytes);
    const size_t whole_pages = (bytes + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    char *scratch = aligned_alloc(HUGE_PAGE, whole_pages);
#ifdef MADV_HUGEPAGE
    if (scratch)
        (void)madvise(scratch, whole_pages, MADV_HUGEPAGE);
#endif
    return scratch;
}

/* A thread's part of the work. Without `scratch` its share is on its stack, so that small calls cannot fail.
 */
static void work_as_thread(const host_work *work, int threads, char *scratch, size_t share) {
    _Alignas(CACHE_LINE) char on_stack[scratch || !share ? 1 : share];
    void *own = scratch ? scratch + (threads > 1 ? share * (size_t)omp_get_thread_num() : 0) : on_stack;
    const held_traps traps = hold_traps();
    if (threads == 1) {
        for (int64_t block = 0; block < work->batch; block++)
            work->solve(work->problem, block, own);
    } else {
        /* Several runs of blocks for each thread even out a batch of mixed sizes. */
        /* NOLINTNEXTLINE(clang-analyzer-deadcode.DeadStores): the schedule clause reads it */
        const int64_t run = work->batch / ((int64_t)threads * RUNS_PER_THREAD) + 1;
#pragma omp for schedule(dynamic, run) nowait
        for (int64_t block = 0; block < work->batch; block++)
            work->solve(work->problem, block, own);
    }
    restore_traps(&traps);
}

/* Rounding and the treatment of subnormals belong to a thread, and a worker keeps those that it started with.
 * So each borrows the caller's. */
static void work_as_team(const host_work *work, int threads, char *scratch, size_t share) {
    fenv_t callers;
    (void)fegetenv(&callers);
#pragma omp parallel num_threads(threads)
    {
        fenv_t own;
        (void)fegetenv(&own);
        (void)fesetenv(&callers);
        work_as_thread(work, threads, scratch, share);
        (void)fesetenv(&own);
    }
}

shoal_status shoal_host_run_on(const routine_call *call, int threads, const host_work *work) {
    return shoal_host_run_after(call, NULL, threads, work);
}

shoal_status shoal_host_run_after(const routine_call *call, const first_pass *first, int threads,
                                  const host_work *work) {
    const size_t share = (work->scratch_bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    char *scratch = share > MOST_BYTES_ON_STACK ? allocate_scratch(share * (size_t)threads) : NULL;
    if (share > MOST_BYTES_ON_STACK && !scratch)
        return shoal_fail(call, SHOAL_ERROR_OUT_OF_MEMORY, "no host memory for %zu bytes of scratch",
                          share * (size_t)threads);
    const shoal_status status = first ? first->run(call, first->problem, first->rules) : SHOAL_SUCCESS;
    if (status) {
        free(scratch);
        return status;
    }
    if (threads == 1) {
        work_as_thread(work, 1, scratch, share);
    } else if (shoal_host_may_have_lost_workers()) {
        /* A nested team starts new threads, and leaves the pool alone. */
#pragma omp parallel num_threads(1)
        work_as_team(work, threads, scratch, share);
    } else {
        work_as_team(work, threads, scratch, share);
    }
    free(scratch);
    return SHOAL_SUCCESS;
}

typedef struct {
    const host_work *work;
    const size_rules *rules;
    bad_block *report;
} judged_work;

void shoal_host_report(bad_block *report, bad_block bad) {
#pragma omp critical(shoal_bad_block)
    if (!report->is_set)
        *report = bad;
}

bool shoal_host_block_has_work(const size_rules *rules, int64_t block, bad_block *report) {
    bad_block bad;
    const int size = judge_block(rules, block, &bad);
    if (size == BLOCK_IS_BAD)
        shoal_host_report(report, bad);
    return size > 0;
}

static void solve_if_valid(const void *context, int64_t block, void *scratch) {
    const judged_work *judged = context;
    if (shoal_host_block_has_work(judged->rules, block, judged->report) && judged->work->solve)
        judged->work->solve(judged->work->problem, block, scratch);
}

shoal_status shoal_host_run_valid(const routine_call *call, const size_rules *rules, const host_work *work) {
    if (!rules)
        return shoal_host_run(call, work);
    host_work checked = *work;
    checked.solve = solve_if_valid;
    checked.problem = &(const judged_work){work, rules, &call->queue->unreported};
    return shoal_host_run(call, &checked);
}
