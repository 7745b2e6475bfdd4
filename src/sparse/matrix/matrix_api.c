/* The typed wrappers of the calls that make a matrix. */
#include "core/precision.h"
#include "sparse/matrix/creation.h"

#include <shoal/matrix.h>

static shoal_status create(const routine_call *call, const char *rows_name, const char *columns_name,
                           int rows, int columns, int block_size, const void *row_start, const int *column,
                           const scalar *values, int layout, shoal_operator *a) {
    const given_matrix given = {OWN_PRECISION,    rows_name,       columns_name, rows,
                                columns,          block_size,      row_start,    .column = column,
                                .values = values, .layout = layout};
    return shoal_create_compressed(call, &given, a);
}

shoal_status TYPED(csr_create)(shoal_queue queue, int n, const void *row_start, const int *column,
                               const scalar *values, int layout, shoal_operator *a) {
    return create(THIS_CALL(queue), "n", "n", n, n, 1, row_start, column, values, layout, a);
}

shoal_status TYPED(csr_create_rectangular)(shoal_queue queue, int rows, int columns, const void *row_start,
                                           const int *column, const scalar *values, int layout,
                                           shoal_operator *a) {
    return create(THIS_CALL(queue), "rows", "columns", rows, columns, 1, row_start, column, values, layout,
                  a);
}

shoal_status TYPED(bsr_create)(shoal_queue queue, int block_rows, int block_size, const void *row_start,
                               const int *column, const scalar *values, int layout, shoal_operator *a) {
    return create(THIS_CALL(queue), "block_rows", "block_rows", block_rows, block_rows, block_size, row_start,
                  column, values, layout, a);
}

shoal_status TYPED(bsr_create_rectangular)(shoal_queue queue, int block_rows, int block_columns,
                                           int block_size, const void *row_start, const int *column,
                                           const scalar *values, int layout, shoal_operator *a) {
    return create(THIS_CALL(queue), "block_rows", "block_columns", block_rows, block_columns, block_size,
                  row_start, column, values, layout, a);
}

shoal_status TYPED(coo_create)(shoal_queue queue, int rows, int columns, int64_t count, const int *row,
                               const int *column, const scalar *values, int layout, shoal_operator *a) {
    const given_matrix given = {OWN_PRECISION,    "rows",          "columns",  rows,
                                columns,          .count = count,  .row = row, .column = column,
                                .values = values, .layout = layout};
    return shoal_create_from_triplets(THIS_CALL(queue), &given, a);
}

shoal_status TYPED(dense_create)(shoal_queue queue, int rows, int columns, const scalar *values, int ld,
                                 shoal_operator *a) {
    const given_matrix given = {OWN_PRECISION, "rows", "columns", rows, columns, .values = values, .ld = ld};
    return shoal_create_dense(THIS_CALL(queue), &given, a);
}
