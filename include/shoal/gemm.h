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
SHOAL_API shoal_status shoal_cgemm_batched(shoal_queue queue, shoal_trans transa, shoal_trans transb, int m,
                                           int n, int k, shoal_complex_float alpha,
                                           const shoal_complex_float *const *A, int lda,
                                           const shoal_complex_float *const *B, int ldb,
                                           shoal_complex_float beta, shoal_complex_float *const *C, int ldc,
                                           int64_t batch);
SHOAL_API shoal_status shoal_zgemm_batched(shoal_queue queue, shoal_trans transa, shoal_trans transb, int m,
                                           int n, int k, shoal_complex_double alpha,
                                           const shoal_complex_double *const *A, int lda,
                                           const shoal_complex_double *const *B, int ldb,
                                           shoal_complex_double beta, shoal_complex_double *const *C, int ldc,
                                           int64_t batch);

SHOAL_API shoal_status shoal_sgemm_strided(shoal_queue queue, shoal_trans transa, shoal_trans transb, int m,
                                           int n, int k, float alpha, const float *A, int lda,
                                           int64_t stridea, const float *B, int ldb, int64_t strideb,
                                           float beta, float *C, int ldc, int64_t stridec, int64_t batch);
SHOAL_API shoal_status shoal_dgemm_strided(shoal_queue queue, shoal_trans transa, shoal_trans transb, int m,
                                           int n, int k, double alpha, const double *A, int lda,
                                           int64_t stridea, const double *B, int ldb, int64_t strideb,
                                           double beta, double *C, int ldc, int64_t stridec, int64_t batch);
SHOAL_API shoal_status shoal_cgemm_strided(shoal_queue queue, shoal_trans transa, shoal_trans transb, int m,
                                           int n, int k, shoal_complex_float alpha,
                                           const shoal_complex_float *A, int lda, int64_t stridea,
                                           const shoal_complex_float *B, int ldb, int64_t strideb,
                                           shoal_complex_float beta, shoal_complex_float *C, int ldc,
                                           int64_t stridec, int64_t batch);
SHOAL_API shoal_status shoal_zgemm_strided(shoal_queue queue, shoal_trans transa, shoal_trans transb, int m,
                                           int n, int k, shoal_complex_double alpha,
                                           const shoal_complex_double *A, int lda, int64_t stridea,
                                           const shoal_complex_double *B, int ldb, int64_t strideb,
                                           shoal_complex_double beta, shoal_complex_double *C, int ldc,
                                           int64_t stridec, int64_t batch);

SHOAL_API shoal_status shoal_sgemm_vbatched(shoal_queue queue, shoal_trans transa, shoal_trans transb,
                                            const int *m, const int *n, const int *k, int max_m, int max_n,
                                            int max_k, float alpha, const float *const *A, const int *lda,
                                            const float *const *B, const int *ldb, float beta,
                                            float *const *C, const int *ldc, int64_t batch);
SHOAL_API shoal_status shoal_dgemm_vbatched(shoal_queue queue, shoal_trans transa, shoal_trans transb,
                                            const int *m, const int *n, const int *k, int max_m, int max_n,
                                            int max_k, double alpha, const double *const *A, const int *lda,
                                            const double *const *B, const int *ldb, double beta,
                                            double *const *C, const int *ldc, int64_t batch);
SHOAL_API shoal_status shoal_cgemm_vbatched(shoal_queue queue, shoal_trans transa, shoal_trans transb,
                                            const int *m, const int *n, const int *k, int max_m, int max_n,
                                            int max_k, shoal_complex_float alpha,
                                            const shoal_complex_float *const *A, const int *lda,
                                            const shoal_complex_float *const *B, const int *ldb,
                                            shoal_complex_float beta, shoal_complex_float *const *C,
                                            const int *ldc, int64_t batch);
SHOAL_API shoal_status shoal_zgemm_vbatched(shoal_queue queue, shoal_trans transa, shoal_trans transb,
                                            const int *m, const int *n, const int *k, int max_m, int max_n,
                                            int max_k, shoal_complex_double alpha,
                                            const shoal_complex_double *const *A, const int *lda,
                                            const shoal_complex_double *const *B, const int *ldb,
                                            shoal_complex_double beta, shoal_complex_double *const *C,
                                            const int *ldc, int64_t batch);

/* gemv: y = alpha op(A) x + beta y, where A, before op, is m x n.
 *
 * y is not read when beta is 0. A and x are not read when alpha is 0. As in BLAS, y is left as it is when m
 * or n is 0, and a vector with a negative increment runs backwards from its far end. */
SHOAL_API shoal_status shoal_sgemv_batched(shoal_queue queue, shoal_trans trans, int m, int n, float alpha,
                                           const float *const *A, int lda, const float *const *x,
                                           int64_t incx, float beta, float *const *y, int64_t incy,
                                           int64_t batch);
SHOAL_API shoal_status shoal_dgemv_batched(shoal_queue queue, shoal_trans trans, int m, int n, double alpha,
                                           const double *const *A, int lda, const double *const *x,
                                           int64_t incx, double beta, double *const *y, int64_t incy,
                                           int64_t batch);
SHOAL_API shoal_status shoal_cgemv_batched(shoal_queue queue, shoal_trans trans, int m, int n,
                                           shoal_complex_float alpha, const shoal_complex_float *const *A,
                                           int lda, const shoal_complex_float *const *x, int64_t incx,
                                           shoal_complex_float beta, shoal_complex_float *const *y,
                                           int64_t incy, int64_t batch);
SHOAL_API shoal_status shoal_zgemv_batched(shoal_queue queue, shoal_trans trans, int m, int n,
                                           shoal_complex_double alpha, const shoal_complex_double *const *A,
                                           int lda, const shoal_complex_double *const *x, int64_t incx,
                                           shoal_complex_double beta, shoal_complex_double *const *y,
                                           int64_t incy, int64_t batch);

SHOAL_API shoal_status shoal_sgemv_strided(shoal_queue queue, shoal_trans trans, int m, int n, float alpha,
                                           const float *A, int lda, int64_t stridea, const float *x,
                                           int64_t incx, int64_t stridex, float beta, float *y, int64_t incy,
                                           int64_t stridey, int64_t batch);
SHOAL_API shoal_status shoal_dgemv_strided(shoal_queue queue, shoal_trans trans, int m, int n, double alpha,
                                           const double *A, int lda, int64_t stridea, const double *x,
                                           int64_t incx, int64_t stridex, double beta, double *y,
                                           int64_t incy, int64_t stridey, int64_t batch);
SHOAL_API shoal_status shoal_cgemv_strided(shoal_queue queue, shoal_trans trans, int m, int n,
                                           shoal_complex_float alpha, const shoal_complex_float *A, int lda,
                                           int64_t stridea, const shoal_complex_float *x, int64_t incx,
                                           int64_t stridex, shoal_complex_float beta, shoal_complex_float *y,
                                           int64_t incy, int64_t stridey, int64_t batch);
SHOAL_API shoal_status shoal_zgemv_strided(shoal_queue queue, shoal_trans trans, int m, int n,
                                           shoal_complex_double alpha, const shoal_complex_double *A, int lda,
                                           int64_t stridea, const shoal_complex_double *x, int64_t incx,
                                           int64_t stridex, shoal_complex_double beta,
                                           shoal_complex_double *y, int64_t incy, int64_t stridey,
                                           int64_t batch);

SHOAL_API shoal_status shoal_sgemv_vbatched(shoal_queue queue, shoal_trans trans, const int *m, const int *n,
                                            int max_m, int max_n, float alpha, const float *const *A,
                                            const int *lda, const float *const *x, int64_t incx, float beta,
                                            float *const *y, int64_t incy, int64_t batch);
SHOAL_API shoal_status shoal_dgemv_vbatched(shoal_queue queue, shoal_trans trans, const int *m, const int *n,
                                            int max_m, int max_n, double alpha, const double *const *A,
                                            const int *lda, const double *const *x, int64_t incx, double beta,
                                            double *const *y, int64_t incy, int64_t batch);
SHOAL_API shoal_status shoal_cgemv_vbatched(shoal_queue queue, shoal_trans trans, const int *m, const int *n,
                                            int max_m, int max_n, shoal_complex_float alpha,
                                            const shoal_complex_float *const *A, const int *lda,
                                            const shoal_complex_float *const *x, int64_t incx,
                                            shoal_complex_float beta, shoal_complex_float *const *y,
                                            int64_t incy, int64_t batch);
SHOAL_API shoal_status shoal_zgemv_vbatched(shoal_queue queue, shoal_trans trans, const int *m, const int *n,
                                            int max_m, int max_n, shoal_complex_double alpha,
                                            const shoal_complex_double *const *A, const int *lda,
                                            const shoal_complex_double *const *x, int64_t incx,
                                            shoal_complex_double beta, shoal_complex_double *const *y,
                                            int64_t incy, int64_t batch);

#ifdef SHOAL_INPUTS
#define shoal_sgemm_batched(queue, transa, transb, m, n, k, alpha, A, lda, B, ...)                           \
    shoal_sgemm_batched(queue, transa, transb, m, n, k, alpha, SHOAL_INPUTS(float, A), lda,                  \
                        SHOAL_INPUTS(float, B), __VA_ARGS__)
#define shoal_dgemm_batched(queue, transa, transb, m, n, k, alpha, A, lda, B, ...)                           \
    shoal_dgemm_batched(queue, transa, transb, m, n, k, alpha, SHOAL_INPUTS(double, A), lda,                 \
                        SHOAL_INPUTS(double, B), __VA_ARGS__)
#define shoal_cgemm_batched(queue, transa, transb, m, n, k, alpha, A, lda, B, ...)                           \
    shoal_cgemm_batched(queue, transa, transb, m, n, k, alpha, SHOAL_INPUTS(shoal_complex_float, A), lda,    \
                        SHOAL_INPUTS(shoal_complex_float, B), __VA_ARGS__)
#define shoal_zgemm_batched(queue, transa, transb, m, n, k, alpha, A, lda, B, ...)                           \
    shoal_zgemm_batched(queue, transa, transb, m, n, k, alpha, SHOAL_INPUTS(shoal_complex_double, A), lda,   \
                        SHOAL_INPUTS(shoal_complex_double, B), __VA_ARGS__)
#define shoal_sgemm_vbatched(queue, transa, transb, m, n, k, max_m, max_n, max_k, alpha, A, lda, B, ...)     \
    shoal_sgemm_vbatched(queue, transa, transb, m, n, k, max_m, max_n, max_k, alpha, SHOAL_INPUTS(float, A), \
                         lda, SHOAL_INPUTS(float, B), __VA_ARGS__)
#define shoal_dgemm_vbatched(queue, transa, transb, m, n, k, max_m, max_n, max_k, alpha, A, lda, B, ...)     \
    shoal_dgemm_vbatched(queue, transa, transb, m, n, k, max_m, max_n, max_k, alpha,                         \
                         SHOAL_INPUTS(double, A), lda, SHOAL_INPUTS(double, B), __VA_ARGS__)
#define shoal_cgemm_vbatched(queue, transa, transb, m, n, k, max_m, max_n, max_k, alpha, A, lda, B, ...)     \
    shoal_cgemm_vbatched(queue, transa, transb, m, n, k, max_m, max_n, max_k, alpha,                         \
                         SHOAL_INPUTS(shoal_complex_float, A), lda, SHOAL_INPUTS(shoal_complex_float, B),    \
                         __VA_ARGS__)
#define shoal_zgemm_vbatched(queue, transa, transb, m, n, k, max_m, max_n, max_k, alpha, A, lda, B, ...)     \
    shoal_zgemm_vbatched(queue, transa, transb, m, n, k, max_m, max_n, max_k, alpha,                         \
                         SHOAL_INPUTS(shoal_complex_double, A), lda, SHOAL_INPUTS(shoal_complex_double, B),  \
                         __VA_ARGS__)
#define shoal_sgemv_batched(queue, trans, m, n, alpha, A, lda, x, ...)                                       \
    shoal_sgemv_batched(queue, trans, m, n, alpha, SHOAL_INPUTS(float, A), lda, SHOAL_INPUTS(float, x),      \
                        __VA_ARGS__)
#define shoal_dgemv_batched(queue, trans, m, n, alpha, A, lda, x, ...)                                       \
    shoal_dgemv_batched(queue, trans, m, n, alpha, SHOAL_INPUTS(double, A), lda, SHOAL_INPUTS(double, x),    \
                        __VA_ARGS__)
#define shoal_cgemv_batched(queue, trans, m, n, alpha, A, lda, x, ...)                                       \
    shoal_cgemv_batched(queue, trans, m, n, alpha, SHOAL_INPUTS(shoal_complex_float, A), lda,                \
                        SHOAL_INPUTS(shoal_complex_float, x), __VA_ARGS__)
#define shoal_zgemv_batched(queue, trans, m, n, alpha, A, lda, x, ...)                                       \
    shoal_zgemv_batched(queue, trans, m, n, alpha, SHOAL_INPUTS(shoal_complex_double, A), lda,               \
                        SHOAL_INPUTS(shoal_complex_double, x), __VA_ARGS__)
#define shoal_sgemv_vbatched(queue, trans, m, n, max_m, max_n, alpha, A, lda, x, ...)                        \
    shoal_sgemv_vbatched(queue, trans, m, n, max_m, max_n, alpha, SHOAL_INPUTS(float, A), lda,               \
                         SHOAL_INPUTS(float, x), __VA_ARGS__)
#define shoal_dgemv_vbatched(queue, trans, m, n, max_m, max_n, alpha, A, lda, x, ...)                        \
    shoal_dgemv_vbatched(queue, trans, m, n, max_m, max_n, alpha, SHOAL_INPUTS(double, A), lda,              \
                         SHOAL_INPUTS(double, x), __VA_ARGS__)
#define shoal_cgemv_vbatched(queue, trans, m, n, max_m, max_n, alpha, A, lda, x, ...)                        \
    shoal_cgemv_vbatched(queue, trans, m, n, max_m, max_n, alpha, SHOAL_INPUTS(shoal_complex_float, A), lda, \
                         SHOAL_INPUTS(shoal_complex_float, x), __VA_ARGS__)
#define shoal_zgemv_vbatched(queue, trans, m, n, max_m, max_n, alpha, A, lda, x, ...)                        \
    shoal_zgemv_vbatched(queue, trans, m, n, max_m, max_n, alpha, SHOAL_INPUTS(shoal_complex_double, A),     \
                         lda, SHOAL_INPUTS(shoal_complex_double, x), __VA_ARGS__)
#endif

#endif
