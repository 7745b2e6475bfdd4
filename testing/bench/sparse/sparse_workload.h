/* The operands of one sparse case, in one precision, and the functions that measure each family on them. */
#ifndef BENCH_SPARSE_WORKLOAD_H
#define BENCH_SPARSE_WORKLOAD_H

#include "bench/measure.h"
#include "matrices.h"

#define measure_sparse PER_PRECISION(measure_sparse)
#define clear_output PER_PRECISION(clear_output)
#define measure_product PER_PRECISION(measure_product)
#define measure_format PER_PRECISION(measure_format)
#define measure_operator_create PER_PRECISION(measure_operator_create)
#define measure_jacobi_apply PER_PRECISION(measure_jacobi_apply)
#define measure_jacobi_setup PER_PRECISION(measure_jacobi_setup)
#define measure_jacobi_refresh PER_PRECISION(measure_jacobi_refresh)
#define measure_solve PER_PRECISION(measure_solve)
#define apply_made PER_PRECISION(apply_made)
#define destroy_made PER_PRECISION(destroy_made)
#define make_preconditioner PER_PRECISION(make_preconditioner)

typedef struct {
    sparse_problem *problem;
    const machine *bench;
    const sparse_routine *routine;
    int size;
    int n, input_length, vectors; /* n is the length of each vector of the output */
    queue_matrix *matrix;         /* the problem's, or own_matrix */
    queue_matrix own_matrix;
    sparse_matrix own_pattern;
    batch_array input, output; /* x and y in a product, b and x in a solve */
    scalar *fetched;           /* the output, on the host */
    shoal_operator made;       /* the preconditioner, or the operator whose making is timed */
    shoal_block_jacobi_options options;
    shoal_block_jacobi_report report;
    int *given_sizes;
    shoal_block *blocks;   /* all of the preconditioner's */
    double inverse_values; /* the sum of their squared sizes */
} sparse_workload;

measurement measure_sparse(sparse_problem *problem, const sparse_case *which);

/* These leave the time NaN if a call fails. They count a complex flop as one. */
void measure_product(sparse_workload *work, measurement *result);
void measure_format(sparse_workload *work, measurement *result);
void measure_operator_create(sparse_workload *work, measurement *result);
void measure_jacobi_apply(sparse_workload *work, measurement *result);
void measure_jacobi_setup(sparse_workload *work, measurement *result);
void measure_jacobi_refresh(sparse_workload *work, measurement *result);
void measure_solve(sparse_workload *work, measurement *result);

/* Steps for median_time, with the workload as context. */
bool clear_output(void *context);
bool apply_made(void *context);
bool destroy_made(void *context);

/* Fills in `made` and the fields after it. */
bool make_preconditioner(sparse_workload *work);

static inline double vector_bytes(const sparse_workload *work) {
    return (double)work->n * sizeof(scalar);
}

/* The least that applying the matrix moves: its three arrays, x and y. */
static inline double product_bytes(const sparse_workload *work) {
    return (double)value_count(work->matrix) * sizeof(scalar) + pattern_bytes(work->matrix) +
           ((double)work->n + work->input_length) * work->vectors * sizeof(scalar);
}

/* The same for the preconditioner: its inverses, x and y. */
static inline double preconditioner_bytes(const sparse_workload *work) {
    const bool is_adaptive = work->routine->storage_tolerance > 0;
    return (is_adaptive ? (double)work->report.inverse_bytes : work->inverse_values * sizeof(scalar)) +
           2 * vector_bytes(work);
}

static inline bool has_vendor(const sparse_workload *work) {
    return work->bench->is_gpu && !work->bench->only_checks;
}

#endif
