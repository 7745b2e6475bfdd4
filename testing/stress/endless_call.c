/* Preloaded in place of a real routine, to show that a hang is noticed. */
#include <shoal/shoal.h>

#include <unistd.h>

shoal_status shoal_dgetrf_strided(shoal_queue queue, int m, int n, double *A, int lda, int64_t stridea,
                                  int *ipiv, int64_t ldipiv, int *info, int64_t batch) {
    (void)queue, (void)m, (void)n, (void)A, (void)lda, (void)stridea, (void)ipiv, (void)ldipiv, (void)info,
        (void)batch;
    for (;;)
        pause();
}
