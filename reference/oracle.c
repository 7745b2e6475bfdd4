#include "reference/oracle.h"

#include "reference/workspace.h"

#include <cblas.h>
#include <lapacke.h>

/* Columns of workspace that let LAPACK use its blocked code. */
enum { BLOCK_WIDTH = 64 };

#if IS_COMPLEX
#define FORM_Q LAPACKE(ungqr)
#else
#define FORM_Q LAPACKE(orgqr)
#endif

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

void oracle_form_q(int m, int k, scalar *q, const scalar *tau) {
    scalar *work = zeros_or_exit(packed_count(leading(k), BLOCK_WIDTH), sizeof *work);
    FORM_Q(LAPACK_COL_MAJOR, m, k, k, q, leading(m), tau, work, leading(k) * BLOCK_WIDTH);
    free(work);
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
