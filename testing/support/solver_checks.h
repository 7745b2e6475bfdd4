/* Textbook iterations to compare the solvers with, and what the report of any solve must satisfy. */
#ifndef TESTING_SOLVER_CHECKS_H
#define TESTING_SOLVER_CHECKS_H

#include "support/sparse.h"

enum { METHOD_COUNT = SHOAL_SOLVER_FGMRES + 1, DEFAULT_RESTART = 50, DEFAULT_SHADOWS = 4, MOST_SHADOWS = 8 };

typedef struct {
    int iterations;
    double *residuals; /* |b - A x| / |b| after 0 to `iterations` of them */
    scalar *x;
} plain_solution;

/* Iterates from `guess` with the preconditioner m, which may be NULL. */
plain_solution solve_plainly(shoal_solver_method method, const sparse *a, const sparse *m, int restart,
                             const scalar *b, const scalar *guess, double tolerance, int max_iterations);

typedef struct {
    shoal_solve_report report;
    scalar *x;
} solution;

/* The caller destroys it. */
shoal_solver solver_of(shoal_solver_method method, shoal_operator a, shoal_operator m, int restart);

void destroy_solver(shoal_solver solver);

/* Solves amid guards, from zero if `guess` is NULL. Fails the test unless the status, the reason, the count
 * and the residual agree with each other, with the arguments and with the true residual of x in `a`. */
solution checked_solve(shoal_solver solver, const sparse *a, const scalar *b, const scalar *guess,
                       double tolerance, int max_iterations);

void expect_reason(solution result, shoal_stop_reason reason);
void expect_iterations(solution result, int iterations, int slack);

#endif
