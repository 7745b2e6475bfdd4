/* Triangular substitution for one block on the host. */
#ifndef SHOAL_TRSV_SUBSTITUTE_HOST_H
#define SHOAL_TRSV_SUBSTITUTE_HOST_H

#include "gemm/multiply_host.h"

/* Overwrites the columns of x with the solutions for a's lower triangle (`forwards`) or its upper one. */
void TYPED(substitute_host)(const host_tools *tools, const matrix_view *a, bool forwards, shoal_diag diag,
                            const matrix_view *x);

static inline void substitute(const host_tools *tools, matrix_view a, bool forwards, shoal_diag diag,
                              matrix_view x) {
    TYPED(substitute_host)(tools, &a, forwards, diag, &x);
}

/* Overwrites the identity in x with the inverse of a's lower triangle, skipping the zeros above it. */
void TYPED(invert_lower_host)(const host_tools *tools, matrix_view a, matrix_view x);

/* For contiguous columns. */
static inline void set_identity(matrix_view x) {
    for (int j = 0; j < x.columns; j++) {
        memset(entry(x, 0, j), 0, (size_t)x.rows * sizeof(scalar));
        *entry(x, j, j) = 1;
    }
}

#endif
