#include "routines/bands.h"

static void shapes(const routine_call *call, operand_shape *of) {
    of[A] = band_shape(call, UPDATED);
    of[PIVOTS] = (operand_shape){"ipiv", FLAT_INTEGERS, WRITTEN, shorter_side(call->m, call->n), 1, WHOLE};
    of[INFO] = INFO_SHAPE;
}

#define ARGUMENTS "m n kl ku max_m max_n max_kl max_ku AB ldab ipiv ldipiv info"
#define CALL(form)                                                                                           \
    (SHOAL(gbtrf_##form))(call->queue, FOUR_SIZES(form, m, n, kl, ku), MATRIX(form, A), FLAT(PIVOTS),        \
                          DATA(INFO), call->batch)

static double ratio(const routine_call *call, const block_data *block) {
    const band_system band = band_of(call, block->given[A]);
    return call->m == 0 ? 0 : band_lu_ratio(&band, block->result[A], block->result[PIVOTS]);
}

#if FOR_TESTS
static void fill(group *blocks) {
    fill_bands(blocks, &blocks->of[A], LINE_KIND_COUNT);
}

static void check(const group *blocks, const block_data *block) {
    const band_system band = band_of(&blocks->is, block->given[A]);
    expect_small_ratio(blocks, block);
    expect_corners_kept(&band, block->result[A], block->number);
    if (block->result[INFO])
        expect_info(*(int *)block->result[INFO], first_zero_in_band(&blocks->is, block->result[A]),
                    block->number);
}
#endif

static block_cost least_cost(const routine_call *call) {
    const double n = call->n, kl = call->kl, ku = call->ku;
    return (block_cost){2 * n * kl * (kl + ku), n * (3 * kl + 2 * ku + 2), .integers = n};
}

static void host_peer(const routine_call *call, void *const *of) {
    factor_by_lapack(call, of[A], of[PIVOTS]);
}

static const bench_variant variants[] = {{"gbtrf", .length = BAND_LENGTH, .sizes = BAND_SIZES}, {0}};

DESCRIBE(gbtrf, .traits = TAKES_BANDS, .fill = IF_TESTS(fill), .check = IF_TESTS(check),
         .make_regular = make_band_dominant);
