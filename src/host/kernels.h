/* The vector loops from which the host's algorithms for a single block are built. None looks at an address's
 * alignment, so a block's bits do not depend on where it lies. */
#ifndef SHOAL_HOST_KERNELS_H
#define SHOAL_HOST_KERNELS_H

#include "host/groups.h"
#include "host/prefetch.h"
#include "host/view.h"

enum {
    SHORT_TRIANGLE = 8, /* the rows that substitute_vector solves in registers */
    SMALL_TRIANGLE = 32 /* the largest order for substitute_matrix and multiply_triangle */
};

typedef struct {
    /* C = alpha A B + beta C, for a C with contiguous columns. No size is 0. A beta of 0 does not read C.
     * Here and below, `ahead` is distance_to_coming, or 0. */
    void (*multiply)(scalar alpha, const matrix_view *a, const matrix_view *b, scalar beta,
                     const matrix_view *c, const product_distances *ahead);
    /* The same for contiguous vectors. */
    void (*multiply_vector)(scalar alpha, const matrix_view *a, const scalar *x, scalar beta, scalar *y,
                            intptr_t ahead);
    /* Overwrites x with the solution for a's lower triangle (`forwards`) or its upper one. */
    void (*substitute_vector)(const matrix_view *a, bool forwards, shoal_diag diag, scalar *x,
                              intptr_t ahead);
    /* The same for a small lower triangle, and any steps. */
    void (*substitute_matrix)(const matrix_view *a, shoal_diag diag, const matrix_view *x);
    /* X = A X, for such a triangle. Entries outside it take no part, not even as zeros. */
    void (*multiply_triangle)(const matrix_view *a, shoal_diag diag, const matrix_view *x);
    /* C = (I - tau v v^H) C, for a contiguous v whose first entry stands for 1, and contiguous columns. */
    void (*reflect)(const scalar *v, scalar tau, const matrix_view *c);
    int (*first_largest)(const scalar *x, int count);
    real (*sum_of_squares)(const scalar *x, int count);
    void (*scale)(scalar *x, int count, scalar factor);
} host_kernels;

extern const host_kernels EACH_LEVEL_OF(kernels);

static inline const host_kernels *kernels_of(const host_tools *tools) {
    static const host_kernels *const levels[LEVEL_COUNT] = {ADDRESSES_OF(kernels)};
    return levels[tools->level];
}

#endif
