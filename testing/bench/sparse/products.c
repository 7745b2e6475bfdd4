/* The cases of a sparse matrix's own operator. */
#include "checks.h"
#include "gpu_peers.h"

#include <math.h>

static bool multiply(void *context) {
    const sparse_workload *work = context;
    return !SHOAL(operator_apply)(work->bench->queue, work->matrix->a, SHOAL_NO_TRANS, 1, work->input.data,
                                  work->n, work->output.data, work->n);
}

void measure_product(sparse_workload *work, measurement *result) {
    result->bytes = product_bytes(work);
    result->flops = 2 * (double)value_count(work->matrix);
    result->time_us = median_time(work->bench, clear_output, multiply, work);
    if (isnan(result->time_us))
        return;
    result->error_ratio = product_error(work);
#if BENCH_HAS_CUDA
    if (has_vendor(work))
        time_product_peer(work, result);
#endif
}

static bool make_operator(void *context) {
    sparse_workload *work = context;
    return matrix_make_operator(work->bench->queue, work->matrix, &work->made);
}

void measure_operator_create(sparse_workload *work, measurement *result) {
    result->bytes = pattern_bytes(work->matrix);
    const double time = median_wall_time(work->bench, destroy_made, make_operator, work);
    if (isnan(time) || !apply_made(work))
        return;
    result->time_us = time;
    result->error_ratio = product_error(work);
}
