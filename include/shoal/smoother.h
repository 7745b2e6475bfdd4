/* Smoothers for multigrid: a fixed number of steps towards the solution of A x = b, with no test of
 * convergence.
 *
 * A smoother is an operator, under shoal/operator.h's rules. Applying it smooths from x = 0, so it also
 * serves as a polynomial preconditioner. */
#ifndef SHOAL_SMOOTHER_H
#define SHOAL_SMOOTHER_H

#include <shoal/operator.h>

typedef enum shoal_smoother_method {
    SHOAL_SMOOTHER_CHEBYSHEV = 0, /* damps the eigenvalues of M A from `lowest` to `highest` */
    SHOAL_SMOOTHER_JACOBI = 1     /* x += damping M (b - A x) */
} shoal_smoother_method;

/* Start from {0}: zero is the default of every member, now and in later versions. */
typedef struct shoal_smoother_options {
    shoal_smoother_method method;
    int steps; /* each applies A and M once; at most 1000, and 0 is 2 */
    /* No eigenvalue of M A may be above `highest`. 0 takes an estimate, for which A and M must be definite.
     */
    double highest;
    /* With an estimate the smoother is also tried. If it is seen to amplify errors, as it can under strong
     * convection, the values in brackets are taken. If it still does, it is refused. */
    double lowest;       /* 0 is a tenth of `highest` (or `highest`) */
    double damping;      /* 0 is 4 / (3 highest) (or 1 / highest) */
    int64_t reserved[4]; /* must be 0 */
} shoal_smoother_options;

/* `m` approximates the inverse of `a`, as block-Jacobi or patches do. NULL divides by the diagonal that `a`
 * has now. `options` may be NULL. If `chosen` is not NULL, it gets the options with their defaults filled in.
 * Make a new smoother when the eigenvalues change. On failure *smoother is NULL. */
SHOAL_API shoal_status shoal_smoother_create(shoal_queue queue, shoal_operator a, shoal_operator m,
                                             const shoal_smoother_options *options, shoal_operator *smoother,
                                             shoal_smoother_options *chosen);

/* Smooths x, which holds a first guess and does not overlap b. On CUDA it only enqueues work, and can be
 * captured in a graph. */
SHOAL_API shoal_status shoal_ssmooth(shoal_queue queue, shoal_operator smoother, const float *b, float *x);
SHOAL_API shoal_status shoal_dsmooth(shoal_queue queue, shoal_operator smoother, const double *b, double *x);
SHOAL_API shoal_status shoal_csmooth(shoal_queue queue, shoal_operator smoother, const shoal_complex_float *b,
                                     shoal_complex_float *x);
SHOAL_API shoal_status shoal_zsmooth(shoal_queue queue, shoal_operator smoother,
                                     const shoal_complex_double *b, shoal_complex_double *x);

#endif
