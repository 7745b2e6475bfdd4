/* A checked batch of triangular solves, as the front end hands it to a back end. */
#ifndef SHOAL_TRSV_TRSV_H
#define SHOAL_TRSV_TRSV_H

#include "core/call.h"
#include "core/operand.h"
#include "core/precision.h"

/* The batch and the bound of n are positive. */
typedef struct {
    shoal_uplo uplo;
    shoal_trans trans;
    shoal_diag diag;
    extent n;
    matrix_operand a;
    vector_operand x;
    int64_t batch;
} trsv_problem;

/* Whether op(A) is a lower triangle. */
SHOAL_SHARED_CODE bool solves_forwards(shoal_uplo uplo, shoal_trans trans) {
    return (uplo == SHOAL_LOWER) == (trans == SHOAL_NO_TRANS);
}

SHOAL_INTERNAL shoal_status TYPED(trsv_host)(const routine_call *call, const trsv_problem *problem);
SHOAL_INTERNAL shoal_status TYPED(trsv_cuda)(const routine_call *call, const trsv_problem *problem);

#endif
