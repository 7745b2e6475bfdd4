/* Allocation and copies in a queue's memory. */
#include "core/check.h"
#include "core/gpu.h"

#include <stdlib.h>
#include <string.h>

shoal_status shoal_malloc(shoal_queue queue, void **pointer, size_t bytes) {
    const routine_call *call = THIS_CALL(queue);
    if (!pointer)
        return shoal_fail(call, SHOAL_ERROR_INVALID_ARGUMENT, "pointer must not be NULL");
    *pointer = NULL;
    if (!shoal_check_queue(call))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    if (bytes == 0)
        return SHOAL_SUCCESS;
    if (on_gpu(call))
        return shoal_gpu_malloc(call, pointer, bytes);
    *pointer = bytes <= PTRDIFF_MAX ? malloc(bytes) : NULL;
    return *pointer ? SHOAL_SUCCESS
                    : shoal_fail(call, SHOAL_ERROR_OUT_OF_MEMORY, "no host memory for %zu bytes", bytes);
}

shoal_status shoal_free(shoal_queue queue, void *pointer) {
    const routine_call *call = THIS_CALL(queue);
    if (!shoal_check_queue(call))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    if (pointer && on_gpu(call))
        return shoal_gpu_free(call, pointer);
    free(pointer);
    return SHOAL_SUCCESS;
}

shoal_status shoal_copy(shoal_queue queue, void *to, const void *from, size_t bytes) {
    const routine_call *call = THIS_CALL(queue);
    if (!shoal_check_queue(call))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    if (bytes == 0)
        return SHOAL_SUCCESS;
    if (!shoal_check_not_null(call, "to", to) || !shoal_check_not_null(call, "from", from))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    if (on_gpu(call))
        return shoal_gpu_copy(call, to, from, bytes);
    memcpy(to, from, bytes);
    return SHOAL_SUCCESS;
}
