/* The vectors of an operator's product, Y = alpha op(A) X + beta Y. */
#ifndef SHOAL_SPARSE_VECTORS_H
#define SHOAL_SPARSE_VECTORS_H

#include "core/operand.h"

/* A scalar of any precision. */
typedef struct {
    double re, im;
} wide;

typedef struct {
    shoal_trans trans;
    int count;
    const void *x;
    void *y;
    int ldx, ldy;
    wide alpha, beta;
    bool reads_y;      /* beta is not 0 */
    const int *halted; /* NULL, or a flag in the queue's memory that makes the work unnecessary */
    /* NULL, or where a product with one vector leaves the parts of Re x^H y, as many as the operator's
     * `dot_parts`. That spares a solver a pass over both vectors. */
    double *dots;
} product_vectors;

/* y = alpha x + beta y, where a NULL x is zero. Unless `total` is NULL, the new y is added to it, or replaces
 * it. */
typedef struct {
    product_vectors vectors;
    void *total;
    bool replaces_total;
} vector_sum;

#ifdef __cplusplus
#include <shoal/device/detail/hardware.cuh>

SHOAL_DEVICE bool is_halted(const product_vectors &vectors) {
    return vectors.halted && shoal::load_input(vectors.halted);
}
#else
/* y = A x */
static inline product_vectors one_vector(const void *x, void *y) {
    return (product_vectors){.trans = SHOAL_NO_TRANS, .count = 1, .x = x, .y = y, .alpha = {1, 0}};
}
#endif

#endif
