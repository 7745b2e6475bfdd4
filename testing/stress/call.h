/* A drawn call in one precision. Its blocks come in groups of one size, and only _vbatched has several. */
#ifndef TESTING_STRESS_CALL_H
#define TESTING_STRESS_CALL_H

#include "stress/cases.h"
#include "support/generators.h"

#include <string.h>

enum { MAX_OPERANDS = 4 };

typedef enum { M, N, K, NRHS, DIMENSION_COUNT } dimension;

typedef struct {
    int size[DIMENSION_COUNT];
    int first, count; /* of its blocks in the batch */
    operand of[MAX_OPERANDS];
    const matrix_kind *kinds;
    const void *notes; /* whatever else the routine's check needs */
} group;

/* An operand as the three forms take it. */
typedef struct {
    scalar *base;
    void *pointers;
    int ld;
    const int *lds;
    int64_t increment, stride;
} argument;

typedef struct {
    int operands;
    unsigned outputs; /* a bit for each operand */
    /* Bends freely drawn sizes to the routine's rules. May be NULL. */
    void (*constrain)(const drawn_call *call, int *size);
    void (*fill)(drawn_call *call, group *blocks);
    shoal_status (*enqueue)(const drawn_call *call, shoal_queue queue);
    /* Block i of the group. The outputs have been downloaded. */
    void (*check)(const drawn_call *call, const group *blocks, int i);
} routine_rules;

extern const routine_rules gemm_rules, gemv_rules, trsv_rules, trsm_rules, getrf_rules, getrs_rules,
    gesv_rules, geinv_rules, geqrf_rules, orgqr_rules, ormqr_rules, gels_rules, gtsv_rules;

/* Every option is drawn, and a routine takes those that it has. */
struct drawn_call {
    case_plan plan;
    const routine_rules *rules;
    shoal_trans trans, transb;
    shoal_side side;
    shoal_uplo uplo;
    shoal_diag diag;
    scalar alpha, beta;
    bool has_pivots, has_info, is_in_place;
    bool is_packed;    /* as in the benchmark, where kernels take their widest loads */
    int shared_input;  /* the operand that has one block for each group, if it is an input */
    int increments[2]; /* of an input vector and an output. 0 stands for interleaved. */
    int spoilt_block;  /* has a NaN, and so no result to check; or -1 */

    group *groups;
    int group_count;
    int bound[DIMENSION_COUNT];
    const int *each[DIMENSION_COUNT];
    argument of[MAX_OPERANDS];

    /* A routine that has these makes them in its first fill. Entries that no block uses must be kept. */
    int *given_pivots;
    integers pivots, info;
    operand tau;
};

/* These give operand `index` of the group a random layout, and zeros. */
operand *add_matrices(const drawn_call *call, group *blocks, int index, int rows, int columns);
operand *add_vectors(const drawn_call *call, group *blocks, int index, int length);

/* The layout of pivots and tau. */
layout flat_layout(const drawn_call *call);

/* Whether a fixed-size call's one set of factors comes with ldipiv or ldtau = 0. */
static inline bool shares_factors(const drawn_call *call) {
    return call->shared_input == 0 && call->plan.form != VBATCHED;
}

/* Whether a downloaded block has the bits that it had before the call. */
static inline bool is_kept(const operand *output, int i) {
    return memcmp(given_block(output, i), result_block(output, i),
                  packed_count(output->rows, output->columns) * sizeof(scalar)) == 0;
}

void make_square(const drawn_call *call, int *size);

static inline int *info_argument(const drawn_call *call) {
    return call->has_info ? call->info.memory : NULL;
}

#endif
