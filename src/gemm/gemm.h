/* Checked batches of products, as the front ends hand them to a back end. `rules` is NULL for fixed sizes,
 * and the batch and the bounds of m and n are then positive. It is NULL too where a blocked algorithm
 * calls gemm_cuda on parts of blocks that it has judged already. */
#ifndef SHOAL_GEMM_GEMM_H
#define SHOAL_GEMM_GEMM_H

#include "core/call.h"
#include "core/precision.h"
#include "core/size_rules.h"

/* Where A and B must not be read, k and alpha are 0. */
typedef struct {
    shoal_trans transa, transb;
    extent m, n, k;
    any_scalar alpha;
    matrix_operand a, b;
    any_scalar beta;
    matrix_operand c;
    block_set batch;
    bool is_step; /* of a blocked algorithm */
} gemm_problem;

/* op(A) is outputs x terms. Where A and x must not be read, terms and alpha are 0. */
typedef struct {
    shoal_trans trans;
    extent outputs, terms;
    any_scalar alpha;
    matrix_operand a;
    vector_operand x;
    any_scalar beta;
    vector_operand y;
    block_set batch;
} gemv_problem;

/* alpha and beta are real. Where A must not be read, k and alpha are 0. */
typedef struct {
    shoal_uplo uplo;
    shoal_trans trans;
    extent n, k;
    any_scalar alpha;
    matrix_operand a;
    any_scalar beta;
    matrix_operand c;
    block_set batch;
} syrk_problem;

SHOAL_INTERNAL shoal_status TYPED(gemm_host)(const routine_call *call, const gemm_problem *problem,
                                             const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(gemm_cuda)(const routine_call *call, const gemm_problem *problem,
                                             const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(gemv_host)(const routine_call *call, const gemv_problem *problem,
                                             const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(gemv_cuda)(const routine_call *call, const gemv_problem *problem,
                                             const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(syrk_host)(const routine_call *call, const syrk_problem *problem,
                                             const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(syrk_cuda)(const routine_call *call, const syrk_problem *problem,
                                             const size_rules *rules);

#endif
