/* Residual ratios, as in ratios.h, of the results that are judged as products: syrk's, trmm's and geschur's.
 */
#ifndef REFERENCE_PRODUCT_RATIOS_H
#define REFERENCE_PRODUCT_RATIOS_H

#include "reference/ratios.h"

#define syrk_ratio PER_PRECISION(syrk_ratio)
#define trmm_ratio PER_PRECISION(trmm_ratio)
#define geschur_ratio PER_PRECISION(geschur_ratio)

/* gemm_ratio over the triangle, or both for SHOAL_FULL, without the diagonal's imaginary parts. The
 * diagonal's terms never cancel, so its rounding errors add up as sqrt(k), and beyond 256 terms the allowance
 * does too. */
double syrk_ratio(shoal_uplo uplo, shoal_trans trans, int n, int k, real alpha, const scalar *a, real beta,
                  const scalar *c, const scalar *result);

/* gemm_ratio for a triangle and the m x n b. */
double trmm_ratio(shoal_side side, shoal_uplo uplo, shoal_trans trans, shoal_diag diag, int m, int n,
                  scalar alpha, const scalar *a, const scalar *b, const scalar *result);

/* The worst of lu_ratio for the first k rows, trsm_ratio for A21 U^-1, and gemm_ratio for the Schur
 * complement. */
double geschur_ratio(int n, int k, const scalar *a, const scalar *result, const int *pivots);

#endif
