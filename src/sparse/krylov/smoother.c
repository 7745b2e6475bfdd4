/* Smoothers. Each step sets d = gain M r + memory d, and adds d to x. Only those two numbers depend on the
 * method. */
#include "sparse/krylov/smoother.h"

#include <shoal/block_jacobi.h>
#include <shoal/smoother.h>

#include <math.h>

enum { USUAL_STEPS = 2, MOST_STEPS = 1000, TRIAL_STEPS = 40, FEWEST_TRIAL_SWEEPS = 4, LONGER_TRIAL = 6 };

/* What a sweep multiplies the error by. A short trial misses slow growth and mistakes a transient for it, so
 * one that ends near 1 is repeated at length. Even then it cannot tell a little more than 1 from 1. */
static const double clearly_stable = 0.98, most_growth_kept = 1.005, most_growth_allowed = 1.02;

typedef struct {
    struct shoal_operator_state base;
    shoal_operator a, m;
    shoal_smoother_options options;
} smoother_state;

/* r -= A x */
static shoal_status subtract_product(const routine_call *call, shoal_operator a, const void *x, void *r,
                                     const int *halted) {
    product_vectors vectors = one_vector(x, r);
    vectors.alpha.re = -1, vectors.beta.re = 1, vectors.reads_y = true, vectors.halted = halted;
    return TYPED_AS(a, scaled_product)(call, a, &vectors);
}

/* The vectors are b and x. `work` has room for three more. */
static shoal_status run_steps(const routine_call *call, const smoother_state *smoother,
                              const product_vectors *on, bool has_guess, char *work) {
    const shoal_smoother_options *options = &smoother->options;
    shoal_operator a = smoother->a, m = smoother->m;
    const size_t bytes = (size_t)a->rows * element_bytes_of(a);
    void *r = work, *z = work + bytes, *d = work + 2 * bytes;
    const double centre = options->highest / 2 + options->lowest / 2, radius = options->highest - centre;
    const bool is_chebyshev = options->method == SHOAL_SMOOTHER_CHEBYSHEV;
    double gain = is_chebyshev ? 1 / centre : options->damping, memory = 0,
           rho = is_chebyshev ? radius / centre : 0;
    shoal_status status = SHOAL_SUCCESS;
    for (int step = 0; step < options->steps && !status; step++) {
        if (step == (has_guess ? 0 : 1))
            status =
                TYPED_AS(a, sum_vectors)(call, a->rows, &(const vector_sum){.vectors = one_vector(on->x, r)});
        const bool has_residual = has_guess || step > 0;
        if (has_residual && !status)
            status = subtract_product(call, a, step > 0 ? d : on->y, r, on->halted);
        product_vectors precondition = one_vector(has_residual ? r : on->x, z);
        precondition.halted = on->halted;
        status = status ? status : m->functions->apply(call, m, &precondition);
        vector_sum sum = {one_vector(z, d), .total = on->y, .replaces_total = !has_residual};
        sum.vectors.alpha.re = gain, sum.vectors.beta.re = memory, sum.vectors.reads_y = memory != 0;
        status = status ? status : TYPED_AS(a, sum_vectors)(call, a->rows, &sum);
        if (is_chebyshev) {
            gain = 2 / (2 * centre - radius * rho);
            memory = rho * radius * gain / 2;
            rho = radius * gain / 2;
        }
    }
    return status;
}

static shoal_status smooth(const routine_call *call, shoal_operator smoother, const product_vectors *vectors,
                           bool has_guess) {
    const size_t element = element_bytes_of(smoother);
    void *work = NULL;
    shoal_status status = shoal_take_scratch(call, &work, 3 * (size_t)smoother->rows * element);
    product_vectors one = *vectors;
    for (size_t i = 0; i < (size_t)vectors->count && !status; i++) {
        one.x = (const char *)vectors->x + i * (size_t)vectors->ldx * element;
        one.y = (char *)vectors->y + i * (size_t)vectors->ldy * element;
        status = run_steps(call, (const smoother_state *)smoother, &one, has_guess, work);
    }
    return first_failure(status, shoal_return_scratch(call, work));
}

static shoal_status apply(const routine_call *call, shoal_operator smoother, const product_vectors *vectors) {
    return smooth(call, smoother, vectors, false);
}

static shoal_status release(const routine_call *call, shoal_operator smoother) {
    const smoother_state *own = (const smoother_state *)smoother;
    const shoal_status status = shoal_let_go(call, own->m);
    return first_failure(status, shoal_let_go(call, own->a));
}

static const operator_functions functions = {.apply = apply, .release = release};

shoal_status shoal_smooth_guess(const routine_call *call, sparse_precision precision, shoal_operator smoother,
                                const void *b, void *x) {
    const product_vectors vectors = one_vector(b, x);
    if (!shoal_check_operator(call, "smoother", smoother, precision) ||
        !(smoother->functions == &functions ||
          REFUSE(call, "smoother must come from shoal_smoother_create")) ||
        !shoal_check_vector_pair(call, smoother, "b", "x", &vectors))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    return smoother->rows ? smooth(call, smoother, &vectors, true) : SHOAL_SUCCESS;
}

static shoal_status refuse_spectrum(const routine_call *call) {
    return shoal_fail(call, SHOAL_ERROR_INVALID_ARGUMENT,
                      "the smoother would amplify errors, since M A is not finite, not definite, or has "
                      "eigenvalues far from the real axis; give options->highest to make it all the same");
}

static shoal_status try_smoother(const routine_call *call, smoother_state *smoother, double *growth) {
    amplification_estimator *estimate = TYPED_AS(smoother->a, estimate_amplification);
    const int wanted = TRIAL_STEPS / smoother->options.steps,
              sweeps = wanted > FEWEST_TRIAL_SWEEPS ? wanted : FEWEST_TRIAL_SWEEPS;
    const shoal_status status = estimate(call, smoother->a, &smoother->base, sweeps, growth);
    return status || *growth <= clearly_stable
               ? status
               : estimate(call, smoother->a, &smoother->base, LONGER_TRIAL * sweeps, growth);
}

/* The usual polynomials suit eigenvalues near the real axis, and convection moves them away from it. Plain
 * steps of 1 / highest damp the whole disc around `highest` that touches 0. */
static shoal_status make_stable(const routine_call *call, smoother_state *smoother, bool may_change) {
    shoal_smoother_options *options = &smoother->options;
    double growth = 0;
    shoal_status status = try_smoother(call, smoother, &growth);
    if (!status && !(growth <= most_growth_kept) && may_change) {
        if (options->method == SHOAL_SMOOTHER_JACOBI)
            options->damping = 1 / options->highest;
        else
            options->lowest = options->highest;
        status = try_smoother(call, smoother, &growth);
    }
    return status || growth <= most_growth_allowed ? status : refuse_spectrum(call);
}

static shoal_status fill_in_defaults(const routine_call *call, smoother_state *smoother) {
    shoal_smoother_options *options = &smoother->options;
    options->steps = options->steps ? options->steps : USUAL_STEPS;
    if (smoother->base.rows == 0 || options->damping > 0)
        return SHOAL_SUCCESS;
    const bool estimates = options->highest == 0, chooses_lowest = options->lowest == 0;
    const shoal_status status =
        estimates ? TYPED_AS(smoother->a, estimate_highest)(call, smoother->a, smoother->m, &options->highest)
                  : SHOAL_SUCCESS;
    if (status)
        return status;
    if (!(options->highest > 0 && isfinite(options->highest)))
        return refuse_spectrum(call);
    if (options->method == SHOAL_SMOOTHER_JACOBI)
        options->damping = 4 / (3 * options->highest);
    else if (chooses_lowest)
        options->lowest = options->highest / 10;
    if (options->lowest > options->highest)
        return shoal_fail(call, SHOAL_ERROR_INVALID_ARGUMENT, "options->lowest is %g, but the highest is %g",
                          options->lowest, options->highest);
    return estimates ? make_stable(call, smoother, chooses_lowest) : SHOAL_SUCCESS;
}

static bool check_number(const routine_call *call, const char *name, double value, bool is_used) {
    return ((value >= 0 && isfinite(value)) ||
            REFUSE(call, "options->%s is %g, but must be finite and not negative", name, value)) &&
           (is_used || value == 0 ||
            REFUSE(call, "options->%s is set, but options->method does not use it", name));
}

static bool check_options(const routine_call *call, const shoal_smoother_options *options) {
    return shoal_check_reserved(call, "options", options->reserved) &&
           shoal_check_range(call, "options->method", options->method, SHOAL_SMOOTHER_CHEBYSHEV,
                             SHOAL_SMOOTHER_JACOBI) &&
           shoal_check_range(call, "options->steps", options->steps, 0, MOST_STEPS) &&
           check_number(call, "highest", options->highest, true) &&
           check_number(call, "lowest", options->lowest, options->method == SHOAL_SMOOTHER_CHEBYSHEV) &&
           check_number(call, "damping", options->damping, options->method == SHOAL_SMOOTHER_JACOBI);
}

shoal_status shoal_smoother_create(shoal_queue queue, shoal_operator a, shoal_operator m,
                                   const shoal_smoother_options *options, shoal_operator *smoother,
                                   shoal_smoother_options *chosen) {
    static const shoal_smoother_options defaults;
    static const shoal_block_jacobi_options diagonal = {.blocking = SHOAL_BLOCKS_UNIFORM, .size = 1};
    const routine_call *call = THIS_CALL(queue);
    options = options ? options : &defaults;
    if (!shoal_check_new_operator(call, "smoother", smoother) ||
        !shoal_check_operator(call, "a", a, ANY_PRECISION) || !shoal_check_square(call, "a", a) ||
        !shoal_check_preconditioner(call, m, a) ||
        !(m || arrays_of(a) || REFUSE(call, "m must not be NULL, since a has no diagonal to read")) ||
        !check_options(call, options))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    shoal_operator made = NULL;
    shoal_status status =
        shoal_new_operator(call, &functions, sizeof(smoother_state), a->precision, a->rows, &made);
    if (status)
        return status;
    smoother_state *own = (smoother_state *)made;
    own->a = shoal_hold_operator(a), own->m = shoal_hold_operator(m), own->options = *options;
    shoal_block_jacobi_report report;
    status = m ? SHOAL_SUCCESS : shoal_block_jacobi_create(queue, a, &diagonal, &own->m, &report);
    if (status == SHOAL_ERROR_SINGULAR)
        shoal_fail(call, status, "m is NULL, but a's diagonal cannot be inverted in row %d",
                   report.first_bad_row);
    status = status ? status : fill_in_defaults(call, own);
    if (chosen && !status)
        *chosen = own->options;
    return shoal_deliver_operator(call, status, made, smoother);
}
