#include "routines/routine.h"

enum { W = C };

static void shapes(const routine_call *call, operand_shape *of) {
    ROUTINE(syev).shapes(call, of);
    of[B] = (operand_shape){"B", MATRICES, UPDATED, call->n, call->n, stored_part(call)};
}

#define ARGUMENTS "job uplo n max_n A lda B ldb w ldw info"
#define CALL(form)                                                                                           \
    (SHOAL_SYGV(form))(call->queue, call->job, call->uplo, SIZE(form, n), MATRIX(form, A), MATRIX(form, B),  \
                       FLAT(W), DATA(INFO), call->batch)

static double ratio(const routine_call *call, const block_data *block) {
    return fmax(cholesky_ratio(call->uplo, call->n, call->n, block->given[B], block->result[B]),
                eigen_ratio(call->uplo, call->n, block->given[A], block->given[B], block->result[W],
                            wants_vectors(call) ? block->result[A] : NULL));
}

#if FOR_TESTS
#include "support/spectral_checks.h"

static void fill(group *blocks) {
    ROUTINE(syev).fill(blocks);
    fill_definite(&blocks->of[B], blocks->is.uplo, DEFINITE_KIND_COUNT);
    plant_some_flaws(&blocks->of[B], blocks->is.uplo, blocks->is.n);
}

static void check(const group *blocks, const block_data *block) {
    const int n = blocks->is.n, of_b = planted_info(blocks->is.uplo, n, n, block->given[B]);
    expect_spectral_outcome(blocks, block,
                            of_b ? n + of_b : info_for_entries(blocks->is.uplo, n, n, block->given[A]));
    expect_condensed(blocks->is.uplo, n, n, block->given[B], block->result[B], NULL, block->number);
}
#endif

static void prepare(const routine_call *call, void *const *of) {
    make_definite(call->n, of[B]);
}

/* The reduction to syev's problem takes n^3 flops, and so does the way back for the vectors. */
static block_cost least_cost(const routine_call *call) {
    const double n = call->n;
    block_cost cost = ROUTINE(syev).least_cost(call);
    cost.flops += cholesky_flops(n, n) + (1 + wants_vectors(call)) * n * n * n;
    cost.scalars += 2 * triangle_count(n), cost.pointers++;
    return cost;
}

static void host_peer(const routine_call *call, void *const *of) {
    LAPACKE_SYGV(LAPACK_COL_MAJOR, 1, wants_vectors(call) ? 'V' : 'N', lapack_uplo(call), call->n, of[A],
                 LD(A), of[B], LD(B), of[W], SPECTRAL_WORKSPACE(of, 0));
}

static const bench_variant variants[] = {{"sygv", .sizes = SPECTRAL_SIZES, .is_default = true}, {0}};

DESCRIBE(sygv, .traits = IS_SPECTRAL | ALLOCATES_MIDWAY | PEER_SPOILS_INPUTS, .constrain = make_square,
         .fill = IF_TESTS(fill), .check = IF_TESTS(check), .prepare = prepare);
