/* gels on the host. It copies its block first, so that the careful path can still read it. */
#include "geqrf/gels_review.h"
#include "geqrf/geqrf.h"
#include "geqrf/reflectors_host.h"
#include "trsv/substitute_host.h"

extern const lane_kernel EACH_LEVEL_OF(gels_lanes);

/* Solves with the tall matrix Q R that `factors` holds, or with its conjugate transpose. */
static void solve(const host_tools *tools, matrix_view factors, const scalar *tau, bool is_adjoint,
                  matrix_view b) {
    const matrix_view r = part_of(factors, 0, 0, factors.columns, factors.columns);
    if (!is_adjoint)
        TYPED(apply_q_host)(tools, factors, tau, true, b);
    substitute(tools, is_adjoint ? conjugated(transposed(r)) : r, is_adjoint, SHOAL_NON_UNIT,
               part_of(b, 0, 0, r.rows, b.columns));
    if (is_adjoint) {
        scale_matrix(0, corner_from(b, r.rows, 0));
        TYPED(apply_q_host)(tools, factors, tau, false, b);
    }
}

/* The scratch begins with the copy and tau. Factoring the transpose of a wide A in place leaves LAPACK's LQ
 * factors there, and their conjugates are the QR factors of A^H. */
static void factor_and_solve_block(const void *context, int64_t block, const host_tools *tools) {
    const gels_problem *problem = context;
    const matrix_view a = matrix_at(problem->a, block, SHOAL_NO_TRANS, extent_at(problem->m, block),
                                    extent_at(problem->n, block)),
                      copy = packed_matrix(tools->scratch, a.rows, a.columns);
    const bool is_wide = a.rows < a.columns;
    const matrix_view tall = is_wide ? transposed(a) : a;
    doubted_fit fit = {
        .tall = is_wide ? transposed(copy) : copy,
        .b = matrix_at(problem->b, block, SHOAL_NO_TRANS, tall.rows, extent_at(problem->nrhs, block)),
        .info = problem->info ? problem->info + block : NULL,
        .is_wide = is_wide,
        .is_overdetermined = is_wide != (problem->trans == SHOAL_NO_TRANS)};
    if (fit.info)
        *fit.info = 0;
    if (tall.columns == 0) {
        scale_matrix(0, fit.b);
        return;
    }
    for (int j = 0; j < a.columns; j++)
        memcpy(entry(copy, 0, j), entry(a, 0, j), (size_t)a.rows * sizeof(scalar));
    scalar *tau = entry(copy, 0, a.columns);
    host_tools rest = *tools;
    rest.scratch = tau + tall.columns;
    TYPED(factor_qr_host)(&rest, tall, tau);
    if (gels_is_doubtful(alone, &fit, tall, summarise_triangle(alone, tall), has_light_row(alone, fit.tall),
                         rest.scratch)) {
        fit.first_zero = first_zero_on_diagonal(tall);
        solve_gels_with_care(alone, &fit, rest.scratch);
    } else {
        solve(&rest, is_wide ? conjugated(tall) : tall, tau, !fit.is_overdetermined, fit.b);
    }
}

shoal_status TYPED(gels_host)(const routine_call *call, const gels_problem *problem,
                              const size_rules *rules) {
    const int64_t batch = problem->batch.count;
    const size_t m = largest_valid(problem->m, batch), n = largest_valid(problem->n, batch),
                 nrhs = largest_valid(problem->nrhs, batch);
    const size_t k = m < n ? m : n, rows = m + n - k;
    const size_t fast = apply_q_bytes(nrhs > 1 ? k : (size_t)run_length((int)k), rows, k > nrhs ? k : nrhs),
                 careful = careful_gels_bytes((int)rows, (int)k);
    return shoal_host_run_routine(
        call, rules,
        &(const host_routine){factor_and_solve_block,
                              {ADDRESSES_OF(gels_lanes)},
                              problem,
                              batch,
                              2 * (double)(m * n) * (double)(k + 2 * nrhs),
                              (m * n + k) * sizeof(scalar) + (fast > careful ? fast : careful)});
}
