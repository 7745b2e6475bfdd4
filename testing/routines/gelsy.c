#include "routines/routine.h"

enum { RANK = INFO };

static void shapes(const routine_call *call, operand_shape *of) {
    ROUTINE(gels).shapes(call, of);
    of[RANK] = (operand_shape){"rank", ONE_INTEGER, WRITTEN | MAY_BE_NULL, 1, 1, WHOLE};
    of[PIVOTS] = (operand_shape){"jpvt", FLAT_INTEGERS, UNUSED, call->n, 1, WHOLE}; /* for the peer */
}

#define ARGUMENTS "m n nrhs max_m max_n max_nrhs A lda B ldb tolerance rank"
#define CALL(form)                                                                                           \
    (SHOAL(gelsy_##form))(call->queue, THREE_SIZES(form, m, n, nrhs), MATRIX(form, A), MATRIX(form, C),      \
                          call->tolerance, DATA(RANK), call->batch)

static double ratio_at_rank(const routine_call *call, const block_data *block, int rank) {
    return gelsy_ratio(call->m, call->n, call->nrhs, block->given[A], block->given[C], block->result[A],
                       block->result[C], rank);
}

/* For random blocks, which in single precision may lose one of their rank by chance. */
static double ratio(const routine_call *call, const block_data *block) {
    const int rank = *(const int *)block->result[RANK], lost = call->variant && call->variant->is_deficient;
    return rank < shorter_side(call->m, call->n - lost) - (sizeof(real) == sizeof(float))
               ? INFINITY
               : ratio_at_rank(call, block, rank);
}

#if FOR_TESTS
/* Half of the blocks have full rank. The default tolerance is too near to rounding for a sure verdict on
 * dependent columns, so it gets columns of zeros. */
static void fill(group *blocks) {
    const operand *a = &blocks->of[A];
    const int m = a->rows, n = a->columns, full = shorter_side(m, n);
    int *ranks = case_memory((size_t)a->count, sizeof *ranks);
    fill_with(a, 0);
    for (int i = 0; i < a->count; i++) {
        ranks[i] = random_below(&test_random, 2) ? full : random_below(&test_random, full + 1);
        const int columns = blocks->is.tolerance < 0 && ranks[i] < full ? ranks[i] : n;
        generate_with_rank(ranks[i], m, columns, given_block(a, i) + packed_count(m, n - columns));
    }
    fill_gels_right_sides(SHOAL_NO_TRANS, a, &blocks->of[C]);
    blocks->notes = ranks;
}

static void check(const group *blocks, const block_data *block) {
    const int rank = ((const int *)blocks->notes)[block->number - blocks->first], *told = block->result[RANK];
    EXPECT(!told || *told == rank, "block %d has rank %d, not %d", block->number, *told, rank);
    EXPECT_RATIO(ratio_at_rank(&blocks->is, block, rank), LAPACK_THRESHOLD, block->number);
}
#endif

static void prepare(const routine_call *call, void *const *of) {
    scalar *a = of[A];
    if (call->variant->is_deficient)
        memmove(a + packed_index(LD(A), 0, call->n - 1), a, (size_t)call->m * sizeof *a);
}

static block_cost least_cost(const routine_call *call) {
    return ROUTINE(gels).least_cost(call);
}

static void host_peer(const routine_call *call, void *const *of) {
    const real tolerance = (real)longer_side(call->m, call->n) * REAL_LIMIT(EPSILON);
    int rank = 0;
    memset(of[PIVOTS], 0, (size_t)call->n * sizeof(int));
    LAPACKE(gelsy)
    (LAPACK_COL_MAJOR, call->m, call->n, call->nrhs, of[A], LD(A), of[C], LD(C), of[PIVOTS], tolerance, &rank,
     PIVOTING_WORKSPACE(of));
}

static const bench_variant variants[] = {
    {"gelsy", .is_default = true}, TALL_SHAPES("gelsy"), {"gelsy-deficient", .is_deficient = true}, {0}};

DESCRIBE(gelsy, .traits = IS_QR | ALWAYS_ALLOCATES_MIDWAY | HAS_NO_LARGE_CASES | PEER_NEEDS_WORKSPACE,
         .fill = IF_TESTS(fill), .check = IF_TESTS(check), .prepare = prepare);
