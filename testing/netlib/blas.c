/* The BLAS routines that Shoal has. */
#include "netlib/fortran.h"

SHOAL_API void FORTRAN(gemv)(const char *trans, const int *m, const int *n, const scalar *alpha,
                             const scalar *A, const int *lda, const scalar *X, const int *incx,
                             const scalar *beta, scalar *Y, const int *incy, size_t length) {
    static shimmed routine = {.symbol = PRECISION_LETTER "gemv_"};
    if (!begin_call(&routine, NULL)) {
        ORIGINAL(FORTRAN(gemv), routine)(trans, m, n, alpha, A, lda, X, incx, beta, Y, incy, length);
        return;
    }
    const shoal_trans op = trans_of(trans);
    const staged a = stage_matrix(A, *m, *n, *lda),
                 x = stage_vector(X, op == SHOAL_NO_TRANS ? *n : *m, *incx),
                 y = stage_vector(Y, op == SHOAL_NO_TRANS ? *m : *n, *incy);
    const shim_call call = send_operands();
    if (call.form == BATCHED)
        end_call(SHOAL(gemv_batched)(call.queue, op, *m, *n, *alpha, a.pointers, *lda, x.pointers, *incx,
                                     *beta, y.pointers, *incy, call.batch));
    else if (call.form == STRIDED)
        end_call(SHOAL(gemv_strided)(call.queue, op, *m, *n, *alpha, a.base, *lda, a.stride, x.base, *incx,
                                     x.stride, *beta, y.base, *incy, y.stride, call.batch));
    else
        end_call(SHOAL(gemv_vbatched)(call.queue, op, each(*m), each(*n), *m, *n, *alpha, a.pointers,
                                      each(*lda), x.pointers, *incx, *beta, y.pointers, *incy, call.batch));
}

SHOAL_API void FORTRAN(trsv)(const char *uplo, const char *trans, const char *diag, const int *n,
                             const scalar *A, const int *lda, scalar *X, const int *incx, size_t length1,
                             size_t length2, size_t length3) {
    static shimmed routine = {.symbol = PRECISION_LETTER "trsv_"};
    if (!begin_call(&routine, NULL)) {
        ORIGINAL(FORTRAN(trsv), routine)(uplo, trans, diag, n, A, lda, X, incx, length1, length2, length3);
        return;
    }
    const shoal_uplo triangle = uplo_of(uplo);
    const shoal_trans op = trans_of(trans);
    const shoal_diag unit = diag_of(diag);
    const staged a = stage_matrix(A, *n, *n, *lda), x = stage_vector(X, *n, *incx);
    const shim_call call = send_operands();
    if (call.form == BATCHED)
        end_call(SHOAL(trsv_batched)(call.queue, triangle, op, unit, *n, a.pointers, *lda, x.pointers, *incx,
                                     call.batch));
    else if (call.form == STRIDED)
        end_call(SHOAL(trsv_strided)(call.queue, triangle, op, unit, *n, a.base, *lda, a.stride, x.base,
                                     *incx, x.stride, call.batch));
    else
        end_call(SHOAL(trsv_vbatched)(call.queue, triangle, op, unit, each(*n), *n, a.pointers, each(*lda),
                                      x.pointers, *incx, call.batch));
}

static staged stage_factor(const scalar *a, shoal_trans op, int rows, int columns, int ld) {
    return op == SHOAL_NO_TRANS ? stage_matrix(a, rows, columns, ld) : stage_matrix(a, columns, rows, ld);
}

SHOAL_API void FORTRAN(gemm)(const char *transa, const char *transb, const int *m, const int *n, const int *k,
                             const scalar *alpha, const scalar *A, const int *lda, const scalar *B,
                             const int *ldb, const scalar *beta, scalar *C, const int *ldc, size_t length1,
                             size_t length2) {
    static shimmed routine = {.symbol = PRECISION_LETTER "gemm_"};
    if (!begin_call(&routine, NULL)) {
        ORIGINAL(FORTRAN(gemm), routine)
        (transa, transb, m, n, k, alpha, A, lda, B, ldb, beta, C, ldc, length1, length2);
        return;
    }
    const shoal_trans opa = trans_of(transa), opb = trans_of(transb);
    const staged a = stage_factor(A, opa, *m, *k, *lda), b = stage_factor(B, opb, *k, *n, *ldb),
                 c = stage_matrix(C, *m, *n, *ldc);
    const shim_call call = send_operands();
    if (call.form == BATCHED)
        end_call(SHOAL(gemm_batched)(call.queue, opa, opb, *m, *n, *k, *alpha, a.pointers, *lda, b.pointers,
                                     *ldb, *beta, c.pointers, *ldc, call.batch));
    else if (call.form == STRIDED)
        end_call(SHOAL(gemm_strided)(call.queue, opa, opb, *m, *n, *k, *alpha, a.base, *lda, a.stride, b.base,
                                     *ldb, b.stride, *beta, c.base, *ldc, c.stride, call.batch));
    else
        end_call(SHOAL(gemm_vbatched)(call.queue, opa, opb, each(*m), each(*n), each(*k), *m, *n, *k, *alpha,
                                      a.pointers, each(*lda), b.pointers, each(*ldb), *beta, c.pointers,
                                      each(*ldc), call.batch));
}

/* Of trsm or trmm, which have the same arguments. */
typedef struct {
    __typeof__(SHOAL(trsm_batched)) *batched;
    __typeof__(SHOAL(trsm_strided)) *strided;
    __typeof__(SHOAL(trsm_vbatched)) *vbatched;
} triangle_forms;

static void apply_triangle(triangle_forms forms, const char *side, const char *uplo, const char *trans,
                           const char *diag, const int *m, const int *n, const scalar *alpha, const scalar *A,
                           const int *lda, scalar *B, const int *ldb) {
    const shoal_side from = side_of(side);
    const shoal_uplo triangle = uplo_of(uplo);
    const shoal_trans op = trans_of(trans);
    const shoal_diag unit = diag_of(diag);
    const int order = from == SHOAL_LEFT ? *m : *n;
    const staged a = stage_matrix(A, order, order, *lda), b = stage_matrix(B, *m, *n, *ldb);
    const shim_call call = send_operands();
    if (call.form == BATCHED)
        end_call(forms.batched(call.queue, from, triangle, op, unit, *m, *n, *alpha, a.pointers, *lda,
                               b.pointers, *ldb, call.batch));
    else if (call.form == STRIDED)
        end_call(forms.strided(call.queue, from, triangle, op, unit, *m, *n, *alpha, a.base, *lda, a.stride,
                               b.base, *ldb, b.stride, call.batch));
    else
        end_call(forms.vbatched(call.queue, from, triangle, op, unit, each(*m), each(*n), *m, *n, *alpha,
                                a.pointers, each(*lda), b.pointers, each(*ldb), call.batch));
}

SHOAL_API void FORTRAN(trsm)(const char *side, const char *uplo, const char *trans, const char *diag,
                             const int *m, const int *n, const scalar *alpha, const scalar *A, const int *lda,
                             scalar *B, const int *ldb, size_t length1, size_t length2, size_t length3,
                             size_t length4) {
    static shimmed routine = {.symbol = PRECISION_LETTER "trsm_"};
    if (!begin_call(&routine, NULL)) {
        ORIGINAL(FORTRAN(trsm), routine)
        (side, uplo, trans, diag, m, n, alpha, A, lda, B, ldb, length1, length2, length3, length4);
        return;
    }
    apply_triangle((triangle_forms){SHOAL(trsm_batched), SHOAL(trsm_strided), SHOAL(trsm_vbatched)}, side,
                   uplo, trans, diag, m, n, alpha, A, lda, B, ldb);
}

SHOAL_API void FORTRAN(trmm)(const char *side, const char *uplo, const char *trans, const char *diag,
                             const int *m, const int *n, const scalar *alpha, const scalar *A, const int *lda,
                             scalar *B, const int *ldb, size_t length1, size_t length2, size_t length3,
                             size_t length4) {
    static shimmed routine = {.symbol = PRECISION_LETTER "trmm_"};
    if (!begin_call(&routine, NULL)) {
        ORIGINAL(FORTRAN(trmm), routine)
        (side, uplo, trans, diag, m, n, alpha, A, lda, B, ldb, length1, length2, length3, length4);
        return;
    }
    apply_triangle((triangle_forms){SHOAL(trmm_batched), SHOAL(trmm_strided), SHOAL(trmm_vbatched)}, side,
                   uplo, trans, diag, m, n, alpha, A, lda, B, ldb);
}

#if IS_COMPLEX
#define FORTRAN_SYRK FORTRAN(herk)
#else
#define FORTRAN_SYRK FORTRAN(syrk)
#endif

SHOAL_API void FORTRAN_SYRK(const char *uplo, const char *trans, const int *n, const int *k,
                            const real *alpha, const scalar *A, const int *lda, const real *beta, scalar *C,
                            const int *ldc, size_t length1, size_t length2) {
    static shimmed routine = {.symbol = IS_COMPLEX ? PRECISION_LETTER "herk_" : PRECISION_LETTER "syrk_"};
    if (!begin_call(&routine, NULL)) {
        ORIGINAL(FORTRAN_SYRK, routine)(uplo, trans, n, k, alpha, A, lda, beta, C, ldc, length1, length2);
        return;
    }
    const shoal_uplo triangle = uplo_of(uplo);
    const shoal_trans op = trans_of(trans);
    const staged a = stage_factor(A, op, *n, *k, *lda), c = stage_matrix(C, *n, *n, *ldc);
    const shim_call call = send_operands();
    if (call.form == BATCHED)
        end_call(SHOAL_SYRK(batched)(call.queue, triangle, op, *n, *k, *alpha, a.pointers, *lda, *beta,
                                     c.pointers, *ldc, call.batch));
    else if (call.form == STRIDED)
        end_call(SHOAL_SYRK(strided)(call.queue, triangle, op, *n, *k, *alpha, a.base, *lda, a.stride, *beta,
                                     c.base, *ldc, c.stride, call.batch));
    else
        end_call(SHOAL_SYRK(vbatched)(call.queue, triangle, op, each(*n), each(*k), *n, *k, *alpha,
                                      a.pointers, each(*lda), *beta, c.pointers, each(*ldc), call.batch));
}
