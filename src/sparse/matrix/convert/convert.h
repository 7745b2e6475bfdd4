#ifndef SHOAL_SPARSE_MATRIX_CONVERT_CONVERT_H
#define SHOAL_SPARSE_MATRIX_CONVERT_CONVERT_H

#include "sparse/matrix/matrix.h"

/* CSR with the pattern of a's transpose. It has no values of its own, so it follows any change to those of
 * whole_of(a), and must not outlive that. */
shoal_status shoal_make_transposed(const routine_call *call, sparse_matrix *a, shoal_operator *transposed);

#endif
