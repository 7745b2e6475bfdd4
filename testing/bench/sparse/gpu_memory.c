#include "gpu_memory.h"

#include <cuda_runtime_api.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

/* The driver rounds an allocation up to 2 MiB, and a stream-ordered pool grows by 32 MiB. */
enum { ROUNDING_BYTES = (32 + 4 * 2) << 20 };

typedef struct {
    int device;
    atomic_bool has_started, should_stop;
    size_t least_free;
    bool has_failed;
} memory_watch;

static void look(memory_watch *watch) {
    size_t free_bytes = 0, total_bytes = 0;
    if (cudaMemGetInfo(&free_bytes, &total_bytes))
        watch->has_failed = true;
    else if (free_bytes < watch->least_free)
        watch->least_free = free_bytes;
}

/* On a thread of its own, to see what the call frees again before it returns. */
static void *keep_looking(void *context) {
    memory_watch *watch = context;
    watch->has_failed = cudaSetDevice(watch->device) != cudaSuccess;
    atomic_store(&watch->has_started, true);
    while (!atomic_load(&watch->should_stop))
        look(watch);
    look(watch);
    return NULL;
}

/* NaN on failure. */
static double bytes_seen(shoal_queue queue, shoal_operator a, const shoal_block_jacobi_options *options,
                         shoal_block_jacobi_report *report) {
    memory_watch watch = {.least_free = SIZE_MAX};
    look(&watch);
    const size_t free_before = watch.least_free;
    pthread_t watcher;
    if (watch.has_failed || shoal_queue_get_device(queue, &watch.device) ||
        pthread_create(&watcher, NULL, keep_looking, &watch))
        return NAN;
    while (!atomic_load(&watch.has_started))
        continue;
    shoal_operator m = NULL;
    const shoal_status status = shoal_block_jacobi_create(queue, a, options, &m, report);
    atomic_store(&watch.should_stop, true);
    pthread_join(watcher, NULL);
    shoal_operator_destroy(queue, m);
    return status || watch.has_failed ? NAN : (double)(free_before - watch.least_free);
}

void check_peak_memory(shoal_operator a, const shoal_block_jacobi_options *options, measurement *result) {
    /* A new queue has no scratch left over, in which the call could hide what it takes. */
    shoal_queue queue = NULL;
    shoal_block_jacobi_report report = {0};
    const double seen = shoal_queue_create(&queue) ? NAN : bytes_seen(queue, a, options, &report);
    shoal_queue_destroy(queue);
    add_note(result, "%.3f by cudaMemGetInfo", seen / (double)report.inverse_bytes);
    if (!(seen <= (double)(report.peak_bytes + ROUNDING_BYTES)))
        result->error_ratio = INFINITY;
}
