/* The demo's dense part. */
#ifndef DEMO_DENSE_H
#define DEMO_DENSE_H

#include "matrix/sparse_matrix.h"

#include <shoal/shoal.h>

#include <stdbool.h>

/* Runs each dense routine on the n x n diagonal blocks of a square matrix, and prints a row for it. Returns
 * whether all agree with LAPACK. */
bool demonstrate_dense(shoal_queue queue, const sparse_matrix *matrix, int n);

#endif
