/* The textbook conjugate gradients of cuSPARSE and cuBLAS calls, with its scalars on the host. */
#include "checks.h"
#include "gpu_inverses.h"
#include "gpu_peers.h"
#include "gpu_product.h"

#include <math.h>
#include <stdio.h>

/* Rounding makes two runs of the same method drift apart, but by far less than this factor. */
static const double largest_drift = 1.5;

typedef struct {
    sparse_workload *work;
    int iterations;
    batch_array r, z, p, q;
    vendor_product a, m; /* q = A p and z = M r; `m` is all zeros if there is no preconditioner */
    vendor_inverses inverses;
    sparse_matrix diagonal_patterns[2];
    queue_matrix diagonals[2]; /* the inverses in BSR and in CSR */
} vendor_cg;

/* The vendor's complex types are aligned to their size. */
typedef union {
    _Alignas(16) scalar value;
    real real_part;
} host_scalar;

static bool add_multiple(const vendor_cg *cg, real factor, const void *x, void *y) {
    const host_scalar alpha = {factor};
    return !VENDOR(cublas, axpy_v2)(cg->work->bench->cublas, cg->work->n, (const void *)&alpha, x, 1, y, 1);
}

static bool scale(const vendor_cg *cg, real factor, void *x) {
    const host_scalar alpha = {factor};
    return !VENDOR(cublas, scal_v2)(cg->work->bench->cublas, cg->work->n, (const void *)&alpha, x, 1);
}

static bool copy(const vendor_cg *cg, const void *from, void *to) {
    return !VENDOR(cublas, copy_v2)(cg->work->bench->cublas, cg->work->n, from, 1, to, 1);
}

static bool dot(const vendor_cg *cg, const void *x, const void *y, real *real_part) {
    host_scalar sum = {0};
    const cublasStatus_t status = VENDOR_DOT(cg->work->bench->cublas, cg->work->n, x, 1, y, 1, (void *)&sum);
    *real_part = sum.real_part;
    return !status;
}

/* Takes the norm that a test for convergence needs, then z = M r and rho = (r, z). Without M, z is r. */
static bool precondition(vendor_cg *cg, real *rho) {
    real norm = 0;
    if (VENDOR_NORM(cg->work->bench->cublas, cg->work->n, cg->r.data, 1, &norm))
        return false;
    *rho = norm * norm;
    return !cg->m.matrix || (product_run(&cg->m) && dot(cg, cg->r.data, cg->z.data, rho));
}

static bool solve(void *context) {
    vendor_cg *cg = context;
    void *x = cg->work->output.data, *r = cg->r.data, *z = cg->m.matrix ? cg->z.data : r, *p = cg->p.data,
         *q = cg->q.data;
    real rho = 0;
    if (!copy(cg, x, p) || !product_run(&cg->a) || !copy(cg, cg->work->input.data, r) ||
        !add_multiple(cg, -1, q, r) || !precondition(cg, &rho) || !copy(cg, z, p))
        return false;
    for (int i = 0; i < cg->iterations; i++) {
        const real last_rho = rho;
        real curvature = 0;
        if (!product_run(&cg->a) || !dot(cg, p, q, &curvature) || !add_multiple(cg, rho / curvature, p, x) ||
            !add_multiple(cg, -rho / curvature, q, r) || !precondition(cg, &rho) ||
            !scale(cg, rho / last_rho, p) || !add_multiple(cg, 1, z, p))
            return false;
    }
    return true;
}

static bool clear_solution(void *context) {
    const vendor_cg *cg = context;
    return clear_output(cg->work);
}

/* Replaces `best` by each form before `end` that takes the matrix and is faster. */
static void keep_fastest(vendor_product candidate, product_form end, vendor_product *best,
                         double *best_time) {
    for (; candidate.form < end; candidate.form++) {
        vendor_product product = candidate;
        const double time =
            product_open(&product) ? median_time(product.bench, NULL, product_run, &product) : NAN;
        if (time < *best_time) {
            const vendor_product slower = *best;
            *best = product;
            *best_time = time;
            product = slower;
        }
        product_close(&product);
    }
}

/* Gives the inverses a pattern. CSR reads each of them transposed, which is the same for a symmetric matrix.
 */
static bool describe_diagonal(vendor_cg *cg, matrix_format format, sparse_matrix *pattern,
                              queue_matrix *matrix) {
    const int size = cg->work->size, width = format == CSR ? size : 1,
              rows = cg->inverses.pattern.rows * width;
    if (!sparse_matrix_allocate(rows, rows, (size_t)rows * (size_t)width, false, pattern))
        return false;
#pragma omp parallel for
    for (int row = 0; row < rows; row++) {
        pattern->row_start[row + 1] = (int64_t)(row + 1) * width;
        for (int i = 0; i < width; i++)
            pattern->column[(int64_t)row * width + i] = row / width * width + i;
    }
    /* The values have no queue, so matrix_free leaves them to their owner. */
    *matrix = (queue_matrix){.format = format,
                             .block_size = size / width,
                             .pattern = pattern,
                             .values = cg->inverses.diagonal.values};
    return matrix_upload_pattern(cg->work->bench->queue, matrix);
}

static bool choose_preconditioner(vendor_cg *cg) {
    if (!inverses_make(cg->work, &cg->inverses))
        return false;
    double best_time = INFINITY;
    for (int i = 0; i < 2; i++) {
        if (!describe_diagonal(cg, i ? CSR : BSR_BY_COLUMNS, &cg->diagonal_patterns[i], &cg->diagonals[i]))
            return false;
        keep_fastest((vendor_product){cg->work->bench, &cg->diagonals[i], .x = cg->r.data, .y = cg->z.data},
                     SPMM_CSR_ALG1, &cg->m, &best_time);
    }
    return cg->m.matrix;
}

static bool prepare(vendor_cg *cg) {
    const sparse_workload *work = cg->work;
    shoal_queue queue = work->bench->queue;
    if (!vector_create(queue, work->n, true, &cg->r) || !vector_create(queue, work->n, false, &cg->z) ||
        !vector_create(queue, work->n, true, &cg->p) || !vector_create(queue, work->n, false, &cg->q))
        return false;
    double best_time = INFINITY;
    keep_fastest((vendor_product){work->bench, work->matrix, .x = cg->p.data, .y = cg->q.data},
                 GEMV_ON_DIAGONAL, &cg->a, &best_time);
    return cg->a.matrix && (!work->made || choose_preconditioner(cg));
}

static void release(vendor_cg *cg) {
    product_close(&cg->a);
    product_close(&cg->m);
    for (int i = 0; i < 2; i++) {
        matrix_free(cg->work->bench->queue, &cg->diagonals[i]);
        sparse_matrix_free(&cg->diagonal_patterns[i]);
    }
    inverses_free(&cg->inverses);
    array_free(&cg->r);
    array_free(&cg->z);
    array_free(&cg->p);
    array_free(&cg->q);
}

void time_cg_peer(sparse_workload *work, int iterations, double residual, measurement *result) {
    /* It outlives the call, until the row has been reported. */
    static char name[80];
    vendor_cg cg = {.work = work, .iterations = iterations};
    const double time =
        prepare(&cg) ? median_wall_time(work->bench, clear_solution, solve, &cg) / iterations : NAN;
    snprintf(name, sizeof name, "%s+%s%scuBLAS", product_name(cg.a.form),
             cg.m.matrix ? product_name(cg.m.form) : "", cg.m.matrix ? "+" : "");
    offer_peer(result, name, time, true);
    if (result->peer) {
        const solve_residual theirs = true_residual(work);
        add_note(result, "the vendor's %.2e", theirs.norm);
        if (!(residual <= largest_drift * theirs.norm + theirs.rounding &&
              theirs.norm <= largest_drift * residual + theirs.rounding))
            result->error_ratio = INFINITY;
    }
    release(&cg);
}
