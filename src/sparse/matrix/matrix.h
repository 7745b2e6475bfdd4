/* The object behind a matrix in any format. It has one or two parts, whose products add. */
#ifndef SHOAL_SPARSE_MATRIX_MATRIX_H
#define SHOAL_SPARSE_MATRIX_MATRIX_H

#include "sparse/matrix/builder.h"
#include "sparse/matrix/padded.h"
#include "sparse/matrix/pattern.h"
#include "sparse/matrix/value_copy.h"
#include "sparse/operator.h"

typedef struct sparse_matrix {
    struct shoal_operator_state base;
    shoal_format format;
    int block_size;
    int64_t entries;

    /* A part that the format lacks is all zero. */
    sparse_view compressed;
    sliced_view sliced;
    tiled_view tiled;
    const int *row_of_entry; /* for COO */

    /* A converted matrix, or one from triplets, has its own values. */
    value_copy compressed_values, padded_values;
    void *scales;
    struct sparse_matrix *source; /* its `compressed` is the whole of it; NULL for triplets */
    bool transposes_source, conjugates_source;

    _Atomic(struct sparse_matrix *) transposed; /* made on first use, on the values of whole_of's result */
    kept_arrays arrays;
} sparse_matrix;

static inline bool is_in_one_piece(const sparse_matrix *a) {
    return !a->sliced.values && !a->tiled.values;
}

/* The matrix itself or its source, whichever has all the entries in `compressed`. */
static inline sparse_matrix *whole_of(sparse_matrix *a) {
    return is_in_one_piece(a) ? a : a->source;
}

enum { MAX_BLOCK_SIZE = 32768 };

bool shoal_check_is_matrix(const routine_call *call, shoal_operator a);

/* Waits for the queue and makes a matrix without parts. */
shoal_status shoal_new_matrix(const routine_call *call, sparse_precision precision, int rows, int columns,
                              sparse_matrix **a);

/* Ends the building of `a`, fills in its own values, and hands it over or frees it. */
shoal_status shoal_deliver_matrix(builder *build, sparse_matrix *a, shoal_operator *result);

/* The work that depends on the precision. */
typedef struct {
    shoal_status (*multiply)(const routine_call *call, sparse_matrix *a, const product_vectors *vectors);
    /* Without an x it sets the weights. */
    shoal_status (*pass_over_rows)(const routine_call *call, const sparse_view *matrix, const void *x,
                                   const void *b, const double *scale, void *result);
    shoal_status (*copy_values)(const routine_call *call, const sparse_matrix *a);
    int64_t (*dot_parts)(const sparse_matrix *a);
} typed_matrix_work;

extern const typed_matrix_work shoal_smatrix_work, shoal_dmatrix_work, shoal_cmatrix_work, shoal_zmatrix_work;

#endif
