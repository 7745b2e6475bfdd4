/* The vendor's ways to form Y = A X, each prepared for one X and one Y. */
#ifndef BENCH_SPARSE_GPU_PRODUCT_H
#define BENCH_SPARSE_GPU_PRODUCT_H

#include "bench/vendor.h"
#include "sparse_workload.h"

#define product_open PER_PRECISION(product_open)
#define product_close PER_PRECISION(product_close)
#define product_run PER_PRECISION(product_run)
#define product_name PER_PRECISION(product_name)
#define offer_peer PER_PRECISION(offer_peer)

typedef enum {
    SPMV_CSR_ALG1,
    SPMV_CSR_ALG2,
    BSRMV,
    SPMV_BSR,
    GEMV_ON_DIAGONAL,
    SPMM_CSR_ALG1,
    SPMM_CSR_ALG2,
    SPMM_CSR_ALG3,
    BSRMM,
    PRODUCT_FORMS
} product_form;

/* Some of the matrix's rows. cuSPARSE does not promise to index more than 2^31 values with 32-bit starts, so
 * a larger matrix takes a call for each slab of that many. */
typedef struct {
    int rows, entries;
    int *row_start, *column;
    void *values, *y, *buffer;
    cusparseSpMatDescr_t matrix;
    cusparseDnVecDescr_t x_vector, y_vector;
    cusparseDnMatDescr_t x_matrix, y_matrix;
} product_slab;

enum { MAX_SLABS = 8 };

typedef struct {
    const machine *bench;
    const queue_matrix *matrix; /* GEMV_ON_DIAGONAL takes it to be block diagonal, and reads no pattern */
    product_form form;
    void *x, *y;
    bool is_transposed; /* only for GEMV_ON_DIAGONAL, and for CSR in one slab */
    int vectors;        /* for the forms after that */
    cusparseMatDescr_t legacy;
    int slab_count;
    product_slab slabs[MAX_SLABS];
} vendor_product;

/* Given the fields before `legacy`, prepares the rest. False if the form does not take this matrix.
 * product_close must follow in either case. */
bool product_open(vendor_product *product);
void product_close(vendor_product *product);

/* A step for median_time, with the product as context. */
bool product_run(void *context);

const char *product_name(product_form form);

/* Keeps the fastest peer whose result is right, and says on stderr why another does not count. */
void offer_peer(measurement *result, const char *name, double time_us, bool is_right);

#endif
