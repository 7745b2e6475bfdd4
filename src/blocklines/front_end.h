/* What the front ends of btsv, bttrf and bttrs share. */
#ifndef SHOAL_BLOCKLINES_FRONT_END_H
#define SHOAL_BLOCKLINES_FRONT_END_H

#include "blocklines/blocklines.h"
#include "lines/front_end.h"

/* Of a call's operands. Those that it lacks have no name. */
typedef struct {
    operand_role lower, diagonal, upper, factors, x;
} block_line_roles;

static inline bool has_lines(const block_line_problem *problem) {
    return problem->batch.count > 0 && problem->rows.bound > 0 && problem->b.bound > 0;
}

static inline bool has_couplings(const block_line_problem *problem) {
    return has_lines(problem) && (problem->rows.bound > 1 || problem->is_periodic);
}

/* Checks the arguments, and hands them to a back end. */
shoal_status TYPED(run_block_lines)(const routine_call *call, block_line_problem *problem, size_rules *rules,
                                    const block_line_roles *roles);

#endif
