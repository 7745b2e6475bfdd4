#include "routines/routine.h"

static void shapes(const routine_call *call, operand_shape *of) {
    of[A] = (operand_shape){"A", MATRICES, UPDATED, call->n, call->n, stored_part(call)};
    of[INFO] = INFO_SHAPE;
}

#define ARGUMENTS "uplo n max_n A lda info"
#define CALL(form)                                                                                           \
    (SHOAL(potrf_##form))(call->queue, call->uplo, SIZE(form, n), MATRIX(form, A), DATA(INFO), call->batch)

static double ratio(const routine_call *call, const block_data *block) {
    return cholesky_ratio(call->uplo, call->n, call->n, block->given[A], block->result[A]);
}

#if FOR_TESTS
static void fill(group *blocks) {
    fill_definite(&blocks->of[A], blocks->is.uplo, DEFINITE_KIND_COUNT);
    plant_some_flaws(&blocks->of[A], blocks->is.uplo, blocks->is.n);
}

static void check(const group *blocks, const block_data *block) {
    expect_condensed(blocks->is.uplo, blocks->is.n, blocks->is.n, block->given[A], block->result[A],
                     block->result[INFO], block->number);
}
#endif

static block_cost least_cost(const routine_call *call) {
    return (block_cost){cholesky_flops(call->n, call->n), 2 * triangle_count(call->n), .integers = 1,
                        .pointers = 1};
}

static void host_peer(const routine_call *call, void *const *of) {
    LAPACKE(potrf)(LAPACK_COL_MAJOR, lapack_uplo(call), call->n, of[A], LD(A));
}

#if BENCH_HAS_CUDA
static bool by_cusolver(const routine_call *call, gpu_vendor *gpu) {
    return !VENDOR(cusolverDn, potrfBatched)(gpu->cusolver, cublas_uplo(call->uplo), call->n, POINTERS(A),
                                             LD(A), DATA(INFO), (int)call->batch);
}
#endif

static const bench_variant variants[] = {
    {"potrf", .is_default = true}, {"potrf-u", .uplo = SHOAL_UPPER}, MIXES("potrf"), {0}};

DESCRIBE(potrf, .constrain = make_square, .fill = IF_TESTS(fill), .check = IF_TESTS(check),
         .prepare = make_a_definite, .gpu_peers = {{"potrfBatched", IF_CUDA(by_cusolver)}});
