/* Setting up one diagonal block, on the host or in a kernel. Each function takes every `step`-th row from
 * `offset` on, so that lanes can share a block. */
#ifndef SHOAL_SPARSE_DIAGONAL_BLOCK_H
#define SHOAL_SPARSE_DIAGONAL_BLOCK_H

#include "sparse/formats.h"
#include "sparse/sparse.h"

typedef struct {
    int first_row, size;
    scalar *a, *inverse;
    void *stored;
} diagonal_block;

PORTABLE diagonal_block block_of(const setup_round *round, int index) {
    const int first_row = first_row_of(&round->layout, round->first + index);
    const slice place = place_of(&round->layout, first_row);
    const int64_t offset = place.first_entry - round->first_entry;
    const diagonal_block block = {
        first_row, first_row_of(&round->layout, round->first + index + 1) - first_row,
        (scalar *)round->blocks + offset, (scalar *)round->inverses + offset, place.address};
    return block;
}

PORTABLE int64_t first_not_below(const int *columns, int64_t length, int wanted) {
    int64_t low = 0;
    for (int64_t high = length; low < high;) {
        const int64_t middle = (low + high) / 2;
        if (columns[middle] < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Duplicates add in the order in which they are stored, so the result is the same every time. */
PORTABLE void extract_row(const sparse_view *matrix, const diagonal_block *block, int i) {
    const int side = matrix->block_size, size = block->size;
    const int row = (block->first_row + i) / side, row_in_entry = (block->first_row + i) % side;
    const int lowest = block->first_row / side + matrix->base,
              highest = (block->first_row + size - 1) / side + matrix->base;
    const int64_t first = start_of(matrix, row), length = start_of(matrix, row + 1) - first;
    const int *columns = matrix->column + first - matrix->twin_distance[row] * length;
    const int across = matrix->blocks_are_row_major ? 1 : side,
              down = matrix->blocks_are_row_major ? side : 1;
    const scalar *values =
        (const scalar *)matrix->values + first * side * side + (int64_t)row_in_entry * down;
    for (int j = 0; j < size; j++)
        block->a[i + j * size] = scalar_of(0, 0);
    for (int64_t k = matrix->is_sorted ? first_not_below(columns, length, lowest) : 0; k < length; k++) {
        const int column = columns[k];
        if (column > highest && matrix->is_sorted)
            break;
        if (column < lowest || column > highest)
            continue;
        const int shift = (column - matrix->base) * side - block->first_row;
        for (int j = shift > 0 ? shift : 0; j < size && j < shift + side; j++) {
            const scalar value = values[k * side * side + (int64_t)(j - shift) * across];
            block->a[i + j * size] = matrix->is_sorted ? value : block->a[i + j * size] + value;
        }
    }
}

PORTABLE void extract_block(const setup_round *round, int index, int offset, int step) {
    const diagonal_block block = block_of(round, index);
    for (int i = offset; i < block.size; i += step)
        extract_row(&round->matrix, &block, i);
    if (round->sizes && offset == 0) {
        round->sizes[index] = block.size;
        round->block_pointers[index] = block.a;
        round->inverse_pointers[index] = block.inverse;
    }
}

/* The largest sum of magnitudes in a row, or infinity with a NaN. Rows are scaled so that none overflows. */
PORTABLE double scaled_norm(const scalar *matrix, int size, int offset, int step) {
    double norm = 0;
    for (int i = offset; i < size; i += step) {
        double sum = 0;
        for (int j = 0; j < size; j++) {
            const scalar entry = matrix[i + j * size];
            sum += fabs((double)real_part(entry)) * 0x1p-9 + fabs((double)imaginary_part(entry)) * 0x1p-9;
        }
        norm = !isfinite(sum) ? INFINITY : sum > norm ? sum : norm;
    }
    return norm;
}

typedef struct {
    double block_norm, inverse_norm; /* as scaled_norm gives them */
    double sensitivity;              /* 0 unless needs_sensitivity */
    bool has_zero_pivot;
} block_measures;

PORTABLE double condition_in(const block_measures *measures) {
    return measures->block_norm * measures->inverse_norm * 0x1p18;
}

/* The sum of all |a(j, i) inverse(i, j)| is the condition number of the determinant under relative changes of
 * the entries. Unlike the usual one it does not depend on the scales of rows and columns, so penalty terms
 * and mixed units leave a block regular. */
#define SINGULAR_SENSITIVITY (0.25 / REAL_EPSILON)

PORTABLE double sensitivity_of(const diagonal_block *block, int offset, int step) {
    double sum = 0;
    for (int i = offset; i < block->size; i += step)
        for (int j = 0; j < block->size; j++)
            sum += magnitude(block->inverse[i + j * block->size] * block->a[j + i * block->size]);
    return sum;
}

/* The sensitivity reads across rows, which is slow, and is at most the size times the condition number. */
PORTABLE bool needs_sensitivity(const block_measures *measures, int size) {
    return !measures->has_zero_pivot && !(size * condition_in(measures) < SINGULAR_SENSITIVITY);
}

PORTABLE uint8_t verdict_on(const block_measures *measures, double storage_tolerance) {
    if (!isfinite(measures->block_norm))
        return pack_verdict(SHOAL_BLOCK_NOT_FINITE, STORED_IN_FULL);
    if (measures->has_zero_pivot)
        return pack_verdict(SHOAL_BLOCK_SINGULAR, STORED_IN_FULL);
    if (!isfinite(measures->inverse_norm) || !(measures->sensitivity < SINGULAR_SENSITIVITY))
        return pack_verdict(SHOAL_BLOCK_NEARLY_SINGULAR, STORED_IN_FULL);
    return pack_verdict(
        SHOAL_BLOCK_REGULAR,
        shortest_format(condition_in(measures), measures->inverse_norm * 0x1p9, storage_tolerance));
}

PORTABLE scalar reciprocal_or_one(scalar value) {
#ifdef __cplusplus
    const scalar inverse = shoal::reciprocal(value);
#else
    const scalar inverse = 1 / value;
#endif
    return is_finite(value) && is_finite(inverse) ? inverse : scalar_of(1, 0);
}

/* Puts the fallback in place of a bad block's inverse, and converts the inverse if the round says so. */
PORTABLE void finish_block(const setup_round *round, const diagonal_block *block, uint8_t verdict, int offset,
                           int step) {
    const int size = block->size;
    for (int i = offset; i < size && state_in(verdict) != SHOAL_BLOCK_REGULAR; i += step)
        for (int j = 0; j < size; j++)
            block->inverse[i + j * size] =
                j == i ? reciprocal_or_one(block->a[i + i * size]) : scalar_of(0, 0);
    if (!round->converts)
        return;
    const storage_format format = unpack_tag(round->layout.tags[block->first_row]).format;
    for (int i = offset; i < size; i += step)
        for (int j = 0; j < size; j++)
            store_entry(block->stored, i + j * size, format, block->inverse[i + j * size]);
}

#endif
