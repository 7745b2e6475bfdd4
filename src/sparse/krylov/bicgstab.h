/* BiCGSTAB, preconditioned on the right. */
#ifndef SHOAL_SPARSE_KRYLOV_BICGSTAB_H
#define SHOAL_SPARSE_KRYLOV_BICGSTAB_H

#include "sparse/krylov/sweeps.h"

PORTABLE void turn_bicg_direction(const sweep_problem *sweep, sweeper *own, int64_t i) {
    const double weight = stand_in_for_m(sweep, i);
    const scalar p = sweep->r[i] + own->beta * (sweep->p[i] + -(own->omega * sweep->q[i]));
    sweep->p[i] = p;
    weigh(sweep, i, p, weight);
}

/* shadow^H q, |q|^2 */
PORTABLE void sum_shadow_q(const sweep_problem *sweep, sweeper *own, int64_t i) {
    const double factor = norm_factor(own, weight_of(sweep, i));
    add_dot(own->sums, sweep->shadow[i], weighted(sweep->q[i], factor));
    own->sums[2] += scaled_square(sweep->q[i], factor);
}

PORTABLE void finish_bicg_alpha(const sweep_problem *sweep, const double *sums) {
    krylov_state *state = sweep->state;
    const wide divisor = wide_of(sums[0], sums[1]);
    /* At a cycle's start the shadow is r, and a product that is all rounding error means that A M turns r by
     * a right angle. Later, such products are common and harmless. */
    const double noise = state->cycle_iterations == 0 ? REAL_EPSILON * state->norm * sqrt(sums[2]) : 0;
    if (can_divide_by(state, sums[2]) &&
        can_divide_by(state, modulus(divisor) <= noise ? 0 : modulus(divisor)))
        set_alpha(state, divisor);
}

PORTABLE void finish_half_step(const sweep_problem *sweep, const double *sums) {
    note_candidate(sweep->state);
    if (!(sqrt(sums[0]) / sweep->state->b_norm > sweep->state->cycle_target))
        end_iteration(sweep, sqrt(sums[0]));
}

/* t^H r, |t|^2 */
PORTABLE void sum_t_r(const sweep_problem *sweep, sweeper *own, int64_t i) {
    const double factor = norm_factor(own, weight_of(sweep, i));
    add_dot(own->sums, sweep->t[i], weighted(sweep->r[i], factor));
    own->sums[2] += scaled_square(sweep->t[i], factor);
}

PORTABLE void finish_omega(const sweep_problem *sweep, const double *sums) {
    if (sums[2] == 0 || can_divide_by(sweep->state, sums[2]))
        sweep->state->omega = sums[2] == 0 ? wide_of(0, 0) : wide_of(sums[0] / sums[2], sums[1] / sums[2]);
}

/* x += size z, r -= size product; shadow^H r, |r|^2 */
PORTABLE void step_and_meet_shadow(const sweep_problem *sweep, sweeper *own, int64_t i, scalar size,
                                   const scalar *product, bool keeps_candidate) {
    const double factor = norm_factor(own, weight_of(sweep, i));
    const scalar shadow = sweep->shadow[i],
                 r = take_step(sweep, size, product, own->unscale, keeps_candidate, i);
    add_dot(own->sums, shadow, weighted(r, factor));
    own->sums[2] += scaled_square(r, factor);
}

PORTABLE void step_by_omega(const sweep_problem *sweep, sweeper *own, int64_t i) {
    step_and_meet_shadow(sweep, own, i, own->omega, sweep->t, false);
}

/* Ends the iteration of such a step. Unless that halts the cycle, beta becomes the new rho over the old. */
PORTABLE void advance_rho(const sweep_problem *sweep, const double *sums) {
    krylov_state *state = sweep->state;
    const wide rho = wide_of(sums[0], sums[1]);
    end_iteration(sweep, sqrt(sums[2]));
    /* With a rho that is all rounding error the method would wander, and a fresh start is quicker. */
    const double size = modulus(rho) <= DBL_EPSILON * state->norm * sqrt(sums[2]) ? 0 : modulus(rho);
    if (state->halted || !can_divide_by(state, size))
        return;
    state->beta = ratio(rho, state->rho);
    state->rho = rho;
}

PORTABLE void finish_bicg_step(const sweep_problem *sweep, const double *sums) {
    krylov_state *state = sweep->state;
    advance_rho(sweep, sums);
    if (!state->halted && can_divide_by(state, modulus(state->omega)))
        state->beta = product_of(state->beta, ratio(state->alpha, state->omega));
}

DEFINE_SWEEP(bicg_direction, turn_bicg_direction, UNLESS_HALTED)
DEFINE_SUMMING_SWEEP(bicg_alpha, sum_shadow_q, UNLESS_HALTED, 3, finish_bicg_alpha)
DEFINE_SUMMING_SWEEP(bicg_half_step, step_by_alpha, UNLESS_HALTED, 1, finish_half_step)
DEFINE_SUMMING_SWEEP(bicg_omega, sum_t_r, UNLESS_HALTED, 3, finish_omega)
DEFINE_SUMMING_SWEEP(bicg_step, step_by_omega, UNLESS_HALTED, 3, finish_bicg_step)

#ifndef __cplusplus
static void place_bicgstab_vectors(sequence *steps, memory_parts *parts) {
    steps->sweep.r = next_vector(steps, parts), steps->sweep.q = next_vector(steps, parts);
    steps->preconditioned = next_vector(steps, parts), steps->sweep.p = next_vector(steps, parts);
    steps->spare = steps->sweep.t = next_vector(steps, parts);
    steps->sweep.shadow = next_vector(steps, parts), steps->sweep.candidate = next_vector(steps, parts);
}

static void iterate_bicgstab(sequence *steps, int index) {
    if (index > 0)
        bicg_direction(steps);
    multiply_preconditioned(steps, steps->sweep.p, steps->sweep.q);
    bicg_alpha(steps);
    bicg_half_step(steps);
    multiply_preconditioned(steps, steps->sweep.r, steps->sweep.t);
    bicg_omega(steps);
    bicg_step(steps);
}

static const krylov_method bicgstab = {
    .place_vectors = place_bicgstab_vectors, .iterate = iterate_bicgstab, .can_recover = has_iterated};
#endif

#endif
