/* The front end of block-Jacobi preconditioners. */
#include "sparse/block_jacobi.h"

#include <stdlib.h>

static bool check_options(const routine_call *call, const shoal_block_jacobi_options *options, int n) {
    for (size_t i = 0; i < sizeof options->reserved / sizeof options->reserved[0]; i++)
        if (options->reserved[i])
            return REFUSE(call, "options->reserved must be 0; start the options from {0}");
    return shoal_check_blocking(call, options, n) &&
           shoal_check_range(call, "options->on_singular", options->on_singular, SHOAL_SINGULAR_FAILS,
                             SHOAL_SINGULAR_USES_DIAGONAL) &&
           ((options->storage_tolerance >= 0 && options->storage_tolerance < 1) ||
            REFUSE(call, "options->storage_tolerance is %g, but must be from 0 to below 1",
                   options->storage_tolerance));
}

static bool check_block_jacobi(const routine_call *call, shoal_operator m,
                               const sparse_precision *precision) {
    return shoal_check_operator(call, "m", m, precision) &&
           (m->kind == BLOCK_JACOBI || REFUSE(call, "m must be a block-Jacobi preconditioner"));
}

static shoal_status invert_and_report(const routine_call *call, shoal_operator m, const void *values,
                                      shoal_block_jacobi_report *wanted) {
    const block_jacobi *jacobi = &m->jacobi;
    shoal_block_jacobi_report report = {.blocks = jacobi->layout.count,
                                        .largest_size = jacobi->layout.largest,
                                        .first_bad_block = -1,
                                        .first_bad_row = -1};
    const shoal_status status = m->n ? shoal_set_inverses(call, m, values, &report) : SHOAL_SUCCESS;
    if (report.first_bad_block >= 0)
        report.first_bad_row = first_row_on_host(jacobi, report.first_bad_block);
    if (wanted && (!status || status == SHOAL_ERROR_SINGULAR))
        *wanted = report;
    if (status != SHOAL_ERROR_SINGULAR)
        return status;
    return shoal_fail(call, status,
                      "of %d blocks, %d are singular, %d nearly singular and %d not finite; the first is "
                      "block %d, rows %d to %d counting from 0",
                      report.blocks, report.singular, report.nearly_singular, report.not_finite,
                      report.first_bad_block, report.first_bad_row,
                      first_row_on_host(jacobi, report.first_bad_block + 1) - 1);
}

shoal_status shoal_block_jacobi_create(shoal_queue queue, shoal_operator a,
                                       const shoal_block_jacobi_options *options, shoal_operator *m,
                                       shoal_block_jacobi_report *report) {
    static const shoal_block_jacobi_options defaults;
    const routine_call *call = THIS_CALL(queue);
    options = options ? options : &defaults;
    if (!shoal_check_new_operator(call, "m", m) || !shoal_check_operator(call, "a", a, NULL) ||
        !(a->kind == SPARSE_MATRIX || REFUSE(call, "a must be a CSR or BSR matrix")) ||
        !check_options(call, options, a->n))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    shoal_operator made = NULL;
    shoal_status status = shoal_new_operator(call, BLOCK_JACOBI, a->precision, a->n, &made);
    if (status)
        return status;
    made->jacobi = (block_jacobi){
        .source = shoal_hold_operator(a),
        .layout = {.n = a->n, .real_bytes = a->precision->real_bytes, .parts = a->precision->parts},
        .on_singular = options->on_singular,
        .storage_tolerance = options->storage_tolerance};
    if (a->n)
        status = shoal_choose_blocks(call, made, options);
    if (!status)
        status = invert_and_report(call, made, a->matrix.values, report);
    return shoal_deliver_operator(call, status, made, m);
}

shoal_status shoal_refresh_inverses(const routine_call *call, const sparse_precision *precision,
                                    shoal_operator m, const void *values, shoal_block_jacobi_report *report) {
    if (!check_block_jacobi(call, m, precision) ||
        (m->jacobi.source->matrix.entries > 0 &&
         !shoal_check_pointer(call, "values", values, (size_t)precision->real_bytes)))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    const shoal_status status = shoal_wait(call);
    return status ? status : invert_and_report(call, m, values, report);
}

shoal_status shoal_block_jacobi_get_blocks(shoal_queue queue, shoal_operator m, int first, int count,
                                           shoal_block *blocks) {
    const routine_call *call = THIS_CALL(queue);
    if (!check_block_jacobi(call, m, NULL) ||
        !shoal_check_range(call, "first", first, 0, m->jacobi.layout.count) ||
        !shoal_check_range(call, "count", count, 0, m->jacobi.layout.count - first) ||
        (count > 0 && !shoal_check_not_null(call, "blocks", blocks)))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    if (count == 0)
        return shoal_wait(call);
    const block_jacobi *jacobi = &m->jacobi;
    uint8_t *verdicts = shoal_host_array(call, (size_t)count, 1);
    const shoal_status status = verdicts
                                    ? shoal_transfer(call, verdicts, jacobi->verdicts + first, (size_t)count)
                                    : SHOAL_ERROR_OUT_OF_MEMORY;
    for (int i = 0; i < count && !status; i++)
        blocks[i] =
            (shoal_block){first_row_on_host(jacobi, first + i), size_on_host(jacobi, first + i),
                          state_in(verdicts[i]), 8 * bytes_per_real(&jacobi->layout, format_in(verdicts[i]))};
    free(verdicts);
    return status;
}
