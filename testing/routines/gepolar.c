#include "routines/routine.h"

enum { U = B, P = C };

static void shapes(const routine_call *call, operand_shape *of) {
    of[A] = (operand_shape){"A", MATRICES, READ, call->m, call->n, WHOLE};
    of[U] = (operand_shape){"U", MATRICES, WRITTEN, call->m, call->n, WHOLE};
    if (wants_vectors(call))
        of[P] = (operand_shape){"P", MATRICES, WRITTEN | MAY_BE_NULL, call->n, call->n, WHOLE};
    of[INFO] = INFO_SHAPE;
}

#define ARGUMENTS "m n max_m max_n A lda U ldu P ldp info"
#define CALL(form)                                                                                           \
    (SHOAL(gepolar_##form))(call->queue, TWO_SIZES(form, m, n), MATRIX(form, A), MATRIX(form, U),            \
                            MATRIX(form, P), DATA(INFO), call->batch)

static double ratio(const routine_call *call, const block_data *block) {
    return polar_ratio(call->m, call->n, block->given[A], block->result[U],
                       wants_vectors(call) ? block->result[P] : NULL);
}

static void make_tall(routine_call *call) {
    const int m = call->m;
    call->m = longer_side(m, call->n), call->n = shorter_side(m, call->n);
}

#if FOR_TESTS
#include "support/spectral_checks.h"

/* The factors must not start as NaN, which is what a failure leaves. */
static void fill(group *blocks) {
    fill_spectral(&blocks->of[A], SHOAL_FULL);
    fill_random(&blocks->of[U]), fill_random(&blocks->of[P]);
}

static void check(const group *blocks, const block_data *block) {
    const int n = blocks->is.n, info = info_for_entries(SHOAL_FULL, blocks->is.m, n, block->given[A]);
    expect_spectral_outcome(blocks, block, info);
    EXPECT(info != 0 || !wants_vectors(&blocks->is) || is_hermitian(n, block->result[P]),
           "the P of block %d is not Hermitian", block->number);
}
#endif

/* The flops are gesvd's. */
static block_cost least_cost(const routine_call *call) {
    const double m = call->m, n = call->n;
    return (block_cost){ROUTINE(gesvd).least_cost(call).flops, (2 * m + n) * n, .integers = 1, .pointers = 3};
}

/* From A = W S VT, U is W VT and P is VT^H S VT. A holds W, and then S VT. */
static void host_peer(const routine_call *call, void *const *of) {
    const int m = call->m, n = call->n, kept = n * (n + 1);
    scalar *a = of[A], *vt = of[WORKSPACE];
    real *s = (real *)(vt + packed_count(n, n));
    LAPACKE(gesvd)
    (LAPACK_COL_MAJOR, 'O', 'S', m, n, a, m, s, NULL, m, vt, n, SPECTRAL_WORKSPACE(of, kept));
    oracle_gemm(SHOAL_NO_TRANS, SHOAL_NO_TRANS, m, n, n, 1, a, vt, 0, of[U]);
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            a[packed_index(n, i, j)] = s[i] * vt[packed_index(n, i, j)];
    oracle_gemm(SHOAL_CONJ_TRANS, SHOAL_NO_TRANS, n, n, n, 1, vt, a, 0, of[P]);
}

static const bench_variant variants[] = {
    {"gepolar", .sizes = SPECTRAL_SIZES, .is_default = true}, {"gepolar-3x2", .m = 3, .n = 2}, {0}};

DESCRIBE(gepolar, .traits = IS_SPECTRAL | ALLOCATES_MIDWAY | PEER_SPOILS_INPUTS, .constrain = make_tall,
         .fill = IF_TESTS(fill), .check = IF_TESTS(check));
