/* Lets one typed source serve as C on the host and as C++ in kernels. Such code uses +, *, unary - and the
 * functions named here. */
#ifndef SHOAL_COMMON_PORTABLE_H
#define SHOAL_COMMON_PORTABLE_H

#include "core/precision.h"

#ifdef __cplusplus
#include <shoal/device/detail/scalar.cuh>

#define PORTABLE static SHOAL_DEVICE
#define PORTABLE_UNROLL SHOAL_UNROLL
#define ROLLED SHOAL_NO_UNROLL

using shoal::conjugate_if;
using shoal::imaginary_part;
using shoal::is_finite;
using shoal::is_nan;
using shoal::magnitude;
using shoal::real_part;
using std::fabs, std::hypot, std::ilogb, std::isfinite, std::ldexp, std::sqrt;

constexpr bool IS_COMPLEX = shoal::is_complex<scalar>;
#else
#include "host/scalar.h"

#define PORTABLE static inline
#define PORTABLE_UNROLL
#define ROLLED
#endif

#define REAL_EPSILON (sizeof(real) == sizeof(float) ? FLT_EPSILON : DBL_EPSILON)

/* A real precision drops the second part. */
PORTABLE scalar scalar_of(real re, real im) {
    const real parts[2] = {re, im};
    scalar value;
    memcpy(&value, parts, sizeof value);
    return value;
}

#endif
