/* Checked batches of triangular solves, as the front ends hand them to a back end. `rules` is NULL for fixed
 * sizes, and the batch and the bounds are then positive. */
#ifndef SHOAL_TRSV_TRSV_H
#define SHOAL_TRSV_TRSV_H

#include "core/call.h"
#include "core/precision.h"
#include "core/size_rules.h"

typedef struct {
    shoal_uplo uplo;
    shoal_trans trans;
    shoal_diag diag;
    extent n;
    matrix_operand a;
    vector_operand x;
    block_set batch;
} trsv_problem;

/* A solve on the right is one on the left, of the transposes. So sizes are given as the triangle's order and
 * the number of right-hand sides, which are B's columns or its rows. */
typedef struct {
    shoal_side side;
    shoal_uplo uplo;
    shoal_trans trans;
    shoal_diag diag;
    extent order, right_sides;
    any_scalar alpha;
    matrix_operand a, b;
    block_set batch;
} trsm_problem;

typedef trsm_problem trmm_problem;

/* Whether op(A) is a lower triangle. */
SHOAL_SHARED_CODE bool solves_forwards(shoal_uplo uplo, shoal_trans trans) {
    return (uplo == SHOAL_LOWER) == (trans == SHOAL_NO_TRANS);
}

SHOAL_INTERNAL shoal_status TYPED(trsv_host)(const routine_call *call, const trsv_problem *problem,
                                             const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(trsv_cuda)(const routine_call *call, const trsv_problem *problem,
                                             const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(trsm_host)(const routine_call *call, const trsm_problem *problem,
                                             const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(trsm_cuda)(const routine_call *call, const trsm_problem *problem,
                                             const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(trmm_host)(const routine_call *call, const trmm_problem *problem,
                                             const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(trmm_cuda)(const routine_call *call, const trmm_problem *problem,
                                             const size_rules *rules);

#endif
