/* What a solver keeps in the queue's memory, and the sweeps over its vectors that the host enqueues.
 *
 * A sweep does a few vector operations in one pass, takes their sums, and then makes the scalar step that
 * follows from those. So the host enqueues iterations without knowing any value.
 *
 * A residual must be small both as it is and with equilibrated rows: |r| against |b|, and |W r| against
 * |W b|, where W holds the rows' weights. The methods work in one norm that bounds both. It gives row i the
 * larger of 1 and w_i |b| / |W b|. That is the norm, and the inner product, of every sum but CG's own two. */
#ifndef SHOAL_SPARSE_KRYLOV_STATE_H
#define SHOAL_SPARSE_KRYLOV_STATE_H

#include "core/operand.h"
#include "sparse/krylov/wide.h"

enum {
    LONGEST_BURST = 32, /* iterations between two looks of the host */
    PROJECTIONS_PER_SWEEP = 8,
    MOST_SHADOWS = PROJECTIONS_PER_SWEEP,
    MAX_SUMS = 2 * PROJECTIONS_PER_SWEEP,
    MAX_SWEEP_PARTS = 4096
};

/* A cycle runs from one true residual to the next. */
typedef enum { CYCLE_RUNS, CYCLE_IS_DONE, CYCLE_BROKE_DOWN, CYCLE_IS_NOT_FINITE } cycle_state;

/* Relative to b. */
typedef struct {
    double plain, equilibrated;
} residual_norms;

typedef struct {
    int halted; /* a cycle_state; unless it is 0, sweeps and built-in operators do nothing */
    int finished_parts;
    int iterations, cycle_iterations;
    /* Every vector but x and b is scaled by a power of two, so that it stays in range. The norm's factors for
     * plain rows and for weights then bring that of b near 1, so that squares do too. */
    double scale, b_norm, plain_factor, weight_factor;
    double b_in_methods_norm;
    int typical_weight; /* the code of their mean, which penalty rows hardly move */
    bool is_badly_scaled;
    residual_norms checked;                            /* of the last true residual, with `rounding` added */
    residual_norms rounding;                           /* what a callback's product may be off by */
    double estimate, candidate_estimate, cycle_target; /* relative to b_norm */
    double norm;      /* of the cycle's first residual, or of GMRES's newest vector */
    double curvature; /* CG's last p^H A p */
    wide rho, alpha, beta, omega;
    double history[LONGEST_BURST]; /* the monitor's value for iteration i is at i % LONGEST_BURST */
    double cg_alphas[LONGEST_BURST], cg_betas[LONGEST_BURST]; /* those of iteration i + 1, likewise */
} krylov_state;

/* GMRES's least-squares problem, kept triangular by plane rotations. */
typedef struct {
    int length; /* of a cycle, and the leading dimension of the triangle */
    wide *triangle;
    wide *right_side; /* length + 1; the coefficients of the update once a cycle is over */
    wide *projections, *sines;
    double *cosines;
} least_squares;

/* IDR's projections on its shadow vectors: those of the basis, by columns, and those of r. */
typedef struct {
    wide triangle[MOST_SHADOWS][MOST_SHADOWS], of_r[MOST_SHADOWS];
    wide right[MOST_SHADOWS], coefficients[MOST_SHADOWS];
} idr_numbers;

typedef struct {
    int n;
    krylov_state *state;
    double *partial_sums; /* MAX_SUMS for each part */
    double tolerance;
    double most_gain; /* a cycle ends when its estimate has fallen by this factor */
    int max_iterations;
    bool is_plain_cg; /* it has no M, so its step finds rho too */
    /* Badly scaled rows need some M, and W stands in for a missing one. The sweep that makes a vector then
     * writes its product with W to `weighed`, except in CG, which needs no copy. */
    bool weights_are_m;
    uint16_t *weights; /* NULL for the plain test */
    scalar *weighed;
    /* Each time the estimate has halved, the next step leaves the x that it starts from here. */
    scalar *candidate;

    const scalar *b;
    scalar *x, *r, *p, *q, *z, *t, *u, *shadow;
    const double *dots; /* where a product has left the parts of the sweep's sum, and n counts those */

    least_squares small;
    idr_numbers *idr;
    int shadows;
    int attempt; /* counts the returns to the best x, after each of which CGS and IDR take other shadows */
    scalar *basis, *directions; /* the second are what IDR and flexible GMRES add to x */
    int64_t basis_ld;
    int first, count; /* the columns of the basis to use; `first` also numbers a probe */
    bool is_second_pass;
} sweep_problem;

/* What a thread holds while it sweeps: the state's scalars in the working precision, and its sums. */
typedef struct {
    scalar alpha, beta, omega;
    real scale, unscale, inverse_norm;
    double plain_factor, weight_factor;
    int typical_weight;
    bool keeps_candidate;
    double sums[MAX_SUMS];
} sweeper;

PORTABLE bool is_new_candidate(const krylov_state *state) {
    return state->estimate < state->candidate_estimate / 2;
}

PORTABLE sweeper sweeper_for(const krylov_state *state) {
    sweeper own;
    own.alpha = narrow(state->alpha), own.beta = narrow(state->beta), own.omega = narrow(state->omega);
    own.scale = (real)state->scale, own.unscale = (real)(1 / state->scale);
    own.inverse_norm = (real)(1 / state->norm);
    own.plain_factor = state->plain_factor, own.weight_factor = state->weight_factor;
    own.typical_weight = state->typical_weight;
    own.keeps_candidate = is_new_candidate(state);
    PORTABLE_UNROLL
    for (int i = 0; i < MAX_SUMS; i++)
        own.sums[i] = 0;
    return own;
}

/* When a sweep runs. */
enum { UNLESS_HALTED, EVEN_IF_HALTED };

/* NaN if either is. */
SHOAL_SHARED_CODE double larger_norm(residual_norms norms) {
    return norms.plain > norms.equilibrated    ? norms.plain
           : norms.plain <= norms.equilibrated ? norms.equilibrated
                                               : norms.plain + norms.equilibrated;
}

#endif
