/* Products and inverses of a line's packed blocks, by a team. None of these ends with a barrier. */
#ifndef SHOAL_BLOCKLINES_BLOCK_ALGEBRA_H
#define SHOAL_BLOCKLINES_BLOCK_ALGEBRA_H

#include "banded/band_lu.h"
#include "blocklines/block_line.h"

typedef enum { SET_TO_PRODUCT, SET_TO_MINUS_PRODUCT, SUBTRACT_PRODUCT } product_use;

#ifdef __cplusplus

static SHOAL_DEVICE scalar combined(product_use use, const scalar *old, scalar product) {
    return use == SET_TO_PRODUCT ? product : use == SUBTRACT_PRODUCT ? *old - product : -product;
}

// A thread takes a small tile of C. Rows and columns past the block repeat its last.
static SHOAL_COLD void multiply_in_tiles(int b, product_use use, const scalar *left, const scalar *right,
                                         scalar *c) {
    constexpr int rows = 2, columns = sizeof(scalar) == 16 ? 2 : 4;
    const int down = (b + rows - 1) / rows, tiles = down * ((b + columns - 1) / columns);
    FOR_OWN (whole_cta(), tile, 0, tiles) {
        const int first_column = tile / down * columns, first_row = tile % down;
        scalar sums[rows][columns] = {};
        SHOAL_UNROLL_TWICE
        for (int k = 0; k < b; k++) {
            SHOAL_UNROLL
            for (int i = 0; i < rows; i++) {
                SHOAL_UNROLL
                for (int j = 0; j < columns; j++)
                    sums[i][j] =
                        shoal::multiply_add(left[k * b + smaller(first_row + i * down, b - 1)],
                                            right[smaller(first_column + j, b - 1) * b + k], sums[i][j]);
            }
        }
        SHOAL_UNROLL
        for (int i = 0; i < rows * columns; i++) {
            const int row = first_row + i % rows * down, column = first_column + i / rows;
            if (row < b && column < b)
                c[column * b + row] = combined(use, c + (column * b + row), sums[i % rows][i / rows]);
        }
    }
}

static SHOAL_COLD void multiply_by_rows(int b, product_use use, const scalar *left, const scalar *x,
                                        scalar *y) {
    FOR_OWN (whole_cta(), i, 0, b) {
        scalar sum = 0;
        for (int k = 0; k < b; k++)
            sum = shoal::multiply_add(left[k * b + i], x[k], sum);
        y[i] = combined(use, y + i, sum);
    }
}

PORTABLE void multiply_blocks(const block_line *line, product_use use, const scalar *left,
                              const scalar *right, scalar *c) {
    multiply_in_tiles(line->b, use, left, right, c);
}

/* A member has the same entries of y in every call, and they are those of FOR_OWN. */
PORTABLE void multiply_vector(const block_line *line, product_use use, const scalar *left, const scalar *x,
                              scalar *y) {
    multiply_by_rows(line->b, use, left, x, y);
}

#else

static inline void multiply_blocks(const block_line *line, product_use use, scalar *left, scalar *right,
                                   scalar *c) {
    const int b = line->b;
    const matrix_view first = packed_matrix(left, b, b), second = packed_matrix(right, b, b),
                      result = packed_matrix(c, b, b);
    line->kernels->multiply(use == SET_TO_PRODUCT ? 1 : -1, &first, &second, use == SUBTRACT_PRODUCT, &result,
                            &(const product_distances){0});
}

static inline void multiply_vector(const block_line *line, product_use use, scalar *left, const scalar *x,
                                   scalar *y) {
    const matrix_view matrix = packed_matrix(left, line->b, line->b);
    line->kernels->multiply_vector(use == SET_TO_PRODUCT ? 1 : -1, &matrix, x, use == SUBTRACT_PRODUCT, y, 0);
}

#endif

/* Gauss-Jordan elimination in place, with partial pivoting. `room` has 3 b entries. Returns false, at once,
 * for a pivot that is tiny beside an equilibrated row. */
PORTABLE bool invert_block(block_team team, int b, scalar *a, scalar *room) {
    scalar *const multipliers = room, *const pivot_row = room + b;
    int *const pivots = (int *)(pivot_row + b);
    const team_grid grid = grid_for(team, b);
    /* In a small block, each member is quicker to find the pivot for itself. */
    const block_team searchers = {b <= 16 ? 0 : team.rank, b <= 16 ? 1 : team.size};
    FOR_ALL (k, 0, b) {
        scalar *const column = a + (int64_t)k * b;
        team_sync(team);
        team_bid best = bid_of(-1, k);
        FOR_OWN (searchers, i, k, b)
            best = better_bid(best, bid_of(size_bits(column[i]), i));
        best = team_best(searchers, best);
        if (best.value < BITS_OF_ONE - TINY_PIVOT_BITS)
            return false;
        const scalar inverse = divided(scalar_of(1, 0), column[best.index]);
        FOR_OWN (team, j, 0, b) {
            scalar *const own = a + (int64_t)j * b;
            multipliers[j] = j == k ? scalar_of(1, 0) : -column[j == best.index ? k : j];
            pivot_row[j] = j == k ? inverse : own[best.index] * inverse;
            if (j == k)
                pivots[k] = best.index;
            else
                own[best.index] = own[k], own[k] = scalar_of(0, 0);
        }
        team_sync(team);
        FOR_OWN (grid.columns, j, 0, b) {
            scalar *const own = a + (int64_t)j * b;
            const scalar factor = pivot_row[j];
            FOR_OWN (grid.rows, i, 0, b)
                own[i] = (j == k ? scalar_of(0, 0) : own[i]) + multipliers[i] * factor;
        }
    }
    team_sync(team);
    FOR_OWN (team, i, 0, b)
        FOR_ALL (done, 0, b)
            swap_entries(a + (int64_t)(b - 1 - done) * b + i, a + (int64_t)pivots[b - 1 - done] * b + i);
    return true;
}

#endif
