/* What a solver needs of one row of a matrix besides products: its size, and its residual in twice
 * double precision. Functions take every `step`-th entry from `offset` on, so that lanes can share a row. */
#ifndef SHOAL_SPARSE_MATRIX_ROW_SUMS_H
#define SHOAL_SPARSE_MATRIX_ROW_SUMS_H

#include "sparse/matrix/products.h"
#include "sparse/row_weights.h"

/* Stands for sum + error. */
typedef struct {
    double sum, error;
} compensated;

typedef struct {
    compensated re, im;
} row_total;

PORTABLE compensated exact_sum(double a, double b) {
    const double sum = a + b, from_b = sum - a;
    const compensated result = {sum, (a - (sum - from_b)) + (b - from_b)};
    return result;
}

PORTABLE compensated joined(compensated a, compensated b) {
    compensated result = exact_sum(a.sum, b.sum);
    result.error += a.error + b.error;
    return result;
}

/* A compiler could fuse a plain product with the sum that follows. That of two floats is exact anyway. */
PORTABLE compensated plus_product(compensated total, double a, double b) {
    const bool is_exact = sizeof(real) == sizeof(float);
    const double rounded = is_exact ? a * b : fma(a, b, 0.0);
    const compensated product = {rounded, is_exact ? 0 : fma(a, b, -rounded)};
    return joined(total, product);
}

/* Unless it multiplies, it keeps the largest magnitude, in re.sum. */
PORTABLE row_total with_term(row_total total, scalar entry, scalar factor, bool multiplies) {
    if (!multiplies) {
        total.re.sum = magnitude(entry) > total.re.sum ? magnitude(entry) : total.re.sum;
        return total;
    }
    total.re = plus_product(total.re, real_part(entry), real_part(factor));
    if (IS_COMPLEX) {
        total.re = plus_product(total.re, -imaginary_part(entry), imaginary_part(factor));
        total.im = plus_product(total.im, real_part(entry), imaginary_part(factor));
        total.im = plus_product(total.im, imaginary_part(entry), real_part(factor));
    }
    return total;
}

/* A kernel has this many loads in flight. */
#ifdef __cplusplus
enum { TERMS_AT_ONCE = IS_COMPLEX ? 3 : 6 };
#else
enum { TERMS_AT_ONCE = 1 };
#endif

/* The row's product with x, or without an x its largest magnitude. */
PORTABLE row_total total_of_row(const sparse_view *matrix, int row, const scalar *x, int offset, int step) {
    const bool is_dense = matrix->dense_ld > 0;
    const int side = matrix->block_size, across = matrix->blocks_are_row_major ? 1 : side;
    const int blocks_per_step = step / side, columns_per_step = step % side,
              area = is_dense ? matrix->dense_ld : side * side;
    const scalar *values = (const scalar *)matrix->values +
                           (is_dense ? row : row % side * (matrix->blocks_are_row_major ? side : 1));
    const int64_t end = is_dense ? matrix->columns : start_of(matrix, row / side + 1);
    int64_t k = (is_dense ? 0 : start_of(matrix, row / side)) + offset / side;
    row_total total = {{0, 0}, {0, 0}};
    for (int j = offset % side; k < end;) {
        scalar entries[TERMS_AT_ONCE], factors[TERMS_AT_ONCE];
        int columns[TERMS_AT_ONCE];
        PORTABLE_UNROLL
        for (int t = 0; t < TERMS_AT_ONCE; t++) {
            entries[t] = k < end ? values[k * area + (int64_t)j * across] : scalar_of(0, 0);
            columns[t] = k >= end || !x ? -1
                         : is_dense     ? (int)k
                                        : (matrix->column[k] - matrix->base) * side + j;
            j += columns_per_step;
            k += blocks_per_step + (j >= side);
            j -= j >= side ? side : 0;
        }
        PORTABLE_UNROLL
        for (int t = 0; t < TERMS_AT_ONCE; t++)
            factors[t] = x && columns[t] >= 0 ? x[columns[t]] : scalar_of(0, 0);
        PORTABLE_UNROLL
        for (int t = 0; t < TERMS_AT_ONCE; t++)
            total = with_term(total, entries[t], factors[t], x != NULL);
    }
    return total;
}

/* The sum and its error are first added to each other: both may be huge and opposite, and would swallow b. */
PORTABLE double difference(double b, compensated product) {
    const compensated settled = exact_sum(product.sum, product.error);
    return b - settled.sum - settled.error;
}

PORTABLE void finish_row(const row_pass *pass, int row, row_total total) {
    if (!pass->x) {
        pass->weights[row] = weight_code_for(total.re.sum);
        return;
    }
    const scalar b = pass->b[row];
    const double scale = *pass->scale;
    pass->residual[row] = scalar_of((real)(difference(real_part(b), total.re) * scale),
                                    (real)(difference(imaginary_part(b), total.im) * scale));
}

#endif
