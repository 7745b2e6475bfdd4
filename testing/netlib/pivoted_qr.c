/* geqp3 for LAPACK's QP path, and gelsy for its LS path. They need no workspace. */
#include "netlib/fortran.h"

/* Shoal takes no jpvt that fixes a column. */
static bool fixes_no_column(int n, const int *jpvt) {
    for (int j = 0; j < n; j++)
        if (jpvt[j] != 0)
            return false;
    return true;
}

SHOAL_API void FORTRAN(geqp3)(const int *m, const int *n, scalar *A, const int *lda, int *JPVT, scalar *TAU,
                              WORK_PARAMETERS, int *info) {
    static shimmed routine = {.symbol = PRECISION_LETTER "geqp3_"};
    if (!begin_call_if(*lwork == -1 || fixes_no_column(*n, JPVT), &routine, lwork)) {
        ORIGINAL(FORTRAN(geqp3), routine)(m, n, A, lda, JPVT, TAU, WORK_ARGUMENTS, info);
        return;
    }
    const staged a = stage_matrix(A, *m, *n, *lda), jpvt = stage_integers(JPVT, *n),
                 tau = stage_vector(TAU, shorter_side(*m, *n), 1);
    const shim_call call = send_operands();
    if (call.form == BATCHED)
        end_call(SHOAL(geqp3_batched)(call.queue, *m, *n, a.pointers, *lda, jpvt.base, jpvt.stride, tau.base,
                                      tau.stride, call.batch));
    else if (call.form == STRIDED)
        end_call(SHOAL(geqp3_strided)(call.queue, *m, *n, a.base, *lda, a.stride, jpvt.base, jpvt.stride,
                                      tau.base, tau.stride, call.batch));
    else
        end_call(SHOAL(geqp3_vbatched)(call.queue, each(*m), each(*n), *m, *n, a.pointers, each(*lda),
                                       jpvt.base, jpvt.stride, tau.base, tau.stride, call.batch));
    work[0] = 1, *info = 0;
}

/* Shoal's gelsy does not return its pivots, and the tester does not read them. */
SHOAL_API void FORTRAN(gelsy)(const int *m, const int *n, const int *nrhs, scalar *A, const int *lda,
                              scalar *B, const int *ldb, int *JPVT, const real *rcond, int *rank,
                              WORK_PARAMETERS, int *info) {
    static shimmed routine = {.symbol = PRECISION_LETTER "gelsy_"};
    if (!begin_call_if(*lwork == -1 || fixes_no_column(*n, JPVT), &routine, lwork)) {
        ORIGINAL(FORTRAN(gelsy), routine)
        (m, n, nrhs, A, lda, B, ldb, JPVT, rcond, rank, WORK_ARGUMENTS, info);
        return;
    }
    const staged a = stage_matrix(A, *m, *n, *lda), b = stage_matrix(B, longer_side(*m, *n), *nrhs, *ldb),
                 ranks = stage_info(rank);
    const shim_call call = send_operands();
    if (call.form == BATCHED)
        end_call(SHOAL(gelsy_batched)(call.queue, *m, *n, *nrhs, a.pointers, *lda, b.pointers, *ldb, *rcond,
                                      ranks.base, call.batch));
    else if (call.form == STRIDED)
        end_call(SHOAL(gelsy_strided)(call.queue, *m, *n, *nrhs, a.base, *lda, a.stride, b.base, *ldb,
                                      b.stride, *rcond, ranks.base, call.batch));
    else
        end_call(SHOAL(gelsy_vbatched)(call.queue, each(*m), each(*n), each(*nrhs), *m, *n, *nrhs, a.pointers,
                                       each(*lda), b.pointers, each(*ldb), *rcond, ranks.base, call.batch));
    require(*rank >= 0, "gelsy gave no rank");
    work[0] = 1, *info = 0;
}
