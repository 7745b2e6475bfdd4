#include "core/host_loop.h"

#include "core/queue.h"

#include <omp.h>
#include <stdlib.h>

enum { CACHE_LINE = 64, OPERATIONS_WORTH_THREADS = 20000, OPERATIONS_TO_REACH_A_BLOCK = 20 };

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
#pragma omp parallel num_threads(threads) if (threads > 1)
    {
        void *own_scratch = scratch ? scratch + share * (size_t)omp_get_thread_num() : NULL;
#pragma omp for schedule(static)
        for (int64_t block = 0; block < work->batch; block++)
            work->solve(work->problem, block, own_scratch);
    }
    free(scratch);
    return SHOAL_SUCCESS;
}
