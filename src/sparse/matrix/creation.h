/* The front ends of the calls that make a matrix from the caller's arrays. */
#ifndef SHOAL_SPARSE_MATRIX_CREATION_H
#define SHOAL_SPARSE_MATRIX_CREATION_H

#include "sparse/operator.h"

typedef struct {
    sparse_precision precision;
    const char *rows_name, *columns_name;
    int rows, columns, block_size;
    const void *row_start;
    int64_t count; /* of triplets */
    const int *row, *column;
    const void *values;
    int layout, ld;
} given_matrix;

shoal_status shoal_create_compressed(const routine_call *call, const given_matrix *given, shoal_operator *a);
shoal_status shoal_create_from_triplets(const routine_call *call, const given_matrix *given,
                                        shoal_operator *a);
shoal_status shoal_create_dense(const routine_call *call, const given_matrix *given, shoal_operator *a);

#endif
