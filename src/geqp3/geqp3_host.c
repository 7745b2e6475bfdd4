/* geqp3 on the host. A column's length is found anew after each step, so no downdate can cancel. */
#include "geqp3/geqp3.h"
#include "geqp3/pivoted_qr_host.h"

extern const lane_kernel EACH_LEVEL_OF(geqp3_lanes);

static real length_of(const host_tools *tools, const scalar *x, int count) {
    const real square = kernels_of(tools)->sum_of_squares(x, count), scale = column_rescaling(square);
    if (scale == 1)
        return sqrt(square);
    real scaled_square = 0;
    for (int i = 0; i < count; i++)
        scaled_square += squared_modulus(x[i] * scale);
    return sqrt(scaled_square) / scale;
}

static int longest_column(const host_tools *tools, matrix_view a) {
    int best = 0;
    real longest = 0;
    for (int j = 0; j < a.columns; j++) {
        const real length = length_of(tools, entry(a, 0, j), a.rows);
        if (length > longest)
            longest = length, best = j;
    }
    return best;
}

void TYPED(factor_pivoted_qr_host)(const host_tools *tools, matrix_view a, int *jpvt, scalar *tau) {
    for (int j = 0; j < a.columns; j++)
        jpvt[j] = j + 1;
    for (int k = 0; k < smaller(a.rows, a.columns); k++) {
        const int pivot = k + longest_column(tools, corner_from(a, k, k)), displaced = jpvt[k];
        jpvt[k] = jpvt[pivot], jpvt[pivot] = displaced;
        for (int i = 0; pivot != k && i < a.rows; i++)
            swap_scalars(entry(a, i, k), entry(a, i, pivot));
        const matrix_view reflector = part_of(a, k, k, a.rows - k, 1);
        tau[k] = TYPED(make_reflector_host)(tools, column_of(reflector, 0), reflector.rows);
        TYPED(apply_q_host)(tools, reflector, tau + k, true, corner_from(a, k, k + 1));
    }
}

static void factor_block(const void *context, int64_t block, const host_tools *tools) {
    const geqp3_problem *problem = context;
    const matrix_view a = matrix_at(problem->a, block, SHOAL_NO_TRANS, extent_at(problem->m, block),
                                    extent_at(problem->n, block));
    TYPED(factor_pivoted_qr_host)
    (tools, a, block_start(problem->jpvt, block, sizeof(int)),
     block_start(problem->tau, block, sizeof(scalar)));
}

shoal_status TYPED(geqp3_host)(const routine_call *call, const geqp3_problem *problem,
                               const size_rules *rules) {
    const int64_t batch = problem->batch.count;
    const size_t m = largest_valid(problem->m, batch), n = largest_valid(problem->n, batch);
    return shoal_host_run_routine(call, rules,
                                  &(const host_routine){factor_block,
                                                        {ADDRESSES_OF(geqp3_lanes)},
                                                        problem,
                                                        batch,
                                                        3 * (double)(m * n) * (double)(m < n ? m : n),
                                                        0});
}
