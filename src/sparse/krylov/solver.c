/* The life of a solver. */
#include "sparse/krylov/solver.h"

#include <stdlib.h>

static shoal_status free_solver(const routine_call *call, shoal_solver solver) {
    shoal_status status = shoal_release(call, solver->workspace);
    status = first_failure(status, shoal_let_go(call, solver->m));
    status = first_failure(status, shoal_let_go(call, solver->a));
    free(solver);
    return status;
}

shoal_status shoal_solver_create(shoal_queue queue, shoal_solver_method method, shoal_operator a,
                                 shoal_operator m, int restart, shoal_solver *solver) {
    const routine_call *call = THIS_CALL(queue);
    if (!solver)
        return shoal_fail(call, SHOAL_ERROR_INVALID_ARGUMENT, "solver must not be NULL");
    *solver = NULL;
    if (!shoal_check_queue(call) ||
        !shoal_check_range(call, "method", method, SHOAL_SOLVER_JACOBI, LAST_METHOD) ||
        !shoal_check_operator(call, "a", a, ANY_PRECISION) || !shoal_check_square(call, "a", a) ||
        !shoal_check_preconditioner(call, m, a))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    shoal_solver made = shoal_host_array(call, 1, sizeof *made);
    if (!made)
        return SHOAL_ERROR_OUT_OF_MEMORY;
    *made = (struct shoal_solver_state){
        .method = method, .a = shoal_hold_operator(a), .m = shoal_hold_operator(m), .restart = restart};
    const shoal_status status = TYPED_AS(a, make_workspace)(call, made);
    if (status)
        free_solver(call, made);
    else
        *solver = made;
    return status;
}

shoal_status shoal_solver_set_monitor(shoal_solver solver, shoal_solver_monitor monitor, void *context) {
    if (!shoal_check_not_null(THIS_CALL(NULL), "solver", solver))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    solver->monitor = monitor;
    solver->monitor_context = context;
    return SHOAL_SUCCESS;
}

shoal_status shoal_solver_stop(shoal_solver solver) {
    if (!shoal_check_not_null(THIS_CALL(NULL), "solver", solver))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    atomic_store(&solver->must_stop, true);
    return SHOAL_SUCCESS;
}

shoal_status shoal_solver_set_stopping(shoal_solver solver, shoal_stopping stopping) {
    const routine_call *call = THIS_CALL(NULL);
    if (!shoal_check_not_null(call, "solver", solver) ||
        !shoal_check_range(call, "stopping", stopping, SHOAL_STOPPING_EQUILIBRATED, SHOAL_STOPPING_PLAIN))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    solver->stopping = stopping;
    return SHOAL_SUCCESS;
}

shoal_status shoal_solver_destroy(shoal_queue queue, shoal_solver solver) {
    const routine_call *call = THIS_CALL(queue);
    if (!solver)
        return SHOAL_SUCCESS;
    if (!shoal_check_operator(call, "solver", solver->a, ANY_PRECISION))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    const shoal_status status = shoal_wait(call);
    return status == SHOAL_ERROR_CAPTURING ? status : first_failure(status, free_solver(call, solver));
}
