/* The steps that fill a converted matrix's slots from the values that it was made from. */
#ifndef SHOAL_SPARSE_MATRIX_VALUE_STEPS_H
#define SHOAL_SPARSE_MATRIX_VALUE_STEPS_H

#include "sparse/matrix/tile_values.h"
#include "sparse/matrix/value_copy.h"
#include "sparse/steps.h"

PORTABLE scalar value_of_slot(const value_copy *copy, int64_t slot) {
    const scalar *source = (const scalar *)copy->source;
    int index = copy->origin[slot];
    if (index == PADDING)
        return scalar_of(0, 0);
    scalar sum = source[index];
    while (copy->next_duplicate && (index = copy->next_duplicate[index]) != PADDING)
        sum = sum + source[index];
    return conjugate_if(copy->conjugates, sum);
}

STEP_CODE void copy_values_at(const value_copy *copy, int64_t slot) {
    ((scalar *)copy->values)[slot] = value_of_slot(copy, slot);
}

typedef struct {
    value_copy copy;
    tiled_view matrix;
    void *scales;
} short_copy;

/* A power of two brings the row's largest part below 2^15, which every storage holds. Were the largest just
 * below overflow, rounding it up would overflow, so there it is that part itself that is brought to 2^14. */
PORTABLE real scale_for(real largest) {
    const int lowest = sizeof(real) == sizeof(float) ? FLT_MIN_EXP : DBL_MIN_EXP;
    const int exponent = largest > 0 ? ilogb(largest) - 14 : 0;
    return isfinite(largest * 2) ? ldexp((real)1, exponent > lowest ? exponent : lowest)
                                 : largest * (real)0x1p-14;
}

/* A row with a value that is not finite has the scale NaN. */
STEP_CODE void shorten_values_at(const short_copy *to, int64_t place) {
    const tiled_view *matrix = &to->matrix;
    const int band = (int)place / matrix->height, position = (int)place % matrix->height;
    const int64_t first = (int64_t)matrix->band_start[band] * TILE_WIDTH,
                  end = (int64_t)matrix->band_start[band + 1] * TILE_WIDTH;
    real largest = 0, inverse = 0;
    bool all_are_finite = true;
    for (int pass = 0; pass < 2; pass++) {
        for (int64_t k = first; k < end; k++) {
            const int64_t slot = slot_in_tile(matrix, k / TILE_WIDTH, position, (int)(k % TILE_WIDTH));
            const scalar value = value_of_slot(&to->copy, slot);
            for (int part = 0; part < 1 + IS_COMPLEX; part++) {
                const real own = part ? imaginary_part(value) : real_part(value);
                all_are_finite = all_are_finite && isfinite(own);
                largest = fabs(own) > largest ? fabs(own) : largest;
                if (pass == 1)
                    put_stored_real(to->copy.values, matrix->storage, slot * (1 + IS_COMPLEX) + part,
                                    all_are_finite ? own * inverse : 0);
            }
        }
        const real scale = all_are_finite ? scale_for(largest) : (real)NAN;
        ((real *)to->scales)[place] = scale;
        inverse = 1 / scale;
    }
}

DEFINE_STEP(copy_values, value_copy)
DEFINE_STEP(shorten_values, short_copy)

#endif
