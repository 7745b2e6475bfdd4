/* The routines of LAPACK's GB path that Shoal has. */
#include "netlib/fortran.h"

static staged stage_band(const scalar *ab, int n, int kl, int ku, int ld) {
    return stage_matrix(ab, 2 * kl + ku + 1, n, ld);
}

SHOAL_API void FORTRAN(gbtrf)(const int *m, const int *n, const int *kl, const int *ku, scalar *AB,
                              const int *ldab, int *ipiv, int *info) {
    static shimmed routine = {.symbol = PRECISION_LETTER "gbtrf_"};
    if (!begin_call(&routine, NULL)) {
        ORIGINAL(FORTRAN(gbtrf), routine)(m, n, kl, ku, AB, ldab, ipiv, info);
        return;
    }
    const staged ab = stage_band(AB, *n, *kl, *ku, *ldab),
                 pivots = stage_integers(ipiv, shorter_side(*m, *n)), infos = stage_info(info);
    const shim_call call = send_operands();
    if (call.form == BATCHED)
        end_call(SHOAL(gbtrf_batched)(call.queue, *m, *n, *kl, *ku, ab.pointers, *ldab, pivots.base,
                                      pivots.stride, infos.base, call.batch));
    else if (call.form == STRIDED)
        end_call(SHOAL(gbtrf_strided)(call.queue, *m, *n, *kl, *ku, ab.base, *ldab, ab.stride, pivots.base,
                                      pivots.stride, infos.base, call.batch));
    else
        end_call(SHOAL(gbtrf_vbatched)(call.queue, each(*m), each(*n), each(*kl), each(*ku), *m, *n, *kl, *ku,
                                       ab.pointers, each(*ldab), pivots.base, pivots.stride, infos.base,
                                       call.batch));
}

SHOAL_API void FORTRAN(gbtrs)(const char *trans, const int *n, const int *kl, const int *ku, const int *nrhs,
                              const scalar *AB, const int *ldab, const int *ipiv, scalar *B, const int *ldb,
                              int *info, size_t length) {
    static shimmed routine = {.symbol = PRECISION_LETTER "gbtrs_"};
    if (!begin_call(&routine, NULL)) {
        ORIGINAL(FORTRAN(gbtrs), routine)(trans, n, kl, ku, nrhs, AB, ldab, ipiv, B, ldb, info, length);
        return;
    }
    const shoal_trans op = trans_of(trans);
    const staged ab = stage_band(AB, *n, *kl, *ku, *ldab), pivots = stage_integers(ipiv, *n),
                 b = stage_matrix(B, *n, *nrhs, *ldb);
    const shim_call call = send_operands();
    if (call.form == BATCHED)
        end_call(SHOAL(gbtrs_batched)(call.queue, op, *n, *kl, *ku, *nrhs, ab.pointers, *ldab, pivots.base,
                                      pivots.stride, b.pointers, *ldb, call.batch));
    else if (call.form == STRIDED)
        end_call(SHOAL(gbtrs_strided)(call.queue, op, *n, *kl, *ku, *nrhs, ab.base, *ldab, ab.stride,
                                      pivots.base, pivots.stride, b.base, *ldb, b.stride, call.batch));
    else
        end_call(SHOAL(gbtrs_vbatched)(call.queue, op, each(*n), each(*kl), each(*ku), each(*nrhs), *n, *kl,
                                       *ku, *nrhs, ab.pointers, each(*ldab), pivots.base, pivots.stride,
                                       b.pointers, each(*ldb), call.batch));
    *info = 0;
}

SHOAL_API void FORTRAN(gbsv)(const int *n, const int *kl, const int *ku, const int *nrhs, scalar *AB,
                             const int *ldab, int *ipiv, scalar *B, const int *ldb, int *info) {
    static shimmed routine = {.symbol = PRECISION_LETTER "gbsv_"};
    if (!begin_call(&routine, NULL)) {
        ORIGINAL(FORTRAN(gbsv), routine)(n, kl, ku, nrhs, AB, ldab, ipiv, B, ldb, info);
        return;
    }
    const staged ab = stage_band(AB, *n, *kl, *ku, *ldab), pivots = stage_integers(ipiv, *n),
                 b = stage_matrix(B, *n, *nrhs, *ldb), infos = stage_info(info);
    const shim_call call = send_operands();
    if (call.form == BATCHED)
        end_call(SHOAL(gbsv_batched)(call.queue, *n, *kl, *ku, *nrhs, ab.pointers, *ldab, pivots.base,
                                     pivots.stride, b.pointers, *ldb, infos.base, call.batch));
    else if (call.form == STRIDED)
        end_call(SHOAL(gbsv_strided)(call.queue, *n, *kl, *ku, *nrhs, ab.base, *ldab, ab.stride, pivots.base,
                                     pivots.stride, b.base, *ldb, b.stride, infos.base, call.batch));
    else
        end_call(SHOAL(gbsv_vbatched)(call.queue, each(*n), each(*kl), each(*ku), each(*nrhs), *n, *kl, *ku,
                                      *nrhs, ab.pointers, each(*ldab), pivots.base, pivots.stride, b.pointers,
                                      each(*ldb), infos.base, call.batch));
    forgive_near_singularity(info, *n);
}
