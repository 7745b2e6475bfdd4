/* A checked batch of QR factorisations, as the front end hands it to a back end. */
#ifndef SHOAL_GEQRF_GEQRF_H
#define SHOAL_GEQRF_GEQRF_H

#include "core/call.h"
#include "core/operand.h"
#include "core/precision.h"

/* The batch and the bounds of m and n are positive. */
typedef struct {
    extent m, n;
    matrix_operand a;
    block_starts tau;
    block_set batch;
} geqrf_problem;

/* A column's plain sum of squares can be trusted from the reciprocal of this up to this. */
SHOAL_SHARED_CODE real largest_trusted_square(void) {
    return (real)(sizeof(real) == sizeof(float) ? 0x1p100 : 0x1p900);
}

/* The power of two by which to scale a column whose plain sum of squares is `square`: 1 where that sum can be
 * trusted, else one after which no square that matters overflows or underflows. */
SHOAL_SHARED_CODE real column_rescaling(real square) {
    const bool is_single = sizeof(real) == sizeof(float);
    if (square < 1 / largest_trusted_square())
        return (real)(is_single ? 0x1p100 : 0x1p600);
    return square > largest_trusted_square() ? (real)(is_single ? 0x1p-90 : 0x1p-600) : 1;
}

SHOAL_INTERNAL shoal_status TYPED(geqrf_host)(const routine_call *call, const geqrf_problem *problem);
SHOAL_INTERNAL shoal_status TYPED(geqrf_cuda)(const routine_call *call, const geqrf_problem *problem);

#endif
