/* Bischof's incremental estimate of a triangle's least singular value. It is C too, for the host back end.
 *
 * For the leading triangle R so far there is a unit vector y with |R^H y| = least. The next column has the
 * diagonal entry g and, above that, a part whose adjoint times y is d. The new y is the old one times `keep`,
 * followed by `last` times the sign of -d / g. */
#ifndef SHOAL_DEVICE_DETAIL_LEAST_SINGULAR_VALUE_H
#define SHOAL_DEVICE_DETAIL_LEAST_SINGULAR_VALUE_H

#ifdef __cplusplus
#include <shoal/device/detail/hardware.cuh>
#define SHOAL_C_OR_DEVICE SHOAL_DEVICE
#else
#include <math.h>
#define SHOAL_C_OR_DEVICE static inline
#endif

typedef struct {
    double least, keep, last;
} shoal_singular_estimate;

/* Takes |g| and |d|, and a positive `least`. The best y comes from the larger eigenvalue of a 2 x 2 matrix.
 */
SHOAL_C_OR_DEVICE shoal_singular_estimate shoal_extend_estimate(double least, double diagonal, double dot) {
    const double unit = fmax(least, fmax(diagonal, dot)), s = least / unit, g = diagonal / unit,
                 d = dot / unit;
    const double half_gap = (g * g + d * d - s * s) / 2, coupling = s * d;
    const double spread = fabs(half_gap) + sqrt(half_gap * half_gap + coupling * coupling);
    const double major = spread > 0 ? spread : 1, of_old = half_gap >= 0 ? 1 : coupling / major,
                 of_new = half_gap >= 0 ? coupling / major : 1;
    const double keep = of_old * g, last = of_new * s + of_old * d, length = sqrt(keep * keep + last * last);
    const shoal_singular_estimate next = {least * g * sqrt(of_old * of_old + of_new * of_new) / length,
                                          keep / length, last / length};
    return next;
}

#endif
