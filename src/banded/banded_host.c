/* The band routines on the host, a block at a time. */
#include "banded/band_block.h"
#include "core/queue.h"
#include "host/loop.h"

static void factor_block(const void *context, int64_t block, void *scratch) {
    (void)scratch;
    const band_problem *problem = context;
    const int info = factor_band(alone, band_of(problem, block), pivots_at(problem->pivots, block));
    if (problem->info)
        problem->info[block] = info;
}

static void substitute_block(const void *context, int64_t block, void *scratch) {
    (void)scratch;
    const band_problem *problem = context;
    const band_view factors = band_of(problem, block);
    const matrix_view b = right_sides_of(problem, block);
    const int bad = first_bad_band_pivot(alone, problem, block, factors);
    if (bad < b.rows) {
        shoal_host_report(problem->report.slot, judge_pivot(problem, block, factors, bad));
        fill_matrix(b, scalar_of(NAN, NAN));
    }
    for (int j = 0; bad == b.rows && j < b.columns; j++)
        solve_band_column(alone, problem, block, j);
}

static void solve_block(const void *context, int64_t block, void *scratch) {
    const band_problem *problem = context;
    const band_view band = band_of(problem, block);
    int heaviest = 0, lightest = INT32_MAX;
    for (int i = 0; i < band.a.rows; i++) {
        const int bits = row_size_bits(band, i);
        heaviest = larger(heaviest, bits), lightest = smaller(lightest, bits);
    }
    const int scale = scale_of_rows(band, heaviest, lightest);
    if (scale < 0)
        solve_and_test_block(alone, problem, block, scale == UNEVEN, scratch);
    if (scale != WIDE)
        factor_band(alone, band, pivots_at(problem->pivots, block));
    if (scale >= 0)
        finish_even_block(alone, problem, block, scale);
}

/* Scratch follows the blocks that occur, since one may be long and another wide. */
static size_t scratch_for_gbsv(const band_problem *problem) {
    size_t most = 0;
    for (int64_t block = 0; block < (problem->n.varies ? problem->batch.count : 1); block++) {
        const int n = extent_at(problem->n, block), kl = extent_at(problem->kl, block),
                  ku = extent_at(problem->ku, block);
        const bool is_valid = (unsigned)n <= (unsigned)problem->n.bound &&
                              (unsigned)kl <= (unsigned)problem->kl.bound &&
                              (unsigned)ku <= (unsigned)problem->ku.bound;
        const size_t bytes = is_valid ? careful_band_bytes(n, kl, ku) : 0;
        most = bytes > most ? bytes : most;
    }
    return most;
}

static shoal_status run(const routine_call *call, const band_problem *problem, const size_rules *rules,
                        block_solver solve) {
    const int64_t batch = problem->batch.count;
    const double kl = (double)largest_valid(problem->kl, batch),
                 ku = (double)largest_valid(problem->ku, batch);
    const double columns =
        (double)largest_valid(problem->nrhs, batch) + (solve == substitute_block ? 0 : kl + 1);
    const double operations = (double)largest_valid(problem->n, batch) * (kl + ku + 8) * 2 * columns;
    return shoal_host_run_valid(call, rules,
                                &(const host_work){solve, problem, batch, operations,
                                                   solve == solve_block ? scratch_for_gbsv(problem) : 0});
}

shoal_status TYPED(gbtrf_host)(const routine_call *call, const band_problem *problem,
                               const size_rules *rules) {
    return run(call, problem, rules, factor_block);
}

shoal_status TYPED(gbtrs_host)(const routine_call *call, const band_problem *problem,
                               const size_rules *rules) {
    band_problem reporting = *problem;
    reporting.report = (pivot_report){call->routine, &call->queue->unreported, call->first_block};
    return run(call, &reporting, rules, substitute_block);
}

shoal_status TYPED(gbsv_host)(const routine_call *call, const band_problem *problem,
                              const size_rules *rules) {
    return run(call, problem, rules, solve_block);
}
