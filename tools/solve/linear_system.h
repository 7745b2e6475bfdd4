/* A system A x = b from host arrays, copied to a queue. Vectors are doubles, in pairs if it is complex. */
#ifndef SOLVE_LINEAR_SYSTEM_H
#define SOLVE_LINEAR_SYSTEM_H

#include "matrix/sparse_matrix.h"

#include <shoal/shoal.h>

typedef struct {
    shoal_queue queue;
    int rows;
    bool is_complex;
    size_t vector_bytes;
    void *row_start, *column, *values, *b, *x; /* on the queue */
    shoal_operator a;
} linear_system;

typedef struct {
    shoal_solver_method method;
    shoal_stopping stopping;
    int restart, shadows, max_iterations;
    double tolerance;
    shoal_solver_monitor monitor; /* or NULL */
    void *monitor_context;
} solve_settings;

/* `matrix` gives the square pattern and `values` its entries. Free the system even if this fails. */
shoal_status linear_system_create(shoal_queue queue, const sparse_matrix *matrix, bool is_complex,
                                  const double *values, const double *b, linear_system *system);

/* Solves from the guess in x with the preconditioner `m`, or NULL. Stopping short of the tolerance is no
 * failure here: the report says so, and x is the best that was found. */
shoal_status linear_system_solve(const linear_system *system, shoal_operator m,
                                 const solve_settings *settings, double *x, shoal_solve_report *report);

void linear_system_free(linear_system *system);

/* "converged", "limit", "breakdown", "non-finite" or "stopped". */
const char *stop_reason_name(shoal_stop_reason reason);

#endif
