/* Queues: making them, asking about them and waiting for them. */
#include "core/queue.h"

#include "core/check_value.h"
#include "core/gpu.h"
#include "core/packed.h"

#include <inttypes.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* OpenMP runtimes end the process when they cannot start a thread. */
enum { MAX_THREADS = 1024 };

const char shoal_maker_of_pointers[] = "shoal_pointers_from_sizes";

static bool clear_result(const routine_call *call, shoal_queue *queue) {
    if (!shoal_check_not_null(call, "queue", queue))
        return false;
    *queue = NULL;
    return true;
}

static shoal_status publish(const routine_call *call, const struct shoal_queue_state *state,
                            shoal_queue *queue) {
    *queue = malloc(sizeof *state);
    if (!*queue)
        return shoal_fail(call, SHOAL_ERROR_OUT_OF_MEMORY, "no host memory for a queue");
    **queue = *state;
    return SHOAL_SUCCESS;
}

static shoal_status create_on_host(const routine_call *call, shoal_queue *queue, int threads) {
    const int wanted = threads > 0 ? threads : omp_get_max_threads();
    const struct shoal_queue_state state = {
        .backend = SHOAL_BACKEND_HOST, .threads = wanted < MAX_THREADS ? wanted : MAX_THREADS, .device = -1};
    return publish(call, &state, queue);
}

static shoal_status create_on_gpu(const routine_call *call, shoal_queue *queue, int device, void *stream) {
    struct shoal_queue_state state = {.backend = SHOAL_BACKEND_CUDA, .device = device, .stream = stream};
    const shoal_status status = shoal_gpu_open(&(const routine_call){call->routine, &state, 0});
    return status ? status : publish(call, &state, queue);
}

shoal_status shoal_queue_create(shoal_queue *queue) {
    struct shoal_queue_state unopened = {.device = -1};
    const routine_call *call = THIS_CALL(&unopened);
    if (!clear_result(call, queue))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    const char *backend = getenv("SHOAL_BACKEND");
    if (!backend || !*backend)
        backend = shoal_gpu_exists() ? "cuda" : "host";
    if (strcmp(backend, "host") == 0)
        return create_on_host(call, queue, 0);
    if (strcmp(backend, "cuda") != 0)
        return shoal_fail(call, SHOAL_ERROR_INVALID_ARGUMENT,
                          "SHOAL_BACKEND is \"%.64s\", but must be \"cuda\" or \"host\"", backend);
    int device = 0;
    const shoal_status status = shoal_gpu_current_device(call, &device);
    return status ? status : create_on_gpu(call, queue, device, NULL);
}

shoal_status shoal_queue_create_cuda(shoal_queue *queue, int device, void *stream) {
    const routine_call *call = THIS_CALL(NULL);
    if (!clear_result(call, queue) || !shoal_check_not_negative(call, "device", device))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    return create_on_gpu(call, queue, device, stream);
}

shoal_status shoal_queue_create_host(shoal_queue *queue, int threads) {
    const routine_call *call = THIS_CALL(NULL);
    if (!clear_result(call, queue) || !shoal_check_not_negative(call, "threads", threads))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    return create_on_host(call, queue, threads);
}

static shoal_status wait_for_work(const routine_call *call) {
    const shoal_status status = on_gpu(call) ? shoal_gpu_sync(call) : SHOAL_SUCCESS;
    const bad_block bad = call->queue->unreported;
    if (status || !bad.is_set)
        return status;
    call->queue->unreported.is_set = false;
    if (bad.is_pivot)
        return shoal_fail(call, SHOAL_ERROR_INVALID_ARGUMENT,
                          "%s gave block %" PRId64
                          " an X of NaN: its pivot %d is %d, but must be from %d to %d; pivots count from 1",
                          bad.routine, bad.block, bad.lowest, bad.value, bad.lowest, bad.highest);
    const bool is_placed = bad.routine == shoal_maker_of_pointers;
    return shoal_fail(
        call, SHOAL_ERROR_INVALID_ARGUMENT, "%s %s block %" PRId64 "%s: its %s is %d, but must be at %s %d%s",
        bad.routine, is_placed ? "may have misplaced the blocks after" : "left", bad.block,
        is_placed ? "" : " untouched", bad.argument, bad.value, bad.value < bad.lowest ? "least" : "most",
        bad.value < bad.lowest ? bad.lowest : bad.highest,
        bad.is_past_limit ? ", a GPU's limit with these bounds; the fixed-size forms have none" : "");
}

shoal_status shoal_queue_sync(shoal_queue queue) {
    const routine_call *call = THIS_CALL(queue);
    return shoal_check_queue(call) ? wait_for_work(call) : SHOAL_ERROR_INVALID_ARGUMENT;
}

shoal_status shoal_queue_destroy(shoal_queue queue) {
    if (!queue)
        return SHOAL_SUCCESS;
    const routine_call *call = THIS_CALL(queue);
    const shoal_status status = wait_for_work(call);
    if (status == SHOAL_ERROR_CAPTURING)
        return status;
    if (on_gpu(call))
        shoal_gpu_close(call);
    free(queue);
    return status;
}

static bool check_query(const routine_call *call, const char *name, const void *result) {
    return shoal_check_queue(call) && shoal_check_not_null(call, name, result);
}

shoal_status shoal_queue_get_backend(shoal_queue queue, shoal_backend *backend) {
    if (!check_query(THIS_CALL(queue), "backend", backend))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    *backend = queue->backend;
    return SHOAL_SUCCESS;
}

shoal_status shoal_queue_get_device(shoal_queue queue, int *device) {
    if (!check_query(THIS_CALL(queue), "device", device))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    *device = queue->device;
    return SHOAL_SUCCESS;
}

shoal_status shoal_queue_get_stream(shoal_queue queue, void **stream) {
    if (!check_query(THIS_CALL(queue), "stream", stream))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    *stream = queue->stream;
    return SHOAL_SUCCESS;
}

shoal_status shoal_queue_set_stream(shoal_queue queue, void *stream) {
    const routine_call *call = THIS_CALL(queue);
    if (!shoal_check_queue(call) ||
        !(on_gpu(call) || REFUSE(call, "queue is on the host, and has no stream")))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    queue->stream = stream;
    return SHOAL_SUCCESS;
}
