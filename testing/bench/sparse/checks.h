/* Judging a sparse workload's output on the host. A ratio is an error over what rounding would explain, and
 * is infinite if the output is not finite or cannot be fetched. */
#ifndef BENCH_SPARSE_CHECKS_H
#define BENCH_SPARSE_CHECKS_H

#include "sparse_workload.h"

#define product_error PER_PRECISION(product_error)
#define preconditioner_error PER_PRECISION(preconditioner_error)
#define true_residual PER_PRECISION(true_residual)

/* The worst ratio of output = op(A) input, over the longest row and others spread from the first to the last.
 * Of several vectors it takes the first, the middle and the last. Only Shoal's matrix may be stored in fewer
 * bits. */
double product_error(const sparse_workload *work, bool is_shoal);

/* The same for the inverses of the workload's blocks. */
double preconditioner_error(const sparse_workload *work, bool is_shoal);

/* Both are relative to |b|, and NaN if the vectors cannot be fetched. */
typedef struct {
    double norm;     /* of b - A x, over every row */
    double rounding; /* what forming it in the working precision may change that by */
} solve_residual;

solve_residual true_residual(const sparse_workload *work);

#endif
