/* An inverse's entries in each storage format. The 16-bit one is bfloat16: inverses in physical units seldom
 * fit the range of IEEE's half precision. */
#ifndef SHOAL_SPARSE_JACOBI_FORMATS_H
#define SHOAL_SPARSE_JACOBI_FORMATS_H

#include "sparse/jacobi/layout.h"
#include "sparse/short_reals.h"

PORTABLE real load_real(const void *block, int index, storage_format format) {
    if (format == STORED_IN_FULL)
        return ((const real *)block)[index];
    if (format == STORED_AS_FLOAT)
        return ((const float *)block)[index];
    return from_bfloat16(((const uint16_t *)block)[index]);
}

PORTABLE scalar load_entry(const void *block, int index, storage_format format) {
    if (IS_COMPLEX)
        return scalar_of(load_real(block, 2 * index, format), load_real(block, 2 * index + 1, format));
    return scalar_of(load_real(block, index, format), 0);
}

PORTABLE void store_real(void *block, int index, storage_format format, real value) {
    if (format == STORED_IN_FULL)
        ((real *)block)[index] = value;
    else if (format == STORED_AS_FLOAT)
        ((float *)block)[index] = (float)value;
    else
        ((uint16_t *)block)[index] = to_bfloat16((float)value);
}

PORTABLE void store_entry(void *block, int index, storage_format format, scalar value) {
    store_real(block, IS_COMPLEX ? 2 * index : index, format, real_part(value));
    if (IS_COMPLEX)
        store_real(block, 2 * index + 1, format, imaginary_part(value));
}

/* Rounding the inverse to a unit roundoff u changes inverse * block by at most u * condition, in the norm of
 * both. Within the range, nothing overflows and what underflows is far below that. */
PORTABLE storage_format shortest_format(double condition, double inverse_norm, double tolerance) {
    if (tolerance == 0 || !(inverse_norm >= 0x1p-100 && inverse_norm <= 0x1p127))
        return STORED_IN_FULL;
    if (condition * 0x1p-8 <= tolerance)
        return STORED_AS_BFLOAT16;
    return sizeof(real) > sizeof(float) && condition * 0x1p-24 <= tolerance ? STORED_AS_FLOAT
                                                                            : STORED_IN_FULL;
}

#endif
