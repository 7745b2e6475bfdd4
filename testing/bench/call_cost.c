#include "call_cost.h"

#include "reference/workspace.h"
#if BENCH_HAS_CUDA
#include "gpu_empty.h"
#endif

#include <math.h>
#include <omp.h>

/* One more warms up. */
enum { ROUNDS = 7 };

typedef enum { CALL, EMPTY_KERNEL, SUBJECT_COUNT } subject;
typedef enum { BACK_TO_BACK, EACH_SYNCED, PACE_COUNT } pace;

static routine_call one_block_of(const workload *work, int64_t block) {
    routine_call single = work->call;
    single.batch = 1;
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        const batch_array *array = &work->arrays[slot];
        single.of[slot].data = block_in(array, array->data, block);
        single.of[slot].pointers = array->pointers ? (void **)array->pointers + block : NULL;
        single.of[slot].increment = 1;
    }
    return single;
}

/* The runtime's own wait, so that a call and the empty kernel differ in nothing else. */
static bool wait_for(const machine *bench) {
#if BENCH_HAS_CUDA
    if (bench->is_gpu)
        return gpu_wait();
#endif
    return !shoal_queue_sync(bench->queue);
}

static bench_step step_of(subject timed) {
#if BENCH_HAS_CUDA
    return timed == EMPTY_KERNEL ? gpu_launch_empty_kernel : run_call;
#else
    (void)timed;
    return run_call;
#endif
}

/* The host's microseconds for each step, or NaN. */
static double time_loop(workload *work, routine_call *singles, subject timed, pace how) {
    const bench_step step = step_of(timed);
    if ((timed == CALL && !workload_restore(work)) || !wait_for(work->bench))
        return NAN;
    const double start = omp_get_wtime();
    for (int64_t block = 0; block < work->call.batch; block++)
        if (!step(&singles[block]) || (how == EACH_SYNCED && !wait_for(work->bench)))
            return NAN;
    const double seconds = omp_get_wtime() - start;
    return wait_for(work->bench) ? 1e6 * seconds / (double)work->call.batch : NAN;
}

void time_single_calls(workload *work, measurement *result) {
    /* One system alone is contiguous, whatever the routine's layout. */
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        work->arrays[slot].interleaved = 1;
    routine_call *singles = zeros_or_exit((size_t)work->call.batch, sizeof *singles);
    for (int64_t block = 0; block < work->call.batch; block++)
        singles[block] = one_block_of(work, block);

    /* The loops take turns, so that a drift in the clock rates meets them all. */
    double times[SUBJECT_COUNT][PACE_COUNT][1 + ROUNDS] = {0};
    bool has_failed = false;
    for (int round = 0; round <= ROUNDS; round++) {
        for (pace how = 0; how < PACE_COUNT; how++) {
            for (subject timed = 0; !has_failed && timed < (work->bench->is_gpu ? SUBJECT_COUNT : 1);
                 timed++) {
                times[timed][how][round] = time_loop(work, singles, timed, how);
                has_failed = isnan(times[timed][how][round]);
            }
        }
    }
    free(singles);
    if (has_failed)
        return;
    result->time_us = median_of(times[CALL][BACK_TO_BACK] + 1, ROUNDS);
    result->single.synced_us = median_of(times[CALL][EACH_SYNCED] + 1, ROUNDS);
    result->single.empty_us = median_of(times[EMPTY_KERNEL][BACK_TO_BACK] + 1, ROUNDS);
    result->single.empty_synced_us = median_of(times[EMPTY_KERNEL][EACH_SYNCED] + 1, ROUNDS);
}
