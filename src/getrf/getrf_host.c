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

/* The reciprocal of a subnormal pivot could overflow. */
static void divide_by_pivot(scalar *entries, scalar pivot, int count) {
    const bool can_invert = magnitude(pivot) >= REAL_MIN;
    const scalar inverse = can_invert ? 1 / pivot : 0;
    for (int i = 0; i < count; i++)
        entries[i] = can_invert ? entries[i] * inverse : entries[i] / pivot;
}

static void subtract_multiple(scalar *restrict target, const scalar *source, scalar multiple, int count) {
    for (int i = 0; i < count; i++)
        target[i] -= source[i] * multiple;
}

/* Right-looking elimination. Returns info. */
static int factor(matrix_view a, int *pivots) {
    int info = 0;
    for (int k = 0; k < a.rows && k < a.columns; k++) {
        scalar *column = entry(a, 0, k);
        if (pivots) {
            const int pivot_row = first_largest(column, k, a.rows);
            pivots[k] = pivot_row + 1;
            for (int j = 0; pivot_row != k && j < a.columns; j++)
                swap_scalars(entry(a, k, j), entry(a, pivot_row, j));
        }
        const int below = a.rows - k - 1;
        if (column[k] != 0)
            divide_by_pivot(column + k + 1, column[k], below);
        else if (info == 0)
            info = k + 1;
        for (int j = k + 1; j < a.columns; j++)
            subtract_multiple(entry(a, k + 1, j), column + k + 1, *entry(a, k, j), below);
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

shoal_status TYPED(getrf_host)(const routine_call *call, const getrf_problem *problem,
                               const size_rules *rules) {
    const double m = problem->m.bound, n = problem->n.bound;
    return shoal_host_run_valid(
        call, rules, &(const host_work){factor_block, problem, problem->batch.count, m * n * fmin(m, n), 0});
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

shoal_status TYPED(getrs_host)(const routine_call *call, const getrs_problem *problem,
                               const size_rules *rules) {
    const double n = problem->n.bound;
    return shoal_host_run_valid(
        call, rules,
        &(const host_work){solve_block, problem, problem->batch.count, n * n * problem->nrhs.bound, 0});
}

/* The scratch holds the pivots of a call that keeps none. */
static void factor_and_solve_block(const void *context, int64_t block, void *scratch) {
    const gesv_problem *problem = context;
    const int n = extent_at(problem->n, block);
    const matrix_view a = matrix_at(problem->a, block, SHOAL_NO_TRANS, n, n);
    const matrix_view b = matrix_at(problem->b, block, SHOAL_NO_TRANS, n, extent_at(problem->nrhs, block));
    int *pivots = problem->pivots.base ? pivots_at(problem->pivots, block) : scratch;
    const int info = factor(a, pivots);
    for (int j = 0; info == 0 && j < b.columns; j++)
        solve(a, false, pivots, column_of(b, j));
    if (problem->info)
        problem->info[block] = info;
}

shoal_status TYPED(gesv_host)(const routine_call *call, const gesv_problem *problem,
                              const size_rules *rules) {
    const int64_t batch = problem->batch.count;
    const double n = problem->n.bound;
    const size_t scratch_bytes = problem->pivots.base ? 0 : largest_valid(problem->n, batch) * sizeof(int);
    return shoal_host_run_valid(call, rules,
                                &(const host_work){factor_and_solve_block, problem, batch,
                                                   n * n * (n + problem->nrhs.bound), scratch_bytes});
}

/* Solves X P L U = I from the right, as LAPACK does, which makes X A - I small. */
static void invert_factors(matrix_view factors, const int *pivots, matrix_view x) {
    const int n = factors.rows;
    for (int j = 0; j < n; j++) {
        scalar *column = entry(x, 0, j);
        for (int i = 0; i < n; i++)
            column[i] = i == j ? 1 : 0;
        for (int k = 0; k < j; k++)
            subtract_multiple(column, entry(x, 0, k), *entry(factors, k, j), k + 1);
        divide_by_pivot(column, *entry(factors, j, j), j + 1);
    }
    for (int j = n - 1; j >= 0; j--)
        for (int k = j + 1; k < n; k++)
            subtract_multiple(entry(x, 0, j), entry(x, 0, k), *entry(factors, k, j), n);
    for (int j = n - 1; j >= 0; j--)
        for (int i = 0; pivots[j] - 1 != j && i < n; i++)
            swap_scalars(entry(x, i, j), entry(x, i, pivots[j] - 1));
}

/* It factors a copy in the scratch, so that nothing is written before the block is known to be regular. */
static void invert_block(const void *context, int64_t block, void *scratch) {
    const geinv_problem *problem = context;
    const int n = extent_at(problem->n, block);
    int info = 0;
    if (n > 0) {
        const matrix_view a = matrix_at(problem->a, block, SHOAL_NO_TRANS, n, n);
        const matrix_view factors = {scratch, n, n, 1, n, false};
        int *pivots = (void *)entry(factors, 0, n);
        for (int j = 0; j < n; j++)
            memcpy(entry(factors, 0, j), entry(a, 0, j), (size_t)n * sizeof(scalar));
        info = factor(factors, pivots);
        if (info == 0)
            invert_factors(factors, pivots, matrix_at(problem->inverse, block, SHOAL_NO_TRANS, n, n));
    }
    if (problem->info)
        problem->info[block] = info;
}

shoal_status TYPED(geinv_host)(const routine_call *call, const geinv_problem *problem,
                               const size_rules *rules) {
    const size_t n = largest_valid(problem->n, problem->batch.count);
    return shoal_host_run_valid(call, rules,
                                &(const host_work){invert_block, problem, problem->batch.count,
                                                   2 * pow((double)n, 3),
                                                   n * (n * sizeof(scalar) + sizeof(int))});
}
