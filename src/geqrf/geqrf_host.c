#include "core/host_loop.h"
#include "geqrf/geqrf.h"
#include "trsv/substitute_host.h"

static vector_view column_from(matrix_view matrix, int row, int column) {
    return (vector_view){entry(matrix, row, column), matrix.row_step};
}

static matrix_view conjugated(matrix_view matrix) {
    matrix.conjugated = !matrix.conjugated;
    return matrix;
}

static void zero_rows_from(matrix_view matrix, int first_row) {
    for (int j = 0; j < matrix.columns; j++)
        for (int i = first_row; i < matrix.rows; i++)
            *entry(matrix, i, j) = 0;
}

/* Summed in double, which keeps long single-precision columns accurate. */
static real sum_of_squares(vector_view x, int length, real scale) {
    double sum = 0;
    for (int i = 0; i < length; i++)
        sum += squared_modulus(*element(x, i) * scale);
    return (real)sum;
}

static bool is_already_reduced(vector_view x, int length) {
    for (int i = 1; i < length; i++)
        if (*element(x, i) != 0)
            return false;
    return imaginary_part(*x.data) == 0;
}

/* LAPACK's larfg: x's first entry becomes beta and the rest the reflector's tail. Returns tau. */
static scalar make_reflector(vector_view x, int length) {
    if (is_already_reduced(x, length))
        return 0;
    real square = sum_of_squares(x, length, 1);
    const real scale = column_rescaling(square);
    if (scale != 1)
        square = sum_of_squares(x, length, scale);
    const scalar alpha = *x.data * scale;
    const real beta = -copysign(sqrt(square), real_part(alpha));
    const scalar tail_factor = 1 / (alpha - beta);
    for (int i = 1; i < length; i++)
        *element(x, i) = *element(x, i) * scale * tail_factor;
    *x.data = beta / scale;
    return (beta - alpha) / beta;
}

/* Multiplies c's columns from `first_column` on by I - tau v v^H, for the v in column k of `vectors`. Its
 * diagonal entry stands for 1. */
static inline void reflect(matrix_view vectors, int k, scalar tau, matrix_view c, int first_column) {
    for (int j = first_column; tau != 0 && j < c.columns; j++) {
        scalar dot = *entry(c, k, j);
        for (int i = k + 1; i < c.rows; i++)
            dot += value_at(conjugated(vectors), i, k) * *entry(c, i, j);
        const scalar weight = tau * dot;
        *entry(c, k, j) -= weight;
        for (int i = k + 1; i < c.rows; i++)
            *entry(c, i, j) -= value_at(vectors, i, k) * weight;
    }
}

static void factor(matrix_view a, scalar *tau) {
    for (int k = 0; k < a.rows && k < a.columns; k++) {
        tau[k] = make_reflector(column_from(a, k, k), a.rows - k);
        reflect(a, k, conjugate_if(true, tau[k]), a, k + 1);
    }
}

static void factor_block(const void *context, int64_t block, void *scratch) {
    (void)scratch;
    const geqrf_problem *problem = context;
    factor(matrix_at(problem->a, block, SHOAL_NO_TRANS, extent_at(problem->m, block),
                     extent_at(problem->n, block)),
           block_start(problem->tau, block, sizeof(scalar)));
}

shoal_status TYPED(geqrf_host)(const routine_call *call, const geqrf_problem *problem,
                               const size_rules *rules) {
    const double m = problem->m.bound, n = problem->n.bound;
    return shoal_host_run_valid(
        call, rules,
        &(const host_work){factor_block, problem, problem->batch.count, 2 * m * n * fmin(m, n), 0});
}

/* From the last column back, so that each vector has served before its column of Q takes its place. */
static void form_q_of_block(const void *context, int64_t block, void *scratch) {
    (void)scratch;
    const orgqr_problem *problem = context;
    const matrix_view a = matrix_at(problem->a, block, SHOAL_NO_TRANS, extent_at(problem->m, block),
                                    extent_at(problem->n, block));
    const scalar *tau = block_start(problem->tau, block, sizeof(scalar));
    const int reflectors = extent_at(problem->k, block);
    for (int k = a.columns - 1; k >= 0; k--) {
        const scalar weight = k < reflectors ? tau[k] : 0;
        reflect(a, k, weight, a, k + 1);
        for (int i = 0; i < a.rows; i++)
            *entry(a, i, k) = i == k ? 1 - weight : i < k || weight == 0 ? 0 : -weight * *entry(a, i, k);
    }
}

shoal_status TYPED(orgqr_host)(const routine_call *call, const orgqr_problem *problem,
                               const size_rules *rules) {
    const double operations = (2.0 * problem->k.bound + 1) * problem->m.bound * problem->n.bound;
    return shoal_host_run_valid(
        call, rules, &(const host_work){form_q_of_block, problem, problem->batch.count, operations, 0});
}

/* c = Q c or Q^H c. Conjugated vectors stand for the conjugate of Q, so they conjugate tau as well. */
static void apply_q(matrix_view vectors, const scalar *tau, bool is_adjoint, matrix_view c) {
    for (int step = 0; step < vectors.columns; step++) {
        const int k = is_adjoint ? step : vectors.columns - 1 - step;
        reflect(vectors, k, conjugate_if(is_adjoint != vectors.conjugated, tau[k]), c, 0);
    }
}

/* On the right, C Q is the transpose of conj(Q)^H C^T. */
static void apply_q_to_block(const void *context, int64_t block, void *scratch) {
    (void)scratch;
    const ormqr_problem *problem = context;
    const bool is_left = problem->side == SHOAL_LEFT, is_adjoint = problem->trans != SHOAL_NO_TRANS;
    const matrix_view c = matrix_at(problem->c, block, SHOAL_NO_TRANS, extent_at(problem->m, block),
                                    extent_at(problem->n, block));
    const matrix_view vectors = matrix_at(problem->a, block, SHOAL_NO_TRANS, is_left ? c.rows : c.columns,
                                          extent_at(problem->k, block));
    const scalar *tau = block_start(problem->tau, block, sizeof(scalar));
    if (is_left)
        apply_q(vectors, tau, is_adjoint, c);
    else
        apply_q(conjugated(vectors), tau, !is_adjoint, transposed(c));
}

shoal_status TYPED(ormqr_host)(const routine_call *call, const ormqr_problem *problem,
                               const size_rules *rules) {
    const double operations = 4.0 * problem->m.bound * problem->n.bound * problem->k.bound;
    return shoal_host_run_valid(
        call, rules, &(const host_work){apply_q_to_block, problem, problem->batch.count, operations, 0});
}

static bool is_all_zeros(matrix_view a) {
    for (int j = 0; j < a.columns; j++)
        for (int i = 0; i < a.rows; i++)
            if (*entry(a, i, j) != 0)
                return false;
    return true;
}

/* Solves with the tall matrix Q R that `factors` holds, or with its conjugate transpose. Returns info. */
static int solve(matrix_view factors, const scalar *tau, bool is_adjoint, matrix_view b) {
    matrix_view r = factors;
    r.rows = r.columns;
    for (int k = 0; k < r.rows; k++)
        if (*entry(r, k, k) == 0)
            return k + 1;
    if (!is_adjoint)
        apply_q(factors, tau, true, b);
    const matrix_view triangle = is_adjoint ? conjugated(transposed(r)) : r;
    for (int j = 0; j < b.columns; j++)
        TYPED(substitute_host)(triangle, is_adjoint, SHOAL_NON_UNIT, column_of(b, j));
    if (is_adjoint) {
        zero_rows_from(b, r.rows);
        apply_q(factors, tau, false, b);
    }
    return 0;
}

/* The scratch holds tau. Factoring the transpose of a wide A in place leaves LAPACK's LQ factors there, and
 * their conjugates are the QR factors of A^H. */
static void factor_and_solve_block(const void *context, int64_t block, void *scratch) {
    const gels_problem *problem = context;
    const matrix_view a = matrix_at(problem->a, block, SHOAL_NO_TRANS, extent_at(problem->m, block),
                                    extent_at(problem->n, block));
    const bool is_wide = a.rows < a.columns;
    const matrix_view tall = is_wide ? transposed(a) : a;
    const matrix_view b =
        matrix_at(problem->b, block, SHOAL_NO_TRANS, tall.rows, extent_at(problem->nrhs, block));
    int info = 0;
    if (is_all_zeros(a)) {
        zero_rows_from(b, 0);
    } else {
        factor(tall, scratch);
        info = solve(is_wide ? conjugated(tall) : tall, scratch,
                     is_wide == (problem->trans == SHOAL_NO_TRANS), b);
    }
    if (problem->info)
        problem->info[block] = info;
}

shoal_status TYPED(gels_host)(const routine_call *call, const gels_problem *problem,
                              const size_rules *rules) {
    const double m = problem->m.bound, n = problem->n.bound, reflectors = fmin(m, n);
    return shoal_host_run_valid(call, rules,
                                &(const host_work){factor_and_solve_block, problem, problem->batch.count,
                                                   2 * m * n * (reflectors + 2.0 * problem->nrhs.bound),
                                                   (size_t)reflectors * sizeof(scalar)});
}
