#include "routines/routine.h"

enum { U = B, S = C, VT = D };

static void shapes(const routine_call *call, operand_shape *of) {
    const int k = shorter_side(call->m, call->n);
    of[A] = (operand_shape){"A", MATRICES, READ, call->m, call->n, WHOLE};
    of[S] = (operand_shape){"s", FLAT_REALS, WRITTEN, k, 1, WHOLE};
    of[INFO] = INFO_SHAPE;
    if (!wants_vectors(call))
        return;
    of[U] = (operand_shape){"U", MATRICES, WRITTEN, call->m, k, WHOLE};
    of[VT] = (operand_shape){"VT", MATRICES, WRITTEN, k, call->n, WHOLE};
}

#define ARGUMENTS "job m n max_m max_n A lda s lds U ldu VT ldvt info"
#define CALL(form)                                                                                           \
    (SHOAL(gesvd_##form))(call->queue, call->job, TWO_SIZES(form, m, n), MATRIX(form, A), FLAT(S),           \
                          MATRIX(form, U), MATRIX(form, VT), DATA(INFO), call->batch)

static double ratio(const routine_call *call, const block_data *block) {
    return svd_ratio(call->m, call->n, block->given[A], block->result[S],
                     wants_vectors(call) ? block->result[U] : NULL, block->result[VT]);
}

#if FOR_TESTS
#include "support/spectral_checks.h"

/* The results must not start as NaN, which is what a failure leaves. */
static void fill(group *blocks) {
    fill_spectral(&blocks->of[A], SHOAL_FULL);
    fill_with(&blocks->of[S], -1), fill_random(&blocks->of[U]), fill_random(&blocks->of[VT]);
}

static void check(const group *blocks, const block_data *block) {
    expect_spectral_outcome(blocks, block,
                            info_for_entries(SHOAL_FULL, blocks->is.m, blocks->is.n, block->given[A]));
}
#endif

/* A square block has 21 n^3 flops, or 8 n^3 / 3 for its values. A longer side adds what it does to QR. */
static block_cost least_cost(const routine_call *call) {
    const double k = shorter_side(call->m, call->n), p = longer_side(call->m, call->n);
    return (block_cost){k * k * (wants_vectors(call) ? 6 * p + 15 * k : 2 * p + 2 * k / 3),
                        p * k + (wants_vectors(call) ? (p + k) * k : 0) + k / (1 + IS_COMPLEX), .integers = 1,
                        .pointers = wants_vectors(call) ? 3 : 1};
}

static void host_peer(const routine_call *call, void *const *of) {
    const char job = wants_vectors(call) ? 'S' : 'N';
    LAPACKE(gesvd)
    (LAPACK_COL_MAJOR, job, job, call->m, call->n, of[A], LD(A), of[S], of[U], call->m, of[VT],
     shorter_side(call->m, call->n), SPECTRAL_WORKSPACE(of, 0));
}

#if BENCH_HAS_CUDA
#include "bench/spectral_vendor.h"

static size_t aligned_bytes(size_t count) {
    enum { ALIGNMENT = 256 };
    return (count * sizeof(scalar) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

/* It gives the whole square U and V, and wants room for them whatever the job. They go in the workspace. */
static bool jacobi_piece(const routine_call *call, gpu_vendor *gpu) {
#define PROBLEM                                                                                              \
    gpu->cusolver, cusolver_job(call), m, n, DATA(A), LD(A), DATA(S), gpu->workspace, m,                     \
        (void *)((char *)gpu->workspace + u_bytes), n
    const int m = call->m, n = call->n, batch = (int)call->batch;
    const size_t u_bytes = aligned_bytes(packed_count(m * m, batch)),
                 vector_bytes = u_bytes + aligned_bytes(packed_count(n * n, batch));
    gesvdjInfo_t settings = NULL;
    int count = 0;
    if (cusolverDnCreateGesvdjInfo(&settings))
        return false;
    const bool has_run =
        reserve_workspace(call, gpu, vector_bytes) &&
        !VENDOR(cusolverDn, gesvdjBatched_bufferSize)(PROBLEM, &count, settings, batch) &&
        reserve_workspace(call, gpu, vector_bytes + aligned_bytes((size_t)count)) &&
        !VENDOR(cusolverDn, gesvdjBatched)(PROBLEM, (void *)((char *)gpu->workspace + vector_bytes), count,
                                           DATA(INFO), settings, batch);
    return !cusolverDnDestroyGesvdjInfo(settings) && has_run;
}

static bool by_jacobi(const routine_call *call, gpu_vendor *gpu) {
    return longer_side(call->m, call->n) <= LARGEST_JACOBI_BLOCK &&
           in_pieces(call, gpu, JACOBI_PIECE, jacobi_piece);
}
#endif

static const bench_variant variants[] = {{"gesvd", .sizes = SPECTRAL_SIZES, .is_default = true},
                                         {"gesvd-values", .sizes = SPECTRAL_SIZES, .job = SHOAL_VALUES},
                                         {"gesvd-3x2", .m = 3, .n = 2},
                                         TALL_SHAPES("gesvd"),
                                         {"gesvd-4x20", .m = 4, .n = 20},
                                         {"gesvd-32x256", .m = 32, .n = 256},
                                         {0}};

DESCRIBE(gesvd, .traits = IS_SPECTRAL | ALLOCATES_MIDWAY | PEER_SPOILS_INPUTS, .fill = IF_TESTS(fill),
         .check = IF_TESTS(check), .gpu_peers = {{"gesvdjBatched", IF_CUDA(by_jacobi)}});
