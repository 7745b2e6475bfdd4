/* One operand of a benchmark case. It repeats a small pool of random blocks, so that it can be restored by
 * copies in the queue's memory, and the host knows any block's input without fetching it. */
#ifndef BENCH_BATCH_ARRAY_H
#define BENCH_BATCH_ARRAY_H

#include <shoal/shoal.h>

#include <stdbool.h>

typedef struct {
    shoal_queue queue;
    size_t element_size;
    size_t length; /* elements in a block */
    int64_t batch;
    int64_t interleaved; /* blocks that lie side by side, entry by entry, or at most 1 */
    int64_t pool_blocks;
    size_t longest_pool;   /* 0, or a limit in elements, which makes the pool repeat within a longer block */
    void *pool;            /* on the host */
    void *data, *pointers; /* in the queue's memory */
    void *fetched;         /* all of an interleaved array, once a block of it was fetched */
} batch_array;

/* Given the fields before `pool`, allocates the rest, with a pool of zeros. `pool_blocks` is a wish. */
bool array_allocate(batch_array *array, bool with_pointers);
void array_free(batch_array *array);

size_t array_bytes(const batch_array *array);

/* A block in `start`, which is the array's data or pool. It is NULL for an array that is absent. */
static inline void *block_in(const batch_array *array, void *start, int64_t block) {
    return start ? (char *)start + (size_t)(block % array->batch) * array->length * array->element_size
                 : NULL;
}

/* The elements in the pool. */
size_t array_period(const batch_array *array);

/* Repeats the pool over the whole array. */
bool array_restore(const batch_array *array);

/* Gathers what a block held after array_restore, or what it holds now. */
void array_given(const batch_array *array, int64_t block, void *to);
bool array_fetch(batch_array *array, int64_t block, void *to);

#endif
