#include "sparse/matrix/inspection.h"
#include "core/check.h"
#include "sparse/matrix/chunk_steps.h"

#include <inttypes.h>

enum {
    /* A long row has more entries than this, and than so many times the mean. */
    SHORTEST_LONG_ROW = 256,
    LONG_ROW_FACTOR = 16,
    /* The last chunk of a run of rows is seldom full, and a run is cut by one thread. */
    ENTRIES_PER_RUN = 32 * CHUNK_ENTRIES,
    FEWEST_ROWS_PER_RUN = 16
};

static const double following_share_if_regular = 0.6, following_share_if_structured = 0.9;

/* As the caller wrote it. */
static shoal_status fetch_start(const routine_call *call, const sparse_view *matrix, int64_t row,
                                int64_t *start) {
    if (matrix->has_wide_starts)
        return shoal_transfer(call, start, (const int64_t *)matrix->row_start + row, sizeof *start);
    int narrow = 0;
    const shoal_status status =
        shoal_transfer(call, &narrow, (const int *)matrix->row_start + row, sizeof narrow);
    *start = narrow;
    return status;
}

static shoal_status refuse_start(const routine_call *call, const sparse_view *matrix, int row) {
    int64_t start = 0, end = 0;
    const shoal_status status =
        first_failure(fetch_start(call, matrix, row, &start), fetch_start(call, matrix, row + 1, &end));
    return status ? status
                  : shoal_fail(call, SHOAL_ERROR_INVALID_ARGUMENT,
                               "row %d ends before it starts: row_start[%d] is %" PRId64
                               " and row_start[%d] is %" PRId64,
                               row, row, start, row + 1, end);
}

static shoal_status refuse_column(const routine_call *call, const sparse_view *matrix, int row) {
    enum { CHUNK = 256 };
    int64_t start = 0, end = 0;
    shoal_status status =
        first_failure(fetch_start(call, matrix, row, &start), fetch_start(call, matrix, row + 1, &end));
    for (; start < end && !status; start += CHUNK) {
        int columns[CHUNK];
        const int64_t first = start - matrix->base, count = end - start < CHUNK ? end - start : CHUNK;
        status = shoal_transfer(call, columns, matrix->column + first, (size_t)count * sizeof(int));
        for (int k = 0; k < count && !status; k++)
            if (!is_valid_column(matrix, columns[k]))
                return shoal_fail(call, SHOAL_ERROR_INVALID_ARGUMENT,
                                  "column[%" PRId64 "], in row %d, is %d, but must be from %d to %d",
                                  first + k, row, columns[k], matrix->base,
                                  matrix->columns - 1 + matrix->base);
    }
    return status
               ? status
               : shoal_fail(call, SHOAL_ERROR_INVALID_ARGUMENT, "row %d changed while it was checked", row);
}

static shoal_status count_entries(const routine_call *call, sparse_view *matrix, size_t alignment) {
    int64_t start = 0;
    shoal_status status = fetch_start(call, matrix, 0, &start);
    if (!status && start != matrix->base)
        return shoal_fail(call, SHOAL_ERROR_INVALID_ARGUMENT,
                          "row_start[0] is %" PRId64 ", but must be %d %s SHOAL_ONE_BASED", start,
                          matrix->base, matrix->base ? "with" : "without");
    if (!status)
        status = fetch_start(call, matrix, matrix->rows, &start);
    matrix->entries = start > matrix->base ? start - matrix->base : 0;
    if (!status && matrix->entries > 0 &&
        (!shoal_check_pointer(call, "column", matrix->column, _Alignof(int)) ||
         !shoal_check_pointer(call, "values", matrix->values, alignment)))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    return status;
}

static size_t place_tables(sparse_view *matrix, void *tables, pattern_findings **findings) {
    memory_parts parts = {tables, 0};
    *findings = next_part(&parts, sizeof **findings);
    matrix->twin_distance = next_part(&parts, (size_t)matrix->rows);
    matrix->left_of_diagonal = next_part(&parts, (size_t)matrix->rows);
    matrix->long_rows = next_part(&parts, (size_t)(matrix->entries / matrix->long_row) * sizeof(int));
    return parts.used;
}

static shoal_status judge(const routine_call *call, sparse_view *matrix, const pattern_findings *findings) {
    pattern_findings found = {0};
    const shoal_status status = shoal_transfer(call, &found, findings, sizeof found);
    matrix->is_sorted = !found.is_unsorted;
    matrix->long_row_count = found.long_row_count;
    matrix->is_regular =
        !found.long_row_count && found.following_rows >= following_share_if_regular * matrix->rows;
    matrix->is_structured =
        matrix->is_regular && found.following_rows >= following_share_if_structured * matrix->rows;
    if (found.bad_start_from_end)
        return refuse_start(call, matrix, matrix->rows - found.bad_start_from_end);
    return found.bad_column_from_end ? refuse_column(call, matrix, matrix->rows - found.bad_column_from_end)
                                     : status;
}

static void cut_into_chunks(builder *build, sparse_view *matrix, int64_t mean) {
    const int rows_per_run = FEWEST_ROWS_PER_RUN + (int)(ENTRIES_PER_RUN / (mean + 2));
    const int64_t runs = runs_of(matrix->rows, rows_per_run);
    int *counts = shoal_build_ints(build, runs + 3, 0), tallies[2] = {0};
    if (build->status)
        return;
    row_cutting cut = {*matrix, rows_per_run, .chunks_before = counts, .tallies = counts + runs + 1};
    BUILD(build, cut_rows, runs, &cut);
    matrix->chunk_count = (int)shoal_add_up(build, counts, runs);
    matrix->chunks =
        shoal_keep_array(build, shoal_build_array(build, matrix->chunk_count + 1, sizeof(row_chunk)));
    matrix->cut_rows =
        shoal_keep_array(build, shoal_build_array(build, matrix->entries / CHUNK_ENTRIES, sizeof(cut_row)));
    cut.matrix = *matrix;
    BUILD(build, cut_rows, runs, &cut);
    BUILD(build, shoal_transfer, tallies, cut.tallies, sizeof tallies);
    matrix->piece_count = tallies[0], matrix->cut_row_count = tallies[1];
}

void shoal_inspect_pattern(builder *build, sparse_view *matrix, size_t value_alignment) {
    if (matrix->rows == 0)
        return;
    BUILD(build, count_entries, matrix, value_alignment);
    const int64_t mean = matrix->entries / matrix->rows;
    matrix->long_row = mean < SHORTEST_LONG_ROW / LONG_ROW_FACTOR ? SHORTEST_LONG_ROW
                       : mean < INT_MAX / 2 / LONG_ROW_FACTOR     ? (int)mean * LONG_ROW_FACTOR
                                                                  : INT_MAX / 2;
    pattern_findings *findings = NULL;
    void *tables = shoal_build_array(build, 1, place_tables(matrix, NULL, &findings));
    place_tables(matrix, shoal_keep_array(build, tables), &findings);
    BUILD(build, shoal_clear, findings, sizeof *findings);
    BUILD(build, FOR_BACKEND(build->call, shoal_inspect_cuda, shoal_inspect_host),
          &(const inspection){.matrix = *matrix, .findings = findings});
    BUILD(build, judge, matrix, findings);
    if (on_gpu(build->call) && matrix->block_size == 1)
        cut_into_chunks(build, matrix, mean);
}
