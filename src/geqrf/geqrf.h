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
    int64_t batch;
} geqrf_problem;

/* The power of two by which to scale a column whose plain sum of squares is `square`: 1 where that sum can be
 * trusted, else one after which no square that matters overflows or underflows. */
SHOAL_SHARED_CODE real column_rescaling(real square) {
    if (sizeof(real) == sizeof(float))
        return (real)(square < (real)0x1p-100 ? 0x1p100 : square > (real)0x1p100 ? 0x1p-90 : 1);
    return (real)(square < 0x1p-900 ? 0x1p600 : square > 0x1p900 ? 0x1p-600 : 1);
}

SHOAL_INTERNAL shoal_status TYPED(geqrf_host)(const routine_call *call, const geqrf_problem *problem);
SHOAL_INTERNAL shoal_status TYPED(geqrf_cuda)(const routine_call *call, const geqrf_problem *problem);

#endif
