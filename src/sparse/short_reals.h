/* Finite reals in 16 bits. Floats are rounded to the nearest, and ties to even. */
#ifndef SHOAL_SPARSE_SHORT_REALS_H
#define SHOAL_SPARSE_SHORT_REALS_H

#include "common/portable.h"

PORTABLE uint32_t bits_of(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

PORTABLE float float_with(uint32_t bits) {
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

PORTABLE uint32_t rounded_off(uint32_t bits, int dropped) {
    return (bits + (UINT32_C(1) << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
}

PORTABLE uint16_t to_bfloat16(float value) {
    return (uint16_t)rounded_off(bits_of(value), 16);
}

PORTABLE float from_bfloat16(uint16_t bits) {
    return float_with((uint32_t)bits << 16);
}

/* With this factor a half has the bits of a float, three places further up. That holds for subnormals too. */
#define HALF_OVER_FLOAT 0x1p112F

/* For a magnitude up to 2^15. */
PORTABLE uint16_t to_half(float value) {
    const uint32_t bits = bits_of(value / HALF_OVER_FLOAT);
    return (uint16_t)((bits >> 16 & 0x8000) | rounded_off(bits & 0x7fffffff, 13));
}

/* A half or a bfloat16 in the upper 16 bits of a word, without a branch on which it is. */
typedef struct {
    int shift;
    uint32_t mask;
    float factor;
} short_decoder;

PORTABLE short_decoder decoder_for(bool is_half) {
    const short_decoder decoder = {is_half ? 3 : 0, is_half ? 0x8fffe000 : 0xffff0000,
                                   is_half ? HALF_OVER_FLOAT : 1};
    return decoder;
}

PORTABLE float decoded(short_decoder decoder, uint32_t word) {
    return float_with((uint32_t)((int32_t)word >> decoder.shift) & decoder.mask) * decoder.factor;
}

#endif
