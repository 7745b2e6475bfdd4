/* A checked batch of products, as the front end hands it to a back end. */
#ifndef SHOAL_GEMM_GEMM_H
#define SHOAL_GEMM_GEMM_H

#include "core/call.h"
#include "core/operand.h"
#include "core/precision.h"

/* The batch and the bounds of m and n are positive. Where A and B must not be read, k and alpha are 0. */
typedef struct {
    shoal_trans transa, transb;
    extent m, n, k;
    any_scalar alpha;
    matrix_operand a, b;
    any_scalar beta;
    matrix_operand c;
    int64_t batch;
} gemm_problem;

SHOAL_INTERNAL shoal_status TYPED(gemm_host)(const routine_call *call, const gemm_problem *problem);
SHOAL_INTERNAL shoal_status TYPED(gemm_cuda)(const routine_call *call, const gemm_problem *problem);

#endif
