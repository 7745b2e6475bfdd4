/* The solvers' cases: a whole solve of a fixed length, divided by its iterations. */
#include "checks.h"
#include "gpu_peers.h"

#include <math.h>

enum { FEWEST_ITERATIONS = 10, RESTART = 50 };

/* The residual of every method is far below this after the fewest iterations. */
static const double largest_residual = 0.1;

typedef struct {
    sparse_workload *work;
    shoal_solver solver;
    int iterations;
    shoal_solve_report report;
} solve_job;

static bool clear_solution(void *context) {
    const solve_job *job = context;
    return clear_output(job->work);
}

static bool solve(void *context) {
    solve_job *job = context;
    const sparse_workload *work = job->work;
    const shoal_status status = SHOAL(solve)(work->bench->queue, job->solver, work->input.data,
                                             work->output.data, 0, job->iterations, &job->report);
    return !status || (status == SHOAL_ERROR_NOT_CONVERGED && job->report.reason == SHOAL_STOP_LIMIT);
}

/* b = A x for a random x. Its residuals fall steadily, so two solvers can be compared by them. */
static bool make_right_hand_side(const sparse_workload *work) {
    shoal_queue queue = work->bench->queue;
    return !SHOAL(operator_apply)(queue, work->matrix->a, SHOAL_NO_TRANS, 1, work->input.data, work->n,
                                  work->output.data, work->n) &&
           !shoal_copy(queue, work->input.data, work->output.data, (size_t)work->n * sizeof(scalar));
}

/* An iteration's applications of A and M, each at its own floor. Beside them most methods read and write x
 * and r, and GMRES reads its basis twice, at its mean length. */
static void count_work(const solve_job *job, measurement *result) {
    const sparse_workload *work = job->work;
    const shoal_solver_method method = work->routine->method;
    const int applications = method == SHOAL_SOLVER_BICGSTAB || method == SHOAL_SOLVER_CGS ? 2 : 1;
    const int passes = method == SHOAL_SOLVER_GMRES || method == SHOAL_SOLVER_FGMRES
                           ? shorter_side(RESTART, job->iterations) + 1
                           : 4;
    result->bytes = applications * (product_bytes(work) + (work->made ? preconditioner_bytes(work) : 0)) +
                    passes * vector_bytes(work);
    result->flops = 2 * (applications * ((double)value_count(work->matrix) + work->inverse_values) +
                         (double)passes * work->n);
}

static void time_solve(solve_job *job, measurement *result) {
    sparse_workload *work = job->work;
    count_work(job, result);
    result->time_us = median_wall_time(work->bench, clear_solution, solve, job) / job->iterations;
    if (isnan(result->time_us))
        return;
    const solve_residual residual = true_residual(work);
    const bool has_iterated = job->report.iterations == job->iterations && residual.norm < largest_residual;
    result->error_ratio =
        has_iterated ? fabs(job->report.residual - residual.norm) / residual.rounding : INFINITY;
    add_note(result, "residual %.2e after %d", residual.norm, job->report.iterations);
#if BENCH_HAS_CUDA
    if (has_vendor(work) && work->routine->method == SHOAL_SOLVER_CG)
        time_cg_peer(work, job->iterations, residual.norm, result);
#endif
}

void measure_solve(sparse_workload *work, measurement *result) {
    /* Convergence takes several iterations for each element along a side, so this many stay clear of it. */
    solve_job job = {.work = work,
                     .iterations = longer_side(FEWEST_ITERATIONS, work->problem->elements_per_side)};
    shoal_queue queue = work->bench->queue;
    /* The rows' weights would stand in for a missing preconditioner, and the peer's iterates would differ. */
    const shoal_stopping stopping =
        work->routine->blocks == NO_BLOCKS ? SHOAL_STOPPING_PLAIN : SHOAL_STOPPING_EQUILIBRATED;
    if (make_right_hand_side(work) && (work->routine->blocks == NO_BLOCKS || make_preconditioner(work)) &&
        !shoal_solver_create(queue, work->routine->method, work->matrix->a, work->made, 0, &job.solver) &&
        !shoal_solver_set_stopping(job.solver, stopping))
        time_solve(&job, result);
    shoal_solver_destroy(queue, job.solver);
}
