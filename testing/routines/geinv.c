#include "routines/routine.h"

static void shapes(const routine_call *call, operand_shape *of) {
    of[A] = (operand_shape){"A", MATRICES, READ, call->n, call->n, WHOLE};
    of[inverse_slot(call)] =
        (operand_shape){"Ainv", MATRICES, call->is_in_place ? UPDATED : WRITTEN, call->n, call->n, WHOLE};
    of[PIVOTS] = (operand_shape){"ipiv", FLAT_INTEGERS, UNUSED, call->n, 1, WHOLE}; /* for the peers */
    of[INFO] = INFO_SHAPE;
}

#define ARGUMENTS "n max_n A lda Ainv ldainv info"
#define CALL(form)                                                                                           \
    (SHOAL(geinv_##form))(call->queue, SIZE(form, n), MATRIX(form, A), MATRIX(form, inverse_slot(call)),     \
                          DATA(INFO), call->batch)

static double ratio(const routine_call *call, const block_data *block) {
    return inverse_ratio(call->n, block->given[A], block->result[inverse_slot(call)]);
}

#if FOR_TESTS
/* The inverse must not start as NaN, which is how a call without an info reports a failure. */
static void fill(group *blocks) {
    fill_random(&blocks->of[inverse_slot(&blocks->is)]);
    blocks->notes = fill_for_elimination(&blocks->of[A], true);
}

static void check(const group *blocks, const block_data *block) {
    const int inverse = inverse_slot(&blocks->is);
    expect_inverse(blocks->is.n, block->given[A], block->given[inverse], block->result[inverse],
                   checked_info(blocks, block, inverse), block->number);
}
#endif

static block_cost least_cost(const routine_call *call) {
    const double n = call->n;
    return (block_cost){2 * n * n * n, 2 * n * n, .integers = 1, .pointers = 2};
}

static void host_peer(const routine_call *call, void *const *of) {
    const int n = call->n;
    memcpy(of[C], of[A], packed_count(n, n) * sizeof(scalar));
    LAPACKE(getrf)(LAPACK_COL_MAJOR, n, n, of[C], n, of[PIVOTS]);
    LAPACKE(getri)(LAPACK_COL_MAJOR, n, of[C], n, of[PIVOTS], of[WORKSPACE], workspace_count(call));
}

#if BENCH_HAS_CUDA
static bool by_factors(const routine_call *call, gpu_vendor *gpu) {
    return ROUTINE(getrf).gpu_peers->run(call, gpu) &&
           !VENDOR(cublas, getriBatched)(gpu->cublas, call->n, POINTERS(A), LD(A), DATA(PIVOTS), POINTERS(C),
                                         LD(C), DATA(INFO), (int)call->batch);
}

static bool directly(const routine_call *call, gpu_vendor *gpu) {
    enum { LARGEST_FOR_MATINV = 32 };
    return call->n <= LARGEST_FOR_MATINV &&
           !VENDOR(cublas, matinvBatched)(gpu->cublas, call->n, POINTERS(A), LD(A), POINTERS(C), LD(C),
                                          DATA(INFO), (int)call->batch);
}
#endif

static const bench_variant variants[] = {
    {"geinv", .is_default = true}, {"geinv-doubted", .has_penalty = true}, MIXES("geinv"), {0}};

DESCRIBE(geinv,
         .traits = WORKS_IN_PLACE | ALLOCATES_MIDWAY | HAS_NO_LARGE_CASES | PEER_NEEDS_WORKSPACE |
                   PEER_SPOILS_INPUTS,
         .constrain = make_square, .fill = IF_TESTS(fill), .check = IF_TESTS(check),
         .gpu_peers = {{"getrfBatched+getriBatched", IF_CUDA(by_factors)},
                       {"matinvBatched", IF_CUDA(directly)}});
