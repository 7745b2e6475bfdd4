#include "dense.h"

#include "blocks.h"
#include "reference/ratios.h"
#include "reference/workspace.h"
#include "table.h"

#include <math.h>

typedef struct {
    shoal_queue queue;
    int n;
    int64_t count;
    batch a, square, vector; /* the blocks, and outputs of either shape */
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

/* Each check returns a block's ratio, or this for a block that has no solution. */
static const double singular = -1;

static double check_product(const dense_demo *d, int64_t block) {
    const double *a = given_at(&d->a, block);
    return gemm_ratio(SHOAL_TRANS, SHOAL_NO_TRANS, d->n, d->n, d->n, 1, a, a, 0, a,
                      result_at(&d->square, block));
}

static double check_substitution(const dense_demo *d, int64_t block) {
    const double *a = given_at(&d->a, block);
    for (int i = 0; i < d->n; i++)
        if (a[packed_index(d->n, i, i)] == 0)
            return singular;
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
    return d->found_info[block] ? singular
                                : solve_ratio(SHOAL_NO_TRANS, d->n, 1, given_at(&d->a, block),
                                              given_at(&d->vector, block), result_at(&d->vector, block));
}

static double check_qr(const dense_demo *d, int64_t block) {
    return qr_ratio(d->n, d->n, given_at(&d->a, block), result_at(&d->square, block),
                    result_at(&d->vector, block));
}

typedef struct {
    const char *routine;
    shoal_status (*call)(const void *context);
    double (*check)(const dense_demo *d, int64_t block);
    bool writes_square;
    double threshold;
} dense_step;

static bool run_step(const dense_demo *d, const dense_step *step) {
    demo_row row = {step->routine, d->n, d->count, .threshold = step->threshold};
    row.microseconds = run_timed(step->call, d, step->writes_square ? &d->square : &d->vector);
    batch_download(&d->vector);
    require(shoal_copy(d->queue, d->found_pivots, d->pivots, (size_t)((d->n + 1) * d->count) * sizeof(int)));
    for (int64_t block = 0; block < d->count; block++) {
        const double ratio = step->check(d, block);
        row.singular += ratio == singular;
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
    batch_upload(&d->vector);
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
                    pivots,
                    (int *)pivots + n * count,
                    found,
                    found + n * count};
    extract_blocks(&d, matrix);

    /* getrs uses what getrf left, so it comes straight after. */
    const dense_step steps[] = {
        {"dgemm", multiply, check_product, true, BLAS_THRESHOLD},
        {"dtrsv", substitute, check_substitution, false, BLAS_THRESHOLD},
        {"dgetrf", factor_lu, check_lu, true, LAPACK_THRESHOLD},
        {"dgetrs", solve, check_solution, false, LAPACK_THRESHOLD},
        {"dgeqrf", factor_qr, check_qr, true, LAPACK_THRESHOLD},
    };
    bool all_pass = true;
    for (size_t i = 0; i < sizeof steps / sizeof steps[0]; i++)
        all_pass &= run_step(&d, &steps[i]);

    batch_free(&d.a);
    batch_free(&d.square);
    batch_free(&d.vector);
    require(shoal_free(queue, pivots));
    free(found);
    return all_pass;
}
