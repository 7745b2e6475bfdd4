/* QR factorisation, and forming or applying its Q. Reflectors and tau are LAPACK's, so either library can use
 * the other's. shoal.h describes the forms. */
#ifndef SHOAL_GEQRF_H
#define SHOAL_GEQRF_H

#include <shoal/queue.h>

/* geqrf: factors the m x n block A = Q R in place. R fills the upper triangle, and Householder vectors fill
 * the rest: Q = H(1) ... H(min(m, n)), with H(j) = I - tau(j) v(j) v(j)^H. R's diagonal is real. Norms are
 * safe from overflow and underflow.
 *
 * tau  block i's min(m, n) factors start at tau + i * ldtau. In _vbatched, ldtau is at least
 *      min(max_m, max_n). */
SHOAL_API shoal_status shoal_sgeqrf_batched(shoal_queue queue, int m, int n, float *const *A, int lda,
                                            float *tau, int64_t ldtau, int64_t batch);
SHOAL_API shoal_status shoal_dgeqrf_batched(shoal_queue queue, int m, int n, double *const *A, int lda,
                                            double *tau, int64_t ldtau, int64_t batch);
SHOAL_API shoal_status shoal_cgeqrf_batched(shoal_queue queue, int m, int n, shoal_complex_float *const *A,
                                            int lda, shoal_complex_float *tau, int64_t ldtau, int64_t batch);
SHOAL_API shoal_status shoal_zgeqrf_batched(shoal_queue queue, int m, int n, shoal_complex_double *const *A,
                                            int lda, shoal_complex_double *tau, int64_t ldtau, int64_t batch);

SHOAL_API shoal_status shoal_sgeqrf_strided(shoal_queue queue, int m, int n, float *A, int lda,
                                            int64_t stridea, float *tau, int64_t ldtau, int64_t batch);
SHOAL_API shoal_status shoal_dgeqrf_strided(shoal_queue queue, int m, int n, double *A, int lda,
                                            int64_t stridea, double *tau, int64_t ldtau, int64_t batch);
SHOAL_API shoal_status shoal_cgeqrf_strided(shoal_queue queue, int m, int n, shoal_complex_float *A, int lda,
                                            int64_t stridea, shoal_complex_float *tau, int64_t ldtau,
                                            int64_t batch);
SHOAL_API shoal_status shoal_zgeqrf_strided(shoal_queue queue, int m, int n, shoal_complex_double *A, int lda,
                                            int64_t stridea, shoal_complex_double *tau, int64_t ldtau,
                                            int64_t batch);

SHOAL_API shoal_status shoal_sgeqrf_vbatched(shoal_queue queue, const int *m, const int *n, int max_m,
                                             int max_n, float *const *A, const int *lda, float *tau,
                                             int64_t ldtau, int64_t batch);
SHOAL_API shoal_status shoal_dgeqrf_vbatched(shoal_queue queue, const int *m, const int *n, int max_m,
                                             int max_n, double *const *A, const int *lda, double *tau,
                                             int64_t ldtau, int64_t batch);
SHOAL_API shoal_status shoal_cgeqrf_vbatched(shoal_queue queue, const int *m, const int *n, int max_m,
                                             int max_n, shoal_complex_float *const *A, const int *lda,
                                             shoal_complex_float *tau, int64_t ldtau, int64_t batch);
SHOAL_API shoal_status shoal_zgeqrf_vbatched(shoal_queue queue, const int *m, const int *n, int max_m,
                                             int max_n, shoal_complex_double *const *A, const int *lda,
                                             shoal_complex_double *tau, int64_t ldtau, int64_t batch);

/* orgqr, or ungqr in a complex precision: overwrites the m x n block A with the first n columns of
 * Q = H(1) ... H(k), where m >= n >= k. With k = 0 they are columns of the identity.
 *
 * A    holds geqrf's vectors below the diagonal of its first k columns. The rest is not read.
 * tau  block i's k factors start at tau + i * ldtau, and ldtau = 0 shares one set. In _vbatched any other
 *      ldtau is at least max_k. */
SHOAL_API shoal_status shoal_sorgqr_batched(shoal_queue queue, int m, int n, int k, float *const *A, int lda,
                                            const float *tau, int64_t ldtau, int64_t batch);
SHOAL_API shoal_status shoal_dorgqr_batched(shoal_queue queue, int m, int n, int k, double *const *A, int lda,
                                            const double *tau, int64_t ldtau, int64_t batch);
SHOAL_API shoal_status shoal_cungqr_batched(shoal_queue queue, int m, int n, int k,
                                            shoal_complex_float *const *A, int lda,
                                            const shoal_complex_float *tau, int64_t ldtau, int64_t batch);
SHOAL_API shoal_status shoal_zungqr_batched(shoal_queue queue, int m, int n, int k,
                                            shoal_complex_double *const *A, int lda,
                                            const shoal_complex_double *tau, int64_t ldtau, int64_t batch);

SHOAL_API shoal_status shoal_sorgqr_strided(shoal_queue queue, int m, int n, int k, float *A, int lda,
                                            int64_t stridea, const float *tau, int64_t ldtau, int64_t batch);
SHOAL_API shoal_status shoal_dorgqr_strided(shoal_queue queue, int m, int n, int k, double *A, int lda,
                                            int64_t stridea, const double *tau, int64_t ldtau, int64_t batch);
SHOAL_API shoal_status shoal_cungqr_strided(shoal_queue queue, int m, int n, int k, shoal_complex_float *A,
                                            int lda, int64_t stridea, const shoal_complex_float *tau,
                                            int64_t ldtau, int64_t batch);
SHOAL_API shoal_status shoal_zungqr_strided(shoal_queue queue, int m, int n, int k, shoal_complex_double *A,
                                            int lda, int64_t stridea, const shoal_complex_double *tau,
                                            int64_t ldtau, int64_t batch);

SHOAL_API shoal_status shoal_sorgqr_vbatched(shoal_queue queue, const int *m, const int *n, const int *k,
                                             int max_m, int max_n, int max_k, float *const *A, const int *lda,
                                             const float *tau, int64_t ldtau, int64_t batch);
SHOAL_API shoal_status shoal_dorgqr_vbatched(shoal_queue queue, const int *m, const int *n, const int *k,
                                             int max_m, int max_n, int max_k, double *const *A,
                                             const int *lda, const double *tau, int64_t ldtau, int64_t batch);
SHOAL_API shoal_status shoal_cungqr_vbatched(shoal_queue queue, const int *m, const int *n, const int *k,
                                             int max_m, int max_n, int max_k, shoal_complex_float *const *A,
                                             const int *lda, const shoal_complex_float *tau, int64_t ldtau,
                                             int64_t batch);
SHOAL_API shoal_status shoal_zungqr_vbatched(shoal_queue queue, const int *m, const int *n, const int *k,
                                             int max_m, int max_n, int max_k, shoal_complex_double *const *A,
                                             const int *lda, const shoal_complex_double *tau, int64_t ldtau,
                                             int64_t batch);

/* ormqr, or unmqr in a complex precision: overwrites the m x n block C with op(Q) C (SHOAL_LEFT) or C op(Q)
 * (SHOAL_RIGHT). Q = H(1) ... H(k) has the order m on the left and n on the right, and k is at most that.
 *
 * trans  SHOAL_NO_TRANS or SHOAL_CONJ_TRANS. Only a real precision takes SHOAL_TRANS too.
 * A      has as many rows as Q, and geqrf's vectors below the diagonal of its k columns. The rest is not
 *        read, and nothing in A is written, even for a moment.
 * tau    as in orgqr. */
SHOAL_API shoal_status shoal_sormqr_batched(shoal_queue queue, shoal_side side, shoal_trans trans, int m,
                                            int n, int k, const float *const *A, int lda, const float *tau,
                                            int64_t ldtau, float *const *C, int ldc, int64_t batch);
SHOAL_API shoal_status shoal_dormqr_batched(shoal_queue queue, shoal_side side, shoal_trans trans, int m,
                                            int n, int k, const double *const *A, int lda, const double *tau,
                                            int64_t ldtau, double *const *C, int ldc, int64_t batch);
SHOAL_API shoal_status shoal_cunmqr_batched(shoal_queue queue, shoal_side side, shoal_trans trans, int m,
                                            int n, int k, const shoal_complex_float *const *A, int lda,
                                            const shoal_complex_float *tau, int64_t ldtau,
                                            shoal_complex_float *const *C, int ldc, int64_t batch);
SHOAL_API shoal_status shoal_zunmqr_batched(shoal_queue queue, shoal_side side, shoal_trans trans, int m,
                                            int n, int k, const shoal_complex_double *const *A, int lda,
                                            const shoal_complex_double *tau, int64_t ldtau,
                                            shoal_complex_double *const *C, int ldc, int64_t batch);

SHOAL_API shoal_status shoal_sormqr_strided(shoal_queue queue, shoal_side side, shoal_trans trans, int m,
                                            int n, int k, const float *A, int lda, int64_t stridea,
                                            const float *tau, int64_t ldtau, float *C, int ldc,
                                            int64_t stridec, int64_t batch);
SHOAL_API shoal_status shoal_dormqr_strided(shoal_queue queue, shoal_side side, shoal_trans trans, int m,
                                            int n, int k, const double *A, int lda, int64_t stridea,
                                            const double *tau, int64_t ldtau, double *C, int ldc,
                                            int64_t stridec, int64_t batch);
SHOAL_API shoal_status shoal_cunmqr_strided(shoal_queue queue, shoal_side side, shoal_trans trans, int m,
                                            int n, int k, const shoal_complex_float *A, int lda,
                                            int64_t stridea, const shoal_complex_float *tau, int64_t ldtau,
                                            shoal_complex_float *C, int ldc, int64_t stridec, int64_t batch);
SHOAL_API shoal_status shoal_zunmqr_strided(shoal_queue queue, shoal_side side, shoal_trans trans, int m,
                                            int n, int k, const shoal_complex_double *A, int lda,
                                            int64_t stridea, const shoal_complex_double *tau, int64_t ldtau,
                                            shoal_complex_double *C, int ldc, int64_t stridec, int64_t batch);

SHOAL_API shoal_status shoal_sormqr_vbatched(shoal_queue queue, shoal_side side, shoal_trans trans,
                                             const int *m, const int *n, const int *k, int max_m, int max_n,
                                             int max_k, const float *const *A, const int *lda,
                                             const float *tau, int64_t ldtau, float *const *C, const int *ldc,
                                             int64_t batch);
SHOAL_API shoal_status shoal_dormqr_vbatched(shoal_queue queue, shoal_side side, shoal_trans trans,
                                             const int *m, const int *n, const int *k, int max_m, int max_n,
                                             int max_k, const double *const *A, const int *lda,
                                             const double *tau, int64_t ldtau, double *const *C,
                                             const int *ldc, int64_t batch);
SHOAL_API shoal_status shoal_cunmqr_vbatched(shoal_queue queue, shoal_side side, shoal_trans trans,
                                             const int *m, const int *n, const int *k, int max_m, int max_n,
                                             int max_k, const shoal_complex_float *const *A, const int *lda,
                                             const shoal_complex_float *tau, int64_t ldtau,
                                             shoal_complex_float *const *C, const int *ldc, int64_t batch);
SHOAL_API shoal_status shoal_zunmqr_vbatched(shoal_queue queue, shoal_side side, shoal_trans trans,
                                             const int *m, const int *n, const int *k, int max_m, int max_n,
                                             int max_k, const shoal_complex_double *const *A, const int *lda,
                                             const shoal_complex_double *tau, int64_t ldtau,
                                             shoal_complex_double *const *C, const int *ldc, int64_t batch);

#ifdef SHOAL_INPUTS
#define shoal_sormqr_batched(queue, side, trans, m, n, k, A, ...)                                            \
    shoal_sormqr_batched(queue, side, trans, m, n, k, SHOAL_INPUTS(float, A), __VA_ARGS__)
#define shoal_dormqr_batched(queue, side, trans, m, n, k, A, ...)                                            \
    shoal_dormqr_batched(queue, side, trans, m, n, k, SHOAL_INPUTS(double, A), __VA_ARGS__)
#define shoal_cunmqr_batched(queue, side, trans, m, n, k, A, ...)                                            \
    shoal_cunmqr_batched(queue, side, trans, m, n, k, SHOAL_INPUTS(shoal_complex_float, A), __VA_ARGS__)
#define shoal_zunmqr_batched(queue, side, trans, m, n, k, A, ...)                                            \
    shoal_zunmqr_batched(queue, side, trans, m, n, k, SHOAL_INPUTS(shoal_complex_double, A), __VA_ARGS__)
#define shoal_sormqr_vbatched(queue, side, trans, m, n, k, max_m, max_n, max_k, A, ...)                      \
    shoal_sormqr_vbatched(queue, side, trans, m, n, k, max_m, max_n, max_k, SHOAL_INPUTS(float, A),          \
                          __VA_ARGS__)
#define shoal_dormqr_vbatched(queue, side, trans, m, n, k, max_m, max_n, max_k, A, ...)                      \
    shoal_dormqr_vbatched(queue, side, trans, m, n, k, max_m, max_n, max_k, SHOAL_INPUTS(double, A),         \
                          __VA_ARGS__)
#define shoal_cunmqr_vbatched(queue, side, trans, m, n, k, max_m, max_n, max_k, A, ...)                      \
    shoal_cunmqr_vbatched(queue, side, trans, m, n, k, max_m, max_n, max_k,                                  \
                          SHOAL_INPUTS(shoal_complex_float, A), __VA_ARGS__)
#define shoal_zunmqr_vbatched(queue, side, trans, m, n, k, max_m, max_n, max_k, A, ...)                      \
    shoal_zunmqr_vbatched(queue, side, trans, m, n, k, max_m, max_n, max_k,                                  \
                          SHOAL_INPUTS(shoal_complex_double, A), __VA_ARGS__)
#endif

#endif
