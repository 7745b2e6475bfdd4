/* What syev, sygv, gesvd and gepolar all promise for a block. */
#ifndef TESTING_SPECTRAL_CHECKS_H
#define TESTING_SPECTRAL_CHECKS_H

#include "routines/routine.h"
#include "support/spectral_blocks.h"

/* 1 if an entry that is read is not finite. */
static inline int info_for_entries(shoal_uplo uplo, int m, int n, const scalar *a) {
    for (int j = 0; j < n; j++)
        for (int i = 0; i < m; i++) {
            const scalar value = a[packed_index(m, i, j)];
            if (is_stored(uplo, i, j) && !is_finite(i == j && uplo != SHOAL_FULL ? (real)value : value))
                return 1;
        }
    return 0;
}

/* The block has that info, and then a small ratio, or NaN in every output but a triangle's factor. */
static inline void expect_spectral_outcome(const group *blocks, const block_data *block, int info) {
    if (block->result[INFO])
        expect_info(*(const int *)block->result[INFO], info, block->number);
    if (info == 0) {
        expect_small_ratio(blocks, block);
        return;
    }
    operand_shape shapes[SLOT_COUNT];
    get_shapes(&blocks->is, shapes);
    for (int slot = 0; slot < PIVOTS; slot++) {
        const operand_shape shape = shapes[slot];
        const real *parts = block->result[slot];
        const size_t step = entry_size(shape) / sizeof *parts;
        for (size_t i = 0;
             shape.use & WRITTEN && shape.part == WHOLE && i < packed_count(shape.rows, shape.columns); i++)
            EXPECT(isnan(parts[i * step]), "block %d failed, but entry %zu of its %s is a number",
                   block->number, i, shape.name);
    }
}

#endif
