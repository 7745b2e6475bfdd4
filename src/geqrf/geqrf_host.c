#include "core/host_loop.h"
#include "core/host_view.h"
#include "geqrf/geqrf.h"

/* Summed in double, which keeps long single-precision columns accurate. */
static real sum_of_squares(const scalar *x, int length, real scale) {
    double sum = 0;
    for (int i = 0; i < length; i++)
        sum += squared_modulus(x[i] * scale);
    return (real)sum;
}

static bool is_already_reduced(const scalar *x, int length) {
    for (int i = 1; i < length; i++)
        if (x[i] != 0)
            return false;
    return imaginary_part(x[0]) == 0;
}

/* LAPACK's larfg: x[0] becomes beta and the rest of x the reflector's tail. Returns tau. */
static scalar make_reflector(scalar *x, int length) {
    if (is_already_reduced(x, length))
        return 0;
    real square = sum_of_squares(x, length, 1);
    const real scale = column_rescaling(square);
    if (scale != 1)
        square = sum_of_squares(x, length, scale);
    const scalar alpha = x[0] * scale;
    const real beta = -copysign(sqrt(square), real_part(alpha));
    const scalar tail_factor = 1 / (alpha - beta);
    for (int i = 1; i < length; i++)
        x[i] = x[i] * scale * tail_factor;
    x[0] = beta / scale;
    return (beta - alpha) / beta;
}

/* column = H^H column. v[0] stands for 1. */
static void reflect(const scalar *restrict v, scalar tau, scalar *restrict column, int length) {
    scalar dot = column[0];
    for (int i = 1; i < length; i++)
        dot += conjugate_if(true, v[i]) * column[i];
    const scalar weight = conjugate_if(true, tau) * dot;
    column[0] -= weight;
    for (int i = 1; i < length; i++)
        column[i] -= v[i] * weight;
}

static void factor(matrix_view a, scalar *tau) {
    for (int k = 0; k < a.rows && k < a.columns; k++) {
        tau[k] = make_reflector(entry(a, k, k), a.rows - k);
        for (int j = k + 1; tau[k] != 0 && j < a.columns; j++)
            reflect(entry(a, k, k), tau[k], entry(a, k, j), a.rows - k);
    }
}

static void factor_block(const void *context, int64_t block, void *scratch) {
    (void)scratch;
    const geqrf_problem *problem = context;
    factor(matrix_at(problem->a, block, SHOAL_NO_TRANS, extent_at(problem->m, block),
                     extent_at(problem->n, block)),
           block_start(problem->tau, block, sizeof(scalar)));
}

shoal_status TYPED(geqrf_host)(const routine_call *call, const geqrf_problem *problem) {
    const double m = problem->m.bound, n = problem->n.bound;
    return shoal_host_run(
        call, &(const host_work){factor_block, problem, problem->batch.count, 2 * m * n * fmin(m, n), 0});
}
