/* Symmetric or Hermitian blocks that are stored as one triangle, or as both for SHOAL_FULL. */
#ifndef TESTING_TRIANGLES_H
#define TESTING_TRIANGLES_H

#include "support/generators.h"

static inline bool is_stored(shoal_uplo uplo, int row, int column) {
    return uplo == SHOAL_FULL || (uplo == SHOAL_LOWER ? row >= column : row <= column);
}

/* Where entry (row, column) of the lower triangle, or its mirror image, is stored. */
static inline size_t stored_index(shoal_uplo uplo, int n, int row, int column) {
    return uplo == SHOAL_UPPER ? packed_index(n, column, row) : packed_index(n, row, column);
}

/* Fills the other triangle and the diagonal's imaginary parts with NaN, which shows a read, and with numbers,
 * which show an update. */
void spoil_unread_parts(shoal_uplo uplo, int n, scalar *a);

void expect_other_triangle_kept(shoal_uplo uplo, int n, const scalar *before, const scalar *after, int block);

/* Exactly. */
bool is_hermitian(int n, const scalar *a);

/* The stored entries of the Schur complement that starts at (k, k). */
void expect_complement_of_nan(shoal_uplo uplo, int n, int k, const scalar *a, int block);

#endif
