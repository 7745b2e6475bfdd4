#include "blocks.h"

#include "reference/workspace.h"
#include "solve/clock.h"

void require(shoal_status status) {
    if (status == SHOAL_SUCCESS)
        return;
    fprintf(stderr, "shoal-demo: %s\n", shoal_last_error());
    exit(EXIT_FAILURE);
}

static size_t bytes_of(const batch *blocks) {
    return blocks->length * (size_t)blocks->count * sizeof(double);
}

batch batch_create(shoal_queue queue, size_t length, int64_t count) {
    batch blocks = {queue,
                    length,
                    count,
                    zeros_or_exit((size_t)count, length * sizeof(double)),
                    zeros_or_exit((size_t)count, length * sizeof(double)),
                    NULL,
                    NULL};
    void *data = NULL, *pointers = NULL;
    require(shoal_malloc(queue, &data, bytes_of(&blocks)));
    require(shoal_malloc(queue, &pointers, (size_t)count * sizeof(double *)));
    blocks.data = data;
    blocks.pointers = pointers;
    double **starts = zeros_or_exit((size_t)count, sizeof *starts);
    for (int64_t block = 0; block < count; block++)
        starts[block] = blocks.data + (size_t)block * length;
    require(shoal_copy(queue, pointers, starts, (size_t)count * sizeof *starts));
    free(starts);
    return blocks;
}

void batch_free(batch *blocks) {
    require(shoal_free(blocks->queue, blocks->data));
    require(shoal_free(blocks->queue, blocks->pointers));
    free(blocks->given);
    free(blocks->result);
}

void batch_upload(const batch *blocks) {
    require(shoal_copy(blocks->queue, blocks->data, blocks->given, bytes_of(blocks)));
}

void batch_download(const batch *blocks) {
    require(shoal_copy(blocks->queue, blocks->result, blocks->data, bytes_of(blocks)));
}

double run_timed(shoal_status (*call)(const void *context), const void *context, const batch *outputs,
                 size_t count) {
    double elapsed = 0;
    for (int run = 0; run < 2; run++) {
        for (size_t i = 0; i < count; i++)
            batch_upload(&outputs[i]);
        const double start = now_in_seconds();
        require(call(context));
        require(shoal_queue_sync(outputs->queue));
        elapsed = 1e6 * (now_in_seconds() - start);
    }
    for (size_t i = 0; i < count; i++)
        batch_download(&outputs[i]);
    return elapsed;
}
