/* Checked batches of LU factorisations, solves and inverses, as the front ends hand them to a back end. The
 * batch is positive. `rules` is NULL for fixed sizes; empty blocks then get here too, for their info, with
 * every size 0 and untouched operands. With rules, judging a block writes the info of an empty or bad one. */
#ifndef SHOAL_GETRF_GETRF_H
#define SHOAL_GETRF_GETRF_H

#include "core/call.h"
#include "core/precision.h"
#include "core/size_rules.h"

/* pivots.base and info may be NULL. */
typedef struct {
    extent m, n;
    matrix_operand a;
    block_starts pivots;
    int *info;
    block_set batch;
} getrf_problem;

/* The bounds of n and k are positive. pivots.base and info may be NULL. */
typedef struct {
    extent n, k;
    matrix_operand a;
    block_starts pivots;
    int *info;
    block_set batch;
} geschur_problem;

/* Where a back end tells of a pivot that getrf cannot have made. */
typedef struct {
    const char *routine;
    bad_block *slot;
    int64_t first_block; /* the call's */
} pivot_report;

/* The bounds of n and nrhs are positive. pivots.base may be NULL. */
typedef struct {
    shoal_trans trans;
    extent n, nrhs;
    matrix_operand a;
    block_starts pivots;
    matrix_operand b;
    block_set batch;
    pivot_report report;  /* the back end fills it in */
    const int *is_solved; /* for gesv on a GPU, or NULL: blocks that are to be left as they are */
} getrs_problem;

/* pivots.base and info may be NULL. A block whose nrhs is 0 is still factored; where that is the bound, b is
 * untouched. */
typedef struct {
    extent n, nrhs;
    matrix_operand a;
    block_starts pivots;
    matrix_operand b;
    int *info;
    block_set batch;
} gesv_problem;

/* A block of `inverse` may be the same memory as that of `a`. info may be NULL. */
typedef struct {
    extent n;
    matrix_operand a, inverse;
    int *info;
    block_set batch;
} geinv_problem;

/* A block's pivots, or NULL where the call has none. */
SHOAL_SHARED_CODE int *pivots_at(block_starts pivots, int64_t block) {
    return pivots.base ? (int *)pivots.base + block * pivots.stride : NULL;
}

/* Step k, from 0, takes its pivot from row k or below. Pivots that count from 0 break this at the last step.
 */
SHOAL_SHARED_CODE bool is_bad_pivot(int pivot, int k, int rows) {
    return pivot <= k || pivot > rows;
}

/* Its is_set is 0 if there is none. */
SHOAL_SHARED_CODE bad_block first_bad_pivot(const char *routine, int64_t block, const int *pivots, int n) {
    int k = 0;
    while (k < n && !is_bad_pivot(pivots[k], k, n))
        k++;
    bad_block bad;
    bad.is_set = k < n, bad.block = block, bad.routine = routine, bad.argument = "ipiv";
    bad.value = k < n ? pivots[k] : 0, bad.lowest = k + 1, bad.highest = n;
    bad.is_pivot = true, bad.is_past_limit = false;
    return bad;
}

SHOAL_INTERNAL shoal_status TYPED(getrf_host)(const routine_call *call, const getrf_problem *problem,
                                              const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(getrf_cuda)(const routine_call *call, const getrf_problem *problem,
                                              const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(getrs_host)(const routine_call *call, const getrs_problem *problem,
                                              const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(getrs_cuda)(const routine_call *call, const getrs_problem *problem,
                                              const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(gesv_host)(const routine_call *call, const gesv_problem *problem,
                                             const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(gesv_cuda)(const routine_call *call, const gesv_problem *problem,
                                             const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(geinv_host)(const routine_call *call, const geinv_problem *problem,
                                              const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(geinv_cuda)(const routine_call *call, const geinv_problem *problem,
                                              const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(geschur_host)(const routine_call *call, const geschur_problem *problem,
                                                const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(geschur_cuda)(const routine_call *call, const geschur_problem *problem,
                                                const size_rules *rules);

#endif
