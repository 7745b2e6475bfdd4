#include "routines/bands.h"

static void shapes(const routine_call *call, operand_shape *of) {
    of[A] = band_shape(call, READ);
    of[C] = (operand_shape){"B", MATRICES, UPDATED, call->n, call->nrhs, WHOLE};
    of[PIVOTS] = (operand_shape){"ipiv", FLAT_INTEGERS, READ, call->n, 1, WHOLE};
}

#define ARGUMENTS "trans n kl ku nrhs max_n max_kl max_ku max_nrhs AB ldab ipiv ldipiv B ldb"
#define CALL(form)                                                                                           \
    (SHOAL(gbtrs_##form))(call->queue, call->trans, FOUR_SIZES(form, n, kl, ku, nrhs), MATRIX(form, A),      \
                          FLAT(PIVOTS), MATRIX(form, C), call->batch)

static double ratio(const routine_call *call, const block_data *block) {
    const band_system band = band_of(call, block->unprepared);
    return ratios_of_band(call->trans, &band, call->nrhs, block->given[C], block->result[C]).plain;
}

#if FOR_TESTS
/* The factors are LAPACK's. */
static void fill(group *blocks) {
    const operand *factors = &blocks->of[A];
    blocks->unprepared = matrices(STRIDED_TIGHT, factors->rows, factors->columns, factors->count);
    fill_bands(blocks, &blocks->unprepared, LINE_ZERO_COLUMN);
    for (int i = 0; i < blocks->count && blocks->is.n > 0; i++) {
        const block_data block = block_at(blocks, i);
        memcpy(block.given[A], block.unprepared,
               packed_count(factors->rows, factors->columns) * sizeof(scalar));
        factor_by_lapack(&blocks->is, block.given[A], block.given[PIVOTS]);
    }
}
#endif

static void prepare(const routine_call *call, void *const *of) {
    factor_by_lapack(call, of[A], of[PIVOTS]);
}

static block_cost least_cost(const routine_call *call) {
    const double n = call->n, height = band_height(call->kl, call->ku);
    return (block_cost){2 * n * height * call->nrhs, n * (height + 2 * call->nrhs), .integers = n};
}

static void host_peer(const routine_call *call, void *const *of) {
    LAPACKE(gbtrs)
    (LAPACK_COL_MAJOR, lapack_trans(call), call->n, call->kl, call->ku, call->nrhs, of[A], LD(A), of[PIVOTS],
     of[C], LD(C));
}

static const bench_variant variants[] = {
    {"gbtrs", .length = BAND_LENGTH, .sizes = BAND_SIZES},
    {"gbtrs-t", .trans = SHOAL_TRANS, .length = BAND_LENGTH, .sizes = BAND_SIZES},
    {0}};

DESCRIBE(gbtrs, .traits = TAKES_BANDS, .constrain = make_square, .fill = IF_TESTS(fill), .prepare = prepare,
         .make_regular = make_band_dominant);
