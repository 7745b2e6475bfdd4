#include "checks.h"

#include "reference/ratios.h"
#include "reference/workspace.h"

#include <complex.h>
#include <lapacke.h>
#include <math.h>

enum { SAMPLED_ROWS = 1021, SAMPLED_BLOCKS = 257 };

static bool fetch(const sparse_workload *work, const batch_array *vector, scalar *to) {
    return !shoal_copy(work->bench->queue, to, vector->data, (size_t)work->n * sizeof *to);
}

static int spread_index(int sample, int samples, int count) {
    return samples == 1 ? 0 : (int)((int64_t)sample * (count - 1) / (samples - 1));
}

/* An element of the product in a wider precision, and the sum of its terms' sizes. */
typedef struct {
    double complex sum;
    double size;
} expected_element;

/* Adds a row's terms to `expected`, or for a transpose each to the element of its own column. */
static void add_row(const sparse_workload *work, int row, int vector, expected_element *expected) {
    const queue_matrix *matrix = work->matrix;
    const sparse_matrix *host = matrix->source ? matrix->source : matrix->pattern;
    const int size = matrix->source ? 1 : matrix->block_size;
    const bool is_transposed = work->routine->is_transposed;
    for (int64_t entry = host->row_start[row / size]; entry < host->row_start[row / size + 1]; entry++) {
        for (int within = 0; within < size; within++) {
            const int64_t column = (int64_t)host->column[entry] * size + within;
            const double complex value =
                matrix->source
                    ? make_scalar(host->value[entry], 0)
                    : element_given(&matrix->values, entry * values_in_block(matrix) +
                                                         place_in_block(matrix, row % size, within));
            const double complex term =
                value * element_given(&work->input,
                                      (int64_t)vector * work->input_length + (is_transposed ? row : column));
            expected_element *own = is_transposed ? expected + column : expected;
            own->sum += term, own->size += fabs(creal(term)) + fabs(cimag(term));
        }
    }
}

static int longest_row(const sparse_workload *work) {
    const int64_t *start = work->matrix->pattern->row_start;
    int longest = 0;
    for (int row = 0; row < work->matrix->pattern->rows; row++)
        longest = start[row + 1] - start[row] > start[longest + 1] - start[longest] ? row : longest;
    return shorter_side(longest * work->matrix->block_size, work->n - 1);
}

static double vector_error(const sparse_workload *work, int vector, double roundoff) {
    const bool is_transposed = work->routine->is_transposed;
    expected_element *all = is_transposed ? zeros_or_exit((size_t)work->n, sizeof *all) : NULL;
    for (int row = 0; all && row < work->input_length; row++)
        add_row(work, row, vector, all);
    const int samples = shorter_side(SAMPLED_ROWS, work->n);
    double worst = 0;
    for (int sample = 0; sample <= samples; sample++) {
        const int row = sample < samples ? spread_index(sample, samples, work->n) : longest_row(work);
        expected_element expected = all ? all[row] : (expected_element){.size = 0};
        if (!all)
            add_row(work, row, vector, &expected);
        const double error = cabs(work->fetched[row] - expected.sum);
        worst = isfinite(error) ? fmax(worst, error > 0 ? error / (roundoff * expected.size) : 0) : INFINITY;
    }
    free(all);
    return worst;
}

double product_error(const sparse_workload *work, bool is_shoal) {
    /* Half's rounding is a strict bound, so it is scaled to pass only twice itself. */
    const double roundoff = is_shoal && work->routine->storage ? 0x1p-11 * 2 / BLAS_THRESHOLD : 2 * ROUNDOFF;
    const int samples = shorter_side(3, work->vectors);
    double worst = 0;
    for (int sample = 0; sample < samples; sample++) {
        const int vector = spread_index(sample, samples, work->vectors);
        if (shoal_copy(work->bench->queue, work->fetched,
                       (const scalar *)work->output.data + (int64_t)vector * work->n,
                       (size_t)work->n * sizeof(scalar)))
            return INFINITY;
        worst = fmax(worst, vector_error(work, vector, roundoff));
    }
    return worst;
}

/* The rounding error of bfloat16 or of float. Unlike the arithmetic's it is a strict bound, so it is scaled
 * to pass only twice itself. */
static double storage_allowance(int bits) {
    return (bits == 16 ? 0x1p-8 : bits == 32 ? 0x1p-24 : 0) * 2 / LAPACK_THRESHOLD;
}

/* |y - inverse x| / ((eps condition + the storage's allowance) |inverse| |x|) in the 1-norm, with LAPACK's
 * inverse. */
static double block_error(const sparse_workload *work, const shoal_block *block, bool is_shoal) {
    const int size = block->size;
    const size_t count = packed_count(size, size);
    double *entries = zeros_or_exit(count, sizeof *entries);
    scalar *inverse = zeros_or_exit(count, sizeof *inverse), workspace[SHOAL_MAX_JACOBI_BLOCK];
    int pivots[SHOAL_MAX_JACOBI_BLOCK];
    sparse_matrix_diagonal_block(work->matrix->source, block->first_row, size, entries);
    for (size_t i = 0; i < count; i++)
        inverse[i] = make_scalar(entries[i], 0);
    const double norm = LAPACKE(lange)(LAPACK_COL_MAJOR, '1', size, size, inverse, size, NULL);
    const bool is_inverted = !LAPACKE(getrf)(LAPACK_COL_MAJOR, size, size, inverse, size, pivots) &&
                             !LAPACKE(getri)(LAPACK_COL_MAJOR, size, inverse, size, pivots, workspace, size);
    const double inverse_norm = LAPACKE(lange)(LAPACK_COL_MAJOR, '1', size, size, inverse, size, NULL);
    double error = 0, x_norm = 0;
    for (int i = 0; i < size; i++) {
        double complex expected = 0;
        for (int j = 0; j < size; j++)
            expected += (double complex)inverse[work->routine->is_transposed ? packed_index(size, j, i)
                                                                             : packed_index(size, i, j)] *
                        element_given(&work->input, block->first_row + j);
        error += cabs(work->fetched[block->first_row + i] - expected);
        x_norm += cabs((double complex)element_given(&work->input, block->first_row + i));
    }
    free(entries);
    free(inverse);
    const bool may_be_narrow = is_shoal && work->routine->storage_tolerance > 0;
    const double allowance =
        ROUNDOFF * norm * inverse_norm + (may_be_narrow ? storage_allowance(block->bits) : 0);
    return is_inverted && isfinite(error) ? error / (allowance * inverse_norm * x_norm) : INFINITY;
}

double preconditioner_error(const sparse_workload *work, bool is_shoal) {
    if (!fetch(work, &work->output, work->fetched))
        return INFINITY;
    const int count = work->report.blocks, samples = shorter_side(SAMPLED_BLOCKS, count);
    double worst = 0;
    for (int sample = 0; sample < samples; sample++)
        worst = fmax(worst, block_error(work, &work->blocks[spread_index(sample, samples, count)], is_shoal));
    return worst;
}

static double squared(double complex number) {
    return creal(number) * creal(number) + cimag(number) * cimag(number);
}

solve_residual true_residual(const sparse_workload *work) {
    const sparse_matrix *a = work->matrix->source;
    const scalar *x = work->fetched;
    scalar *b = zeros_or_exit((size_t)work->n, sizeof *b);
    const bool is_fetched = fetch(work, &work->input, b) && fetch(work, &work->output, work->fetched);
    double residual_sum = 0, bound_sum = 0, b_sum = 0;
#pragma omp parallel for reduction(+ : residual_sum, bound_sum, b_sum)
    for (int row = 0; row < work->n; row++) {
        double complex residual = b[row];
        double bound = cabs(residual);
        for (int64_t entry = a->row_start[row]; entry < a->row_start[row + 1]; entry++) {
            const double complex term = a->value[entry] * x[a->column[entry]];
            residual -= term;
            bound += fabs(creal(term)) + fabs(cimag(term));
        }
        residual_sum += squared(residual);
        bound_sum += bound * bound;
        b_sum += squared(b[row]);
    }
    free(b);
    return is_fetched ? (solve_residual){sqrt(residual_sum / b_sum), ROUNDOFF * sqrt(bound_sum / b_sum)}
                      : (solve_residual){NAN, NAN};
}
