/* btsv and btsv_periodic. */
#include "routines/lines.h"

static void shapes(const routine_call *call, operand_shape *of) {
    line_shapes(call, false, of);
}

#define ARGUMENTS "rows b max_rows max_b L D U x info"
#define CALL(form)                                                                                           \
    (call->is_periodic ? SHOAL(btsv_periodic_##form) : SHOAL(btsv_##form))(                                  \
        call->queue, TWO_SIZES(form, n, b), BLOCKS(form, LOWER), BLOCKS(form, DIAGONAL),                     \
        CELLS(form, UPPER, DIAGONAL), CELLS(form, X, X), DATA(INFO), call->batch)

#define ratio line_ratio
#define host_peer line_peer

static void make_periodic(routine_call *call) {
    make_square(call);
    call->is_periodic = true;
}

static block_cost least_cost(const routine_call *call) {
    const double b = call->b;
    return (block_cost){.flops = call->n * 14 * b * b * b / 3, .scalars = call->n * (3 * b * b + 2 * b)};
}

static const bench_variant variants[] = {
    {"btsv", .is_default = true, .length = 64, .sizes = (const int[]){2, 3, 4, 5, 7, 12, 0}},
    {"btsv-wide", .length = 64, .sizes = (const int[]){1, 6, 9, 16, 20, 32, 64, 0}},
    {"btsv-periodic", .length = 64, .sizes = (const int[]){3, 5, 7, 12, 0}, .is_periodic = true,
     .has_no_peer = true},
    {"btsv-general", .length = 64, .sizes = (const int[]){3, 5, 12, 0}, .is_general = true},
    {"btsv-long", .length = 16384, .sizes = (const int[]){5, 12, 32, 0}},
    {0}};

DESCRIBE_LINES(btsv, .traits = TAKES_BLOCK_LINES | ALLOCATES_MIDWAY, .constrain = make_square, LINE_PARTS);

/* The benchmark has it among btsv's variants. */
const routine_description ROUTINE(btsv_periodic) = {REQUIRED_PARTS(btsv_periodic),
                                                    .traits = TAKES_BLOCK_LINES | ALLOCATES_MIDWAY,
                                                    .constrain = make_periodic, LINE_PARTS};
