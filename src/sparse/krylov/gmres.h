/* Restarted GMRES, preconditioned on the right. The flexible form keeps each preconditioned vector. */
#ifndef SHOAL_SPARSE_KRYLOV_GMRES_H
#define SHOAL_SPARSE_KRYLOV_GMRES_H

#include "sparse/krylov/sweeps.h"

#include <shoal/trsv.h>

PORTABLE void normalise_r(const sweep_problem *sweep, sweeper *own, int64_t i) {
    const double weight = stand_in_for_m(sweep, i);
    const scalar r = sweep->r[i] * own->inverse_norm;
    sweep->r[i] = r;
    weigh(sweep, i, r, weight);
}

/* basis^H r, for a few columns */
PORTABLE void project_r(const sweep_problem *sweep, sweeper *own, int64_t i) {
    const scalar *entry = sweep->basis + sweep->first * sweep->basis_ld + i;
    const scalar r = sweep->r[i];
    scalar entries[PROJECTIONS_PER_SWEEP];
    PORTABLE_UNROLL
    for (int column = 0; column < PROJECTIONS_PER_SWEEP; column++)
        entries[column] = column < sweep->count ? entry[column * sweep->basis_ld] : scalar_of(0, 0);
    const wide weighted_r = weighted(r, norm_factor(own, weight_of(sweep, i)));
    PORTABLE_UNROLL
    for (int column = 0; column < PROJECTIONS_PER_SWEEP; column++)
        add_dot(&own->sums[IS_COMPLEX ? 2 * column : column], entries[column], weighted_r);
}

/* Both passes of Gram-Schmidt add to the new column of the Hessenberg matrix. */
PORTABLE void add_projections(const sweep_problem *sweep, const double *sums) {
    const least_squares *small = &sweep->small;
    wide *column = small->triangle + (int64_t)sweep->state->cycle_iterations * small->length + sweep->first;
    PORTABLE_UNROLL
    for (int i = 0; i < PROJECTIONS_PER_SWEEP; i++) {
        if (i >= sweep->count)
            break;
        const wide projection = IS_COMPLEX ? wide_of(sums[i + i], sums[i + i + 1]) : wide_of(sums[i], 0);
        small->projections[sweep->first + i] = projection;
        column[i] = sweep->is_second_pass ? plus(column[i], projection) : projection;
    }
}

PORTABLE scalar combination(const sweep_problem *sweep, const wide *coefficients, int64_t i) {
    const scalar *entry = sweep->basis + i;
    scalar sum = scalar_of(0, 0);
    for (int column = 0; column < sweep->count; column++)
        sum = sum + narrow(coefficients[column]) * entry[column * sweep->basis_ld];
    return sum;
}

/* r -= basis projections; |r|^2, which only the second pass needs */
PORTABLE void subtract_projections(const sweep_problem *sweep, sweeper *own, int64_t i) {
    const double factor = norm_factor(own, sweep->is_second_pass ? weight_of(sweep, i) : 1);
    const scalar r = sweep->r[i] + -combination(sweep, sweep->small.projections, i);
    sweep->r[i] = r;
    own->sums[0] += scaled_square(r, factor);
}

/* Rotates the new column, whose entry below the diagonal is `norm`, into the triangle. */
PORTABLE void rotate_column(const sweep_problem *sweep, const double *sums) {
    if (!sweep->is_second_pass)
        return;
    const double norm = sqrt(sums[0]);
    krylov_state *state = sweep->state;
    const least_squares *small = &sweep->small;
    const int last = state->cycle_iterations;
    wide *column = small->triangle + (int64_t)last * small->length;
    wide upper = column[0];
    double largest = norm;
    for (int i = 0; i < last; i++) {
        const wide lower = column[i + 1], sine = small->sines[i];
        const double cosine = small->cosines[i];
        const wide rotated = plus(scaled(upper, cosine), product_of(sine, lower));
        column[i] = rotated;
        largest = fmax(largest, fabs(rotated.re) + fabs(rotated.im));
        upper = plus(scaled(lower, cosine), scaled(product_of(conjugated(sine), upper), -1));
    }
    const double size = modulus(upper), diagonal = hypot(size, norm);
    if (!can_divide_by(state, isfinite(diagonal) && diagonal <= REAL_EPSILON * largest ? 0 : diagonal))
        return;
    const wide phase = size > 0 ? wide_of(upper.re / size, upper.im / size) : wide_of(1, 0);
    const wide sine = scaled(phase, norm / diagonal), right = small->right_side[last];
    const wide remainder = scaled(product_of(conjugated(sine), right), -1);
    column[last] = scaled(phase, diagonal);
    small->sines[last] = sine;
    small->cosines[last] = size / diagonal;
    small->right_side[last] = scaled(right, size / diagonal);
    small->right_side[last + 1] = remainder;
    state->norm = norm;
    end_iteration(sweep, modulus(remainder));
    /* What is left of the new vector may be rounding error alone. */
    if (!state->halted && (last + 1 == small->length || norm <= REAL_EPSILON * diagonal))
        state->halted = CYCLE_IS_DONE;
}

PORTABLE void combine_basis(const sweep_problem *sweep, sweeper *own, int64_t i) {
    (void)own;
    const double weight = stand_in_for_m(sweep, i);
    const scalar r = combination(sweep, sweep->small.right_side, i);
    sweep->r[i] = r;
    weigh(sweep, i, r, weight);
}

PORTABLE void correct_x(const sweep_problem *sweep, sweeper *own, int64_t i) {
    sweep->x[i] = sweep->x[i] + sweep->z[i] * own->unscale;
}

enum { PROJECTION_SUMS = (IS_COMPLEX ? 2 : 1) * PROJECTIONS_PER_SWEEP };

DEFINE_SWEEP(gmres_normalise, normalise_r, UNLESS_HALTED)
DEFINE_SUMMING_SWEEP(gmres_project, project_r, UNLESS_HALTED, PROJECTION_SUMS, add_projections)
DEFINE_SUMMING_SWEEP(gmres_subtract, subtract_projections, UNLESS_HALTED, 1, rotate_column)
DEFINE_SWEEP(gmres_combine, combine_basis, EVEN_IF_HALTED)
DEFINE_SWEEP(gmres_correct, correct_x, EVEN_IF_HALTED)

#ifndef __cplusplus
enum { USUAL_RESTART = 50, LARGEST_RESTART = 1000 };

static void place_gmres_vectors(sequence *steps, memory_parts *parts) {
    sweep_problem *sweep = &steps->sweep;
    const int wanted = steps->solver->restart ? steps->solver->restart : USUAL_RESTART;
    sweep->small.length = wanted < sweep->n ? wanted : sweep->n;
    const size_t length = (size_t)sweep->small.length;
    if (steps->solver->method == SHOAL_SOLVER_FGMRES && steps->solver->m)
        sweep->directions = next_basis(steps, parts, sweep->small.length);
    else
        steps->preconditioned = next_vector(steps, parts);
    sweep->r = sweep->q = sweep->basis = next_basis(steps, parts, sweep->small.length + 1);
    sweep->small.triangle = next_part(parts, length * length * sizeof(wide));
    sweep->small.right_side = next_part(parts, (length + 1) * sizeof(wide));
    sweep->small.projections = next_part(parts, length * sizeof(wide));
    sweep->small.sines = next_part(parts, length * sizeof(wide));
    sweep->small.cosines = next_part(parts, length * sizeof(double));
}

static scalar *basis_vector(const sequence *steps, int index) {
    return steps->sweep.basis + index * steps->sweep.basis_ld;
}

/* Classical Gram-Schmidt twice is as stable as the modified form, in far fewer sweeps. */
static void iterate_gmres(sequence *steps, int index) {
    sweep_problem *next = &steps->sweep;
    next->r = basis_vector(steps, index);
    gmres_normalise(steps);
    if (next->directions)
        steps->preconditioned = next->directions + index * next->basis_ld;
    multiply_preconditioned(steps, next->r, basis_vector(steps, index + 1));
    next->r = basis_vector(steps, index + 1);
    for (int pass = 0; pass < 2; pass++) {
        next->is_second_pass = pass == 1;
        for (next->first = 0; next->first <= index; next->first += PROJECTIONS_PER_SWEEP) {
            const int rest = index + 1 - next->first;
            next->count = rest < PROJECTIONS_PER_SWEEP ? rest : PROJECTIONS_PER_SWEEP;
            gmres_project(steps);
        }
        next->count = index + 1;
        gmres_subtract(steps);
    }
}

static void end_gmres_cycle(sequence *steps, int iterations) {
    const least_squares *small = &steps->sweep.small;
    steps->status = shoal_ztrsv_strided(steps->call->queue, SHOAL_UPPER, SHOAL_NO_TRANS, SHOAL_NON_UNIT,
                                        iterations, (const shoal_complex_double *)small->triangle,
                                        small->length, 0, (shoal_complex_double *)small->right_side, 1, 0, 1);
    steps->sweep.r = basis_vector(steps, iterations);
    steps->sweep.count = iterations;
    if (steps->sweep.directions)
        steps->sweep.basis = steps->sweep.directions, steps->sweep.z = steps->sweep.r;
    gmres_combine(steps);
    if (!steps->sweep.directions)
        precondition(steps, steps->sweep.r);
    gmres_correct(steps);
}

static bool gmres_can_recover(const krylov_state *ended, bool has_gained) {
    (void)ended;
    return has_gained;
}

static const krylov_method gmres = {.largest_restart = LARGEST_RESTART,
                                    .place_vectors = place_gmres_vectors,
                                    .iterate = iterate_gmres,
                                    .end_cycle = end_gmres_cycle,
                                    .can_recover = gmres_can_recover};
#endif

#endif
