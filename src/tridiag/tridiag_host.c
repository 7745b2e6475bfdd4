/* The host solves every system by sequential elimination: the reduction methods only buy parallelism within a
 * system, which threads that each have their own systems do not need. */
#include "core/host_loop.h"
#include "core/host_view.h"
#include "tridiag/tridiag.h"

/* A row of U. Pivoting fills in its second superdiagonal. */
typedef struct {
    scalar diagonal, first, second;
} upper_row;

typedef struct {
    int n;
    vector_view lower, diagonal, upper, x;
} tridiagonal_system;

/* Leaves U in `factor` and the transformed right-hand side in x. Returns the row of a zero pivot, or 0. */
static int eliminate(tridiagonal_system system, bool may_pivot, upper_row *factor) {
    const int last = system.n - 1;
    upper_row row = {*element(system.diagonal, 0), last > 0 ? *element(system.upper, 0) : 0, 0};
    for (int i = 0; i < last; i++) {
        upper_row next = {*element(system.lower, i + 1), *element(system.diagonal, i + 1),
                          i + 1 < last ? *element(system.upper, i + 1) : 0};
        if (may_pivot && magnitude(next.diagonal) > magnitude(row.diagonal)) {
            const upper_row displaced = row;
            row = next;
            next = displaced;
            swap_scalars(element(system.x, i), element(system.x, i + 1));
        }
        if (row.diagonal == 0)
            return i + 1;
        const scalar multiplier = next.diagonal / row.diagonal;
        *element(system.x, i + 1) -= multiplier * *element(system.x, i);
        factor[i] = row;
        row = (upper_row){next.first - multiplier * row.first, next.second - multiplier * row.second, 0};
    }
    factor[last] = row;
    return row.diagonal == 0 ? system.n : 0;
}

/* Returns the row of an unknown that is not finite, or 0. */
static int substitute_back(const upper_row *factor, int n, vector_view x) {
    scalar below = 0, two_below = 0;
    for (int i = n - 1; i >= 0; i--) {
        const scalar solved =
            (*element(x, i) - factor[i].first * below - factor[i].second * two_below) / factor[i].diagonal;
        /* An infinite pivot would pass for an unknown of 0. */
        if (!is_finite(solved) || !is_finite(factor[i].diagonal))
            return i + 1;
        *element(x, i) = solved;
        two_below = below;
        below = solved;
    }
    return 0;
}

static int solve(tridiagonal_system system, bool may_pivot, upper_row *factor) {
    if (system.n == 0)
        return 0;
    int info = eliminate(system, may_pivot, factor);
    if (info == 0)
        info = substitute_back(factor, system.n, system.x);
    for (int i = 0; info != 0 && i < system.n; i++)
        *element(system.x, i) = NAN;
    return info;
}

static void solve_block(const void *context, int64_t block, void *scratch) {
    const gtsv_problem *problem = context;
    const int n = extent_at(problem->n, block);
    const tridiagonal_system system = {n, vector_at(problem->lower, block, n),
                                       vector_at(problem->diagonal, block, n),
                                       vector_at(problem->upper, block, n), vector_at(problem->x, block, n)};
    const int info = solve(system, method_may_pivot(problem->method), scratch);
    if (problem->info)
        problem->info[block] = info;
}

shoal_status TYPED(gtsv_host)(const routine_call *call, const gtsv_problem *problem) {
    const int n = problem->n.bound;
    return shoal_host_run(call, &(const host_work){solve_block, problem, problem->batch.count, 30.0 * n,
                                                   (size_t)n * sizeof(upper_row)});
}
