#include "routines/routine.h"

enum { DET = B, SIGN = C, LOGABS = D };

static void shapes(const routine_call *call, operand_shape *of) {
    of[A] = (operand_shape){"A", MATRICES, READ, call->n, call->n, WHOLE};
    of[DET] = (operand_shape){"det", ONE_SCALAR, WRITTEN | MAY_BE_NULL, 1, 1, WHOLE};
    of[PIVOTS] = (operand_shape){"ipiv", FLAT_INTEGERS, UNUSED, call->n, 1, WHOLE}; /* for the peer */
    /* The benchmark asks only for det. */
    if (call->variant)
        return;
    of[SIGN] = (operand_shape){"sign", ONE_SCALAR, WRITTEN | MAY_BE_NULL, 1, 1, WHOLE};
    of[LOGABS] = (operand_shape){"logabs", ONE_REAL, WRITTEN | MAY_BE_NULL, 1, 1, WHOLE};
}

#define ARGUMENTS "n max_n A lda det sign logabs"
#define CALL(form)                                                                                           \
    (SHOAL(gedet_##form))(call->queue, SIZE(form, n), MATRIX(form, A), DATA(DET), DATA(SIGN), DATA(LOGABS),  \
                          call->batch)

static double ratio(const routine_call *call, const block_data *block) {
    return det_ratio(call->n, block->given[A], *(const scalar *)block->result[DET]);
}

#if FOR_TESTS
static void fill(group *blocks) {
    fill_for_elimination(&blocks->of[A], false);
}

static void check(const group *blocks, const block_data *block) {
    const scalar *sign = block->result[SIGN];
    const real *logabs = block->result[LOGABS];
    if (block->result[DET])
        expect_small_ratio(blocks, block);
    if (sign && logabs)
        EXPECT_RATIO(log_det_ratio(blocks->is.n, block->given[A], *sign, *logabs), LAPACK_THRESHOLD,
                     block->number);
    else
        EXPECT((!sign || is_finite(*sign)) && (!logabs || *logabs < INFINITY),
               "block %d lacks its sign or logabs", block->number);
}
#endif

static block_cost least_cost(const routine_call *call) {
    const double n = call->n;
    return (block_cost){2 * n * n * n / 3, n * n + 1, .pointers = 1};
}

static void host_peer(const routine_call *call, void *const *of) {
    LAPACKE(getrf)(LAPACK_COL_MAJOR, call->n, call->n, of[A], LD(A), of[PIVOTS]);
    *(scalar *)of[DET] = product_of_pivots(call->n, of[A], of[PIVOTS]);
}

static const bench_variant variants[] = {{"gedet", .largest = 128, .is_default = true}, {0}};

DESCRIBE(gedet, .traits = ALWAYS_ALLOCATES_MIDWAY | PEER_SPOILS_INPUTS, .constrain = make_square,
         .fill = IF_TESTS(fill), .check = IF_TESTS(check));
