/* Checked batches of band matrices, as the front ends hand them to a back end. The batch and the bounds of m
 * and n are positive. `rules` is NULL unless sizes vary. */
#ifndef SHOAL_BANDED_BANDED_H
#define SHOAL_BANDED_BANDED_H

#include "getrf/getrf.h"

/* In a solve, m is n. A gbsv without right-hand sides has an untouched b. */
typedef struct {
    shoal_trans trans;
    extent m, n, kl, ku, nrhs;
    matrix_operand ab;
    block_starts pivots;
    matrix_operand b;
    int *info;
    block_set batch;
    pivot_report report; /* the back end of gbtrs fills it in */
} band_problem;

typedef band_problem gbtrf_problem, gbtrs_problem, gbsv_problem;

SHOAL_INTERNAL shoal_status TYPED(gbtrf_host)(const routine_call *call, const band_problem *problem,
                                              const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(gbtrf_cuda)(const routine_call *call, const band_problem *problem,
                                              const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(gbtrs_host)(const routine_call *call, const band_problem *problem,
                                              const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(gbtrs_cuda)(const routine_call *call, const band_problem *problem,
                                              const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(gbsv_host)(const routine_call *call, const band_problem *problem,
                                             const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(gbsv_cuda)(const routine_call *call, const band_problem *problem,
                                             const size_rules *rules);

#endif
