/* Pointer arrays for blocks that lie in one buffer. These calls serve every precision: `element_size` is the
 * bytes of one element, and `pointers` is an array of `batch` pointers of any type, such as a double **.
 *
 * All the arrays and the buffer are in the queue's memory. The calls act in queue order, can be captured in a
 * graph, and never touch the buffer itself. */
#ifndef SHOAL_POINTERS_H
#define SHOAL_POINTERS_H

#include <shoal/queue.h>

/* For m[i] x n[i] blocks that follow one another from `base` without gaps: pointers[i] is base plus the
 * elements of the blocks before i, summed in 64 bits. As in _vbatched, a NULL m or n means its bound for
 * every block, so vectors have a NULL n and a max_n of 1. `base` may be NULL if a bound is 0.
 *
 * A block with a negative size takes no room, and one with a size above its bound takes all that its sizes
 * say. Both get a pointer, and the next shoal_queue_sync reports one such block. */
SHOAL_API shoal_status shoal_pointers_from_sizes(shoal_queue queue, const int *m, const int *n, int max_m,
                                                 int max_n, const void *base, size_t element_size,
                                                 void *pointers, int64_t batch);

/* pointers[i] = base + offsets[i]. Offsets count elements, and may repeat, be negative or be in any order. */
SHOAL_API shoal_status shoal_pointers_from_offsets(shoal_queue queue, const int64_t *offsets,
                                                   const void *base, size_t element_size, void *pointers,
                                                   int64_t batch);

#endif
