#include "dense.h"

#include "blocks.h"
#include "reference/cholesky_ratios.h"
#include "reference/oracle.h"
#include "reference/rank_ratios.h"
#include "reference/spectral_ratios.h"
#include "reference/workspace.h"
#include "table.h"

#include <lapacke.h>
#include <math.h>

typedef struct {
    shoal_queue queue;
    int n;
    int64_t count;
    batch a, square, vector; /* the blocks, and outputs of either shape */
    batch right_vectors;     /* of the SVD */
    int *pivots, *info;      /* on the queue, one after the other */
    int *found_pivots, *found_info;
} dense_demo;

static shoal_status multiply(const void *context) {
    const dense_demo *d = context;
    return shoal_dgemm_batched(d->queue, SHOAL_TRANS, SHOAL_NO_TRANS, d->n, d->n, d->n, 1, d->a.pointers,
                               d->n, d->a.pointers, d->n, 0, d->square.pointers, d->n, d->count);
}

static shoal_status substitute(const void *context) {
    const dense_demo *d = context;
    return shoal_dtrsv_batched(d->queue, SHOAL_LOWER, SHOAL_NO_TRANS, SHOAL_NON_UNIT, d->n, d->a.pointers,
                               d->n, d->vector.pointers, 1, d->count);
}

static shoal_status factor_lu(const void *context) {
    const dense_demo *d = context;
    return shoal_dgetrf_batched(d->queue, d->n, d->n, d->square.pointers, d->n, d->pivots, d->n, d->info,
                                d->count);
}

static shoal_status solve(const void *context) {
    const dense_demo *d = context;
    return shoal_dgetrs_batched(d->queue, SHOAL_NO_TRANS, d->n, 1, d->square.pointers, d->n, d->pivots, d->n,
                                d->vector.pointers, d->n, d->count);
}

static shoal_status factor_qr(const void *context) {
    const dense_demo *d = context;
    return shoal_dgeqrf_batched(d->queue, d->n, d->n, d->square.pointers, d->n, d->vector.data, d->n,
                                d->count);
}

static shoal_status factor_cholesky(const void *context) {
    const dense_demo *d = context;
    return shoal_dpotrf_batched(d->queue, SHOAL_LOWER, d->n, d->square.pointers, d->n, d->info, d->count);
}

static int interior_unknowns(const dense_demo *d) {
    return d->n / 3;
}

static shoal_status condense(const void *context) {
    const dense_demo *d = context;
    return shoal_dposchur_batched(d->queue, SHOAL_LOWER, d->n, interior_unknowns(d), d->square.pointers, d->n,
                                  d->info, d->count);
}

static shoal_status find_determinants(const void *context) {
    const dense_demo *d = context;
    return shoal_dgedet_batched(d->queue, d->n, d->a.pointers, d->n, d->vector.data, NULL, NULL, d->count);
}

/* It has no info, so that array takes the ranks. */
static shoal_status solve_at_any_rank(const void *context) {
    const dense_demo *d = context;
    const double default_tolerance = -1;
    return shoal_dgelsy_batched(d->queue, d->n, d->n, 1, d->square.pointers, d->n, d->vector.pointers, d->n,
                                default_tolerance, d->info, d->count);
}

static shoal_status find_eigenvectors(const void *context) {
    const dense_demo *d = context;
    return shoal_dsyev_batched(d->queue, SHOAL_VECTORS, SHOAL_LOWER, d->n, d->square.pointers, d->n,
                               d->vector.data, d->n, d->info, d->count);
}

static shoal_status find_singular_vectors(const void *context) {
    const dense_demo *d = context;
    return shoal_dgesvd_batched(d->queue, SHOAL_VECTORS, d->n, d->n, d->a.pointers, d->n, d->vector.data,
                                d->n, d->square.pointers, d->n, d->right_vectors.pointers, d->n, d->info,
                                d->count);
}

/* Each check returns a block's ratio, or this for a block that has no result. */
static const double left_out = -1;

static double check_product(const dense_demo *d, int64_t block) {
    const double *a = given_at(&d->a, block);
    return gemm_ratio(SHOAL_TRANS, SHOAL_NO_TRANS, d->n, d->n, d->n, 1, a, a, 0, a,
                      result_at(&d->square, block));
}

static double check_substitution(const dense_demo *d, int64_t block) {
    const double *a = given_at(&d->a, block);
    for (int i = 0; i < d->n; i++)
        if (a[packed_index(d->n, i, i)] == 0)
            return left_out;
    return trsv_ratio(SHOAL_LOWER, SHOAL_NO_TRANS, SHOAL_NON_UNIT, d->n, a, given_at(&d->vector, block),
                      result_at(&d->vector, block));
}

/* A singular block has factors too, and info must point at their first zero pivot. */
static double check_lu(const dense_demo *d, int64_t block) {
    const double *factors = result_at(&d->square, block);
    int first_zero = 0;
    for (int i = d->n; i >= 1; i--)
        first_zero = factors[packed_index(d->n, i - 1, i - 1)] == 0 ? i : first_zero;
    return first_zero == d->found_info[block]
               ? lu_ratio(d->n, d->n, given_at(&d->a, block), factors, d->found_pivots + block * d->n)
               : INFINITY;
}

static double check_solution(const dense_demo *d, int64_t block) {
    return d->found_info[block] ? left_out
                                : solve_ratio(SHOAL_NO_TRANS, d->n, 1, given_at(&d->a, block),
                                              given_at(&d->vector, block), result_at(&d->vector, block));
}

static double check_qr(const dense_demo *d, int64_t block) {
    return qr_ratio(d->n, d->n, given_at(&d->a, block), result_at(&d->square, block),
                    result_at(&d->vector, block));
}

/* Whether LAPACK factors the leading k x k part even with a smaller diagonal, so that rounding cannot excuse
 * a failure. */
static bool is_clearly_definite(int n, int k, const double *a) {
    double *weakened = copy_or_exit(a, packed_count(n, n), sizeof *a);
    for (int i = 0; i < k; i++)
        weakened[packed_index(n, i, i)] *= 1 - 1e-8;
    const bool is_definite = LAPACKE_dpotrf(LAPACK_COL_MAJOR, 'L', k, weakened, n) == 0;
    free(weakened);
    return is_definite;
}

static double check_elimination(const dense_demo *d, int k, int64_t block) {
    const double *a = given_at(&d->a, block);
    if (d->found_info[block])
        return is_clearly_definite(d->n, k, a) ? INFINITY : left_out;
    return cholesky_ratio(SHOAL_LOWER, d->n, k, a, result_at(&d->square, block));
}

static double check_cholesky(const dense_demo *d, int64_t block) {
    return check_elimination(d, d->n, block);
}

static double check_condensation(const dense_demo *d, int64_t block) {
    return check_elimination(d, interior_unknowns(d), block);
}

static double check_determinant(const dense_demo *d, int64_t block) {
    return det_ratio(d->n, given_at(&d->a, block), d->vector.result[block]);
}

static int count_clear_singular_values(int n, const double *a) {
    double *values = zeros_or_exit((size_t)n, sizeof *values);
    oracle_singular_values(n, n, a, values);
    int count = 0;
    while (count < n && values[count] > 1e-10 * values[0])
        count++;
    free(values);
    return count;
}

/* gelsy_ratio takes the rank on trust. */
static double check_least_squares(const dense_demo *d, int64_t block) {
    if (d->found_info[block] < count_clear_singular_values(d->n, given_at(&d->a, block)))
        return INFINITY;
    return gelsy_ratio(d->n, d->n, 1, given_at(&d->a, block), given_at(&d->vector, block),
                       result_at(&d->square, block), result_at(&d->vector, block), d->found_info[block]);
}

static double check_eigenvectors(const dense_demo *d, int64_t block) {
    return eigen_ratio(SHOAL_LOWER, d->n, given_at(&d->a, block), NULL, result_at(&d->vector, block),
                       result_at(&d->square, block));
}

static double check_singular_vectors(const dense_demo *d, int64_t block) {
    return svd_ratio(d->n, d->n, given_at(&d->a, block), result_at(&d->vector, block),
                     result_at(&d->square, block), result_at(&d->right_vectors, block));
}

/* How many of a demo's outputs a routine writes, in the order of run_step's. */
typedef enum { VECTOR = 1, UP_TO_SQUARE, ALL_OUTPUTS } written_outputs;

typedef struct {
    const char *routine;
    shoal_status (*call)(const void *context);
    double (*check)(const dense_demo *d, int64_t block);
    written_outputs writes;
    double threshold;
    const char *reason; /* for leaving a block out */
} dense_step;

static bool run_step(const dense_demo *d, const dense_step *step) {
    const batch outputs[ALL_OUTPUTS] = {d->vector, d->square, d->right_vectors};
    demo_row row = {step->routine, d->n, d->count, .reason = step->reason, .threshold = step->threshold};
    row.microseconds = run_timed(step->call, d, outputs, step->writes);
    require(shoal_copy(d->queue, d->found_pivots, d->pivots, (size_t)((d->n + 1) * d->count) * sizeof(int)));
    for (int64_t block = 0; block < d->count; block++) {
        const double ratio = step->check(d, block);
        row.left_out += ratio == left_out;
        row.ratio = fmax(row.ratio, ratio);
    }
    return print_row(&row);
}

/* The right-hand side of each block is its row sums. */
static void extract_blocks(const dense_demo *d, const sparse_matrix *matrix) {
    const int n = d->n;
    for (int64_t block = 0; block < d->count; block++) {
        double *a = given_at(&d->a, block);
        sparse_matrix_diagonal_block(matrix, (int)(block * n), n, a);
        memcpy(given_at(&d->square, block), a, d->a.length * sizeof *a);
        for (size_t i = 0; i < d->a.length; i++)
            given_at(&d->vector, block)[i % (size_t)n] += a[i];
    }
    batch_upload(&d->a);
}

bool demonstrate_dense(shoal_queue queue, const sparse_matrix *matrix, int n) {
    const int64_t count = ((int64_t)matrix->rows + n - 1) / n;
    const size_t square = packed_count(n, n), integers = (size_t)((n + 1) * count);
    void *pivots = NULL;
    require(shoal_malloc(queue, &pivots, integers * sizeof(int)));
    int *found = zeros_or_exit(integers, sizeof *found);
    dense_demo d = {queue,
                    n,
                    count,
                    batch_create(queue, square, count),
                    batch_create(queue, square, count),
                    batch_create(queue, (size_t)n, count),
                    batch_create(queue, square, count),
                    pivots,
                    (int *)pivots + n * count,
                    found,
                    found + n * count};
    extract_blocks(&d, matrix);

    /* getrs uses what getrf left, so it comes straight after. */
    const dense_step steps[] = {
        {"dgemm", multiply, check_product, UP_TO_SQUARE, BLAS_THRESHOLD, NULL},
        {"dtrsv", substitute, check_substitution, VECTOR, BLAS_THRESHOLD, "singular"},
        {"dgetrf", factor_lu, check_lu, UP_TO_SQUARE, LAPACK_THRESHOLD, NULL},
        {"dgetrs", solve, check_solution, VECTOR, LAPACK_THRESHOLD, "singular"},
        {"dgeqrf", factor_qr, check_qr, UP_TO_SQUARE, LAPACK_THRESHOLD, NULL},
        {"dpotrf", factor_cholesky, check_cholesky, UP_TO_SQUARE, LAPACK_THRESHOLD, "not definite"},
        {"dposchur", condense, check_condensation, UP_TO_SQUARE, LAPACK_THRESHOLD, "not definite"},
        {"dgedet", find_determinants, check_determinant, VECTOR, LAPACK_THRESHOLD, NULL},
        {"dgelsy", solve_at_any_rank, check_least_squares, UP_TO_SQUARE, LAPACK_THRESHOLD, NULL},
        {"dsyev", find_eigenvectors, check_eigenvectors, UP_TO_SQUARE, LAPACK_THRESHOLD, NULL},
        {"dgesvd", find_singular_vectors, check_singular_vectors, ALL_OUTPUTS, LAPACK_THRESHOLD, NULL},
    };
    bool all_pass = true;
    for (size_t i = 0; i < sizeof steps / sizeof steps[0]; i++)
        all_pass &= run_step(&d, &steps[i]);

    batch_free(&d.a);
    batch_free(&d.square);
    batch_free(&d.vector);
    batch_free(&d.right_vectors);
    require(shoal_free(queue, pivots));
    free(found);
    return all_pass;
}
