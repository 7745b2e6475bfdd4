/* The checks of the block-tridiagonal routines' arguments. */
#include "blocklines/front_end.h"
#include "blocklines/generated/runs.h"

/* A GPU takes scratch for a line at the bounds, however loose they are. */
enum { LARGEST_VARYING_BLOCK = 64, MOST_VARYING_ENTRIES = 1 << 22 };

/* A variable size that has an array is judged block by block instead. */
static bool limit_size(const routine_call *call, size_rule *size, int limit, int limit_on_gpu,
                       extent *limited) {
    if (!size->values.each && size->values.bound > limit)
        return REFUSE(call, "%s%s is %d, but must be at most %d%s", size->values.varies ? "max_" : "",
                      size->name, size->values.bound, limit,
                      limit == LARGEST_LINE_BLOCK ? "" : ", which is 2^30 / b");
    size->values = at_most(size->values, limit);
    *limited = limited_on_gpu(call, size, limit_on_gpu);
    return true;
}

static bool limit_sizes(const routine_call *call, block_line_problem *problem, size_rules *rules) {
    if (!limit_size(call, &rules->sizes[1], LARGEST_LINE_BLOCK, LARGEST_VARYING_BLOCK, &problem->b))
        return false;
    const int b = problem->b.bound > 0 ? problem->b.bound : 1;
    return limit_size(call, &rules->sizes[0], LONGEST_LINE / b, MOST_VARYING_ENTRIES / (b * b),
                      &problem->rows);
}

/* Without the cells that are `skipped` at its start, or with a negative number at its end. */
static footprint cells_footprint(const operand_role *role, const block_line_problem *problem,
                                 const vector_operand *cells, int entries, int skipped) {
    const int64_t step = cell_step(*cells, entries);
    return (footprint){role,
                       &cells->starts,
                       skipped > 0 ? step : 0,
                       1,
                       step,
                       entries,
                       known_length(problem->rows) - abs(skipped),
                       false,
                       false,
                       NULL};
}

shoal_status TYPED(run_block_lines)(const routine_call *call, block_line_problem *problem, size_rules *rules,
                                    const block_line_roles *roles) {
    const int64_t batch = problem->batch.count;
    if (!shoal_check_queue(call) || !shoal_check_sizes(call, rules, batch) ||
        !limit_sizes(call, problem, rules))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    const int b = known_length(problem->b), open = !problem->is_periodic;
    const int64_t length = blocklines_factors_entries(problem);
    const footprint all[] = {
        cells_footprint(&roles->lower, problem, &problem->lower, b * b, open),
        cells_footprint(&roles->diagonal, problem, &problem->diagonal, b * b, 0),
        cells_footprint(&roles->upper, problem, &problem->upper, b * b, -open),
        factors_footprint(&roles->factors, &problem->factors, length, problem->rows.varies),
        cells_footprint(&roles->x, problem, &problem->x, b, 0)};
    footprint given[sizeof all / sizeof *all];
    int count = 0;
    for (const footprint *operand = all; operand < all + sizeof all / sizeof *all; operand++) {
        if (!operand->role->name)
            continue;
        if (!(operand->role == &roles->factors
                  ? TYPED(check_factors)(call, operand->role, problem->factors, length)
                  : shoal_check_vector(call, operand->role, (vector_operand){*operand->starts, 1}, 1)))
            return SHOAL_ERROR_INVALID_ARGUMENT;
        given[count++] = *operand;
    }
    if (!(shoal_check_info(call, problem->info, batch) && shoal_check_not_negative(call, "batch", batch) &&
          shoal_check_apart(call, rules, given, count)))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    if (!has_couplings(problem))
        problem->lower.starts = problem->upper.starts = untouched();
    return has_lines(problem) ? RUN_OR_JUDGE(btsv, call, problem, rules, true)
                              : settle_without_work(call, rules, batch);
}
