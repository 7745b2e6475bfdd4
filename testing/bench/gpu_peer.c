/* The GPU's peers: cuBLAS and cuSPARSE. */
#include "workload.h"

#include "vendor.h"

/* cusparse?gtsvInterleavedBatch's algorithms. */
enum { CUSPARSE_THOMAS = 0, CUSPARSE_PIVOTED_LU = 1 };

enum { LARGEST_FOR_MATINV = 32 };

static cublasOperation_t operation(const workload *work) {
    return !work->routine->is_transposed ? CUBLAS_OP_N : CUBLAS_OP_T;
}

static long long stride_of(const workload *work, array_role role) {
    return work->arrays[role].batch < work->batch ? 0 : (long long)work->arrays[role].length;
}

static bool gemm_by_pointers(void *context) {
    const workload *work = context;
    const int n = work->n, m = m_of(work->routine, n), k = k_of(work->routine, n);
    return !VENDOR(cublas, gemmBatched)(work->bench->cublas, operation(work), CUBLAS_OP_N, m, n, k, one,
                                        pointers_of(work, ARRAY_A), work->routine->is_transposed ? k : m,
                                        pointers_of(work, ARRAY_B), k, zero, pointers_of(work, ARRAY_C), m,
                                        (int)work->batch);
}

static bool gemm_by_strides(void *context) {
    const workload *work = context;
    const int n = work->n, m = m_of(work->routine, n), k = k_of(work->routine, n);
    return !VENDOR(cublas, gemmStridedBatched)(
        work->bench->cublas, operation(work), CUBLAS_OP_N, m, n, k, one, data_of(work, ARRAY_A),
        work->routine->is_transposed ? k : m, stride_of(work, ARRAY_A), data_of(work, ARRAY_B), k,
        stride_of(work, ARRAY_B), zero, data_of(work, ARRAY_C), m, stride_of(work, ARRAY_C),
        (int)work->batch);
}

/* Packed blocks that share A are also one wide product. */
static bool gemm_as_one(void *context) {
    const workload *work = context;
    const int m = work->routine->m, k = work->routine->k;
    return work->n * work->batch <= INT32_MAX &&
           !VENDOR(cublas, gemm_v2)(work->bench->cublas, operation(work), CUBLAS_OP_N, m,
                                    (int)(work->n * work->batch), k, one, data_of(work, ARRAY_A),
                                    work->routine->is_transposed ? k : m, data_of(work, ARRAY_B), k, zero,
                                    data_of(work, ARRAY_C), m);
}

static bool gemv_by_pointers(void *context) {
    const workload *work = context;
    const int n = work->n;
    return !VENDOR(cublas, gemvBatched)(work->bench->cublas, operation(work), n, n, one,
                                        pointers_of(work, ARRAY_A), n, pointers_of(work, ARRAY_B), 1, zero,
                                        pointers_of(work, ARRAY_C), 1, (int)work->batch);
}

static bool gemv_by_strides(void *context) {
    const workload *work = context;
    const int n = work->n;
    return !VENDOR(cublas, gemvStridedBatched)(
        work->bench->cublas, operation(work), n, n, one, data_of(work, ARRAY_A), n, stride_of(work, ARRAY_A),
        data_of(work, ARRAY_B), 1, n, zero, data_of(work, ARRAY_C), 1, n, (int)work->batch);
}

/* It serves for trsv too, of which cuBLAS has no batched form. */
static bool trsm(void *context) {
    const workload *work = context;
    const int n = work->n;
    return !VENDOR(cublas, trsmBatched)(
        work->bench->cublas, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, operation(work), CUBLAS_DIAG_NON_UNIT,
        n, work->routine->family == TRSM ? n : 1, one, pointers_of(work, ARRAY_A), n,
        pointers_of(work, ARRAY_C), n, (int)work->batch);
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

static bool gesv(void *context) {
    return getrf(context) && getrs(context);
}

static bool invert_by_factors(void *context) {
    const workload *work = context;
    const int n = work->n;
    return getrf(context) &&
           !VENDOR(cublas, getriBatched)(work->bench->cublas, n, pointers_of(work, ARRAY_A), n,
                                         data_of(work, ARRAY_PIVOTS), pointers_of(work, ARRAY_C), n,
                                         data_of(work, ARRAY_INFO), (int)work->batch);
}

static bool invert_directly(void *context) {
    const workload *work = context;
    const int n = work->n;
    return !VENDOR(cublas, matinvBatched)(work->bench->cublas, n, pointers_of(work, ARRAY_A), n,
                                          pointers_of(work, ARRAY_C), n, data_of(work, ARRAY_INFO),
                                          (int)work->batch);
}

static bool geqrf(void *context) {
    const workload *work = context;
    const int n = work->n, m = m_of(work->routine, n);
    int info = 0;
    return !VENDOR(cublas, geqrfBatched)(work->bench->cublas, m, n, pointers_of(work, ARRAY_A), m,
                                         pointers_of(work, ARRAY_C), &info, (int)work->batch) &&
           info == 0;
}

static bool gels(void *context) {
    const workload *work = context;
    const int n = work->n, m = m_of(work->routine, n);
    int info = 0;
    return !VENDOR(cublas, gelsBatched)(work->bench->cublas, CUBLAS_OP_N, m, n, 1, pointers_of(work, ARRAY_A),
                                        m, pointers_of(work, ARRAY_C), m, &info, data_of(work, ARRAY_INFO),
                                        (int)work->batch) &&
           info == 0;
}

/* cuSPARSE's workspace is allocated in the warm-up run, which is not counted. */
static bool allocate_workspace(workload *work, size_t bytes) {
    return !shoal_malloc(work->bench->queue, &work->peer_workspace, bytes + 1);
}

typedef struct {
    void *dl, *d, *du, *x;
} line_arrays;

static line_arrays lines_of(const workload *work) {
    return (line_arrays){data_of(work, ARRAY_B), data_of(work, ARRAY_A), data_of(work, ARRAY_UPPER),
                         data_of(work, ARRAY_C)};
}

static bool gtsv_interleaved(void *context) {
    workload *work = context;
    cusparseHandle_t handle = work->bench->cusparse;
    const int n = work->n, batch = (int)work->batch;
    const int algorithm = work->routine->method == SHOAL_GTSV_PIVOT ? CUSPARSE_PIVOTED_LU : CUSPARSE_THOMAS;
    const line_arrays a = lines_of(work);
    size_t bytes = 0;
    if (!work->peer_workspace && (VENDOR(cusparse, gtsvInterleavedBatch_bufferSizeExt)(
                                      handle, algorithm, n, a.dl, a.d, a.du, a.x, batch, &bytes) ||
                                  !allocate_workspace(work, bytes)))
        return false;
    return !VENDOR(cusparse, gtsvInterleavedBatch)(handle, algorithm, n, a.dl, a.d, a.du, a.x, batch,
                                                   work->peer_workspace);
}

static bool gtsv_contiguous(void *context) {
    workload *work = context;
    cusparseHandle_t handle = work->bench->cusparse;
    const int n = work->n, batch = (int)work->batch;
    const line_arrays a = lines_of(work);
    size_t bytes = 0;
    if (!work->peer_workspace && (VENDOR(cusparse, gtsv2StridedBatch_bufferSizeExt)(
                                      handle, n, a.dl, a.d, a.du, a.x, batch, n, &bytes) ||
                                  !allocate_workspace(work, bytes)))
        return false;
    return !VENDOR(cusparse, gtsv2StridedBatch)(handle, n, a.dl, a.d, a.du, a.x, batch, n,
                                                work->peer_workspace);
}

static bool gtsv_of_one_system(void *context) {
    workload *work = context;
    cusparseHandle_t handle = work->bench->cusparse;
    const int n = work->n;
    const line_arrays a = lines_of(work);
    size_t bytes = 0;
    if (!work->peer_workspace &&
        (VENDOR(cusparse, gtsv2_bufferSizeExt)(handle, n, 1, a.dl, a.d, a.du, a.x, n, &bytes) ||
         !allocate_workspace(work, bytes)))
        return false;
    return !VENDOR(cusparse, gtsv2)(handle, n, 1, a.dl, a.d, a.du, a.x, n, work->peer_workspace);
}

/* cuSPARSE pivots a contiguous system only if it comes alone. */
static peer_form gtsv_peer(const workload *work) {
    const bench_routine *routine = work->routine;
    if (routine->is_periodic || routine->shares_a)
        return (peer_form){0};
    if (routine->is_interleaved)
        return (peer_form){"gtsvInterleavedBatch", gtsv_interleaved};
    if (!routine->is_general)
        return (peer_form){"gtsv2StridedBatch", gtsv_contiguous};
    return (peer_form){work->batch == 1 ? "gtsv2" : NULL, gtsv_of_one_system};
}

peer_form gpu_peer(const workload *work, int form) {
    const peer_form forms[][PEER_FORMS] = {
        [GEMM] = {work->routine->shares_a ? (peer_form){"gemm", gemm_as_one}
                                          : (peer_form){"gemmBatched", gemm_by_pointers},
                  {"gemmStridedBatched", gemm_by_strides}},
        [GEMV] = {{"gemvBatched", gemv_by_pointers}, {"gemvStridedBatched", gemv_by_strides}},
        [TRSV] = {{"trsmBatched", trsm}},
        [TRSM] = {{"trsmBatched", trsm}},
        [GETRF] = {{"getrfBatched", getrf}},
        [GETRS] = {{"getrsBatched", getrs}},
        [GESV] = {{"getrfBatched+getrsBatched", gesv}},
        [GEINV] = {{"getrfBatched+getriBatched", invert_by_factors},
                   {work->n <= LARGEST_FOR_MATINV ? "matinvBatched" : NULL, invert_directly}},
        [GEQRF] = {{"geqrfBatched", geqrf}},
        [GELS] = {{"gelsBatched", gels}},
        [GTSV] = {gtsv_peer(work)},
    };
    return forms[work->routine->family][form];
}
