/* The layouts that pad rows. A slot holds one value or one piece of padding, which is zero. */
#ifndef SHOAL_SPARSE_MATRIX_PADDED_H
#define SHOAL_SPARSE_MATRIX_PADDED_H

#include "core/operand.h"

#include <shoal/matrix.h>

enum { ROWS_IN_SLICE = 32, PADDING = -1 };

/* ELL, SELL-P and DIA. The k-th slots of neighbouring rows lie side by side. */
typedef struct {
    int rows, columns;
    int width;              /* the slots of each row, or their mean if there are slices */
    const int *slice_start; /* for SELL-P, the sum of the earlier slices' widths */
    const int *column;      /* of each slot, or PADDING; NULL for DIA */
    const int *offset;      /* for DIA, each diagonal's column less its row */
    const void *values;
} sliced_view;

typedef struct {
    int64_t first, stride;
    int count;
} row_slots;

SHOAL_SHARED_CODE int64_t slices_of(int rows) {
    return ((int64_t)rows + ROWS_IN_SLICE - 1) / ROWS_IN_SLICE;
}

SHOAL_SHARED_CODE row_slots slots_of_row(const sliced_view *matrix, int64_t row) {
    row_slots slots = {row, slices_of(matrix->rows) * ROWS_IN_SLICE, matrix->width};
    if (matrix->slice_start) {
        const int *start = matrix->slice_start + row / ROWS_IN_SLICE;
        slots.first = (int64_t)start[0] * ROWS_IN_SLICE + row % ROWS_IN_SLICE;
        slots.stride = ROWS_IN_SLICE;
        slots.count = start[1] - start[0];
    }
    return slots;
}

/* PADDING where a diagonal leaves the matrix. */
SHOAL_SHARED_CODE int column_on_diagonal(const sliced_view *matrix, int64_t row, int offset) {
    const unsigned column = (unsigned)row + (unsigned)offset;
    return column < (unsigned)matrix->columns ? (int)column : (int)PADDING;
}

enum { TALLEST_BAND = 16, TILE_WIDTH = 8 };

/* The layout for tensor cores. A band is `height` rows, not always neighbours, and a row's place counts
 * through all bands. A tile is a band's values in any TILE_WIDTH columns, row by row. */
typedef struct {
    int bands, height, columns;
    const int *row;        /* of each place, or PADDING */
    const int *band_start; /* counts tiles */
    const int *column;     /* TILE_WIDTH for each tile */
    const void *values;
    shoal_storage storage;
    const void *scales; /* unless storage is full, the real by which each place's values are multiplied */
} tiled_view;

SHOAL_SHARED_CODE int64_t slot_in_tile(const tiled_view *matrix, int64_t tile, int position, int k) {
    return (tile * matrix->height + position) * TILE_WIDTH + k;
}

SHOAL_SHARED_CODE int bytes_in_storage(shoal_storage storage, int real_bytes) {
    return storage == SHOAL_STORE_FULL ? real_bytes : storage == SHOAL_STORE_FLOAT ? 4 : 2;
}

#endif
