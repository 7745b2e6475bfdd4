/* IDR(s) in van Gijzen and Sonneveld's biorthogonal form, preconditioned on the right.
 *
 * A round is s + 1 iterations. Iteration k < s replaces column k of the directions U and of their products G,
 * the basis. The last makes a step along M r. The s shadow vectors P are pseudo-random, and are never stored.
 */
#ifndef SHOAL_SPARSE_KRYLOV_IDR_H
#define SHOAL_SPARSE_KRYLOV_IDR_H

#include "sparse/krylov/bicgstab.h"
#include "sparse/krylov/jacobi_iteration.h"

/* A minimal step is lengthened as if the cosine between r and its product were at least this. */
#define LEAST_COSINE 0.7

/* P^H q. Each byte of a row's bits gives an element of P: an odd number from -255 to 255, over 256. */
PORTABLE void project_on_shadows(const sweep_problem *sweep, sweeper *own, int64_t i) {
    const wide q = widened(sweep->q[i], norm_factor(own, weight_of(sweep, i)));
    const uint64_t bits = probe_bits(sweep->attempt, i);
    PORTABLE_UNROLL
    for (int column = 0; column < MOST_SHADOWS; column++)
        add_dot(&own->sums[IS_COMPLEX ? 2 * column : column],
                scalar_of((real)(2 * (int)(bits >> 8 * column & 255) - 255) / 256, 0), q);
}

/* Solves rows `first` to `end` of the triangle P^H G for the coefficients, and leaves what remains of the
 * later rows in `right`. */
PORTABLE void solve_for_coefficients(const sweep_problem *sweep, int first, int end, wide *right) {
    idr_numbers *small = sweep->idr;
    ROLLED
    for (int k = first; k < end; k++) {
        const wide coefficient = small->coefficients[k] = ratio(right[k], small->triangle[k][k]);
        ROLLED
        for (int i = k + 1; i < sweep->shadows; i++)
            right[i] = plus(right[i], scaled(product_of(coefficient, small->triangle[k][i]), -1));
    }
}

/* q is r where `first` is negative, and otherwise that column of G. Its projections on the earlier columns
 * then show what to take from it, and the rest is its column of the triangle. */
PORTABLE void take_in_projections(const sweep_problem *sweep, const double *sums) {
    idr_numbers *small = sweep->idr;
    const int k = sweep->first;
    wide *column = k < 0 ? small->of_r : small->triangle[k];
    PORTABLE_UNROLL
    for (int i = 0; i < MOST_SHADOWS; i++)
        column[i] = IS_COMPLEX ? wide_of(sums[i + i], sums[i + i + 1]) : wide_of(sums[i], 0);
    if (k >= 0) {
        solve_for_coefficients(sweep, 0, k, column);
        sweep->state->rho = small->of_r[k];
        if (!can_divide_by(sweep->state, modulus(column[k])))
            return;
        set_alpha(sweep->state, column[k]);
    }
    ROLLED
    for (int i = k + 1; i < sweep->shadows; i++) {
        if (k >= 0)
            small->of_r[i] = plus(small->of_r[i], scaled(product_of(sweep->state->alpha, column[i]), -1));
        small->right[i] = small->of_r[i];
    }
    solve_for_coefficients(sweep, k + 1, sweep->count, small->right);
}

PORTABLE scalar idr_combination(const sweep_problem *sweep, const scalar *columns, int first, int end,
                                int64_t i) {
    scalar sum = scalar_of(0, 0);
    ROLLED
    for (int k = first; k < end; k++)
        sum = sum + narrow(sweep->idr->coefficients[k]) * columns[k * sweep->basis_ld + i];
    return sum;
}

/* t = r - G c */
PORTABLE void turn_away_from_shadows(const sweep_problem *sweep, sweeper *own, int64_t i) {
    (void)own;
    const double weight = stand_in_for_m(sweep, i);
    const scalar t = sweep->r[i] + -idr_combination(sweep, sweep->basis, sweep->first, sweep->count, i);
    sweep->t[i] = t;
    weigh(sweep, i, t, weight);
}

/* u = omega z + U c */
PORTABLE void turn_idr_direction(const sweep_problem *sweep, sweeper *own, int64_t i) {
    sweep->u[i] = (sweep->count ? own->omega * sweep->z[i] : sweep->z[i]) +
                  idr_combination(sweep, sweep->directions, sweep->first, sweep->count, i);
}

/* The new columns are q and z. */
PORTABLE void step_along_new_column(const sweep_problem *sweep, sweeper *own, int64_t i) {
    const scalar q = sweep->q[i] + -idr_combination(sweep, sweep->basis, 0, sweep->first, i),
                 z = sweep->z[i] + -idr_combination(sweep, sweep->directions, 0, sweep->first, i);
    sweep->q[i] = q, sweep->z[i] = z;
    step_by_alpha(sweep, own, i);
}

/* After sum_t_r. */
PORTABLE void finish_idr_omega(const sweep_problem *sweep, const double *sums) {
    krylov_state *state = sweep->state;
    if (!can_divide_by(state, sums[2]))
        return;
    const wide minimal = wide_of(sums[0] / sums[2], sums[1] / sums[2]);
    const double size = modulus(minimal),
                 least = LEAST_COSINE * state->estimate * state->b_norm / sqrt(sums[2]);
    state->alpha = state->omega = size >= least ? minimal
                                  : size > 0    ? scaled(minimal, least / size)
                                                : wide_of(least, 0);
}

DEFINE_SUMMING_SWEEP(idr_project, project_on_shadows, UNLESS_HALTED, (IS_COMPLEX ? 2 : 1) * MOST_SHADOWS,
                     take_in_projections)
DEFINE_SWEEP(idr_turn, turn_away_from_shadows, UNLESS_HALTED)
DEFINE_SWEEP(idr_direction, turn_idr_direction, UNLESS_HALTED)
DEFINE_SUMMING_SWEEP(idr_step, step_along_new_column, UNLESS_HALTED, 1, end_step)
DEFINE_SUMMING_SWEEP(idr_omega, sum_t_r, UNLESS_HALTED, 3, finish_idr_omega)

#ifndef __cplusplus
enum { USUAL_SHADOWS = 4 };

static void place_idr_vectors(sequence *steps, memory_parts *parts) {
    sweep_problem *sweep = &steps->sweep;
    const int wanted = steps->solver->restart ? steps->solver->restart : USUAL_SHADOWS;
    sweep->shadows = wanted < sweep->n ? wanted : sweep->n;
    sweep->r = next_vector(steps, parts), sweep->t = sweep->q = next_vector(steps, parts);
    steps->preconditioned = next_vector(steps, parts), sweep->candidate = next_vector(steps, parts);
    sweep->basis = next_basis(steps, parts, sweep->shadows);
    sweep->directions = next_basis(steps, parts, sweep->shadows);
    sweep->idr = next_part(parts, sizeof *sweep->idr);
}

static void iterate_idr(sequence *steps, int index) {
    sweep_problem *sweep = &steps->sweep;
    const int k = index % (sweep->shadows + 1);
    if (k == sweep->shadows) {
        multiply_preconditioned(steps, sweep->r, sweep->t);
        idr_omega(steps);
        jacobi_step(steps);
        return;
    }
    /* The first round has no earlier columns. */
    sweep->count = index > k ? sweep->shadows : 0;
    if (k == 0) {
        sweep->first = -1, sweep->q = sweep->r;
        idr_project(steps);
    }
    sweep->first = k;
    sweep->u = sweep->directions + k * sweep->basis_ld, sweep->q = sweep->basis + k * sweep->basis_ld;
    idr_turn(steps);
    precondition(steps, sweep->t);
    idr_direction(steps);
    multiply(steps, steps->solver->a, sweep->u, sweep->q);
    idr_project(steps);
    sweep->z = sweep->u;
    idr_step(steps);
}

static const krylov_method idr = {.largest_restart = MOST_SHADOWS,
                                  .drifts = true,
                                  .place_vectors = place_idr_vectors,
                                  .iterate = iterate_idr,
                                  .can_recover = has_iterated};
#endif

#endif
