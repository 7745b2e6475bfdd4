#include "reference/spectral_ratios.h"

#include "reference/copies.h"
#include "reference/norms.h"
#include "reference/oracle.h"

#include <limits.h>

#define ULP ((wide)REAL_LIMIT(EPSILON))

static const shoal_trans N = SHOAL_NO_TRANS, H = SHOAL_CONJ_TRANS;

static scalar times_power(scalar value, int exponent) {
    return make_scalar(scalbn(creal(value), exponent), scalbn(cimag(value), exponent));
}

static int shift_of(const int *shifts, int i, int j) {
    return shifts ? shifts[i] + shifts[j] : 0;
}

/* Multiplies entry (i, j) by 2^(shifts[i] + shifts[j]), unless that is NULL, and all by the power of two that
 * then brings the largest near 1. Returns that power's exponent. */
static int normalise(int m, int n, const int *shifts, scalar *a) {
    int largest = INT_MIN;
    for (int j = 0; j < n; j++)
        for (int i = 0; i < m; i++) {
            const scalar value = a[packed_index(m, i, j)];
            if (value != 0)
                largest = longer_side(largest, ilogb(fmax(fabs(creal(value)), fabs(cimag(value)))) +
                                                   shift_of(shifts, i, j));
        }
    const int exponent = largest == INT_MIN ? 0 : -largest;
    for (int j = 0; j < n; j++)
        for (int i = 0; i < m; i++)
            a[packed_index(m, i, j)] =
                times_power(a[packed_index(m, i, j)], exponent + shift_of(shifts, i, j));
    return exponent;
}

/* A result times 2^exponent. At the ends of the range it is the nearest to `expected` that it may stand for.
 */
static real scaled_result(real result, int exponent, real expected) {
    if (isnan(result) || isnormal(result))
        return scalbn(result, exponent);
    const wide value = result, step = REAL_LIMIT(TRUE_MIN),
               least = result == INFINITY ? REAL_LIMIT(MAX) : value - step,
               most = result == -INFINITY ? -REAL_LIMIT(MAX) : value + step;
    return (real)fmin(fmax((wide)expected, scalbn(least, exponent)), scalbn(most, exponent));
}

typedef struct {
    real *scaled; /* the caller frees them */
    wide error, largest;
} judged_values;

/* Takes over LAPACK's values, which are those of the scaled problem. `direction` is 1 if they ascend. */
static judged_values judge_values(int count, const real *values, int exponent, int direction,
                                  real *expected) {
    judged_values judged = {expected, 0, 0};
    for (int i = 0; i < count; i++) {
        const real value = scaled_result(values[i], exponent, expected[i]);
        const bool is_in_order = i == 0 || (real)direction * values[i] >= (real)direction * values[i - 1];
        judged.error = worse(judged.error, is_in_order ? fabs((wide)value - expected[i]) : (wide)INFINITY);
        judged.largest = worse(judged.largest, fabs(expected[i]));
        judged.scaled[i] = value;
    }
    return judged;
}

static real *eigenvalues(int n, const scalar *a, const scalar *b) {
    real *values = zeros_or_exit((size_t)n, sizeof *values);
    oracle_eigenvalues(n, a, b, values);
    return values;
}

static scalar *product(shoal_trans transa, shoal_trans transb, int m, int n, int k, const scalar *a,
                       const scalar *b) {
    scalar *c = zeros_or_exit(packed_count(m, n), sizeof *c);
    oracle_gemm(transa, transb, m, n, k, 1, a, b, 0, c);
    return c;
}

static scalar *times_diagonal(int m, int n, const scalar *a, const real *diagonal) {
    scalar *c = copy_or_exit(a, packed_count(m, n), sizeof *c);
    for (int j = 0; j < n; j++)
        for (int i = 0; i < m; i++)
            c[packed_index(m, i, j)] *= diagonal[j];
    return c;
}

/* |C - A B|, for an m x n C. */
static wide residual_norm(int m, int n, int k, const scalar *c, const scalar *a, const scalar *b) {
    scalar *residual = copy_or_exit(c, packed_count(m, n), sizeof *c);
    oracle_gemm(N, N, m, n, k, -1, a, b, 1, residual);
    const wide norm = one_norm(m, n, residual, false);
    free(residual);
    return norm;
}

/* |G - I| / (length ulp). It frees G. */
static double identity_ratio(int order, int length, scalar *gram) {
    for (int i = 0; i < order; i++)
        gram[packed_index(order, i, i)] -= 1;
    const wide norm = one_norm(order, order, gram, false);
    free(gram);
    return quotient(norm, length * ULP);
}

/* A and B after scaling. The vectors' row i is then divided by 2^shifts[i]. */
typedef struct {
    int n, exponent, *shifts;
    scalar *a, *b;
    wide b_norm, b_inverse_norm;
} pencil;

static pencil scaled_pencil(shoal_uplo uplo, int n, const scalar *a, const scalar *b) {
    pencil p = {
        n, 0, zeros_or_exit((size_t)n, sizeof(int)), hermitian(uplo, n, a), b ? hermitian(uplo, n, b) : NULL,
        1, 1};
    if (b) {
        for (int i = 0; i < n; i++)
            p.shifts[i] = -ilogb((real)b[packed_index(n, i, i)]) / 2;
        for (int j = 0; j < n; j++)
            for (int i = 0; i < n; i++)
                p.b[packed_index(n, i, j)] =
                    times_power(p.b[packed_index(n, i, j)], shift_of(p.shifts, i, j));
        real *of_b = eigenvalues(n, p.b, NULL);
        p.b_norm = of_b[n - 1], p.b_inverse_norm = 1 / fabs((wide)of_b[0]);
        free(of_b);
    }
    p.exponent = normalise(n, n, p.shifts, p.a);
    return p;
}

/* The multiple of bx that is nearest to ax. */
static real best_multiple(int n, const scalar *ax, const scalar *bx) {
    wide dot = 0, square = 0;
    for (int i = 0; i < n; i++) {
        const long double complex entry = bx[i];
        dot += creal(conj(entry) * ax[i]), square += creal(conj(entry) * entry);
    }
    return (real)(dot / square);
}

/* Where B is ill-conditioned, LAPACK's value need not suit the vector. So a value that is out of range is
 * fitted. */
static double eigenvector_ratio(const pencil *p, const real *w, const scalar *x, wide size) {
    const int n = p->n;
    scalar *vectors = zeros_or_exit(packed_count(n, n), sizeof *vectors);
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            vectors[packed_index(n, i, j)] = times_power(x[packed_index(n, i, j)], -p->shifts[i]);
    scalar *residual = product(N, N, n, n, n, p->a, vectors),
           *bx = p->b ? product(N, N, n, n, n, p->b, vectors)
                      : copy_or_exit(vectors, packed_count(n, n), sizeof *x);
    for (int j = 0; j < n; j++) {
        const size_t first = packed_index(n, 0, j);
        const real value = scaled_result(w[j], p->exponent, best_multiple(n, residual + first, bx + first));
        for (int i = 0; i < n; i++)
            residual[first + i] -= value * bx[first + i];
    }
    /* Vectors of unit length need no allowance for their size. */
    const wide length = p->b ? one_norm(n, n, vectors, false) : 1;
    const double ratio = fmax(quotient(one_norm(n, n, residual, false), n * ULP * size * length),
                              identity_ratio(n, n, product(H, N, n, n, n, vectors, bx)) /
                                  (double)(p->b_norm * p->b_inverse_norm));
    free(vectors), free(residual), free(bx);
    return ratio;
}

double eigen_ratio(shoal_uplo uplo, int n, const scalar *a, const scalar *b, const real *w, const scalar *x) {
    if (n == 0)
        return 0;
    const pencil p = scaled_pencil(uplo, n, a, b);
    const judged_values values = judge_values(n, w, p.exponent, 1, eigenvalues(n, p.a, p.b));
    const wide size = one_norm(n, n, p.a, false) + (b ? p.b_norm * values.largest : 0);
    const double ratio = fmax(quotient(values.error, n * ULP * size * p.b_inverse_norm),
                              x ? eigenvector_ratio(&p, w, x, size) : 0);
    free(p.shifts), free(p.a), free(p.b), free(values.scaled);
    return ratio;
}

double svd_ratio(int m, int n, const scalar *a, const real *s, const scalar *u, const scalar *vt) {
    const int k = shorter_side(m, n), longer = longer_side(m, n);
    if (k == 0)
        return 0;
    scalar *scaled = copy_or_exit(a, packed_count(m, n), sizeof *a);
    const int exponent = normalise(m, n, NULL, scaled);
    real *expected = zeros_or_exit((size_t)k, sizeof *expected);
    oracle_singular_values(m, n, scaled, expected);
    const judged_values values = judge_values(k, s, exponent, -1, expected);
    double ratio = s[k - 1] >= 0 ? quotient(values.error, longer * ULP * values.largest) : INFINITY;
    if (u) {
        scalar *us = times_diagonal(m, k, u, values.scaled);
        ratio = fmax(ratio, quotient(residual_norm(m, n, k, scaled, us, vt),
                                     longer * ULP * one_norm(m, n, scaled, false)));
        ratio = fmax(ratio, identity_ratio(k, m, product(H, N, k, k, m, u, u)));
        ratio = fmax(ratio, identity_ratio(k, n, product(N, H, k, k, n, vt, vt)));
        free(us);
    }
    free(scaled), free(values.scaled);
    return ratio;
}

/* P times 2^exponent, for an A that has been scaled by that. */
static scalar *scaled_stretch(int m, int n, const scalar *a, const scalar *u, const scalar *p, int exponent) {
    scalar *uha = product(H, N, n, n, m, u, a), *stretch = zeros_or_exit(packed_count(n, n), sizeof *stretch);
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++) {
            const size_t at = packed_index(n, i, j);
            const scalar expected = (uha[at] + (scalar)conj(uha[packed_index(n, j, i)])) / 2;
            stretch[at] = p ? make_scalar(scaled_result((real)p[at], exponent, (real)expected),
                                          scaled_result((real)cimag(p[at]), exponent, (real)cimag(expected)))
                            : expected;
        }
    free(uha);
    return stretch;
}

double polar_ratio(int m, int n, const scalar *a, const scalar *u, const scalar *p) {
    if (n == 0)
        return 0;
    scalar *scaled = copy_or_exit(a, packed_count(m, n), sizeof *a);
    const int exponent = normalise(m, n, NULL, scaled);
    scalar *stretch = scaled_stretch(m, n, scaled, u, p, exponent);
    wide error = residual_norm(m, n, n, scaled, u, stretch);
    if (isfinite(error)) {
        real *values = eigenvalues(n, stretch, NULL);
        error = worse(error, -values[0]);
        free(values);
    }
    const double ratio = fmax(quotient(error, m * ULP * one_norm(m, n, scaled, false)),
                              identity_ratio(n, m, product(H, N, n, n, m, u, u)));
    free(scaled), free(stretch);
    return ratio;
}
