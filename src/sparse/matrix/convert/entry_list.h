/* What a conversion knows of a pattern on its way. The arrays are a builder's. */
#ifndef SHOAL_SPARSE_MATRIX_CONVERT_ENTRY_LIST_H
#define SHOAL_SPARSE_MATRIX_CONVERT_ENTRY_LIST_H

/* Pairs of a row and a column, in any order. */
typedef struct {
    int rows, columns, count;
    const int *row, *column;
    const int *origin; /* where each one's value is; NULL if that is at its own index */
    int base;
} pair_list;

/* Entries by rows, with rising columns. */
typedef struct {
    int rows, columns, count;
    int *start, *row, *column;
    int *origin, *next_duplicate; /* as in a value_copy */
    int *entry_of_pair;
} entry_list;

#endif
