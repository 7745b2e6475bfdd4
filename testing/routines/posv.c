#include "routines/routine.h"

static void shapes(const routine_call *call, operand_shape *of) {
    ROUTINE(potrf).shapes(call, of);
    of[C] = (operand_shape){"B", MATRICES, UPDATED, call->n, call->nrhs, WHOLE};
}

#define ARGUMENTS "uplo n nrhs max_n max_nrhs A lda B ldb info"
#define CALL(form)                                                                                           \
    (SHOAL(posv_##form))(call->queue, call->uplo, TWO_SIZES(form, n, nrhs), MATRIX(form, A),                 \
                         MATRIX(form, C), DATA(INFO), call->batch)

static double solution_ratio(const routine_call *call, const block_data *block) {
    return definite_solve_ratio(call->uplo, call->n, call->nrhs, block->given[A], block->given[C],
                                block->result[C]);
}

static double ratio(const routine_call *call, const block_data *block) {
    return fmax(ROUTINE(potrf).ratio(call, block), solution_ratio(call, block));
}

#if FOR_TESTS
static void fill(group *blocks) {
    fill_definite(&blocks->of[A], blocks->is.uplo, DEFINITE_KIND_COUNT);
    fill_definite_right_sides(&blocks->of[A], &blocks->of[C]);
    plant_some_flaws(&blocks->of[A], blocks->is.uplo, blocks->is.n);
}

static void check(const group *blocks, const block_data *block) {
    const routine_call *call = &blocks->is;
    const int info = expect_condensed(call->uplo, call->n, call->n, block->given[A], block->result[A],
                                      block->result[INFO], block->number);
    if (info == 0)
        EXPECT_RATIO(solution_ratio(call, block), LAPACK_THRESHOLD, block->number);
    else
        expect_no_result(packed_count(call->n, call->nrhs), block->given[C], block->result[C], info,
                         block->number);
}
#endif

static block_cost least_cost(const routine_call *call) {
    const double n = call->n;
    return (block_cost){cholesky_flops(n, n) + 2 * n * n * call->nrhs,
                        2 * triangle_count(n) + 2 * n * call->nrhs, .integers = 1, .pointers = 2};
}

static void host_peer(const routine_call *call, void *const *of) {
    LAPACKE(posv)(LAPACK_COL_MAJOR, lapack_uplo(call), call->n, call->nrhs, of[A], LD(A), of[C], LD(C));
}

#if BENCH_HAS_CUDA
static bool by_cusolver(const routine_call *call, gpu_vendor *gpu) {
    return call->nrhs == 1 && ROUTINE(potrf).gpu_peers->run(call, gpu) &&
           ROUTINE(potrs).gpu_peers[0].run(call, gpu);
}

static bool with_cublas(const routine_call *call, gpu_vendor *gpu) {
    return ROUTINE(potrf).gpu_peers->run(call, gpu) && ROUTINE(potrs).gpu_peers[1].run(call, gpu);
}
#endif

static const bench_variant variants[] = {
    {"posv", .is_default = true}, {"posv-u", .uplo = SHOAL_UPPER}, {MANY_RIGHT_SIDES("posv")}, {0}};

DESCRIBE(posv, .constrain = make_square, .fill = IF_TESTS(fill), .check = IF_TESTS(check),
         .prepare = make_a_definite,
         .gpu_peers = {{"potrfBatched+potrsBatched", IF_CUDA(by_cusolver)},
                       {"potrfBatched+trsmBatched", IF_CUDA(with_cublas)}});
