/* Sparse matrices for tests: a list of entries on the host, from which the oracles work, and its CSR or BSR
 * arrays in the queue's memory. Everything but an operator lasts until the next begin_case. */
#ifndef TESTING_SPARSE_H
#define TESTING_SPARSE_H

#include "support/generators.h"

/* Its range holds the square of any number, and its rounding is far below that of a result. */
#if IS_COMPLEX
typedef long double _Complex wide;
#else
typedef long double wide;
#endif

typedef struct {
    int row, column;
    scalar value;
} entry;

/* Start from {.n = n}. Entries come in any order, and duplicates add. */
typedef struct {
    int n, count, capacity;
    entry *entries;
    int extra_columns; /* beyond n; it may be negative */
} sparse;

static inline int columns_in(const sparse *a) {
    return a->n + a->extra_columns;
}

void add_entry(sparse *a, int row, int column, scalar value);

void renew_values(sparse *a);

/* Adds every entry of a packed size x size block, zeros too. */
void add_block(sparse *a, int first_row, int first_column, int size, const scalar *block);

sparse sparse_by_rows(int n, const scalar *rows);

/* Packed. */
scalar *diagonal_block(const sparse *a, int first_row, int size);

scalar *random_vector(int n);

/* A x, and |A| |x| in `size` unless that is NULL. */
wide *wide_product(const sparse *a, const scalar *x, long double **size);

enum { CSR = 0, LAYOUT_FLAG_SETS = 8 };

typedef struct {
    int block_size;    /* of BSR, whose blocks are filled up with zeros; or CSR */
    int flags;         /* the call's `layout` */
    bool is_scrambled; /* rows are shuffled, and some entries are stored as two halves */
    bool is_padded;    /* values lie amid guards, and every array has only its elements' alignment */
} storage;

/* Cycles through the flags, scrambling and padding. */
storage some_storage(int block_size, int counter);

typedef struct {
    storage is;
    int block_rows, block_columns;
    int count;       /* of stored entries, or blocks in BSR */
    void *row_start; /* in the queue's memory */
    int *column;     /* likewise */
    operand values;

    /* The list's entries are summed into slots. Each stored entry is a share of one of those. */
    int *slot_of_entry, *slot_of_stored;
    real *share;
} stored_matrix;

stored_matrix store(const sparse *a, storage is);

/* A new array of values in the queue's memory, from a matrix whose entries are in the same places. */
operand upload_values(const stored_matrix *stored, const sparse *a);

/* The same over the array that the matrix has. */
void overwrite_values(stored_matrix *stored, const sparse *a);

/* The caller destroys it. */
shoal_operator operator_of(const stored_matrix *stored);

void destroy_operator(shoal_operator a);

/* Uploads x, applies the operator and downloads the result, which starts as NaN and has another leading
 * dimension. Fails the test if x or a guard has changed. */
scalar *applied(shoal_operator a, shoal_trans trans, operand *x);

/* Y is A X to rounding, entry by entry. */
void expect_product(const sparse *a, int nrhs, const scalar *x, const scalar *y);

void expect_same_bits(size_t count, const scalar *result, const scalar *expected);

/* The context of `forward`, a callback that applies another operator. */
typedef struct {
    shoal_operator inner;
    int n;
    int calls, failing_call; /* which counts from 1; 0 never fails */
} forwarding;

int forward(void *context, shoal_queue queue, const void *x, void *y);

shoal_operator callback_to(forwarding *context);

#endif
