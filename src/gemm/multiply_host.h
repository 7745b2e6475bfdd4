/* The product for one block on the host, on which the blocked solves and factorisations are built too. */
#ifndef SHOAL_GEMM_MULTIPLY_HOST_H
#define SHOAL_GEMM_MULTIPLY_HOST_H

#include "host/kernels.h"

/* C = alpha A B + beta C, for any sizes. A beta of 0 does not read C. C has contiguous columns or rows, or is
 * a single column. */
void TYPED(multiply_host)(const host_tools *tools, scalar alpha, const matrix_view *a, const matrix_view *b,
                          scalar beta, const matrix_view *c);

static inline void multiply(const host_tools *tools, scalar alpha, matrix_view a, matrix_view b, scalar beta,
                            matrix_view c) {
    TYPED(multiply_host)(tools, alpha, &a, &b, beta, &c);
}

/* C = alpha A A^H + beta C in C's lower triangle, whose diagonal becomes real, or in both with `is_full`. */
void TYPED(add_gram_host)(const host_tools *tools, real alpha, matrix_view a, real beta, matrix_view c,
                          bool is_full);

/* Where a blocked algorithm halves a size above 8, so that the first part fills its vectors. */
static inline int first_half(int size) {
    return (size / 2 + 7) / 8 * 8;
}

static inline void scale_matrix(scalar factor, matrix_view c) {
    for (int j = 0; factor != 1 && j < c.columns; j++)
        for (int i = 0; i < c.rows; i++)
            *entry(c, i, j) = factor == 0 ? 0 : factor * *entry(c, i, j);
}

#endif
