/* The GPU's peers: cuBLAS and cuSPARSE. */
#include "workload.h"

#include <cublas_v2.h>
#include <cusparse.h>

#if defined(SHOAL_PRECISION_S)
#define VENDOR(library, name) library##S##name
#else
#define VENDOR(library, name) library##D##name
#endif

/* cusparse?gtsvInterleavedBatch's algorithms. */
enum { CUSPARSE_THOMAS = 0, CUSPARSE_PIVOTED_LU = 1 };

static const scalar one = 1, zero = 0;

static cublasOperation_t operation(const workload *work) {
    return work->routine->trans == SHOAL_NO_TRANS ? CUBLAS_OP_N : CUBLAS_OP_T;
}

static bool gemm_by_pointers(void *context) {
    const workload *work = context;
    const int n = work->n;
    return !VENDOR(cublas, gemmBatched)(work->bench->cublas, operation(work), CUBLAS_OP_N, n, n, n, &one,
                                        pointers_of(work, ARRAY_A), n, pointers_of(work, ARRAY_B), n, &zero,
                                        pointers_of(work, ARRAY_C), n, (int)work->batch);
}

static bool gemm_by_strides(void *context) {
    const workload *work = context;
    const int n = work->n;
    const long long stride = (long long)n * n;
    return !VENDOR(cublas, gemmStridedBatched)(
        work->bench->cublas, operation(work), CUBLAS_OP_N, n, n, n, &one, data_of(work, ARRAY_A), n, stride,
        data_of(work, ARRAY_B), n, stride, &zero, data_of(work, ARRAY_C), n, stride, (int)work->batch);
}

/* cuBLAS has no batched trsv. */
static bool trsm(void *context) {
    const workload *work = context;
    const int n = work->n;
    return !VENDOR(cublas, trsmBatched)(
        work->bench->cublas, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, operation(work), CUBLAS_DIAG_NON_UNIT,
        n, 1, &one, pointers_of(work, ARRAY_A), n, pointers_of(work, ARRAY_C), n, (int)work->batch);
}

static bool getrf(void *context) {
    const workload *work = context;
    return !VENDOR(cublas, getrfBatched)(work->bench->cublas, work->n, pointers_of(work, ARRAY_A), work->n,
                                         data_of(work, ARRAY_PIVOTS), data_of(work, ARRAY_INFO),
                                         (int)work->batch);
}

static bool getrs(void *context) {
    const workload *work = context;
    const int n = work->n;
    int info = 0;
    return !VENDOR(cublas, getrsBatched)(work->bench->cublas, operation(work), n, 1,
                                         pointers_of(work, ARRAY_A), n, data_of(work, ARRAY_PIVOTS),
                                         pointers_of(work, ARRAY_C), n, &info, (int)work->batch) &&
           info == 0;
}

static bool geqrf(void *context) {
    const workload *work = context;
    const int n = work->n;
    int info = 0;
    return !VENDOR(cublas, geqrfBatched)(work->bench->cublas, n, n, pointers_of(work, ARRAY_A), n,
                                         pointers_of(work, ARRAY_C), &info, (int)work->batch) &&
           info == 0;
}

/* The workspace is allocated in the warm-up run, which is not counted. */
static bool gtsv(void *context) {
    workload *work = context;
    cusparseHandle_t handle = work->bench->cusparse;
    const int n = work->n, batch = (int)work->batch;
    const int algorithm = work->routine->method == SHOAL_GTSV_PIVOT ? CUSPARSE_PIVOTED_LU : CUSPARSE_THOMAS;
    const bool is_interleaved = work->routine->is_interleaved;
    scalar *dl = data_of(work, ARRAY_B), *d = data_of(work, ARRAY_A), *du = data_of(work, ARRAY_UPPER),
           *x = data_of(work, ARRAY_C);
    if (!work->peer_workspace) {
        size_t bytes = 0;
        if (is_interleaved ? VENDOR(cusparse, gtsvInterleavedBatch_bufferSizeExt)(handle, algorithm, n, dl, d,
                                                                                  du, x, batch, &bytes)
                           : VENDOR(cusparse, gtsv2StridedBatch_bufferSizeExt)(handle, n, dl, d, du, x, batch,
                                                                               n, &bytes))
            return false;
        if (shoal_malloc(work->bench->queue, &work->peer_workspace, bytes + 1))
            return false;
    }
    return is_interleaved ? !VENDOR(cusparse, gtsvInterleavedBatch)(handle, algorithm, n, dl, d, du, x, batch,
                                                                    work->peer_workspace)
                          : !VENDOR(cusparse, gtsv2StridedBatch)(handle, n, dl, d, du, x, batch, n,
                                                                 work->peer_workspace);
}

peer_form gpu_peer(const workload *work, int form) {
    const peer_form forms[][PEER_FORMS] = {
        [GEMM] = {{"gemmBatched", gemm_by_pointers}, {"gemmStridedBatched", gemm_by_strides}},
        [TRSV] = {{"trsmBatched", trsm}},
        [GETRF] = {{"getrfBatched", getrf}},
        [GETRS] = {{"getrsBatched", getrs}},
        [GEQRF] = {{"geqrfBatched", geqrf}},
        [GTSV] = {{work->routine->is_interleaved ? "gtsvInterleavedBatch" : "gtsv2StridedBatch", gtsv}},
    };
    return forms[work->routine->family][form];
}
