/* What every method needs around its iterations: the rows' weights, the scales, and true residuals. */
#ifndef SHOAL_SPARSE_KRYLOV_MEASURES_H
#define SHOAL_SPARSE_KRYLOV_MEASURES_H

#include "sparse/krylov/sweeps.h"

/* The squares of b are also summed times and over this, so that one of the three sums is in range. */
#define RESCUE_SCALE 0x1p600

/* Keeps a sum of weights finite. */
#define WEIGHT_SUM_SCALE 0x1p-32

/* Rows are badly scaled if one is over 16 times as large or as small as the typical row. */
enum { FAR_FROM_TYPICAL = 4 * CODES_PER_DOUBLING };

/* A probe shows a row at least as large as its largest entry half of the time. */
enum { PROBES_FOR_WEIGHTS = 8 };

PORTABLE void fill_probe(const sweep_problem *sweep, sweeper *own, int64_t i) {
    (void)own;
    sweep->z[i] = (sweep->x ? sweep->x[i] : scalar_of(1, 0)) * probe_element(sweep->first, i);
}

PORTABLE uint16_t code_of(const sweep_problem *sweep, int64_t i) {
    return sweep->weights ? sweep->weights[i] : (uint16_t)EMPTY_ROW;
}

/* q is the product with a probe. */
PORTABLE void take_in_probe(const sweep_problem *sweep, sweeper *own, int64_t i) {
    (void)own;
    const uint16_t code = code_of(sweep, i), seen = weight_code_for(2 * (double)magnitude(sweep->q[i]));
    if (sweep->weights && (sweep->first == 0 || code == EMPTY_ROW || (seen != EMPTY_ROW && seen < code)))
        sweep->weights[i] = seen;
}

PORTABLE void add_rescued_squares(double *sums, wide value, double weight) {
    const double scales[3] = {1, RESCUE_SCALE, 1 / RESCUE_SCALE};
    PORTABLE_UNROLL
    for (int k = 0; k < 3; k++) {
        const double re = value.re * weight * scales[k], im = value.im * weight * scales[k];
        sums[k] += re * re + im * im;
    }
}

/* The norm that add_rescued_squares has summed, times `rescue`. */
PORTABLE double rescued_norm(const double *sums, double *rescue) {
    const bool is_tiny = sums[0]<0x1p-900, is_huge = sums[0]> 0x1p900;
    *rescue = is_tiny ? RESCUE_SCALE : is_huge ? 1 / RESCUE_SCALE : 1;
    return sqrt(is_tiny ? sums[1] : is_huge ? sums[2] : sums[0]);
}

/* Both a scale and its reciprocal must be normal numbers in the working precision. */
PORTABLE double scale_in_range(double wanted) {
    const double limit = sizeof(real) == sizeof(float) ? 0x1p120 : 0x1p1000;
    return fmin(fmax(wanted, 1 / limit), limit);
}

/* |b|^2, and the sum and the count of the weights */
PORTABLE void sum_b(const sweep_problem *sweep, sweeper *own, int64_t i) {
    const uint16_t code = code_of(sweep, i);
    add_rescued_squares(own->sums, widened(sweep->b[i], 1), 1);
    own->sums[3] += weight_in(code) * WEIGHT_SUM_SCALE;
    own->sums[4] += code != EMPTY_ROW;
}

PORTABLE void start_solve(const sweep_problem *sweep, const double *sums) {
    krylov_state *state = sweep->state;
    double rescue = 1;
    const double norm = rescued_norm(sums, &rescue);
    state->scale = scale_in_range(norm > 0 && isfinite(norm) ? ldexp(rescue, -ilogb(norm)) : 1);
    state->b_norm = norm * (state->scale / rescue);
    state->plain_factor = state->weight_factor = 1;
    state->typical_weight = weight_code_for(sums[4] > 0 ? sums[4] * WEIGHT_SUM_SCALE / sums[3] : 1);
    state->is_badly_scaled = false;
    state->iterations = 0;
    state->history[0] = 0;
}

/* Empty rows take the typical weight; |W b|^2, and the count of rows far from typical */
PORTABLE void sum_weighted_b(const sweep_problem *sweep, sweeper *own, int64_t i) {
    uint16_t code = code_of(sweep, i);
    if (sweep->weights && code == EMPTY_ROW)
        sweep->weights[i] = code = (uint16_t)own->typical_weight;
    add_rescued_squares(own->sums, widened(sweep->b[i], own->scale), weight_in(code));
    own->sums[3] +=
        code > own->typical_weight + FAR_FROM_TYPICAL || code < own->typical_weight - FAR_FROM_TYPICAL;
}

/* Where a few huge rows make up |b|, the scale would leave the typical row near underflow. It is lifted until
 * the two are equally far from 1. */
PORTABLE void set_norm_factors(const sweep_problem *sweep, const double *sums) {
    krylov_state *state = sweep->state;
    double rescue = 1;
    const double norm = rescued_norm(sums, &rescue), balance = state->b_norm / norm;
    if (!(balance > 0 && isfinite(balance)))
        return;
    const int gap = ilogb(balance) + ilogb(rescue) + ilogb(weight_in((uint16_t)state->typical_weight));
    const double lifted = scale_in_range(ldexp(state->scale, gap > 0 ? gap / 2 : 0));
    state->plain_factor = state->scale / lifted;
    state->weight_factor = balance * (rescue * state->plain_factor);
    state->scale = lifted;
    state->is_badly_scaled = sums[3] > 0;
}

PORTABLE void add_to_both_norms(const sweep_problem *sweep, sweeper *own, int64_t i, scalar value) {
    own->sums[0] += scaled_square(value, own->plain_factor);
    own->sums[1] += scaled_square(value, own->weight_factor * weight_of(sweep, i));
}

PORTABLE residual_norms norms_from(const krylov_state *state, const double *sums) {
    const residual_norms norms = {sqrt(sums[0]) / state->b_norm, sqrt(sums[1]) / state->b_norm};
    return norms;
}

/* q is the product with a probe times x. */
PORTABLE void sum_rounding(const sweep_problem *sweep, sweeper *own, int64_t i) {
    add_to_both_norms(sweep, own, i, sweep->q[i] * (real)REAL_EPSILON * own->scale);
}

PORTABLE void set_rounding(const sweep_problem *sweep, const double *sums) {
    sweep->state->rounding = norms_from(sweep->state, sums);
}

PORTABLE void subtract_q(const sweep_problem *sweep, sweeper *own, int64_t i) {
    sweep->q[i] = (sweep->b[i] + -sweep->q[i]) * own->scale;
}

PORTABLE void sum_residual(const sweep_problem *sweep, sweeper *own, int64_t i) {
    add_to_both_norms(sweep, own, i, sweep->q[i]);
}

PORTABLE void set_checked(const sweep_problem *sweep, const double *sums) {
    krylov_state *state = sweep->state;
    state->checked = norms_from(state, sums);
    state->checked.plain += state->rounding.plain;
    state->checked.equilibrated += state->rounding.equilibrated;
}

PORTABLE void copy_element(const sweep_problem *sweep, sweeper *own, int64_t i) {
    (void)own;
    sweep->x[i] = sweep->z[i];
}

/* r = p = shadow = q; the third sum is |b|^2 */
PORTABLE void spread_residual(const sweep_problem *sweep, sweeper *own, int64_t i) {
    const double weight = weight_of(sweep, i);
    own->sums[2] += scaled_square(sweep->b[i] * own->scale, norm_factor(own, weight));
    const scalar r = sweep->q[i];
    sweep->r[i] = r;
    if (sweep->p)
        sweep->p[i] = r;
    if (sweep->shadow)
        sweep->shadow[i] = r;
    take_in_residual(sweep, own, i, r, weight);
}

PORTABLE void reset_state(const sweep_problem *sweep, const double *sums) {
    krylov_state *state = sweep->state;
    state->norm = sqrt(sums[0]);
    state->b_in_methods_norm = sqrt(sums[2]);
    set_estimate(state, state->norm);
    state->candidate_estimate = state->estimate;
    /* The target leaves room for a callback's rounding. */
    state->cycle_target =
        fmax(sweep->tolerance - fmin(2 * larger_norm(state->rounding), sweep->tolerance * 0.75),
             state->estimate * sweep->most_gain);
    state->halted = CYCLE_RUNS;
    state->cycle_iterations = 0;
    state->rho = wide_of(sweep->is_plain_cg ? sums[1] : sums[0], 0);
    state->alpha = wide_of(1, 0);
    state->beta = wide_of(0, 0);
    if (sweep->small.length)
        sweep->small.right_side[0] = wide_of(state->norm, 0);
}

DEFINE_SWEEP(make_probe, fill_probe, EVEN_IF_HALTED)
DEFINE_SWEEP(weigh_by_probe, take_in_probe, EVEN_IF_HALTED)
DEFINE_SUMMING_SWEEP(measure_b, sum_b, EVEN_IF_HALTED, 5, start_solve)
DEFINE_SUMMING_SWEEP(measure_weights, sum_weighted_b, EVEN_IF_HALTED, 4, set_norm_factors)
DEFINE_SUMMING_SWEEP(measure_rounding, sum_rounding, EVEN_IF_HALTED, 2, set_rounding)
DEFINE_SWEEP(subtract_from_b, subtract_q, EVEN_IF_HALTED)
DEFINE_SUMMING_SWEEP(measure_residual, sum_residual, EVEN_IF_HALTED, 2, set_checked)
DEFINE_SWEEP(copy_z_to_x, copy_element, EVEN_IF_HALTED)
DEFINE_SUMMING_SWEEP(start_cycle, spread_residual, EVEN_IF_HALTED, 3, reset_state)

#ifndef __cplusplus
/* q = A (the probe, times x unless that is NULL). */
static void multiply_probe(sequence *steps, int probe, scalar *x) {
    steps->sweep.first = probe;
    steps->sweep.x = x;
    steps->sweep.z = steps->probe;
    make_probe(steps);
    multiply(steps, steps->solver->a, steps->sweep.z, steps->sweep.q);
}

/* Finds the rows' weights, and the scales and norms that follow from them and from b. */
static shoal_status enqueue_measures(sequence steps) {
    shoal_operator a = steps.solver->a;
    uint16_t *weights = steps.sweep.weights;
    if (weights && arrays_of(a))
        steps.status = a->functions->weigh_rows(steps.call, a, weights);
    for (int probe = 0; weights && !arrays_of(a) && probe < PROBES_FOR_WEIGHTS; probe++) {
        multiply_probe(&steps, probe, NULL);
        weigh_by_probe(&steps);
    }
    measure_b(&steps);
    if (weights)
        measure_weights(&steps);
    return steps.status;
}

/* q = b - A x. A product that cannot be made more accurate is off by about the rounding of its terms. */
static void check(sequence *steps, scalar *x) {
    shoal_operator a = steps->solver->a;
    const sweep_problem *on = &steps->sweep;
    if (arrays_of(a)) {
        steps->status = a->functions->find_residual(steps->call, a, x, on->b, &on->state->scale, on->q);
    } else {
        multiply_probe(steps, 0, x);
        measure_rounding(steps);
        multiply(steps, a, x, on->q);
        subtract_from_b(steps);
    }
    measure_residual(steps);
}

/* Finds the norms of an x's true residual. It may come between two iterations of a method with a candidate.
 */
static shoal_status enqueue_check(sequence steps, scalar *x) {
    steps.sweep.q = steps.spare ? steps.spare : steps.sweep.q;
    check(&steps, x);
    return steps.status;
}

static shoal_status enqueue_copy(sequence steps, scalar *to, scalar *from) {
    steps.sweep.x = to, steps.sweep.z = from;
    copy_z_to_x(&steps);
    return steps.status;
}

/* Checks the solve's own x, and starts a cycle from its residual. */
static shoal_status enqueue_cycle_start(sequence steps) {
    check(&steps, steps.sweep.x);
    start_cycle(&steps);
    return steps.status;
}
#endif

#endif
