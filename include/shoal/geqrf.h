/* QR factorisation. Reflectors and tau are LAPACK's, so either library can use the other's. */
#ifndef SHOAL_GEQRF_H
#define SHOAL_GEQRF_H

#include <shoal/queue.h>

/* geqrf: factors the m x n block A = Q R in place. R fills the upper triangle, and Householder vectors fill
 * the rest: Q = H(1) ... H(min(m, n)), with H(j) = I - tau(j) v(j) v(j)^H.
 *
 * Block i's min(m, n) factors start at tau + i * ldtau. Norms are safe from overflow and underflow. */
SHOAL_API shoal_status shoal_sgeqrf_batched(shoal_queue queue, int m, int n, float *const *A, int lda,
                                            float *tau, int64_t ldtau, int64_t batch);
SHOAL_API shoal_status shoal_dgeqrf_batched(shoal_queue queue, int m, int n, double *const *A, int lda,
                                            double *tau, int64_t ldtau, int64_t batch);

SHOAL_API shoal_status shoal_sgeqrf_strided(shoal_queue queue, int m, int n, float *A, int lda,
                                            int64_t stridea, float *tau, int64_t ldtau, int64_t batch);
SHOAL_API shoal_status shoal_dgeqrf_strided(shoal_queue queue, int m, int n, double *A, int lda,
                                            int64_t stridea, double *tau, int64_t ldtau, int64_t batch);

#endif
