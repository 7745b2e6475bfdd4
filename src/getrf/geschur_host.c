/* geschur on the host: LU of the first k rows, then a substitution and a product for the others. */
#include "getrf/getrf.h"
#include "getrf/lu_host.h"
#include "trsv/substitute_host.h"

extern const lane_kernel EACH_LEVEL_OF(geschur_lanes);

static void condense_block(const void *context, int64_t block, const host_tools *tools) {
    const geschur_problem *problem = context;
    const int n = extent_at(problem->n, block), k = extent_at(problem->k, block);
    const matrix_view a = matrix_at(problem->a, block, SHOAL_NO_TRANS, n, n);
    int *pivots = problem->pivots.base ? pivots_at(problem->pivots, block) : tools->scratch;
    const int info = TYPED(factor_lu_host)(tools, part_of(a, 0, 0, k, n), pivots);
    if (problem->info)
        problem->info[block] = info;
    if (k == n)
        return;
    const matrix_view left = part_of(a, k, 0, n - k, k), complement = corner_from(a, k, k);
    if (info != 0) {
        fill_matrix(complement, NAN);
        return;
    }
    substitute(tools, transposed(part_of(a, 0, 0, k, k)), true, SHOAL_NON_UNIT, transposed(left));
    multiply(tools, -1, left, part_of(a, 0, k, k, n - k), 1, complement);
}

shoal_status TYPED(geschur_host)(const routine_call *call, const geschur_problem *problem,
                                 const size_rules *rules) {
    const int64_t batch = problem->batch.count;
    const size_t n = largest_valid(problem->n, batch), k = largest_valid(problem->k, batch);
    return shoal_host_run_routine(call, rules,
                                  &(const host_routine){condense_block,
                                                        {ADDRESSES_OF(geschur_lanes)},
                                                        problem,
                                                        batch,
                                                        (double)(n * n) * (double)k,
                                                        k * sizeof(int)});
}
