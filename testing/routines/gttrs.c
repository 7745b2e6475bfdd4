/* gttrf or gptrf and then gttrs or gptrs, plain or periodic. The benchmark times only the second. */
#include "routines/lines.h"

/* The version of a tridiagonal routine, or of its pentadiagonal twin, for the call's kind of line. */
#define FOR_ITS_RING(plain, periodic) (call->is_periodic ? (periodic) : (plain))
#define OF_ITS_KIND(name, form) FOR_ITS_RING(SHOAL(name##_##form), SHOAL(name##_periodic_##form))
#define ITS_SOLVE(form) (call->is_pentadiagonal ? OF_ITS_KIND(gptrs, form) : OF_ITS_KIND(gttrs, form))

static void shapes(const routine_call *call, operand_shape *of) {
    int64_t length = 0;
    (call->is_pentadiagonal
         ? FOR_ITS_RING(shoal_gptrf_length, shoal_gptrf_periodic_length)
         : FOR_ITS_RING(shoal_gttrf_length, shoal_gttrf_periodic_length))(call->n, &length);
    line_shapes(call, call->is_pentadiagonal, of);
    of[FACTORS] = (operand_shape){"F", FLAT_SCALARS, WRITTEN, (int)length, 1, WHOLE};
}

#define THREE_DIAGONALS(form) BLOCKS(form, LOWER), BLOCKS(form, DIAGONAL), BLOCKS(form, UPPER)
#define INTO_FACTORS(form)                                                                                   \
    STEPS(form, DIAGONAL), FLAT(FACTORS), DATA(INFO), factors_one_line(call) ? 1 : call->batch
#define FACTOR(form)                                                                                         \
    (call->is_pentadiagonal                                                                                  \
         ? OF_ITS_KIND(gptrf, form)(call->queue, SIZE(form, n), BLOCKS(form, FAR_LOWER),                     \
                                    THREE_DIAGONALS(form), BLOCKS(form, FAR_UPPER), INTO_FACTORS(form))      \
         : OF_ITS_KIND(gttrf, form)(call->queue, SIZE(form, n), THREE_DIAGONALS(form), INTO_FACTORS(form)))

static shoal_status factor(const routine_call *call) {
    return IN_ITS_FORM(FACTOR);
}

static bool factor_untimed(const routine_call *call) {
    return !factor(call);
}

#define ARGUMENTS "n max_n F ldf x incx info"
#define ITS_FACTORS DATA(FACTORS), factors_one_line(call) ? 0 : STRIDE(FACTORS)
#define SOLVE(form)                                                                                          \
    ITS_SOLVE(form)(call->queue, SIZE(form, n), ITS_FACTORS, VECTOR(form, X), DATA(INFO), call->batch)

/* The benchmark's x has runs of interleaved lines, one after another. */
static shoal_status solve_along_middle_axis(const routine_call *call) {
    const int run = (int)call->of[X].increment, sizes[] = {run, call->n, (int)(call->batch / run)};
    const int64_t steps[] = {1, run, (int64_t)run * call->n};
    return ITS_SOLVE(grid)(call->queue, 3, sizes, 1, ITS_FACTORS, DATA(X), steps, DATA(INFO));
}

static shoal_status enqueue(const routine_call *call) {
    if (call->variant && call->variant->is_middle_axis)
        return solve_along_middle_axis(call);
    const shoal_status status = call->variant ? SHOAL_SUCCESS : factor(call);
    return status ? status : IN_ITS_FORM(SOLVE);
}

#define ratio line_ratio
#define host_peer line_peer

static block_cost least_cost(const routine_call *call) {
    const double diagonals = call->is_pentadiagonal ? 5 : 3;
    return (block_cost){.flops = call->n * (2 * diagonals - 1),
                        .scalars = call->n * (call->variant->shares_a ? 2 : 2 + diagonals)};
}

/* With the standard batch, 256 is a cube. */
#define SHARED                                                                                               \
    .shares_a = true, .has_no_peer = true, .sizes = (const int[]) {                                          \
        64, 256, 1024, 0                                                                                     \
    }
#define ALONG_EACH_AXIS(name, ...)                                                                           \
    {name "-x", SHARED, __VA_ARGS__}, {name "-y", SHARED, .is_middle_axis = true, __VA_ARGS__},              \
        {name "-z", SHARED, .is_interleaved = true, __VA_ARGS__}, {                                          \
        name "-own", .has_no_peer = true, .sizes = (const int[]){64, 256, 1024, 0}, __VA_ARGS__              \
    }

static const bench_variant variants[] = {
    ALONG_EACH_AXIS("gttrs", .is_periodic = false),
    ALONG_EACH_AXIS("gttrs-periodic", .is_periodic = true),
    ALONG_EACH_AXIS("gptrs", .is_pentadiagonal = true),
    ALONG_EACH_AXIS("gptrs-periodic", .is_pentadiagonal = true, .is_periodic = true),
    {0}};

const routine_description ROUTINE(gttrs) = {REQUIRED_PARTS(gttrs),
                                            .variants = variants,
                                            .traits = TAKES_LINES | FACTORS_FIRST,
                                            .constrain = make_square,
                                            .after_restore = factor_untimed,
                                            LINE_PARTS};
