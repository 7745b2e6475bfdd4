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
#define explicit_qr_ratio PER_PRECISION(explicit_qr_ratio)
#define qr_ratio PER_PRECISION(qr_ratio)
#define form_q_ratio PER_PRECISION(form_q_ratio)
#define apply_q_ratio PER_PRECISION(apply_q_ratio)
#define gels_triangle_ratio PER_PRECISION(gels_triangle_ratio)
#define gels_ratio PER_PRECISION(gels_ratio)
#define gtsv_ratio PER_PRECISION(gtsv_ratio)
#define periodic_gtsv_ratio PER_PRECISION(periodic_gtsv_ratio)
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

/* The larger of |Q R - A| / (m eps |A|) and |Q^H Q - I| / (m eps), for the m x min(m, n) q and the upper
 * triangle of the m x n `factors`. */
double explicit_qr_ratio(int m, int n, const scalar *a, const scalar *q, const scalar *factors);

/* The same with Q formed by LAPACK. */
double qr_ratio(int m, int n, const scalar *a, const scalar *factors, const scalar *tau);

/* The larger of |q - Q| / (m eps) and |q^H q - I| / (m eps), for the n columns of Q that LAPACK forms from
 * the m x k reflectors. */
double form_q_ratio(int m, int n, int k, const scalar *reflectors, const scalar *tau, const scalar *q);

/* |result - LAPACK's product of op(Q) and the m x n c| / (order eps |c|). */
double apply_q_ratio(shoal_side side, shoal_trans trans, int m, int n, int k, const scalar *reflectors,
                     const scalar *tau, const scalar *c, const scalar *result);

/* In these two, F is whichever of A and A^H is tall, p is its number of rows, and norms are Frobenius's.
 * gels keeps no tau, so its triangle is judged alone: |F^H F - R^H R| / (p eps |F|^2), with L^H as R. */
double gels_triangle_ratio(int m, int n, const scalar *a, const scalar *factors);

/* The worst over the columns of b and x, which have p rows. The residual of a least-squares solution must be
 * orthogonal to F, and as long as the rows below the solution. A minimum-norm solution must leave no
 * residual, and lie in the range of F. Each allowance is what a backward error of p eps explains, so it holds
 * however A is conditioned. */
double gels_ratio(shoal_trans trans, int m, int n, int nrhs, const scalar *a, const scalar *b,
                  const scalar *x);

/* solve_ratio for a tridiagonal matrix. */
double gtsv_ratio(int n, const scalar *lower, const scalar *diagonal, const scalar *upper, const scalar *b,
                  const scalar *x);

/* The same with lower[0] and upper[n - 1] in the corners. Entries that coincide count apart in the norm. */
double periodic_gtsv_ratio(int n, const scalar *lower, const scalar *diagonal, const scalar *upper,
                           const scalar *b, const scalar *x);

/* max |result - expected| / max |expected|. */
double relative_difference(size_t count, const scalar *result, const scalar *expected);

#endif
