/* What the ratios are made of. */
#ifndef REFERENCE_NORMS_H
#define REFERENCE_NORMS_H

#include "reference/scalar.h"

#include <stdbool.h>
#include <tgmath.h>

/* The range of long double keeps norms and their products from overflowing. */
typedef long double wide;

/* Unlike fmax, it lets no NaN slip by. */
static inline wide worse(wide a, wide b) {
    return isnan(a) || isnan(b) ? (wide)INFINITY : a > b ? a : b;
}

/* The squares cannot overflow here, so this needs none of the care that makes hypot slow. */
static inline wide modulus(scalar value) {
    const wide re = creal(value), im = cimag(value);
    return im == 0 ? fabs(re) : sqrt(re * re + im * im);
}

static inline double quotient(wide error, wide allowance) {
    return error == 0 && isfinite(allowance)
               ? 0
               : (double)worse(isfinite(allowance) ? error / allowance : (wide)NAN, 0);
}

static inline wide one_norm(int rows, int columns, const scalar *a, bool transposed) {
    wide norm = 0;
    for (int j = 0; j < columns; j++) {
        wide sum = 0;
        for (int i = 0; i < rows; i++)
            sum += modulus(transposed ? a[packed_index(columns, j, i)] : a[packed_index(rows, i, j)]);
        norm = worse(norm, sum);
    }
    return norm;
}

#endif
