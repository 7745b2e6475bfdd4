#include "routines/routine.h"

static void shapes(const routine_call *call, operand_shape *of) {
    of[A] = (operand_shape){"A", MATRICES, READ, call->n, call->n, stored_part(call)};
    of[inverse_slot(call)] =
        (operand_shape){"Ainv", MATRICES, call->is_in_place ? UPDATED : WRITTEN, call->n, call->n, WHOLE};
    of[INFO] = INFO_SHAPE;
}

#define ARGUMENTS "uplo n max_n A lda Ainv ldainv info"
#define CALL(form)                                                                                           \
    (SHOAL(poinv_##form))(call->queue, call->uplo, SIZE(form, n), MATRIX(form, A),                           \
                          MATRIX(form, inverse_slot(call)), DATA(INFO), call->batch)

static double ratio(const routine_call *call, const block_data *block) {
    return definite_inverse_ratio(call->uplo, call->n, block->given[A], block->result[inverse_slot(call)]);
}

#if FOR_TESTS
/* The inverse must not start as NaN, which is how a call without an info reports a failure. */
static void fill(group *blocks) {
    fill_random(&blocks->of[inverse_slot(&blocks->is)]);
    fill_definite(&blocks->of[A], blocks->is.uplo, INVERTIBLE_KIND_COUNT);
    plant_some_flaws(&blocks->of[A], blocks->is.uplo, blocks->is.n);
}

static void check(const group *blocks, const block_data *block) {
    const int n = blocks->is.n, inverse = inverse_slot(&blocks->is);
    const int info =
        expect_planted_info(blocks->is.uplo, n, n, block->given[A], block->result[INFO], block->number);
    if (info != 0) {
        expect_no_result(packed_count(n, n), block->given[inverse], block->result[inverse], info,
                         block->number);
        return;
    }
    expect_small_ratio(blocks, block);
    EXPECT(is_hermitian(n, block->result[inverse]), "the inverse of block %d is not Hermitian",
           block->number);
}
#endif

/* The GPU's peer solves for the identity, which it is given for nothing. */
static void prepare(const routine_call *call, void *const *of) {
    make_a_definite(call, of);
    LAPACKE(laset)(LAPACK_COL_MAJOR, 'A', call->n, call->n, 0, 1, of[C], LD(C));
}

static block_cost least_cost(const routine_call *call) {
    const double n = call->n;
    return (block_cost){n * n * n, triangle_count(n) + n * n, .integers = 1, .pointers = 2};
}

/* It leaves one triangle. */
static void host_peer(const routine_call *call, void *const *of) {
    const int n = call->n;
    memcpy(of[C], of[A], packed_count(n, n) * sizeof(scalar));
    LAPACKE(potrf)(LAPACK_COL_MAJOR, lapack_uplo(call), n, of[C], n);
    LAPACKE(potri)(LAPACK_COL_MAJOR, lapack_uplo(call), n, of[C], n);
}

#if BENCH_HAS_CUDA
static bool by_solving(const routine_call *call, gpu_vendor *gpu) {
    routine_call solve = *call;
    solve.nrhs = call->n;
    return ROUTINE(posv).gpu_peers[1].run(&solve, gpu);
}
#endif

static const bench_variant variants[] = {
    {"poinv", .is_default = true}, {"poinv-u", .uplo = SHOAL_UPPER}, {0}};

DESCRIBE(poinv, .traits = WORKS_IN_PLACE | ALLOCATES_MIDWAY | HAS_NO_LARGE_CASES | PEER_SPOILS_INPUTS,
         .constrain = make_square, .fill = IF_TESTS(fill), .check = IF_TESTS(check), .prepare = prepare,
         .gpu_peers = {{"potrfBatched+trsmBatched", IF_CUDA(by_solving)}});
