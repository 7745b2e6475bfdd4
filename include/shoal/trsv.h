/* Triangular solves. shoal.h describes the forms. */
#ifndef SHOAL_TRSV_H
#define SHOAL_TRSV_H

#include <shoal/queue.h>

/* trsv: solves op(A) x = b, where A is an n x n triangle. x holds b, then the solution.
 *
 * Only the triangle that uplo names is read, without its diagonal for SHOAL_UNIT. With a negative incx the
 * vector runs backwards from its far end, as in BLAS. A zero on the diagonal gives infinities or NaN. */
SHOAL_API shoal_status shoal_strsv_batched(shoal_queue queue, shoal_uplo uplo, shoal_trans trans,
                                           shoal_diag diag, int n, const float *const *A, int lda,
                                           float *const *x, int64_t incx, int64_t batch);
SHOAL_API shoal_status shoal_dtrsv_batched(shoal_queue queue, shoal_uplo uplo, shoal_trans trans,
                                           shoal_diag diag, int n, const double *const *A, int lda,
                                           double *const *x, int64_t incx, int64_t batch);

SHOAL_API shoal_status shoal_strsv_strided(shoal_queue queue, shoal_uplo uplo, shoal_trans trans,
                                           shoal_diag diag, int n, const float *A, int lda, int64_t stridea,
                                           float *x, int64_t incx, int64_t stridex, int64_t batch);
SHOAL_API shoal_status shoal_dtrsv_strided(shoal_queue queue, shoal_uplo uplo, shoal_trans trans,
                                           shoal_diag diag, int n, const double *A, int lda, int64_t stridea,
                                           double *x, int64_t incx, int64_t stridex, int64_t batch);

#ifdef SHOAL_INPUTS
#define shoal_strsv_batched(queue, uplo, trans, diag, n, A, ...)                                             \
    shoal_strsv_batched(queue, uplo, trans, diag, n, SHOAL_INPUTS(float, A), __VA_ARGS__)
#define shoal_dtrsv_batched(queue, uplo, trans, diag, n, A, ...)                                             \
    shoal_dtrsv_batched(queue, uplo, trans, diag, n, SHOAL_INPUTS(double, A), __VA_ARGS__)
#endif

#endif
