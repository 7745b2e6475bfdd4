#include "routines/routine.h"

static void shapes(const routine_call *call, operand_shape *of) {
    of[A] = (operand_shape){"A", MATRICES, READ, call->n, call->n, WHOLE};
    of[C] = (operand_shape){"B", MATRICES, UPDATED, call->n, call->nrhs, WHOLE};
    of[PIVOTS] = (operand_shape){"ipiv", FLAT_INTEGERS, READ | MAY_BE_NULL, call->n, 1, WHOLE};
}

#define ARGUMENTS "trans n nrhs max_n max_nrhs A lda ipiv ldipiv B ldb"
#define CALL(form)                                                                                           \
    (SHOAL(getrs_##form))(call->queue, call->trans, TWO_SIZES(form, n, nrhs), MATRIX(form, A), FLAT(PIVOTS), \
                          MATRIX(form, C), call->batch)

static double ratio(const routine_call *call, const block_data *block) {
    return solve_ratio(call->trans, call->n, call->nrhs, block->unprepared, block->given[C],
                       block->result[C]);
}

#if FOR_TESTS
/* LAPACK interchanges no rows of a dominant block, so its factors serve a call without pivots too. A singular
 * block gives way to a random one. */
static void fill(group *blocks) {
    const int n = blocks->is.n;
    blocks->unprepared = matrices(STRIDED_TIGHT, n, n, blocks->of[A].count);
    if (blocks->is.has_pivots)
        fill_for_elimination(&blocks->unprepared, true);
    else
        fill_dominant(&blocks->unprepared);
    for (int i = 0; i < blocks->count; i++) {
        const block_data block = block_at(blocks, i);
        scalar *matrix = given_block(&blocks->unprepared, i);
        while (oracle_getrf(n, n, memcpy(block.given[A], matrix, packed_count(n, n) * sizeof *matrix),
                            block.given[PIVOTS]) != 0)
            generate_matrix(KIND_RANDOM, n, n, matrix);
    }
    fill_right_sides(blocks->is.trans, &blocks->unprepared, &blocks->of[C]);
}
#endif

static void prepare(const routine_call *call, void *const *of) {
    oracle_getrf(call->n, call->n, of[A], of[PIVOTS]);
}

static block_cost least_cost(const routine_call *call) {
    const double n = call->n;
    return (block_cost){2 * n * n * call->nrhs, n * n + 2 * n * call->nrhs, .integers = n, .pointers = 2};
}

static void host_peer(const routine_call *call, void *const *of) {
    LAPACKE(getrs)
    (LAPACK_COL_MAJOR, lapack_trans(call), call->n, call->nrhs, of[A], LD(A), of[PIVOTS], of[C], LD(C));
}

#if BENCH_HAS_CUDA
static bool by_cublas(const routine_call *call, gpu_vendor *gpu) {
    int info = 0;
    return !VENDOR(cublas, getrsBatched)(gpu->cublas, cublas_trans(call->trans), call->n, call->nrhs,
                                         POINTERS(A), LD(A), DATA(PIVOTS), POINTERS(C), LD(C), &info,
                                         (int)call->batch) &&
           info == 0;
}
#endif

static const bench_variant variants[] = {
    {"getrs", .is_default = true},
    {"getrs-t", .trans = SHOAL_TRANS},
    WITH_MANY_RIGHT_SIDES("getrs"),
    {"getrs-4rhs", .nrhs = 4, .sizes = (const int[]){27, 41, 54, 64, 81, 125, 0}, .is_default = true},
    MIXES("getrs"),
    {0}};

DESCRIBE(getrs, .constrain = make_square, .fill = IF_TESTS(fill), .prepare = prepare,
         .gpu_peers = {{"getrsBatched", IF_CUDA(by_cublas)}});
