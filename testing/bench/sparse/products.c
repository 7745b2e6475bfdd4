/* The cases of a sparse matrix's own operator. */
#include "checks.h"
#include "gpu_peers.h"

#include <math.h>

static bool multiply(void *context) {
    const sparse_workload *work = context;
    shoal_operator a = work->problem->converted && work->routine->family == FORMAT_PRODUCT
                           ? work->problem->converted
                           : work->matrix->a;
    return !SHOAL(operator_apply)(work->bench->queue, a,
                                  work->routine->is_transposed ? SHOAL_TRANS : SHOAL_NO_TRANS, work->vectors,
                                  work->input.data, work->input_length, work->output.data, work->n);
}

static void time_product(sparse_workload *work, measurement *result) {
    result->flops = 2 * (double)value_count(work->matrix) * work->vectors;
    result->time_us = median_time(work->bench, clear_output, multiply, work);
    result->error_ratio = isnan(result->time_us) ? 0 : product_error(work, true);
}

static void time_peer(sparse_workload *work, measurement *result) {
#if BENCH_HAS_CUDA
    if (has_vendor(work) && !isnan(result->time_us))
        time_product_peer(work, result);
#else
    (void)work, (void)result;
#endif
}

void measure_product(sparse_workload *work, measurement *result) {
    result->bytes = product_bytes(work);
    time_product(work, result);
    time_peer(work, result);
}

/* The caller's own arrays serve where they have the format. */
static bool convert(sparse_workload *work, measurement *result) {
    sparse_problem *problem = work->problem;
    const sparse_routine *routine = work->routine;
    const int side = work->matrix->block_size;
    if (problem->converted_for == routine)
        return true;
    shoal_operator_destroy(work->bench->queue, problem->converted);
    problem->converted = NULL;
    const shoal_convert_options options = {
        routine->conversion, routine->storage,
        .block_size = routine->conversion == SHOAL_FORMAT_BSR && side > 1 ? side : 0};
    const shoal_status status =
        !routine->storage && routine->conversion == (side > 1 ? SHOAL_FORMAT_BSR : SHOAL_FORMAT_CSR)
            ? SHOAL_SUCCESS
            : shoal_matrix_convert(work->bench->queue, work->matrix->a, &options, &problem->converted);
    problem->converted_for = status ? NULL : routine;
    result->is_refused = status == SHOAL_ERROR_NOT_SUPPORTED;
    return !status;
}

/* Every format has the floor of the given arrays, with each value in the size that it is stored in. */
void measure_format(sparse_workload *work, measurement *result) {
    shoal_matrix_description is;
    if (!convert(work, result) ||
        shoal_matrix_describe(work->problem->converted ? work->problem->converted : work->matrix->a, &is))
        return;
    const double saved = is.storage ? (double)sizeof(scalar) * (1 - 2.0 / sizeof(real)) : 0;
    result->bytes = product_bytes(work) - saved * (double)(is.entries - is.rest);
    time_product(work, result);
    if (work->problem->converted)
        add_note(result, "%.2f values for each entry", (double)is.stored / (double)is.entries);
    if (is.rest)
        add_note(result, "%.0f%% in the rest", 100 * (double)is.rest / (double)is.entries);
    if (work->routine->conversion == SHOAL_FORMAT_AUTO)
        add_note(result, "as %s",
                 is.format == SHOAL_FORMAT_DIA   ? "DIA"
                 : is.format == SHOAL_FORMAT_BSR ? "BSR"
                                                 : "CSR");
    if (work->routine->is_transposed) {
        time_peer(work, result);
        return;
    }
    result->peer = work->problem->peers[work->vectors].name;
    if (result->peer)
        result->peer_us = work->problem->peers[work->vectors].time_us;
    else
        time_peer(work, result);
    work->problem->peers[work->vectors].name = result->peer;
    work->problem->peers[work->vectors].time_us = result->peer_us;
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
    result->error_ratio = product_error(work, true);
}
