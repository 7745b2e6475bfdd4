/* A matrix in compressed rows, and what is learnt once about its pattern. CSR is BSR with blocks of 1, so
 * here a row is a row of blocks and an entry is a block. */
#ifndef SHOAL_SPARSE_MATRIX_PATTERN_H
#define SHOAL_SPARSE_MATRIX_PATTERN_H

#include "core/call.h"
#include "core/operand.h"

/* On a GPU a warp takes a chunk of CSR: whole rows with at most CHUNK_ENTRIES entries in all, or a piece of a
 * longer row. A chunk ends where the next begins. */
enum { CHUNK_ENTRIES = 256, CHUNK_ROWS = 127, NOT_A_PIECE = -1 };

typedef struct {
    int64_t entry;
    int row;
    int piece; /* where its sum waits for those of the row's other pieces */
} row_chunk;

typedef struct {
    int row, first_piece, pieces;
} cut_row;

typedef struct sparse_view {
    int rows, columns, block_size;
    const void *row_start;
    const int *column;
    const void *values;
    int base;
    bool has_wide_starts, blocks_are_row_major;
    int dense_ld;      /* unless it is 0, the values are a dense array, and there is no pattern */
    const int *origin; /* for the transpose of other arrays, where each entry is among their values */

    int64_t entries;
    bool is_sorted; /* the columns of every row strictly increase */
    /* How far back a row has a twin with the same columns in the same order, or 0. The unknowns of one node
     * usually do, and reading the twin's columns from a cache saves up to a third of a product's traffic. */
    uint8_t *twin_distance;
    /* How many of a row's entries are left of the diagonal, or MANY_ENTRIES. It spares set-up a search. */
    uint8_t *left_of_diagonal;
    /* On a GPU, the rows with more than `long_row` entries, in any order. */
    int long_row, long_row_count;
    int *long_rows;
    bool is_regular;    /* most rows follow the one before, as on a structured mesh, and none is long */
    bool is_structured; /* nearly all do, as in a stencil */
    int chunk_count, piece_count, cut_row_count;
    row_chunk *chunks;
    cut_row *cut_rows; /* in any order */
} sparse_view;

/* All zero before the inspection. The first bad row is counted from the end, so that a maximum finds it. */
typedef struct {
    int bad_start_from_end, bad_column_from_end;
    int is_unsorted, long_row_count, following_rows;
} pattern_findings;

typedef struct {
    sparse_view matrix;
    pattern_findings *findings;
} inspection;

typedef struct {
    sparse_view matrix;
    uint8_t *matches; /* whether each row has the same set of columns as the one before */
} comparison;

enum {
    ROWS_PER_INSPECTION = 48, /* a multiple of the usual counts of unknowns at a node */
    MANY_ENTRIES = UINT8_MAX,
    NEAR_COLUMNS = 8, /* a row follows the one before if each column is within this of its counterpart */
    LONGEST_COMPARED_AS_SETS = 1024
};

enum { ROW_HAS_BAD_COLUMN = 1, ROW_IS_UNSORTED = 2, ROW_DIFFERS = 4, ROW_STRAYS = 8 };

SHOAL_SHARED_CODE int64_t start_of(const sparse_view *matrix, int64_t row) {
    return (matrix->has_wide_starts ? ((const int64_t *)matrix->row_start)[row]
                                    : ((const int *)matrix->row_start)[row]) -
           matrix->base;
}

SHOAL_SHARED_CODE int64_t values_in(const sparse_view *matrix) {
    return matrix->entries * matrix->block_size * matrix->block_size;
}

#ifndef __cplusplus
static inline sparse_view dense_view(int rows, int columns, const void *values, int ld) {
    return (sparse_view){.rows = rows,
                         .columns = columns,
                         .block_size = 1,
                         .values = values,
                         .dense_ld = ld,
                         .entries = (int64_t)rows * columns};
}
#endif

SHOAL_SHARED_CODE bool ends_before_its_start(const sparse_view *matrix, int64_t row) {
    if (matrix->has_wide_starts)
        return ((const int64_t *)matrix->row_start)[row + 1] < ((const int64_t *)matrix->row_start)[row];
    return ((const int *)matrix->row_start)[row + 1] < ((const int *)matrix->row_start)[row];
}

SHOAL_SHARED_CODE bool is_valid_column(const sparse_view *matrix, int column) {
    return column >= matrix->base && column - matrix->base < matrix->columns;
}

/* The ROW_ flags of every `step`-th entry of a row from `offset` on, of which `left` are left of the
 * diagonal, up to MANY_ENTRIES. ROW_DIFFERS and ROW_STRAYS compare with the row before. */
SHOAL_SHARED_CODE int inspect_row(const sparse_view *matrix, int64_t row, int offset, int step, int *left) {
    const int64_t first = start_of(matrix, row), length = start_of(matrix, row + 1) - first;
    const bool may_match = row > 0 && first - start_of(matrix, row - 1) == length;
    int flags = may_match ? 0 : ROW_DIFFERS | ROW_STRAYS;
    for (int64_t k = first + offset; k < first + length; k += step) {
        const int column = matrix->column[k];
        const int64_t shift = may_match ? (int64_t)column - matrix->column[k - length] : 0;
        *left += column < row + matrix->base && *left < MANY_ENTRIES;
        flags |= (is_valid_column(matrix, column) ? 0 : ROW_HAS_BAD_COLUMN) |
                 (k > first && matrix->column[k - 1] >= column ? ROW_IS_UNSORTED : 0) |
                 (shift ? ROW_DIFFERS : 0) | (shift > NEAR_COLUMNS || shift < -NEAR_COLUMNS ? ROW_STRAYS : 0);
    }
    return flags;
}

SHOAL_SHARED_CODE bool has_all_columns_of(const sparse_view *matrix, int64_t row, int64_t other) {
    const int64_t first = start_of(matrix, row), end = start_of(matrix, row + 1),
                  others_end = start_of(matrix, other + 1);
    if (end - first > LONGEST_COMPARED_AS_SETS)
        return false;
    for (int64_t wanted = start_of(matrix, other); wanted < others_end; wanted++) {
        int64_t k = first;
        while (k < end && matrix->column[k] != matrix->column[wanted])
            k++;
        if (k == end)
            return false;
    }
    return true;
}

SHOAL_SHARED_CODE bool matches_previous_row(const sparse_view *matrix, int64_t row) {
    return matrix->twin_distance[row] ||
           (row > 0 && !matrix->is_sorted && has_all_columns_of(matrix, row, row - 1) &&
            has_all_columns_of(matrix, row - 1, row));
}

/* These read no column unless the starts are in order. */
SHOAL_INTERNAL shoal_status shoal_inspect_host(const routine_call *call, const inspection *problem);
SHOAL_INTERNAL shoal_status shoal_inspect_cuda(const routine_call *call, const inspection *problem);

SHOAL_INTERNAL shoal_status shoal_compare_rows_host(const routine_call *call, const comparison *problem);
SHOAL_INTERNAL shoal_status shoal_compare_rows_cuda(const routine_call *call, const comparison *problem);

#endif
