/* A private, single-threaded copy of OpenBLAS, for the host's large products. */
#ifndef SHOAL_CORE_HOST_OPENBLAS_H
#define SHOAL_CORE_HOST_OPENBLAS_H

#include "core/call.h"

#include <stdbool.h>

/* A transpose is one of CBLAS's values, or this. */
enum { OPENBLAS_CONJUGATE_ONLY = 114 };

/* Column-major C = alpha op(A) op(B) + beta C. `precision` is s, d, c or z. */
typedef struct {
    char precision;
    int transa, transb, m, n, k;
    const void *alpha, *a;
    int lda;
    const void *b;
    int ldb;
    const void *beta;
    void *c;
    int ldc;
} openblas_product;

/* Must come before shoal_openblas_enter. It fails if SHOAL_OPENBLAS has an unknown value. */
shoal_status shoal_openblas_read_setting(const routine_call *call);

/* Loads the library on first need, and makes sure of its buffers for this many more threads. Returns false
 * where it is absent, unfit, switched off or short of memory. Otherwise the caller must leave again. */
bool shoal_openblas_enter(int threads);
void shoal_openblas_leave(int threads);

/* Runs on the calling thread alone. */
void shoal_openblas_gemm(const openblas_product *product);

#endif
