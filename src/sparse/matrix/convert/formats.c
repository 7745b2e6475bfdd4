#include "sparse/matrix/convert/formats.h"
#include "sparse/matrix/convert/format_steps.h"
#include "sparse/matrix/inspection.h"

#include <math.h>

static const double usual_max_fill = 10, slots_always_allowed = 0x1p25;

static void give_values(const conversion *job, int64_t slots, int *origin, value_copy *part) {
    builder *build = job->build;
    shoal_operator made = &job->made->base;
    const size_t parts = element_bytes_of(made) / real_bytes_of(made);
    const shoal_storage storage = part == &job->made->padded_values ? job->options.storage : SHOAL_STORE_FULL;
    const size_t bytes = parts * (size_t)bytes_in_storage(storage, (int)real_bytes_of(made));
    made->is_copy = true;
    *part = (value_copy){.slots = slots,
                         .values = shoal_keep_array(build, shoal_build_array(build, slots, bytes)),
                         .origin = shoal_keep_array(build, origin),
                         .source = job->source_values,
                         .next_duplicate = shoal_keep_array(build, job->entries.next_duplicate),
                         .conjugates = job->made->conjugates_source};
}

int *shoal_make_slots(const conversion *job, int64_t slots, value_copy *part) {
    static const char *const names[] = {
        [SHOAL_FORMAT_ELL] = "ELL",    [SHOAL_FORMAT_SELLP] = "SELL-P", [SHOAL_FORMAT_HYBRID] = "HYBRID",
        [SHOAL_FORMAT_DIA] = "DIA",    [SHOAL_FORMAT_BSR] = "BSR",      [SHOAL_FORMAT_SPLIT] = "SPLIT",
        [SHOAL_FORMAT_DENSE] = "DENSE"};
    const double entries = job->entries.count, wanted = job->options.max_fill;
    const double most = wanted > 0 ? wanted * entries : fmax(usual_max_fill * entries, slots_always_allowed);
    if ((double)slots > fmin(most, 0x1p56))
        BUILD(job->build, shoal_fail, SHOAL_ERROR_NOT_SUPPORTED,
              "the padding of %s would store %.0f values for %.0f entries, but max_fill allows %.0f "
              "values; choose another format",
              names[job->options.format], (double)slots, entries, floor(most));
    int *origin = shoal_build_ints(job->build, slots, PADDING);
    give_values(job, slots, origin, part);
    return origin;
}

static void make_compressed(const conversion *job, const entry_list *pattern, int block_size) {
    sparse_view *view = &job->made->compressed;
    *view = (sparse_view){.rows = pattern->rows,
                          .columns = pattern->columns,
                          .block_size = block_size,
                          .row_start = shoal_keep_array(job->build, pattern->start),
                          .column = shoal_keep_array(job->build, pattern->column),
                          .values = job->made->compressed_values.values};
    shoal_inspect_pattern(job->build, view, 1);
}

void shoal_make_csr(const conversion *job, const entry_list *entries) {
    give_values(job, entries->count, entries->origin, &job->made->compressed_values);
    make_compressed(job, entries, 1);
}

void shoal_make_coo(const conversion *job, const entry_list *entries) {
    shoal_make_csr(job, entries);
    job->made->row_of_entry = shoal_keep_array(job->build, entries->row);
}

static int64_t padded_rows(const conversion *job) {
    return slices_of(job->entries.rows) * ROWS_IN_SLICE;
}

/* `lay` has the width or the slices. */
static void make_sliced(const conversion *job, laying_out *lay, int64_t slots) {
    sliced_view *view = &lay->sliced;
    lay->entries = job->entries;
    lay->origin = shoal_make_slots(job, slots, &job->made->padded_values);
    view->rows = job->entries.rows, view->columns = job->entries.columns;
    view->column = lay->column = shoal_keep_array(job->build, shoal_build_ints(job->build, slots, PADDING));
    view->values = job->made->padded_values.values;
    BUILD(job->build, place_in_slice, job->entries.count, lay);
    job->made->sliced = *view;
}

static void tally_lengths(const conversion *job, int tallies[LONGEST_TALLIED + 1]) {
    const laying_out lay = {job->entries, .tallies = shoal_build_ints(job->build, LONGEST_TALLIED + 1, 0)};
    BUILD(job->build, measure_row, job->entries.rows, &lay);
    BUILD(job->build, shoal_transfer, tallies, lay.tallies, (LONGEST_TALLIED + 1) * sizeof(int));
}

void shoal_make_ell(const conversion *job) {
    int tallies[LONGEST_TALLIED + 1] = {0};
    tally_lengths(job, tallies);
    const int width = tallies[LONGEST_TALLIED];
    make_sliced(job, &(laying_out){.sliced.width = width}, padded_rows(job) * width);
}

void shoal_make_sellp(const conversion *job) {
    const int64_t slices = slices_of(job->entries.rows);
    laying_out lay = {job->entries, .numbers = shoal_build_ints(job->build, slices + 1, 0)};
    BUILD(job->build, measure_row, job->entries.rows, &lay);
    const int64_t widths = shoal_add_up(job->build, lay.numbers, slices);
    lay.sliced.slice_start = shoal_keep_array(job->build, lay.numbers);
    lay.sliced.width = slices > 0 ? (int)(widths / slices) : 0;
    make_sliced(job, &lay, widths * ROWS_IN_SLICE);
}

void shoal_make_hybrid(const conversion *job) {
    int tallies[LONGEST_TALLIED + 1] = {0}, width = LONGEST_TALLIED - 1;
    tally_lengths(job, tallies);
    for (int64_t filled = tallies[width]; width > 0 && (filled == 0 || 3 * filled < job->entries.rows);)
        filled += tallies[--width];
    laying_out lay = {.sliced.width = width,
                      .is_left_over = shoal_build_array(job->build, job->entries.count + 1, sizeof(int))};
    make_sliced(job, &lay, padded_rows(job) * width);
    const entry_list rest = shoal_choose_entries(job->build, &job->entries, lay.is_left_over);
    shoal_make_coo(job, &rest);
}

int *shoal_number_diagonals(const conversion *job, int *count) {
    const int64_t diagonals = (int64_t)job->entries.rows + job->entries.columns;
    const laying_out lay = {job->entries, .numbers = shoal_build_ints(job->build, diagonals + 1, 0)};
    BUILD(job->build, place_on_diagonal, job->entries.count, &lay);
    *count = (int)shoal_add_up(job->build, lay.numbers, diagonals);
    return lay.numbers;
}

void shoal_make_dia(const conversion *job) {
    laying_out lay = {job->entries, .sliced = {.rows = job->entries.rows, .columns = job->entries.columns}};
    sliced_view *view = &lay.sliced;
    lay.numbers = shoal_number_diagonals(job, &view->width);
    lay.origin = shoal_make_slots(job, padded_rows(job) * view->width, &job->made->padded_values);
    view->offset = lay.column =
        shoal_keep_array(job->build, shoal_build_ints(job->build, view->width, INT_MIN));
    view->values = job->made->padded_values.values;
    BUILD(job->build, place_on_diagonal, job->entries.count, &lay);
    job->made->sliced = *view;
}

void shoal_make_bsr(const conversion *job) {
    builder *build = job->build;
    const int side = job->options.block_size, count = job->entries.count;
    laying_out lay = {job->entries, .block_size = side};
    lay.block_row = shoal_build_array(build, count, sizeof(int));
    lay.block_column = shoal_build_array(build, count, sizeof(int));
    BUILD(build, place_in_block, count, &lay);
    const pair_list pairs = {job->entries.rows / side, job->entries.columns / side, count, lay.block_row,
                             .column = lay.block_column};
    const entry_list blocks = shoal_group_pairs(build, &pairs, NUMBERS_PAIRS);
    shoal_drop_array(build, lay.block_row);
    shoal_drop_array(build, lay.block_column);
    lay.numbers = blocks.entry_of_pair;
    lay.origin = shoal_make_slots(job, (int64_t)blocks.count * side * side, &job->made->compressed_values);
    BUILD(build, place_in_block, count, &lay);
    make_compressed(job, &blocks, side);
}

void shoal_make_dense(const conversion *job) {
    const int rows = job->entries.rows, columns = job->entries.columns;
    value_copy *part = &job->made->compressed_values;
    const laying_out lay = {job->entries, .origin = shoal_make_slots(job, (int64_t)rows * columns, part)};
    BUILD(job->build, place_densely, job->entries.count, &lay);
    job->made->compressed = dense_view(rows, columns, part->values, rows > 1 ? rows : 1);
}
