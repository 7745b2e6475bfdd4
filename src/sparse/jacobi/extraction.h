/* Copying a diagonal block out of a sparse matrix, a row at a time, on the host or in a kernel. */
#ifndef SHOAL_SPARSE_JACOBI_EXTRACTION_H
#define SHOAL_SPARSE_JACOBI_EXTRACTION_H

#include "sparse/jacobi/diagonal_block.h"

/* One row of scalars within a row of the matrix's entries. Columns of entries count from the matrix's base.
 */
typedef struct {
    int entry_row, side, across;
    int64_t length;
    const int *columns;
    const scalar *values;
} sparse_row;

PORTABLE int entry_holding(int side, int index) {
    return side == 1 ? index : index / side;
}

PORTABLE sparse_row row_of(const sparse_view *matrix, int row) {
    const int side = matrix->block_size, entry_row = entry_holding(side, row);
    const int64_t first = start_of(matrix, entry_row), length = start_of(matrix, entry_row + 1) - first;
    const int down = matrix->blocks_are_row_major ? side : 1, within = (row - entry_row * side) * down;
    const sparse_row found = {entry_row,
                              side,
                              matrix->blocks_are_row_major ? 1 : side,
                              length,
                              matrix->column + first - matrix->twin_distance[entry_row] * length,
                              (const scalar *)matrix->values + first * side * side + within};
    return found;
}

/* Duplicates add in the order in which they are stored, so the result is the same every time. */
PORTABLE double extract_unsorted_row(const sparse_row *row, int base, const diagonal_block *block, int i) {
    const int side = row->side, size = block->size;
    for (int j = 0; j < size; j++)
        block->a[i + j * size] = scalar_of(0, 0);
    for (int64_t k = 0; k < row->length; k++) {
        const int shift = (row->columns[k] - base) * side - block->first_row;
        for (int j = shift > 0 ? shift : 0; j < size && j < shift + side; j++)
            block->a[i + j * size] =
                block->a[i + j * size] + row->values[k * side * side + (int64_t)(j - shift) * row->across];
    }
    return scaled_row_sum(block->a, size, i);
}

PORTABLE int64_t count_below(const sparse_row *row, int column) {
    int64_t low = 0;
    for (int64_t high = row->length; low < high;) {
        const int64_t middle = (low + high) / 2;
        if (row->columns[middle] < column)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Keeps only those entries of a sorted row that are near enough to the diagonal to be in the block. */
PORTABLE void narrow_to_block(const sparse_view *matrix, const diagonal_block *block, int known_left,
                              sparse_row *row) {
    const int64_t left =
        known_left < MANY_ENTRIES ? known_left : count_below(row, row->entry_row + matrix->base);
    const int before = row->entry_row - entry_holding(row->side, block->first_row);
    const int64_t first = left > before ? left - before : 0;
    const int64_t end =
        left + 1 + (entry_holding(row->side, block->first_row + block->size - 1) - row->entry_row);
    row->length = (end < row->length ? end : row->length) - first;
    row->columns += first;
    row->values += first * row->side * row->side;
}

/* Bit e says whether a narrowed row has the column `lowest` + e. Counts the entries before those too. */
PORTABLE uint32_t columns_present(const sparse_row *row, int lowest, int at_once, int *skipped) {
    uint32_t present = 0;
    for (int first = 0; first < (int)row->length; first += at_once) {
        PORTABLE_UNROLL
        for (int k = 0; k < MOST_AT_ONCE; k++) {
            const int e = k < at_once && first + k < (int)row->length ? row->columns[first + k] - lowest : 32;
            *skipped += e < 0;
            present |= e >= 0 && e < 32 ? UINT32_C(1) << e : 0;
        }
    }
    return present;
}

/* Knowing first which columns there are lets the loads of the values go out together, and each entry of the
 * block be stored once. */
PORTABLE double extract_sorted_row(const sparse_row *row, int base, const diagonal_block *block, int i,
                                   int at_once) {
    const int side = row->side, size = block->size, area = side * side;
    double sum = 0;
    for (int run = 0; run < size; run += 32) {
        const int lowest = entry_holding(side, block->first_row + run),
                  end = run + 32 < size ? run + 32 : size;
        int skipped = 0, within = block->first_row + run - lowest * side;
        uint32_t present = columns_present(row, lowest + base, at_once, &skipped);
        const scalar *entry = row->values + (int64_t)skipped * area;
        for (int first = run; first < end; first += at_once) {
            scalar values[MOST_AT_ONCE];
            PORTABLE_UNROLL
            for (int j = 0; j < MOST_AT_ONCE && j < at_once; j++) {
                values[j] =
                    first + j < end && present & 1 ? entry[(int64_t)within * row->across] : scalar_of(0, 0);
                if (++within == side) {
                    entry += present & 1 ? area : 0;
                    present >>= 1;
                    within = 0;
                }
            }
            PORTABLE_UNROLL
            for (int j = 0; j < MOST_AT_ONCE && j < at_once; j++) {
                sum += scaled_magnitude(values[j]);
                if (first + j < end)
                    block->a[i + (first + j) * size] = values[j];
            }
        }
    }
    return sum;
}

/* Takes every `step`-th row from `offset` on, and returns their scaled norm. `at_once` is MOST_AT_ONCE, or a
 * smaller bound on the block's size. */
PORTABLE double extract_block(const sparse_view *matrix, const diagonal_block *block, int offset, int step,
                              int at_once) {
    double norm = 0;
    for (int i = offset; i < block->size; i += step) {
        sparse_row row = row_of(matrix, block->first_row + i);
        if (matrix->is_sorted)
            narrow_to_block(matrix, block, matrix->left_of_diagonal[row.entry_row], &row);
        norm =
            norm_with_row(norm, matrix->is_sorted ? extract_sorted_row(&row, matrix->base, block, i, at_once)
                                                  : extract_unsorted_row(&row, matrix->base, block, i));
    }
    return norm;
}

/* Where `wanted` is among rising rows, or -1. */
PORTABLE int place_among(const int *rows, int count, int wanted) {
    int low = 0;
    for (int high = count - 1; low < high;) {
        const int middle = (low + high) / 2;
        if (rows[middle] < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return rows[low] == wanted ? low : -1;
}

/* For a patch, or a block of a dense matrix. `rows` are those of the first. */
PORTABLE double extract_searched_row(const sparse_view *matrix, const int *rows, const diagonal_block *block,
                                     int i) {
    const int size = block->size, own = rows ? rows[i] : block->first_row + i;
    const scalar *dense = (const scalar *)matrix->values;
    for (int j = 0; j < size; j++)
        block->a[i + j * size] =
            matrix->dense_ld
                ? dense[own + (int64_t)(rows ? rows[j] : block->first_row + j) * matrix->dense_ld]
                : scalar_of(0, 0);
    if (rows && !matrix->dense_ld) {
        const sparse_row row = row_of(matrix, own);
        for (int64_t k = 0; k < row.length; k++)
            for (int within = 0; within < row.side; within++) {
                const int j = place_among(rows, size, (row.columns[k] - matrix->base) * row.side + within);
                if (j >= 0)
                    block->a[i + j * size] =
                        block->a[i + j * size] +
                        row.values[k * row.side * row.side + (int64_t)within * row.across];
            }
    }
    return scaled_row_sum(block->a, size, i);
}

/* extract_block for any round. */
PORTABLE double extract_for_round(const setup_round *round, const diagonal_block *block, int offset,
                                  int step) {
    if (!round->patch_rows && !round->matrix.dense_ld)
        return extract_block(&round->matrix, block, offset, step, MOST_AT_ONCE);
    const int *rows = round->patch_rows ? round->patch_rows + block->first_row : NULL;
    double norm = 0;
    for (int i = offset; i < block->size; i += step)
        norm = norm_with_row(norm, extract_searched_row(&round->matrix, rows, block, i));
    return norm;
}

/* Leaves what geinv and the judgement need to know of a block. */
PORTABLE void announce_block(const setup_round *round, int index, const diagonal_block *block, double norm) {
    round->norms[index] = norm;
    if (round->sizes) {
        round->sizes[index] = block->size;
        round->block_pointers[index] = block->a;
        round->inverse_pointers[index] = block->inverse;
    }
}

#endif
