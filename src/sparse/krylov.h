/* What a solver keeps in the queue's memory, and the sweeps over its vectors that the host enqueues.
 *
 * A sweep does a few vector operations in one pass, takes their sums, and then makes the scalar step that
 * follows from those. So the host enqueues iterations without knowing any value. */
#ifndef SHOAL_SPARSE_KRYLOV_H
#define SHOAL_SPARSE_KRYLOV_H

#include "core/operand.h"

/* Scalars are complex doubles in every precision. */
typedef struct {
    double re, im;
} wide;

enum {
    LONGEST_BURST = 32, /* iterations between two looks of the host */
    PROJECTIONS_PER_SWEEP = 8,
    MAX_SUMS = 2 * PROJECTIONS_PER_SWEEP,
    MAX_SWEEP_PARTS = 4096
};

/* A cycle runs from one true residual to the next. */
typedef enum { CYCLE_RUNS, CYCLE_IS_DONE, CYCLE_BROKE_DOWN, CYCLE_IS_NOT_FINITE } cycle_state;

typedef struct {
    int halted; /* a cycle_state; unless it is 0, sweeps and built-in operators do nothing */
    int finished_parts;
    int iterations, cycle_iterations;
    /* Every vector but x and b is scaled by a power of two that brings |b| near 1, so that squares stay in
     * range. */
    double scale, b_norm;
    double residual, cycle_target; /* relative */
    double norm;                   /* of the cycle's first residual, or of GMRES's newest vector */
    double curvature;              /* CG's last p^H A p */
    wide rho, alpha, beta, omega;
    double history[LONGEST_BURST]; /* the residual of iteration i is at i % LONGEST_BURST */
} krylov_state;

/* GMRES's least-squares problem, kept triangular by plane rotations. */
typedef struct {
    int length; /* of a cycle, and the leading dimension of the triangle */
    wide *triangle;
    wide *right_side; /* length + 1; the coefficients of the update once a cycle is over */
    wide *projections, *sines;
    double *cosines;
} least_squares;

/* With the operations on vectors, and then the sums. */
typedef enum {
    MEASURE_B,      /* |b| */
    TRUE_RESIDUAL,  /* r = p = shadow = b - q; |r| */
    STEP,           /* x += alpha z, r -= alpha q; |r| */
    CG_RHO,         /* r^H z */
    CG_DIRECTION,   /* p = z + beta p */
    CG_ALPHA,       /* p^H q */
    BICG_ALPHA,     /* shadow^H q, |q| */
    BICG_HALF_STEP, /* as STEP */
    BICG_OMEGA,     /* t^H r, |t| */
    BICG_STEP,      /* x += omega z, r -= omega t; |r|, shadow^H r */
    BICG_DIRECTION, /* p = r + beta (p - omega q) */
    NORMALISE,      /* r /= norm */
    PROJECT,        /* basis^H r, for a few columns */
    SUBTRACT,       /* r -= basis projections; |r| */
    COMBINE,        /* r = basis right_side */
    CORRECT,        /* x += z */
    SWEEP_KINDS
} sweep_kind;

typedef struct {
    sweep_kind kind;
    int n;
    krylov_state *state;
    double *partial_sums; /* MAX_SUMS for each part */
    double tolerance;
    int max_iterations;
    bool is_plain_cg; /* z is r, so STEP finds rho too */

    const void *b;
    void *x, *r, *p, *q, *z, *t, *shadow;

    least_squares small;
    void *basis;
    int64_t basis_ld;
    int first, count; /* the columns of the basis to use */
    bool is_second_pass;
} sweep_problem;

SHOAL_SHARED_CODE bool runs_when_halted(sweep_kind kind) {
    return kind == MEASURE_B || kind == TRUE_RESIDUAL || kind == COMBINE || kind == CORRECT;
}

#endif
