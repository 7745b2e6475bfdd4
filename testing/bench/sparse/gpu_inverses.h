/* Block-Jacobi as a user of cuBLAS would build it: extraction, then getrfBatched and getriBatched. */
#ifndef BENCH_SPARSE_GPU_INVERSES_H
#define BENCH_SPARSE_GPU_INVERSES_H

#include "sparse_workload.h"

#define inverses_make PER_PRECISION(inverses_make)
#define inverses_free PER_PRECISION(inverses_free)

/* The workload's uniform blocks. The identity fills up the last one. */
typedef struct {
    const sparse_workload *work;
    const queue_matrix *from;
    sparse_matrix pattern; /* only its `rows`, the number of blocks */
    queue_matrix diagonal; /* the inverses, as the values of a BSR matrix that has no other arrays */
    void *factors;         /* the start of one allocation, which also holds the four arrays below */
    void *factor_pointers, *inverse_pointers;
    int *pivots, *info;
} vendor_inverses;

/* inverses_free must follow, even after a failure. */
bool inverses_make(const sparse_workload *work, vendor_inverses *inverses);
void inverses_free(vendor_inverses *inverses);

#endif
