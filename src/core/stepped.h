/* A matrix of a _stepped call, as the host sees it on its way to a back end. */
#ifndef SHOAL_CORE_STEPPED_H
#define SHOAL_CORE_STEPPED_H

#include "core/operand.h"

#include <shoal/types.h>

struct stepped_matrix {
    int64_t row_step, column_step;
    /* What the call touches. The check for overlaps, which is told that, notes it here. */
    int rows, columns;
    shoal_uplo part;
    bool is_touched, is_written;
};

#define STEPS_OF(rows_apart, columns_apart)                                                                  \
    (&(stepped_matrix){.row_step = (rows_apart), .column_step = (columns_apart)})

/* Such a matrix is the transpose of a column-major one, and is not one itself. */
static inline bool is_by_rows(const matrix_operand *matrix) {
    const stepped_matrix *given = matrix->stepped;
    return given && given->column_step == 1 && given->row_step != 1 && given->rows != 1;
}

static inline shoal_uplo opposite_part(shoal_uplo uplo) {
    return uplo == SHOAL_LOWER ? SHOAL_UPPER : uplo == SHOAL_UPPER ? SHOAL_LOWER : uplo;
}

/* After the checks, this makes the operand stand for its transpose. One that is not stepped must be unused.
 */
static inline void transpose_steps(const matrix_operand *matrix) {
    stepped_matrix *given = matrix->stepped;
    if (!given)
        return;
    const stepped_matrix plain = *given;
    given->row_step = plain.column_step, given->column_step = plain.row_step;
    given->rows = plain.columns, given->columns = plain.rows, given->part = opposite_part(plain.part);
}

/* Makes a row-major input column-major by changing its op, and returns whether it did. No op conjugates
 * without transposing. */
static inline bool transpose_into_op(const matrix_operand *input, shoal_trans *op, bool is_complex) {
    if (!is_by_rows(input) || (is_complex && *op == SHOAL_CONJ_TRANS))
        return false;
    transpose_steps(input);
    *op = *op == SHOAL_NO_TRANS ? SHOAL_TRANS : SHOAL_NO_TRANS;
    return true;
}

/* The same for one triangle of a Hermitian matrix, which then stands for the conjugate. */
static inline void transpose_into_uplo(const matrix_operand *matrix, shoal_uplo *uplo) {
    if (!is_by_rows(matrix))
        return;
    transpose_steps(matrix);
    *uplo = opposite_part(*uplo);
}

#endif
