#include "routines/routine.h"

enum { DET = B };

static void shapes(const routine_call *call, operand_shape *of) {
    ROUTINE(geinv).shapes(call, of);
    of[DET] = (operand_shape){"det", ONE_SCALAR, WRITTEN | MAY_BE_NULL, 1, 1, WHOLE};
}

#define ARGUMENTS "n max_n A lda Ainv ldainv det info"
#define CALL(form)                                                                                           \
    (SHOAL(geinvdet_##form))(call->queue, SIZE(form, n), MATRIX(form, A), MATRIX(form, inverse_slot(call)),  \
                             DATA(DET), DATA(INFO), call->batch)

static double ratio(const routine_call *call, const block_data *block) {
    return fmax(ROUTINE(geinv).ratio(call, block), ROUTINE(gedet).ratio(call, block));
}

#if FOR_TESTS
static void fill(group *blocks) {
    ROUTINE(geinv).fill(blocks);
}

/* A block that fails has a determinant too. A GPU finds it first, and may then run out of memory. */
static void check(const group *blocks, const block_data *block) {
    if (!was_not_reached(blocks, block, inverse_slot(&blocks->is)))
        ROUTINE(geinv).check(blocks, block);
    if (block->result[DET])
        EXPECT_RATIO(ROUTINE(gedet).ratio(&blocks->is, block), LAPACK_THRESHOLD, block->number);
}
#endif

static block_cost least_cost(const routine_call *call) {
    block_cost cost = ROUTINE(geinv).least_cost(call);
    cost.scalars++;
    return cost;
}

static void host_peer(const routine_call *call, void *const *of) {
    const int n = call->n;
    memcpy(of[C], of[A], packed_count(n, n) * sizeof(scalar));
    LAPACKE(getrf)(LAPACK_COL_MAJOR, n, n, of[C], n, of[PIVOTS]);
    *(scalar *)of[DET] = product_of_pivots(n, of[C], of[PIVOTS]);
    LAPACKE(getri)(LAPACK_COL_MAJOR, n, of[C], n, of[PIVOTS], of[WORKSPACE], workspace_count(call));
}

static const bench_variant variants[] = {{"geinvdet", .largest = 128, .is_default = true}, {0}};

DESCRIBE(geinvdet, .traits = WORKS_IN_PLACE | ALWAYS_ALLOCATES_MIDWAY | PEER_NEEDS_WORKSPACE,
         .constrain = make_square, .fill = IF_TESTS(fill), .check = IF_TESTS(check));
