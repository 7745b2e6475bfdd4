/* cuBLAS, cuSOLVER and cuSPARSE in the precision of the file that includes this. */
#ifndef BENCH_VENDOR_H
#define BENCH_VENDOR_H

#include "reference/scalar.h"

#include <shoal/types.h>

#include <cublas_v2.h>
#include <cusolverDn.h>
#include <cusparse.h>

#if defined(SHOAL_PRECISION_S)
#define VENDOR(library, name) library##S##name
#define VENDOR_TYPE CUDA_R_32F
#define VENDOR_DOT cublasSdot_v2
#define VENDOR_NORM cublasSnrm2_v2
#elif defined(SHOAL_PRECISION_D)
#define VENDOR(library, name) library##D##name
#define VENDOR_TYPE CUDA_R_64F
#define VENDOR_DOT cublasDdot_v2
#define VENDOR_NORM cublasDnrm2_v2
#elif defined(SHOAL_PRECISION_C)
#define VENDOR(library, name) library##C##name
#define VENDOR_TYPE CUDA_C_32F
#define VENDOR_DOT cublasCdotc_v2
#define VENDOR_NORM cublasScnrm2_v2
#else
#define VENDOR(library, name) library##Z##name
#define VENDOR_TYPE CUDA_C_64F
#define VENDOR_DOT cublasZdotc_v2
#define VENDOR_NORM cublasDznrm2_v2
#endif

/* cuSPARSE's workspace is allocated in the warm-up run, which is not counted. It needs `call`, `gpu` and
 * `bytes`. */
#define RUN_CUSPARSE(name, ...)                                                                              \
    ((gpu->workspace || (!VENDOR(cusparse, name##_bufferSizeExt)(gpu->cusparse, __VA_ARGS__, &bytes) &&      \
                         !shoal_malloc(call->queue, &gpu->workspace, bytes + 1))) &&                         \
     !VENDOR(cusparse, name)(gpu->cusparse, __VA_ARGS__, gpu->workspace))

/* Untyped, since the vendor has complex types of its own. */
static _Alignas(16) const scalar constants[] = {1, 0};
static const void *const one = &constants[0], *const zero = &constants[1];

static inline cublasFillMode_t cublas_uplo(shoal_uplo uplo) {
    return uplo == SHOAL_LOWER ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
}

static inline cublasOperation_t cublas_trans(shoal_trans trans) {
    return trans == SHOAL_NO_TRANS ? CUBLAS_OP_N : trans == SHOAL_TRANS ? CUBLAS_OP_T : CUBLAS_OP_C;
}

#endif
