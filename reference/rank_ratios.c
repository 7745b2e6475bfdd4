#include "reference/rank_ratios.h"

#include "reference/workspace.h"

#include <lapacke.h>
#include <stdbool.h>
#include <tgmath.h>

typedef long double wide;
#if IS_COMPLEX
typedef long double _Complex wide_scalar;
#else
typedef long double wide_scalar;
#endif

static double worst(double ratio, wide error, wide allowance) {
    const double own = error == 0 ? 0 : (double)(error / allowance);
    return isnan(own) ? INFINITY : fmax(ratio, own);
}

/* A sign of 0 stands for a zero pivot, after which the rest is unset. */
typedef struct {
    wide_scalar sign;
    wide logabs, sensitivity, rcond;
} inversion;

/* Divides each line of the n x n x by its largest entry, which goes into `scales`. */
static void equilibrate(int n, wide_scalar *x, size_t between_lines, size_t within_line, wide *scales) {
    for (size_t line = 0; line < (size_t)n; line++) {
        for (size_t i = 0; i < (size_t)n; i++)
            scales[line] = fmax(scales[line], fabs(x[line * between_lines + i * within_line]));
        for (size_t i = 0; scales[line] > 0 && i < (size_t)n; i++)
            x[line * between_lines + i * within_line] /= scales[line];
    }
}

/* Moves the largest entry beyond step k into column k, with that column's scale. Returns its row. */
static wide_scalar *pivot_completely(int n, int k, wide_scalar *x, wide *scales, inversion *found) {
    const int width = 2 * n;
    int row = k, column = k;
    wide largest = 0;
    for (int i = k; i < n; i++)
        for (int j = k; j < n; j++) {
            const wide_scalar entry = x[packed_index(width, j, i)];
            const wide size = fabs(creal(entry)) + fabs(cimag(entry));
            if (size > largest)
                largest = size, row = i, column = j;
        }
    for (int i = 0; i < n; i++) {
        wide_scalar *entries = x + packed_count(width, i);
        const wide_scalar displaced = entries[k];
        entries[k] = entries[column], entries[column] = displaced;
    }
    const wide displaced = scales[k];
    scales[k] = scales[column], scales[column] = displaced;
    found->sign *= column == k ? 1 : -1;
    return x + packed_count(width, row);
}

/* Takes [A I], stored by rows, to [I inverse(A)], whose rows are in the order that it gives `column_scales`.
 */
static void gauss_jordan(int n, wide_scalar *x, wide *column_scales, inversion *found) {
    const int width = 2 * n;
    for (int k = 0; k < n; k++) {
        wide_scalar *top = x + packed_count(width, k),
                    *best = pivot_completely(n, k, x, column_scales, found);
        const wide_scalar pivot = best[k];
        if (pivot == 0) {
            found->sign = 0;
            return;
        }
        found->sign *= (best == top ? pivot : -pivot) / fabs(pivot), found->logabs += log(fabs(pivot));
        for (int j = k; j < width; j++) {
            const wide_scalar value = best[j] / pivot;
            best[j] = top[j], top[j] = value;
        }
        for (int i = 0; i < n; i++) {
            wide_scalar *row = x + packed_count(width, i);
            for (int j = width - 1; i != k && j >= k; j--)
                row[j] -= row[k] * top[j];
        }
    }
}

static inversion invert(int n, const scalar *a) {
    const int width = 2 * n;
    wide_scalar *x = zeros_or_exit(packed_count(width, n), sizeof *x);
    wide *rows = zeros_or_exit((size_t)width, sizeof *rows), *columns = rows + n;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            x[packed_index(width, j, i)] = a[packed_index(n, i, j)],
                                     x[packed_index(width, n + j, i)] = i == j;
    equilibrate(n, x, (size_t)width, 1, rows);
    equilibrate(n, x, 1, (size_t)width, columns);
    inversion found = {.sign = 1};
    gauss_jordan(n, x, columns, &found);
    wide norm = 0, inverse_norm = 0;
    for (int j = 0; found.sign != 0 && j < n; j++) {
        wide sum = 0, inverse_sum = 0;
        for (int i = 0; i < n; i++) {
            const wide size = fabs(x[packed_index(width, n + j, i)]);
            found.sensitivity += size, inverse_sum += size / columns[i] / rows[j];
            sum += fabs((wide_scalar)a[packed_index(n, i, j)]);
        }
        norm = fmax(norm, sum), inverse_norm = fmax(inverse_norm, inverse_sum);
        found.logabs += log(rows[j]) + log(columns[j]);
    }
    found.rcond = n == 0 ? 1 : found.sign == 0 ? 0 : 1 / norm / inverse_norm;
    free(x), free(rows);
    return found;
}

double det_ratio(int n, const scalar *a, scalar det) {
    const inversion truth = invert(n, a);
    if (truth.sign == 0)
        return det == 0 ? 0 : INFINITY;
    /* The oracle's own logarithm is rounded too. */
    const wide share = (wide)n * ROUNDOFF * truth.sensitivity + LDBL_EPSILON * fabs(truth.logabs);
    if (det == 0 && truth.logabs > 0)
        return worst(0, 1, share);
    if (isinf(fabs(det)) && !isnan(creal(det)) && !isnan(cimag(det)))
        return worst(0, fmax(log((wide)REAL_LIMIT(MAX)) - truth.logabs, (wide)0), share);
    const wide size = exp(truth.logabs);
    return worst(0, fabs(det - truth.sign * size), share * size + REAL_LIMIT(TRUE_MIN));
}

double log_det_ratio(int n, const scalar *a, scalar sign, real logabs) {
    const inversion truth = invert(n, a);
    const wide share = (wide)n * ROUNDOFF * truth.sensitivity;
    if (sign == 0 && logabs == -INFINITY)
        return truth.sign == 0 ? 0 : worst(0, 1, share);
    if (truth.sign == 0)
        return INFINITY;
    const double ratio =
        worst(worst(0, fabs(fabs((wide_scalar)sign) - 1), ROUNDOFF), fabs(sign - truth.sign), share);
    return worst(ratio, fabs(logabs - truth.logabs), share + ROUNDOFF * fabs(truth.logabs));
}

double rcond_ratio(int n, const scalar *a, real rcond) {
    return worst(0, fabs(rcond - invert(n, a).rcond), (wide)n * ROUNDOFF);
}

static double pivot_order_ratio(int m, int n, const scalar *factors) {
    double ratio = 0;
    for (int j = 0; j < n; j++) {
        wide length = 0;
        for (int k = shorter_side(j, m - 1); k >= 0; k--) {
            const wide pivot = fabs(factors[packed_index(m, k, k)]);
            length = hypot(length, (wide)fabs(factors[packed_index(m, k, j)]));
            ratio =
                worst(ratio, fmax(length - pivot, (wide)0), m * (ROUNDOFF * pivot + REAL_LIMIT(TRUE_MIN)));
        }
    }
    return ratio;
}

double geqp3_ratio(int m, int n, const scalar *a, const scalar *factors, const int *jpvt, const scalar *tau) {
    scalar *permuted = zeros_or_exit(packed_count(m, n), sizeof *permuted);
    bool *is_taken = zeros_or_exit((size_t)n, sizeof *is_taken);
    int j = 0;
    for (; j < n && jpvt[j] >= 1 && jpvt[j] <= n && !is_taken[jpvt[j] - 1]; j++) {
        is_taken[jpvt[j] - 1] = true;
        for (int i = 0; i < m; i++)
            permuted[packed_index(m, i, j)] = a[packed_index(m, i, jpvt[j] - 1)];
    }
    const double ratio =
        j < n ? INFINITY : fmax(qr_ratio(m, n, permuted, factors, tau), pivot_order_ratio(m, n, factors));
    free(permuted), free(is_taken);
    return ratio;
}

/* Of a matrix divided by `unit`, with min(m, n) columns of U and rows of V^H. */
typedef struct {
    scalar *u, *vh;
    real *values;
} decomposition;

/* Takes the first m rows of a, or with `is_triangle` their upper triangle. */
static decomposition decompose(int m, int n, const scalar *a, int ld, bool is_triangle, wide unit) {
    const int k = shorter_side(m, n), work_count = 64 * (m + n);
    /* OpenBLAS may read a little beyond a matrix. */
    const size_t roomy = packed_count(m + 2, n + 2);
    scalar *copy = zeros_or_exit(roomy, sizeof *copy),
           *work = zeros_or_exit((size_t)work_count, sizeof *work);
    const decomposition svd = {zeros_or_exit(roomy, sizeof(scalar)), zeros_or_exit(roomy, sizeof(scalar)),
                               zeros_or_exit(6 * (size_t)k, sizeof(real))};
    for (int j = 0; j < n; j++)
        for (int i = 0; i < (is_triangle ? j + 1 : m); i++)
            copy[packed_index(m, i, j)] = (scalar)(a[packed_index(ld, i, j)] / unit);
#if IS_COMPLEX
    LAPACKE(gesvd)
    (LAPACK_COL_MAJOR, 'S', 'S', m, n, copy, m, svd.values, svd.u, m, svd.vh, k, work, work_count,
     svd.values + k);
#else
    LAPACKE(gesvd)
    (LAPACK_COL_MAJOR, 'S', 'S', m, n, copy, m, svd.values, svd.u, m, svd.vh, k, work, work_count);
#endif
    free(copy), free(work);
    return svd;
}

static void free_decomposition(decomposition svd) {
    free(svd.u), free(svd.vh), free(svd.values);
}

static wide length_of(int count, const wide_scalar *x) {
    wide length = 0;
    for (int i = 0; i < count; i++)
        length = hypot(length, fabs(x[i]));
    return length;
}

/* `change` is the relative change of A that may be blamed. */
static double solution_ratio(int m, int n, int rank, decomposition svd, wide unit, wide change,
                             const scalar *b, const scalar *x) {
    wide_scalar *rest = zeros_or_exit((size_t)m + (size_t)n, sizeof *rest), *solution = rest + m;
    for (int i = 0; i < m; i++)
        rest[i] = b[i] / unit;
    for (int k = 0; k < rank; k++) {
        wide_scalar along = 0;
        for (int i = 0; i < m; i++)
            along += (scalar)conj(svd.u[packed_index(m, i, k)]) * rest[i];
        for (int i = 0; i < m; i++)
            rest[i] -= along * svd.u[packed_index(m, i, k)];
        for (int j = 0; j < n; j++)
            solution[j] +=
                along / svd.values[k] * (scalar)conj(svd.vh[packed_index(shorter_side(m, n), k, j)]);
    }
    const wide least = svd.values[rank - 1];
    const wide allowance =
        change * svd.values[0] / least * (2 * length_of(n, solution) + length_of(m, rest) / least);
    for (int j = 0; j < n; j++)
        solution[j] -= x[j];
    const double ratio = worst(0, length_of(n, solution), allowance + REAL_LIMIT(TRUE_MIN));
    free(rest);
    return ratio;
}

double gelsy_ratio(int m, int n, int nrhs, const scalar *a, const scalar *b, const scalar *factors,
                   const scalar *x, int rank) {
    const int rows = longer_side(m, n);
    if (rank < 0 || rank > shorter_side(m, n))
        return INFINITY;
    double ratio = 0;
    if (rank == 0) {
        for (int j = 0; j < nrhs; j++)
            for (int i = 0; i < n; i++)
                ratio = x[packed_index(rows, i, j)] == 0 ? ratio : INFINITY;
        return ratio;
    }
    wide unit = 0;
    for (size_t i = 0; i < packed_count(m, n); i++)
        unit = fmax(unit, fabs((wide_scalar)a[i]));
    unit = exp2(logb(unit));
    const decomposition svd = decompose(m, n, a, m, false, unit),
                        triangle = decompose(rank, rank, factors, m, true, unit);
    const wide change =
        (wide)rows * ROUNDOFF + (rank < shorter_side(m, n) ? svd.values[rank] / svd.values[0] : 0);
    for (int k = 0; k < rank; k++)
        ratio = worst(ratio, fabs(triangle.values[k] - svd.values[k]),
                      change * svd.values[0] + REAL_LIMIT(TRUE_MIN) / unit);
    for (int j = 0; j < nrhs; j++)
        ratio = fmax(ratio, solution_ratio(m, n, rank, svd, unit, change, b + packed_count(rows, j),
                                           x + packed_count(rows, j)));
    free_decomposition(svd), free_decomposition(triangle);
    return ratio;
}
