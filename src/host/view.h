/* One block as a host algorithm sees it. A transpose is two swapped steps, and a reversal two negated ones.
 */
#ifndef SHOAL_HOST_VIEW_H
#define SHOAL_HOST_VIEW_H

#include "host/scalar.h"

#include <shoal/types.h>

typedef struct {
    scalar *data;
    int rows, columns;
    int64_t row_step, column_step;
    bool conjugated; /* honoured by value_at */
} matrix_view;

typedef struct {
    scalar *data;
    int64_t step;
} vector_view;

/* op(block), which is rows x columns. */
static inline matrix_view matrix_at(matrix_operand operand, int64_t block, shoal_trans op, int rows,
                                    int columns) {
    const int64_t ld = extent_at(operand.ld, block);
    const bool plain = op == SHOAL_NO_TRANS;
    return (matrix_view){block_start(operand.starts, block, sizeof(scalar)),
                         rows,
                         columns,
                         plain ? 1 : ld,
                         plain ? ld : 1,
                         op == SHOAL_CONJ_TRANS};
}

static inline vector_view vector_at(vector_operand operand, int64_t block, int length) {
    scalar *start = block_start(operand.starts, block, sizeof(scalar));
    return (vector_view){start + first_element_offset(operand.increment, length), operand.increment};
}

static inline scalar *entry(matrix_view matrix, int row, int column) {
    return matrix.data + row * matrix.row_step + column * matrix.column_step;
}

static inline scalar value_at(matrix_view matrix, int row, int column) {
    return conjugate_if(matrix.conjugated, *entry(matrix, row, column));
}

static inline scalar *element(vector_view vector, int index) {
    return vector.data + index * vector.step;
}

static inline vector_view column_of(matrix_view matrix, int column) {
    return (vector_view){entry(matrix, 0, column), matrix.row_step};
}

static inline matrix_view transposed(matrix_view matrix) {
    return (matrix_view){matrix.data,        matrix.columns,  matrix.rows,
                         matrix.column_step, matrix.row_step, matrix.conjugated};
}

static inline matrix_view conjugated(matrix_view matrix) {
    matrix.conjugated = !matrix.conjugated;
    return matrix;
}

/* The rows x columns entries from (row, column) on. */
static inline matrix_view part_of(matrix_view matrix, int row, int column, int rows, int columns) {
    return (matrix_view){entry(matrix, row, column), rows, columns, matrix.row_step, matrix.column_step,
                         matrix.conjugated};
}

static inline matrix_view corner_from(matrix_view matrix, int row, int column) {
    return part_of(matrix, row, column, matrix.rows - row, matrix.columns - column);
}

static inline matrix_view packed_matrix(scalar *data, int rows, int columns) {
    return (matrix_view){data, rows, columns, 1, rows, false};
}

static inline matrix_view as_column(vector_view vector, int length) {
    return (matrix_view){vector.data, length, 1, vector.step, 0, false};
}

static inline matrix_view rows_reversed(matrix_view matrix) {
    matrix.data = entry(matrix, matrix.rows - 1, 0);
    matrix.row_step = -matrix.row_step;
    return matrix;
}

/* An upper triangle read from its last entry is a lower one. */
static inline matrix_view reversed(matrix_view matrix) {
    return transposed(rows_reversed(transposed(rows_reversed(matrix))));
}

static inline void fill_matrix(matrix_view matrix, scalar value) {
    for (int j = 0; j < matrix.columns; j++)
        for (int i = 0; i < matrix.rows; i++)
            *entry(matrix, i, j) = value;
}

static inline int smaller(int first, int second) {
    return first < second ? first : second;
}

static inline int larger(int first, int second) {
    return first > second ? first : second;
}

static inline void swap_scalars(scalar *first, scalar *second) {
    const scalar kept = *first;
    *first = *second;
    *second = kept;
}

#endif
