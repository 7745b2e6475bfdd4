/* Computing and laying out a block-Jacobi preconditioner's inverses.
 *
 * A pass takes the blocks in rounds, and has the dense geinv invert them. A trial pass keeps no inverses. It
 * comes first where their formats are not known yet, and where a singular block must leave the old ones
 * alone. */
#include "sparse/jacobi/inverses.h"
#include "common/front_end.h"
#include "core/rounds.h"
#include "host/scalar.h"
#include "sparse/jacobi/jacobi.h"

#include <shoal/gesv.h>

#include <stdlib.h>

/* Rounds are at least so large that their launches do not count, and otherwise keep the preconditioner within
 * 1.25 times the memory of its inverses. */
enum { SMALLEST_ROUND = 1 << 20, LARGEST_ROUND = 160 << 20 };

typedef struct {
    const void *values;
    bool is_trial;
    uint8_t *verdicts;
    block_tally tally;
} setup_pass;

static size_t slice_count(const inverse_layout *layout) {
    return ((size_t)layout->n + SLICE_ROWS - 1) / SLICE_ROWS;
}

static size_t place_tables(block_jacobi *jacobi, void *tables) {
    inverse_layout *layout = &jacobi->layout;
    memory_parts parts = {tables, 0};
    jacobi->tally = next_part(&parts, sizeof(block_tally));
    jacobi->verdicts = next_part(&parts, (size_t)layout->count);
    if (jacobi->host_starts)
        layout->starts = next_part(&parts, ((size_t)layout->count + 1) * sizeof(int));
    if (jacobi->host_starts || is_adaptive(jacobi)) {
        layout->tags = next_part(&parts, (size_t)layout->n * sizeof(uint16_t));
        layout->tag_tops =
            next_part(&parts, layout->largest > LARGEST_WITH_SHORT_TAGS ? (size_t)layout->n : 0);
        layout->slices = next_part(&parts, slice_count(layout) * sizeof(slice));
    }
    return parts.used;
}

static storage_format format_of(const uint8_t *verdicts, int block) {
    return verdicts ? format_in(verdicts[block]) : STORED_IN_FULL;
}

/* The tags' tops follow them. */
static void describe_blocks(const block_jacobi *jacobi, const uint8_t *verdicts, uint16_t *tags,
                            slice *slices) {
    slice next = {jacobi->layout.storage, 0};
    for (int block = 0; block < jacobi->layout.count; block++) {
        const int first = first_row_on_host(jacobi, block), size = size_on_host(jacobi, block);
        const storage_format format = format_of(verdicts, block);
        const slice own = next;
        /* There is no storage yet in a first trial. */
        next.address = own.address ? own.address + stored_bytes(&jacobi->layout, size, format) : NULL;
        next.first_entry += (int64_t)size * size;
        for (int i = 0; i < size; i++) {
            const int tag = pack_tag(i, size, format);
            tags[first + i] = (uint16_t)tag;
            ((uint8_t *)(tags + jacobi->layout.n))[first + i] = (uint8_t)(tag >> 16);
            if ((first + i) % SLICE_ROWS == 0)
                slices[(first + i) / SLICE_ROWS] = i == 0 ? own : next;
        }
    }
}

/* Otherwise geinv writes straight to the storage. */
static bool inverts_in_scratch(const block_jacobi *jacobi, const setup_pass *pass) {
    return pass->is_trial || is_adaptive(jacobi);
}

static size_t place_round(const block_jacobi *jacobi, const setup_pass *pass, size_t blocks, size_t entries,
                          void *scratch, setup_round *round) {
    const size_t bytes = entries * sizeof(scalar), listed = jacobi->host_starts ? blocks : 0;
    memory_parts parts = {scratch, 0};
    round->blocks = next_part(&parts, bytes);
    round->inverses = next_part(&parts, inverts_in_scratch(jacobi, pass) ? bytes : 0);
    round->info = next_part(&parts, blocks * sizeof(int));
    round->norms = next_part(&parts, blocks * sizeof(double));
    round->block_pointers = next_part(&parts, listed * sizeof(void *));
    round->inverse_pointers = next_part(&parts, listed * sizeof(void *));
    round->sizes = next_part(&parts, listed * sizeof(int));
    return parts.used;
}

/* How many blocks from `first` on fit in `bytes` of scratch, but at least one. */
static int blocks_in_round(const block_jacobi *jacobi, const setup_pass *pass, int first, size_t bytes,
                           int64_t *entries) {
    const inverse_layout *layout = &jacobi->layout;
    const int64_t per_entry = (int64_t)sizeof(scalar) * (inverts_in_scratch(jacobi, pass) ? 2 : 1);
    const int64_t per_block = (int64_t)(sizeof(int) + sizeof(double) +
                                        (jacobi->host_starts ? sizeof(int) + 2 * sizeof(void *) : 0));
    const int64_t room = (int64_t)bytes, rest = layout->count - first;
    int64_t count = 0;
    if (jacobi->host_starts) {
        for (*entries = 0; count < rest; count++) {
            const int64_t size = size_on_host(jacobi, first + (int)count);
            if (count > 0 && (*entries + size * size) * per_entry + (count + 1) * per_block > room)
                break;
            *entries += size * size;
        }
        return (int)count;
    }
    const int64_t square = (int64_t)layout->largest * layout->largest;
    count = round_size(rest, bytes, (size_t)(square * per_entry + per_block));
    *entries = count * square;
    return (int)count;
}

static size_t round_bytes(const routine_call *call, const block_jacobi *jacobi) {
    const int64_t full = jacobi->entries * (int64_t)sizeof(scalar);
    /* A little of the quarter is left for alignment, and for geinv's own scratch. */
    int64_t bytes = full * 23 / 100 - jacobi->table_bytes;
    bytes = bytes > full / 32 ? bytes : full / 32;
    bytes = bytes < SMALLEST_ROUND ? SMALLEST_ROUND : bytes > LARGEST_ROUND ? LARGEST_ROUND : bytes;
    return on_gpu(call) && (size_t)bytes > call->queue->gpu.scratch_budget ? call->queue->gpu.scratch_budget
                                                                           : (size_t)bytes;
}

static bool takes_one_step(const routine_call *call, const block_jacobi *jacobi) {
    return !IS_COMPLEX && on_gpu(call) && jacobi->layout.largest <= LARGEST_IN_ONE_STEP && !jacobi->spread &&
           !jacobi->matrix->dense_ld;
}

/* The scratch that a pass needs. */
static size_t largest_round(const routine_call *call, const block_jacobi *jacobi, const setup_pass *pass) {
    size_t most = 0;
    for (int first = 0, count = 0; first < jacobi->layout.count && !takes_one_step(call, jacobi);
         first += count) {
        int64_t entries = 0;
        count = blocks_in_round(jacobi, pass, first, round_bytes(call, jacobi), &entries);
        const size_t bytes =
            place_round(jacobi, pass, (size_t)count, (size_t)entries, NULL, &(setup_round){.count = 0});
        most = bytes > most ? bytes : most;
    }
    return most;
}

static shoal_status invert_round(const routine_call *call, const setup_round *round) {
    const inverse_layout *layout = &round->layout;
    const int size = layout->largest;
    if (round->sizes)
        return TYPED(geinv_vbatched)(call->queue, round->sizes, size,
                                     (const scalar *const *)round->block_pointers, round->sizes,
                                     round->inverse_pointers, round->sizes, round->info, round->count);
    const int rest = round->first + round->count == layout->count ? layout->n % size : 0,
              whole = round->count - (rest > 0);
    const int64_t stride = (int64_t)size * size;
    const shoal_status status = TYPED(geinv_strided)(call->queue, size, round->blocks, size, stride,
                                                     round->inverses, size, stride, round->info, whole);
    return status || !rest
               ? status
               : TYPED(geinv_strided)(call->queue, rest, round->blocks + whole * stride, rest, 0,
                                      round->inverses + whole * stride, rest, 0, round->info + whole, 1);
}

static shoal_status run_rounds(const routine_call *call, const block_jacobi *jacobi, const setup_pass *pass,
                               setup_round *round, void *scratch) {
    shoal_status status = SHOAL_SUCCESS;
    while (round->first < jacobi->layout.count && !status) {
        int64_t entries = 0;
        round->count = blocks_in_round(jacobi, pass, round->first, round_bytes(call, jacobi), &entries);
        place_round(jacobi, pass, (size_t)round->count, (size_t)entries, scratch, round);
        round->stores = round->inverses && !pass->is_trial;
        if (!round->inverses)
            round->inverses = (scalar *)jacobi->layout.storage + round->first_entry;
        status = RUN_ON_BACKEND(extract_blocks, call, round);
        if (!status)
            status = invert_round(call, round);
        if (!status)
            status = RUN_ON_BACKEND(judge_blocks, call, round);
        round->first += round->count;
        round->first_entry += entries;
    }
    return status;
}

static shoal_status run_pass(const routine_call *call, const block_jacobi *jacobi, setup_pass *pass,
                             void *scratch) {
    setup_round round = {.matrix = *jacobi->matrix,
                         .patch_rows = jacobi->spread ? arrays_of(jacobi->spread)->column : NULL,
                         .layout = jacobi->layout,
                         .count = jacobi->layout.count,
                         .verdicts = pass->verdicts,
                         .tally = jacobi->tally,
                         .storage_tolerance = jacobi->storage_tolerance,
                         .stores = !pass->is_trial};
    round.matrix.values = pass->values;
    shoal_status status = shoal_clear(call, round.tally, sizeof(block_tally));
    if (!status && !takes_one_step(call, jacobi))
        status = run_rounds(call, jacobi, pass, &round, scratch);
#if SHOAL_HAS_GPU_KERNELS && (defined(SHOAL_PRECISION_S) || defined(SHOAL_PRECISION_D))
    else if (!status)
        status = TYPED(set_up_in_one_step_cuda)(call, &round);
#endif
    return status ? status : shoal_transfer(call, &pass->tally, round.tally, sizeof(block_tally));
}

/* Makes room for `bytes` of inverses, and writes the tables for the formats in `verdicts`, which is in host
 * memory or NULL for full precision. Whatever can run out does so before anything changes. */
static shoal_status lay_out(const routine_call *call, block_jacobi *jacobi, const uint8_t *verdicts,
                            int64_t bytes, int64_t *peak) {
    inverse_layout *layout = &jacobi->layout;
    const size_t rows = layout->tags ? (size_t)layout->n : 0, slices = layout->tags ? slice_count(layout) : 0;
    uint16_t *host_tags = shoal_host_array(call, rows, sizeof(uint16_t) + 1);
    slice *host_slices = shoal_host_array(call, slices, sizeof(slice));
    shoal_status status = host_tags && host_slices ? SHOAL_SUCCESS : SHOAL_ERROR_OUT_OF_MEMORY;
    void *storage = NULL;
    if (!status && bytes != jacobi->storage_bytes)
        status = shoal_allocate(call, &storage, (size_t)bytes);
    *peak = jacobi->storage_bytes + (storage ? bytes : 0);
    if (storage) {
        status = shoal_release(call, layout->storage);
        layout->storage = storage;
        jacobi->storage_bytes = bytes;
    }
    if (!status && rows) {
        describe_blocks(jacobi, verdicts, host_tags, host_slices);
        status = first_failure(shoal_transfer(call, layout->tags, host_tags, rows * sizeof(uint16_t)),
                               shoal_transfer(call, layout->slices, host_slices, slices * sizeof(slice)));
        if (!status && layout->tag_tops)
            status = shoal_transfer(call, layout->tag_tops, host_tags + rows, rows);
    }
    free(host_tags);
    free(host_slices);
    return status;
}

static void count_formats(const block_jacobi *jacobi, const uint8_t *verdicts,
                          shoal_block_jacobi_report *report) {
    const inverse_layout *layout = &jacobi->layout;
    int in_bytes[sizeof(double) + 1] = {0};
    report->inverse_bytes = verdicts ? 0 : jacobi->entries * layout->parts * layout->real_bytes;
    in_bytes[layout->real_bytes] = verdicts ? 0 : layout->count;
    for (int block = 0; verdicts && block < layout->count; block++) {
        in_bytes[bytes_per_real(layout, format_of(verdicts, block))]++;
        report->inverse_bytes +=
            stored_bytes(layout, size_on_host(jacobi, block), format_of(verdicts, block));
    }
    report->in_16_bits = in_bytes[2];
    report->in_32_bits = in_bytes[4];
    report->in_64_bits = in_bytes[8];
}

static shoal_status make_tables(const routine_call *call, block_jacobi *jacobi, int64_t *peak) {
    jacobi->table_bytes = (int64_t)place_tables(jacobi, NULL);
    jacobi->storage_bytes = is_adaptive(jacobi) ? 0 : jacobi->entries * (int64_t)sizeof(scalar);
    shoal_status status =
        shoal_allocate(call, &jacobi->tables, (size_t)(jacobi->table_bytes + jacobi->storage_bytes));
    if (status)
        return status;
    place_tables(jacobi, jacobi->tables);
    if (!is_adaptive(jacobi))
        jacobi->layout.storage = (char *)jacobi->tables + jacobi->table_bytes;
    if (jacobi->host_starts)
        status = shoal_transfer(call, jacobi->layout.starts, jacobi->host_starts,
                                ((size_t)jacobi->layout.count + 1) * sizeof(int));
    return status ? status : lay_out(call, jacobi, NULL, jacobi->storage_bytes, peak);
}

static shoal_status report_tally(const block_jacobi *jacobi, const block_tally *tally,
                                 shoal_block_jacobi_report *report) {
    report->singular = tally->in_state[SHOAL_BLOCK_SINGULAR];
    report->nearly_singular = tally->in_state[SHOAL_BLOCK_NEARLY_SINGULAR];
    report->not_finite = tally->in_state[SHOAL_BLOCK_NOT_FINITE];
    if (!tally->first_bad_from_end)
        return SHOAL_SUCCESS;
    report->first_bad_block = jacobi->layout.count - tally->first_bad_from_end;
    return jacobi->on_singular == SHOAL_SINGULAR_FAILS ? SHOAL_ERROR_SINGULAR : SHOAL_SUCCESS;
}

/* With adaptive storage, it goes on to lay the inverses out in the formats that they turn out to allow. */
static shoal_status run_trial(const routine_call *call, block_jacobi *jacobi, setup_pass *trial,
                              void *scratch, shoal_block_jacobi_report *report) {
    shoal_status status = run_pass(call, jacobi, trial, scratch);
    if (!status)
        status = report_tally(jacobi, &trial->tally, report);
    if (status || !trial->verdicts)
        return status;
    uint8_t *verdicts = shoal_host_array(call, (size_t)jacobi->layout.count, 1);
    status = verdicts ? shoal_transfer(call, verdicts, trial->verdicts, (size_t)jacobi->layout.count)
                      : SHOAL_ERROR_OUT_OF_MEMORY;
    if (!status) {
        count_formats(jacobi, verdicts, report);
        status = lay_out(call, jacobi, verdicts, report->inverse_bytes, &report->peak_bytes);
    }
    free(verdicts);
    return status;
}

shoal_status TYPED(set_inverses)(const routine_call *call, block_jacobi *jacobi, const void *values,
                                 shoal_block_jacobi_report *report) {
    const bool is_new = !jacobi->tables;
    const bool needs_trial = is_adaptive(jacobi) || (!is_new && jacobi->on_singular == SHOAL_SINGULAR_FAILS);
    report->peak_bytes = jacobi->storage_bytes;
    count_formats(jacobi, NULL, report);
    shoal_status status = is_new ? make_tables(call, jacobi, &report->peak_bytes) : SHOAL_SUCCESS;
    if (status)
        return status;

    setup_pass trial = {.values = values, .is_trial = true},
               final = {.values = values, .verdicts = jacobi->verdicts};
    const size_t for_trial = needs_trial ? largest_round(call, jacobi, &trial) : 0,
                 for_final = largest_round(call, jacobi, &final);
    const size_t for_rounds = for_trial > for_final ? for_trial : for_final;
    const size_t bytes = for_rounds + (is_adaptive(jacobi) ? (size_t)jacobi->layout.count : 0);
    void *scratch = NULL;
    status = shoal_take_scratch(call, &scratch, bytes);
    if (status)
        return status;
    trial.verdicts = is_adaptive(jacobi) ? (uint8_t *)scratch + for_rounds : NULL;
    if (needs_trial)
        status = run_trial(call, jacobi, &trial, scratch, report);
    if (!status)
        status = run_pass(call, jacobi, &final, scratch);
    if (!status)
        status = report_tally(jacobi, &final.tally, report);
    report->peak_bytes += jacobi->table_bytes + (int64_t)bytes;
    return first_failure(status, shoal_return_scratch(call, scratch));
}

shoal_status TYPED(apply_inverses)(const routine_call *call, const block_jacobi *jacobi,
                                   const product_vectors *vectors) {
    return RUN_ON_BACKEND(apply_inverses, call,
                          &(const inverse_product){.layout = jacobi->layout, .vectors = *vectors});
}
