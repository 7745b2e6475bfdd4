/* Bringing arrays into the layout that the routines take, and finding a failure in a batch. These calls serve
 * every precision. */
#ifndef SHOAL_ARRAYS_H
#define SHOAL_ARRAYS_H

#include <shoal/queue.h>

enum { SHOAL_MAX_ARRAY_RANK = 64 };

/* Copies an array with `rank` axes from one layout to another. A step is the distance between neighbours
 * along an axis, in elements of 4, 8 or 16 bytes. So row-major m x n blocks have the sizes {m, n, batch} and
 * the steps {n, 1, m * n}, and column-major ones the steps {1, m, m * n}.
 *
 * uplo        SHOAL_FULL copies everything. Otherwise axes 0 and 1 are rows and columns. That triangle is
 *             copied, with its diagonal, and the rest of `to` becomes zero.
 * from_steps  may be negative, or 0 to repeat an element.
 * to_steps    are positive, and each is at least as long as what the axes with shorter ones span.
 *
 * `sizes` and the steps are in host memory. The two arrays are in the queue's, and lie in separate ranges of
 * it unless they are one array with the same steps. The call acts in queue order, and can be captured in a
 * graph. */
SHOAL_API shoal_status shoal_copy_array(shoal_queue queue, shoal_uplo uplo, int rank, const int64_t *sizes,
                                        size_t element_size, const void *from, const int64_t *from_steps,
                                        void *to, const int64_t *to_steps);

/* Waits for the queue's work. Then *block, in host memory, is the first block whose `info` is not 0, or -1.
 * That spares a GPU's caller a copy of the whole array. It returns SHOAL_ERROR_CAPTURING under capture. */
SHOAL_API shoal_status shoal_find_failure(shoal_queue queue, const int *info, int64_t batch, int64_t *block);

#endif
