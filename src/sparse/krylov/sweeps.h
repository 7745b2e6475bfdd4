/* Defining a sweep, and the pieces that the methods' sweeps share. This code is both C and CUDA C++.
 *
 * DEFINE_SUMMING_SWEEP(name, element, when, sum_count, finish) makes the kernel, the host's loop, and the
 * step name(steps) that enqueues either. `element` works on one element of the vectors. They may be one and
 * the same, so it loads all that it needs before it stores. One thread then gives the sums to `finish`. */
#ifndef SHOAL_SPARSE_KRYLOV_SWEEPS_H
#define SHOAL_SPARSE_KRYLOV_SWEEPS_H

#include "sparse/krylov/probes.h"

#ifdef __cplusplus
#include "sparse/krylov/sweep_kernel.cuh"
#else
#include "sparse/krylov/sequence.h"
#endif

#define DEFINE_SWEEP(name, element, when) DEFINE_SUMMING_SWEEP(name, element, when, 0, finish_nothing)

PORTABLE void finish_nothing(const sweep_problem *sweep, const double *sums) {
    (void)sweep, (void)sums;
}

PORTABLE double weight_of(const sweep_problem *sweep, int64_t i) {
    return sweep->weights ? weight_in(sweep->weights[i]) : 1;
}

/* What the methods' norm multiplies a row by. */
PORTABLE double norm_factor(const sweeper *own, double weight) {
    const double by_weight = own->weight_factor * weight;
    return by_weight > own->plain_factor ? by_weight : own->plain_factor;
}

/* Where W stands in for M, its diagonal entry. */
PORTABLE double stand_in_for_m(const sweep_problem *sweep, int64_t i) {
    return sweep->weights_are_m ? weight_of(sweep, i) : 1;
}

/* For an element of the vector that is preconditioned next. */
PORTABLE void weigh(const sweep_problem *sweep, int64_t i, scalar value, double weight) {
    if (sweep->weights_are_m && sweep->weighed)
        sweep->weighed[i] = narrow(widened(value, weight));
}

/* x += factor z and r -= factor product. Returns the new r. */
PORTABLE scalar take_step(const sweep_problem *sweep, scalar factor, const scalar *product, real unscale,
                          bool keeps_candidate, int64_t i) {
    scalar *const x = sweep->x, *const r = sweep->r;
    const scalar old_x = x[i], new_x = old_x + factor * sweep->z[i] * unscale,
                 new_r = r[i] + -(factor * product[i]);
    if (keeps_candidate)
        sweep->candidate[i] = old_x;
    x[i] = new_x;
    r[i] = new_r;
    return new_r;
}

/* For an element of a new r. The sums are |r|^2, and r^H M r where there is no M. */
PORTABLE void take_in_residual(const sweep_problem *sweep, sweeper *own, int64_t i, scalar r, double weight) {
    weigh(sweep, i, r, weight);
    own->sums[0] += scaled_square(r, norm_factor(own, weight));
    own->sums[1] += real_dot(r, widened(r, sweep->weights_are_m ? weight : 1));
}

/* x += alpha z, r -= alpha q */
PORTABLE void step_by_alpha(const sweep_problem *sweep, sweeper *own, int64_t i) {
    const double weight = weight_of(sweep, i);
    const scalar r = take_step(sweep, own->alpha, sweep->q, own->unscale, own->keeps_candidate, i);
    take_in_residual(sweep, own, i, r, weight);
}

/* Halts the cycle unless `divisor` is one, and returns whether it is. */
PORTABLE bool can_divide_by(krylov_state *state, double divisor) {
    if (!isfinite(divisor) || divisor == 0)
        state->halted = divisor == 0 ? CYCLE_BROKE_DOWN : CYCLE_IS_NOT_FINITE;
    return !state->halted;
}

PORTABLE void set_estimate(krylov_state *state, double norm) {
    state->estimate = norm / state->b_norm;
    state->history[state->iterations % LONGEST_BURST] = norm / state->b_in_methods_norm;
}

PORTABLE void note_candidate(krylov_state *state) {
    if (is_new_candidate(state))
        state->candidate_estimate = state->estimate;
}

PORTABLE void end_iteration(const sweep_problem *sweep, double norm) {
    krylov_state *state = sweep->state;
    state->iterations++;
    state->cycle_iterations++;
    set_estimate(state, norm);
    if (!isfinite(state->estimate))
        state->halted = CYCLE_IS_NOT_FINITE;
    else if (state->estimate <= state->cycle_target || state->iterations == sweep->max_iterations)
        state->halted = CYCLE_IS_DONE;
}

/* After step_by_alpha. */
PORTABLE void end_step(const sweep_problem *sweep, const double *sums) {
    note_candidate(sweep->state);
    end_iteration(sweep, sqrt(sums[0]));
}

PORTABLE void set_alpha(krylov_state *state, wide divisor) {
    state->alpha = ratio(state->rho, divisor);
    if (!is_finite(narrow(state->alpha)))
        state->halted = CYCLE_IS_NOT_FINITE;
}

#endif
