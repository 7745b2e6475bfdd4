#include "routines/routine.h"

static void shapes(const routine_call *call, operand_shape *of) {
    ROUTINE(potrf).shapes(call, of);
}

#define ARGUMENTS "uplo n k max_n max_k A lda info"
#define CALL(form)                                                                                           \
    (SHOAL(poschur_##form))(call->queue, call->uplo, TWO_SIZES(form, n, k), MATRIX(form, A), DATA(INFO),     \
                            call->batch)

static double ratio(const routine_call *call, const block_data *block) {
    return cholesky_ratio(call->uplo, call->n, call->k, block->given[A], block->result[A]);
}

#if FOR_TESTS
/* Only A11 must be positive definite, so A22 is in turn that, zero and negative definite. */
static void fill(group *blocks) {
    const operand *a = &blocks->of[A];
    const int n = blocks->is.n, k = blocks->is.k, first = random_below(&test_random, 3);
    fill_definite(a, blocks->is.uplo, DEFINITE_KIND_COUNT);
    for (int block = 0; block < a->count; block++)
        for (int j = k; j < n; j++)
            for (int i = j; i < n; i++)
                given_block(a, block)[stored_index(blocks->is.uplo, n, i, j)] *=
                    (real)(1 - (first + block + block / 6) % 3);
    plant_some_flaws(a, blocks->is.uplo, k);
}

static void check(const group *blocks, const block_data *block) {
    expect_condensed(blocks->is.uplo, blocks->is.n, blocks->is.k, block->given[A], block->result[A],
                     block->result[INFO], block->number);
}
#endif

static block_cost least_cost(const routine_call *call) {
    return (block_cost){cholesky_flops(call->n, call->k), 2 * triangle_count(call->n), .integers = 1,
                        .pointers = 1};
}

static void host_peer(const routine_call *call, void *const *of) {
    const int k = call->k, rest = call->n - k;
    const bool is_lower = call->uplo == SHOAL_LOWER;
    scalar *a = of[A], *side = a + (is_lower ? packed_index(LD(A), k, 0) : packed_index(LD(A), 0, k));
    LAPACKE(potrf)(LAPACK_COL_MAJOR, lapack_uplo(call), k, a, LD(A));
    CBLAS(trsm)
    (CblasColMajor, is_lower ? CblasRight : CblasLeft, (CBLAS_UPLO)call->uplo, CblasConjTrans, CblasNonUnit,
     is_lower ? rest : k, is_lower ? k : rest, CBLAS_SCALAR(1), a, LD(A), side, LD(A));
    CBLAS_SYRK(CblasColMajor, (CBLAS_UPLO)call->uplo, is_lower ? CblasNoTrans : CblasConjTrans, rest, k, -1,
               side, LD(A), 1, a + packed_index(LD(A), k, k), LD(A));
}

static const bench_variant variants[] = {{"poschur", .k = HALF_THE_ROWS, .is_default = true},
                                         {"poschur-u", .k = HALF_THE_ROWS, .uplo = SHOAL_UPPER},
                                         {0}};

DESCRIBE(poschur, .traits = ALLOCATES_MIDWAY, .constrain = make_n_longest, .fill = IF_TESTS(fill),
         .check = IF_TESTS(check), .prepare = make_a_definite);
