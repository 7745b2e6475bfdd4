#include "reference/cholesky_ratios.h"

#include "reference/copies.h"
#include "reference/oracle.h"

#include <tgmath.h>

/* The first k columns of L, from either triangle. */
static scalar *lower_factor(shoal_uplo uplo, int n, int k, const scalar *factor) {
    scalar *lower = zeros_or_exit(packed_count(n, k), sizeof *lower);
    for (int j = 0; j < k; j++)
        for (int i = j; i < n; i++)
            lower[packed_index(n, i, j)] = hermitian_entry(uplo, n, factor, i, j);
    return lower;
}

/* For each row, the power of two that brings near 1 the largest of sqrt|a(i, i)| and its entries in the n x k
 * `lower`. Either matrix may be NULL. */
static real *row_scales(int n, const scalar *a, int k, const scalar *lower) {
    real *scales = zeros_or_exit((size_t)n, sizeof *scales);
    for (int i = 0; i < n; i++) {
        real size = a ? sqrt(fabs((real)a[packed_index(n, i, i)])) : 0;
        for (int j = 0; j < k; j++)
            size = fmax(size, fabs(lower[packed_index(n, i, j)]));
        scales[i] = size > 0 && isfinite(size) ? scalbn((real)1, -ilogb(size)) : 1;
    }
    return scales;
}

typedef enum { ROWS = 1, COLUMNS = 2, INVERSELY = 4 } scaling;

/* In place. */
static scalar *scaled(unsigned how, const real *scales, int rows, int columns, scalar *a) {
    for (int j = 0; j < columns; j++)
        for (int i = 0; i < rows; i++) {
            const long double factor = (long double)scales[i] * (how & COLUMNS ? scales[j] : 1);
            scalar *value = &a[packed_index(rows, i, j)];
            *value = (scalar)(*value * (how & INVERSELY ? 1 / factor : factor));
        }
    return a;
}

double cholesky_ratio(shoal_uplo uplo, int n, int k, const scalar *a, const scalar *result) {
    for (int i = 0; i < k; i++)
        if (!(creal(result[packed_index(n, i, i)]) > 0) || cimag(result[packed_index(n, i, i)]) != 0)
            return INFINITY;
    scalar *lower = lower_factor(uplo, n, k, result), *dense = hermitian(uplo, n, a),
           *sum = zeros_or_exit(packed_count(n, n), sizeof *sum);
    for (int j = k; j < n; j++)
        for (int i = k; i < n; i++)
            sum[packed_index(n, i, j)] = hermitian_entry(uplo, n, result, i, j);
    real *scales = row_scales(n, a, k, lower);
    scaled(ROWS, scales, n, k, lower);
    oracle_gemm(SHOAL_NO_TRANS, SHOAL_CONJ_TRANS, n, n, k, 1, lower, lower, 1,
                scaled(ROWS | COLUMNS, scales, n, n, sum));
    const double difference =
        relative_difference(packed_count(n, n), sum, scaled(ROWS | COLUMNS, scales, n, n, dense));
    free(lower), free(dense), free(sum), free(scales);
    return difference / ROUNDOFF / longer_side(n, 1);
}

/* `dense` is scaled already. It frees that and the scales. */
static double scaled_solve_ratio(int n, int nrhs, scalar *dense, real *scales, const scalar *b,
                                 const scalar *x) {
    scalar *sides = scaled(ROWS, scales, n, nrhs, copy_or_exit(b, packed_count(n, nrhs), sizeof *b)),
           *solution =
               scaled(ROWS | INVERSELY, scales, n, nrhs, copy_or_exit(x, packed_count(n, nrhs), sizeof *x));
    const double ratio = solve_ratio(SHOAL_NO_TRANS, n, nrhs, dense, sides, solution);
    free(dense), free(scales), free(sides), free(solution);
    return ratio;
}

double definite_solve_ratio(shoal_uplo uplo, int n, int nrhs, const scalar *a, const scalar *b,
                            const scalar *x) {
    real *scales = row_scales(n, a, 0, NULL);
    return scaled_solve_ratio(n, nrhs, scaled(ROWS | COLUMNS, scales, n, n, hermitian(uplo, n, a)), scales, b,
                              x);
}

double factored_solve_ratio(shoal_uplo uplo, int n, int nrhs, const scalar *factor, const scalar *b,
                            const scalar *x) {
    scalar *lower = lower_factor(uplo, n, n, factor),
           *dense = zeros_or_exit(packed_count(n, n), sizeof *dense);
    real *scales = row_scales(n, NULL, n, lower);
    scaled(ROWS, scales, n, n, lower);
    oracle_gemm(SHOAL_NO_TRANS, SHOAL_CONJ_TRANS, n, n, n, 1, lower, lower, 0, dense);
    free(lower);
    return scaled_solve_ratio(n, nrhs, dense, scales, b, x);
}

double definite_inverse_ratio(shoal_uplo uplo, int n, const scalar *a, const scalar *inverse) {
    real *scales = row_scales(n, a, 0, NULL);
    scalar *dense = scaled(ROWS | COLUMNS, scales, n, n, hermitian(uplo, n, a)),
           *twin = scaled(ROWS | COLUMNS | INVERSELY, scales, n, n,
                          copy_or_exit(inverse, packed_count(n, n), sizeof *inverse));
    const double ratio = inverse_ratio(n, dense, twin);
    free(scales), free(dense), free(twin);
    return ratio;
}
