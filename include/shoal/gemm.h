/* Matrix products. shoal.h describes the forms. */
#ifndef SHOAL_GEMM_H
#define SHOAL_GEMM_H

#include <shoal/queue.h>

/* gemm: C = alpha op(A) op(B) + beta C, where op(A) is m x k, op(B) is k x n and C is m x n.
 *
 * C is not read when beta is 0. A and B are not read when alpha or k is 0. */
SHOAL_API shoal_status shoal_sgemm_batched(shoal_queue queue, shoal_trans transa, shoal_trans transb, int m,
                                           int n, int k, float alpha, const float *const *A, int lda,
                                           const float *const *B, int ldb, float beta, float *const *C,
                                           int ldc, int64_t batch);
SHOAL_API shoal_status shoal_dgemm_batched(shoal_queue queue, shoal_trans transa, shoal_trans transb, int m,
                                           int n, int k, double alpha, const double *const *A, int lda,
                                           const double *const *B, int ldb, double beta, double *const *C,
                                           int ldc, int64_t batch);

SHOAL_API shoal_status shoal_sgemm_strided(shoal_queue queue, shoal_trans transa, shoal_trans transb, int m,
                                           int n, int k, float alpha, const float *A, int lda,
                                           int64_t stridea, const float *B, int ldb, int64_t strideb,
                                           float beta, float *C, int ldc, int64_t stridec, int64_t batch);
SHOAL_API shoal_status shoal_dgemm_strided(shoal_queue queue, shoal_trans transa, shoal_trans transb, int m,
                                           int n, int k, double alpha, const double *A, int lda,
                                           int64_t stridea, const double *B, int ldb, int64_t strideb,
                                           double beta, double *C, int ldc, int64_t stridec, int64_t batch);

#ifdef SHOAL_INPUTS
#define shoal_sgemm_batched(queue, transa, transb, m, n, k, alpha, A, lda, B, ...)                           \
    shoal_sgemm_batched(queue, transa, transb, m, n, k, alpha, SHOAL_INPUTS(float, A), lda,                  \
                        SHOAL_INPUTS(float, B), __VA_ARGS__)
#define shoal_dgemm_batched(queue, transa, transb, m, n, k, alpha, A, lda, B, ...)                           \
    shoal_dgemm_batched(queue, transa, transb, m, n, k, alpha, SHOAL_INPUTS(double, A), lda,                 \
                        SHOAL_INPUTS(double, B), __VA_ARGS__)
#endif

#endif
