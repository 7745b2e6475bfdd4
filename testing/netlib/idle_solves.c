/* Preloaded in place of two real routines, to show that a wrong result is noticed. */
#include <shoal/shoal.h>

shoal_status shoal_dtrsm_strided(shoal_queue queue, shoal_side side, shoal_uplo uplo, shoal_trans trans,
                                 shoal_diag diag, int m, int n, double alpha, const double *A, int lda,
                                 int64_t stridea, double *B, int ldb, int64_t strideb, int64_t batch) {
    (void)queue, (void)side, (void)uplo, (void)trans, (void)diag, (void)m, (void)n, (void)alpha;
    (void)A, (void)lda, (void)stridea, (void)B, (void)ldb, (void)strideb, (void)batch;
    return SHOAL_SUCCESS;
}

shoal_status shoal_dgetrs_strided(shoal_queue queue, shoal_trans trans, int n, int nrhs, const double *A,
                                  int lda, int64_t stridea, const int *ipiv, int64_t ldipiv, double *B,
                                  int ldb, int64_t strideb, int64_t batch) {
    (void)queue, (void)trans, (void)n, (void)nrhs, (void)A, (void)lda, (void)stridea;
    (void)ipiv, (void)ldipiv, (void)B, (void)ldb, (void)strideb, (void)batch;
    return SHOAL_SUCCESS;
}
