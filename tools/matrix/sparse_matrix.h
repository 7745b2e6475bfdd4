/* Sparse matrices in compressed sparse row (CSR) form, and the triplet lists they are built from. */
#ifndef SHOAL_TOOLS_SPARSE_MATRIX_H
#define SHOAL_TOOLS_SPARSE_MATRIX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Row i holds entries row_start[i] to row_start[i + 1] - 1, whose 0-based columns strictly increase.
 * A matrix with every member zero is "empty" and owns no memory. */
typedef struct {
    int rows, columns;
    int64_t *row_start;
    int *column;
    double *value;
    double *imaginary; /* NULL for a real matrix */
} sparse_matrix;

typedef struct {
    int row, column; /* 0-based */
    double value, imaginary;
    int64_t origin; /* the caller's label, such as a line number; it only travels with the entry */
} triplet;

/* Start from {0}. */
typedef struct {
    triplet *entries;
    size_t count, capacity;
} triplet_list;

/* Appends an entry in amortized constant time. Returns false, with the list unchanged, if memory runs out. */
bool triplet_list_append(triplet_list *list, triplet entry);

/* Releases the list's memory and leaves it empty. */
void triplet_list_free(triplet_list *list);

/* Overwrites *matrix with a matrix that has room for `entries` entries and an all-zero row_start.
 * Returns false, with the matrix empty, if memory runs out. */
bool sparse_matrix_allocate(int rows, int columns, size_t entries, bool is_complex, sparse_matrix *matrix);

/* Overwrites *matrix with the list's entries, which must lie inside rows x columns. Duplicates are summed in
 * list order and zeros are kept. The list is left stably sorted by row, then column. Time and memory are
 * linear in the entries plus the rows. Returns false, with the matrix empty, if memory runs out. */
bool sparse_matrix_from_triplets(int rows, int columns, bool is_complex, triplet_list *list,
                                 sparse_matrix *matrix);

/* Releases the matrix's memory and leaves it empty. Accepts an empty matrix and NULL. */
void sparse_matrix_free(sparse_matrix *matrix);

/* Writes the real part of the size x size block at row and column `first` (>= 0) to `block`, column-major
 * with leading dimension `size`. Positions past the last row or column are taken from the identity. */
void sparse_matrix_diagonal_block(const sparse_matrix *a, int first, int size, double *block);

#ifdef __cplusplus
}
#endif

#endif
