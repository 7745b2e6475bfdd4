/* Tridiagonal solves. shoal.h describes the forms. */
#ifndef SHOAL_TRIDIAG_H
#define SHOAL_TRIDIAG_H

#include <shoal/queue.h>

/* The last three are not implemented: they return SHOAL_ERROR_NOT_SUPPORTED. */
typedef enum shoal_gtsv_method {
    SHOAL_GTSV_AUTO = 0,   /* the fastest stable choice: it pivots the systems that need it */
    SHOAL_GTSV_PIVOT = 1,  /* elimination with partial pivoting, as in LAPACK */
    SHOAL_GTSV_THOMAS = 2, /* elimination without pivoting */
    SHOAL_GTSV_CR = 3,     /* cyclic reduction, without pivoting */
    SHOAL_GTSV_CR_PCR = 4, /* cyclic reduction to a small system, which parallel cyclic reduction solves */
    SHOAL_GTSV_PCR = 5,
    SHOAL_GTSV_RD = 6,
    SHOAL_GTSV_CR_RD = 7
} shoal_gtsv_method;

/* gtsv: solves dl[i] x[i-1] + d[i] x[i] + du[i] x[i+1] = b[i] for i in 0..n-1. x holds b, then the solution.
 *
 * Each diagonal has n entries and is not changed; dl[0] and du[n-1] are never read. The diagonals share one
 * increment and one stride. Interleaved storage is increment = batch, stride = 1. With a negative increment a
 * vector runs backwards from its far end, as in BLAS. Methods that do not pivot are for diagonally dominant
 * systems.
 *
 * info  0 for each system that was solved. It is positive if the method broke down on a zero pivot or a value
 * that is not finite, and that system's x is then all NaN. With AUTO, PIVOT and THOMAS it is the 1-based row
 * where that happened. May be NULL. */
SHOAL_API shoal_status shoal_sgtsv_batched(shoal_queue queue, shoal_gtsv_method method, int n,
                                           const float *const *dl, const float *const *d,
                                           const float *const *du, int64_t inca, float *const *x,
                                           int64_t incx, int *info, int64_t batch);
SHOAL_API shoal_status shoal_dgtsv_batched(shoal_queue queue, shoal_gtsv_method method, int n,
                                           const double *const *dl, const double *const *d,
                                           const double *const *du, int64_t inca, double *const *x,
                                           int64_t incx, int *info, int64_t batch);

SHOAL_API shoal_status shoal_sgtsv_strided(shoal_queue queue, shoal_gtsv_method method, int n,
                                           const float *dl, const float *d, const float *du, int64_t inca,
                                           int64_t stridea, float *x, int64_t incx, int64_t stridex,
                                           int *info, int64_t batch);
SHOAL_API shoal_status shoal_dgtsv_strided(shoal_queue queue, shoal_gtsv_method method, int n,
                                           const double *dl, const double *d, const double *du, int64_t inca,
                                           int64_t stridea, double *x, int64_t incx, int64_t stridex,
                                           int *info, int64_t batch);

#ifdef SHOAL_INPUTS
#define shoal_sgtsv_batched(queue, method, n, dl, d, du, ...)                                                \
    shoal_sgtsv_batched(queue, method, n, SHOAL_INPUTS(float, dl), SHOAL_INPUTS(float, d),                   \
                        SHOAL_INPUTS(float, du), __VA_ARGS__)
#define shoal_dgtsv_batched(queue, method, n, dl, d, du, ...)                                                \
    shoal_dgtsv_batched(queue, method, n, SHOAL_INPUTS(double, dl), SHOAL_INPUTS(double, d),                 \
                        SHOAL_INPUTS(double, du), __VA_ARGS__)
#endif

#endif
