/* Iterative solvers for A x = b. Vectors and scalars stay in the queue's memory. On CUDA the host looks at
 * them only every so many iterations, and what it has enqueued past the last iteration changes nothing; a
 * callback operator may be applied that many times more than the count says.
 *
 * A solver serves one thread at a time, with any queue on its operator's back end and device. Calls that take
 * a queue may block, and so return SHOAL_ERROR_CAPTURING while its stream is being captured. */
#ifndef SHOAL_SOLVER_H
#define SHOAL_SOLVER_H

#include <shoal/operator.h>

typedef struct shoal_solver_state *shoal_solver;

typedef enum shoal_solver_method {
    SHOAL_SOLVER_JACOBI = 0,   /* x += M (b - A x): the Jacobi or block-Jacobi iteration, by M's blocks */
    SHOAL_SOLVER_CG = 1,       /* for Hermitian A and M that are positive or negative definite */
    SHOAL_SOLVER_BICGSTAB = 2, /* preconditioned on the right; an iteration applies A and M twice */
    SHOAL_SOLVER_GMRES = 3     /* preconditioned on the right, and restarted */
} shoal_solver_method;

typedef enum shoal_stop_reason {
    SHOAL_STOP_CONVERGED = 0, /* the true residual meets the tolerance */
    SHOAL_STOP_LIMIT = 1,     /* max_iterations were not enough */
    SHOAL_STOP_BREAKDOWN = 2, /* the method cannot go on, as with CG on a matrix that is not definite */
    SHOAL_STOP_NOT_FINITE = 3 /* a NaN or an infinity came up */
} shoal_stop_reason;

typedef struct shoal_solve_report {
    shoal_stop_reason reason;
    int iterations;
    double residual; /* |b - A x| / |b| in the 2-norm, computed afresh from the x that is returned */
    int64_t reserved[4];
} shoal_solve_report;

/* Makes a solver and its work vectors, in the precision of `a`. `m` approximates the inverse of `a`; it is
 * any operator of that size and precision, or NULL. `restart` is the length of a GMRES cycle, at most 1000; 0
 * is 50, and other methods ignore it. On failure *solver is NULL. */
SHOAL_API shoal_status shoal_solver_create(shoal_queue queue, shoal_solver_method method, shoal_operator a,
                                           shoal_operator m, int restart, shoal_solver *solver);

/* Is called on the solving thread for iteration 0 and then once for each iteration, in order, though on CUDA
 * in bursts. `residual` is the method's running estimate of |b - A x| / |b|. */
typedef void (*shoal_solver_monitor)(void *context, int iteration, double residual);

/* NULL removes the monitor. */
SHOAL_API shoal_status shoal_solver_set_monitor(shoal_solver solver, shoal_solver_monitor monitor,
                                                void *context);

/* Improves x, which holds a first guess, until |b - A x| <= tolerance |b|. If b is zero, so is x. The work is
 * complete on return. b and x do not overlap, and `report` is in host memory or NULL.
 *
 * Any other reason to stop returns SHOAL_ERROR_NOT_CONVERGED, with the last iterate in x and the report
 * filled in. */
SHOAL_API shoal_status shoal_ssolve(shoal_queue queue, shoal_solver solver, const float *b, float *x,
                                    double tolerance, int max_iterations, shoal_solve_report *report);
SHOAL_API shoal_status shoal_dsolve(shoal_queue queue, shoal_solver solver, const double *b, double *x,
                                    double tolerance, int max_iterations, shoal_solve_report *report);
SHOAL_API shoal_status shoal_csolve(shoal_queue queue, shoal_solver solver, const shoal_complex_float *b,
                                    shoal_complex_float *x, double tolerance, int max_iterations,
                                    shoal_solve_report *report);
SHOAL_API shoal_status shoal_zsolve(shoal_queue queue, shoal_solver solver, const shoal_complex_double *b,
                                    shoal_complex_double *x, double tolerance, int max_iterations,
                                    shoal_solve_report *report);

/* Waits for the queue's work and frees the solver. NULL is ignored. */
SHOAL_API shoal_status shoal_solver_destroy(shoal_queue queue, shoal_solver solver);

#endif
