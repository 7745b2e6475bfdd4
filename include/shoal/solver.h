/* Iterative solvers for A x = b. Vectors and scalars stay in the queue's memory. On CUDA the host looks at
 * them only every so many iterations, and what it has enqueued past the last iteration changes nothing; a
 * callback operator may be applied that many times more than the count says. If it is the matrix, it is also
 * applied to a few pseudo-random vectors, which show the sizes of its rows and of its rounding errors.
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
    SHOAL_SOLVER_GMRES = 3,    /* preconditioned on the right, and restarted */
    SHOAL_SOLVER_CGS = 4,      /* conjugate gradients squared; an iteration applies A and M twice */
    SHOAL_SOLVER_FCG = 5,      /* flexible CG, for an M that varies or is not quite Hermitian */
    SHOAL_SOLVER_IDR = 6,      /* IDR(s), preconditioned on the right; an iteration applies A and M once */
    SHOAL_SOLVER_FGMRES = 7    /* flexible GMRES, for an M that varies; it keeps twice as many vectors */
} shoal_solver_method;

/* When a solve has converged. W divides each row by its size: the magnitude of its largest entry, to within
 * 2%, or an estimate of that for a callback. Norms are 2-norms. */
typedef enum shoal_stopping {
    /* |b - A x| <= tolerance |b| and |W (b - A x)| <= tolerance |W b|. The methods reduce both. Where rows
     * differ widely in size and there is no preconditioner, W serves as one. */
    SHOAL_STOPPING_EQUILIBRATED = 0,
    /* The first alone, with W = I, for comparing with other packages. A few huge rows can make a wrong x
       pass. */
    SHOAL_STOPPING_PLAIN = 1
} shoal_stopping;

typedef enum shoal_stop_reason {
    SHOAL_STOP_CONVERGED = 0,  /* the true residual meets the tolerance */
    SHOAL_STOP_LIMIT = 1,      /* max_iterations were not enough */
    SHOAL_STOP_BREAKDOWN = 2,  /* the method cannot go on, as with CG on a matrix that is not definite */
    SHOAL_STOP_NOT_FINITE = 3, /* a NaN or an infinity came up */
    SHOAL_STOP_REQUESTED = 4   /* by shoal_solver_stop */
} shoal_stop_reason;

typedef struct shoal_solve_report {
    shoal_stop_reason reason;
    int iterations;
    /* Both are computed afresh from the x that is returned: in twice double precision for a matrix, and for a
     * callback with its likely rounding error added. */
    double residual;              /* |b - A x| / |b| */
    double equilibrated_residual; /* |W (b - A x)| / |W b| */
    int64_t reserved[3];
} shoal_solve_report;

/* Makes a solver and its work vectors, in the precision of `a`. `m` approximates the inverse of `a`; it is
 * any operator of that size and precision, or NULL. `restart` is the length of a GMRES cycle, at most 1000; 0
 * is 50. For IDR it is s, at most 8; 0 is 4. Other methods ignore it. On failure *solver is NULL. */
SHOAL_API shoal_status shoal_solver_create(shoal_queue queue, shoal_solver_method method, shoal_operator a,
                                           shoal_operator m, int restart, shoal_solver *solver);

/* For the solves that follow. A new solver has SHOAL_STOPPING_EQUILIBRATED. */
SHOAL_API shoal_status shoal_solver_set_stopping(shoal_solver solver, shoal_stopping stopping);

/* Is called on the solving thread for iteration 0 and then once for each iteration, in order, though on CUDA
 * in bursts. `residual` is the method's running estimate of |b - A x| / |b|, in a norm that is within a
 * factor of 1.5 of the larger of the report's two. */
typedef void (*shoal_solver_monitor)(void *context, int iteration, double residual);

/* NULL removes the monitor. */
SHOAL_API shoal_status shoal_solver_set_monitor(shoal_solver solver, shoal_solver_monitor monitor,
                                                void *context);

/* Ends the solve in progress, from its monitor or from another thread. The monitor hears of no later
 * iteration, though on CUDA up to 31 more may have run. x is returned as for any other stop. A later solve
 * starts afresh. */
SHOAL_API shoal_status shoal_solver_stop(shoal_solver solver);

/* Improves x, which holds a first guess, until it meets the tolerance as shoal_stopping says. If b is zero,
 * so is x. The work is complete on return. b and x do not overlap, and `report` is in host memory or NULL.
 *
 * Any other reason to stop returns SHOAL_ERROR_NOT_CONVERGED, with the report filled in. x is then the best
 * that was checked, by the larger of its two residuals, and never worse than the first guess. */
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
