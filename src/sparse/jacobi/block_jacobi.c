/* The front end of block-Jacobi preconditioners. */
#include "sparse/jacobi/block_jacobi.h"
#include "sparse/jacobi/blocking.h"
#include "sparse/jacobi/inverses.h"
#include "sparse/jacobi/patches.h"

#include <stdlib.h>

static shoal_status apply(const routine_call *call, shoal_operator m, const product_vectors *vectors) {
    const block_jacobi *jacobi = (const block_jacobi *)m;
    return jacobi->spread ? shoal_apply_patches(call, jacobi, vectors)
                          : TYPED_AS(m, apply_inverses)(call, jacobi, vectors);
}

static shoal_status prepare_transpose(const routine_call *call, shoal_operator m) {
    shoal_operator spread = ((const block_jacobi *)m)->spread, sum = ((const block_jacobi *)m)->sum;
    const shoal_status status = spread ? spread->functions->prepare_transpose(call, spread) : SHOAL_SUCCESS;
    return status || !sum ? status : sum->functions->prepare_transpose(call, sum);
}

static shoal_status release(const routine_call *call, shoal_operator m) {
    block_jacobi *jacobi = (block_jacobi *)m;
    shoal_status status = shoal_release(call, jacobi->tables);
    if (is_adaptive(jacobi))
        status = first_failure(status, shoal_release(call, jacobi->layout.storage));
    free(jacobi->host_starts);
    status = first_failure(status, shoal_let_go(call, jacobi->spread));
    status = first_failure(status, shoal_let_go(call, jacobi->sum));
    return first_failure(status, shoal_let_go(call, jacobi->source));
}

static const operator_functions functions = {
    .apply = apply, .can_transpose = true, .prepare_transpose = prepare_transpose, .release = release};

static bool check_matrix(const routine_call *call, shoal_operator a) {
    return shoal_check_operator(call, "a", a, ANY_PRECISION) &&
           (arrays_of(a) || REFUSE(call, "a must be a CSR or BSR matrix, or one in another format")) &&
           shoal_check_square(call, "a", a);
}

static bool check_options(const routine_call *call, const shoal_block_jacobi_options *options) {
    return shoal_check_reserved(call, "options", options->reserved) &&
           shoal_check_range(call, "options->on_singular", options->on_singular, SHOAL_SINGULAR_FAILS,
                             SHOAL_SINGULAR_USES_DIAGONAL) &&
           ((options->storage_tolerance >= 0 && options->storage_tolerance < 1) ||
            REFUSE(call, "options->storage_tolerance is %g, but must be from 0 to below 1",
                   options->storage_tolerance));
}

static bool check_block_jacobi(const routine_call *call, shoal_operator m, sparse_precision precision) {
    return shoal_check_operator(call, "m", m, precision) &&
           (m->functions == &functions || REFUSE(call, "m must be a block-Jacobi preconditioner"));
}

static shoal_status invert_and_report(const routine_call *call, shoal_operator m, const void *values,
                                      shoal_block_jacobi_report *wanted) {
    block_jacobi *jacobi = (block_jacobi *)m;
    shoal_block_jacobi_report report = {.blocks = jacobi->layout.count,
                                        .largest_size = jacobi->layout.largest,
                                        .first_bad_block = -1,
                                        .first_bad_row = -1};
    const shoal_status status =
        jacobi->layout.n ? TYPED_AS(m, set_inverses)(call, jacobi, values, &report) : SHOAL_SUCCESS;
    if (report.first_bad_block >= 0)
        report.first_bad_row = first_row_on_host(jacobi, report.first_bad_block);
    if (wanted && (!status || status == SHOAL_ERROR_SINGULAR))
        *wanted = report;
    if (status != SHOAL_ERROR_SINGULAR)
        return status;
    if (jacobi->spread)
        return shoal_fail(
            call, status,
            "of %d patches, %d are singular, %d nearly singular and %d not finite; the first is "
            "patch %d, counting from 0",
            report.blocks, report.singular, report.nearly_singular, report.not_finite,
            report.first_bad_block);
    return shoal_fail(call, status,
                      "of %d blocks, %d are singular, %d nearly singular and %d not finite; the first is "
                      "block %d, rows %d to %d counting from 0",
                      report.blocks, report.singular, report.nearly_singular, report.not_finite,
                      report.first_bad_block, report.first_bad_row,
                      first_row_on_host(jacobi, report.first_bad_block + 1) - 1);
}

static const shoal_block_jacobi_options defaults;

static shoal_status create(const routine_call *call, shoal_operator a, const shoal_patches *patches,
                           const shoal_block_jacobi_options *options, shoal_operator *m,
                           shoal_block_jacobi_report *report) {
    shoal_operator made = NULL;
    shoal_status status =
        shoal_new_operator(call, &functions, sizeof(block_jacobi), a->precision, a->rows, &made);
    if (status)
        return status;
    block_jacobi *jacobi = (block_jacobi *)made;
    jacobi->source = shoal_hold_operator(a);
    jacobi->matrix = arrays_of(a);
    jacobi->layout = (inverse_layout){.n = a->rows,
                                      .real_bytes = (int)real_bytes_of(a),
                                      .parts = (int)(element_bytes_of(a) / real_bytes_of(a))};
    jacobi->on_singular = options->on_singular;
    jacobi->storage_tolerance = options->storage_tolerance;
    made->dot_parts = on_gpu(call) && !patches ? (int)(((int64_t)a->rows + SLICE_ROWS - 1) / SLICE_ROWS) : 0;
    if (patches)
        status = shoal_take_patches(call, jacobi, patches);
    else if (a->rows)
        status = shoal_choose_blocks(call, jacobi, options);
    if (!status)
        status = invert_and_report(call, made, jacobi->matrix->values, report);
    return shoal_deliver_operator(call, status, made, m);
}

shoal_status shoal_block_jacobi_create(shoal_queue queue, shoal_operator a,
                                       const shoal_block_jacobi_options *options, shoal_operator *m,
                                       shoal_block_jacobi_report *report) {
    const routine_call *call = THIS_CALL(queue);
    options = options ? options : &defaults;
    return shoal_check_new_operator(call, "m", m) && check_matrix(call, a) && check_options(call, options) &&
                   shoal_check_blocking(call, options, a->rows)
               ? create(call, a, NULL, options, m, report)
               : SHOAL_ERROR_INVALID_ARGUMENT;
}

shoal_status shoal_schwarz_create(shoal_queue queue, shoal_operator a, const shoal_patches *patches,
                                  const shoal_block_jacobi_options *options, shoal_operator *m,
                                  shoal_block_jacobi_report *report) {
    const routine_call *call = THIS_CALL(queue);
    options = options ? options : &defaults;
    return shoal_check_new_operator(call, "m", m) && check_matrix(call, a) &&
                   shoal_check_patches(call, patches, a->rows) && check_options(call, options) &&
                   (!(options->blocking || options->size || options->sizes || options->count) ||
                    REFUSE(
                        call,
                        "the patches are the blocks, so options->blocking, size, sizes and count must be 0"))
               ? create(call, a, patches, options, m, report)
               : SHOAL_ERROR_INVALID_ARGUMENT;
}

static bool check_values(const routine_call *call, shoal_operator m, const void *values) {
    const block_jacobi *jacobi = (const block_jacobi *)m;
    if (jacobi->source->is_copy)
        return !values || REFUSE(call, "values must be NULL, since m's matrix keeps its own; call "
                                       "shoal_matrix_refresh on that first");
    return jacobi->matrix->entries == 0 || shoal_check_pointer(call, "values", values, real_bytes_of(m));
}

shoal_status shoal_refresh_inverses(const routine_call *call, sparse_precision precision, shoal_operator m,
                                    const void *values, shoal_block_jacobi_report *report) {
    if (!check_block_jacobi(call, m, precision) || !check_values(call, m, values))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    const shoal_status status = shoal_wait(call);
    return status ? status
                  : invert_and_report(call, m, values ? values : ((const block_jacobi *)m)->matrix->values,
                                      report);
}

shoal_status shoal_block_jacobi_get_blocks(shoal_queue queue, shoal_operator m, int first, int count,
                                           shoal_block *blocks) {
    const routine_call *call = THIS_CALL(queue);
    const block_jacobi *jacobi = (const block_jacobi *)m;
    if (!check_block_jacobi(call, m, ANY_PRECISION) ||
        !shoal_check_range(call, "first", first, 0, jacobi->layout.count) ||
        !shoal_check_range(call, "count", count, 0, jacobi->layout.count - first) ||
        (count > 0 && !shoal_check_not_null(call, "blocks", blocks)))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    if (count == 0)
        return shoal_wait(call);
    uint8_t *verdicts = shoal_host_array(call, (size_t)count, 1);
    const shoal_status status = verdicts
                                    ? shoal_transfer(call, verdicts, jacobi->verdicts + first, (size_t)count)
                                    : SHOAL_ERROR_OUT_OF_MEMORY;
    for (int i = 0; i < count && !status; i++)
        blocks[i] = (shoal_block){.first_row = first_row_on_host(jacobi, first + i),
                                  .size = size_on_host(jacobi, first + i),
                                  .state = state_in(verdicts[i]),
                                  .bits = 8 * bytes_per_real(&jacobi->layout, format_in(verdicts[i]))};
    free(verdicts);
    return status;
}
