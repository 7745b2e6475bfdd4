/* The checks of the line solvers' arguments. */
#include "lines/front_end.h"

#include <inttypes.h>

bool TYPED(check_factors)(const routine_call *call, const operand_role *role, block_starts factors,
                          int64_t length) {
    /* Even one line's is checked, since a wrong ldf is likely to mean too little memory. */
    if (role->access != OPERAND_UNTOUCHED && factors.stride > 0 && factors.stride < length)
        return REFUSE(call,
                      "ldf is %" PRId64 ", but must be at least %" PRId64 ", the length of a line's factors",
                      factors.stride, length);
    return shoal_check_flat(call, role, factors, 0);
}

/* A plain line ignores the entries that would be outside its matrix. */
static footprint diagonal_footprint(const operand_role *role, const line_problem *problem, int offset) {
    const vector_operand *diagonal = diagonal_at(problem, offset);
    footprint entries = vector_footprint(role, diagonal, problem->n);
    for (int i = 0; !problem->is_periodic && i < abs(offset); i++)
        entries = without_end(entries, (offset < 0) == (diagonal->increment > 0));
    return entries;
}

bool TYPED(check_lines)(const routine_call *call, line_problem *problem, size_rules *rules,
                        const line_roles *roles) {
    const int n = problem->n.bound;
    const int64_t batch = problem->batch.count;
    if (!shoal_check_queue(call) || !shoal_check_sizes(call, rules, batch))
        return false;
    if (!problem->n.each && !shoal_check_range(call, problem->n.varies ? "max_n" : "n", n, 0, LONGEST_LINE))
        return false;
    problem->n = rules->sizes[0].values = at_most(problem->n, LONGEST_LINE);

    footprint footprints[MAX_OPERANDS];
    int count = 0;
    for (int offset = -2; offset <= 2; offset++) {
        const operand_role *role = &roles->diagonals[offset + 2];
        if (!role->name)
            continue;
        if (!shoal_check_vector(call, role, *diagonal_at(problem, offset), n))
            return false;
        footprints[count++] = diagonal_footprint(role, problem, offset);
    }
    if (roles->factors.name) {
        const int64_t length = lines_factors_entries(problem);
        if (!TYPED(check_factors)(call, &roles->factors, problem->factors, length))
            return false;
        footprints[count++] =
            factors_footprint(&roles->factors, &problem->factors, length, problem->n.varies);
    }
    if (roles->x.name) {
        if (!shoal_check_vector(call, &roles->x, problem->x, n))
            return false;
        footprints[count++] = vector_footprint(&roles->x, &problem->x, problem->n);
    }
    if (!(shoal_check_info(call, problem->info, batch) && shoal_check_not_negative(call, "batch", batch) &&
          shoal_check_apart(call, rules, footprints, count)))
        return false;

    if (!reads_diagonal(problem, 1))
        problem->lower.starts = problem->upper.starts = untouched();
    if (!reads_diagonal(problem, 2))
        problem->second_lower.starts = problem->second_upper.starts = untouched();
    return true;
}
