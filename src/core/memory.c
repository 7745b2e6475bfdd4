/* Allocation and copies in a queue's memory. */
#include "core/memory.h"

#include "core/check.h"
#include "core/gpu.h"

#include <stdlib.h>
#include <string.h>

static shoal_status no_host_memory(const routine_call *call, size_t bytes) {
    return shoal_fail(call, SHOAL_ERROR_OUT_OF_MEMORY, "no host memory for %zu bytes", bytes);
}

shoal_status shoal_allocate(const routine_call *call, void **pointer, size_t bytes) {
    *pointer = NULL;
    if (bytes == 0)
        return SHOAL_SUCCESS;
    if (on_gpu(call))
        return shoal_gpu_malloc(call, pointer, bytes);
    *pointer = bytes <= PTRDIFF_MAX ? malloc(bytes) : NULL;
    return *pointer ? SHOAL_SUCCESS : no_host_memory(call, bytes);
}

shoal_status shoal_release(const routine_call *call, void *pointer) {
    if (pointer && on_gpu(call))
        return shoal_gpu_free(call, pointer);
    free(pointer);
    return SHOAL_SUCCESS;
}

shoal_status shoal_transfer(const routine_call *call, void *to, const void *from, size_t bytes) {
    if (bytes == 0)
        return SHOAL_SUCCESS;
    if (on_gpu(call))
        return shoal_gpu_copy(call, to, from, bytes);
    memcpy(to, from, bytes);
    return SHOAL_SUCCESS;
}

shoal_status shoal_wait(const routine_call *call) {
    return on_gpu(call) ? shoal_gpu_wait(call) : SHOAL_SUCCESS;
}

shoal_status shoal_clear(const routine_call *call, void *memory, size_t bytes) {
    if (bytes == 0)
        return SHOAL_SUCCESS;
    if (on_gpu(call))
        return shoal_gpu_zero(call, memory, bytes);
    memset(memory, 0, bytes);
    return SHOAL_SUCCESS;
}

shoal_status shoal_take_scratch(const routine_call *call, void **scratch, size_t bytes) {
    return on_gpu(call) && bytes ? shoal_gpu_take_scratch(call, scratch, bytes)
                                 : shoal_allocate(call, scratch, bytes);
}

shoal_status shoal_return_scratch(const routine_call *call, void *scratch) {
    return on_gpu(call) && scratch ? shoal_gpu_return_scratch(call, scratch) : shoal_release(call, scratch);
}

void *shoal_host_array(const routine_call *call, size_t count, size_t element_size) {
    void *array = calloc(count ? count : 1, element_size);
    if (!array)
        no_host_memory(call, count * element_size);
    return array;
}

shoal_status shoal_malloc(shoal_queue queue, void **pointer, size_t bytes) {
    const routine_call *call = THIS_CALL(queue);
    if (!pointer)
        return shoal_fail(call, SHOAL_ERROR_INVALID_ARGUMENT, "pointer must not be NULL");
    *pointer = NULL;
    return shoal_check_queue(call) ? shoal_allocate(call, pointer, bytes) : SHOAL_ERROR_INVALID_ARGUMENT;
}

shoal_status shoal_free(shoal_queue queue, void *pointer) {
    const routine_call *call = THIS_CALL(queue);
    return shoal_check_queue(call) ? shoal_release(call, pointer) : SHOAL_ERROR_INVALID_ARGUMENT;
}

shoal_status shoal_copy(shoal_queue queue, void *to, const void *from, size_t bytes) {
    const routine_call *call = THIS_CALL(queue);
    if (!shoal_check_queue(call) ||
        (bytes && (!shoal_check_not_null(call, "to", to) || !shoal_check_not_null(call, "from", from))))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    return shoal_transfer(call, to, from, bytes);
}
