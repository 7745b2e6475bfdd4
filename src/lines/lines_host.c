/* The line solvers on the host. Substitution is always the vector kernels', even for one line. */
#include "lines/factor_line.h"
#include "lines/line_lanes.h"

#include "core/memory.h"
#include "host/traps.h"

#include <stdlib.h>

static const line_kernels *kernels_for(host_level level) {
    static const line_kernels *const levels[LEVEL_COUNT] = {ADDRESSES_OF(line_kernels)};
    return levels[level];
}

static int width_of(const line_problem *problem) {
    return line_width(sides_of(problem), problem->is_periodic);
}

static double operations_for(const line_problem *problem, size_t n) {
    return 8.0 * (double)n * width_of(problem);
}

static int factor_into(const line_problem *problem, int64_t line, scalar *factors) {
    const line_matrix matrix = matrix_of_line(problem, line, sides_of(problem));
    const factor_label label =
        factor_in_first_form(&matrix, sides_of(problem), problem->is_periodic, WITHOUT_INTERCHANGES,
                             factors_after_label(factors, matrix.n));
    write_label(factors, label);
    return label.info;
}

static void substitute(const line_problem *problem, scalar *factors, int64_t first, int64_t count,
                       const host_tools *tools) {
    const factor_label label = label_of_line(problem, factors, extent_at(problem->n, first));
    if (label.info == 0)
        kernels_for(tools->level)
            ->substitute(&(const shared_lines){problem, factors, label.form, first, count}, tools->scratch);
    for (int64_t line = first; label.info != 0 && line < first + count; line++)
        end_line(problem, line, label.info);
}

static void factor_one(const void *context, int64_t line, void *scratch) {
    (void)scratch;
    const line_problem *problem = context;
    const int info = factor_into(problem, line, block_start(problem->factors, line, sizeof(scalar)));
    if (problem->info)
        problem->info[line] = info;
}

shoal_status TYPED(gptrf_host)(const routine_call *call, const line_problem *problem,
                               const size_rules *rules) {
    const int64_t batch = problem->batch.count;
    const double operations = 8 * operations_for(problem, largest_valid(problem->n, batch));
    return shoal_host_run_valid(call, rules, &(const host_work){factor_one, problem, batch, operations, 0});
}

/* A thread takes this many lines with the same factors at a time. */
enum { SHARE = 512 };

typedef struct {
    const line_problem *problem;
    scalar *factors;
    host_level level;
    int64_t share;
} shared_factors;

static void substitute_share(const void *context, int64_t index, void *scratch) {
    const shared_factors *work = context;
    const int64_t first = index * work->share, left = work->problem->batch.count - first;
    substitute(work->problem, work->factors, first, left < work->share ? left : work->share,
               &(const host_tools){work->level, scratch});
}

static shoal_status substitute_all(const routine_call *call, const line_problem *problem, scalar *factors) {
    const int64_t batch = problem->batch.count;
    const int n = problem->n.bound,
              threads = shoal_host_threads(call, batch, operations_for(problem, (size_t)n));
    shared_factors work = {problem, factors, LEVEL_BASELINE, SHARE};
    while (work.share > MAX_LANES && work.share * threads > batch)
        work.share /= 2;
    const shoal_status status = shoal_host_level(call, &work.level);
    return status
               ? status
               : shoal_host_run_on(call, threads,
                                   &(const host_work){substitute_share, &work, (batch - 1) / work.share + 1,
                                                      0, kernels_for(work.level)->scratch_bytes(n)});
}

/* Runs the routine's `solve` on the lines that the lanes turn down, with room for a line's `factors` after
 * the scratch of its substitution. */
static shoal_status run_each(const routine_call *call, const line_problem *problem, const size_rules *rules,
                             host_routine routine, bool factors) {
    const size_t n = largest_valid(problem->n, problem->batch.count);
    host_level level = LEVEL_BASELINE;
    const shoal_status status = shoal_host_level(call, &level);
    routine.problem = problem, routine.batch = problem->batch.count;
    routine.operations_per_block = operations_for(problem, n) * (factors ? 3 : 1);
    routine.scratch_bytes =
        kernels_for(level)->scratch_bytes((int)n) +
        (factors ? sizeof(scalar) * (size_t)line_factor_entries((int)n, width_of(problem)) : 0);
    return status ? status : shoal_host_run_routine(call, rules, &routine);
}

static void substitute_one(const void *context, int64_t line, const host_tools *tools) {
    const line_problem *problem = context;
    substitute(problem, block_start(problem->factors, line, sizeof(scalar)), line, 1, tools);
}

shoal_status TYPED(gttrs_host)(const routine_call *call, const line_problem *problem,
                               const size_rules *rules) {
    if (!rules && problem->factors.stride == 0)
        return substitute_all(call, problem, block_start(problem->factors, 0, sizeof(scalar)));
    return run_each(call, problem, rules,
                    (host_routine){substitute_one, .in_lanes = {ADDRESSES_OF(gttrs_lanes)}}, false);
}

static void solve_one(const void *context, int64_t line, const host_tools *tools) {
    const line_problem *problem = context;
    const size_t taken = kernels_for(tools->level)->scratch_bytes(extent_at(problem->n, line));
    scalar *const factors = (scalar *)((char *)tools->scratch + taken);
    factor_into(problem, line, factors);
    substitute(problem, factors, line, 1, tools);
}

/* Unlike a GPU, the host can see that pointers are equal. */
static bool has_one_matrix(const line_problem *problem) {
    for (int offset = -sides_of(problem); offset <= sides_of(problem); offset++) {
        const block_starts starts = diagonal_at(problem, offset)->starts;
        for (int64_t line = 1; line < (starts.is_pointer_array ? problem->batch.count : 2); line++)
            if (block_start(starts, line, sizeof(scalar)) != block_start(starts, 0, sizeof(scalar)))
                return false;
    }
    return true;
}

static bool is_dominant(const line_problem *problem) {
    const line_matrix matrix = matrix_of_line(problem, 0, 1);
    for (int position = 0; position < matrix.n; position++) {
        const given_row row = row_of_line(&matrix, 1, problem->is_periodic, position);
        if (!((magnitude(row.at[0]) + magnitude(row.at[2])) * DOMINANCE_MARGIN <= magnitude(row.at[1])))
            return false;
    }
    return true;
}

shoal_status TYPED(try_with_one_matrix)(const routine_call *call, const line_problem *problem,
                                        bool *is_done) {
    *is_done = false;
    if (problem->n.varies || problem->batch.count < 2 || !has_one_matrix(problem))
        return SHOAL_SUCCESS;
    const int n = problem->n.bound;
    scalar *const factors =
        shoal_host_array(call, (size_t)line_factor_entries(n, width_of(problem)), sizeof(scalar));
    if (!factors)
        return SHOAL_ERROR_OUT_OF_MEMORY;
    const held_traps traps = hold_traps();
    const int info = factor_into(problem, 0, factors);
    *is_done = problem->is_pentadiagonal ||
               (info == 0 && label_of_line(problem, factors, n).form == WITHOUT_INTERCHANGES &&
                is_dominant(problem));
    restore_traps(&traps);
    const shoal_status status = *is_done ? substitute_all(call, problem, factors) : SHOAL_SUCCESS;
    free(factors);
    return status;
}

shoal_status TYPED(gpsv_host)(const routine_call *call, const line_problem *problem,
                              const size_rules *rules) {
    bool is_done = false;
    const shoal_status status = TYPED(try_with_one_matrix)(call, problem, &is_done);
    return status || is_done
               ? status
               : run_each(call, problem, rules,
                          (host_routine){solve_one, .in_lanes = {ADDRESSES_OF(gpsv_lanes)}}, true);
}
