/* A queue's memory on either back end, for the library's own use. */
#ifndef SHOAL_CORE_MEMORY_H
#define SHOAL_CORE_MEMORY_H

#include "core/call.h"

/* These block, and so refuse a stream that is being captured. No bytes and NULL are always accepted. */
shoal_status shoal_allocate(const routine_call *call, void **pointer, size_t bytes);
shoal_status shoal_release(const routine_call *call, void *pointer);
shoal_status shoal_transfer(const routine_call *call, void *to, const void *from, size_t bytes);

/* Unlike shoal_queue_sync, it leaves a bad block unreported. */
shoal_status shoal_wait(const routine_call *call);

/* These act in queue order. */
shoal_status shoal_clear(const routine_call *call, void *memory, size_t bytes);
shoal_status shoal_take_scratch(const routine_call *call, void **scratch, size_t bytes);
shoal_status shoal_return_scratch(const routine_call *call, void *scratch);

/* Zeroed host memory for free(), whatever the back end. NULL comes with a message. */
void *shoal_host_array(const routine_call *call, size_t count, size_t element_size);

/* Hands out the parts of one allocation, aligned for any type. From {0} it only adds up their sizes. */
typedef struct {
    char *base;
    size_t used;
} memory_parts;

static inline void *next_part(memory_parts *parts, size_t bytes) {
    enum { ALIGNMENT = 256 };
    void *part = parts->base && bytes ? parts->base + parts->used : NULL;
    parts->used += (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return part;
}

/* For cleaning up after work that may have failed. */
static inline shoal_status first_failure(shoal_status earlier, shoal_status later) {
    return earlier ? earlier : later;
}

#endif
