/* The residual ratios by which LAPACK's testers judge one block: an error, over the error that rounding alone
 * would explain. Matrices are packed. A result that is not finite gives an infinite ratio, never NaN. */
#ifndef REFERENCE_RATIOS_H
#define REFERENCE_RATIOS_H

#include "reference/scalar.h"

#include <shoal/types.h>

#define gemm_ratio PER_PRECISION(gemm_ratio)
#define solve_ratio PER_PRECISION(solve_ratio)
#define trsv_ratio PER_PRECISION(trsv_ratio)
#define trsm_ratio PER_PRECISION(trsm_ratio)
#define lu_ratio PER_PRECISION(lu_ratio)
#define inverse_ratio PER_PRECISION(inverse_ratio)
#define qr_ratio PER_PRECISION(qr_ratio)
#define gtsv_ratio PER_PRECISION(gtsv_ratio)
#define relative_difference PER_PRECISION(relative_difference)

/* A result passes with a ratio below these. */
enum { BLAS_THRESHOLD = 16, LAPACK_THRESHOLD = 30 };

/* The largest |result - oracle| / (eps (|alpha| |A| |B| + |beta| |C|)), entry by entry. */
double gemm_ratio(shoal_trans transa, shoal_trans transb, int m, int n, int k, scalar alpha, const scalar *a,
                  const scalar *b, scalar beta, const scalar *c, const scalar *result);

/* The largest |b - op(A) x| / (eps |op(A)| |x|) over the columns, in the 1-norm. */
double solve_ratio(shoal_trans trans, int n, int nrhs, const scalar *a, const scalar *b, const scalar *x);

/* The same for a triangle of A. */
double trsv_ratio(shoal_uplo uplo, shoal_trans trans, shoal_diag diag, int n, const scalar *a,
                  const scalar *b, const scalar *x);

/* The same for op(A) X = alpha B or X op(A) = alpha B, over the columns or the rows of the m x n X. */
double trsm_ratio(shoal_side side, shoal_uplo uplo, shoal_trans trans, shoal_diag diag, int m, int n,
                  scalar alpha, const scalar *a, const scalar *b, const scalar *x);

/* |P L U - A| / (n eps |A|). It is infinite for a pivot out of range. NULL pivots mean P = I. */
double lu_ratio(int m, int n, const scalar *a, const scalar *factors, const int *pivots);

/* |I - inverse A| / (n eps |A| |inverse|). */
double inverse_ratio(int n, const scalar *a, const scalar *inverse);

/* The larger of |Q R - A| / (m eps |A|) and |Q^H Q - I| / (m eps), with Q formed by LAPACK. */
double qr_ratio(int m, int n, const scalar *a, const scalar *factors, const scalar *tau);

/* solve_ratio for a tridiagonal matrix. */
double gtsv_ratio(int n, const scalar *lower, const scalar *diagonal, const scalar *upper, const scalar *b,
                  const scalar *x);

/* max |result - expected| / max |expected|. */
double relative_difference(size_t count, const scalar *result, const scalar *expected);

#endif
