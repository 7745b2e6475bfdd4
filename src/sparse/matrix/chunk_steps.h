/* The step that cuts CSR into chunks. */
#ifndef SHOAL_SPARSE_MATRIX_CHUNK_STEPS_H
#define SHOAL_SPARSE_MATRIX_CHUNK_STEPS_H

#include "sparse/matrix/pattern.h"
#include "sparse/steps.h"

/* Each run of rows is cut by itself: once to count its chunks, and again when the matrix has room for them.
 */
typedef struct {
    sparse_view matrix;
    int rows_per_run;
    int *chunks_before; /* each run */
    int *tallies;       /* of pieces, and of cut rows */
} row_cutting;

/* The last row up to `end` that starts within a chunk's length of `row`. */
STEP_CODE int end_of_chunk(const sparse_view *matrix, int row, int end) {
    const int64_t limit = start_of(matrix, row) + CHUNK_ENTRIES;
    for (end = end - row > CHUNK_ROWS ? row + CHUNK_ROWS : end; row < end;) {
        const int middle = end - (end - row) / 2;
        if (start_of(matrix, middle) <= limit)
            row = middle;
        else
            end = middle - 1;
    }
    return row;
}

STEP_CODE void cut_rows_at(const row_cutting *cut, int64_t run) {
    const sparse_view *matrix = &cut->matrix;
    int row = (int)run * cut->rows_per_run, count = matrix->chunks ? cut->chunks_before[run] : 0;
    const int end = matrix->rows - row > cut->rows_per_run ? row + cut->rows_per_run : matrix->rows;
    while (row < end) {
        const int64_t entry = start_of(matrix, row), length = start_of(matrix, row + 1) - entry;
        const int pieces = length > CHUNK_ENTRIES ? (int)((length - 1) / CHUNK_ENTRIES + 1) : 1;
        const int first = pieces > 1 && matrix->chunks ? atomic_add(&cut->tallies[0], pieces) : NOT_A_PIECE;
        if (first != NOT_A_PIECE) {
            const cut_row whole = {row, first, pieces};
            matrix->cut_rows[atomic_add(&cut->tallies[1], 1)] = whole;
        }
        for (int i = 0; i < pieces && matrix->chunks; i++) {
            const row_chunk chunk = {entry + (int64_t)i * CHUNK_ENTRIES, row, first + i};
            matrix->chunks[count + i] = chunk;
        }
        count += pieces;
        row = pieces > 1 ? row + 1 : end_of_chunk(matrix, row, end);
    }
    const row_chunk after_all = {matrix->entries, matrix->rows, NOT_A_PIECE};
    if (!matrix->chunks)
        cut->chunks_before[run] = count;
    else if (end == matrix->rows)
        matrix->chunks[count] = after_all;
}

DEFINE_STEP(cut_rows, row_cutting)

#endif
