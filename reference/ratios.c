#include "reference/ratios.h"

#include "reference/copies.h"
#include "reference/norms.h"
#include "reference/oracle.h"
#include "reference/workspace.h"

#include <stdbool.h>
#include <tgmath.h>

/* Zeros unless `is_read`, since BLAS ignores an operand whose factor is 0 even if it holds NaN. */
static scalar *operand_copy(size_t count, const scalar *source, bool is_read, bool absolute) {
    scalar *copy = zeros_or_exit(count, sizeof *copy);
    for (size_t i = 0; is_read && i < count; i++)
        copy[i] = absolute ? (real)modulus(source[i]) : source[i];
    return copy;
}

static scalar *product(shoal_trans transa, shoal_trans transb, int m, int n, int k, scalar alpha,
                       const scalar *a, const scalar *b, scalar beta, const scalar *c, bool absolute) {
    scalar *left = operand_copy(packed_count(m, k), a, alpha != 0, absolute);
    scalar *right = operand_copy(packed_count(k, n), b, alpha != 0, absolute);
    scalar *sum = operand_copy(packed_count(m, n), c, beta != 0, absolute);
    oracle_gemm(transa, transb, m, n, k, absolute ? fabs(alpha) : alpha, left, right,
                absolute ? fabs(beta) : beta, sum);
    free(left);
    free(right);
    return sum;
}

double gemm_ratio(shoal_trans transa, shoal_trans transb, int m, int n, int k, scalar alpha, const scalar *a,
                  const scalar *b, scalar beta, const scalar *c, const scalar *result) {
    scalar *expected = product(transa, transb, m, n, k, alpha, a, b, beta, c, false);
    scalar *bound = product(transa, transb, m, n, k, alpha, a, b, beta, c, true);
    wide ratio = 0;
    /* The BLAS testers' eps is the whole distance from 1 to the next number. */
    for (size_t i = 0; i < packed_count(m, n); i++)
        ratio = worse(
            ratio, quotient(modulus(result[i] - expected[i]), (wide)REAL_LIMIT(EPSILON) * modulus(bound[i])));
    free(expected);
    free(bound);
    return (double)ratio;
}

double solve_ratio(shoal_trans trans, int n, int nrhs, const scalar *a, const scalar *b, const scalar *x) {
    scalar *residual = copy_or_exit(b, packed_count(n, nrhs), sizeof *b);
    oracle_gemm(trans, SHOAL_NO_TRANS, n, nrhs, n, -1, a, x, 1, residual);
    const wide norm = one_norm(n, n, a, trans != SHOAL_NO_TRANS);
    wide ratio = 0;
    for (int j = 0; j < nrhs; j++) {
        const size_t first = packed_index(n, 0, j);
        ratio = worse(ratio, quotient(one_norm(n, 1, residual + first, false),
                                      ROUNDOFF * norm * one_norm(n, 1, x + first, false)));
    }
    free(residual);
    return (double)ratio;
}

double trsm_ratio(shoal_side side, shoal_uplo uplo, shoal_trans trans, shoal_diag diag, int m, int n,
                  scalar alpha, const scalar *a, const scalar *b, const scalar *x) {
    const bool is_left = side == SHOAL_LEFT;
    const int order = is_left ? m : n;
    scalar *dense = triangle(uplo, diag, order, order, a, order),
           *residual = copy_or_exit(b, packed_count(m, n), sizeof *b);
    if (is_left)
        oracle_gemm(trans, SHOAL_NO_TRANS, m, n, m, -1, dense, x, alpha, residual);
    else
        oracle_gemm(SHOAL_NO_TRANS, trans, m, n, n, -1, x, dense, alpha, residual);
    const wide norm = one_norm(order, order, dense, (trans == SHOAL_NO_TRANS) != is_left);
    wide ratio = 0;
    for (int j = 0; j < (is_left ? n : m); j++) {
        wide error = 0, size = 0;
        for (int i = 0; i < order; i++) {
            const size_t at = is_left ? packed_index(m, i, j) : packed_index(m, j, i);
            error += modulus(residual[at]), size += modulus(x[at]);
        }
        ratio = worse(ratio, quotient(error, ROUNDOFF * norm * size));
    }
    free(dense);
    free(residual);
    return (double)ratio;
}

double trsv_ratio(shoal_uplo uplo, shoal_trans trans, shoal_diag diag, int n, const scalar *a,
                  const scalar *b, const scalar *x) {
    return trsm_ratio(SHOAL_LEFT, uplo, trans, diag, n, 1, 1, a, b, x);
}

static bool interchange_rows(int m, int n, scalar *a, const int *pivots) {
    for (int k = 0; k < m && k < n; k++) {
        if (pivots[k] <= k || pivots[k] > m)
            return false;
        for (int j = 0; j < n; j++) {
            const scalar displaced = a[packed_index(m, k, j)];
            a[packed_index(m, k, j)] = a[packed_index(m, pivots[k] - 1, j)];
            a[packed_index(m, pivots[k] - 1, j)] = displaced;
        }
    }
    return true;
}

/* |a - left U| / (size eps |a|), for the upper triangle U of `factors`. It overwrites a. */
static double factorisation_ratio(int m, int n, scalar *a, const scalar *left, const scalar *factors,
                                  int size) {
    const int k = m < n ? m : n;
    const wide norm = one_norm(m, n, a, false);
    scalar *upper = triangle(SHOAL_UPPER, SHOAL_NON_UNIT, k, n, factors, m);
    oracle_gemm(SHOAL_NO_TRANS, SHOAL_NO_TRANS, m, n, k, -1, left, upper, 1, a);
    free(upper);
    return quotient(one_norm(m, n, a, false), (wide)size * ROUNDOFF * norm);
}

double lu_ratio(int m, int n, const scalar *a, const scalar *factors, const int *pivots) {
    scalar *permuted = copy_or_exit(a, packed_count(m, n), sizeof *a);
    scalar *lower = triangle(SHOAL_LOWER, SHOAL_UNIT, m, m < n ? m : n, factors, m);
    const bool is_valid = !pivots || interchange_rows(m, n, permuted, pivots);
    const double ratio = is_valid ? factorisation_ratio(m, n, permuted, lower, factors, n) : INFINITY;
    free(permuted);
    free(lower);
    return ratio;
}

/* |I - op(left) right|, for a product of order n with k terms. */
static wide distance_from_identity(shoal_trans trans, int n, int k, const scalar *left, const scalar *right) {
    scalar *defect = zeros_or_exit(packed_count(n, n), sizeof *defect);
    for (int i = 0; i < n; i++)
        defect[packed_index(n, i, i)] = 1;
    oracle_gemm(trans, SHOAL_NO_TRANS, n, n, k, -1, left, right, 1, defect);
    const wide distance = one_norm(n, n, defect, false);
    free(defect);
    return distance;
}

double inverse_ratio(int n, const scalar *a, const scalar *inverse) {
    return quotient(distance_from_identity(SHOAL_NO_TRANS, n, n, inverse, a),
                    (wide)n * ROUNDOFF * one_norm(n, n, a, false) * one_norm(n, n, inverse, false));
}

static double orthogonality_ratio(int m, int k, const scalar *q) {
    return quotient(distance_from_identity(SHOAL_CONJ_TRANS, k, m, q, q), (wide)m * ROUNDOFF);
}

double explicit_qr_ratio(int m, int n, const scalar *a, const scalar *q, const scalar *factors) {
    scalar *residual = copy_or_exit(a, packed_count(m, n), sizeof *a);
    const double ratio = factorisation_ratio(m, n, residual, q, factors, m);
    free(residual);
    return fmax(ratio, orthogonality_ratio(m, shorter_side(m, n), q));
}

double qr_ratio(int m, int n, const scalar *a, const scalar *factors, const scalar *tau) {
    const int k = shorter_side(m, n);
    scalar *q = copy_or_exit(factors, packed_count(m, k), sizeof *q);
    oracle_form_q(m, k, k, q, tau);
    const double ratio = explicit_qr_ratio(m, n, a, q, factors);
    free(q);
    return ratio;
}

/* |result - expected|. It overwrites `expected`. */
static wide distance_between(int rows, int columns, const scalar *result, scalar *expected) {
    for (size_t i = 0; i < packed_count(rows, columns); i++)
        expected[i] -= result[i];
    return one_norm(rows, columns, expected, false);
}

double form_q_ratio(int m, int n, int k, const scalar *reflectors, const scalar *tau, const scalar *q) {
    scalar *expected = zeros_or_exit(packed_count(m, n), sizeof *expected);
    memcpy(expected, reflectors, packed_count(m, k) * sizeof *expected);
    oracle_form_q(m, n, k, expected, tau);
    const double ratio = quotient(distance_between(m, n, q, expected), (wide)m * ROUNDOFF);
    free(expected);
    return fmax(ratio, orthogonality_ratio(m, n, q));
}

double apply_q_ratio(shoal_side side, shoal_trans trans, int m, int n, int k, const scalar *reflectors,
                     const scalar *tau, const scalar *c, const scalar *result) {
    scalar *expected = copy_or_exit(c, packed_count(m, n), sizeof *c);
    oracle_apply_q(side, trans, m, n, k, reflectors, tau, expected);
    const double ratio = quotient(distance_between(m, n, result, expected),
                                  (wide)(side == SHOAL_LEFT ? m : n) * ROUNDOFF * one_norm(m, n, c, false));
    free(expected);
    return ratio;
}

static wide frobenius_norm(int rows, int columns, const scalar *a) {
    wide sum = 0;
    for (size_t i = 0; i < packed_count(rows, columns); i++)
        sum += (wide)fabs(a[i]) * fabs(a[i]);
    return sqrt(sum);
}

/* The power of two that brings a matrix's norm near 1, so that products with it stay in range. */
static real normalising_scale(int m, int n, const scalar *a) {
    const wide norm = frobenius_norm(m, n, a);
    return norm > 0 && isfinite(norm) ? scalbn((real)1, -ilogb(norm)) : 1;
}

/* scale a, or scale a^H if a is wide. */
static scalar *tall_copy(int m, int n, const scalar *a, real scale) {
    scalar *tall = zeros_or_exit(packed_count(m, n), sizeof *tall);
    for (int j = 0; j < n; j++)
        for (int i = 0; i < m; i++) {
            const scalar value = scale * a[packed_index(m, i, j)];
            tall[m < n ? packed_index(n, j, i) : packed_index(m, i, j)] = m < n ? (scalar)conj(value) : value;
        }
    return tall;
}

double gels_triangle_ratio(int m, int n, const scalar *a, const scalar *factors) {
    const int p = longer_side(m, n), q = shorter_side(m, n);
    const real scale = normalising_scale(m, n, a);
    scalar *tall = tall_copy(m, n, a, scale), *tall_factors = tall_copy(m, n, factors, scale);
    scalar *r = triangle(SHOAL_UPPER, SHOAL_NON_UNIT, q, q, tall_factors, p);
    scalar *defect = zeros_or_exit(packed_count(q, q), sizeof *defect);
    oracle_gemm(SHOAL_CONJ_TRANS, SHOAL_NO_TRANS, q, q, p, 1, tall, tall, 0, defect);
    oracle_gemm(SHOAL_CONJ_TRANS, SHOAL_NO_TRANS, q, q, q, -1, r, r, 1, defect);
    const wide norm = frobenius_norm(p, q, tall);
    const double ratio = quotient(frobenius_norm(q, q, defect), (wide)p * ROUNDOFF * norm * norm);
    free(tall);
    free(tall_factors);
    free(r);
    free(defect);
    return ratio;
}

/* For one column. The p x q f and b carry the factor `scale`, which the rows below x's solution lack. It
 * overwrites b. */
static double least_squares_ratio(int p, int q, const scalar *f, scalar *b, const scalar *x, real scale) {
    const wide norm = frobenius_norm(p, q, f);
    const wide allowance = (wide)p * ROUNDOFF * (norm * frobenius_norm(q, 1, x) + frobenius_norm(p, 1, b));
    scalar *projection = zeros_or_exit((size_t)q, sizeof *projection);
    oracle_gemm(SHOAL_NO_TRANS, SHOAL_NO_TRANS, p, 1, q, -1, f, x, 1, b);
    oracle_gemm(SHOAL_CONJ_TRANS, SHOAL_NO_TRANS, q, 1, p, 1, f, b, 0, projection);
    const wide slant = frobenius_norm(q, 1, projection);
    free(projection);
    return fmax(quotient(slant, norm * allowance),
                quotient(fabs(frobenius_norm(p, 1, b) - scale * frobenius_norm(p - q, 1, x + q)), allowance));
}

typedef struct {
    real size;
    int index;
} sized_row;

static int heavier_first(const void *first, const void *second) {
    const sized_row *a = first, *b = second;
    return a->size > b->size ? -1 : a->size < b->size ? 1 : a->index - b->index;
}

/* Puts into y the least-squares fit of f y to each column of x, scaled to about 1, over the components of its
 * residual. LAPACK's QR drowns a light row that stands above a heavy one, so the rows are sorted. */
static void fit_with_sorted_rows(int p, int q, int nrhs, const scalar *f, const scalar *x, scalar *y) {
    sized_row *rows = zeros_or_exit((size_t)p, sizeof *rows);
    for (int i = 0; i < p; i++) {
        rows[i].index = i;
        for (int j = 0; j < q; j++)
            rows[i].size = fmax(rows[i].size, fabs(f[packed_index(p, i, j)]));
    }
    qsort(rows, (size_t)p, sizeof *rows, heavier_first);
    scalar *sorted = zeros_or_exit(packed_count(p, q), sizeof *sorted);
    for (int j = 0; j < q; j++)
        for (int i = 0; i < p; i++)
            sorted[packed_index(p, i, j)] = f[packed_index(p, rows[i].index, j)];
    for (size_t first = 0; first < packed_count(p, nrhs); first += (size_t)p) {
        const real scale = normalising_scale(p, 1, x + first);
        for (int i = 0; i < p; i++)
            y[first + (size_t)i] = scale * x[first + (size_t)rows[i].index];
    }
    oracle_gels(SHOAL_NO_TRANS, p, q, nrhs, sorted, y);
    free(sorted);
    free(rows);
}

/* The worst |b - f^H x| / (p eps |f| |x|) and |x - f y| / (p eps |f| |y|), for the y that fits x best. It
 * overwrites b. */
static double minimum_norm_ratio(int p, int q, int nrhs, const scalar *f, scalar *b, const scalar *x) {
    const wide allowance = (wide)p * ROUNDOFF * frobenius_norm(p, q, f);
    double ratio = 0;
    for (size_t first = 0; first < packed_count(p, nrhs); first += (size_t)p) {
        oracle_gemm(SHOAL_CONJ_TRANS, SHOAL_NO_TRANS, q, 1, p, -1, f, x + first, 1, b + first);
        ratio = fmax(ratio,
                     quotient(frobenius_norm(q, 1, b + first), allowance * frobenius_norm(p, 1, x + first)));
    }
    scalar *y = b;
    fit_with_sorted_rows(p, q, nrhs, f, x, y);
    for (int j = 0; j < nrhs; j++, y += p)
        ratio = fmax(ratio, quotient(frobenius_norm(p - q, 1, y + q), allowance * frobenius_norm(q, 1, y)));
    return ratio;
}

double gels_ratio(shoal_trans trans, int m, int n, int nrhs, const scalar *a, const scalar *b,
                  const scalar *x) {
    const int p = longer_side(m, n), q = shorter_side(m, n);
    const real scale = normalising_scale(m, n, a);
    scalar *f = tall_copy(m, n, a, scale), *sides = copy_or_exit(b, packed_count(p, nrhs), sizeof *b);
    for (size_t i = 0; i < packed_count(p, nrhs); i++)
        sides[i] *= scale;
    double ratio = 0;
    if ((m >= n) == (trans == SHOAL_NO_TRANS))
        for (size_t first = 0; first < packed_count(p, nrhs); first += (size_t)p)
            ratio = fmax(ratio, least_squares_ratio(p, q, f, sides + first, x + first, scale));
    else
        ratio = minimum_norm_ratio(p, q, nrhs, f, sides, x);
    free(f);
    free(sides);
    return ratio;
}

static double tridiagonal_ratio(bool is_periodic, int n, const scalar *lower, const scalar *diagonal,
                                const scalar *upper, const scalar *b, const scalar *x) {
    wide residual = 0, norm = 0;
    for (int i = 0; i < n; i++) {
        const bool has_above = is_periodic || i > 0, has_below = is_periodic || i + 1 < n;
        const int above = i > 0 ? i - 1 : n - 1, below = i + 1 < n ? i + 1 : 0;
        residual += fabs(b[i] - (has_above ? (wide)1 * lower[i] * x[above] : 0) -
                         (wide)1 * diagonal[i] * x[i] - (has_below ? (wide)1 * upper[i] * x[below] : 0));
        norm = worse(norm, (wide)fabs(diagonal[i]) + (has_above ? fabs(upper[above]) : 0) +
                               (has_below ? fabs(lower[below]) : 0));
    }
    return quotient(residual, ROUNDOFF * norm * one_norm(n, 1, x, false));
}

double gtsv_ratio(int n, const scalar *lower, const scalar *diagonal, const scalar *upper, const scalar *b,
                  const scalar *x) {
    return tridiagonal_ratio(false, n, lower, diagonal, upper, b, x);
}

double periodic_gtsv_ratio(int n, const scalar *lower, const scalar *diagonal, const scalar *upper,
                           const scalar *b, const scalar *x) {
    return tridiagonal_ratio(true, n, lower, diagonal, upper, b, x);
}

double relative_difference(size_t count, const scalar *result, const scalar *expected) {
    wide difference = 0, size = 0;
    for (size_t i = 0; i < count; i++) {
        difference = worse(difference, modulus(result[i] - expected[i]));
        size = worse(size, modulus(expected[i]));
    }
    return quotient(difference, size);
}
