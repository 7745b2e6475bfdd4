/* The typed wrappers of the sparse interface. */
#include "core/host_scalar.h"
#include "sparse/backends.h"
#include "sparse/operator.h"

#include <shoal/gesv.h>

static shoal_status invert_round(const routine_call *call, const setup_round *round) {
    const inverse_layout *layout = &round->layout;
    const int size = layout->largest;
    if (round->sizes)
        return TYPED(geinv_vbatched)(
            call->queue, round->sizes, size, (const scalar *const *)round->block_pointers, round->sizes,
            (scalar *const *)round->inverse_pointers, round->sizes, round->info, round->count);
    const int rest = round->first + round->count == layout->count ? layout->n % size : 0,
              whole = round->count - (rest > 0);
    const int64_t stride = (int64_t)size * size;
    const scalar *blocks = round->blocks;
    scalar *inverses = round->inverses;
    const shoal_status status = TYPED(geinv_strided)(call->queue, size, blocks, size, stride, inverses, size,
                                                     stride, round->info, whole);
    return status || !rest ? status
                           : TYPED(geinv_strided)(call->queue, rest, blocks + whole * stride, rest, 0,
                                                  inverses + whole * stride, rest, 0, round->info + whole, 1);
}

static const sparse_precision precision = {
    .name = !IS_COMPLEX ? (sizeof(real) == sizeof(float) ? "single" : "double")
                        : (sizeof(real) == sizeof(float) ? "single complex" : "double complex"),
    .real_bytes = sizeof(real),
    .parts = IS_COMPLEX ? 2 : 1,
    .on_host = TYPED(sparse_host),
#if SHOAL_HAS_GPU_KERNELS
    .on_gpu = TYPED(sparse_cuda),
#endif
    .invert = invert_round};

shoal_status TYPED(csr_create)(shoal_queue queue, int n, const void *row_start, const int *column,
                               const scalar *values, int layout, shoal_operator *a) {
    const sparse_view arrays = {
        .rows = n, .block_size = 1, .row_start = row_start, .column = column, .values = values};
    return shoal_create_matrix(THIS_CALL(queue), &precision, "n", &arrays, layout, a);
}

shoal_status TYPED(bsr_create)(shoal_queue queue, int block_rows, int block_size, const void *row_start,
                               const int *column, const scalar *values, int layout, shoal_operator *a) {
    const sparse_view arrays = {.rows = block_rows,
                                .block_size = block_size,
                                .row_start = row_start,
                                .column = column,
                                .values = values};
    return shoal_create_matrix(THIS_CALL(queue), &precision, "block_rows", &arrays, layout, a);
}

shoal_status TYPED(callback_create)(shoal_queue queue, int n, shoal_operator_callback callback, void *context,
                                    shoal_operator *a) {
    return shoal_create_callback(THIS_CALL(queue), &precision, n, callback, context, a);
}

shoal_status TYPED(operator_apply)(shoal_queue queue, shoal_operator a, shoal_trans trans, int nrhs,
                                   const scalar *x, int ldx, scalar *y, int ldy) {
    return shoal_apply_operator(THIS_CALL(queue), &precision, a,
                                &(const product_vectors){trans, nrhs, x, y, ldx, ldy, NULL});
}

shoal_status TYPED(block_jacobi_refresh)(shoal_queue queue, shoal_operator m, const scalar *values,
                                         shoal_block_jacobi_report *report) {
    return shoal_refresh_inverses(THIS_CALL(queue), &precision, m, values, report);
}

shoal_status TYPED(solve)(shoal_queue queue, shoal_solver solver, const scalar *b, scalar *x,
                          double tolerance, int max_iterations, shoal_solve_report *report) {
    return shoal_run_solver(THIS_CALL(queue), &precision, solver, b, x, tolerance, max_iterations, report);
}
