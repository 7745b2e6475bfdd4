/* A solve is a series of cycles. Each starts from the true residual, and ends when the method's own estimate
 * meets the tolerance, when GMRES restarts, or when the method cannot go on. Only a true residual ends the
 * solve. The best x whose true residual was checked is kept, and is what the caller gets. */
#include "sparse/krylov/cycles.h"
#include "sparse/krylov/measures.h"

#include <limits.h>

enum { SHORTEST_BURST = 4 };

/* An estimate this far above the candidate's may come down again without the true residual, and would then
 * replace a good candidate by a bad one. */
static const double alarming_rise = 1e3;

/* The residuals of a method that drifts are believed over this range within one cycle. Below it the cycle
 * ends, and above it the next starts from the best x. */
static double believed_range(void) {
    return pow(REAL_EPSILON, -0.75);
}

typedef struct {
    const krylov_method *method;
    sequence start;
    krylov_state state;  /* as of the last look */
    residual_norms best; /* of best_x */
    double last_checked; /* the estimate of the last x that was checked */
    int last_cycle;      /* its iterations */
} solve_run;

static bool must_stop(const solve_run *run) {
    return atomic_load(&run->start.solver->must_stop);
}

static void tell_monitor(const solve_run *run, int iteration) {
    shoal_solver solver = run->start.solver;
    if (solver->monitor && !must_stop(run))
        solver->monitor(solver->monitor_context, iteration, run->state.history[iteration % LONGEST_BURST]);
}

/* Waits for what was enqueued, unless that failed. */
static shoal_status look(solve_run *run, shoal_status enqueued) {
    return enqueued ? enqueued
                    : shoal_transfer(run->start.call, &run->state, run->start.sweep.state, sizeof run->state);
}

/* Bursts grow with the count, so that the launches past the end stay a small share. At the limit of rounding,
 * cycle after cycle ends at once, so a burst also keeps to the length of this cycle or the last. */
static int burst_length(const solve_run *run) {
    const sweep_problem *sweep = &run->start.sweep;
    const int so_far = run->state.cycle_iterations,
              cycle = so_far > run->last_cycle ? so_far : run->last_cycle;
    const int wanted = run->state.iterations / 4 < cycle ? run->state.iterations / 4 : cycle;
    int burst = !on_gpu(run->start.call)  ? 1
                : wanted < SHORTEST_BURST ? SHORTEST_BURST
                : wanted < LONGEST_BURST  ? wanted
                                          : LONGEST_BURST;
    const int to_limit = sweep->max_iterations - run->state.iterations;
    const int to_restart = sweep->small.length ? sweep->small.length - run->state.cycle_iterations : INT_MAX;
    burst = burst < to_limit ? burst : to_limit;
    return burst < to_restart ? burst : to_restart;
}

/* The candidate is worth a true residual once the iteration has left it behind. */
static bool should_check_candidate(const solve_run *run) {
    const krylov_state *state = &run->state;
    const double estimate = state->candidate_estimate;
    return estimate < run->last_checked && estimate < 2 * larger_norm(run->best) &&
           !(state->estimate <= estimate * (state->halted || must_stop(run) ? 1 : alarming_rise));
}

static shoal_status check_candidate(solve_run *run) {
    scalar *candidate = run->start.sweep.candidate;
    const shoal_status status = look(run, enqueue_check(run->start, candidate));
    run->last_checked = run->state.candidate_estimate;
    if (!status && larger_norm(run->state.checked) < larger_norm(run->best)) {
        run->best = run->state.checked;
        run->start.sweep.candidate = run->start.best_x;
        run->start.best_x = candidate;
    }
    return status;
}

static shoal_status enqueue_iteration(const solve_run *run, int index) {
    sequence steps = run->start;
    steps.halted = &steps.sweep.state->halted;
    run->method->iterate(&steps, index);
    return steps.status;
}

static shoal_status run_cycle(solve_run *run) {
    const krylov_state *state = &run->state;
    shoal_status status = SHOAL_SUCCESS;
    run->last_checked = state->estimate;
    bool returns_to_best = false;
    while (!status && !state->halted && !must_stop(run) && !returns_to_best) {
        const int burst = burst_length(run);
        int told = state->iterations;
        for (int i = 0; i < burst && !status; i++)
            status = enqueue_iteration(run, state->cycle_iterations + i);
        status = look(run, status);
        while (!status && told < state->iterations)
            tell_monitor(run, ++told);
        if (!status && should_check_candidate(run))
            status = check_candidate(run);
        returns_to_best =
            run->method->drifts && state->estimate > believed_range() * state->candidate_estimate;
    }
    if (!status && returns_to_best) {
        run->start.sweep.attempt++;
        return enqueue_copy(run->start, run->start.sweep.x, run->start.best_x);
    }
    if (status || state->halted == CYCLE_IS_NOT_FINITE || !run->method->end_cycle || !state->cycle_iterations)
        return status;
    sequence steps = run->start;
    run->method->end_cycle(&steps, state->cycle_iterations);
    return steps.status;
}

/* Whether the solve is over, given the start of the next cycle and how the last one ended. A callback's
 * residual can be zero and yet not be believed, which leaves nothing to iterate on. */
static bool is_over(const solve_run *run, const krylov_state *ended, bool has_gained,
                    shoal_stop_reason *reason) {
    const sweep_problem *sweep = &run->start.sweep;
    if (larger_norm(run->best) <= sweep->tolerance)
        *reason = SHOAL_STOP_CONVERGED;
    else if (must_stop(run))
        *reason = SHOAL_STOP_REQUESTED;
    else if (!isfinite(larger_norm(run->state.checked)) || ended->halted == CYCLE_IS_NOT_FINITE)
        *reason = SHOAL_STOP_NOT_FINITE;
    else if (run->state.estimate == 0 ||
             (ended->halted == CYCLE_BROKE_DOWN &&
              !(run->method->can_recover && run->method->can_recover(ended, has_gained))))
        *reason = SHOAL_STOP_BREAKDOWN;
    else if (run->state.iterations == sweep->max_iterations)
        *reason = SHOAL_STOP_LIMIT;
    else
        return false;
    return true;
}

static shoal_status run_cycles(solve_run *run, shoal_stop_reason *reason) {
    scalar *x = run->start.sweep.x;
    double last_start = 0;
    for (bool is_first = true;; is_first = false) {
        const krylov_state ended = is_first ? (krylov_state){0} : run->state;
        shoal_status status = look(run, enqueue_cycle_start(run->start));
        if (status)
            return status;
        if (is_first)
            tell_monitor(run, 0);
        const bool is_best = is_first || larger_norm(run->state.checked) <= larger_norm(run->best);
        if (is_best)
            run->best = run->state.checked;
        if (is_over(run, &ended, run->state.estimate < last_start, reason))
            return is_best ? SHOAL_SUCCESS : enqueue_copy(run->start, x, run->start.best_x);
        last_start = run->state.estimate;
        run->last_cycle = ended.cycle_iterations;
        status = is_best ? enqueue_copy(run->start, run->start.best_x, x) : SHOAL_SUCCESS;
        if (!status)
            status = run_cycle(run);
        if (status)
            return status;
    }
}

shoal_status TYPED(iterate)(const krylov_method *method, const sequence *start, shoal_solve_report *report) {
    const routine_call *call = start->call;
    solve_run run = {.method = method, .start = *start};
    sweep_problem *sweep = &run.start.sweep;
    /* Below this an estimate has long left the true residual behind, and would only underflow. */
    sweep->most_gain = method->drifts ? 1 / believed_range() : REAL_EPSILON * 0x1p-8;
    shoal_status status = sweep->n ? look(&run, enqueue_measures(run.start)) : SHOAL_SUCCESS;
    if (status)
        return status;
    shoal_stop_reason reason = SHOAL_STOP_CONVERGED;
    if (run.state.b_norm == 0) {
        tell_monitor(&run, 0);
        status = shoal_clear(call, sweep->x, (size_t)sweep->n * sizeof(scalar));
    } else {
        sweep->weights_are_m = !start->solver->m && run.state.is_badly_scaled;
        status = run_cycles(&run, &reason);
    }
    *report = (shoal_solve_report){.reason = reason,
                                   .iterations = run.state.iterations,
                                   .residual = run.best.plain,
                                   .equilibrated_residual = run.best.equilibrated};
    return status ? status : shoal_wait(call);
}
