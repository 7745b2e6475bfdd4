#include "common/staging.h"

#include "common/arrays.h"
#include "core/memory.h"
#include "core/queue.h"
#include "core/rounds.h"
#include "host/loop.h"

#include <string.h>

enum {
    HOST_BYTES_PER_THREAD = 1 << 19, /* so that a round stays in the caches */
    MOST_HOST_BYTES = 1 << 29,
    FEWEST_BLOCKS_PER_THREAD = 16,
    BLOCKS_SIDE_BY_SIDE = 32
};

static void *field_in(const staging *rounds, const problem_field *field) {
    return (char *)rounds->problem + field->offset;
}

static void make_plain(matrix_operand *matrix, block_starts starts, int64_t ld) {
    *matrix = (matrix_operand){.starts = starts, .ld = fixed((int)ld)};
}

/* Returns whether it is. */
static bool make_plain_if_by_columns(matrix_operand *matrix) {
    const stepped_matrix *given = matrix->stepped;
    const bool is_empty = given->rows == 0 || given->columns == 0;
    const int64_t ld = is_empty || given->columns == 1 ? given->rows : given->column_step;
    if (!is_empty && ((given->row_step != 1 && given->rows > 1) || ld < given->rows || ld > INT32_MAX))
        return false;
    make_plain(matrix, matrix->starts, ld);
    return true;
}

static void find_matrices(staging *rounds) {
    matrix_operand *written = NULL;
    for (const problem_field *field = rounds->fields; field->width; field++) {
        matrix_operand *matrix = field_in(rounds, field);
        if (field->kind != MATRIX_FIELD || !matrix->stepped)
            continue;
        rounds->width = field->width;
        matrix->starts.stride = rounds->batch > 1 ? matrix->starts.stride : 0;
        written = matrix->stepped->is_written ? matrix : written;
        if (!matrix->stepped->is_touched)
            rounds->replaced = matrix;
        else if (!make_plain_if_by_columns(matrix))
            rounds->staged[rounds->staged_count].operand = matrix,
            rounds->staged[rounds->staged_count++].given = *matrix;
    }
    /* The checks take an input that its result replaces for untouched. */
    if (rounds->replaced && written && written->starts.base == rounds->replaced->starts.base)
        rounds->replacing = written;
    else if (rounds->replaced)
        *rounds->replaced = no_matrix();
}

/* Kernels count steps in an int, and take a row step of 0 for a plain matrix. */
static bool offer_steps(staging *rounds) {
    for (int i = 0; i < rounds->staged_count; i++) {
        const stepped_matrix *given = rounds->staged[i].given.stepped;
        const int64_t row_step = given->rows > 1 ? given->row_step : 1,
                      column_step = given->columns > 1 ? given->column_step : 0;
        if (row_step == 0 || row_step > INT32_MAX || column_step > INT32_MAX)
            return false;
        make_plain(rounds->staged[i].operand, rounds->staged[i].given.starts, column_step);
        rounds->staged[i].operand->row_step = (int)row_step;
    }
    return true;
}

static bool is_shared(const matrix_operand *given) {
    return given->starts.stride == 0;
}

static int64_t entries_of(const matrix_operand *given) {
    return (int64_t)given->stepped->rows * given->stepped->columns;
}

static size_t room_for_a_round(const staging *rounds, size_t block_bytes) {
    if (on_gpu(&rounds->call))
        return rounds->call.queue->gpu.scratch_budget;
    const size_t each = FEWEST_BLOCKS_PER_THREAD * block_bytes,
                 wanted = (size_t)shoal_host_threads(&rounds->call, rounds->batch, (double)block_bytes) *
                          (each > HOST_BYTES_PER_THREAD ? each : HOST_BYTES_PER_THREAD);
    return block_bytes < MOST_HOST_BYTES && wanted < MOST_HOST_BYTES ? wanted : MOST_HOST_BYTES;
}

/* Returns the bytes that they take. */
static size_t place_copies(staging *rounds) {
    memory_parts parts = {rounds->scratch, 0};
    for (int i = 0; i < rounds->staged_count; i++) {
        const matrix_operand *given = &rounds->staged[i].given;
        rounds->staged[i].copy =
            next_part(&parts, rounds->width *
                                  (size_t)(entries_of(given) * (is_shared(given) ? 1 : rounds->round_size)));
    }
    return parts.used;
}

static shoal_status take_scratch(staging *rounds) {
    size_t block_bytes = 0;
    for (int i = 0; i < rounds->staged_count; i++) {
        const matrix_operand *given = &rounds->staged[i].given;
        /* Steps of 0 can describe a block that no memory would hold. */
        if ((double)entries_of(given) * (double)rounds->width > LONGEST_SPAN)
            return shoal_fail(&rounds->call, SHOAL_ERROR_OUT_OF_MEMORY,
                              "a copy of a block of %d x %d would not fit in memory", given->stepped->rows,
                              given->stepped->columns);
        block_bytes += is_shared(given) ? 0 : rounds->width * (size_t)entries_of(given);
    }
    rounds->round_size = block_bytes
                             ? round_size(rounds->batch, room_for_a_round(rounds, block_bytes), block_bytes)
                             : rounds->batch;
    const shoal_status status = shoal_take_scratch(&rounds->call, &rounds->scratch, place_copies(rounds));
    place_copies(rounds);
    return status;
}

/* Copies `runs` runs of `run` blocks, from the round's block `first` on. A GPU's threads go along the axes in
 * the order given, and neighbours should be close in both arrays. */
static shoal_status copy_runs(const staging *rounds, int index, bool is_coming_in, int64_t first, int64_t run,
                              int64_t runs) {
    const matrix_operand *operand = &rounds->staged[index].given;
    const stepped_matrix *given = operand->stepped;
    const int64_t width = (int64_t)rounds->width, stride = operand->starts.stride * width,
                  block_bytes = entries_of(operand) * width, depth = depth_of_row(given->part);
    const copy_axis rows = {given->rows, given->rows > 1 ? given->row_step * width : 0, width, depth},
                    columns = {given->columns, given->columns > 1 ? given->column_step * width : 0,
                               given->rows * width, -depth},
                    blocks = {run, stride, block_bytes, 0}, rest = {runs, run * stride, run * block_bytes, 0};
    const bool leads_with_columns = !is_coming_in && columns.from < rows.from;
    const copy_axis inner = leads_with_columns ? columns : rows, outer = leads_with_columns ? rows : columns;
    char *const own = (char *)operand->starts.base + (rounds->call.first_block + first) * stride,
                *const staged = rounds->staged[index].copy + first * block_bytes;
    array_copy copy = {.from = is_coming_in ? own : staged,
                       .to = is_coming_in ? staged : own,
                       .element_size = rounds->width,
                       .keeps_other_triangle = !is_coming_in,
                       .rank = 4,
                       .axes = {is_coming_in ? inner : blocks, is_coming_in ? blocks : inner, outer, rest}};
    for (copy_axis *axis = copy.axes; !is_coming_in && axis < copy.axes + copy.rank; axis++)
        *axis = (copy_axis){axis->size, axis->to, axis->from, axis->depth};
    return run * runs > 0 ? shoal_run_copy(&rounds->call, &copy) : SHOAL_SUCCESS;
}

/* Outputs come in too, since a block that fails may be left as it was. */
static shoal_status copy_round(const staging *rounds, bool is_coming_in) {
    shoal_status status = SHOAL_SUCCESS;
    for (int i = 0; i < rounds->staged_count && !status; i++) {
        const matrix_operand *given = &rounds->staged[i].given;
        if (is_coming_in ? is_shared(given) && rounds->call.first_block > 0 : !given->stepped->is_written)
            continue;
        const int64_t count = is_shared(given) ? 1 : rounds->blocks->count,
                      run = given->starts.stride < given->stepped->row_step &&
                                    given->starts.stride < given->stepped->column_step
                                ? BLOCKS_SIDE_BY_SIDE
                                : 1;
        status = copy_runs(rounds, i, is_coming_in, 0, run, count / run);
        if (!status)
            status = copy_runs(rounds, i, is_coming_in, count - count % run, count % run, 1);
    }
    return status;
}

static void skip_round(staging *rounds) {
    const int64_t count = rounds->blocks->count;
    rounds->call.first_block += count;
    for (const problem_field *field = rounds->fields; field->width; field++) {
        block_starts *starts = field_in(rounds, field);
        /* A block_starts begins with its base. */
        char *base = NULL;
        memcpy(&base, field_in(rounds, field), sizeof base);
        base =
            base ? base + count * (field->kind == POINTER_FIELD ? 1 : starts->stride) * field->width : NULL;
        memcpy(field_in(rounds, field), &base, sizeof base);
    }
}

static shoal_status begin_round(staging *rounds) {
    const int64_t left = rounds->batch - rounds->call.first_block;
    rounds->blocks->count = left < rounds->round_size ? left : rounds->round_size;
    for (int i = 0; i < rounds->staged_count; i++) {
        const matrix_operand *given = &rounds->staged[i].given;
        make_plain(rounds->staged[i].operand,
                   by_stride(rounds->staged[i].copy, is_shared(given) ? 0 : entries_of(given)),
                   given->stepped->rows);
    }
    return copy_round(rounds, true);
}

static bool prepare_round(staging *rounds) {
    if (rounds->phase == NOT_BEGUN) {
        rounds->phase = OFFERED_STEPS;
        if (rounds->staged_count == 0 || (rounds->may_take_steps && offer_steps(rounds)))
            return true;
        rounds->status = NO_KERNEL_FOR_STEPS;
    }
    if (rounds->phase == OFFERED_STEPS) {
        if (rounds->staged_count == 0 || rounds->status != NO_KERNEL_FOR_STEPS)
            return false;
        rounds->phase = IN_ROUNDS, rounds->status = take_scratch(rounds);
    } else {
        rounds->status = rounds->status ? rounds->status : copy_round(rounds, false);
        if (rounds->call.first_block + rounds->blocks->count == rounds->batch)
            return false;
        skip_round(rounds);
    }
    rounds->status = rounds->status ? rounds->status : begin_round(rounds);
    return !rounds->status;
}

void shoal_begin_rounds(const routine_call *call, staging *rounds, void *problem, const problem_field *fields,
                        block_set *blocks, bool may_take_steps) {
    *rounds = (staging){.call = *call,
                        .problem = problem,
                        .fields = fields,
                        .blocks = blocks,
                        .may_take_steps = may_take_steps && on_gpu(call),
                        .batch = blocks->count};
    find_matrices(rounds);
}

bool shoal_next_round(staging *rounds) {
    const bool has_round = prepare_round(rounds);
    if (has_round && rounds->replacing)
        *rounds->replaced = *rounds->replacing;
    if (!has_round && rounds->scratch)
        rounds->status = first_failure(rounds->status, shoal_return_scratch(&rounds->call, rounds->scratch));
    return has_round;
}
