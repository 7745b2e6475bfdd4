#include "routines/routine.h"

enum { W = C };

static void shapes(const routine_call *call, operand_shape *of) {
    of[A] = wants_vectors(call) ? (operand_shape){"A", MATRICES, UPDATED, call->n, call->n, WHOLE}
                                : (operand_shape){"A", MATRICES, READ, call->n, call->n, stored_part(call)};
    of[W] = (operand_shape){"w", FLAT_REALS, WRITTEN, call->n, 1, WHOLE};
    of[INFO] = INFO_SHAPE;
}

#define ARGUMENTS "job uplo n max_n A lda w ldw info"
#define CALL(form)                                                                                           \
    (SHOAL_SYEV(form))(call->queue, call->job, call->uplo, SIZE(form, n), MATRIX(form, A), FLAT(W),          \
                       DATA(INFO), call->batch)

static double ratio(const routine_call *call, const block_data *block) {
    return eigen_ratio(call->uplo, call->n, block->given[A], NULL, block->result[W],
                       wants_vectors(call) ? block->result[A] : NULL);
}

#if FOR_TESTS
#include "support/spectral_checks.h"

/* The values must not start as NaN, which is what a failure leaves. */
static void fill(group *blocks) {
    fill_with(&blocks->of[W], -1);
    fill_spectral(&blocks->of[A], blocks->is.uplo);
}

static void check(const group *blocks, const block_data *block) {
    expect_spectral_outcome(blocks, block,
                            info_for_entries(blocks->is.uplo, blocks->is.n, blocks->is.n, block->given[A]));
}
#endif

/* The flops are Golub and Van Loan's, for the QR iteration. */
static block_cost least_cost(const routine_call *call) {
    const double n = call->n;
    return (block_cost){(wants_vectors(call) ? 9 : 4.0 / 3) * n * n * n,
                        triangle_count(n) + (wants_vectors(call) ? n * n : 0) + n / (1 + IS_COMPLEX),
                        .integers = 1, .pointers = 1};
}

static void host_peer(const routine_call *call, void *const *of) {
    LAPACKE_SYEV(LAPACK_COL_MAJOR, wants_vectors(call) ? 'V' : 'N', lapack_uplo(call), call->n, of[A], LD(A),
                 of[W], SPECTRAL_WORKSPACE(of, 0));
}

#if BENCH_HAS_CUDA
#include "bench/spectral_vendor.h"

#if IS_COMPLEX
#define SYEVJ(suffix) VENDOR(cusolverDn, heevjBatched##suffix)
#else
#define SYEVJ(suffix) VENDOR(cusolverDn, syevjBatched##suffix)
#endif

static bool jacobi_piece(const routine_call *call, gpu_vendor *gpu) {
    syevjInfo_t settings = NULL;
    int count = 0;
    if (cusolverDnCreateSyevjInfo(&settings))
        return false;
    const bool has_run =
        !SYEVJ(_bufferSize)(gpu->cusolver, cusolver_job(call), cublas_uplo(call->uplo), call->n, DATA(A),
                            LD(A), DATA(W), &count, settings, (int)call->batch) &&
        reserve_workspace(call, gpu, (size_t)count * sizeof(scalar)) &&
        !SYEVJ()(gpu->cusolver, cusolver_job(call), cublas_uplo(call->uplo), call->n, DATA(A), LD(A), DATA(W),
                 gpu->workspace, count, DATA(INFO), settings, (int)call->batch);
    return !cusolverDnDestroySyevjInfo(settings) && has_run;
}

static bool by_jacobi(const routine_call *call, gpu_vendor *gpu) {
    return call->n <= LARGEST_JACOBI_BLOCK && in_pieces(call, gpu, JACOBI_PIECE, jacobi_piece);
}

/* XsyevBatched came with cuSOLVER 11.7.1. */
static bool reduction_piece(const routine_call *call, gpu_vendor *gpu) {
#if CUSOLVER_VERSION >= 11701
#define PROBLEM                                                                                              \
    gpu->cusolver, settings, cusolver_job(call), cublas_uplo(call->uplo), call->n, VENDOR_TYPE, DATA(A),     \
        LD(A), sizeof(real) == sizeof(float) ? CUDA_R_32F : CUDA_R_64F, DATA(W), VENDOR_TYPE
    cusolverDnParams_t settings = NULL;
    size_t bytes = 0, host_bytes = 0;
    if (cusolverDnCreateParams(&settings))
        return false;
    const bool is_sized = !cusolverDnXsyevBatched_bufferSize(PROBLEM, &bytes, &host_bytes, call->batch);
    void *on_host = is_sized && host_bytes > 0 ? malloc(host_bytes) : NULL;
    const bool has_run = is_sized && (on_host || host_bytes == 0) && reserve_workspace(call, gpu, bytes) &&
                         !cusolverDnXsyevBatched(PROBLEM, gpu->workspace, bytes, on_host, host_bytes,
                                                 DATA(INFO), call->batch) &&
                         (!on_host || !shoal_queue_sync(call->queue));
    free(on_host);
    return !cusolverDnDestroyParams(settings) && has_run;
#else
    (void)call, (void)gpu;
    return false;
#endif
}

/* It refuses batches from about 2^15. */
static bool by_reduction(const routine_call *call, gpu_vendor *gpu) {
    return in_pieces(call, gpu, 1 << 14, reduction_piece);
}
#endif

static const bench_variant variants[] = {{"syev", .sizes = SPECTRAL_SIZES, .is_default = true},
                                         {"syev-u", .sizes = SPECTRAL_SIZES, .uplo = SHOAL_UPPER},
                                         {"syev-values", .sizes = SPECTRAL_SIZES, .job = SHOAL_VALUES},
                                         {0}};

DESCRIBE(syev, .traits = IS_SPECTRAL | ALLOCATES_MIDWAY | PEER_SPOILS_INPUTS, .constrain = make_square,
         .fill = IF_TESTS(fill), .check = IF_TESTS(check),
         .gpu_peers = {{"syevjBatched", IF_CUDA(by_jacobi)}, {"XsyevBatched", IF_CUDA(by_reduction)}});
