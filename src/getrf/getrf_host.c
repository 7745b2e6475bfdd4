#include "core/queue.h"
#include "getrf/getrf.h"
#include "getrf/lu_host.h"
#include "trsv/substitute_host.h"

extern const lane_kernel EACH_LEVEL_OF(getrf_lanes), EACH_LEVEL_OF(getrs_lanes);

/* The reciprocal of a subnormal pivot could overflow. */
static void divide_by_pivot(const host_tools *tools, scalar *entries, scalar pivot, int count) {
    if (magnitude(pivot) >= REAL_MIN)
        kernels_of(tools)->scale(entries, count, 1 / pivot);
    else
        for (int i = 0; i < count; i++)
            entries[i] /= pivot;
}

/* Applies the interchanges of steps `first` to `end` - 1 to contiguous columns, four at a time. */
static void swap_rows(matrix_view a, const int *pivots, int first, int end) {
    int j = 0;
    for (; pivots && j + 4 <= a.columns; j += 4) {
        scalar *column = entry(a, 0, j);
        for (int k = first; k < end; k++) {
            const int row = pivots[k] - 1;
            for (int c = 0; c < 4; c++)
                swap_scalars(column + c * a.column_step + k, column + c * a.column_step + row);
        }
    }
    for (; pivots && j < a.columns; j++)
        for (int k = first; k < end; k++)
            swap_scalars(entry(a, 0, j) + k, entry(a, 0, j) + pivots[k] - 1);
}

/* Left-looking elimination of a few columns, and at least as many rows. Returns info. */
static int factor_panel(const host_tools *tools, matrix_view a, int *pivots) {
    const host_kernels *kernels = kernels_of(tools);
    int info = 0;
    for (int k = 0; k < a.columns; k++) {
        scalar *column = entry(a, 0, k);
        if (k > 0) {
            const matrix_view triangle = part_of(a, 0, 0, k, k), left = part_of(a, k, 0, a.rows - k, k);
            kernels->substitute_vector(&triangle, true, SHOAL_UNIT, column, 0);
            kernels->multiply_vector(-1, &left, column, 1, column + k, 0);
        }
        if (pivots) {
            const int pivot_row = k + kernels->first_largest(column + k, a.rows - k);
            pivots[k] = pivot_row + 1;
            for (int j = 0; j < a.columns; j++)
                swap_scalars(entry(a, k, j), entry(a, pivot_row, j));
        }
        if (column[k] != 0)
            divide_by_pivot(tools, column + k + 1, column[k], a.rows - k - 1);
        else if (info == 0)
            info = k + 1;
    }
    return info;
}

/* Halved around interchanges, a substitution and a product, down to panels. */
int TYPED(factor_lu_host)(const host_tools *tools, matrix_view a, int *pivots) {
    const int steps = smaller(a.rows, a.columns);
    if (steps == 0 || (steps == a.columns && steps <= SHORT_TRIANGLE))
        return steps == 0 ? 0 : factor_panel(tools, a, pivots);
    const int half = steps < a.columns ? steps : first_half(steps);
    const matrix_view left = part_of(a, 0, 0, a.rows, half), right = corner_from(a, 0, half),
                      top = part_of(right, 0, 0, half, right.columns);
    const int early_info = TYPED(factor_lu_host)(tools, left, pivots);
    swap_rows(right, pivots, 0, half);
    substitute(tools, part_of(a, 0, 0, half, half), true, SHOAL_UNIT, top);
    if (half == steps)
        return early_info;
    multiply(tools, -1, corner_from(left, half, 0), top, 1, corner_from(a, half, half));
    const int late_info =
        TYPED(factor_lu_host)(tools, corner_from(a, half, half), pivots ? pivots + half : NULL);
    for (int k = half; pivots && k < steps; k++)
        pivots[k] += half;
    swap_rows(left, pivots, half, steps);
    return early_info ? early_info : late_info ? half + late_info : 0;
}

static void factor_block(const void *context, int64_t block, const host_tools *tools) {
    const getrf_problem *problem = context;
    const matrix_view a = matrix_at(problem->a, block, SHOAL_NO_TRANS, extent_at(problem->m, block),
                                    extent_at(problem->n, block));
    const int info = TYPED(factor_lu_host)(tools, a, pivots_at(problem->pivots, block));
    if (problem->info)
        problem->info[block] = info;
}

shoal_status TYPED(getrf_host)(const routine_call *call, const getrf_problem *problem,
                               const size_rules *rules) {
    const int64_t batch = problem->batch.count;
    const size_t m = largest_valid(problem->m, batch), n = largest_valid(problem->n, batch);
    return shoal_host_run_routine(call, rules,
                                  &(const host_routine){factor_block,
                                                        {ADDRESSES_OF(getrf_lanes)},
                                                        problem,
                                                        batch,
                                                        (double)(m * n) * (double)(m < n ? m : n),
                                                        0});
}

void TYPED(solve_lu_host)(const host_tools *tools, matrix_view factors, bool is_transposed, const int *pivots,
                          matrix_view x, intptr_t ahead) {
    if (!is_transposed)
        swap_rows(x, pivots, 0, x.rows);
    for (int pass = 0; pass < 2; pass++) {
        const bool forwards = pass == 0;
        const shoal_diag diag = forwards == is_transposed ? SHOAL_NON_UNIT : SHOAL_UNIT;
        if (x.columns == 1)
            kernels_of(tools)->substitute_vector(&factors, forwards, diag, x.data, ahead);
        else
            substitute(tools, factors, forwards, diag, x);
    }
    for (int j = 0; pivots && is_transposed && j < x.columns; j++)
        for (int k = x.rows - 1; k >= 0; k--)
            swap_scalars(entry(x, k, j), entry(x, pivots[k] - 1, j));
}

static void solve_block(const void *context, int64_t block, const host_tools *tools) {
    const getrs_problem *problem = context;
    const int n = extent_at(problem->n, block);
    const matrix_view b = matrix_at(problem->b, block, SHOAL_NO_TRANS, n, extent_at(problem->nrhs, block));
    const int *pivots = pivots_at(problem->pivots, block);
    const bad_block bad =
        first_bad_pivot(problem->report.routine, problem->report.first_block + block, pivots, pivots ? n : 0);
    if (!bad.is_set) {
        TYPED(solve_lu_host)
        (tools, matrix_at(problem->a, block, problem->trans, n, n), problem->trans != SHOAL_NO_TRANS, pivots,
         b,
         distance_to_coming(problem->a.starts, block, problem->batch.count, (size_t)n * n, sizeof(scalar)));
        return;
    }
    shoal_host_report(problem->report.slot, bad);
    for (int j = 0; j < b.columns; j++)
        for (int i = 0; i < n; i++)
            *entry(b, i, j) = NAN;
}

shoal_status TYPED(getrs_host)(const routine_call *call, const getrs_problem *problem,
                               const size_rules *rules) {
    const int64_t batch = problem->batch.count;
    const size_t n = largest_valid(problem->n, batch), nrhs = largest_valid(problem->nrhs, batch);
    getrs_problem reporting = *problem;
    reporting.report = (pivot_report){call->routine, &call->queue->unreported, call->first_block};
    return shoal_host_run_routine(
        call, rules,
        &(const host_routine){
            solve_block, {ADDRESSES_OF(getrs_lanes)}, &reporting, batch, (double)(n * n) * (double)nrhs, 0});
}
