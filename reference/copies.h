/* Packed copies of parts of a block, which the caller frees. */
#ifndef REFERENCE_COPIES_H
#define REFERENCE_COPIES_H

#include "reference/scalar.h"
#include "reference/workspace.h"

#include <shoal/types.h>

#include <complex.h>

/* The rows x columns corner of a triangle of `source`, which has `source_rows` rows, with zeros elsewhere. */
static inline scalar *triangle(shoal_uplo uplo, shoal_diag diag, int rows, int columns, const scalar *source,
                               int source_rows) {
    scalar *dense = zeros_or_exit(packed_count(rows, columns), sizeof *dense);
    for (int j = 0; j < columns; j++)
        for (int i = 0; i < rows; i++)
            if (uplo == SHOAL_LOWER ? i >= j : i <= j)
                dense[packed_index(rows, i, j)] =
                    i == j && diag == SHOAL_UNIT ? 1 : source[packed_index(source_rows, i, j)];
    return dense;
}

/* The rows x columns entries from (row, column) on. */
static inline scalar *submatrix(const scalar *source, int source_rows, int row, int column, int rows,
                                int columns) {
    scalar *part = zeros_or_exit(packed_count(rows, columns), sizeof *part);
    for (int j = 0; j < columns; j++)
        for (int i = 0; i < rows; i++)
            part[packed_index(rows, i, j)] = source[packed_index(source_rows, row + i, column + j)];
    return part;
}

/* Entry (i, j) of the Hermitian matrix that a triangle stands for, or SHOAL_FULL's own. The diagonal is real.
 */
static inline scalar hermitian_entry(shoal_uplo uplo, int n, const scalar *a, int i, int j) {
    if (i == j)
        return (real)a[packed_index(n, i, j)];
    return uplo == SHOAL_FULL || (i > j) == (uplo == SHOAL_LOWER) ? a[packed_index(n, i, j)]
                                                                  : (scalar)conj(a[packed_index(n, j, i)]);
}

static inline scalar *hermitian(shoal_uplo uplo, int n, const scalar *a) {
    scalar *dense = zeros_or_exit(packed_count(n, n), sizeof *dense);
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            dense[packed_index(n, i, j)] = hermitian_entry(uplo, n, a, i, j);
    return dense;
}

#endif
