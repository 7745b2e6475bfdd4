/* The object behind a block-Jacobi preconditioner. */
#ifndef SHOAL_SPARSE_JACOBI_PRECONDITIONER_H
#define SHOAL_SPARSE_JACOBI_PRECONDITIONER_H

#include "sparse/jacobi/layout.h"
#include "sparse/matrix/pattern.h"
#include "sparse/operator.h"

typedef struct {
    struct shoal_operator_state base;
    shoal_operator source;
    const sparse_view *matrix;  /* the source's */
    shoal_operator spread, sum; /* only with patches */
    void *tables;               /* in the queue's memory */
    inverse_layout layout;
    int *host_starts; /* a copy of the layout's */
    int64_t entries, storage_bytes, table_bytes;
    uint8_t *verdicts;
    block_tally *tally;
    shoal_on_singular on_singular;
    double storage_tolerance;
} block_jacobi;

/* Such storage is an allocation of its own, since a refresh may change its size. Otherwise it follows the
 * tables. */
static inline bool is_adaptive(const block_jacobi *jacobi) {
    return jacobi->storage_tolerance > 0;
}

static inline int first_row_on_host(const block_jacobi *jacobi, int block) {
    inverse_layout layout = jacobi->layout;
    layout.starts = jacobi->host_starts;
    return first_row_of(&layout, block);
}

static inline int size_on_host(const block_jacobi *jacobi, int block) {
    return first_row_on_host(jacobi, block + 1) - first_row_on_host(jacobi, block);
}

#endif
