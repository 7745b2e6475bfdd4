/* A matrix as an operator, and the calls that take one in any format. */
#include "sparse/matrix/matrix.h"
#include "sparse/matrix/convert/convert.h"

static const typed_matrix_work *work_for(shoal_operator a) {
    static const typed_matrix_work *const work[] = {&shoal_smatrix_work, &shoal_dmatrix_work,
                                                    &shoal_cmatrix_work, &shoal_zmatrix_work};
    return work[a->precision];
}

static shoal_status apply(const routine_call *call, shoal_operator a, const product_vectors *vectors) {
    return work_for(a)->multiply(call, (sparse_matrix *)a, vectors);
}

/* Threads that race here each make one, and all but the first throw theirs away. */
static shoal_status prepare_transpose(const routine_call *call, shoal_operator a) {
    sparse_matrix *matrix = (sparse_matrix *)a, *none = NULL;
    if (atomic_load(&matrix->transposed) || matrix->compressed.dense_ld)
        return SHOAL_SUCCESS;
    shoal_operator made = NULL;
    const shoal_status status = shoal_make_transposed(call, matrix, &made);
    if (status == SHOAL_ERROR_CAPTURING)
        return shoal_fail(
            call, status,
            "a matrix's first transposed product blocks, so make one before the capture; nrhs may be 0");
    return status || atomic_compare_exchange_strong(&matrix->transposed, &none, (sparse_matrix *)made)
               ? status
               : shoal_let_go(call, made);
}

static const sparse_view *arrays(shoal_operator a) {
    return &whole_of((sparse_matrix *)a)->compressed;
}

static shoal_status weigh_rows(const routine_call *call, shoal_operator a, uint16_t *weights) {
    return work_for(a)->pass_over_rows(call, arrays(a), NULL, NULL, NULL, weights);
}

static shoal_status find_residual(const routine_call *call, shoal_operator a, const void *x, const void *b,
                                  const double *scale, void *residual) {
    return work_for(a)->pass_over_rows(call, arrays(a), x, b, scale, residual);
}

static shoal_status release(const routine_call *call, shoal_operator a) {
    sparse_matrix *matrix = (sparse_matrix *)a;
    shoal_status status = shoal_release_arrays(call, &matrix->arrays);
    status = first_failure(status, shoal_let_go(call, (shoal_operator)atomic_load(&matrix->transposed)));
    return first_failure(status, shoal_let_go(call, (shoal_operator)matrix->source));
}

static const operator_functions functions = {.apply = apply,
                                             .can_transpose = true,
                                             .can_scale = true,
                                             .prepare_transpose = prepare_transpose,
                                             .arrays = arrays,
                                             .weigh_rows = weigh_rows,
                                             .find_residual = find_residual,
                                             .release = release};

bool shoal_check_is_matrix(const routine_call *call, shoal_operator a) {
    return a->functions == &functions || REFUSE(call, "a must be a matrix");
}

shoal_status shoal_new_matrix(const routine_call *call, sparse_precision precision, int rows, int columns,
                              sparse_matrix **a) {
    shoal_operator made = NULL;
    const shoal_status status = shoal_new_operator(call, &functions, sizeof **a, precision, rows, &made);
    *a = (sparse_matrix *)made;
    if (made) {
        made->columns = columns;
        atomic_init(&(*a)->transposed, NULL);
    }
    return status;
}

shoal_status shoal_deliver_matrix(builder *build, sparse_matrix *a, shoal_operator *result) {
    BUILD(build, work_for(&a->base)->copy_values, a);
    if (!build->status && on_gpu(build->call) && a->base.rows == a->base.columns)
        a->base.dot_parts = (int)work_for(&a->base)->dot_parts(a);
    return shoal_deliver_operator(build->call, shoal_end_building(build, &a->arrays), &a->base, result);
}

static shoal_status refresh(const routine_call *call,
                            const sparse_matrix *a) { /* NOLINT(misc-no-recursion) */
    if (a->source && a->source->compressed.dense_ld)
        return shoal_fail(
            call, SHOAL_ERROR_NOT_SUPPORTED,
            "a has the pattern that a dense matrix had, which may have changed; convert that again");
    const shoal_status status = a->source ? refresh(call, a->source) : SHOAL_SUCCESS;
    return status ? status : work_for((shoal_operator)a)->copy_values(call, a);
}

shoal_status shoal_matrix_refresh(shoal_queue queue, shoal_operator a) {
    const routine_call *call = THIS_CALL(queue);
    return shoal_check_operator(call, "a", a, ANY_PRECISION) && shoal_check_is_matrix(call, a)
               ? refresh(call, (const sparse_matrix *)a)
               : SHOAL_ERROR_INVALID_ARGUMENT;
}

shoal_status shoal_matrix_describe(shoal_operator a, shoal_matrix_description *description) {
    const routine_call *call = THIS_CALL(NULL);
    if (!shoal_check_not_null(call, "a", a) || !shoal_check_is_matrix(call, a) ||
        !shoal_check_not_null(call, "description", description))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    const sparse_matrix *matrix = (const sparse_matrix *)a;
    const sparse_view *view = &matrix->compressed;
    *description = (shoal_matrix_description){
        .rows = a->rows,
        .columns = a->columns,
        .format = matrix->format,
        .storage = matrix->tiled.storage,
        .block_size = matrix->block_size,
        .entries = matrix->entries,
        .stored = values_in(view) + matrix->padded_values.slots,
        .rest = is_in_one_piece(matrix) ? 0 : view->entries,
        .row_start = view->row_start,
        .row = matrix->row_of_entry,
        .column = view->column,
        .values = view->values,
        .layout = (view->base ? SHOAL_ONE_BASED : 0) | (view->has_wide_starts ? SHOAL_64_BIT_STARTS : 0) |
                  (view->blocks_are_row_major ? SHOAL_ROW_MAJOR_BLOCKS : 0),
        .ld = view->dense_ld};
    return SHOAL_SUCCESS;
}
