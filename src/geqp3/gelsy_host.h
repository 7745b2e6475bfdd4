/* What gelsy's versions for one block and for lanes share. */
#ifndef SHOAL_GEQP3_GELSY_HOST_H
#define SHOAL_GEQP3_GELSY_HOST_H

#include "common/portable.h"
#include "geqp3/geqp3.h"
#include "host/view.h"

static inline real tolerance_for(const gelsy_problem *problem, int m, int n) {
    const real asked = real_part(unpack_scalar(problem->tolerance));
    return asked < 0 ? (real)larger(m, n) * (real)REAL_EPSILON : asked;
}

#endif
