/* Checked batches of determinants and condition numbers, as the front ends hand them to a back end. The batch
 * is positive, and `rules` is NULL for fixed sizes. Empty blocks have results too, so they get here; where
 * the bound of n is 0, the matrices are untouched. */
#ifndef SHOAL_GEDET_GEDET_H
#define SHOAL_GEDET_GEDET_H

#include "getrf/getrf.h"

/* Any output may be NULL. */
typedef struct {
    extent n;
    matrix_operand a;
    scalar *det, *sign;
    real *logabs;
    block_set batch;
} gedet_problem;

/* A block of `inverse` may be the same memory as that of `a`. det and info may be NULL. */
typedef struct {
    extent n;
    matrix_operand a, inverse;
    scalar *det;
    int *info;
    block_set batch;
} geinvdet_problem;

typedef struct {
    extent n;
    matrix_operand a;
    real *rcond;
    block_set batch;
} gecond_problem;

SHOAL_SHARED_CODE gedet_problem gedet_within(const geinvdet_problem *both) {
    const gedet_problem part = {both->n, both->a, both->det, NULL, NULL, both->batch};
    return part;
}

SHOAL_SHARED_CODE geinv_problem geinv_within(const geinvdet_problem *both) {
    const geinv_problem part = {both->n, both->a, both->inverse, both->info, both->batch};
    return part;
}

SHOAL_INTERNAL shoal_status TYPED(gedet_host)(const routine_call *call, const gedet_problem *problem,
                                              const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(gedet_cuda)(const routine_call *call, const gedet_problem *problem,
                                              const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(geinvdet_host)(const routine_call *call, const geinvdet_problem *problem,
                                                 const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(geinvdet_cuda)(const routine_call *call, const geinvdet_problem *problem,
                                                 const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(gecond_host)(const routine_call *call, const gecond_problem *problem,
                                               const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(gecond_cuda)(const routine_call *call, const gecond_problem *problem,
                                               const size_rules *rules);

#endif
