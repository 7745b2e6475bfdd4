/* The largest blocks that go in lanes. The Jacobi methods do several times the work of a reduction, so the
 * limit follows the number of lanes. These were measured on an AMD EPYC (Zen 5). */
#ifndef SHOAL_EIGEN_HOST_TUNING_H
#define SHOAL_EIGEN_HOST_TUNING_H

#include "host/vector.h"

enum {
    REAL_JACOBI_IN_LANES = LANES == 2   ? 8
                           : LANES == 4 ? 20
                                        : 32,
    COMPLEX_JACOBI_IN_LANES = LANES == 2   ? 6
                              : LANES == 4 ? 12
                                           : 20,
    /* The order of a square, and the root of the entries of any block. Any value up to 32 is correct. */
    JACOBI_IN_LANES = IS_COMPLEX ? COMPLEX_JACOBI_IN_LANES : REAL_JACOBI_IN_LANES,
    /* The longer side. Above 64, a fourth power could overflow in single precision. */
    JACOBI_ROWS_IN_LANES = 64
};

#endif
