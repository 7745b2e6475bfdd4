/* Checked work with one part of a matrix, as a back end gets it. Nothing here is empty or transposed. */
#ifndef SHOAL_SPARSE_MATRIX_PRODUCTS_H
#define SHOAL_SPARSE_MATRIX_PRODUCTS_H

#include "core/precision.h"
#include "sparse/matrix/padded.h"
#include "sparse/matrix/pattern.h"
#include "sparse/vectors.h"

typedef struct {
    sparse_view matrix;
    product_vectors vectors;
    bool conjugates; /* only with the matrix's `origin` */
} sparse_product;

typedef struct {
    sliced_view matrix;
    product_vectors vectors;
} sliced_product;

typedef struct {
    tiled_view matrix;
    product_vectors vectors;
} tiled_product;

/* With an x it sets residual = scale (b - A x). Without one it sets the rows' weights. */
typedef struct {
    sparse_view matrix;
    const scalar *x, *b;
    const double *scale;
    scalar *residual;
    uint16_t *weights;
} row_pass;

SHOAL_INTERNAL shoal_status TYPED(sparse_multiply_host)(const routine_call *call,
                                                        const sparse_product *problem);
SHOAL_INTERNAL shoal_status TYPED(sparse_multiply_cuda)(const routine_call *call,
                                                        const sparse_product *problem);
SHOAL_INTERNAL shoal_status TYPED(sliced_multiply_host)(const routine_call *call,
                                                        const sliced_product *problem);
SHOAL_INTERNAL shoal_status TYPED(sliced_multiply_cuda)(const routine_call *call,
                                                        const sliced_product *problem);
SHOAL_INTERNAL shoal_status TYPED(tiled_multiply_host)(const routine_call *call,
                                                       const tiled_product *problem);
SHOAL_INTERNAL shoal_status TYPED(tiled_multiply_cuda)(const routine_call *call,
                                                       const tiled_product *problem);
SHOAL_INTERNAL shoal_status TYPED(pass_over_rows_host)(const routine_call *call, const row_pass *pass);
SHOAL_INTERNAL shoal_status TYPED(pass_over_rows_cuda)(const routine_call *call, const row_pass *pass);

/* How many `dots` a product with one vector leaves, or 0. */
SHOAL_INTERNAL int64_t TYPED(dot_parts_cuda)(const sparse_view *matrix);

#endif
