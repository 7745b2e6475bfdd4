/* The routines of LAPACK's PO path that Shoal has. */
#include "netlib/fortran.h"
#include "reference/workspace.h"

#include <complex.h>

SHOAL_API void FORTRAN(potrf)(const char *uplo, const int *n, scalar *A, const int *lda, int *info,
                              size_t length) {
    static shimmed routine = {.symbol = PRECISION_LETTER "potrf_"};
    if (!begin_call(&routine, NULL)) {
        ORIGINAL(FORTRAN(potrf), routine)(uplo, n, A, lda, info, length);
        return;
    }
    const shoal_uplo part = uplo_of(uplo);
    const staged a = stage_matrix(A, *n, *n, *lda), infos = stage_info(info);
    const shim_call call = send_operands();
    if (call.form == BATCHED)
        end_call(SHOAL(potrf_batched)(call.queue, part, *n, a.pointers, *lda, infos.base, call.batch));
    else if (call.form == STRIDED)
        end_call(SHOAL(potrf_strided)(call.queue, part, *n, a.base, *lda, a.stride, infos.base, call.batch));
    else
        end_call(SHOAL(potrf_vbatched)(call.queue, part, each(*n), *n, a.pointers, each(*lda), infos.base,
                                       call.batch));
}

SHOAL_API void FORTRAN(potrs)(const char *uplo, const int *n, const int *nrhs, const scalar *A,
                              const int *lda, scalar *B, const int *ldb, int *info, size_t length) {
    static shimmed routine = {.symbol = PRECISION_LETTER "potrs_"};
    if (!begin_call(&routine, NULL)) {
        ORIGINAL(FORTRAN(potrs), routine)(uplo, n, nrhs, A, lda, B, ldb, info, length);
        return;
    }
    const shoal_uplo part = uplo_of(uplo);
    const staged a = stage_matrix(A, *n, *n, *lda), b = stage_matrix(B, *n, *nrhs, *ldb);
    const shim_call call = send_operands();
    if (call.form == BATCHED)
        end_call(SHOAL(potrs_batched)(call.queue, part, *n, *nrhs, a.pointers, *lda, b.pointers, *ldb,
                                      call.batch));
    else if (call.form == STRIDED)
        end_call(SHOAL(potrs_strided)(call.queue, part, *n, *nrhs, a.base, *lda, a.stride, b.base, *ldb,
                                      b.stride, call.batch));
    else
        end_call(SHOAL(potrs_vbatched)(call.queue, part, each(*n), each(*nrhs), *n, *nrhs, a.pointers,
                                       each(*lda), b.pointers, each(*ldb), call.batch));
    *info = 0;
}

SHOAL_API void FORTRAN(posv)(const char *uplo, const int *n, const int *nrhs, scalar *A, const int *lda,
                             scalar *B, const int *ldb, int *info, size_t length) {
    static shimmed routine = {.symbol = PRECISION_LETTER "posv_"};
    if (!begin_call(&routine, NULL)) {
        ORIGINAL(FORTRAN(posv), routine)(uplo, n, nrhs, A, lda, B, ldb, info, length);
        return;
    }
    const shoal_uplo part = uplo_of(uplo);
    const staged a = stage_matrix(A, *n, *n, *lda), b = stage_matrix(B, *n, *nrhs, *ldb),
                 infos = stage_info(info);
    const shim_call call = send_operands();
    if (call.form == BATCHED)
        end_call(SHOAL(posv_batched)(call.queue, part, *n, *nrhs, a.pointers, *lda, b.pointers, *ldb,
                                     infos.base, call.batch));
    else if (call.form == STRIDED)
        end_call(SHOAL(posv_strided)(call.queue, part, *n, *nrhs, a.base, *lda, a.stride, b.base, *ldb,
                                     b.stride, infos.base, call.batch));
    else
        end_call(SHOAL(posv_vbatched)(call.queue, part, each(*n), each(*nrhs), *n, *nrhs, a.pointers,
                                      each(*lda), b.pointers, each(*ldb), infos.base, call.batch));
}

/* Where entry (row, column) of L, or its mirror image in U, is. */
static size_t place_in(shoal_uplo uplo, int ld, int row, int column) {
    return uplo == SHOAL_LOWER ? packed_index(ld, row, column) : packed_index(ld, column, row);
}

/* That triangle of the matrix whose factor this is, packed, with one rounding in each entry. */
static scalar *multiply_factor(shoal_uplo uplo, int n, const scalar *factor, int ld) {
    scalar *product = zeros_or_exit(packed_count(n, n), sizeof *product);
    for (int j = 0; j < n; j++)
        for (int i = j; i < n; i++) {
            wide sum = 0;
            for (int k = 0; k <= j; k++)
                sum +=
                    (wide)factor[place_in(uplo, ld, i, k)] * (scalar)conj(factor[place_in(uplo, ld, j, k)]);
            product[place_in(uplo, n, i, j)] = (scalar)sum;
        }
    return product;
}

/* poinv takes the matrix where potri takes its factor, and writes both triangles where potri writes one. */
SHOAL_API void FORTRAN(potri)(const char *uplo, const int *n, scalar *A, const int *lda, int *info,
                              size_t length) {
    static shimmed routine = {.symbol = PRECISION_LETTER "potri_"};
    if (!begin_call(&routine, NULL)) {
        ORIGINAL(FORTRAN(potri), routine)(uplo, n, A, lda, info, length);
        return;
    }
    const shoal_uplo part = uplo_of(uplo);
    scalar *whole = multiply_factor(part, *n, A, *lda);
    const staged a = stage_matrix(whole, *n, *n, *n), infos = stage_info(info);
    const shim_call call = send_operands();
    if (call.form == BATCHED)
        end_call(SHOAL(poinv_batched)(call.queue, part, *n, a.pointers, *n, a.pointers, *n, infos.base,
                                      call.batch));
    else if (call.form == STRIDED)
        end_call(SHOAL(poinv_strided)(call.queue, part, *n, a.base, *n, a.stride, a.base, *n, a.stride,
                                      infos.base, call.batch));
    else
        end_call(SHOAL(poinv_vbatched)(call.queue, part, each(*n), *n, a.pointers, each(*n), a.pointers,
                                       each(*n), infos.base, call.batch));
    for (int j = 0; j < *n; j++)
        for (int i = j; i < *n; i++)
            A[place_in(part, *lda, i, j)] = whole[place_in(part, *n, i, j)];
    free(whole);
}
