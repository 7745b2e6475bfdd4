/* The front end of a solve, and its workspace. */
#include "sparse/krylov/cycles.h"
#include "sparse/krylov/methods.h"

/* Returns the workspace's size. */
static size_t place_workspace(sequence *steps) {
    shoal_solver solver = steps->solver;
    const krylov_method *method = methods[solver->method];
    const int n = solver->a->rows;
    sweep_problem *sweep = &steps->sweep;
    sweep->n = n;
    memory_parts parts = {.base = solver->workspace};
    sweep->state = next_part(&parts, sizeof(krylov_state));
    sweep->partial_sums = next_part(&parts, sizeof(double) * MAX_SUMS * MAX_SWEEP_PARTS);
    method->place_vectors(steps, &parts);
    sweep->weighed = solver->m ? NULL : steps->preconditioned;
    steps->best_x = next_vector(steps, &parts);
    steps->probe = arrays_of(solver->a) ? NULL : next_vector(steps, &parts);
    sweep->weights = next_part(&parts, (size_t)n * sizeof *sweep->weights);
    return parts.used;
}

shoal_status TYPED(make_workspace)(const routine_call *call, shoal_solver solver) {
    const int largest = methods[solver->method]->largest_restart;
    if (largest && !shoal_check_range(call, "restart", solver->restart, 0, largest))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    const size_t bytes = place_workspace(&(sequence){.solver = solver});
    shoal_status status = shoal_allocate(call, &solver->workspace, bytes);
    /* Past the last iteration, a callback may be given vectors that no sweep has written. */
    if (!status)
        status = shoal_clear(call, solver->workspace, bytes);
    return status ? status : shoal_wait(call);
}

shoal_status TYPED(run_solver)(const routine_call *call, shoal_solver solver, const scalar *b, scalar *x,
                               double tolerance, int max_iterations, shoal_solve_report *report) {
    sequence start = {.call = call,
                      .solver = solver,
                      .sweep = {.b = b, .tolerance = tolerance, .max_iterations = max_iterations}};
    start.sweep.x = x;
    place_workspace(&start);
    if (solver->stopping == SHOAL_STOPPING_PLAIN)
        start.sweep.weights = NULL;
    atomic_store(&solver->must_stop, false);
    const shoal_status status = TYPED(iterate)(methods[solver->method], &start, report);
    if (status == SHOAL_ERROR_CALLBACK)
        shoal_wait(call);
    return status;
}

shoal_status TYPED(solve)(shoal_queue queue, shoal_solver solver, const scalar *b, scalar *x,
                          double tolerance, int max_iterations, shoal_solve_report *report) {
    const routine_call *call = THIS_CALL(queue);
    static const char *const endings[] = {[SHOAL_STOP_LIMIT] = "reached max_iterations",
                                          [SHOAL_STOP_BREAKDOWN] = "broke down",
                                          [SHOAL_STOP_NOT_FINITE] = "met a NaN or an infinity",
                                          [SHOAL_STOP_REQUESTED] = "was asked to stop"};
    const product_vectors vectors = one_vector(b, x);
    if (!shoal_check_queue(call) || !shoal_check_not_null(call, "solver", solver) ||
        !shoal_check_operator(call, "solver", solver->a, OWN_PRECISION) ||
        !shoal_check_vector_pair(call, solver->a, "b", "x", &vectors) ||
        !((tolerance >= 0 && isfinite(tolerance)) ||
          REFUSE(call, "tolerance is %g, but must be finite and not negative", tolerance)) ||
        !shoal_check_not_negative(call, "max_iterations", max_iterations))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    shoal_status status = shoal_wait(call);
    shoal_solve_report found = {.reason = SHOAL_STOP_CONVERGED};
    status = status ? status : TYPED(run_solver)(call, solver, b, x, tolerance, max_iterations, &found);
    if (report && !status)
        *report = found;
    if (status || found.reason == SHOAL_STOP_CONVERGED)
        return status;
    const bool is_plain = !(found.equilibrated_residual > found.residual),
               may_be_too_coarse = solver->a->is_rounded && found.reason != SHOAL_STOP_REQUESTED;
    return shoal_fail(
        call, SHOAL_ERROR_NOT_CONVERGED,
        "the solver %s after %d iterations, with a residual of %.3g%s for a tolerance of %.3g%s",
        endings[found.reason], found.iterations, is_plain ? found.residual : found.equilibrated_residual,
        is_plain ? "" : " in equilibrated rows", tolerance,
        may_be_too_coarse ? "; the matrix's short storage may be too coarse for its condition number" : "");
}
