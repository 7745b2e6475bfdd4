#include "routines/routine.h"

enum { RCOND = C };

static void shapes(const routine_call *call, operand_shape *of) {
    of[A] = (operand_shape){"A", MATRICES, READ, call->n, call->n, WHOLE};
    of[RCOND] = (operand_shape){"rcond", ONE_REAL, WRITTEN, 1, 1, WHOLE};
    of[PIVOTS] = (operand_shape){"ipiv", FLAT_INTEGERS, UNUSED, call->n, 1, WHOLE}; /* for the peer */
}

#define ARGUMENTS "n max_n A lda rcond"
#define CALL(form)                                                                                           \
    (SHOAL(gecond_##form))(call->queue, SIZE(form, n), MATRIX(form, A), DATA(RCOND), call->batch)

static double ratio(const routine_call *call, const block_data *block) {
    return rcond_ratio(call->n, block->given[A], *(const real *)block->result[RCOND]);
}

#if FOR_TESTS
static void fill(group *blocks) {
    fill_for_elimination(&blocks->of[A], false);
}
#endif

static block_cost least_cost(const routine_call *call) {
    const double n = call->n;
    return (block_cost){2 * n * n * n, n * n + (IS_COMPLEX ? 0.5 : 1), .pointers = 1};
}

/* By the inverse, since LAPACK's gecon only estimates. */
static void host_peer(const routine_call *call, void *const *of) {
    const int n = call->n;
    const real norm = LAPACKE(lange)(LAPACK_COL_MAJOR, '1', n, n, of[A], n, NULL);
    LAPACKE(getrf)(LAPACK_COL_MAJOR, n, n, of[A], n, of[PIVOTS]);
    LAPACKE(getri)(LAPACK_COL_MAJOR, n, of[A], n, of[PIVOTS], of[WORKSPACE], workspace_count(call));
    *(real *)of[RCOND] = 1 / norm / LAPACKE(lange)(LAPACK_COL_MAJOR, '1', n, n, of[A], n, NULL);
}

static const bench_variant variants[] = {{"gecond", .largest = 128}, {0}};

DESCRIBE(gecond, .traits = ALWAYS_ALLOCATES_MIDWAY | PEER_NEEDS_WORKSPACE | PEER_SPOILS_INPUTS,
         .constrain = make_square, .fill = IF_TESTS(fill));
