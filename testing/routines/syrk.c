#include "reference/copies.h"
#include "routines/routine.h"

static void shapes(const routine_call *call, operand_shape *of) {
    const int n = call->n, k = call->k;
    const bool is_plain = call->trans == SHOAL_NO_TRANS;
    of[A] = (operand_shape){
        "A", MATRICES, call->alpha != 0 ? READ : UNUSED, is_plain ? n : k, is_plain ? k : n, WHOLE};
    of[C] = (operand_shape){"C", MATRICES, call->beta != 0 ? UPDATED : WRITTEN, n, n, stored_part(call)};
}

/* Only syrk takes SHOAL_FULL, which is never drawn. So it stands in for a draw of two options that syrk
 * lacks. */
static void constrain(routine_call *call) {
    avoid_plain_transpose(call);
    call->alpha = (real)call->alpha, call->beta = (real)call->beta;
    if (call->side == SHOAL_RIGHT && call->diag == SHOAL_UNIT)
        call->uplo = SHOAL_FULL;
}

#define ARGUMENTS "uplo trans n k max_n max_k alpha A lda beta C ldc"
#define CALL(form)                                                                                           \
    (SHOAL_SYRK(form))(call->queue, call->uplo, call->trans, TWO_SIZES(form, n, k), (real)call->alpha,       \
                       MATRIX(form, A), (real)call->beta, MATRIX(form, C), call->batch)

static double ratio(const routine_call *call, const block_data *block) {
    return syrk_ratio(call->uplo, call->trans, call->n, call->k, (real)call->alpha, block->given[A],
                      (real)call->beta, block->given[C], block->result[C]);
}

#if FOR_TESTS
/* With SHOAL_FULL, every other C is Hermitian. */
static void fill(group *blocks) {
    const int n = blocks->is.n;
    for (int block = 0; block < blocks->count; block++) {
        scalar *c = given_block(&blocks->of[C], block);
        spoil_unread_parts(blocks->is.uplo, n, c);
        for (int j = 0; blocks->is.uplo == SHOAL_FULL && block % 2 == 0 && j < n; j++)
            for (int i = 0; i <= j; i++)
                c[packed_index(n, i, j)] = hermitian_entry(SHOAL_LOWER, n, c, i, j);
    }
}

static void check(const group *blocks, const block_data *block) {
    const routine_call *call = &blocks->is;
    const int n = call->n;
    const scalar *before = block->given[C], *after = block->result[C];
    if (call->beta == 1 && (call->alpha == 0 || call->k == 0)) {
        EXPECT(memcmp(before, after, packed_count(n, n) * sizeof *after) == 0,
               "block %d has nothing to add, but was written", block->number);
        return;
    }
    expect_small_ratio(blocks, block);
    expect_other_triangle_kept(call->uplo, n, before, after, block->number);
    for (int i = 0; i < n; i++)
        EXPECT(cimag(after[packed_index(n, i, i)]) == 0, "block %d's diagonal is not real", block->number);
    if (call->uplo == SHOAL_FULL && (call->beta == 0 || is_hermitian(n, before)))
        EXPECT(is_hermitian(n, after), "block %d is not Hermitian", block->number);
}
#endif

static block_cost least_cost(const routine_call *call) {
    const double n = call->n, k = call->k;
    return (block_cost){n * n * k, n * k + (call->uplo == SHOAL_FULL ? n * n : triangle_count(n)),
                        .pointers = 2};
}

static shoal_trans other_trans(const routine_call *call) {
    return call->trans == SHOAL_NO_TRANS ? SHOAL_CONJ_TRANS : SHOAL_NO_TRANS;
}

static void host_peer(const routine_call *call, void *const *of) {
    if (call->uplo == SHOAL_FULL) {
        CBLAS(gemm)
        (CblasColMajor, (CBLAS_TRANSPOSE)call->trans, (CBLAS_TRANSPOSE)other_trans(call), call->n, call->n,
         call->k, CBLAS_SCALAR(1), of[A], LD(A), of[A], LD(A), CBLAS_SCALAR(0), of[C], LD(C));
    } else {
        CBLAS_SYRK(CblasColMajor, (CBLAS_UPLO)call->uplo, (CBLAS_TRANSPOSE)call->trans, call->n, call->k, 1,
                   of[A], LD(A), 0, of[C], LD(C));
    }
}

/* cuBLAS has no batched syrk, so it forms both triangles. */
#if BENCH_HAS_CUDA
static bool by_pointers(const routine_call *call, gpu_vendor *gpu) {
    return !VENDOR(cublas, gemmBatched)(
        gpu->cublas, cublas_trans(call->trans), cublas_trans(other_trans(call)), call->n, call->n, call->k,
        one, POINTERS(A), LD(A), POINTERS(A), LD(A), zero, POINTERS(C), LD(C), (int)call->batch);
}

static bool by_strides(const routine_call *call, gpu_vendor *gpu) {
    return !VENDOR(cublas, gemmStridedBatched)(
        gpu->cublas, cublas_trans(call->trans), cublas_trans(other_trans(call)), call->n, call->n, call->k,
        one, MATRIX(strided, A), MATRIX(strided, A), zero, MATRIX(strided, C), (int)call->batch);
}
#endif

static const bench_variant variants[] = {{"syrk", .is_default = true},
                                         {"syrk-u", .uplo = SHOAL_UPPER},
                                         {"syrk-t", .trans = SHOAL_CONJ_TRANS},
                                         {"syrk-full", .uplo = SHOAL_FULL},
                                         {0}};

DESCRIBE(syrk, .traits = IS_BLAS, .constrain = constrain, .fill = IF_TESTS(fill), .check = IF_TESTS(check),
         .gpu_peers = {{"gemmBatched", IF_CUDA(by_pointers)}, {"gemmStridedBatched", IF_CUDA(by_strides)}});
