#include "routines/bands.h"

static void shapes(const routine_call *call, operand_shape *of) {
    of[A] = band_shape(call, UPDATED);
    of[C] = (operand_shape){"B", MATRICES, UPDATED, call->n, call->nrhs, WHOLE};
    of[PIVOTS] = (operand_shape){"ipiv", FLAT_INTEGERS, WRITTEN, call->n, 1, WHOLE};
    of[INFO] = INFO_SHAPE;
}

#define ARGUMENTS "n kl ku nrhs max_n max_kl max_ku max_nrhs AB ldab ipiv ldipiv B ldb info"
#define CALL(form)                                                                                           \
    (SHOAL(gbsv_##form))(call->queue, FOUR_SIZES(form, n, kl, ku, nrhs), MATRIX(form, A), FLAT(PIVOTS),      \
                         MATRIX(form, C), DATA(INFO), call->batch)

static double ratio(const routine_call *call, const block_data *block) {
    const band_system band = band_of(call, block->given[A]);
    const solve_ratios solve =
        ratios_of_band(SHOAL_NO_TRANS, &band, call->nrhs, block->given[C], block->result[C]);
    return fmax(ROUTINE(gbtrf).ratio(call, block), fmax(solve.plain, solve.equilibrated));
}

#if FOR_TESTS
/* Only a dominant band is sure to stay regular with penalties. */
static void fill(group *blocks) {
    const line_kind *kinds = blocks->notes = fill_bands(blocks, &blocks->of[A], LINE_KIND_COUNT);
    const bool scales_rows = random_below(&test_random, 2);
    for (int i = 0; scales_rows && i < blocks->count; i++) {
        const band_system band = band_of(&blocks->is, given_block(&blocks->of[A], i));
        const row_scaling how = (row_scaling)random_below(&test_random, ROW_SCALING_COUNT);
        if (how != PENALTY_ROWS || kinds[i] == LINE_DOMINANT)
            scale_band_rows(&band, how, blocks->is.nrhs, given_block(&blocks->of[C], i));
    }
}

static void check(const group *blocks, const block_data *block) {
    const routine_call *call = &blocks->is;
    const band_system band = band_of(call, block->given[A]);
    const line_kind kind = ((const line_kind *)blocks->notes)[block->number - blocks->first];
    const int n = call->n, *info = block->result[INFO];
    const size_t count = packed_count(n, call->nrhs);
    const scalar *x = block->result[C];
    expect_corners_kept(&band, block->result[A], block->number);
    if (kind == LINE_ZERO_COLUMN && n > 0) {
        EXPECT_RATIO(ROUTINE(gbtrf).ratio(call, block), LAPACK_THRESHOLD, block->number);
        EXPECT(!info || (*info >= 1 && *info <= n), "singular block %d has info %d", block->number, *info);
        for (size_t i = 0; i < count; i++)
            EXPECT(info ? x[i] == ((const scalar *)block->given[C])[i] : isnan((real)x[i]),
                   "singular block %d has a wrong entry %zu", block->number, i);
        return;
    }
    /* A random band is singular to single precision now and then. */
    if (kind == LINE_GENERAL && IS_SINGLE && (info ? *info > 0 : count > 0 && !is_finite(x[0])))
        return;
    if (info)
        expect_info(*info, 0, block->number);
    expect_small_ratio(blocks, block);
}
#endif

static void prepare(const routine_call *call, void *const *of) {
    const band_system band = band_of(call, of[A]);
    if (call->variant->has_dirichlet_row)
        *entry_of_band(&band, 0, 0) = (real)1e12;
}

static block_cost least_cost(const routine_call *call) {
    const double n = call->n, kl = call->kl, ku = call->ku;
    return (block_cost){2 * n * kl * (kl + ku), n * (3 * kl + 2 * ku + 2 + 2 * call->nrhs), .integers = n};
}

static void host_peer(const routine_call *call, void *const *of) {
    LAPACKE(gbsv)
    (LAPACK_COL_MAJOR, call->n, call->kl, call->ku, call->nrhs, of[A], LD(A), of[PIVOTS], of[C], LD(C));
}

static const bench_variant variants[] = {
    {"gbsv", .is_default = true, .length = BAND_LENGTH, .sizes = BAND_SIZES},
    {"gbsv-wide", .length = BAND_LENGTH, .sizes = (const int[]){1, 3, 6, 12, 24, 48, 0}},
    {"gbsv-doubted", .has_dirichlet_row = true, .length = BAND_LENGTH, .sizes = BAND_SIZES},
    {0}};

DESCRIBE(gbsv, .traits = TAKES_BANDS | ALLOCATES_MIDWAY, .constrain = make_square, .fill = IF_TESTS(fill),
         .check = IF_TESTS(check), .prepare = prepare, .make_regular = make_band_dominant);
