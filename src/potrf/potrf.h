/* Checked batches of Cholesky factorisations, solves and inverses, as the front ends hand them to a back end.
 * The batch is positive. `rules` is NULL for fixed sizes, and the bound of n is then positive. With rules,
 * judging a block writes the info of an empty or bad one. Any info may be NULL. */
#ifndef SHOAL_POTRF_POTRF_H
#define SHOAL_POTRF_POTRF_H

#include "core/call.h"
#include "core/precision.h"
#include "core/size_rules.h"

/* The bound of k is positive, and a block whose own k is 0 is empty. */
typedef struct {
    shoal_uplo uplo;
    extent n, k;
    matrix_operand a;
    int *info;
    block_set batch;
} poschur_problem;

/* Its front end sets k to n, and hands it to the back ends of poschur. */
typedef poschur_problem potrf_problem;

/* The bound of nrhs is positive. A block whose own nrhs is 0 is still factored. */
typedef struct {
    shoal_uplo uplo;
    extent n, nrhs;
    matrix_operand a, b;
    int *info;
    block_set batch;
} posv_problem;

/* It has no info. */
typedef posv_problem potrs_problem;

/* A block of `inverse` may be the same memory as that of `a`. */
typedef struct {
    shoal_uplo uplo;
    extent n;
    matrix_operand a, inverse;
    int *info;
    block_set batch;
} poinv_problem;

SHOAL_INTERNAL shoal_status TYPED(poschur_host)(const routine_call *call, const poschur_problem *problem,
                                                const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(poschur_cuda)(const routine_call *call, const poschur_problem *problem,
                                                const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(potrs_host)(const routine_call *call, const potrs_problem *problem,
                                              const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(potrs_cuda)(const routine_call *call, const potrs_problem *problem,
                                              const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(posv_host)(const routine_call *call, const posv_problem *problem,
                                             const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(posv_cuda)(const routine_call *call, const posv_problem *problem,
                                             const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(poinv_host)(const routine_call *call, const poinv_problem *problem,
                                              const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(poinv_cuda)(const routine_call *call, const poinv_problem *problem,
                                              const size_rules *rules);

#endif
