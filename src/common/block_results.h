/* For the front ends of routines whose outputs have one entry for each block, such as det and rank. */
#ifndef SHOAL_COMMON_BLOCK_RESULTS_H
#define SHOAL_COMMON_BLOCK_RESULTS_H

#include "common/front_end.h"

static inline bool check_results(const routine_call *call, const operand_role *role, const void *results) {
    return role->access == OPERAND_UNTOUCHED ||
           shoal_check_pointer(call, role->name, results, role->alignment);
}

/* For CHECK_APART. */
#define RESULTS_FOOTPRINT(role, results)                                                                     \
    flat_footprint(role, &(const block_starts){.base = (results), .stride = 1}, fixed(1))

/* For checked rules with one size. An empty block has a result too, so a second size of 1 gives it work. */
static inline void keep_empty_blocks(size_rules *rules) {
    rules->sizes[0].may_be_zero = true;
    rules->sizes[1] = (size_rule){.name = "results", .values = fixed(1)};
}

#endif
