/* The check that an output shares no memory with another operand, or among its own blocks. It refuses only
 * what it can prove from the arguments. */
#ifndef SHOAL_CORE_OVERLAP_H
#define SHOAL_CORE_OVERLAP_H

#include "core/check.h"
#include "core/stepped.h"

#include <stdlib.h>

/* The elements that a call touches in each block of an operand. Distances count elements. */
typedef struct {
    const operand_role *role;
    const block_starts *starts;
    int64_t offset, row_step, column_step;
    int rows, columns;
    bool is_lower;           /* only the elements on and below the diagonal */
    bool is_transposed;      /* its rows are the operand's columns, as for an upper triangle */
    stepped_matrix *stepped; /* or NULL */
} footprint;

/* Of blocks whose sizes vary, the host knows only where they start. */
static inline int known_length(extent size) {
    return size.varies && size.bound > 1 ? 1 : size.bound;
}

static inline footprint matrix_footprint(const operand_role *role, const matrix_operand *matrix, extent rows,
                                         extent columns) {
    stepped_matrix *given = matrix->stepped;
    if (given)
        given->rows = rows.bound, given->columns = columns.bound;
    return (footprint){role,
                       &matrix->starts,
                       0,
                       given ? given->row_step : 1,
                       given ? given->column_step : matrix->ld.bound,
                       known_length(rows),
                       known_length(columns),
                       false,
                       false,
                       given};
}

/* For a matrix of which only one triangle is read, and with SHOAL_UNIT not its diagonal. */
static inline footprint triangle_of(footprint whole, shoal_uplo uplo, shoal_diag diag) {
    footprint lower = whole;
    if (uplo == SHOAL_UPPER) {
        lower.rows = whole.columns, lower.row_step = whole.column_step;
        lower.columns = whole.rows, lower.column_step = whole.row_step;
        lower.is_transposed = true;
    }
    if (diag == SHOAL_UNIT)
        lower.rows--, lower.offset += lower.rows > 0 ? lower.row_step : 0;
    lower.columns = lower.columns < lower.rows ? lower.columns : lower.rows;
    lower.is_lower = true;
    return lower;
}

static inline footprint vector_footprint(const operand_role *role, const vector_operand *vector,
                                         extent length) {
    return (footprint){role,  &vector->starts, 0,   llabs(vector->increment), 0, known_length(length), 1,
                       false, false,           NULL};
}

/* A vector without its element at the lowest address, or else the one at the highest. */
static inline footprint without_end(footprint vector, bool lowest) {
    vector.rows--, vector.offset += lowest ? vector.row_step : 0;
    return vector;
}

static inline footprint flat_footprint(const operand_role *role, const block_starts *flat, extent length) {
    return (footprint){role, flat, 0, 1, 0, known_length(length), 1, false, false, NULL};
}

/* For arguments that have passed their other checks. The rules bring the info and the arrays of sizes. */
bool shoal_check_apart(const routine_call *call, const size_rules *rules, const footprint *operands,
                       int count);

/* Records the message, and returns false. */
bool shoal_refuse_overlap(const routine_call *call, const char *output, const char *other);

enum { MAX_OPERANDS = 6 };

#define CHECK_APART(call, rules, ...)                                                                        \
    shoal_check_apart(call, rules, (const footprint[]){__VA_ARGS__},                                         \
                      (int)(sizeof(const footprint[]){__VA_ARGS__} / sizeof(footprint)))

#endif
