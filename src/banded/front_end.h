/* What the front ends of the band routines share. */
#ifndef SHOAL_BANDED_FRONT_END_H
#define SHOAL_BANDED_FRONT_END_H

#include "banded/banded.h"
#include "common/front_end.h"

/* The size after `kl` is ku, and the first leading dimension is AB's. */
static inline void add_band_rules(size_rules *rules, int kl) {
    rules->sizes[kl].may_be_zero = rules->sizes[kl + 1].may_be_zero = true;
    rules->leading[0].rows = kl, rules->leading[0].holds_band = true;
}

static inline bool check_band(const routine_call *call, const operand_role *role,
                              const band_problem *problem) {
    const int rows = band_rows(problem->kl.bound, problem->ku.bound);
    if (rows == INT32_MAX && !problem->kl.varies)
        return REFUSE(call, "kl is %d and ku is %d, but 2 kl + ku + 1 must be below 2^31 - 1",
                      problem->kl.bound, problem->ku.bound);
    return shoal_check_matrix(call, role, problem->ab, rows);
}

/* The whole array, as in LAPACK. */
static inline footprint band_footprint(const operand_role *role, const band_problem *problem) {
    const extent rows = {.bound = band_rows(problem->kl.bound, problem->ku.bound),
                         .varies = problem->n.varies};
    return matrix_footprint(role, &problem->ab, rows, problem->n);
}

#endif
