/* Putting the sparse cases' matrices and vectors in the queue's memory, in one precision. */
#ifndef BENCH_SPARSE_MATRICES_H
#define BENCH_SPARSE_MATRICES_H

#include "problem.h"
#include "reference/scalar.h"

#define matrix_upload PER_PRECISION(matrix_upload)
#define matrix_make_operator PER_PRECISION(matrix_make_operator)
#define matrix_upload_doubled PER_PRECISION(matrix_upload_doubled)
#define uploaded_elasticity PER_PRECISION(uploaded_elasticity)
#define vector_create PER_PRECISION(vector_create)

/* Given the fields up to `source`, makes the arrays and the operator. matrix_free must follow. */
bool matrix_upload(shoal_queue queue, queue_matrix *matrix);
bool matrix_make_operator(shoal_queue queue, const queue_matrix *matrix, shoal_operator *a);
bool matrix_upload_doubled(shoal_queue queue, queue_matrix *matrix);

/* The problem owns it. NULL on failure. */
queue_matrix *uploaded_elasticity(sparse_problem *problem, matrix_format format);

/* Random elements or zeros, with room after them for a peer to fill its last block. array_free must follow.
 */
bool vector_create(shoal_queue queue, int64_t length, bool is_random, batch_array *vector);

/* What array_restore puts at an index. */
static inline scalar element_given(const batch_array *array, int64_t index) {
    return ((const scalar *)array->pool)[index % array->pool_blocks];
}

#endif
