/* What the front ends of the family share. */
#ifndef SHOAL_EIGEN_FRONT_END_H
#define SHOAL_EIGEN_FRONT_END_H

#include "common/front_end.h"
#include "common/scratch_limit.h"
#include "eigen/eigen.h"

/* For rules that start with m and n. A block may be as much longer as the other bound keeps it thin. */
static inline void limit_sides(const routine_call *call, size_rules *rules, gesvd_problem *problem) {
    const int shorter = at_most(at_most(problem->m, problem->n.bound), LARGEST_IN_SCRATCH).bound;
    const int limit = LARGEST_IN_SCRATCH * LARGEST_IN_SCRATCH / (shorter > 0 ? shorter : 1);
    problem->m = limited_on_gpu(call, &rules->sizes[0], limit);
    problem->n = limited_on_gpu(call, &rules->sizes[1], limit);
}

/* A GPU counts the rows of a block and its vectors together, in an int. */
static inline bool check_sides(const routine_call *call, const gesvd_problem *problem) {
    enum { LONGEST_SIDE = 1 << 30 };
    return !on_gpu(call) || problem->m.varies ||
           (shoal_check_range(call, "m", problem->m.bound, 0, LONGEST_SIDE) &&
            shoal_check_range(call, "n", problem->n.bound, 0, LONGEST_SIDE));
}

static inline bool check_job(const routine_call *call, shoal_job job) {
    return job == SHOAL_VALUES || job == SHOAL_VECTORS ||
           REFUSE(call, "job is %d, but must be SHOAL_VALUES or SHOAL_VECTORS", (int)job);
}

/* Drops an output that is not wanted, so that neither the checks nor a back end look at its arguments. */
static inline void ignore_output(matrix_operand *output, size_rule *leading) {
    *output = no_matrix();
    *leading = (size_rule){.name = NULL};
}

/* The A of syev and sygv is an input unless the vectors replace it. */
static inline operand_role role_for_job(operand_role a, shoal_job job) {
    if (job == SHOAL_VALUES && a.access == OPERAND_WRITTEN)
        a.access = OPERAND_READ;
    return a;
}

static inline footprint footprint_for_job(const operand_role *a, const syev_problem *problem) {
    const footprint whole = matrix_footprint(a, &problem->a, problem->n, problem->n);
    return problem->job == SHOAL_VECTORS ? whole : triangle_of(whole, problem->uplo, SHOAL_NON_UNIT);
}

#endif
