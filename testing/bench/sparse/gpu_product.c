/* bsrmm is deprecated, but its successor does not take column-major blocks. */
#define DISABLE_CUSPARSE_DEPRECATED
#include "gpu_product.h"

#include "checks.h"
#include "gpu_peers.h"
#include "reference/ratios.h"

#include <cuda_runtime_api.h>
#include <math.h>
#include <stdio.h>

/* These came with CUDA 12.4 and 13.0 Update 1. */
#define HAS_PREPROCESS (CUSPARSE_VERSION >= 12300)
#define HAS_SPMV_ON_BSR (CUSPARSE_VERSION >= 12603)

const char *product_name(product_form form) {
    static const char *const names[PRODUCT_FORMS] = {"SpMV CSR_ALG1", "SpMV CSR_ALG2",      "bsrmv",
                                                     "SpMV BSR_ALG1", "gemvStridedBatched", "SpMM CSR_ALG1",
                                                     "SpMM CSR_ALG2", "SpMM CSR_ALG3",      "bsrmm"};
    return names[form];
}

static cusparseSpMVAlg_t algorithm_of(product_form form) {
#if HAS_SPMV_ON_BSR
    if (form == SPMV_BSR)
        return CUSPARSE_SPMV_BSR_ALG1;
#endif
    return form == SPMV_CSR_ALG2 ? CUSPARSE_SPMV_CSR_ALG2 : CUSPARSE_SPMV_CSR_ALG1;
}

static bool describe_matrix(const vendor_product *product, product_slab *slab) {
    const queue_matrix *matrix = product->matrix;
    const cusparseIndexType_t index = CUSPARSE_INDEX_32I;
#if HAS_SPMV_ON_BSR
    if (product->form == SPMV_BSR)
        return !cusparseCreateBsr(&slab->matrix, slab->rows, matrix->pattern->rows, slab->entries,
                                  matrix->block_size, matrix->block_size, slab->row_start, slab->column,
                                  slab->values, index, index, CUSPARSE_INDEX_BASE_ZERO, VENDOR_TYPE,
                                  matrix->format == BSR_BY_ROWS ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL);
#endif
    return !cusparseCreateCsr(&slab->matrix, slab->rows, matrix->pattern->columns, slab->entries,
                              slab->row_start, slab->column, slab->values, index, index,
                              CUSPARSE_INDEX_BASE_ZERO, VENDOR_TYPE);
}

static cusparseOperation_t operation_of(const vendor_product *product) {
    return product->is_transposed ? CUSPARSE_OPERATION_TRANSPOSE : CUSPARSE_OPERATION_NON_TRANSPOSE;
}

static int x_length(const vendor_product *product) {
    return product->is_transposed ? rows_of(product->matrix) : columns_of(product->matrix);
}

static int y_length(const vendor_product *product, int rows) {
    return product->is_transposed ? columns_of(product->matrix) : rows * product->matrix->block_size;
}

/* The arguments that cuSPARSE's three calls for SpMM share. */
#define SPMM_ARGUMENTS                                                                                       \
    product->bench->cusparse, operation_of(product), CUSPARSE_OPERATION_NON_TRANSPOSE, one, slab->matrix,    \
        slab->x_matrix, zero, slab->y_matrix, VENDOR_TYPE,                                                   \
        product->form == SPMM_CSR_ALG1   ? CUSPARSE_SPMM_CSR_ALG1                                            \
        : product->form == SPMM_CSR_ALG2 ? CUSPARSE_SPMM_CSR_ALG2                                            \
                                         : CUSPARSE_SPMM_CSR_ALG3

static bool prepare_spmm(const vendor_product *product, product_slab *slab) {
    size_t bytes = 0;
    return describe_matrix(product, slab) &&
           !cusparseCreateDnMat(&slab->x_matrix, x_length(product), product->vectors, x_length(product),
                                product->x, VENDOR_TYPE, CUSPARSE_ORDER_COL) &&
           !cusparseCreateDnMat(&slab->y_matrix, y_length(product, slab->rows), product->vectors,
                                y_length(product, product->matrix->pattern->rows), slab->y, VENDOR_TYPE,
                                CUSPARSE_ORDER_COL) &&
           !cusparseSpMM_bufferSize(SPMM_ARGUMENTS, &bytes) &&
           !shoal_malloc(product->bench->queue, &slab->buffer, bytes + 1) &&
           !cusparseSpMM_preprocess(SPMM_ARGUMENTS, slab->buffer);
}

static bool prepare_spmv(const vendor_product *product, product_slab *slab) {
    cusparseHandle_t handle = product->bench->cusparse;
    const cusparseSpMVAlg_t algorithm = algorithm_of(product->form);
    size_t bytes = 0;
    if (!describe_matrix(product, slab) ||
        cusparseCreateDnVec(&slab->x_vector, x_length(product), product->x, VENDOR_TYPE) ||
        cusparseCreateDnVec(&slab->y_vector, y_length(product, slab->rows), slab->y, VENDOR_TYPE) ||
        cusparseSpMV_bufferSize(handle, operation_of(product), one, slab->matrix, slab->x_vector, zero,
                                slab->y_vector, VENDOR_TYPE, algorithm, &bytes) ||
        shoal_malloc(product->bench->queue, &slab->buffer, bytes + 1))
        return false;
#if HAS_PREPROCESS
    /* It is optional, so a format that refuses it may still multiply. */
    if (cusparseSpMV_preprocess(handle, operation_of(product), one, slab->matrix, slab->x_vector, zero,
                                slab->y_vector, VENDOR_TYPE, algorithm, slab->buffer))
        return product->form == SPMV_BSR;
#endif
    return true;
}

/* A slab that is not the last ends where the next one's arrays keep the alignment of a vector load. */
static int end_of_slab(const queue_matrix *matrix, int first) {
    const int64_t *start = matrix->pattern->row_start, most = INT32_MAX / values_in_block(matrix);
    int end = matrix->pattern->rows;
    if (start[end] - start[first] > most)
        while (end > first && (start[end] - start[first] > most || start[end] % 4 != 0))
            end--;
    return end;
}

static bool make_slabs(vendor_product *product) {
    const queue_matrix *matrix = product->matrix;
    const int64_t *start = matrix->pattern->row_start;
    for (int first = 0, end = 0; first < matrix->pattern->rows; first = end) {
        end = end_of_slab(matrix, first);
        if (end == first || product->slab_count == MAX_SLABS)
            return false;
        product_slab *slab = &product->slabs[product->slab_count++];
        *slab =
            (product_slab){.rows = end - first,
                           .entries = (int)(start[end] - start[first]),
                           .column = matrix->column + start[first],
                           .values = (scalar *)matrix->values.data + start[first] * values_in_block(matrix),
                           .y = (scalar *)product->y + (int64_t)first * matrix->block_size};
        if (!upload_starts(product->bench->queue, matrix->pattern, first, end, &slab->row_start) ||
            (!product->legacy &&
             !(product->form > GEMV_ON_DIAGONAL ? prepare_spmm : prepare_spmv)(product, slab)))
            return false;
    }
    return true;
}

bool product_open(vendor_product *product) {
    const bool is_csr = product->matrix->format == CSR;
    switch (product->form) {
    case GEMV_ON_DIAGONAL:
        return !is_csr;
    case BSRMV:
    case BSRMM:
        return product->matrix->block_size > 1 && !cusparseCreateMatDescr(&product->legacy) &&
               make_slabs(product);
    case SPMV_BSR:
        return HAS_SPMV_ON_BSR && !is_csr && make_slabs(product);
    default:
        return is_csr && make_slabs(product);
    }
}

void product_close(vendor_product *product) {
    for (int i = 0; i < product->slab_count; i++) {
        const product_slab *slab = &product->slabs[i];
        if (slab->matrix)
            cusparseDestroySpMat(slab->matrix);
        if (slab->x_vector)
            cusparseDestroyDnVec(slab->x_vector);
        if (slab->y_vector)
            cusparseDestroyDnVec(slab->y_vector);
        if (slab->x_matrix)
            cusparseDestroyDnMat(slab->x_matrix);
        if (slab->y_matrix)
            cusparseDestroyDnMat(slab->y_matrix);
        shoal_free(product->bench->queue, slab->buffer);
        shoal_free(product->bench->queue, slab->row_start);
    }
    if (product->legacy)
        cusparseDestroyMatDescr(product->legacy);
    *product = (vendor_product){0};
    /* A launch that the vendor got refused must not be blamed on the next one. */
    (void)cudaGetLastError();
}

static bool multiply_slab(const vendor_product *product, const product_slab *slab) {
    const queue_matrix *matrix = product->matrix;
    if (product->form == BSRMM)
        return !VENDOR(cusparse, bsrmm)(
            product->bench->cusparse, CUSPARSE_DIRECTION_COLUMN, CUSPARSE_OPERATION_NON_TRANSPOSE,
            CUSPARSE_OPERATION_NON_TRANSPOSE, slab->rows, product->vectors, matrix->pattern->columns,
            slab->entries, one, product->legacy, slab->values, slab->row_start, slab->column,
            matrix->block_size, product->x, columns_of(matrix), zero, slab->y, rows_of(matrix));
    if (product->form > GEMV_ON_DIAGONAL)
        return !cusparseSpMM(SPMM_ARGUMENTS, slab->buffer);
    if (product->form != BSRMV)
        return !cusparseSpMV(product->bench->cusparse, operation_of(product), one, slab->matrix,
                             slab->x_vector, zero, slab->y_vector, VENDOR_TYPE, algorithm_of(product->form),
                             slab->buffer);
    return !VENDOR(cusparse,
                   bsrmv)(product->bench->cusparse,
                          matrix->format == BSR_BY_ROWS ? CUSPARSE_DIRECTION_ROW : CUSPARSE_DIRECTION_COLUMN,
                          CUSPARSE_OPERATION_NON_TRANSPOSE, slab->rows, matrix->pattern->rows, slab->entries,
                          one, product->legacy, slab->values, slab->row_start, slab->column,
                          matrix->block_size, product->x, zero, slab->y);
}

bool product_run(void *context) {
    const vendor_product *product = context;
    const queue_matrix *matrix = product->matrix;
    const int size = matrix->block_size;
    if (product->form == GEMV_ON_DIAGONAL)
        return !VENDOR(cublas, gemvStridedBatched)(
            product->bench->cublas, product->is_transposed ? CUBLAS_OP_T : CUBLAS_OP_N, size, size, one,
            matrix->values.data, size, values_in_block(matrix), product->x, 1, size, zero, product->y, 1,
            size, matrix->pattern->rows);
    for (int i = 0; i < product->slab_count; i++)
        if (!multiply_slab(product, &product->slabs[i]))
            return false;
    return true;
}

void offer_peer(measurement *result, const char *name, double time_us, bool is_right) {
    if (isnan(time_us) || !is_right) {
        fprintf(stderr, "shoal-bench: in the next case, the vendor's %s %s\n", name,
                isnan(time_us) ? "did not run" : "gave a wrong result");
    } else if (!(result->peer_us <= time_us)) {
        result->peer_us = time_us;
        result->peer = name;
    }
}

void time_product_peer(sparse_workload *work, measurement *result) {
    const bool is_csr = work->matrix->format == CSR;
    product_form form = is_csr ? SPMV_CSR_ALG1 : BSRMV, last = is_csr            ? SPMV_CSR_ALG2
                                                               : HAS_SPMV_ON_BSR ? SPMV_BSR
                                                                                 : BSRMV;
    if (work->vectors > 1)
        form = is_csr ? SPMM_CSR_ALG1 : BSRMM, last = is_csr ? SPMM_CSR_ALG3 : BSRMM;
    for (; form <= last && (is_csr || !work->routine->is_transposed); form++) {
        vendor_product product = {work->bench,
                                  work->matrix,
                                  form,
                                  .x = work->input.data,
                                  .y = work->output.data,
                                  .is_transposed = work->routine->is_transposed,
                                  .vectors = work->vectors};
        const double time = product_open(&product) && clear_output(work)
                                ? median_time(work->bench, NULL, product_run, &product)
                                : NAN;
        offer_peer(result, product_name(form), time, product_error(work, false) < BLAS_THRESHOLD);
        product_close(&product);
    }
}
