/* Reading and writing the values of tiles one at a time, on the host or in a kernel. */
#ifndef SHOAL_SPARSE_MATRIX_TILE_VALUES_H
#define SHOAL_SPARSE_MATRIX_TILE_VALUES_H

#include "sparse/matrix/padded.h"
#include "sparse/short_reals.h"

PORTABLE real stored_real(const tiled_view *matrix, int64_t index) {
    if (matrix->storage == SHOAL_STORE_FULL)
        return ((const real *)matrix->values)[index];
    if (matrix->storage == SHOAL_STORE_FLOAT)
        return ((const float *)matrix->values)[index];
    return decoded(decoder_for(matrix->storage == SHOAL_STORE_HALF),
                   (uint32_t)((const uint16_t *)matrix->values)[index] << 16);
}

PORTABLE void put_stored_real(void *values, shoal_storage storage, int64_t index, real value) {
    if (storage == SHOAL_STORE_FLOAT)
        ((float *)values)[index] = (float)value;
    else
        ((uint16_t *)values)[index] =
            storage == SHOAL_STORE_HALF ? to_half((float)value) : to_bfloat16((float)value);
}

PORTABLE real scale_of_place(const tiled_view *matrix, int64_t place) {
    return matrix->scales ? ((const real *)matrix->scales)[place] : 1;
}

/* In the matrix's own precision and range. Zeros are skipped, so that padding spreads no NaN of x. */
PORTABLE scalar tile_row_product(const tiled_view *matrix, int64_t band, int position, const scalar *x) {
    const real scale = scale_of_place(matrix, band * matrix->height + position);
    scalar sum = scalar_of(0, 0);
    for (int64_t k = (int64_t)matrix->band_start[band] * TILE_WIDTH,
                 end = (int64_t)matrix->band_start[band + 1] * TILE_WIDTH;
         k < end; k++) {
        const int64_t slot = slot_in_tile(matrix, k / TILE_WIDTH, position, (int)(k % TILE_WIDTH));
        const scalar value = scalar_of(stored_real(matrix, IS_COMPLEX ? 2 * slot : slot) * scale,
                                       IS_COMPLEX ? stored_real(matrix, 2 * slot + 1) * scale : 0);
        if (magnitude(value) != 0)
            sum = sum + value * x[matrix->column[k]];
    }
    return sum;
}

#endif
