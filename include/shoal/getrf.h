/* LU factorisation and solves. Factors and pivots are LAPACK's, so either library can use the other's. */
#ifndef SHOAL_GETRF_H
#define SHOAL_GETRF_H

#include <shoal/queue.h>

/* getrf: factors the m x n block A = P L U in place, with partial pivoting. L's unit diagonal is not stored.
 *
 * ipiv  block i's min(m, n) 1-based pivots start at ipiv + i * ldipiv. NULL means no pivoting.
 * info  0 for each block, or the 1-based index of its first pivot that is exactly zero; the factorisation
 *       still goes to the end. Unspecified for a block that is not finite. May be NULL. */
SHOAL_API shoal_status shoal_sgetrf_batched(shoal_queue queue, int m, int n, float *const *A, int lda,
                                            int *ipiv, int64_t ldipiv, int *info, int64_t batch);
SHOAL_API shoal_status shoal_dgetrf_batched(shoal_queue queue, int m, int n, double *const *A, int lda,
                                            int *ipiv, int64_t ldipiv, int *info, int64_t batch);

SHOAL_API shoal_status shoal_sgetrf_strided(shoal_queue queue, int m, int n, float *A, int lda,
                                            int64_t stridea, int *ipiv, int64_t ldipiv, int *info,
                                            int64_t batch);
SHOAL_API shoal_status shoal_dgetrf_strided(shoal_queue queue, int m, int n, double *A, int lda,
                                            int64_t stridea, int *ipiv, int64_t ldipiv, int *info,
                                            int64_t batch);

/* getrs: solves op(A) X = B with getrf's factors of the n x n block A. B is n x nrhs and is overwritten by X.
 *
 * A NULL ipiv means that the factors were made without pivoting, and ldipiv = 0 shares one set of pivots.
 * Singular factors give infinities or NaN. A block with a pivot outside 1..n gets an X of NaN. */
SHOAL_API shoal_status shoal_sgetrs_batched(shoal_queue queue, shoal_trans trans, int n, int nrhs,
                                            const float *const *A, int lda, const int *ipiv, int64_t ldipiv,
                                            float *const *B, int ldb, int64_t batch);
SHOAL_API shoal_status shoal_dgetrs_batched(shoal_queue queue, shoal_trans trans, int n, int nrhs,
                                            const double *const *A, int lda, const int *ipiv, int64_t ldipiv,
                                            double *const *B, int ldb, int64_t batch);

SHOAL_API shoal_status shoal_sgetrs_strided(shoal_queue queue, shoal_trans trans, int n, int nrhs,
                                            const float *A, int lda, int64_t stridea, const int *ipiv,
                                            int64_t ldipiv, float *B, int ldb, int64_t strideb,
                                            int64_t batch);
SHOAL_API shoal_status shoal_dgetrs_strided(shoal_queue queue, shoal_trans trans, int n, int nrhs,
                                            const double *A, int lda, int64_t stridea, const int *ipiv,
                                            int64_t ldipiv, double *B, int ldb, int64_t strideb,
                                            int64_t batch);

#ifdef SHOAL_INPUTS
#define shoal_sgetrs_batched(queue, trans, n, nrhs, A, ...)                                                  \
    shoal_sgetrs_batched(queue, trans, n, nrhs, SHOAL_INPUTS(float, A), __VA_ARGS__)
#define shoal_dgetrs_batched(queue, trans, n, nrhs, A, ...)                                                  \
    shoal_dgetrs_batched(queue, trans, n, nrhs, SHOAL_INPUTS(double, A), __VA_ARGS__)
#endif

#endif
