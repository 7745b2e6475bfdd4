/* Handing the parts of a matrix to a back end. */
#include "common/front_end.h"
#include "sparse/matrix/matrix.h"
#include "sparse/matrix/products.h"
#include "sparse/matrix/value_steps.h"
#include "sparse/results.h"

#include <shoal/gemm.h>

static shoal_status multiply_dense(const routine_call *call, const sparse_matrix *a,
                                   const product_vectors *on) {
    const sparse_view *matrix = &a->compressed;
    shoal_operator own = (shoal_operator)a;
    if (on->count == 1)
        return TYPED(gemv_strided)(call->queue, on->trans, matrix->rows, matrix->columns, narrow(on->alpha),
                                   matrix->values, matrix->dense_ld, 0, on->x, 1, 0, narrow(on->beta), on->y,
                                   1, 0, 1);
    return TYPED(gemm_strided)(call->queue, on->trans, SHOAL_NO_TRANS, output_length(own, on->trans),
                               on->count, input_length(own, on->trans), narrow(on->alpha), matrix->values,
                               matrix->dense_ld, 0, on->x, on->ldx, 0, narrow(on->beta), on->y, on->ldy, 0,
                               1);
}

static void add_from_now_on(product_vectors *vectors) {
    vectors->beta = (wide){1, 0};
    vectors->reads_y = true;
}

static shoal_status multiply(const routine_call *call, sparse_matrix *a, const product_vectors *vectors) {
    if (a->compressed.dense_ld)
        return multiply_dense(call, a, vectors);
    if (vectors->trans != SHOAL_NO_TRANS) {
        const bool is_conjugate = !is_in_one_piece(a) && a->conjugates_source;
        const sparse_product product = {atomic_load(&a->transposed)->compressed, *vectors,
                                        .conjugates = (vectors->trans == SHOAL_CONJ_TRANS) != is_conjugate};
        return RUN_ON_BACKEND(sparse_multiply, call, &product);
    }
    product_vectors next = *vectors;
    shoal_status status = SHOAL_SUCCESS;
    if (a->sliced.values) {
        status = RUN_ON_BACKEND(sliced_multiply, call, &(const sliced_product){a->sliced, next});
        add_from_now_on(&next);
    }
    if (!status && a->compressed.rows && (a->compressed.entries || !a->sliced.values)) {
        status =
            RUN_ON_BACKEND(sparse_multiply, call, &(const sparse_product){a->compressed, .vectors = next});
        add_from_now_on(&next);
    }
    return status || !a->tiled.values
               ? status
               : RUN_ON_BACKEND(tiled_multiply, call, &(const tiled_product){a->tiled, next});
}

static shoal_status pass_over_rows(const routine_call *call, const sparse_view *matrix, const void *x,
                                   const void *b, const double *scale, void *result) {
    const row_pass pass = {*matrix, x, b, scale, .residual = result, .weights = result};
    return RUN_ON_BACKEND(pass_over_rows, call, &pass);
}

static shoal_status copy_all_values(const routine_call *call, const sparse_matrix *a) {
    const shoal_status status = copy_values(call, a->compressed_values.slots, &a->compressed_values);
    if (status || !a->scales)
        return status ? status : copy_values(call, a->padded_values.slots, &a->padded_values);
    return shorten_values(call, (int64_t)a->tiled.bands * a->tiled.height,
                          &(const short_copy){a->padded_values, a->tiled, a->scales});
}

static int64_t dot_parts(const sparse_matrix *a) {
#if SHOAL_HAS_GPU_KERNELS
    if (is_in_one_piece(a) && !a->compressed.dense_ld && a->compressed.rows)
        return TYPED(dot_parts_cuda)(&a->compressed);
#endif
    return a->sliced.values && !a->compressed.entries ? slices_of(a->sliced.rows) : 0;
}

const typed_matrix_work TYPED(matrix_work) = {multiply, pass_over_rows, copy_all_values, dot_parts};
