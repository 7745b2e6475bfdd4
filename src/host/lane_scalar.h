/* A scalar in each vector lane, and the operations in which real and complex ones differ. */
#ifndef SHOAL_HOST_LANE_SCALAR_H
#define SHOAL_HOST_LANE_SCALAR_H

#include "host/vector.h"

#if defined(SHOAL_PRECISION_S) || defined(SHOAL_PRECISION_D)

typedef vector lanes;

static inline lanes from_parts(vector re, vector im) {
    (void)im;
    return re;
}

static inline vector real_parts(lanes value) {
    return value;
}

static inline vector imaginary_parts(lanes value) {
    (void)value;
    return broadcast(0);
}

static inline lanes times(lanes first, lanes second) {
    return first * second;
}

static inline lanes minus_product(lanes from, lanes first, lanes second) {
    return from - first * second;
}

static inline lanes quotient(lanes dividend, lanes divisor) {
    return dividend / divisor;
}

#else

typedef struct {
    vector re, im;
} lanes;

static inline lanes from_parts(vector re, vector im) {
    return (lanes){re, im};
}

static inline vector real_parts(lanes value) {
    return value.re;
}

static inline vector imaginary_parts(lanes value) {
    return value.im;
}

static inline lanes times(lanes first, lanes second) {
    return (lanes){first.re * second.re - first.im * second.im, first.re * second.im + first.im * second.re};
}

static inline lanes minus_product(lanes from, lanes first, lanes second) {
    return (lanes){from.re - first.re * second.re + first.im * second.im,
                   from.im - first.re * second.im - first.im * second.re};
}

/* Smith's division, which squares nothing. Halving huge operands keeps its sums finite. */
TILE_CODE lanes quotient(lanes dividend, lanes divisor) {
    const vector one = broadcast(1), half = broadcast((real)0.5);
    const integers is_flat = absolute(divisor.re) >= absolute(divisor.im);
    const vector large = either(is_flat, divisor.re, divisor.im),
                 small = either(is_flat, divisor.im, divisor.re);
    const vector size = absolute(large) + absolute(dividend.re) + absolute(dividend.im);
    const vector scale = either(size > REAL_MAX / 2, half, one);
    const vector ratio = small / large, length = large * scale + small * scale * ratio;
    const vector re = either(is_flat, one, ratio) * scale, im = either(is_flat, ratio, one) * scale;
    return (lanes){(dividend.re * re + dividend.im * im) / length,
                   (dividend.im * re - dividend.re * im) / length};
}

#endif

static inline lanes in_every_lane(scalar value) {
    return from_parts(broadcast(real_part(value)), broadcast(imaginary_part(value)));
}

static inline lanes conjugate(lanes value) {
    return from_parts(real_parts(value), -imaginary_parts(value));
}

static inline lanes real_lanes(vector re) {
    return from_parts(re, broadcast(0));
}

static inline lanes times_real(lanes value, vector factor) {
    return from_parts(real_parts(value) * factor, imaginary_parts(value) * factor);
}

static inline lanes negated(lanes value) {
    return from_parts(-real_parts(value), -imaginary_parts(value));
}

static inline lanes minus(lanes first, lanes second) {
    return from_parts(real_parts(first) - real_parts(second),
                      imaginary_parts(first) - imaginary_parts(second));
}

static inline lanes either_lanes(integers condition, lanes if_so, lanes if_not) {
    return from_parts(either(condition, real_parts(if_so), real_parts(if_not)),
                      either(condition, imaginary_parts(if_so), imaginary_parts(if_not)));
}

/* |re| + |im|, by which LAPACK compares pivots. */
static inline vector magnitudes(lanes value) {
    return IS_COMPLEX ? absolute(real_parts(value)) + absolute(imaginary_parts(value))
                      : absolute(real_parts(value));
}

static inline vector squared_moduli(lanes value) {
    const vector square = real_parts(value) * real_parts(value);
    return IS_COMPLEX ? square + imaginary_parts(value) * imaginary_parts(value) : square;
}

/* A NaN is not. */
static inline integers is_between(vector value, real lowest, real highest) {
    return (value >= lowest) & (value <= highest);
}

#endif
