/* The check of ipiv and ldipiv that the family's front ends share. */
#ifndef SHOAL_GETRF_CHECK_PIVOTS_H
#define SHOAL_GETRF_CHECK_PIVOTS_H

#include "core/check.h"

/* ipiv may be NULL. With variable sizes, `length` comes from the bounds. */
static inline bool check_pivots(const routine_call *call, block_starts pivots, operand_access access,
                                bool has_work, int length, int64_t batch) {
    const bool is_touched = has_work && pivots.base;
    return shoal_check_flat(call, OPERAND_ROLE(int, "ipiv", "ipiv", access, is_touched, batch), pivots,
                            length);
}

#endif
