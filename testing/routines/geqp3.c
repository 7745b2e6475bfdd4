#include "routines/routine.h"

enum { TAU = C };

static void shapes(const routine_call *call, operand_shape *of) {
    ROUTINE(geqrf).shapes(call, of);
    of[PIVOTS] = (operand_shape){"jpvt", FLAT_INTEGERS, WRITTEN, call->n, 1, WHOLE};
}

#define ARGUMENTS "m n max_m max_n A lda jpvt ldjpvt tau ldtau"
#define CALL(form)                                                                                           \
    (SHOAL(geqp3_##form))(call->queue, TWO_SIZES(form, m, n), MATRIX(form, A), FLAT(PIVOTS), FLAT(TAU),      \
                          call->batch)

static double ratio(const routine_call *call, const block_data *block) {
    return geqp3_ratio(call->m, call->n, block->given[A], block->result[A], block->result[PIVOTS],
                       block->result[TAU]);
}

#if FOR_TESTS
static void fill(group *blocks) {
    fill_for_elimination(&blocks->of[A], false);
}

static void check(const group *blocks, const block_data *block) {
    expect_pivoted_qr(blocks->is.m, blocks->is.n, block->given[A], block->result[A], block->result[PIVOTS],
                      block->result[TAU], block->number);
}
#endif

static block_cost least_cost(const routine_call *call) {
    block_cost cost = ROUTINE(geqrf).least_cost(call);
    cost.integers = call->n, cost.pointers = 1;
    return cost;
}

/* To LAPACK, an entry of jpvt that is not 0 fixes its column. */
static void host_peer(const routine_call *call, void *const *of) {
    memset(of[PIVOTS], 0, (size_t)call->n * sizeof(int));
    LAPACKE(geqp3)
    (LAPACK_COL_MAJOR, call->m, call->n, of[A], LD(A), of[PIVOTS], of[TAU], PIVOTING_WORKSPACE(of));
}

static const bench_variant variants[] = {{.name = "geqp3"}, {0}};

DESCRIBE(geqp3, .traits = IS_QR | ALLOCATES_MIDWAY | HAS_NO_LARGE_CASES | PEER_NEEDS_WORKSPACE,
         .fill = IF_TESTS(fill), .check = IF_TESTS(check));
