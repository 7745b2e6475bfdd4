/* The host solves every system by sequential elimination: the reduction methods only buy parallelism within a
 * system, which threads that each have their own systems do not need. */
#include "host/groups.h"
#include "lines/line_lanes.h"
#include "tridiag/host_system.h"
#include "tridiag/tridiag.h"

extern const lane_kernel EACH_LEVEL_OF(gtsv_lanes);

/* Then a constant vector solves A x = 0. Rounding seldom leaves elimination an exact zero pivot to show it.
 */
static bool rows_sum_to_zero(host_system system, bool is_periodic) {
    for (int i = 0; i < system.n; i++) {
        const scalar lower = is_periodic || i > 0 ? *element(system.lower, i) : 0;
        const scalar upper = is_periodic || i < system.n - 1 ? *element(system.upper, i) : 0;
        if ((lower + upper) + *element(system.diagonal, i) != 0)
            return false;
    }
    return true;
}

static int solve(host_system system, bool is_periodic, bool may_pivot, void *scratch) {
    if (system.n == 0)
        return 0;
    if (may_pivot && (is_periodic || system.n > LONGEST_WITH_LAPACKS_INFO) &&
        rows_sum_to_zero(system, is_periodic))
        return system.n;
    return (is_periodic ? TYPED(solve_periodic_host) : TYPED(solve_plain_host))(system, may_pivot, scratch);
}

static void fill_with_nan(vector_view x, int n) {
    const real parts[2] = {NAN, NAN};
    for (int i = 0; i < n; i++)
        memcpy(element(x, i), parts, sizeof(scalar));
}

static void solve_block(const void *context, int64_t block, const host_tools *tools) {
    const gtsv_problem *problem = context;
    const int n = extent_at(problem->n, block);
    const host_system system = {n, vector_at(problem->lower, block, n),
                                vector_at(problem->diagonal, block, n), vector_at(problem->upper, block, n),
                                vector_at(problem->x, block, n)};
    const int info = solve(system, problem->is_periodic, method_may_pivot(problem->method), tools->scratch);
    if (info != 0)
        fill_with_nan(system.x, n);
    if (problem->info)
        problem->info[block] = info;
}

/* Rings that are dominant by rows go through the lanes of the pentadiagonal solver, and others one by one. */
typedef struct {
    line_problem lines; /* first, since that is what the lanes take */
    const gtsv_problem *systems;
} ring_batch;

static void solve_ring(const void *context, int64_t block, const host_tools *tools) {
    solve_block(((const ring_batch *)context)->systems, block, tools);
}

static shoal_status solve_rings(const routine_call *call, const ring_batch *rings, const size_rules *rules) {
    const gtsv_problem *problem = rings->systems;
    const size_t entries = largest_valid(problem->n, problem->batch.count) * PERIODIC_SCRATCH_WIDTH;
    return shoal_host_run_routine(call, rules,
                                  &(const host_routine){solve_ring,
                                                        {ADDRESSES_OF(gpsv_lanes)},
                                                        rings,
                                                        problem->batch.count,
                                                        10 * (double)entries,
                                                        entries * sizeof(scalar)});
}

shoal_status TYPED(gtsv_host)(const routine_call *call, const gtsv_problem *problem,
                              const size_rules *rules) {
    const line_problem lines = {.is_periodic = problem->is_periodic,
                                .n = problem->n,
                                .lower = problem->lower,
                                .diagonal = problem->diagonal,
                                .upper = problem->upper,
                                .x = problem->x,
                                .info = problem->info,
                                .batch = problem->batch};
    bool is_done = false;
    const shoal_status status =
        problem->n.bound > 0 ? TYPED(try_with_one_matrix)(call, &lines, &is_done) : SHOAL_SUCCESS;
    if (status || is_done)
        return status;
    if (problem->is_periodic && problem->n.bound > 0)
        return solve_rings(call, &(const ring_batch){lines, problem}, rules);
    const int64_t batch = problem->batch.count;
    const size_t scratch_entries = largest_valid(problem->n, batch) * PLAIN_SCRATCH_WIDTH;
    return shoal_host_run_routine(call, rules,
                                  &(const host_routine){solve_block,
                                                        {ADDRESSES_OF(gtsv_lanes)},
                                                        problem,
                                                        batch,
                                                        10 * (double)scratch_entries,
                                                        scratch_entries * sizeof(scalar)});
}
