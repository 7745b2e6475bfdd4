/* Checked batches of LU factorisations and solves, as the front ends hand them to a back end. */
#ifndef SHOAL_GETRF_GETRF_H
#define SHOAL_GETRF_GETRF_H

#include "core/call.h"
#include "core/operand.h"
#include "core/precision.h"

/* The batch is positive. Empty blocks get here too, for their info. pivots.base and info may be NULL. */
typedef struct {
    extent m, n;
    matrix_operand a;
    block_starts pivots;
    int *info;
    block_set batch;
} getrf_problem;

/* The batch and the bounds of n and nrhs are positive. pivots.base may be NULL. */
typedef struct {
    shoal_trans trans;
    extent n, nrhs;
    matrix_operand a;
    block_starts pivots;
    matrix_operand b;
    block_set batch;
} getrs_problem;

/* A block's pivots, or NULL where there is no pivoting. */
SHOAL_SHARED_CODE int *pivots_at(block_starts pivots, int64_t block) {
    return pivots.base ? (int *)pivots.base + block * pivots.stride : NULL;
}

SHOAL_INTERNAL shoal_status TYPED(getrf_host)(const routine_call *call, const getrf_problem *problem);
SHOAL_INTERNAL shoal_status TYPED(getrf_cuda)(const routine_call *call, const getrf_problem *problem);
SHOAL_INTERNAL shoal_status TYPED(getrs_host)(const routine_call *call, const getrs_problem *problem);
SHOAL_INTERNAL shoal_status TYPED(getrs_cuda)(const routine_call *call, const getrs_problem *problem);

#endif
