#include "reference/product_ratios.h"

#include "reference/copies.h"

#include <math.h>
#include <stdbool.h>

double syrk_ratio(shoal_uplo uplo, shoal_trans trans, int n, int k, real alpha, const scalar *a, real beta,
                  const scalar *c, const scalar *result) {
    const bool is_plain = trans == SHOAL_NO_TRANS;
    scalar *before = hermitian(uplo, n, c), *after = hermitian(uplo, n, result);
    const double ratio =
        gemm_ratio(is_plain ? SHOAL_NO_TRANS : SHOAL_CONJ_TRANS, is_plain ? SHOAL_CONJ_TRANS : SHOAL_NO_TRANS,
                   n, n, k, alpha, a, a, beta, before, after);
    free(before);
    free(after);
    return ratio / fmax(1, sqrt(k / 256.0));
}

double trmm_ratio(shoal_side side, shoal_uplo uplo, shoal_trans trans, shoal_diag diag, int m, int n,
                  scalar alpha, const scalar *a, const scalar *b, const scalar *result) {
    const int order = side == SHOAL_LEFT ? m : n;
    scalar *dense = triangle(uplo, diag, order, order, a, order);
    const double ratio = side == SHOAL_LEFT
                             ? gemm_ratio(trans, SHOAL_NO_TRANS, m, n, m, alpha, dense, b, 0, b, result)
                             : gemm_ratio(SHOAL_NO_TRANS, trans, m, n, n, alpha, b, dense, 0, b, result);
    free(dense);
    return ratio;
}

double geschur_ratio(int n, int k, const scalar *a, const scalar *result, const int *pivots) {
    const int rest = n - k;
    scalar *top = submatrix(a, n, 0, 0, k, n), *factors = submatrix(result, n, 0, 0, k, n),
           *left = submatrix(a, n, k, 0, rest, k), *multipliers = submatrix(result, n, k, 0, rest, k),
           *corner = submatrix(a, n, k, k, rest, rest), *complement = submatrix(result, n, k, k, rest, rest);
    double ratio = lu_ratio(k, n, top, factors, pivots);
    ratio = fmax(ratio, trsm_ratio(SHOAL_RIGHT, SHOAL_UPPER, SHOAL_NO_TRANS, SHOAL_NON_UNIT, rest, k, 1,
                                   factors, left, multipliers));
    ratio = fmax(ratio, gemm_ratio(SHOAL_NO_TRANS, SHOAL_NO_TRANS, rest, rest, k, -1, multipliers,
                                   factors + packed_count(k, k), 1, corner, complement));
    free(top), free(factors), free(left), free(multipliers), free(corner), free(complement);
    return ratio;
}
