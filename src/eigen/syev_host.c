/* syev and sygv on the host, a block at a time: reflectors reduce a copy to a real tridiagonal matrix, and
 * the QR iteration diagonalises that. */
#include "eigen/eigen.h"
#include "eigen/qr_iteration_host.h"
#include "geqrf/reflectors_host.h"
#include "potrf/potrf.h"
#include "trsv/substitute_host.h"

#include <limits.h>

extern const lane_kernel EACH_LEVEL_OF(syev_lanes);

typedef struct {
    matrix_view a, factor, update;
    scalar *tau;
    int *row_exponents;
    two_diagonals tridiagonal;
} workspace;

static workspace take_workspace(scratch_cursor *cursor, const syev_problem *problem, int n) {
    const bool has_vectors = problem->job == SHOAL_VECTORS;
    const size_t count = (size_t)n;
    (void)take_bytes(cursor, has_vectors ? apply_q_bytes(count, count, count) : 0, 1);
    workspace work;
    work.a = take_matrix(cursor, n, n);
    work.factor = take_matrix(cursor, n, problem->is_generalised ? n : 0);
    work.update = take_matrix(cursor, n, 3);
    work.tau = take_bytes(cursor, count, sizeof(scalar));
    work.row_exponents = take_bytes(cursor, count, sizeof(int));
    work.tridiagonal = TYPED(take_two_diagonals_host)(cursor, n, has_vectors);
    return work;
}

static matrix_view lower_at(const syev_problem *problem, matrix_operand operand, int64_t block) {
    const int n = extent_at(problem->n, block);
    return matrix_at(operand, block, problem->uplo == SHOAL_LOWER ? SHOAL_NO_TRANS : SHOAL_CONJ_TRANS, n, n);
}

/* potrf's info, which is where the NaN on the diagonal starts. */
static int failed_step(matrix_view factor) {
    for (int j = 0; j < factor.rows; j++)
        if (isnan(real_part(*entry(factor, j, j))))
            return j + 1;
    return 0;
}

/* Replaces A by L^-1 A L^-H over a power of two, which it adds to *exponent. Powers of two first bring L's
 * diagonal near 1 and then A's largest entry, so the substitutions stay in range however its diagonal is
 * graded. */
static void reduce_to_standard(const host_tools *tools, const workspace *work, matrix_view lower,
                               int *exponent) {
    const matrix_view a = work->a, factor = work->factor;
    int *rows = work->row_exponents, largest = INT_MIN;
    for (int i = 0; i < a.rows; i++) {
        rows[i] = ilogb(real_part(*entry(lower, i, i)));
        const real scale = scalbn((real)1, -rows[i]);
        for (int j = 0; j <= i; j++) {
            *entry(factor, i, j) = value_at(lower, i, j) * scale;
            if (*entry(a, i, j) != 0 && is_finite(*entry(a, i, j)))
                largest = larger(largest, ilogb(larger_part(*entry(a, i, j))) - rows[i] - rows[j]);
        }
    }
    if (largest == INT_MIN)
        return;
    for (int j = 0; j < a.rows; j++)
        for (int i = j; i < a.rows; i++)
            TYPED(scale_by_power_host)(entry(a, i, j), 1, -largest - rows[i] - rows[j]);
    *exponent += largest;
    copy_hermitian(a, a);
    substitute(tools, factor, true, SHOAL_NON_UNIT, a);
    substitute(tools, conjugated(factor), true, SHOAL_NON_UNIT, transposed(a));
    copy_hermitian(a, a);
}

/* A = H^H A H for the reflector H = I - tau v v^H, as A - v w^H - w v^H. Both triangles are kept, so that
 * general products serve. */
static void reflect_both_sides(const host_tools *tools, matrix_view a, const scalar *tail, scalar tau,
                               scalar *room) {
    const int n = a.rows;
    const matrix_view vwv = packed_matrix(room, n, 3);
    scalar *v = entry(vwv, 0, 0), *w = entry(vwv, 0, 1), *v_again = entry(vwv, 0, 2), along = 0;
    v[0] = 1;
    memcpy(v + 1, tail, (size_t)(n - 1) * sizeof(scalar));
    kernels_of(tools)->multiply_vector(tau, &a, v, 0, w, 0);
    for (int i = 0; i < n; i++)
        along += conjugate_if(true, w[i]) * v[i];
    const real correction = real_part(tau * along) / 2;
    for (int i = 0; i < n; i++)
        w[i] -= correction * v[i], v_again[i] = v[i];
    multiply(tools, -1, part_of(vwv, 0, 0, n, 2), adjoint(part_of(vwv, 0, 1, n, 2)), 1, a);
}

/* Leaves reflector k in column k, from row k + 1 on. */
static void tridiagonalise(const host_tools *tools, const workspace *work) {
    const matrix_view a = work->a;
    for (int k = 0; k + 1 < a.rows; k++) {
        scalar *below = entry(a, k + 1, k);
        work->tau[k] = TYPED(make_reflector_host)(tools, (vector_view){below, 1}, a.rows - k - 1);
        work->tridiagonal.beside[k] = real_part(*below);
        if (work->tau[k] != 0)
            reflect_both_sides(tools, corner_from(a, k + 1, k + 1), below + 1, work->tau[k],
                               work->update.data);
    }
    for (int k = 0; k < a.rows; k++)
        work->tridiagonal.diagonal[k] = real_part(*entry(a, k, k));
}

/* Returns info, and writes nothing unless that is 0. */
static int decompose(const host_tools *tools, const syev_problem *problem, int64_t block, real *values,
                     matrix_view vectors) {
    const int n = vectors.rows;
    const workspace work = take_workspace(&(scratch_cursor){tools->scratch, 0}, problem, n);
    const matrix_view factor = lower_at(problem, problem->b, block);
    int exponent = 0;
    copy_hermitian(work.a, lower_at(problem, problem->a, block));
    if (problem->is_generalised) {
        if (failed_step(factor))
            return n + failed_step(factor);
        reduce_to_standard(tools, &work, factor, &exponent);
    }
    if (!TYPED(normalise_host)(work.a, &exponent))
        return NO_DECOMPOSITION;
    tridiagonalise(tools, &work);
    if (!TYPED(diagonalise_tridiagonal_host)(tools, &work.tridiagonal))
        return NO_DECOMPOSITION;
    for (int j = 0; j < n; j++)
        values[j] = scalbn(ranked_value(&work.tridiagonal, j), exponent);
    if (problem->job == SHOAL_VALUES)
        return 0;
    TYPED(copy_ranked_vectors_host)(&work.tridiagonal, LEFT, vectors);
    TYPED(apply_q_host)
    (tools, part_of(work.a, 1, 0, n - 1, n - 1), work.tau, false, corner_from(vectors, 1, 0));
    if (problem->is_generalised)
        substitute(tools, adjoint(factor), false, SHOAL_NON_UNIT, vectors);
    return 0;
}

static void decompose_block(const void *context, int64_t block, const host_tools *tools) {
    const syev_problem *problem = context;
    const int n = extent_at(problem->n, block);
    real *values = block_start(problem->w, block, sizeof(real));
    const matrix_view vectors = matrix_at(problem->a, block, SHOAL_NO_TRANS, n, n);
    const int info = decompose(tools, problem, block, values, vectors);
    if (problem->info)
        problem->info[block] = info;
    if (info == 0)
        return;
    fill_with_nan(values, n);
    if (problem->job == SHOAL_VECTORS)
        fill_matrix(vectors, NAN);
}

static shoal_status factor_b(const routine_call *call, const void *context, const size_rules *rules) {
    const syev_problem *problem = context;
    return TYPED(poschur_host)(
        call,
        &(const poschur_problem){problem->uplo, problem->n, problem->n, problem->b, NULL, problem->batch},
        rules);
}

shoal_status TYPED(syev_host)(const routine_call *call, const syev_problem *problem,
                              const size_rules *rules) {
    const size_t n = largest_valid(problem->n, problem->batch.count);
    scratch_cursor needed = {NULL, 0};
    (void)take_workspace(&needed, problem, (int)n);
    const first_pass factoring = {factor_b, problem, rules};
    return shoal_host_run_routine_after(call, problem->is_generalised ? &factoring : NULL, rules,
                                        &(const host_routine){decompose_block,
                                                              {ADDRESSES_OF(syev_lanes)},
                                                              problem,
                                                              problem->batch.count,
                                                              (double)(n * n) * (double)(4 * n + 100),
                                                              needed.used});
}
