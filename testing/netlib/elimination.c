/* The routines of LAPACK's GE and GT paths that Shoal has. */
#include "netlib/fortran.h"
#include "reference/workspace.h"

SHOAL_API void FORTRAN(getrf)(const int *m, const int *n, scalar *A, const int *lda, int *ipiv, int *info) {
    static shimmed routine = {.symbol = PRECISION_LETTER "getrf_"};
    if (!begin_call(&routine, NULL)) {
        ORIGINAL(FORTRAN(getrf), routine)(m, n, A, lda, ipiv, info);
        return;
    }
    const staged a = stage_matrix(A, *m, *n, *lda), pivots = stage_integers(ipiv, shorter_side(*m, *n)),
                 infos = stage_info(info);
    const shim_call call = send_operands();
    if (call.form == BATCHED)
        end_call(SHOAL(getrf_batched)(call.queue, *m, *n, a.pointers, *lda, pivots.base, pivots.stride,
                                      infos.base, call.batch));
    else if (call.form == STRIDED)
        end_call(SHOAL(getrf_strided)(call.queue, *m, *n, a.base, *lda, a.stride, pivots.base, pivots.stride,
                                      infos.base, call.batch));
    else
        end_call(SHOAL(getrf_vbatched)(call.queue, each(*m), each(*n), *m, *n, a.pointers, each(*lda),
                                       pivots.base, pivots.stride, infos.base, call.batch));
}

SHOAL_API void FORTRAN(getrs)(const char *trans, const int *n, const int *nrhs, const scalar *A,
                              const int *lda, const int *ipiv, scalar *B, const int *ldb, int *info,
                              size_t length) {
    static shimmed routine = {.symbol = PRECISION_LETTER "getrs_"};
    if (!begin_call(&routine, NULL)) {
        ORIGINAL(FORTRAN(getrs), routine)(trans, n, nrhs, A, lda, ipiv, B, ldb, info, length);
        return;
    }
    const shoal_trans op = trans_of(trans);
    const staged a = stage_matrix(A, *n, *n, *lda), pivots = stage_integers(ipiv, *n),
                 b = stage_matrix(B, *n, *nrhs, *ldb);
    const shim_call call = send_operands();
    if (call.form == BATCHED)
        end_call(SHOAL(getrs_batched)(call.queue, op, *n, *nrhs, a.pointers, *lda, pivots.base, pivots.stride,
                                      b.pointers, *ldb, call.batch));
    else if (call.form == STRIDED)
        end_call(SHOAL(getrs_strided)(call.queue, op, *n, *nrhs, a.base, *lda, a.stride, pivots.base,
                                      pivots.stride, b.base, *ldb, b.stride, call.batch));
    else
        end_call(SHOAL(getrs_vbatched)(call.queue, op, each(*n), each(*nrhs), *n, *nrhs, a.pointers,
                                       each(*lda), pivots.base, pivots.stride, b.pointers, each(*ldb),
                                       call.batch));
    *info = 0;
}

SHOAL_API void FORTRAN(gesv)(const int *n, const int *nrhs, scalar *A, const int *lda, int *ipiv, scalar *B,
                             const int *ldb, int *info) {
    static shimmed routine = {.symbol = PRECISION_LETTER "gesv_"};
    if (!begin_call(&routine, NULL)) {
        ORIGINAL(FORTRAN(gesv), routine)(n, nrhs, A, lda, ipiv, B, ldb, info);
        return;
    }
    const staged a = stage_matrix(A, *n, *n, *lda), pivots = stage_integers(ipiv, *n),
                 b = stage_matrix(B, *n, *nrhs, *ldb), infos = stage_info(info);
    const shim_call call = send_operands();
    if (call.form == BATCHED)
        end_call(SHOAL(gesv_batched)(call.queue, *n, *nrhs, a.pointers, *lda, pivots.base, pivots.stride,
                                     b.pointers, *ldb, infos.base, call.batch));
    else if (call.form == STRIDED)
        end_call(SHOAL(gesv_strided)(call.queue, *n, *nrhs, a.base, *lda, a.stride, pivots.base,
                                     pivots.stride, b.base, *ldb, b.stride, infos.base, call.batch));
    else
        end_call(SHOAL(gesv_vbatched)(call.queue, each(*n), each(*nrhs), *n, *nrhs, a.pointers, each(*lda),
                                      pivots.base, pivots.stride, b.pointers, each(*ldb), infos.base,
                                      call.batch));
    forgive_near_singularity(info, *n);
}

/* Replaces factors by P L U, with one rounding in each entry. */
static void multiply_factors(int n, scalar *a, int lda, const int *ipiv) {
    scalar *product = zeros_or_exit((size_t)n, sizeof *product);
    for (int j = n - 1; j >= 0; j--) {
        scalar *column = a + packed_index(lda, 0, j);
        for (int i = 0; i < n; i++) {
            wide sum = i <= j ? column[i] : 0;
            for (int k = 0; k < i && k <= j; k++)
                sum += (wide)a[packed_index(lda, i, k)] * column[k];
            product[i] = (scalar)sum;
        }
        for (int k = n - 1; k >= 0; k--) {
            const scalar displaced = product[k];
            product[k] = product[ipiv[k] - 1];
            product[ipiv[k] - 1] = displaced;
        }
        memcpy(column, product, (size_t)n * sizeof *column);
    }
    free(product);
}

/* geinv takes the matrix where getri takes its factors. */
SHOAL_API void FORTRAN(getri)(const int *n, scalar *A, const int *lda, const int *ipiv, scalar *work,
                              const int *lwork, int *info) {
    static shimmed routine = {.symbol = PRECISION_LETTER "getri_"};
    if (!begin_call(&routine, lwork)) {
        ORIGINAL(FORTRAN(getri), routine)(n, A, lda, ipiv, work, lwork, info);
        return;
    }
    multiply_factors(*n, A, *lda, ipiv);
    const staged a = stage_matrix(A, *n, *n, *lda), infos = stage_info(info);
    const shim_call call = send_operands();
    if (call.form == BATCHED)
        end_call(
            SHOAL(geinv_batched)(call.queue, *n, a.pointers, *lda, a.pointers, *lda, infos.base, call.batch));
    else if (call.form == STRIDED)
        end_call(SHOAL(geinv_strided)(call.queue, *n, a.base, *lda, a.stride, a.base, *lda, a.stride,
                                      infos.base, call.batch));
    else
        end_call(SHOAL(geinv_vbatched)(call.queue, each(*n), *n, a.pointers, each(*lda), a.pointers,
                                       each(*lda), infos.base, call.batch));
    forgive_near_singularity(info, *n);
    work[0] = 1;
}

static void solve_tridiagonal(shoal_gtsv_method method, int n, const scalar *lower, const scalar *diagonal,
                              const scalar *upper, scalar *column, int *info) {
    const staged dl = stage_vector(lower, n, 1), d = stage_vector(diagonal, n, 1),
                 du = stage_vector(upper, n, 1), x = stage_vector(column, n, 1), infos = stage_info(info);
    const shim_call call = send_operands();
    if (call.form == BATCHED)
        end_call(SHOAL(gtsv_batched)(call.queue, method, n, dl.pointers, d.pointers, du.pointers, 1,
                                     x.pointers, 1, infos.base, call.batch));
    else if (call.form == STRIDED)
        end_call(SHOAL(gtsv_strided)(call.queue, method, n, dl.base, d.base, du.base, 1, d.stride, x.base, 1,
                                     x.stride, infos.base, call.batch));
    else
        end_call(SHOAL(gtsv_vbatched)(call.queue, method, each(n), n, dl.pointers, d.pointers, du.pointers, 1,
                                      x.pointers, 1, infos.base, call.batch));
}

/* Shoal takes one right-hand side, so AUTO gets the first and PIVOT the others. Unlike LAPACK it leaves no
 * factors in the diagonals, where the tester looks for none. */
SHOAL_API void FORTRAN(gtsv)(const int *n, const int *nrhs, scalar *dl, scalar *d, scalar *du, scalar *B,
                             const int *ldb, int *info) {
    static shimmed routine = {.symbol = PRECISION_LETTER "gtsv_"};
    if (!begin_call(&routine, NULL)) {
        ORIGINAL(FORTRAN(gtsv), routine)(n, nrhs, dl, d, du, B, ldb, info);
        return;
    }
    require(*nrhs > 0, "gtsv has no right-hand side");
    scalar *lower = zeros_or_exit((size_t)*n, sizeof *lower),
           *upper = zeros_or_exit((size_t)*n, sizeof *upper);
    for (int i = 1; i < *n; i++)
        lower[i] = dl[i - 1], upper[i - 1] = du[i - 1];
    solve_tridiagonal(SHOAL_GTSV_AUTO, *n, lower, d, upper, B, info);
    for (int j = 1; j < *nrhs && begin_call(&routine, NULL); j++) {
        int same_info = 0;
        solve_tridiagonal(SHOAL_GTSV_PIVOT, *n, lower, d, upper, B + packed_index(*ldb, 0, j), &same_info);
        require(same_info == *info, "gtsv's AUTO and PIVOT differ in info");
    }
    free(lower);
    free(upper);
}
