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
SHOAL_API shoal_status shoal_ctrsv_batched(shoal_queue queue, shoal_uplo uplo, shoal_trans trans,
                                           shoal_diag diag, int n, const shoal_complex_float *const *A,
                                           int lda, shoal_complex_float *const *x, int64_t incx,
                                           int64_t batch);
SHOAL_API shoal_status shoal_ztrsv_batched(shoal_queue queue, shoal_uplo uplo, shoal_trans trans,
                                           shoal_diag diag, int n, const shoal_complex_double *const *A,
                                           int lda, shoal_complex_double *const *x, int64_t incx,
                                           int64_t batch);

SHOAL_API shoal_status shoal_strsv_strided(shoal_queue queue, shoal_uplo uplo, shoal_trans trans,
                                           shoal_diag diag, int n, const float *A, int lda, int64_t stridea,
                                           float *x, int64_t incx, int64_t stridex, int64_t batch);
SHOAL_API shoal_status shoal_dtrsv_strided(shoal_queue queue, shoal_uplo uplo, shoal_trans trans,
                                           shoal_diag diag, int n, const double *A, int lda, int64_t stridea,
                                           double *x, int64_t incx, int64_t stridex, int64_t batch);
SHOAL_API shoal_status shoal_ctrsv_strided(shoal_queue queue, shoal_uplo uplo, shoal_trans trans,
                                           shoal_diag diag, int n, const shoal_complex_float *A, int lda,
                                           int64_t stridea, shoal_complex_float *x, int64_t incx,
                                           int64_t stridex, int64_t batch);
SHOAL_API shoal_status shoal_ztrsv_strided(shoal_queue queue, shoal_uplo uplo, shoal_trans trans,
                                           shoal_diag diag, int n, const shoal_complex_double *A, int lda,
                                           int64_t stridea, shoal_complex_double *x, int64_t incx,
                                           int64_t stridex, int64_t batch);

SHOAL_API shoal_status shoal_strsv_vbatched(shoal_queue queue, shoal_uplo uplo, shoal_trans trans,
                                            shoal_diag diag, const int *n, int max_n, const float *const *A,
                                            const int *lda, float *const *x, int64_t incx, int64_t batch);
SHOAL_API shoal_status shoal_dtrsv_vbatched(shoal_queue queue, shoal_uplo uplo, shoal_trans trans,
                                            shoal_diag diag, const int *n, int max_n, const double *const *A,
                                            const int *lda, double *const *x, int64_t incx, int64_t batch);
SHOAL_API shoal_status shoal_ctrsv_vbatched(shoal_queue queue, shoal_uplo uplo, shoal_trans trans,
                                            shoal_diag diag, const int *n, int max_n,
                                            const shoal_complex_float *const *A, const int *lda,
                                            shoal_complex_float *const *x, int64_t incx, int64_t batch);
SHOAL_API shoal_status shoal_ztrsv_vbatched(shoal_queue queue, shoal_uplo uplo, shoal_trans trans,
                                            shoal_diag diag, const int *n, int max_n,
                                            const shoal_complex_double *const *A, const int *lda,
                                            shoal_complex_double *const *x, int64_t incx, int64_t batch);

/* trsm: solves op(A) X = alpha B for SHOAL_LEFT, or X op(A) = alpha B for SHOAL_RIGHT. B is m x n and is
 * overwritten by X. The triangle A is m x m on the left and n x n on the right, and is read as in trsv.
 *
 * When alpha is 0, X is 0 and neither A nor B is read. */
SHOAL_API shoal_status shoal_strsm_batched(shoal_queue queue, shoal_side side, shoal_uplo uplo,
                                           shoal_trans trans, shoal_diag diag, int m, int n, float alpha,
                                           const float *const *A, int lda, float *const *B, int ldb,
                                           int64_t batch);
SHOAL_API shoal_status shoal_dtrsm_batched(shoal_queue queue, shoal_side side, shoal_uplo uplo,
                                           shoal_trans trans, shoal_diag diag, int m, int n, double alpha,
                                           const double *const *A, int lda, double *const *B, int ldb,
                                           int64_t batch);
SHOAL_API shoal_status shoal_ctrsm_batched(shoal_queue queue, shoal_side side, shoal_uplo uplo,
                                           shoal_trans trans, shoal_diag diag, int m, int n,
                                           shoal_complex_float alpha, const shoal_complex_float *const *A,
                                           int lda, shoal_complex_float *const *B, int ldb, int64_t batch);
SHOAL_API shoal_status shoal_ztrsm_batched(shoal_queue queue, shoal_side side, shoal_uplo uplo,
                                           shoal_trans trans, shoal_diag diag, int m, int n,
                                           shoal_complex_double alpha, const shoal_complex_double *const *A,
                                           int lda, shoal_complex_double *const *B, int ldb, int64_t batch);

SHOAL_API shoal_status shoal_strsm_strided(shoal_queue queue, shoal_side side, shoal_uplo uplo,
                                           shoal_trans trans, shoal_diag diag, int m, int n, float alpha,
                                           const float *A, int lda, int64_t stridea, float *B, int ldb,
                                           int64_t strideb, int64_t batch);
SHOAL_API shoal_status shoal_dtrsm_strided(shoal_queue queue, shoal_side side, shoal_uplo uplo,
                                           shoal_trans trans, shoal_diag diag, int m, int n, double alpha,
                                           const double *A, int lda, int64_t stridea, double *B, int ldb,
                                           int64_t strideb, int64_t batch);
SHOAL_API shoal_status shoal_ctrsm_strided(shoal_queue queue, shoal_side side, shoal_uplo uplo,
                                           shoal_trans trans, shoal_diag diag, int m, int n,
                                           shoal_complex_float alpha, const shoal_complex_float *A, int lda,
                                           int64_t stridea, shoal_complex_float *B, int ldb, int64_t strideb,
                                           int64_t batch);
SHOAL_API shoal_status shoal_ztrsm_strided(shoal_queue queue, shoal_side side, shoal_uplo uplo,
                                           shoal_trans trans, shoal_diag diag, int m, int n,
                                           shoal_complex_double alpha, const shoal_complex_double *A, int lda,
                                           int64_t stridea, shoal_complex_double *B, int ldb, int64_t strideb,
                                           int64_t batch);

SHOAL_API shoal_status shoal_strsm_vbatched(shoal_queue queue, shoal_side side, shoal_uplo uplo,
                                            shoal_trans trans, shoal_diag diag, const int *m, const int *n,
                                            int max_m, int max_n, float alpha, const float *const *A,
                                            const int *lda, float *const *B, const int *ldb, int64_t batch);
SHOAL_API shoal_status shoal_dtrsm_vbatched(shoal_queue queue, shoal_side side, shoal_uplo uplo,
                                            shoal_trans trans, shoal_diag diag, const int *m, const int *n,
                                            int max_m, int max_n, double alpha, const double *const *A,
                                            const int *lda, double *const *B, const int *ldb, int64_t batch);
SHOAL_API shoal_status shoal_ctrsm_vbatched(shoal_queue queue, shoal_side side, shoal_uplo uplo,
                                            shoal_trans trans, shoal_diag diag, const int *m, const int *n,
                                            int max_m, int max_n, shoal_complex_float alpha,
                                            const shoal_complex_float *const *A, const int *lda,
                                            shoal_complex_float *const *B, const int *ldb, int64_t batch);
SHOAL_API shoal_status shoal_ztrsm_vbatched(shoal_queue queue, shoal_side side, shoal_uplo uplo,
                                            shoal_trans trans, shoal_diag diag, const int *m, const int *n,
                                            int max_m, int max_n, shoal_complex_double alpha,
                                            const shoal_complex_double *const *A, const int *lda,
                                            shoal_complex_double *const *B, const int *ldb, int64_t batch);

#ifdef SHOAL_INPUTS
#define shoal_strsv_batched(queue, uplo, trans, diag, n, A, ...)                                             \
    shoal_strsv_batched(queue, uplo, trans, diag, n, SHOAL_INPUTS(float, A), __VA_ARGS__)
#define shoal_dtrsv_batched(queue, uplo, trans, diag, n, A, ...)                                             \
    shoal_dtrsv_batched(queue, uplo, trans, diag, n, SHOAL_INPUTS(double, A), __VA_ARGS__)
#define shoal_ctrsv_batched(queue, uplo, trans, diag, n, A, ...)                                             \
    shoal_ctrsv_batched(queue, uplo, trans, diag, n, SHOAL_INPUTS(shoal_complex_float, A), __VA_ARGS__)
#define shoal_ztrsv_batched(queue, uplo, trans, diag, n, A, ...)                                             \
    shoal_ztrsv_batched(queue, uplo, trans, diag, n, SHOAL_INPUTS(shoal_complex_double, A), __VA_ARGS__)
#define shoal_strsv_vbatched(queue, uplo, trans, diag, n, max_n, A, ...)                                     \
    shoal_strsv_vbatched(queue, uplo, trans, diag, n, max_n, SHOAL_INPUTS(float, A), __VA_ARGS__)
#define shoal_dtrsv_vbatched(queue, uplo, trans, diag, n, max_n, A, ...)                                     \
    shoal_dtrsv_vbatched(queue, uplo, trans, diag, n, max_n, SHOAL_INPUTS(double, A), __VA_ARGS__)
#define shoal_ctrsv_vbatched(queue, uplo, trans, diag, n, max_n, A, ...)                                     \
    shoal_ctrsv_vbatched(queue, uplo, trans, diag, n, max_n, SHOAL_INPUTS(shoal_complex_float, A),           \
                         __VA_ARGS__)
#define shoal_ztrsv_vbatched(queue, uplo, trans, diag, n, max_n, A, ...)                                     \
    shoal_ztrsv_vbatched(queue, uplo, trans, diag, n, max_n, SHOAL_INPUTS(shoal_complex_double, A),          \
                         __VA_ARGS__)
#define shoal_strsm_batched(queue, side, uplo, trans, diag, m, n, alpha, A, ...)                             \
    shoal_strsm_batched(queue, side, uplo, trans, diag, m, n, alpha, SHOAL_INPUTS(float, A), __VA_ARGS__)
#define shoal_dtrsm_batched(queue, side, uplo, trans, diag, m, n, alpha, A, ...)                             \
    shoal_dtrsm_batched(queue, side, uplo, trans, diag, m, n, alpha, SHOAL_INPUTS(double, A), __VA_ARGS__)
#define shoal_ctrsm_batched(queue, side, uplo, trans, diag, m, n, alpha, A, ...)                             \
    shoal_ctrsm_batched(queue, side, uplo, trans, diag, m, n, alpha, SHOAL_INPUTS(shoal_complex_float, A),   \
                        __VA_ARGS__)
#define shoal_ztrsm_batched(queue, side, uplo, trans, diag, m, n, alpha, A, ...)                             \
    shoal_ztrsm_batched(queue, side, uplo, trans, diag, m, n, alpha, SHOAL_INPUTS(shoal_complex_double, A),  \
                        __VA_ARGS__)
#define shoal_strsm_vbatched(queue, side, uplo, trans, diag, m, n, max_m, max_n, alpha, A, ...)              \
    shoal_strsm_vbatched(queue, side, uplo, trans, diag, m, n, max_m, max_n, alpha, SHOAL_INPUTS(float, A),  \
                         __VA_ARGS__)
#define shoal_dtrsm_vbatched(queue, side, uplo, trans, diag, m, n, max_m, max_n, alpha, A, ...)              \
    shoal_dtrsm_vbatched(queue, side, uplo, trans, diag, m, n, max_m, max_n, alpha, SHOAL_INPUTS(double, A), \
                         __VA_ARGS__)
#define shoal_ctrsm_vbatched(queue, side, uplo, trans, diag, m, n, max_m, max_n, alpha, A, ...)              \
    shoal_ctrsm_vbatched(queue, side, uplo, trans, diag, m, n, max_m, max_n, alpha,                          \
                         SHOAL_INPUTS(shoal_complex_float, A), __VA_ARGS__)
#define shoal_ztrsm_vbatched(queue, side, uplo, trans, diag, m, n, max_m, max_n, alpha, A, ...)              \
    shoal_ztrsm_vbatched(queue, side, uplo, trans, diag, m, n, max_m, max_n, alpha,                          \
                         SHOAL_INPUTS(shoal_complex_double, A), __VA_ARGS__)
#endif

#endif
