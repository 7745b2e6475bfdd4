/* Estimating the largest eigenvalue of M A, and what a smoother does to errors.
 *
 * Lanczos's method is sharp, but means nothing unless A and M are Hermitian. Boundary rows that were replaced
 * by the identity are enough to spoil it. So the power method, which is blunt but general, checks it. */
#include "sparse/krylov/cycles.h"
#include "sparse/krylov/probes.h"
#include "sparse/krylov/smoother.h"

#include <stdlib.h>

enum { LANCZOS_STEPS = 20, POWER_STEPS = 20, LATER_BURSTS = 10 };

/* Both estimates lie below the truth, and Chebyshev's polynomial soars just above `highest`. */
static const double lanczos_margin = 1.1, power_margin = 1.2;

/* Lanczos's estimate over the other. Its 20 steps would show the power method an eigenvalue further out. */
static const double least_agreement = 0.95, most_agreement = 1.6;

typedef struct {
    const routine_call *call;
    shoal_operator a, m;
    scalar *first, *second; /* in the queue's memory */
    scalar *on_host;
    uint16_t *weights; /* of the rows, on the host */
} estimation;

/* With vectors scaled by this, every row has the same say in an estimate. */
static double root_of_size(const estimation *job, int row) {
    return job->weights[row] == EMPTY_ROW ? 1 : 1 / sqrt(weight_in(job->weights[row]));
}

/* Leaves a right-hand side in `first`, and zero in `second`. */
static shoal_status make_right_side(const estimation *job) {
    const size_t n = (size_t)job->a->rows;
    shoal_status status = shoal_clear(job->call, job->second, n * sizeof(scalar));
    for (int i = 0; i < job->a->rows; i++)
        job->on_host[i] = probe_element(0, i) * (real)root_of_size(job, i);
    return status ? status : shoal_transfer(job->call, job->first, job->on_host, n * sizeof(scalar));
}

/* CG's coefficients are Lanczos's tridiagonal matrix in factored form. This is whether `shift` is above all
 * its eigenvalues, by the signs of its pivots. */
static bool is_above_spectrum(const krylov_state *cg, double shift) {
    const double *alpha = cg->cg_alphas, *beta = cg->cg_betas;
    double pivot = 1;
    for (int k = 0; k < cg->iterations && pivot > 0; k++) {
        const double coupling = k > 0 ? beta[k] / alpha[k - 1] : 0;
        pivot = shift - 1 / alpha[k] - coupling - (k > 0 ? coupling / pivot / alpha[k - 1] : 0);
    }
    return pivot > 0;
}

static double largest_ritz_value(const krylov_state *cg) {
    double below = 0, above = 0;
    for (int k = 0; k < cg->iterations; k++)
        above += 1 / cg->cg_alphas[k] + (k > 0 ? cg->cg_betas[k] / cg->cg_alphas[k - 1] : 0);
    for (int round = 0; round < 40; round++) {
        const double middle = (below + above) / 2;
        *(is_above_spectrum(cg, middle) ? &above : &below) = middle;
    }
    return above;
}

/* The estimate is not positive if CG breaks down. */
static shoal_status by_lanczos(const estimation *job, double *estimate) {
    _Static_assert((int)LANCZOS_STEPS <= (int)LONGEST_BURST, "the state keeps no more coefficients");
    struct shoal_solver_state solver = {.method = SHOAL_SOLVER_CG, .a = job->a, .m = job->m};
    shoal_solve_report report = {.reason = SHOAL_STOP_LIMIT};
    krylov_state state = {0};
    shoal_status status = TYPED(make_workspace)(job->call, &solver);
    status = status ? status
                    : TYPED(run_solver)(job->call, &solver, job->first, job->second, 100 * REAL_EPSILON,
                                        LANCZOS_STEPS, &report);
    /* The workspace starts with the state. */
    status = status ? status : shoal_transfer(job->call, &state, solver.workspace, sizeof state);
    const bool is_sound = report.reason == SHOAL_STOP_CONVERGED || report.reason == SHOAL_STOP_LIMIT;
    *estimate = is_sound ? largest_ritz_value(&state) : 0;
    return first_failure(status, shoal_release(job->call, solver.workspace));
}

/* second = factor (M first - shift second). Its length, in the units of the rows, is found unless `length` is
 * NULL. */
static shoal_status precondition_first(const estimation *job, double factor, double shift, double *length) {
    product_vectors vectors = one_vector(job->first, job->second);
    vectors.alpha.re = factor, vectors.beta.re = -factor * shift, vectors.reads_y = shift != 0;
    shoal_status status = TYPED(scaled_product)(job->call, job->m, &vectors);
    if (status || !length)
        return status;
    status = shoal_transfer(job->call, job->on_host, job->second, (size_t)job->a->rows * sizeof(scalar));
    double sum = 0;
    for (int i = 0; i < job->a->rows; i++) {
        const wide element = widened(job->on_host[i], root_of_size(job, i));
        sum += element.re * element.re + element.im * element.im;
    }
    *length = sqrt(sum);
    return status;
}

/* The spectral radius of M A - shift I. The host looks after each burst of steps, and the next divides by the
 * growth that it saw. */
static shoal_status by_powers(const estimation *job, double shift, int steps, double *growth) {
    static const int bursts[] = {1, 1, 2, 6, 6, 4};
    const product_vectors by_a = one_vector(job->second, job->first);
    double length = 0;
    shoal_status status = make_right_side(job);
    status = status ? status : precondition_first(job, 1, 0, &length);
    *growth = 1;
    for (int i = 0, burst = 0; steps > 0 && !status && *growth > 0; i++, steps -= burst) {
        burst = i < (int)(sizeof bursts / sizeof *bursts) ? bursts[i] : LATER_BURSTS;
        const double last = length;
        for (int rest = burst - 1; rest >= 0 && !status; rest--) {
            status = job->a->functions->apply(job->call, job->a, &by_a);
            status = status ? status : precondition_first(job, 1 / *growth, shift, rest ? NULL : &length);
        }
        *growth *= pow(length / last, 1.0 / burst);
    }
    return status;
}

static shoal_status begin_estimation(estimation *job) {
    const size_t n = (size_t)job->a->rows;
    job->on_host = shoal_host_array(job->call, n, sizeof(scalar) + sizeof(uint16_t));
    if (!job->on_host)
        return SHOAL_ERROR_OUT_OF_MEMORY;
    job->weights = (uint16_t *)(job->on_host + n);
    void *vectors = NULL;
    shoal_status status = shoal_allocate(job->call, &vectors, 2 * n * sizeof(scalar));
    if (status)
        return status;
    job->first = vectors, job->second = job->first + n;
    if (!arrays_of(job->a))
        return SHOAL_SUCCESS;
    status = job->a->functions->weigh_rows(job->call, job->a, vectors);
    return status ? status : shoal_transfer(job->call, job->weights, vectors, n * sizeof *job->weights);
}

static shoal_status end_estimation(const estimation *job, shoal_status status) {
    free(job->on_host);
    return first_failure(status, shoal_release(job->call, job->first));
}

shoal_status TYPED(estimate_highest)(const routine_call *call, shoal_operator a, shoal_operator m,
                                     double *highest) {
    estimation job = {.call = call, .a = a, .m = m};
    double sharp = 0, blunt = 0;
    shoal_status status = begin_estimation(&job);
    status = status ? status : make_right_side(&job);
    status = status ? status : by_lanczos(&job, &sharp);
    status = status ? status : by_powers(&job, 0, POWER_STEPS, &blunt);
    const bool agree = sharp >= least_agreement * blunt && sharp <= most_agreement * blunt;
    *highest = agree ? lanczos_margin * sharp : power_margin * blunt;
    return end_estimation(&job, status);
}

shoal_status TYPED(estimate_amplification)(const routine_call *call, shoal_operator a,
                                           shoal_operator smoother, int sweeps, double *growth) {
    estimation job = {.call = call, .a = a, .m = smoother};
    const shoal_status status = begin_estimation(&job);
    return end_estimation(&job, status ? status : by_powers(&job, 1, sweeps, growth));
}
