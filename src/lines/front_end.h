/* What the front ends of the line solvers share. */
#ifndef SHOAL_LINES_FRONT_END_H
#define SHOAL_LINES_FRONT_END_H

#include "common/front_end.h"
#include "lines/lines.h"

/* Of a call's operands. Those that it lacks have no name. */
typedef struct {
    operand_role diagonals[5], factors, x;
} line_roles;

/* Whether the call reads the diagonal at this distance from the main one. */
static inline bool reads_diagonal(const line_problem *problem, int distance) {
    return problem->batch.count > 0 && problem->n.bound > (problem->is_periodic ? 0 : distance);
}

/* F, with `length` entries for each line. */
bool TYPED(check_factors)(const routine_call *call, const operand_role *role, block_starts factors,
                          int64_t length);

static inline footprint factors_footprint(const operand_role *role, const block_starts *factors,
                                          int64_t length, bool varies) {
    return flat_footprint(role, factors,
                          (extent){.bound = length < INT32_MAX ? (int)length : INT32_MAX, .varies = varies});
}

/* Checks everything, and makes the diagonals that are not read safe to locate. */
bool TYPED(check_lines)(const routine_call *call, line_problem *problem, size_rules *rules,
                        const line_roles *roles);

#endif
