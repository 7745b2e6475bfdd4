/* bttrf and then bttrs, plain or periodic. The benchmark times only the second. */
#include "routines/lines.h"

static void shapes(const routine_call *call, operand_shape *of) {
    int64_t length = 0;
    (call->is_periodic ? shoal_bttrf_periodic_length : shoal_bttrf_length)(call->n, call->b, &length);
    line_shapes(call, false, of);
    of[FACTORS] = (operand_shape){"F", FLAT_SCALARS, WRITTEN, (int)length, 1, WHOLE};
}

#define FACTOR(form)                                                                                         \
    (call->is_periodic ? SHOAL(bttrf_periodic_##form) : SHOAL(bttrf_##form))(                                \
        call->queue, TWO_SIZES(form, n, b), BLOCKS(form, LOWER), BLOCKS(form, DIAGONAL),                     \
        CELLS(form, UPPER, DIAGONAL), FLAT(FACTORS), DATA(INFO), factors_one_line(call) ? 1 : call->batch)

static shoal_status factor(const routine_call *call) {
    return IN_ITS_FORM(FACTOR);
}

static bool factor_untimed(const routine_call *call) {
    return !factor(call);
}

#define ARGUMENTS "rows b max_rows max_b F ldf x info"
#define SOLVE(form)                                                                                          \
    (call->is_periodic ? SHOAL(bttrs_periodic_##form) : SHOAL(bttrs_##form))(                                \
        call->queue, TWO_SIZES(form, n, b), DATA(FACTORS), factors_one_line(call) ? 0 : STRIDE(FACTORS),     \
        CELLS(form, X, X), DATA(INFO), call->batch)

static shoal_status enqueue(const routine_call *call) {
    const shoal_status status = call->variant ? SHOAL_SUCCESS : factor(call);
    return status ? status : IN_ITS_FORM(SOLVE);
}

#define ratio line_ratio
#define host_peer line_peer

static block_cost least_cost(const routine_call *call) {
    const double b = call->b;
    return (block_cost){.flops = call->n * 6 * b * b,
                        .scalars = call->n * ((call->variant->shares_a ? 0 : 3 * b * b) + 2 * b)};
}

static const bench_variant variants[] = {
    {"bttrs", .length = 64, .sizes = (const int[]){3, 5, 12, 32, 0}, .has_no_peer = true},
    {"bttrs-shared", .length = 64, .sizes = (const int[]){3, 5, 12, 0}, .shares_a = true,
     .has_no_peer = true},
    {0}};

const routine_description ROUTINE(bttrs) = {REQUIRED_PARTS(bttrs),
                                            .variants = variants,
                                            .traits = TAKES_BLOCK_LINES | FACTORS_FIRST,
                                            .constrain = make_square,
                                            .after_restore = factor_untimed,
                                            LINE_PARTS};
