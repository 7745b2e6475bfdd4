#include "gpu_inverses.h"

#include "checks.h"
#include "gpu_extract.h"
#include "gpu_peers.h"
#include "gpu_product.h"
#include "reference/ratios.h"

#include <cuda_runtime_api.h>
#include <math.h>

enum { ALIGNMENT = 256 };

static size_t aligned(size_t bytes) {
    return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

/* A BSR matrix serves only if its blocks are the ones to invert. */
static bool describe(const sparse_workload *work, vendor_inverses *inverses) {
    const bool serves = work->matrix->format == BSR_BY_COLUMNS && work->matrix->block_size == work->size;
    *inverses = (vendor_inverses){
        .work = work,
        .from = serves ? work->matrix : uploaded_elasticity(work->problem, CSR),
        .pattern = {.rows = (work->n + work->size - 1) / work->size},
        .diagonal = {.format = BSR_BY_COLUMNS, .block_size = work->size, .pattern = &inverses->pattern}};
    return inverses->from;
}

/* Two allocations, since each is slow: what is kept, and what could be freed afterwards. */
static bool allocate(vendor_inverses *inverses) {
    const size_t count = (size_t)inverses->pattern.rows, size = (size_t)inverses->work->size;
    const size_t block_bytes = size * size * sizeof(scalar), all_blocks = aligned(count * block_bytes),
                 pointers = aligned(count * sizeof(void *)), pivots = aligned(count * size * sizeof(int));
    if (cudaMalloc(&inverses->diagonal.values.data, all_blocks) ||
        cudaMalloc(&inverses->factors, all_blocks + 2 * pointers + pivots + count * sizeof(int)))
        return false;
    char *rest = (char *)inverses->factors + all_blocks;
    inverses->factor_pointers = rest;
    inverses->inverse_pointers = rest + pointers;
    inverses->pivots = (void *)(rest + 2 * pointers);
    inverses->info = (void *)(rest + 2 * pointers + pivots);
    return gpu_point_at_blocks(inverses->factor_pointers, inverses->factors, block_bytes, (int)count) &&
           gpu_point_at_blocks(inverses->inverse_pointers, inverses->diagonal.values.data, block_bytes,
                               (int)count);
}

static bool release(void *context) {
    vendor_inverses *inverses = context;
    const cudaError_t first = cudaFree(inverses->diagonal.values.data), second = cudaFree(inverses->factors);
    inverses->diagonal.values.data = inverses->factors = NULL;
    return !first && !second;
}

static bool extract(void *context) {
    const vendor_inverses *inverses = context;
    const queue_matrix *from = inverses->from;
    return gpu_extract_blocks(&(const extraction){.is_bsr = from->format != CSR,
                                                  .n = rows_of(from),
                                                  .size = inverses->work->size,
                                                  .count = inverses->pattern.rows,
                                                  .row_start = from->row_start,
                                                  .column = from->column,
                                                  .values = from->values.data,
                                                  .element_size = sizeof(scalar),
                                                  .one = one,
                                                  .blocks = inverses->factors});
}

static bool invert(void *context) {
    const vendor_inverses *inverses = context;
    cublasHandle_t handle = inverses->work->bench->cublas;
    const int size = inverses->work->size, count = inverses->pattern.rows;
    return !VENDOR(cublas, getrfBatched)(handle, size, inverses->factor_pointers, size, inverses->pivots,
                                         inverses->info, count) &&
           !VENDOR(cublas, getriBatched)(handle, size, inverses->factor_pointers, size, inverses->pivots,
                                         inverses->inverse_pointers, size, inverses->info, count);
}

static bool refresh(void *context) {
    return extract(context) && invert(context);
}

static bool set_up(void *context) {
    return allocate(context) && refresh(context);
}

bool inverses_make(const sparse_workload *work, vendor_inverses *inverses) {
    return describe(work, inverses) && set_up(inverses);
}

void inverses_free(vendor_inverses *inverses) {
    release(inverses);
    /* A failed allocation or launch must not be blamed on the next one. */
    (void)cudaGetLastError();
}

static vendor_product product_of(const vendor_inverses *inverses) {
    const sparse_workload *work = inverses->work;
    return (vendor_product){
        work->bench,           &inverses->diagonal,    GEMV_ON_DIAGONAL,
        .x = work->input.data, .y = work->output.data, .is_transposed = work->routine->is_transposed};
}

void time_apply_peer(sparse_workload *work, measurement *result) {
    vendor_inverses inverses;
    double time = NAN;
    if (inverses_make(work, &inverses) && clear_output(work)) {
        vendor_product product = product_of(&inverses);
        time = median_time(work->bench, NULL, product_run, &product);
    }
    offer_peer(result, product_name(GEMV_ON_DIAGONAL), time,
               preconditioner_error(work, false) < LAPACK_THRESHOLD);
    inverses_free(&inverses);
}

/* The peer is spared freeing its factors and reading `info`, though Shoal's time covers the like of both. */
void time_inversion_peer(sparse_workload *work, measurement *result) {
    if (work->matrix->format != CSR && work->matrix->block_size != work->size)
        return;
    vendor_inverses inverses;
    double time = NAN;
    if (inverses_make(work, &inverses))
        time = work->routine->family == JACOBI_SETUP
                   ? median_wall_time(work->bench, release, set_up, &inverses)
                   : median_wall_time(work->bench, NULL, refresh, &inverses);
    vendor_product product = product_of(&inverses);
    offer_peer(result, "extraction+getrfBatched+getriBatched", time,
               !isnan(time) && clear_output(work) && product_run(&product) &&
                   preconditioner_error(work, false) < LAPACK_THRESHOLD);
    if (result->peer) {
        result->fixed_us = median_time(work->bench, extract, invert, &inverses);
        add_note(result, "cuBLAS alone %.0f us", result->fixed_us);
    }
    inverses_free(&inverses);
}
