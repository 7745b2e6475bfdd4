/* The matrix product of one block, a tile of C in registers at a time. */
#ifndef SHOAL_CORE_HOST_TILES_H
#define SHOAL_CORE_HOST_TILES_H

#include "core/host_vector.h"

enum {
    /* A tile takes three quarters of the registers. A complex entry needs two sums. */
    TILE_VECTORS = 3,
    TILE_ROWS = TILE_VECTORS * PER_VECTOR,
    TILE_COLUMNS = (VECTOR_BYTES == 64 ? 8 : 4) / PARTS,
    PANEL_DEPTH = 128
};

/* C = alpha A B + beta C for up to TILE_ROWS contiguous rows of A and C. */
typedef struct {
    int rows, columns, terms;
    scalar alpha, beta;
    const scalar *a, *b;
    scalar *c;
    int64_t a_vector_step, a_term_step, b_term_step, b_column_step, ldc;
    bool conjugates_b;
    coming_span *coming; /* three spans, or NULL */
} panel_product;

void LEVELED(multiply_panel)(const panel_product *product);

/* The `multiply` of host_kernels. */
void LEVELED(multiply_by_tiles)(scalar alpha, const matrix_view *a, const matrix_view *b, scalar beta, const matrix_view *c, coming_span *coming);

#endif
