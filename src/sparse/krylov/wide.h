/* A solver's scalars and sums, which are complex doubles in every precision. */
#ifndef SHOAL_SPARSE_KRYLOV_WIDE_H
#define SHOAL_SPARSE_KRYLOV_WIDE_H

#include "sparse/results.h"

PORTABLE wide wide_of(double re, double im) {
    const wide value = {re, im};
    return value;
}

PORTABLE wide plus(wide a, wide b) {
    return wide_of(a.re + b.re, a.im + b.im);
}

PORTABLE wide scaled(wide a, double factor) {
    return wide_of(a.re * factor, a.im * factor);
}

PORTABLE wide product_of(wide a, wide b) {
    return wide_of(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

PORTABLE wide conjugated(wide a) {
    return wide_of(a.re, -a.im);
}

PORTABLE double modulus(wide a) {
    return IS_COMPLEX ? hypot(a.re, a.im) : fabs(a.re);
}

PORTABLE wide ratio(wide a, wide b) {
    const double size = modulus(b);
    const wide turned = product_of(a, wide_of(b.re / size, -b.im / size));
    return wide_of(turned.re / size, turned.im / size);
}

PORTABLE wide widened(scalar value, double factor) {
    return wide_of(real_part(value) * factor, IS_COMPLEX ? imaginary_part(value) * factor : 0);
}

PORTABLE double real_dot(scalar a, wide b) {
    const double re = real_part(a) * b.re;
    return IS_COMPLEX ? re + imaginary_part(a) * b.im : re;
}

/* A dot product's second vector. The square of a row's factor could be out of range, so it is applied twice.
 */
PORTABLE wide weighted(scalar value, double factor) {
    return scaled(widened(value, factor), factor);
}

/* A dot product takes two sums. */
PORTABLE void add_dot(double *sums, scalar a, wide b) {
    sums[0] += real_dot(a, b);
    if (IS_COMPLEX)
        sums[1] += real_part(a) * b.im - imaginary_part(a) * b.re;
}

PORTABLE double scaled_square(scalar value, double scale) {
    const wide product = widened(value, scale);
    return IS_COMPLEX ? product.re * product.re + product.im * product.im : product.re * product.re;
}

#endif
