/* Conjugate gradients, plain and flexible. */
#ifndef SHOAL_SPARSE_KRYLOV_CG_H
#define SHOAL_SPARSE_KRYLOV_CG_H

#include "sparse/krylov/sweeps.h"

/* A quadratic form of a definite matrix keeps its sign. */
PORTABLE bool keeps_its_sign(krylov_state *state, double form, double last) {
    if (can_divide_by(state, form) && state->cycle_iterations > 0 && (form > 0) != (last > 0))
        state->halted = CYCLE_BROKE_DOWN;
    return !state->halted;
}

PORTABLE void set_cg_rho(krylov_state *state, double rho) {
    if (!keeps_its_sign(state, rho, state->rho.re))
        return;
    state->beta = wide_of(state->cycle_iterations > 0 ? rho / state->rho.re : 0, 0);
    state->rho = wide_of(rho, 0);
}

PORTABLE void sum_r_z(const sweep_problem *sweep, sweeper *own, int64_t i) {
    own->sums[0] += sweep->dots ? sweep->dots[i] : real_dot(sweep->r[i], widened(sweep->z[i], 1));
}

PORTABLE void finish_cg_rho(const sweep_problem *sweep, const double *sums) {
    set_cg_rho(sweep->state, sums[0]);
}

PORTABLE void turn_cg_direction(const sweep_problem *sweep, sweeper *own, int64_t i) {
    const double weight = stand_in_for_m(sweep, i);
    sweep->p[i] =
        (sweep->weights_are_m ? narrow(widened(sweep->r[i], weight)) : sweep->z[i]) + own->beta * sweep->p[i];
}

PORTABLE void sum_p_q(const sweep_problem *sweep, sweeper *own, int64_t i) {
    own->sums[0] += sweep->dots ? sweep->dots[i] : real_dot(sweep->p[i], widened(sweep->q[i], 1));
}

PORTABLE void finish_cg_alpha(const sweep_problem *sweep, const double *sums) {
    krylov_state *state = sweep->state;
    if (keeps_its_sign(state, sums[0], state->curvature))
        set_alpha(state, wide_of(sums[0], 0));
    state->curvature = sums[0];
}

PORTABLE void finish_cg_step(const sweep_problem *sweep, const double *sums) {
    krylov_state *state = sweep->state;
    state->cg_alphas[state->iterations % LONGEST_BURST] = state->alpha.re;
    state->cg_betas[state->iterations % LONGEST_BURST] = state->beta.re;
    end_step(sweep, sums);
    if (sweep->is_plain_cg && !state->halted)
        set_cg_rho(state, sums[1]);
}

/* z^H r, q^H z */
PORTABLE void sum_flexibly(const sweep_problem *sweep, sweeper *own, int64_t i) {
    add_dot(own->sums, sweep->z[i], widened(sweep->r[i], 1));
    add_dot(own->sums + 2, sweep->q[i], widened(sweep->z[i], 1));
}

/* The new direction is made conjugate to the last, whatever M has done. */
PORTABLE void finish_flexible_rho(const sweep_problem *sweep, const double *sums) {
    krylov_state *state = sweep->state;
    state->rho = wide_of(sums[0], sums[1]);
    if (can_divide_by(state, fabs(sums[0]) + fabs(sums[1])) && state->cycle_iterations > 0)
        state->beta = wide_of(-sums[2] / state->curvature, -sums[3] / state->curvature);
}

DEFINE_SUMMING_SWEEP(cg_rho, sum_r_z, UNLESS_HALTED, 1, finish_cg_rho)
DEFINE_SUMMING_SWEEP(flexible_rho, sum_flexibly, UNLESS_HALTED, 4, finish_flexible_rho)
DEFINE_SWEEP(cg_direction, turn_cg_direction, UNLESS_HALTED)
DEFINE_SUMMING_SWEEP(cg_alpha, sum_p_q, UNLESS_HALTED, 1, finish_cg_alpha)
DEFINE_SUMMING_SWEEP(cg_step, step_by_alpha, UNLESS_HALTED, 2, finish_cg_step)

#ifndef __cplusplus
static void place_cg_vectors(sequence *steps, memory_parts *parts) {
    steps->sweep.is_plain_cg = !steps->solver->m;
    steps->sweep.r = next_vector(steps, parts), steps->sweep.q = next_vector(steps, parts);
    steps->preconditioned = steps->solver->m ? next_vector(steps, parts) : NULL;
    steps->sweep.p = next_vector(steps, parts), steps->sweep.candidate = next_vector(steps, parts);
    const int for_a = steps->solver->a->dot_parts, for_m = steps->solver->m ? steps->solver->m->dot_parts : 0;
    steps->dots = next_part(parts, (size_t)(for_a > for_m ? for_a : for_m) * sizeof *steps->dots);
}

static void place_fcg_vectors(sequence *steps, memory_parts *parts) {
    place_cg_vectors(steps, parts);
    steps->spare = steps->preconditioned;
}

static void step_along_new_direction(sequence *steps) {
    cg_direction(steps);
    multiply_and_sum(steps, steps->solver->a, steps->sweep.p, steps->sweep.q, cg_alpha);
    steps->sweep.z = steps->sweep.p;
    cg_step(steps);
}

static void iterate_cg(sequence *steps, int index) {
    (void)index;
    steps->sweep.z = steps->solver->m ? steps->preconditioned : steps->sweep.r;
    if (steps->solver->m)
        multiply_and_sum(steps, steps->solver->m, steps->sweep.r, steps->sweep.z, cg_rho);
    step_along_new_direction(steps);
}

static void iterate_fcg(sequence *steps, int index) {
    (void)index;
    precondition(steps, steps->sweep.r);
    if (steps->solver->m)
        flexible_rho(steps);
    step_along_new_direction(steps);
}

static const krylov_method cg = {.place_vectors = place_cg_vectors, .iterate = iterate_cg};
static const krylov_method fcg = {.place_vectors = place_fcg_vectors, .iterate = iterate_fcg};
#endif

#endif
