/* The scalar operations in which real and complex host code differ. */
#ifndef SHOAL_HOST_SCALAR_H
#define SHOAL_HOST_SCALAR_H

#include "core/operand.h"
#include "core/precision.h"

#include <string.h>
#include <tgmath.h>

enum { IS_COMPLEX = sizeof(scalar) != sizeof(real) };

static inline real real_part(scalar value) {
    return (real)value;
}

static inline real imaginary_part(scalar value) {
    return IS_COMPLEX ? (real)cimag(value) : 0;
}

static inline scalar conjugate_if(bool conjugate, scalar value) {
    return IS_COMPLEX && conjugate ? (scalar)conj(value) : value;
}

/* |re| + |im|, by which LAPACK compares pivots. */
static inline real magnitude(scalar value) {
    return IS_COMPLEX ? fabs(real_part(value)) + fabs(imaginary_part(value)) : fabs(real_part(value));
}

static inline real squared_modulus(scalar value) {
    return real_part(conjugate_if(true, value) * value);
}

static inline bool is_nan(real value) {
    return isnan(value);
}

static inline bool is_finite(scalar value) {
    return isfinite(real_part(value)) && isfinite(imaginary_part(value));
}

static inline scalar unpack_scalar(any_scalar packed) {
    scalar value;
    memcpy(&value, &packed, sizeof value);
    return value;
}

#endif
