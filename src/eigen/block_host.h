/* What the host's decompositions of a single block share: their scratch, scaling and failure. */
#ifndef SHOAL_EIGEN_BLOCK_HOST_H
#define SHOAL_EIGEN_BLOCK_HOST_H

#include "host/kernels.h"

/* Deals out scratch. Without a base it only counts the bytes. */
typedef struct {
    char *base;
    size_t used;
} scratch_cursor;

static inline void *take_bytes(scratch_cursor *cursor, size_t count, size_t element_size) {
    void *taken = cursor->base ? cursor->base + cursor->used : NULL;
    cursor->used += (count * element_size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return taken;
}

static inline matrix_view take_matrix(scratch_cursor *cursor, int rows, int columns) {
    return packed_matrix(take_bytes(cursor, (size_t)rows * (size_t)columns, sizeof(scalar)), rows, columns);
}

/* Unlike `magnitude`, it cannot overflow. */
static inline real larger_part(scalar value) {
    const real re = fabs(real_part(value)), im = fabs(imaginary_part(value));
    return im > re ? im : re;
}

/* Multiplies `count` entries by 2^exponent, which itself may be beyond the range. */
void TYPED(scale_by_power_host)(scalar *entries, size_t count, int exponent);

/* Brings the largest part of an entry of a packed matrix into [1, 2), and adds the power of two that it took
 * out to *exponent. Returns whether the matrix is finite. */
bool TYPED(normalise_host)(matrix_view packed, int *exponent);

static inline void copy_matrix(matrix_view to, matrix_view from) {
    for (int j = 0; j < to.columns; j++)
        for (int i = 0; i < to.rows; i++)
            *entry(to, i, j) = value_at(from, i, j);
}

static inline matrix_view adjoint(matrix_view matrix) {
    return conjugated(transposed(matrix));
}

/* Writes the whole Hermitian matrix that has this lower triangle, which may be its own. */
static inline void copy_hermitian(matrix_view to, matrix_view lower) {
    for (int j = 0; j < to.columns; j++) {
        *entry(to, j, j) = real_part(*entry(lower, j, j));
        for (int i = j + 1; i < to.rows; i++) {
            const scalar value = value_at(lower, i, j);
            *entry(to, i, j) = value, *entry(to, j, i) = conjugate_if(true, value);
        }
    }
}

static inline void fill_with_nan(real *values, int count) {
    for (int i = 0; i < count; i++)
        values[i] = NAN;
}

#endif
