#include "routines/routine.h"

static void shapes(const routine_call *call, operand_shape *of) {
    ROUTINE(trsm).shapes(call, of);
}

#define ARGUMENTS "side uplo trans diag m n max_m max_n alpha A lda B ldb"
#define CALL(form)                                                                                           \
    (SHOAL(trmm_##form))(call->queue, call->side, call->uplo, call->trans, call->diag,                       \
                         TWO_SIZES(form, m, n), call->alpha, MATRIX(form, A), MATRIX(form, C), call->batch)

static double ratio(const routine_call *call, const block_data *block) {
    return trmm_ratio(call->side, call->uplo, call->trans, call->diag, call->m, call->n, call->alpha,
                      block->given[A], block->given[C], block->result[C]);
}

#if FOR_TESTS
/* Whatever must not be read is NaN. */
static void fill(group *blocks) {
    const operand *a = &blocks->of[A];
    for (int block = 0; block < a->count; block++)
        for (int j = 0; j < a->rows; j++)
            for (int i = 0; i < a->rows; i++)
                if (i == j ? blocks->is.diag == SHOAL_UNIT : !is_stored(blocks->is.uplo, i, j))
                    given_block(a, block)[packed_index(a->rows, i, j)] = NAN;
}
#endif

static block_cost least_cost(const routine_call *call) {
    const double entries = (double)call->m * call->n, order = call->side == SHOAL_LEFT ? call->m : call->n;
    return (block_cost){order * entries, triangle_count(order) + 2 * entries, .pointers = 2};
}

static void host_peer(const routine_call *call, void *const *of) {
    CBLAS(trmm)
    (CblasColMajor, (CBLAS_SIDE)call->side, (CBLAS_UPLO)call->uplo, (CBLAS_TRANSPOSE)call->trans,
     CblasNonUnit, call->m, call->n, CBLAS_SCALAR(1), of[A], LD(A), of[C], LD(C));
}

static const bench_variant variants[] = {{"trmm", .is_default = true},
                                         {"trmm-u", .uplo = SHOAL_UPPER},
                                         {"trmm-t", .trans = SHOAL_TRANS},
                                         {"trmm-right", .side = SHOAL_RIGHT},
                                         {0}};

DESCRIBE(trmm, .traits = IS_BLAS, .fill = IF_TESTS(fill), .check = IF_TESTS(expect_small_ratio));
