/* The part of each sweep that works on one element of the vectors, on the host or in a kernel. Vectors may be
 * one and the same, so each case loads all that it needs before it stores. */
#ifndef SHOAL_SPARSE_SWEEPS_H
#define SHOAL_SPARSE_SWEEPS_H

#include "sparse/krylov.h"
#include "sparse/portable.h"

/* MEASURE_B also sums the squares of b times and over this, of which one is in range. */
#define RESCUE_SCALE 0x1p600

/* A dot product takes two. */
SHOAL_SHARED_CODE
#ifdef __cplusplus
constexpr
#endif
    int
    sum_count(sweep_kind kind) {
    switch (kind) {
    case TRUE_RESIDUAL:
    case STEP:
    case BICG_HALF_STEP:
    case SUBTRACT:
    case CG_RHO:
    case CG_ALPHA:
        return 1;
    case MEASURE_B:
    case BICG_ALPHA:
    case BICG_OMEGA:
    case BICG_STEP:
        return 3;
    case PROJECT:
        return (IS_COMPLEX ? 2 : 1) * PROJECTIONS_PER_SWEEP;
    default:
        return 0;
    }
}

typedef struct {
    scalar alpha, beta, omega;
    real scale, unscale, inverse_norm;
} sweep_factors;

PORTABLE scalar narrow(wide value) {
    return scalar_of((real)value.re, (real)value.im);
}

PORTABLE sweep_factors factors_in(const krylov_state *state) {
    const sweep_factors factors = {narrow(state->alpha), narrow(state->beta),      narrow(state->omega),
                                   (real)state->scale,   (real)(1 / state->scale), (real)(1 / state->norm)};
    return factors;
}

PORTABLE double real_dot(scalar a, scalar b) {
    const double re = (double)real_part(a) * real_part(b);
    return IS_COMPLEX ? re + (double)imaginary_part(a) * imaginary_part(b) : re;
}

PORTABLE void add_dot(double *sums, scalar a, scalar b) {
    sums[0] += real_dot(a, b);
    if (IS_COMPLEX)
        sums[1] += (double)real_part(a) * imaginary_part(b) - (double)imaginary_part(a) * real_part(b);
}

PORTABLE double scaled_square(scalar value, double scale) {
    const double re = real_part(value) * scale, im = imaginary_part(value) * scale;
    return re * re + im * im;
}

PORTABLE scalar combination(const sweep_problem *sweep, const wide *coefficients, int64_t i) {
    const scalar *entry = (const scalar *)sweep->basis + i;
    scalar sum = scalar_of(0, 0);
    for (int column = 0; column < sweep->count; column++)
        sum = sum + narrow(coefficients[column]) * entry[column * sweep->basis_ld];
    return sum;
}

PORTABLE void project(const sweep_problem *sweep, int64_t i, double *sums) {
    const scalar *entry = (const scalar *)sweep->basis + sweep->first * sweep->basis_ld + i;
    const scalar r = ((const scalar *)sweep->r)[i];
    scalar entries[PROJECTIONS_PER_SWEEP];
    PORTABLE_UNROLL
    for (int column = 0; column < PROJECTIONS_PER_SWEEP; column++)
        entries[column] = column < sweep->count ? entry[column * sweep->basis_ld] : scalar_of(0, 0);
    PORTABLE_UNROLL
    for (int column = 0; column < PROJECTIONS_PER_SWEEP; column++)
        add_dot(&sums[IS_COMPLEX ? 2 * column : column], entries[column], r);
}

/* x += factor z and r -= factor product. Returns the new r. */
PORTABLE scalar take_step(const sweep_problem *sweep, scalar factor, const scalar *product, real unscale,
                          int64_t i) {
    scalar *const x = (scalar *)sweep->x, *const r = (scalar *)sweep->r;
    const scalar new_x = x[i] + factor * ((const scalar *)sweep->z)[i] * unscale,
                 new_r = r[i] + -(factor * product[i]);
    x[i] = new_x;
    r[i] = new_r;
    return new_r;
}

PORTABLE void sweep_element(sweep_kind kind, const sweep_problem *sweep, const sweep_factors *factors,
                            int64_t i, double *sums) {
    const scalar *const b = (const scalar *)sweep->b, *const q = (const scalar *)sweep->q,
                        *const z = (const scalar *)sweep->z, *const t = (const scalar *)sweep->t;
    scalar *const x = (scalar *)sweep->x, *const r = (scalar *)sweep->r, *const p = (scalar *)sweep->p,
                  *const shadow = (scalar *)sweep->shadow;
    scalar value;
    switch (kind) {
    case MEASURE_B:
        sums[0] += scaled_square(b[i], 1);
        sums[1] += scaled_square(b[i], RESCUE_SCALE);
        sums[2] += scaled_square(b[i], 1 / RESCUE_SCALE);
        break;
    case TRUE_RESIDUAL:
        r[i] = value = (b[i] + -q[i]) * factors->scale;
        if (p)
            p[i] = value;
        if (shadow)
            shadow[i] = value;
        sums[0] += real_dot(value, value);
        break;
    case STEP:
    case BICG_HALF_STEP:
        value = take_step(sweep, factors->alpha, q, factors->unscale, i);
        sums[0] += real_dot(value, value);
        break;
    case CG_RHO:
        sums[0] += real_dot(r[i], z[i]);
        break;
    case CG_DIRECTION:
        p[i] = z[i] + factors->beta * p[i];
        break;
    case CG_ALPHA:
        sums[0] += real_dot(p[i], q[i]);
        break;
    case BICG_ALPHA:
        add_dot(sums, shadow[i], q[i]);
        sums[2] += real_dot(q[i], q[i]);
        break;
    case BICG_OMEGA:
        add_dot(sums, t[i], r[i]);
        sums[2] += real_dot(t[i], t[i]);
        break;
    case BICG_STEP: {
        const scalar own_shadow = shadow[i];
        value = take_step(sweep, factors->omega, t, factors->unscale, i);
        add_dot(sums, own_shadow, value);
        sums[2] += real_dot(value, value);
        break;
    }
    case BICG_DIRECTION:
        p[i] = r[i] + factors->beta * (p[i] + -(factors->omega * q[i]));
        break;
    case NORMALISE:
        r[i] = r[i] * factors->inverse_norm;
        break;
    case PROJECT:
        project(sweep, i, sums);
        break;
    case SUBTRACT:
        r[i] = value = r[i] + -combination(sweep, sweep->small.projections, i);
        sums[0] += real_dot(value, value);
        break;
    case COMBINE:
        r[i] = combination(sweep, sweep->small.right_side, i);
        break;
    default:
        x[i] = x[i] + z[i] * factors->unscale;
    }
}

#endif
