#include "routines/routine.h"

static void shapes(const routine_call *call, operand_shape *of) {
    of[A] = (operand_shape){"A", MATRICES, UPDATED, call->n, call->n, WHOLE};
    of[C] = (operand_shape){"B", MATRICES, UPDATED, call->n, call->nrhs, WHOLE};
    of[PIVOTS] = (operand_shape){"ipiv", FLAT_INTEGERS, WRITTEN | MAY_BE_NULL, call->n, 1, WHOLE};
    of[INFO] = INFO_SHAPE;
}

#define ARGUMENTS "n nrhs max_n max_nrhs A lda ipiv ldipiv B ldb info"
#define CALL(form)                                                                                           \
    (SHOAL(gesv_##form))(call->queue, TWO_SIZES(form, n, nrhs), MATRIX(form, A), FLAT(PIVOTS),               \
                         MATRIX(form, C), DATA(INFO), call->batch)

static double ratio(const routine_call *call, const block_data *block) {
    return fmax(
        ROUTINE(getrf).ratio(call, block),
        solve_ratio(SHOAL_NO_TRANS, call->n, call->nrhs, block->given[A], block->given[C], block->result[C]));
}

#if FOR_TESTS
static void fill(group *blocks) {
    blocks->notes = fill_for_elimination(&blocks->of[A], true);
    fill_right_sides(SHOAL_NO_TRANS, &blocks->of[A], &blocks->of[C]);
}

static void check(const group *blocks, const block_data *block) {
    const int n = blocks->is.n, *info = block->result[INFO];
    if (blocks->is.has_pivots)
        expect_kept_factors(n, block->given[A], block->result[A], block->result[PIVOTS],
                            info ? *info : first_zero_pivot(n, n, block->result[A]), block->number);
    expect_solution(n, blocks->is.nrhs, block->given[A], block->given[C], block->result[C],
                    checked_info(blocks, block, C), block->number);
}
#endif

static block_cost least_cost(const routine_call *call) {
    const double n = call->n;
    return (block_cost){2 * n * n * (n / 3 + call->nrhs), 2 * n * (n + call->nrhs), .integers = n + 1,
                        .pointers = 2};
}

static void host_peer(const routine_call *call, void *const *of) {
    LAPACKE(gesv)(LAPACK_COL_MAJOR, call->n, call->nrhs, of[A], LD(A), of[PIVOTS], of[C], LD(C));
}

#if BENCH_HAS_CUDA
static bool by_cublas(const routine_call *call, gpu_vendor *gpu) {
    return ROUTINE(getrf).gpu_peers->run(call, gpu) && ROUTINE(getrs).gpu_peers->run(call, gpu);
}
#endif

static const bench_variant variants[] = {{"gesv", .is_default = true},
                                         {"gesv-doubted", .has_penalty = true},
                                         WITH_MANY_RIGHT_SIDES("gesv"),
                                         MIXES("gesv"),
                                         {0}};

DESCRIBE(gesv, .traits = ALLOCATES_MIDWAY | ALLOCATES_WITHOUT_PIVOTS | HAS_NO_LARGE_CASES,
         .constrain = make_square, .fill = IF_TESTS(fill), .check = IF_TESTS(check),
         .gpu_peers = {{"getrfBatched+getrsBatched", IF_CUDA(by_cublas)}});
