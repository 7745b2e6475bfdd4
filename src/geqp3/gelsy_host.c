/* gelsy on the host, by the steps that shoal/device/detail/minimum_norm.cuh describes. */
#include "geqp3/gelsy_host.h"
#include "common/careful.h"
#include "geqp3/pivoted_qr_host.h"
#include "trsv/substitute_host.h"

#include <shoal/device/detail/least_singular_value.h>

extern const lane_kernel EACH_LEVEL_OF(gelsy_lanes);

/* The arrays have an entry for each column. Row k of `a` keeps, beyond the rank, the reflector that folded
 * it. */
typedef struct {
    matrix_view a;
    int rank;
    scalar *tau, *folding_tau, *work;
    int *jpvt;
} complete_factors;

enum { NOT_FINITE = INT32_MAX };

/* Of the largest entry, 0 if there is none, or NOT_FINITE. */
static int exponent_of_block(matrix_view a) {
    real largest = 0;
    for (int j = 0; j < a.columns; j++)
        for (int i = 0; i < a.rows; i++) {
            if (!is_finite(*entry(a, i, j)))
                return NOT_FINITE;
            largest = larger_part(*entry(a, i, j)) > largest ? larger_part(*entry(a, i, j)) : largest;
        }
    return largest > 0 ? ilogb(largest) : 0;
}

/* A product is much faster than ldexp, where the factor exists. */
static void rescale(matrix_view a, int exponent) {
    const real factor = ldexp((real)1, exponent);
    for (int j = 0; j < a.columns; j++)
        for (int i = 0; i < a.rows; i++)
            *entry(a, i, j) =
                isnormal(factor) ? *entry(a, i, j) * factor : times_two_to(*entry(a, i, j), exponent);
}

static int estimate_rank(matrix_view r, double tolerance, scalar *y) {
    double least = magnitude(*r.data);
    const double limit = tolerance * least;
    if (!(least > limit))
        return 0;
    y[0] = 1;
    int k = 1;
    for (; k < smaller(r.rows, r.columns); k++) {
        scalar dot = 0;
        for (int i = 0; i < k; i++)
            dot += conjugate_if(true, *entry(r, i, k)) * y[i];
        const real diagonal = real_part(*entry(r, k, k)), size = fabs(dot);
        const shoal_singular_estimate next = shoal_extend_estimate(least, fabs(diagonal), size);
        if (!(next.least > limit))
            break;
        least = next.least;
        for (int i = 0; i < k; i++)
            y[i] *= (real)next.keep;
        y[k] = (size > 0 ? dot / size : 1) * (real)(diagonal < 0 ? next.last : -next.last);
    }
    return k;
}

/* Applies the adjoint of row k's reflector, or else its conjugate, to entry k of x and those beyond the rank.
 */
static void apply_fold(const complete_factors *f, int k, bool is_conjugate, vector_view x) {
    scalar dot = *element(x, k);
    for (int j = f->rank; j < f->a.columns; j++)
        dot += conjugate_if(!is_conjugate, *entry(f->a, k, j)) * *element(x, j);
    const scalar weight = conjugate_if(true, f->folding_tau[k]) * dot;
    *element(x, k) -= weight;
    for (int j = f->rank; j < f->a.columns; j++)
        *element(x, j) -= conjugate_if(is_conjugate, *entry(f->a, k, j)) * weight;
}

static int fold_count(const complete_factors *f) {
    return f->rank < f->a.columns ? f->rank : 0;
}

static void fold_rows(const host_tools *tools, const complete_factors *f) {
    const int length = f->a.columns - f->rank + 1;
    for (int k = fold_count(f) - 1; k >= 0; k--) {
        for (int i = 0; i < length; i++)
            f->work[i] = *entry(f->a, k, i == 0 ? k : f->rank + i - 1);
        f->folding_tau[k] = TYPED(make_reflector_host)(tools, (vector_view){f->work, 1}, length);
        for (int i = 0; i < length; i++)
            *entry(f->a, k, i == 0 ? k : f->rank + i - 1) = f->work[i];
        for (int i = 0; i < k; i++)
            apply_fold(f, k, false, column_of(transposed(f->a), i));
    }
}

static void solve_column(const host_tools *tools, const complete_factors *f, int exponent_of_a,
                         vector_view x) {
    const int m = f->a.rows, n = f->a.columns, exponent = exponent_of_block(as_column(x, m));
    if (exponent == NOT_FINITE) {
        fill_by_team(alone, as_column(x, n), scalar_of(NAN, NAN));
        return;
    }
    rescale(as_column(x, m), -exponent);
    TYPED(apply_q_host)(tools, part_of(f->a, 0, 0, m, f->rank), f->tau, true, as_column(x, m));
    const matrix_view triangle = part_of(f->a, 0, 0, f->rank, f->rank);
    if (f->rank > 0)
        kernels_of(tools)->substitute_vector(&triangle, false, SHOAL_NON_UNIT, x.data, 0);
    for (int j = 0; j < n; j++)
        f->work[j] = j < f->rank ? *element(x, j) : 0;
    for (int k = 0; k < fold_count(f); k++)
        apply_fold(f, k, true, (vector_view){f->work, 1});
    for (int j = 0; j < n; j++)
        *element(x, f->jpvt[j] - 1) = f->work[j];
    rescale(as_column(x, n), exponent - exponent_of_a);
}

/* Returns the rank. x names only the rows of the solutions. */
static int solve(const host_tools *tools, matrix_view a, matrix_view x, real tolerance) {
    const int n = a.columns, exponent = exponent_of_block(a);
    if (exponent == NOT_FINITE || a.rows == 0 || n == 0) {
        fill_by_team(alone, x, exponent == NOT_FINITE ? scalar_of(NAN, NAN) : 0);
        return exponent == NOT_FINITE ? -1 : 0;
    }
    complete_factors f = {.a = a, .tau = tools->scratch};
    f.folding_tau = f.tau + n, f.work = f.folding_tau + n, f.jpvt = (void *)(f.work + n);
    rescale(a, -exponent);
    TYPED(factor_pivoted_qr_host)(tools, a, f.jpvt, f.tau);
    f.rank = estimate_rank(a, tolerance, f.work);
    fold_rows(tools, &f);
    for (int j = 0; j < x.columns; j++)
        solve_column(tools, &f, exponent, column_of(x, j));
    for (int j = 0; j < f.rank; j++)
        rescale(part_of(a, 0, j, j + 1, 1), exponent);
    return f.rank;
}

static void solve_block(const void *context, int64_t block, const host_tools *tools) {
    const gelsy_problem *problem = context;
    const int m = extent_at(problem->m, block), n = extent_at(problem->n, block);
    const int rank = solve(tools, matrix_at(problem->a, block, SHOAL_NO_TRANS, m, n),
                           matrix_at(problem->b, block, SHOAL_NO_TRANS, n, extent_at(problem->nrhs, block)),
                           tolerance_for(problem, m, n));
    if (problem->rank)
        problem->rank[block] = rank;
}

shoal_status TYPED(gelsy_host)(const routine_call *call, const gelsy_problem *problem,
                               const size_rules *rules) {
    const int64_t batch = problem->batch.count;
    const size_t m = largest_valid(problem->m, batch), n = largest_valid(problem->n, batch),
                 nrhs = largest_valid(problem->nrhs, batch);
    const shoal_status status =
        shoal_host_run_routine(call, rules,
                               &(const host_routine){solve_block,
                                                     {ADDRESSES_OF(gelsy_lanes)},
                                                     problem,
                                                     batch,
                                                     3 * (double)(m * n) * (double)((m < n ? m : n) + nrhs),
                                                     n * (3 * sizeof(scalar) + sizeof(int))});
    for (int64_t block = 0; !status && rules && problem->rank && block < batch; block++)
        if (has_no_sizes(problem, block))
            problem->rank[block] = 0;
    return status;
}
