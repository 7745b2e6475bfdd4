#include "sparse_workload.h"

#include "reference/ratios.h"
#include "reference/workspace.h"

#include <math.h>

static const char *const too_large = "it does not fit in memory";

bool clear_output(void *context) {
    const sparse_workload *work = context;
    return array_restore(&work->output);
}

bool apply_made(void *context) {
    const sparse_workload *work = context;
    return !SHOAL(operator_apply)(work->bench->queue, work->made,
                                  work->routine->is_transposed ? SHOAL_TRANS : SHOAL_NO_TRANS, 1,
                                  work->input.data, work->n, work->output.data, work->n);
}

bool destroy_made(void *context) {
    sparse_workload *work = context;
    const shoal_status status = shoal_operator_destroy(work->bench->queue, work->made);
    work->made = NULL;
    return !status;
}

/* The 7-point Laplacian, or random blocks on the 27-point pattern. */
static bool make_own_matrix(sparse_workload *work, measurement *result) {
    const bool is_blocked = !work->routine->is_laplacian;
    work->own_matrix = (queue_matrix){.format = work->routine->format,
                                      .block_size = work->size,
                                      .pattern = &work->own_pattern,
                                      .source = is_blocked ? NULL : &work->own_pattern};
    work->matrix = &work->own_matrix;
    const int rows = (work->problem->unknowns + work->size - 1) / work->size;
    /* The host would promise more memory than it has, and then kill the process. */
    if (!assemble_laplacian(rows, is_blocked, &work->own_pattern) ||
        (double)value_count(work->matrix) * sizeof(scalar) > 0.8 * work->bench->memory_bytes)
        result->failure = too_large;
    return !result->failure && matrix_upload(work->bench->queue, work->matrix);
}

static bool find_pattern(sparse_workload *work, const named_pattern *named, measurement *result) {
    sparse_problem *problem = work->problem;
    result->failure = problem_turn_to(problem, named);
    work->matrix = &problem->on_pattern;
    work->vectors = work->size;
    if (result->failure || work->matrix->a)
        return !result->failure;
    matrix_free(work->bench->queue, work->matrix);
    *work->matrix = (queue_matrix){named->block_size > 1 ? BSR_BY_COLUMNS : CSR, named->block_size,
                                   .pattern = &problem->pattern};
    return matrix_upload(work->bench->queue, work->matrix);
}

static bool find_matrix(sparse_workload *work, measurement *result) {
    const sparse_routine *routine = work->routine;
    if (routine->is_laplacian ||
        (routine->family == PRODUCT && routine->format != CSR && work->size != UNKNOWNS_PER_NODE))
        return make_own_matrix(work, result);
    if (!problem_elasticity(work->problem) || (routine->format != CSR && !problem_nodes(work->problem))) {
        result->failure = too_large;
        return false;
    }
    work->matrix = uploaded_elasticity(work->problem, routine->format);
    return work->matrix;
}

static bool make_vectors(sparse_workload *work) {
    const int rows = rows_of(work->matrix), columns = columns_of(work->matrix);
    work->n = work->routine->is_transposed ? columns : rows;
    work->input_length = work->routine->is_transposed ? rows : columns;
    work->fetched = zeros_or_exit((size_t)work->n, sizeof *work->fetched);
    return vector_create(work->bench->queue, (int64_t)work->input_length * work->vectors, true,
                         &work->input) &&
           vector_create(work->bench->queue, (int64_t)work->n * work->vectors, false, &work->output);
}

static void free_workload(sparse_workload *work) {
    destroy_made(work);
    array_free(&work->input);
    array_free(&work->output);
    matrix_free(work->bench->queue, &work->own_matrix);
    sparse_matrix_free(&work->own_pattern);
    free(work->fetched);
    free(work->given_sizes);
    free(work->blocks);
}

measurement measure_sparse(sparse_problem *problem, const sparse_case *which) {
    static void (*const measures[])(sparse_workload *,
                                    measurement *) = {[PRODUCT] = measure_product,
                                                      [FORMAT_PRODUCT] = measure_format,
                                                      [OPERATOR_CREATE] = measure_operator_create,
                                                      [JACOBI_APPLY] = measure_jacobi_apply,
                                                      [JACOBI_SETUP] = measure_jacobi_setup,
                                                      [JACOBI_REFRESH] = measure_jacobi_refresh,
                                                      [SOLVE] = measure_solve};
    const sparse_family family = which->routine->family;
    sparse_workload work = {.problem = problem,
                            .bench = problem->bench,
                            .routine = which->routine,
                            .size = which->size,
                            .vectors = 1};
    measurement result = {.time_us = NAN, .peer_us = NAN};
    if ((which->pattern ? find_pattern(&work, which->pattern, &result) : find_matrix(&work, &result)) &&
        make_vectors(&work)) {
        measures[family](&work, &result);
        result.blocks = work.blocks ? work.report.blocks : work.matrix->pattern->rows;
    }
    if (isnan(result.time_us) && !result.failure) {
        /* A kernel that failed has left no message yet. */
        shoal_queue_sync(work.bench->queue);
        result.failure = shoal_last_error();
    }
    free_workload(&work);
    if (result.peer)
        add_note(&result, "vendor: %s", result.peer);
    result.flops *= REAL_FLOPS_PER_FLOP;
    result.is_right = (!result.failure || result.is_refused) &&
                      result.error_ratio < (family <= OPERATOR_CREATE ? BLAS_THRESHOLD : LAPACK_THRESHOLD);
    return result;
}
