/* The kernels that a user of cuBLAS has to write for block-Jacobi. They are enqueued on the default stream.
 */
#ifndef BENCH_SPARSE_GPU_EXTRACT_H
#define BENCH_SPARSE_GPU_EXTRACT_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An n x n matrix whose rows may be unsorted but have no duplicates, and `count` packed blocks to fill. */
typedef struct {
    bool is_bsr; /* with column-major blocks of `size`; otherwise CSR */
    int n, size, count;
    const int *row_start, *column;
    const void *values;
    size_t element_size;
    const void *one; /* on the host, for the diagonal past row n */
    void *blocks;
} extraction;

bool gpu_extract_blocks(const extraction *job);
bool gpu_point_at_blocks(void *pointers, void *blocks, size_t block_bytes, int count);

#ifdef __cplusplus
}
#endif

#endif
