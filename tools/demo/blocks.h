/* Batches of equal blocks, on the host and on the queue, and a timed call on them. Any failure ends the demo.
 */
#ifndef DEMO_BLOCKS_H
#define DEMO_BLOCKS_H

#include <shoal/shoal.h>

typedef struct {
    shoal_queue queue;
    size_t length; /* of a block */
    int64_t count;
    double *given, *result;   /* on the host */
    double *data, **pointers; /* on the queue */
} batch;

/* Exits with Shoal's message unless `status` is success. */
void require(shoal_status status);

/* `given` starts as zeros. */
batch batch_create(shoal_queue queue, size_t length, int64_t count);
void batch_free(batch *blocks);
void batch_upload(const batch *blocks);
void batch_download(const batch *blocks);

static inline double *given_at(const batch *blocks, int64_t block) {
    return blocks->given + (size_t)block * blocks->length;
}

static inline double *result_at(const batch *blocks, int64_t block) {
    return blocks->result + (size_t)block * blocks->length;
}

/* Uploads `outputs`, makes the call and downloads the results. It does so twice, because the first call loads
 * the kernel, and returns the microseconds from the second call to the end of its work. */
double run_timed(shoal_status (*call)(const void *context), const void *context, const batch *outputs,
                 size_t count);

#endif
