/* The cases of the block-Jacobi preconditioner. */
#include "checks.h"
#include "gpu_memory.h"
#include "gpu_peers.h"
#include "reference/workspace.h"
#include "support/random.h"

#include <math.h>

/* From a node's unknowns up to the case's size. The last block takes what is left. */
static void draw_sizes(sparse_workload *work) {
    const int smallest = shorter_side(UNKNOWNS_PER_NODE, work->size);
    random_source source = {(uint64_t)work->size};
    int *sizes = zeros_or_exit((size_t)(work->n / smallest) + 1, sizeof *sizes), count = 0;
    for (int row = 0; row < work->n; row += sizes[count++])
        sizes[count] =
            shorter_side(smallest + random_below(&source, work->size - smallest + 1), work->n - row);
    work->options.sizes = work->given_sizes = sizes;
    work->options.count = count;
}

static void choose_options(sparse_workload *work) {
    const sparse_routine *routine = work->routine;
    work->options = (shoal_block_jacobi_options){
        .on_singular = routine->skips_check ? SHOAL_SINGULAR_USES_DIAGONAL : SHOAL_SINGULAR_FAILS,
        .storage_tolerance = routine->storage_tolerance};
    if (routine->blocks == MIXED_BLOCKS) {
        work->options.blocking = SHOAL_BLOCKS_GIVEN;
        draw_sizes(work);
        return;
    }
    work->options.blocking =
        routine->blocks == DETECTED_BLOCKS ? SHOAL_BLOCKS_DETECTED : SHOAL_BLOCKS_UNIFORM;
    work->options.size = work->size;
}

static bool create(void *context) {
    sparse_workload *work = context;
    return !shoal_block_jacobi_create(work->bench->queue, work->matrix->a, &work->options, &work->made,
                                      &work->report);
}

static bool list_blocks(sparse_workload *work) {
    const int count = work->report.blocks;
    work->blocks = zeros_or_exit((size_t)count, sizeof *work->blocks);
    if (shoal_block_jacobi_get_blocks(work->bench->queue, work->made, 0, count, work->blocks))
        return false;
    for (int i = 0; i < count; i++)
        work->inverse_values += (double)work->blocks[i].size * work->blocks[i].size;
    return true;
}

bool make_preconditioner(sparse_workload *work) {
    choose_options(work);
    return create(work) && list_blocks(work);
}

static bool is_size_asked_for(const sparse_workload *work, int index, const shoal_block *block) {
    if (work->routine->blocks == MIXED_BLOCKS)
        return index < work->options.count && block->size == work->given_sizes[index];
    if (work->routine->blocks == UNIFORM_BLOCKS)
        return block->size == shorter_side(work->size, work->n - block->first_row);
    return block->size >= 1 && block->size <= work->size;
}

/* Smaller blocks than the case's would be quicker, and would pass the numerical check. */
static bool has_right_blocks(const sparse_workload *work) {
    int row = 0;
    for (int i = 0; i < work->report.blocks; row += work->blocks[i++].size)
        if (work->blocks[i].first_row != row || !is_size_asked_for(work, i, &work->blocks[i]))
            return false;
    return row == work->n;
}

/* False if the blocks are not the case's, which leaves nothing to hold a peer against. */
static bool check_output(const sparse_workload *work, measurement *result) {
    const bool is_right = has_right_blocks(work);
    result->error_ratio = is_right ? preconditioner_error(work, true) : INFINITY;
    if (!is_right)
        add_note(result, "the blocks are not those asked for");
    return is_right;
}

void measure_jacobi_apply(sparse_workload *work, measurement *result) {
    if (!make_preconditioner(work))
        return;
    result->bytes = preconditioner_bytes(work);
    result->flops = 2 * work->inverse_values;
    result->time_us = median_time(work->bench, clear_output, apply_made, work);
    if (isnan(result->time_us) || !check_output(work, result))
        return;
    if (work->routine->storage_tolerance > 0)
        add_note(result, "%.0f%% in 16 bits, %.0f%% in 32",
                 100.0 * work->report.in_16_bits / work->report.blocks,
                 100.0 * work->report.in_32_bits / work->report.blocks);
#if BENCH_HAS_CUDA
    if (has_vendor(work) && work->routine->blocks == UNIFORM_BLOCKS)
        time_apply_peer(work, result);
#endif
}

/* Checks the inverses that the last timed run left, by applying them. Rows may be unsorted, so the floor
 * reads every column. It writes the inverses, and leaves out the few values that lie in the blocks. */
static void finish_inversion(sparse_workload *work, double time, measurement *result) {
    if (isnan(time) || !apply_made(work))
        return;
    result->time_us = time;
    result->bytes = pattern_bytes(work->matrix) + work->inverse_values * sizeof(scalar);
    for (int i = 0; i < work->report.blocks; i++)
        result->flops += 2.0 * work->blocks[i].size * work->blocks[i].size * work->blocks[i].size;
    if (!check_output(work, result))
        return;
    add_note(result, "peak %.3f of the inverses",
             (double)work->report.peak_bytes / (double)work->report.inverse_bytes);
#if BENCH_HAS_CUDA
    if (has_vendor(work) && work->routine->family == JACOBI_SETUP)
        check_peak_memory(work->matrix->a, &work->options, result);
    if (has_vendor(work) && work->routine->blocks == UNIFORM_BLOCKS)
        time_inversion_peer(work, result);
#endif
}

void measure_jacobi_setup(sparse_workload *work, measurement *result) {
    choose_options(work);
    const double time = median_wall_time(work->bench, destroy_made, create, work);
    if (!isnan(time) && list_blocks(work))
        finish_inversion(work, time, result);
}

static bool refresh_with_other_values(void *context) {
    const sparse_workload *work = context;
    return !SHOAL(block_jacobi_refresh)(work->bench->queue, work->made, work->matrix->doubled_values, NULL);
}

static bool refresh(void *context) {
    sparse_workload *work = context;
    return !SHOAL(block_jacobi_refresh)(work->bench->queue, work->made, work->matrix->values.data,
                                        &work->report);
}

/* It starts from the other values, since a refresh that did nothing would otherwise pass. */
static bool make_stale_preconditioner(sparse_workload *work) {
    queue_matrix *matrix = work->matrix, other = *matrix;
    other.values.data = matrix->doubled_values;
    work->matrix = &other;
    const bool is_made =
        matrix_make_operator(work->bench->queue, &other, &other.a) && make_preconditioner(work);
    work->matrix = matrix;
    return !shoal_operator_destroy(work->bench->queue, other.a) && is_made;
}

void measure_jacobi_refresh(sparse_workload *work, measurement *result) {
    if (matrix_upload_doubled(work->bench->queue, work->matrix) && make_stale_preconditioner(work))
        finish_inversion(work, median_wall_time(work->bench, refresh_with_other_values, refresh, work),
                         result);
}
