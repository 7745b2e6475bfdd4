/* A queue says where work runs and where operands live. It serves one thread at a time; separate queues are
 * independent. On CUDA the routines only enqueue work, and on the host they finish before they return.
 *
 * shoal_queue_sync, shoal_queue_destroy, shoal_malloc, shoal_free and shoal_copy may block, so they return
 * SHOAL_ERROR_CAPTURING and do nothing while the queue's stream is being captured. */
#ifndef SHOAL_QUEUE_H
#define SHOAL_QUEUE_H

#include <shoal/status.h>

typedef struct shoal_queue_state *shoal_queue;

typedef enum shoal_backend { SHOAL_BACKEND_HOST = 0, SHOAL_BACKEND_CUDA = 1 } shoal_backend;

/* A queue on the current GPU's default stream if there is a GPU, else on the host. The environment variable
 * SHOAL_BACKEND=cuda or SHOAL_BACKEND=host insists on one. On failure *queue is NULL. */
SHOAL_API shoal_status shoal_queue_create(shoal_queue *queue);

/* A queue on the caller's cudaStream_t, which belongs to `device` and outlives the queue. NULL is the default
 * stream. */
SHOAL_API shoal_status shoal_queue_create_cuda(shoal_queue *queue, int device, void *stream);

/* A queue on up to `threads` OpenMP threads, at most 1024; 0 is the OpenMP default. */
SHOAL_API shoal_status shoal_queue_create_host(shoal_queue *queue, int threads);

/* Waits for the queue's work and reports a failure in it. That includes, once, one of the blocks that
 * _vbatched calls have left untouched for a bad size since the last sync. */
SHOAL_API shoal_status shoal_queue_sync(shoal_queue queue);

/* Waits for the queue's work, then frees the queue even if that work failed. It never destroys the caller's
 * stream. NULL is ignored. */
SHOAL_API shoal_status shoal_queue_destroy(shoal_queue queue);

SHOAL_API shoal_status shoal_queue_get_backend(shoal_queue queue, shoal_backend *backend);

/* The CUDA device's number, or -1 on the host. */
SHOAL_API shoal_status shoal_queue_get_device(shoal_queue queue, int *device);

/* The cudaStream_t, or NULL on the host. */
SHOAL_API shoal_status shoal_queue_get_stream(shoal_queue queue, void **stream);

/* Sends a CUDA queue's later calls to another stream of its device, so that one queue and its scratch can
 * follow a caller from stream to stream. It waits for nothing, and the earlier stream need no longer exist.
 * Work that is still on that stream must have ended before the queue is destroyed. */
SHOAL_API shoal_status shoal_queue_set_stream(shoal_queue queue, void *stream);

/* Allocates in the queue's memory. This is a convenience: the caller's own memory works too. *pointer is NULL
 * for 0 bytes and on failure. */
SHOAL_API shoal_status shoal_malloc(shoal_queue queue, void **pointer, size_t bytes);

/* Frees what shoal_malloc gave, after the work already queued. NULL is ignored. */
SHOAL_API shoal_status shoal_free(shoal_queue queue, void *pointer);

/* Copies between host memory and the queue's in any direction, after the work already queued. The copy is
 * complete on return. The two ranges must not overlap. */
SHOAL_API shoal_status shoal_copy(shoal_queue queue, void *to, const void *from, size_t bytes);

#endif
