/* The block-tridiagonal routines on the host, a line at a time. */
#include "blocklines/shared_factors.h"
#include "blocklines/substitution.h"
#include "blocklines/whole_line.h"

static bool needs_only_substitution(const block_line *line) {
    if (has_matrix(line->problem) || line->b > LARGEST_SUBSTITUTED_BLOCK)
        return false;
    const factor_label label = read_label(line->factors, label_of_blocks(line), WRONG_BLOCK_FACTORS);
    return label.info == 0 && label.form == TRUSTED_IN_ORDER;
}

static void substitute(const block_line *line, host_level level) {
    static block_substitution *const levels[LEVEL_COUNT] = {ADDRESSES_OF(substitute_blocks)};
    levels[level](line);
    judge_substituted_line(line->problem, line->number);
}

static void solve_line(const void *context, int64_t number, const host_tools *tools) {
    const block_line_problem *problem = context;
    const size_t room_bytes = inversion_bytes(extent_at(problem->b, number), false);
    block_line line = block_line_in(problem, number, (char *)tools->scratch + room_bytes);
    line.room = tools->scratch, line.kernels = kernels_of(tools);
    if (needs_only_substitution(&line))
        substitute(&line, tools->level);
    else
        solve_whole_line(alone, &line);
}

/* Scratch follows the lines that occur, since one may be long and another wide. */
static size_t scratch_for(const block_line_problem *problem) {
    size_t most = 0;
    for (int64_t line = 0; line < (problem->rows.varies ? problem->batch.count : 1); line++) {
        const int rows = extent_at(problem->rows, line), b = extent_at(problem->b, line);
        const bool is_valid =
            (unsigned)rows <= (unsigned)problem->rows.bound && (unsigned)b <= (unsigned)problem->b.bound;
        const size_t bytes = is_valid ? inversion_bytes(b, false) + block_line_bytes(problem, rows, b) : 0;
        most = bytes > most ? bytes : most;
    }
    return most + SUBSTITUTION_SLACK_BYTES;
}

shoal_status TYPED(btsv_host)(const routine_call *call, const block_line_problem *problem,
                              const size_rules *rules) {
    bool is_done = false;
    const shoal_status status = TYPED(try_with_shared_factors)(call, problem, &is_done);
    if (is_done)
        return status;
    const int64_t batch = problem->batch.count;
    const double b = (double)largest_valid(problem->b, batch),
                 rows = (double)largest_valid(problem->rows, batch);
    const double operations = rows * (200 + 6 * b * b * (has_matrix(problem) ? b : 1));
    return shoal_host_run_routine(
        call, rules,
        &(const host_routine){solve_line, {NULL}, problem, batch, operations, scratch_for(problem)});
}
