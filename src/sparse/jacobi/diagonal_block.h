/* Judging and storing one diagonal block's inverse, on the host or in a kernel. Each function takes every
 * `step`-th row from `offset` on, so that lanes can share a block. */
#ifndef SHOAL_SPARSE_JACOBI_DIAGONAL_BLOCK_H
#define SHOAL_SPARSE_JACOBI_DIAGONAL_BLOCK_H

#include "sparse/jacobi/formats.h"
#include "sparse/jacobi/jacobi.h"

typedef struct {
    int first_row, size;
    int64_t first_entry;
    void *stored;
    scalar *a, *inverse;
} diagonal_block;

/* Without its room in the round's arrays. */
PORTABLE diagonal_block place_block(const setup_round *round, int index) {
    const int first_row = first_row_of(&round->layout, round->first + index);
    const slice place = place_of(&round->layout, first_row);
    const diagonal_block block = {first_row,
                                  first_row_of(&round->layout, round->first + index + 1) - first_row,
                                  place.first_entry,
                                  place.address,
                                  NULL,
                                  NULL};
    return block;
}

PORTABLE diagonal_block block_of(const setup_round *round, int index) {
    diagonal_block block = place_block(round, index);
    block.a = round->blocks + (block.first_entry - round->first_entry);
    block.inverse = round->inverses + (block.first_entry - round->first_entry);
    return block;
}

/* Loads go out in groups of this many. */
enum { MOST_AT_ONCE = 8 };

/* Scaled so that no row's sum overflows. */
PORTABLE double scaled_magnitude(scalar value) {
    const double re = fabs((double)real_part(value)) * 0x1p-11;
    return IS_COMPLEX ? re + fabs((double)imaginary_part(value)) * 0x1p-11 : re;
}

PORTABLE double scaled_row_sum(const scalar *matrix, int size, int i) {
    double sum = 0;
    for (int first = 0; first < size; first += MOST_AT_ONCE) {
        PORTABLE_UNROLL
        for (int j = first; j < first + MOST_AT_ONCE; j++)
            sum += scaled_magnitude(j < size ? matrix[i + j * size] : scalar_of(0, 0));
    }
    return sum;
}

/* The largest sum of a row, or infinity with a NaN. */
PORTABLE double norm_with_row(double norm, double sum) {
    return !isfinite(sum) ? INFINITY : sum > norm ? sum : norm;
}

PORTABLE double scaled_norm(const scalar *matrix, int size, int offset, int step) {
    double norm = 0;
    for (int i = offset; i < size; i += step)
        norm = norm_with_row(norm, scaled_row_sum(matrix, size, i));
    return norm;
}

typedef struct {
    double block_norm, inverse_norm; /* as scaled_norm gives them */
    double sensitivity;              /* 0 unless needs_sensitivity */
    bool has_zero_pivot, has_noise_for_a_pivot;
} block_measures;

PORTABLE block_measures measures_from(double block_norm, int info, int size) {
    block_measures measures;
    measures.block_norm = block_norm, measures.inverse_norm = measures.sensitivity = 0;
    measures.has_zero_pivot = info > 0 && info <= size, measures.has_noise_for_a_pivot = info > size;
    return measures;
}

PORTABLE double condition_in(const block_measures *measures) {
    return measures->block_norm * measures->inverse_norm * 0x1p22;
}

/* The sum of all |a(j, i) inverse(i, j)| is the condition number of the determinant under relative changes of
 * the entries. Unlike the usual one it does not depend on the scales of rows and columns, so penalty terms
 * and mixed units leave a block regular. */
#define SINGULAR_SENSITIVITY (0.25 / REAL_EPSILON)

/* A row's terms also add up to 1. They do not where rounding error alone has filled the pivot of a block
 * whose zeros make it singular, and those zeros would hide the inverse's huge entries from the sum. */
PORTABLE double sensitivity_of(const diagonal_block *block, int offset, int step) {
    const int size = block->size;
    double sum = 0;
    for (int i = offset; i < size; i += step) {
        scalar excess = scalar_of(-1, 0);
        double of_row = 0;
        for (int j = 0; j < size; j++) {
            const scalar term = block->inverse[i + j * size] * block->a[j + i * size];
            excess = excess + term;
            of_row += magnitude(term);
        }
        sum += magnitude(excess) <= 0x1p-10 + 4 * REAL_EPSILON * size * of_row ? of_row : INFINITY;
    }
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
    if (measures->has_noise_for_a_pivot || !isfinite(measures->inverse_norm) ||
        !(measures->sensitivity < SINGULAR_SENSITIVITY))
        return pack_verdict(SHOAL_BLOCK_NEARLY_SINGULAR, STORED_IN_FULL);
    return pack_verdict(
        SHOAL_BLOCK_REGULAR,
        shortest_format(condition_in(measures), measures->inverse_norm * 0x1p11, storage_tolerance));
}

PORTABLE scalar reciprocal_or_one(scalar value) {
#ifdef __cplusplus
    const scalar inverse = shoal::reciprocal(value);
#else
    const scalar inverse = 1 / value;
#endif
    return is_finite(value) && is_finite(inverse) ? inverse : scalar_of(1, 0);
}

/* Puts the fallback in place of a bad block's inverse, and copies the inverse to the storage if the round
 * says so. */
PORTABLE void finish_block(const setup_round *round, const diagonal_block *block, uint8_t verdict, int offset,
                           int step) {
    const int size = block->size;
    for (int i = offset; i < size && state_in(verdict) != SHOAL_BLOCK_REGULAR; i += step)
        for (int j = 0; j < size; j++)
            block->inverse[i + j * size] =
                j == i ? reciprocal_or_one(block->a[i + i * size]) : scalar_of(0, 0);
    if (!round->stores)
        return;
    const storage_format format =
        round->layout.tags ? tag_of(&round->layout, block->first_row).format : STORED_IN_FULL;
    for (int i = offset; i < size; i += step)
        for (int j = 0; j < size; j++)
            store_entry(block->stored, i + j * size, format, block->inverse[i + j * size]);
}

#endif
