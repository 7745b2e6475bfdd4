#include "sparse/matrix/creation.h"
#include "sparse/matrix/convert/formats.h"
#include "sparse/matrix/inspection.h"

enum { ALL_LAYOUT_FLAGS = SHOAL_ONE_BASED | SHOAL_64_BIT_STARTS | SHOAL_ROW_MAJOR_BLOCKS };

static size_t alignment_of(const given_matrix *given) {
    return real_bytes_in(given->precision);
}

static bool check_sizes(const routine_call *call, const given_matrix *given, shoal_operator *a) {
    return shoal_check_new_operator(call, "a", a) &&
           shoal_check_not_negative(call, given->rows_name, given->rows) &&
           shoal_check_not_negative(call, given->columns_name, given->columns);
}

shoal_status shoal_create_compressed(const routine_call *call, const given_matrix *given, shoal_operator *a) {
    const int side = given->block_size, layout = given->layout;
    const bool has_wide_starts = layout & SHOAL_64_BIT_STARTS;
    if (!check_sizes(call, given, a) || !shoal_check_range(call, "block_size", side, 1, MAX_BLOCK_SIZE) ||
        !shoal_check_range(call, "block_rows * block_size", (int64_t)given->rows * side, 0, INT_MAX) ||
        !shoal_check_range(call, "block_columns * block_size", (int64_t)given->columns * side, 0, INT_MAX) ||
        !((layout & ~ALL_LAYOUT_FLAGS) == 0 ||
          REFUSE(call, "layout is %d, which has unknown flags", layout)) ||
        (given->rows > 0 && !shoal_check_pointer(call, "row_start", given->row_start,
                                                 has_wide_starts ? _Alignof(int64_t) : _Alignof(int))))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    sparse_matrix *made = NULL;
    builder build = {call, .status = shoal_new_matrix(call, given->precision, given->rows * side,
                                                      given->columns * side, &made)};
    if (build.status)
        return build.status;
    made->compressed = (sparse_view){.rows = given->rows,
                                     .columns = given->columns,
                                     .block_size = side,
                                     .row_start = given->row_start,
                                     .column = given->column,
                                     .values = given->values,
                                     .base = layout & SHOAL_ONE_BASED ? 1 : 0,
                                     .has_wide_starts = has_wide_starts,
                                     .blocks_are_row_major = layout & SHOAL_ROW_MAJOR_BLOCKS};
    shoal_inspect_pattern(&build, &made->compressed, alignment_of(given));
    made->format = side > 1 ? SHOAL_FORMAT_BSR : SHOAL_FORMAT_CSR;
    made->block_size = side;
    made->entries = values_in(&made->compressed);
    return shoal_deliver_matrix(&build, made, a);
}

shoal_status shoal_create_from_triplets(const routine_call *call, const given_matrix *given,
                                        shoal_operator *a) {
    if (!check_sizes(call, given, a) || !shoal_check_range(call, "count", given->count, 0, MOST_INDEXED) ||
        !shoal_check_range(call, "layout", given->layout, SHOAL_ZERO_BASED, SHOAL_ONE_BASED) ||
        (given->count > 0 && (!shoal_check_pointer(call, "row", given->row, _Alignof(int)) ||
                              !shoal_check_pointer(call, "column", given->column, _Alignof(int)) ||
                              !shoal_check_pointer(call, "values", given->values, alignment_of(given)))))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    sparse_matrix *made = NULL;
    builder build = {call,
                     .status = shoal_new_matrix(call, given->precision, given->rows, given->columns, &made)};
    if (build.status)
        return build.status;
    const pair_list triplets = {.rows = given->rows,
                                .columns = given->columns,
                                .count = (int)given->count,
                                .row = given->row,
                                .column = given->column,
                                .base = given->layout};
    shoal_check_triplets(&build, &triplets);
    const conversion job = {&build, made, .entries = shoal_group_pairs(&build, &triplets, MERGES_DUPLICATES),
                            .source_values = given->values};
    made->format = SHOAL_FORMAT_CSR;
    made->block_size = 1;
    made->entries = job.entries.count;
    shoal_make_csr(&job, &job.entries);
    return shoal_deliver_matrix(&build, made, a);
}

shoal_status shoal_create_dense(const routine_call *call, const given_matrix *given, shoal_operator *a) {
    if (!check_sizes(call, given, a) ||
        !shoal_check_range(call, "ld", given->ld, given->rows > 1 ? given->rows : 1, INT_MAX) ||
        (given->rows > 0 && given->columns > 0 &&
         !shoal_check_pointer(call, "values", given->values, alignment_of(given))))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    sparse_matrix *made = NULL;
    builder build = {call,
                     .status = shoal_new_matrix(call, given->precision, given->rows, given->columns, &made)};
    if (build.status)
        return build.status;
    made->compressed = dense_view(given->rows, given->columns, given->values, given->ld);
    made->format = SHOAL_FORMAT_DENSE;
    made->block_size = 1;
    made->entries = made->compressed.entries;
    return shoal_deliver_matrix(&build, made, a);
}
