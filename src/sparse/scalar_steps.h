/* The part of each sweep that follows from its sums. One thread runs it, on the host or in a kernel. */
#ifndef SHOAL_SPARSE_SCALAR_STEPS_H
#define SHOAL_SPARSE_SCALAR_STEPS_H

#include "sparse/sweeps.h"

PORTABLE wide wide_of(double re, double im) {
    const wide value = {re, im};
    return value;
}

PORTABLE wide plus(wide a, wide b) {
    return wide_of(a.re + b.re, a.im + b.im);
}

PORTABLE wide scaled(wide a, double factor) {
    return wide_of(a.re * factor, a.im * factor);
}

PORTABLE wide product_of(wide a, wide b) {
    return wide_of(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

PORTABLE wide conjugated(wide a) {
    return wide_of(a.re, -a.im);
}

PORTABLE double modulus(wide a) {
    return IS_COMPLEX ? hypot(a.re, a.im) : fabs(a.re);
}

PORTABLE wide ratio(wide a, wide b) {
    const double size = modulus(b);
    const wide turned = product_of(a, wide_of(b.re / size, -b.im / size));
    return wide_of(turned.re / size, turned.im / size);
}

/* Halts the cycle unless `divisor` is one, and returns whether it is. */
PORTABLE bool can_divide_by(krylov_state *state, double divisor) {
    if (!isfinite(divisor) || divisor == 0)
        state->halted = divisor == 0 ? CYCLE_BROKE_DOWN : CYCLE_IS_NOT_FINITE;
    return !state->halted;
}

PORTABLE void set_scale(krylov_state *state, const double *sums) {
    const int sum = sums[0] < 0x1p-900 ? 1 : sums[0] > 0x1p900 ? 2 : 0;
    const double norm = sqrt(sum == 1   ? sums[1]
                             : sum == 2 ? sums[2]
                                        : sums[0]),
                 rescue = sum == 1   ? RESCUE_SCALE
                          : sum == 2 ? 1 / RESCUE_SCALE
                                     : 1;
    /* Both the scale and its reciprocal must be normal numbers in the working precision. */
    const double limit = sizeof(real) == sizeof(float) ? 0x1p120 : 0x1p1000;
    const double wanted = norm > 0 && isfinite(norm) ? ldexp(rescue, -ilogb(norm)) : 1;
    state->scale = fmin(fmax(wanted, 1 / limit), limit);
    state->b_norm = norm * (state->scale / rescue);
    state->iterations = 0;
}

PORTABLE void start_cycle(const sweep_problem *sweep, double squares) {
    krylov_state *state = sweep->state;
    state->norm = sqrt(squares);
    state->residual = state->norm / state->b_norm;
    /* Past this the estimate has long left the true residual behind, and would only underflow. */
    state->cycle_target = fmax(sweep->tolerance, state->residual * REAL_EPSILON * 0x1p-8);
    state->halted = CYCLE_RUNS;
    state->cycle_iterations = 0;
    state->rho = wide_of(squares, 0);
    state->alpha = wide_of(1, 0);
    state->beta = wide_of(0, 0);
    if (sweep->small.length)
        sweep->small.right_side[0] = wide_of(state->norm, 0);
}

PORTABLE void end_iteration(const sweep_problem *sweep, double norm) {
    krylov_state *state = sweep->state;
    const double residual = norm / state->b_norm;
    const int iterations = ++state->iterations;
    state->cycle_iterations++;
    state->residual = state->history[iterations % LONGEST_BURST] = residual;
    if (!isfinite(residual))
        state->halted = CYCLE_IS_NOT_FINITE;
    else if (residual <= state->cycle_target || iterations == sweep->max_iterations)
        state->halted = CYCLE_IS_DONE;
}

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

PORTABLE void set_alpha(krylov_state *state, wide divisor) {
    state->alpha = ratio(state->rho, divisor);
    if (!is_finite(narrow(state->alpha)))
        state->halted = CYCLE_IS_NOT_FINITE;
}

PORTABLE void set_bicg_alpha(krylov_state *state, wide divisor, double q_squares) {
    /* At a cycle's start the shadow is r, and a product that is all rounding error means that A M turns r by
     * a right angle. Later, such products are common and harmless. */
    const double noise = state->cycle_iterations == 0 ? REAL_EPSILON * state->norm * sqrt(q_squares) : 0;
    if (can_divide_by(state, q_squares) &&
        can_divide_by(state, modulus(divisor) <= noise ? 0 : modulus(divisor)))
        set_alpha(state, divisor);
}

PORTABLE void set_bicg_beta(krylov_state *state, wide rho, double r_norm) {
    /* With a rho that is all rounding error the method would wander, and a fresh start is quicker. */
    const double size = modulus(rho) <= DBL_EPSILON * state->norm * r_norm ? 0 : modulus(rho);
    if (!can_divide_by(state, size) || !can_divide_by(state, modulus(state->omega)))
        return;
    state->beta = product_of(ratio(rho, state->rho), ratio(state->alpha, state->omega));
    state->rho = rho;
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

/* Rotates the new column, whose entry below the diagonal is `norm`, into the triangle. */
PORTABLE void rotate_column(const sweep_problem *sweep, double norm) {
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

PORTABLE void finish_sweep(sweep_kind kind, const sweep_problem *sweep, const double *sums) {
    krylov_state *state = sweep->state;
    switch (kind) {
    case MEASURE_B:
        set_scale(state, sums);
        break;
    case TRUE_RESIDUAL:
        start_cycle(sweep, sums[0]);
        break;
    case STEP:
        end_iteration(sweep, sqrt(sums[0]));
        if (sweep->is_plain_cg && !state->halted)
            set_cg_rho(state, sums[0]);
        break;
    case CG_RHO:
        set_cg_rho(state, sums[0]);
        break;
    case CG_ALPHA:
        if (keeps_its_sign(state, sums[0], state->curvature))
            set_alpha(state, wide_of(sums[0], 0));
        state->curvature = sums[0];
        break;
    case BICG_ALPHA:
        set_bicg_alpha(state, wide_of(sums[0], sums[1]), sums[2]);
        break;
    case BICG_HALF_STEP:
        if (!(sqrt(sums[0]) / state->b_norm > state->cycle_target))
            end_iteration(sweep, sqrt(sums[0]));
        break;
    case BICG_OMEGA:
        if (sums[2] == 0 || can_divide_by(state, sums[2]))
            state->omega = sums[2] == 0 ? wide_of(0, 0) : wide_of(sums[0] / sums[2], sums[1] / sums[2]);
        break;
    case BICG_STEP:
        end_iteration(sweep, sqrt(sums[2]));
        if (!state->halted)
            set_bicg_beta(state, wide_of(sums[0], sums[1]), sqrt(sums[2]));
        break;
    case PROJECT:
        add_projections(sweep, sums);
        break;
    case SUBTRACT:
        if (sweep->is_second_pass)
            rotate_column(sweep, sqrt(sums[0]));
        break;
    default:
        break;
    }
}

#endif
