/* One random call of a dense or tridiagonal routine, with its operands and its check. */
#ifndef TESTING_CASE_PLAN_H
#define TESTING_CASE_PLAN_H

#include "routines/list.h"

enum { PRECISION_COUNT = 4, VARIANT_COUNT = SHOAL_GTSV_CR_RD + 1 };

/* All that is not here is drawn from test_random. */
typedef struct {
    int routine; /* its place in the list */
    call_form form;
    int precision;  /* 0 to 3, for s, d, c and z */
    int size;       /* the longest side of the largest block */
    bool is_square; /* that block has no shorter side */
    int batch;
    /* gtsv's method. An odd one keeps LU's pivots, puts a triangle or Q on the right, and asks for no
     * vectors. */
    int variant;
    bool has_steps;     /* a STRIDED call is _stepped, if the routine has that form */
    bool has_bad_block; /* the first block of a _vbatched call has a negative n */
    bool is_loose;      /* its bounds are INT32_MAX, where no flat operand must reach them */
} case_plan;

typedef struct drawn_call drawn_call;

typedef struct {
    drawn_call *call;
    shoal_status (*enqueue)(const drawn_call *call, shoal_queue queue);
    /* Judges the results against the oracles. A call that was cut short may leave blocks untouched. */
    void (*check)(drawn_call *call, bool was_cut_short);
} prepared_case;

/* These describe the case, and upload its operands. They follow begin_case. */
prepared_case s_prepare_case(case_plan plan), d_prepare_case(case_plan plan), c_prepare_case(case_plan plan),
    z_prepare_case(case_plan plan);

#endif
