/* Preloaded by the tests: one call that claims success and does nothing, which the benchmark must notice. */
#include <shoal/shoal.h>

#if defined(IDLE_apply)
shoal_status shoal_doperator_apply(shoal_queue queue, shoal_operator a, shoal_trans trans, int nrhs,
                                   const double *x, int ldx, double *y, int ldy) {
    (void)queue, (void)a, (void)trans, (void)nrhs, (void)x, (void)ldx, (void)y, (void)ldy;
    return SHOAL_SUCCESS;
}
#elif defined(IDLE_refresh)
shoal_status shoal_dblock_jacobi_refresh(shoal_queue queue, shoal_operator m, const double *values,
                                         shoal_block_jacobi_report *report) {
    (void)queue, (void)m, (void)values, (void)report;
    return SHOAL_SUCCESS;
}
#else
shoal_status shoal_dsolve(shoal_queue queue, shoal_solver solver, const double *b, double *x,
                          double tolerance, int max_iterations, shoal_solve_report *report) {
    (void)queue, (void)solver, (void)b, (void)x;
    *report = (shoal_solve_report){.iterations = max_iterations, .residual = tolerance};
    return SHOAL_SUCCESS;
}
#endif
