/* Conjugate gradients squared, preconditioned on the right. The textbook's v is q here, and its q is t. */
#ifndef SHOAL_SPARSE_KRYLOV_CGS_H
#define SHOAL_SPARSE_KRYLOV_CGS_H

#include "sparse/krylov/bicgstab.h"

/* A probe as the shadow, in place of r; shadow^H r, |shadow|^2 */
PORTABLE void draw_shadow(const sweep_problem *sweep, sweeper *own, int64_t i) {
    const double factor = norm_factor(own, weight_of(sweep, i));
    const scalar shadow = scalar_of((real)(probe_element(sweep->attempt, i) / factor), 0);
    add_dot(own->sums, shadow, weighted(sweep->r[i], factor));
    own->sums[2] += scaled_square(shadow, factor);
    sweep->shadow[i] = shadow;
}

PORTABLE void finish_shadow(const sweep_problem *sweep, const double *sums) {
    sweep->state->rho = wide_of(sums[0], sums[1]);
    sweep->state->norm = sqrt(sums[2]);
}

/* u = r + beta t, p = u + beta (t + beta p). A cycle starts without a t. */
PORTABLE void turn_cgs_direction(const sweep_problem *sweep, sweeper *own, int64_t i) {
    const double weight = stand_in_for_m(sweep, i);
    const scalar t = sweep->t ? sweep->t[i] : scalar_of(0, 0), u = sweep->r[i] + own->beta * t,
                 p = u + own->beta * (t + own->beta * sweep->p[i]);
    sweep->u[i] = u, sweep->p[i] = p;
    weigh(sweep, i, p, weight);
}

/* t = u - alpha q, u += t */
PORTABLE void complete_cgs_direction(const sweep_problem *sweep, sweeper *own, int64_t i) {
    const double weight = stand_in_for_m(sweep, i);
    const scalar old_u = sweep->u[i], t = old_u + -(own->alpha * sweep->q[i]), u = old_u + t;
    sweep->t[i] = t, sweep->u[i] = u;
    weigh(sweep, i, u, weight);
}

PORTABLE void step_cgs(const sweep_problem *sweep, sweeper *own, int64_t i) {
    step_and_meet_shadow(sweep, own, i, own->alpha, sweep->q, own->keeps_candidate);
}

PORTABLE void finish_cgs_step(const sweep_problem *sweep, const double *sums) {
    note_candidate(sweep->state);
    advance_rho(sweep, sums);
}

DEFINE_SUMMING_SWEEP(cgs_shadow, draw_shadow, UNLESS_HALTED, 3, finish_shadow)
DEFINE_SWEEP(cgs_direction, turn_cgs_direction, UNLESS_HALTED)
DEFINE_SWEEP(cgs_completion, complete_cgs_direction, UNLESS_HALTED)
DEFINE_SUMMING_SWEEP(cgs_step, step_cgs, UNLESS_HALTED, 3, finish_cgs_step)

#ifndef __cplusplus
static void place_cgs_vectors(sequence *steps, memory_parts *parts) {
    place_bicgstab_vectors(steps, parts);
    steps->sweep.u = next_vector(steps, parts);
    steps->spare = NULL;
}

static void iterate_cgs(sequence *steps, int index) {
    if (index == 0 && steps->sweep.attempt > 0)
        cgs_shadow(steps);
    scalar *t = steps->sweep.t;
    steps->sweep.t = index > 0 ? t : NULL;
    cgs_direction(steps);
    steps->sweep.t = t;
    multiply_preconditioned(steps, steps->sweep.p, steps->sweep.q);
    bicg_alpha(steps);
    cgs_completion(steps);
    multiply_preconditioned(steps, steps->sweep.u, steps->sweep.q);
    cgs_step(steps);
}

static const krylov_method cgs = {
    .drifts = true, .place_vectors = place_cgs_vectors, .iterate = iterate_cgs, .can_recover = has_iterated};
#endif

#endif
