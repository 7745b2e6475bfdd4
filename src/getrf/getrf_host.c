#include "core/host_loop.h"
#include "getrf/getrf.h"
#include "trsv/substitute_host.h"

static int first_largest(const scalar *column, int from, int rows) {
    int best = from;
    for (int i = from + 1; i < rows; i++)
        if (magnitude(column[i]) > magnitude(column[best]))
            best = i;
    return best;
}

static void divide_below_pivot(scalar *column, int k, int rows) {
    const scalar pivot = column[k];
    const bool can_invert = magnitude(pivot) >= REAL_MIN;
    const scalar inverse = can_invert ? 1 / pivot : 0;
    for (int i = k + 1; i < rows; i++)
        column[i] = can_invert ? column[i] * inverse : column[i] / pivot;
}

/* Right-looking elimination. Returns info. */
static int factor(matrix_view a, int *pivots) {
    int info = 0;
    for (int k = 0; k < a.rows && k < a.columns; k++) {
        scalar *multipliers = entry(a, 0, k);
        if (pivots) {
            const int pivot_row = first_largest(multipliers, k, a.rows);
            pivots[k] = pivot_row + 1;
            for (int j = 0; pivot_row != k && j < a.columns; j++)
                swap_scalars(entry(a, k, j), entry(a, pivot_row, j));
        }
        if (multipliers[k] != 0)
            divide_below_pivot(multipliers, k, a.rows);
        else if (info == 0)
            info = k + 1;
        for (int j = k + 1; j < a.columns; j++) {
            scalar *restrict column = entry(a, 0, j);
            const scalar upper = column[k];
            for (int i = k + 1; i < a.rows; i++)
                column[i] -= multipliers[i] * upper;
        }
    }
    return info;
}

static void factor_block(const void *context, int64_t block, void *scratch) {
    (void)scratch;
    const getrf_problem *problem = context;
    const matrix_view a = matrix_at(problem->a, block, SHOAL_NO_TRANS, extent_at(problem->m, block),
                                    extent_at(problem->n, block));
    const int info = factor(a, pivots_at(problem->pivots, block));
    if (problem->info)
        problem->info[block] = info;
}

shoal_status TYPED(getrf_host)(const routine_call *call, const getrf_problem *problem) {
    const double m = problem->m.bound, n = problem->n.bound;
    return shoal_host_run(
        call, &(const host_work){factor_block, problem, problem->batch.count, m * n * fmin(m, n), 0});
}

static bool pivots_are_valid(const int *pivots, int n) {
    for (int k = 0; pivots && k < n; k++)
        if (pivots[k] < 1 || pivots[k] > n)
            return false;
    return true;
}

/* `factors` is op(A): transposed, its lower triangle is the one with a stored diagonal. */
static void solve(matrix_view factors, bool is_transposed, const int *pivots, vector_view x) {
    const int n = factors.rows;
    for (int k = 0; pivots && !is_transposed && k < n; k++)
        swap_scalars(element(x, k), element(x, pivots[k] - 1));
    TYPED(substitute_host)(factors, true, is_transposed ? SHOAL_NON_UNIT : SHOAL_UNIT, x);
    TYPED(substitute_host)(factors, false, is_transposed ? SHOAL_UNIT : SHOAL_NON_UNIT, x);
    for (int k = n - 1; pivots && is_transposed && k >= 0; k--)
        swap_scalars(element(x, k), element(x, pivots[k] - 1));
}

static void solve_block(const void *context, int64_t block, void *scratch) {
    (void)scratch;
    const getrs_problem *problem = context;
    const int n = extent_at(problem->n, block);
    const matrix_view factors = matrix_at(problem->a, block, problem->trans, n, n);
    const matrix_view b = matrix_at(problem->b, block, SHOAL_NO_TRANS, n, extent_at(problem->nrhs, block));
    const int *pivots = pivots_at(problem->pivots, block);
    const bool solvable = pivots_are_valid(pivots, n);
    for (int j = 0; j < b.columns; j++) {
        if (solvable)
            solve(factors, problem->trans != SHOAL_NO_TRANS, pivots, column_of(b, j));
        for (int i = 0; !solvable && i < n; i++)
            *entry(b, i, j) = NAN;
    }
}

shoal_status TYPED(getrs_host)(const routine_call *call, const getrs_problem *problem) {
    const double n = problem->n.bound;
    return shoal_host_run(
        call, &(const host_work){solve_block, problem, problem->batch.count, n * n * problem->nrhs.bound, 0});
}
