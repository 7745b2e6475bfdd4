#include "solve/linear_system.h"

static shoal_status upload(shoal_queue queue, void **copy, const void *original, size_t bytes) {
    const shoal_status status = shoal_malloc(queue, copy, bytes);
    return status ? status : shoal_copy(queue, *copy, original, bytes);
}

shoal_status linear_system_create(shoal_queue queue, const sparse_matrix *matrix, bool is_complex,
                                  const double *values, const double *b, linear_system *system) {
    const int n = matrix->rows;
    const size_t entries = (size_t)matrix->row_start[n], scalar = (is_complex ? 2 : 1) * sizeof(double);
    *system = (linear_system){
        .queue = queue, .rows = n, .is_complex = is_complex, .vector_bytes = (size_t)n * scalar};
    shoal_status status =
        upload(queue, &system->row_start, matrix->row_start, ((size_t)n + 1) * sizeof(int64_t));
    if (!status)
        status = upload(queue, &system->column, matrix->column, entries * sizeof(int));
    if (!status)
        status = upload(queue, &system->values, values, entries * scalar);
    if (!status)
        status = upload(queue, &system->b, b, system->vector_bytes);
    if (!status)
        status = shoal_malloc(queue, &system->x, system->vector_bytes);
    if (status)
        return status;
    return is_complex ? shoal_zcsr_create(queue, n, system->row_start, system->column, system->values,
                                          SHOAL_64_BIT_STARTS, &system->a)
                      : shoal_dcsr_create(queue, n, system->row_start, system->column, system->values,
                                          SHOAL_64_BIT_STARTS, &system->a);
}

static shoal_status iterate(const linear_system *system, shoal_solver solver, const solve_settings *settings,
                            shoal_solve_report *report) {
    const shoal_status status = system->is_complex
                                    ? shoal_zsolve(system->queue, solver, system->b, system->x,
                                                   settings->tolerance, settings->max_iterations, report)
                                    : shoal_dsolve(system->queue, solver, system->b, system->x,
                                                   settings->tolerance, settings->max_iterations, report);
    return status == SHOAL_ERROR_NOT_CONVERGED ? SHOAL_SUCCESS : status;
}

shoal_status linear_system_solve(const linear_system *system, shoal_operator m,
                                 const solve_settings *settings, double *x, shoal_solve_report *report) {
    shoal_solver solver = NULL;
    shoal_status status = shoal_copy(system->queue, system->x, x, system->vector_bytes);
    if (!status)
        status = shoal_solver_create(
            system->queue, settings->method, system->a, m,
            settings->method == SHOAL_SOLVER_IDR ? settings->shadows : settings->restart, &solver);
    if (!status)
        status = shoal_solver_set_stopping(solver, settings->stopping);
    if (!status)
        status = shoal_solver_set_monitor(solver, settings->monitor, settings->monitor_context);
    if (!status)
        status = iterate(system, solver, settings, report);
    if (!status)
        status = shoal_copy(system->queue, x, system->x, system->vector_bytes);
    shoal_solver_destroy(system->queue, solver);
    return status;
}

void linear_system_free(linear_system *system) {
    shoal_operator_destroy(system->queue, system->a);
    void *const arrays[] = {system->row_start, system->column, system->values, system->b, system->x};
    for (size_t i = 0; i < sizeof arrays / sizeof arrays[0]; i++)
        shoal_free(system->queue, arrays[i]);
    *system = (linear_system){0};
}

const char *stop_reason_name(shoal_stop_reason reason) {
    static const char *const names[] = {[SHOAL_STOP_CONVERGED] = "converged",
                                        [SHOAL_STOP_LIMIT] = "limit",
                                        [SHOAL_STOP_BREAKDOWN] = "breakdown",
                                        [SHOAL_STOP_NOT_FINITE] = "non-finite",
                                        [SHOAL_STOP_REQUESTED] = "stopped"};
    return names[reason];
}
