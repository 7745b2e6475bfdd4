/* gpsv and gpsv_periodic. */
#include "routines/lines.h"

static void shapes(const routine_call *call, operand_shape *of) {
    line_shapes(call, true, of);
}

#define ARGUMENTS "n max_n ds dl d du dw inca x incx info"
#define CALL(form)                                                                                           \
    (call->is_periodic ? SHOAL(gpsv_periodic_##form) : SHOAL(gpsv_##form))(                                  \
        call->queue, SIZE(form, n), BLOCKS(form, FAR_LOWER), BLOCKS(form, LOWER), BLOCKS(form, DIAGONAL),    \
        BLOCKS(form, UPPER), BLOCKS(form, FAR_UPPER), STEPS(form, DIAGONAL), VECTOR(form, X), DATA(INFO),    \
        call->batch)

#define ratio line_ratio
#define host_peer line_peer

static void make_plain(routine_call *call) {
    make_square(call);
    call->is_pentadiagonal = true;
}

static void make_periodic(routine_call *call) {
    make_plain(call);
    call->is_periodic = true;
}

static block_cost least_cost(const routine_call *call) {
    return (block_cost){.flops = 19.0 * call->n, .scalars = 7.0 * call->n};
}

#if BENCH_HAS_CUDA
static bool interleaved(const routine_call *call, gpu_vendor *gpu) {
    size_t bytes = 0;
    return call->variant->is_interleaved &&
           RUN_CUSPARSE(gpsvInterleavedBatch, 0, call->n, DATA(FAR_LOWER), DATA(LOWER), DATA(DIAGONAL),
                        DATA(UPPER), DATA(FAR_UPPER), DATA(X), (int)call->batch);
}
#endif

static const bench_variant variants[] = {
    {"gpsv", .is_default = true, .is_pentadiagonal = true},
    {"gpsv-interleaved", .is_default = true, .is_pentadiagonal = true, .is_interleaved = true},
    {"gpsv-periodic", .is_pentadiagonal = true, .is_periodic = true, .has_no_peer = true,
     .lengths = FEW_LINES},
    {"gpsv-general", .is_pentadiagonal = true, .is_general = true, .lengths = FEW_LINES},
    {"gpsv-general-interleaved", .is_pentadiagonal = true, .is_general = true, .is_interleaved = true,
     .lengths = FEW_LINES},
    {"gpsv-long", .is_pentadiagonal = true, .lengths = LONG_LINES},
    {0}};

DESCRIBE_LINES(gpsv, .traits = TAKES_LINES | ALLOCATES_MIDWAY | PEER_SPOILS_INPUTS, .constrain = make_plain,
               LINE_PARTS, .gpu_peers = {{"gpsvInterleavedBatch", IF_CUDA(interleaved)}});

/* The benchmark has it among gpsv's variants. */
const routine_description ROUTINE(gpsv_periodic) = {REQUIRED_PARTS(gpsv_periodic),
                                                    .traits = TAKES_LINES | ALLOCATES_MIDWAY,
                                                    .constrain = make_periodic, LINE_PARTS};
