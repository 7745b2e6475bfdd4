/* The object behind shoal_solver, and what each method enqueues. */
#ifndef SHOAL_SPARSE_SOLVER_H
#define SHOAL_SPARSE_SOLVER_H

#include "sparse/operator.h"

struct shoal_solver_state {
    shoal_solver_method method;
    shoal_operator a, m;
    void *workspace;
    sweep_problem sweep; /* with the parts of the workspace, and the arguments of the solve that is running */
    shoal_solver_monitor monitor;
    void *monitor_context;
};

shoal_status shoal_enqueue_sweep(const routine_call *call, shoal_solver solver, sweep_kind kind);

/* Starts a cycle from b - A x. */
shoal_status shoal_enqueue_residual(const routine_call *call, shoal_solver solver);

/* The cycle's iteration number `index`, from 0. */
shoal_status shoal_enqueue_iteration(const routine_call *call, shoal_solver solver, int index);

/* Brings x up to date after a cycle of so many iterations. */
shoal_status shoal_enqueue_cycle_end(const routine_call *call, shoal_solver solver, int iterations);

#endif
