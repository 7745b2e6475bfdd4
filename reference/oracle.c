#include "reference/oracle.h"

#include "reference/workspace.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <stdbool.h>

/* Columns of workspace that let LAPACK use its blocked code. */
enum { BLOCK_WIDTH = 64 };

static int leading(int rows) {
    return rows > 1 ? rows : 1;
}

void oracle_gemm(shoal_trans transa, shoal_trans transb, int m, int n, int k, scalar alpha, const scalar *a,
                 const scalar *b, scalar beta, scalar *c) {
    CBLAS(gemm)
    (CblasColMajor, (CBLAS_TRANSPOSE)transa, (CBLAS_TRANSPOSE)transb, m, n, k, CBLAS_SCALAR(alpha), a,
     leading(transa == SHOAL_NO_TRANS ? m : k), b, leading(transb == SHOAL_NO_TRANS ? k : n),
     CBLAS_SCALAR(beta), c, leading(m));
}

void oracle_trsv(shoal_uplo uplo, shoal_trans trans, shoal_diag diag, int n, const scalar *a, scalar *x) {
    CBLAS(trsv)
    (CblasColMajor, (CBLAS_UPLO)uplo, (CBLAS_TRANSPOSE)trans, (CBLAS_DIAG)diag, n, a, leading(n), x, 1);
}

int oracle_getrf(int m, int n, scalar *a, int *pivots) {
    return LAPACKE(getrf)(LAPACK_COL_MAJOR, m, n, a, leading(m), pivots);
}

void oracle_getrs(shoal_trans trans, int n, int nrhs, const scalar *factors, const int *pivots, scalar *b) {
    LAPACKE(getrs)
    (LAPACK_COL_MAJOR, "NTC"[trans - SHOAL_NO_TRANS], n, nrhs, factors, leading(n), pivots, b, leading(n));
}

void oracle_geqrf(int m, int n, scalar *a, scalar *tau) {
    scalar *work = zeros_or_exit(packed_count(leading(n), BLOCK_WIDTH), sizeof *work);
    LAPACKE(geqrf)(LAPACK_COL_MAJOR, m, n, a, leading(m), tau, work, leading(n) * BLOCK_WIDTH);
    free(work);
}

void oracle_form_q(int m, int n, int k, scalar *q, const scalar *tau) {
    scalar *work = zeros_or_exit(packed_count(leading(n), BLOCK_WIDTH), sizeof *work);
    LAPACKE_ORGQR(LAPACK_COL_MAJOR, m, n, k, q, leading(m), tau, work, leading(n) * BLOCK_WIDTH);
    free(work);
}

static char plain_or_adjoint(shoal_trans trans) {
    return trans == SHOAL_NO_TRANS ? 'N' : ADJOINT_LETTER;
}

void oracle_apply_q(shoal_side side, shoal_trans trans, int m, int n, int k, const scalar *reflectors,
                    const scalar *tau, scalar *c) {
    const int order = side == SHOAL_LEFT ? m : n, work_count = (m + n + BLOCK_WIDTH + 1) * BLOCK_WIDTH;
    /* LAPACK writes to the diagonal, and puts it back. */
    scalar *vectors = copy_or_exit(reflectors, packed_count(order, k), sizeof *vectors);
    scalar *work = zeros_or_exit((size_t)work_count, sizeof *work);
    LAPACKE_ORMQR(LAPACK_COL_MAJOR, side == SHOAL_LEFT ? 'L' : 'R', plain_or_adjoint(trans), m, n, k, vectors,
                  leading(order), tau, c, leading(m), work, work_count);
    free(vectors);
    free(work);
}

/* OpenBLAS's complex gemv reads one step past a vector, which for a row of A is a column past A. */
static scalar *roomy_copy(int m, int n, const scalar *a) {
    return memcpy(zeros_or_exit(packed_count(leading(m), n + 2), sizeof *a), a,
                  packed_count(m, n) * sizeof *a);
}

int oracle_gels(shoal_trans trans, int m, int n, int nrhs, scalar *a, scalar *b) {
    const int work_count = leading(m + n + nrhs) * BLOCK_WIDTH;
    scalar *work = zeros_or_exit((size_t)work_count, sizeof *work);
    scalar *roomy = roomy_copy(m, n, a);
    const int info = LAPACKE(gels)(LAPACK_COL_MAJOR, plain_or_adjoint(trans), m, n, nrhs, roomy, leading(m),
                                   b, leading(longer_side(m, n)), work, work_count);
    memcpy(a, roomy, packed_count(m, n) * sizeof *a);
    free(roomy);
    free(work);
    return info;
}

#if IS_COMPLEX
#define LAPACKE_SYGST LAPACKE(hegst)
#define LAPACKE_SYTRD LAPACKE(hetrd)
#else
#define LAPACKE_SYGST LAPACKE(sygst)
#define LAPACKE_SYTRD LAPACKE(sytrd)
#endif

/* The steps of LAPACK's sygv, but with steqr. Its sterf works on squares, and loses digits where they are
 * subnormal. */
void oracle_eigenvalues(int n, const scalar *a, const scalar *b, real *values) {
    const int ld = leading(n), work_count = ld * BLOCK_WIDTH;
    scalar *work = zeros_or_exit((size_t)work_count + (size_t)n, sizeof *work),
           *reduced = roomy_copy(n, n, a), *factor = b ? roomy_copy(n, n, b) : NULL;
    real *beside = zeros_or_exit((size_t)n, sizeof *beside);
    const bool has_failed = (b && (LAPACKE(potrf)(LAPACK_COL_MAJOR, 'L', n, factor, ld) ||
                                   LAPACKE_SYGST(LAPACK_COL_MAJOR, 1, 'L', n, reduced, ld, factor, ld))) ||
                            LAPACKE_SYTRD(LAPACK_COL_MAJOR, 'L', n, reduced, ld, values, beside,
                                          work + work_count, work, work_count) ||
                            LAPACKE(steqr)(LAPACK_COL_MAJOR, 'N', n, values, beside, NULL, 1, (real *)work);
    for (int i = 0; has_failed && i < n; i++)
        values[i] = NAN;
    free(work), free(reduced), free(factor), free(beside);
}

void oracle_singular_values(int m, int n, const scalar *a, real *values) {
    const int work_count = leading(m + n) * BLOCK_WIDTH;
    scalar *work = zeros_or_exit((size_t)work_count + 5 * (size_t)n, sizeof *work),
           *roomy = roomy_copy(m, n, a);
    LAPACKE(gesvd)
    (LAPACK_COL_MAJOR, 'N', 'N', m, n, roomy, leading(m), values, NULL, 1, NULL, 1,
     WORK_AND_REALS(work, work_count, (real *)(work + work_count)));
    free(roomy), free(work);
}

double oracle_condition(int m, int n, const scalar *a) {
    const int count = shorter_side(m, n);
    real *values = zeros_or_exit((size_t)count, sizeof *values);
    oracle_singular_values(m, n, a, values);
    const double condition = values[0] > 0 ? (double)values[0] / values[count - 1] : INFINITY;
    free(values);
    return condition;
}

int oracle_gtsv(int n, const scalar *lower, const scalar *diagonal, const scalar *upper, scalar *x) {
    if (n == 0)
        return 0;
    const size_t length = (size_t)n;
    scalar *bands = zeros_or_exit(3 * length, sizeof *bands);
    memcpy(bands, lower + 1, (length - 1) * sizeof *bands);
    memcpy(bands + length, diagonal, length * sizeof *bands);
    memcpy(bands + 2 * length, upper, (length - 1) * sizeof *bands);
    const int info = LAPACKE(gtsv)(LAPACK_COL_MAJOR, n, 1, bands, bands + length, bands + 2 * length, x, n);
    free(bands);
    return info;
}

/* The place of an unknown in the order 0, n - 1, 1, n - 2, ... */
static int folded(int n, int unknown) {
    return shorter_side(2 * unknown, 2 * (n - unknown) - 1);
}

int oracle_periodic_gtsv(int n, const scalar *lower, const scalar *diagonal, const scalar *upper, scalar *x) {
    enum { HALF_WIDTH = 2, DIAGONAL_ROW = 2 * HALF_WIDTH, BAND_ROWS = 3 * HALF_WIDTH + 1 };
    scalar *band = zeros_or_exit(packed_count(BAND_ROWS, n), sizeof *band);
    scalar *b = zeros_or_exit((size_t)n, sizeof *b);
    int *pivots = zeros_or_exit((size_t)n, sizeof *pivots);
    for (int i = 0; i < n; i++) {
        const scalar entries[] = {lower[i], diagonal[i], upper[i]};
        const int row = folded(n, i);
        for (int k = 0; k < 3; k++) {
            const int column = folded(n, (i + k - 1 + n) % n);
            band[packed_index(BAND_ROWS, DIAGONAL_ROW + row - column, column)] += entries[k];
        }
        b[row] = x[i];
    }
    const int info =
        LAPACKE(gbsv)(LAPACK_COL_MAJOR, n, HALF_WIDTH, HALF_WIDTH, 1, band, BAND_ROWS, pivots, b, leading(n));
    for (int i = 0; i < n; i++)
        x[i] = b[folded(n, i)];
    free(band);
    free(b);
    free(pivots);
    return info;
}
