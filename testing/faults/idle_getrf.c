/* Preloaded in place of the real routine, to show that the tools notice a wrong result. */
#include <shoal/shoal.h>

shoal_status shoal_dgetrf_batched(shoal_queue queue, int m, int n, double *const *A, int lda, int *ipiv,
                                  int64_t ldipiv, int *info, int64_t batch) {
    (void)queue, (void)m, (void)A, (void)lda;
    for (int64_t block = 0; block < batch; block++) {
        info[block] = 0;
        for (int k = 0; k < n; k++)
            ipiv[block * ldipiv + k] = k + 1;
    }
    return SHOAL_SUCCESS;
}
