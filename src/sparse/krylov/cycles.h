/* The loop that the solvers share. */
#ifndef SHOAL_SPARSE_KRYLOV_CYCLES_H
#define SHOAL_SPARSE_KRYLOV_CYCLES_H

#include "sparse/krylov/sequence.h"

/* `start` has the workspace and the arguments of the solve. */
shoal_status TYPED(iterate)(const krylov_method *method, const sequence *start, shoal_solve_report *report);

/* A checked solve. Success means only that `report` says how it ended. */
shoal_status TYPED(run_solver)(const routine_call *call, shoal_solver solver, const scalar *b, scalar *x,
                               double tolerance, int max_iterations, shoal_solve_report *report);

#endif
