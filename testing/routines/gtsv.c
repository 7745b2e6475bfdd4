/* gtsv and gtsv_periodic. */
#include "routines/routine.h"

enum { DIAGONAL = A, LOWER = B, X = C, UPPER = D };

static void shapes(const routine_call *call, operand_shape *of) {
    of[DIAGONAL] = (operand_shape){"d", VECTORS, READ, call->n, 1, WHOLE};
    of[LOWER] =
        (operand_shape){"dl", VECTORS_LIKE_A, READ, call->n, 1, call->is_periodic ? WHOLE : BUT_FIRST};
    of[UPPER] = (operand_shape){"du", VECTORS_LIKE_A, READ, call->n, 1, call->is_periodic ? WHOLE : BUT_LAST};
    of[X] = (operand_shape){"x", VECTORS, UPDATED, call->n, 1, WHOLE};
    of[INFO] = INFO_SHAPE;
}

#define ARGUMENTS "method n max_n dl d du inca x incx info"
#define CALL(form)                                                                                           \
    (call->is_periodic ? SHOAL(gtsv_periodic_##form) : SHOAL(gtsv_##form))(                                  \
        call->queue, call->method, SIZE(form, n), BLOCKS(form, LOWER), BLOCKS(form, DIAGONAL),               \
        BLOCKS(form, UPPER), STEPS(form, DIAGONAL), VECTOR(form, X), DATA(INFO), call->batch)

static double ratio(const routine_call *call, const block_data *block) {
    return (call->is_periodic ? periodic_gtsv_ratio : gtsv_ratio)(call->n, block->given[LOWER],
                                                                  block->given[DIAGONAL], block->given[UPPER],
                                                                  block->given[X], block->result[X]);
}

static void make_periodic(routine_call *call) {
    make_square(call);
    call->is_periodic = true;
}

#if FOR_TESTS
static systems systems_of(const group *blocks) {
    const operand *of = blocks->of;
    const gtsv_case is = {blocks->is.method, blocks->is.is_periodic, blocks->is.n, 0};
    return (systems){is, of[LOWER], of[DIAGONAL], of[UPPER], of[X], {0}};
}

/* Every method gets every kind of system, with its rows badly scaled or not. */
static void fill(group *blocks) {
    const system_kind hard_kinds[] = {DOMINANT, DIFFUSION,   WEAKLY_DOMINANT, CONVERGING_FLOW, BY_COLUMNS,
                                      GENERAL,  TINY_PIVOTS, ZERO_DIAGONAL,   INDEFINITE,      ZERO_COLUMN};
    const systems all = systems_of(blocks);
    const bool is_hard = random_below(&test_random, 4) > 0;
    /* A shared matrix has one scale for each row, and the other right-hand sides would not get it. */
    const bool scales_rows = all.lower.count == blocks->count && random_below(&test_random, 2);
    system_kind *kinds = case_memory((size_t)blocks->count, sizeof *kinds);
    for (int i = 0; i < blocks->count && i < all.lower.count; i++) {
        kinds[i] = is_hard ? hard_kinds[random_below(&test_random, COUNT_OF(hard_kinds))] : DOMINANT;
        generate(&all, i, kinds[i]);
        /* A penalty could make a singular system regular. */
        if (scales_rows && kinds[i] != ZERO_COLUMN)
            scale_rows(&all, i, (row_scaling)random_below(&test_random, ROW_SCALING_COUNT));
    }
    blocks->notes = kinds;
}

static void check(const group *blocks, const block_data *block) {
    const systems all = systems_of(blocks);
    const int n = all.is.n, i = block->number - blocks->first, *info = block->result[INFO];
    const system_kind kind = ((const system_kind *)blocks->notes)[i % all.lower.count];
    const scalar *x = block->result[X];
    /* A GENERAL system's solution can overflow, and a method that does not pivot may break down on any system
     * that is not dominant. */
    const bool may_fail = kind == GENERAL || (all.is.method > SHOAL_GTSV_PIVOT && kind > GENERAL);
    const bool has_failed = n > 0 && (kind == ZERO_COLUMN || (may_fail && !is_finite(x[0])));
    if (info)
        EXPECT(has_failed ? *info >= 1 && *info <= n : *info == 0, "system %d of kind %d has info %d",
               block->number, kind, *info);
    for (int row = 0; has_failed && row < n; row++)
        EXPECT(isnan((real)x[row]), "system %d failed, but left a number in row %d", block->number, row);
    if (has_failed)
        return;
    expect_small_ratio(blocks, block);
    EXPECT_RATIO(scaled_ratios_of(&all, i).by_rows, LAPACK_THRESHOLD, block->number);
}
#endif

/* cuSPARSE asks for zeros in the corners of contiguous systems. */
static bool needs_zero_corners(const routine_call *call) {
    return !call->variant->is_interleaved && !call->is_periodic;
}

static void prepare(const routine_call *call, void *const *of) {
    scalar *lower = of[LOWER], *diagonal = of[DIAGONAL], *upper = of[UPPER];
    for (int i = 0; !call->variant->is_general && i < shorter_side(call->n, LONGEST_LINE_POOL); i++)
        diagonal[i] += IS_COMPLEX ? 6 : 4;
    if (needs_zero_corners(call) && call->n <= LONGEST_LINE_POOL)
        lower[0] = upper[call->n - 1] = 0;
}

static bool clear_corners_of_long_lines(const routine_call *call) {
    const scalar nothing = 0;
    scalar *lower = DATA(LOWER), *upper = DATA(UPPER);
    const int64_t n = call->n, count = call->variant->shares_a ? 1 : call->batch;
    for (int64_t i = 0; needs_zero_corners(call) && n > LONGEST_LINE_POOL && i < count; i++)
        if (shoal_copy(call->queue, lower + i * n, &nothing, sizeof nothing) ||
            shoal_copy(call->queue, upper + (i + 1) * n - 1, &nothing, sizeof nothing))
            return false;
    return true;
}

static block_cost least_cost(const routine_call *call) {
    return (block_cost){.flops = 8.0 * call->n, .scalars = (call->variant->shares_a ? 2.0 : 5.0) * call->n};
}

static void host_peer(const routine_call *call, void *const *of) {
    LAPACKE(gtsv)
    (LAPACK_COL_MAJOR, call->n, 1, (scalar *)of[LOWER] + 1, of[DIAGONAL], of[UPPER], of[X], call->n);
}

#if BENCH_HAS_CUDA
#define SYSTEMS DATA(LOWER), DATA(DIAGONAL), DATA(UPPER), DATA(X)

static bool interleaved(const routine_call *call, gpu_vendor *gpu) {
    enum { THOMAS = 0, PIVOTED_LU = 1 };
    const int algorithm = call->method == SHOAL_GTSV_PIVOT ? PIVOTED_LU : THOMAS;
    size_t bytes = 0;
    return call->variant->is_interleaved &&
           RUN_CUSPARSE(gtsvInterleavedBatch, algorithm, call->n, SYSTEMS, (int)call->batch);
}

static bool contiguous(const routine_call *call, gpu_vendor *gpu) {
    size_t bytes = 0;
    return !call->variant->is_interleaved && !call->variant->is_general &&
           RUN_CUSPARSE(gtsv2StridedBatch, call->n, SYSTEMS, (int)call->batch, call->n);
}

/* cuSPARSE pivots a contiguous system only if it comes alone. */
static bool alone(const routine_call *call, gpu_vendor *gpu) {
    size_t bytes = 0;
    return !call->variant->is_interleaved && call->variant->is_general && call->batch == 1 &&
           RUN_CUSPARSE(gtsv2, call->n, 1, SYSTEMS, call->n);
}
#endif

static const bench_variant variants[] = {
    {"gtsv", .is_default = true},
    {"gtsv-interleaved", .is_default = true, .is_interleaved = true},
    {"gtsv-pivot", .is_default = true, .is_interleaved = true, .method = SHOAL_GTSV_PIVOT,
     .is_general = true},
    {"gtsv-periodic", .is_periodic = true, .has_no_peer = true},
    {"gtsv-periodic-interleaved", .is_interleaved = true, .is_periodic = true, .has_no_peer = true},
    {"gtsv-shared", .shares_a = true, .has_no_peer = true},
    {"gtsv-shared-interleaved", .is_interleaved = true, .shares_a = true, .has_no_peer = true},
    {"gtsv-general", .is_general = true},
    {"gtsv-thomas", .method = SHOAL_GTSV_THOMAS, .lengths = FEW_LINES},
    {"gtsv-cr", .method = SHOAL_GTSV_CR, .lengths = FEW_LINES},
    {"gtsv-pcr", .method = SHOAL_GTSV_PCR, .lengths = FEW_LINES},
    {"gtsv-rd", .method = SHOAL_GTSV_RD, .lengths = FEW_LINES},
    {"gtsv-cr-pcr", .method = SHOAL_GTSV_CR_PCR, .lengths = FEW_LINES},
    {"gtsv-cr-rd", .method = SHOAL_GTSV_CR_RD, .lengths = FEW_LINES},
    {"gtsv-pivot-contiguous", .method = SHOAL_GTSV_PIVOT, .is_general = true, .lengths = FEW_LINES},
    {"gtsv-long", .lengths = LONG_LINES},
    {"gtsv-long-pivot", .method = SHOAL_GTSV_PIVOT, .is_general = true, .lengths = LONG_LINES},
    {0}};

DESCRIBE_LINES(gtsv, .traits = TAKES_LINES | ALLOCATES_MIDWAY | PEER_SPOILS_INPUTS, .constrain = make_square,
               .fill = IF_TESTS(fill), .check = IF_TESTS(check), .prepare = prepare,
               .after_restore = clear_corners_of_long_lines,
               .gpu_peers = {{"gtsvInterleavedBatch", IF_CUDA(interleaved)},
                             {"gtsv2StridedBatch", IF_CUDA(contiguous)},
                             {"gtsv2", IF_CUDA(alone)}});

/* The benchmark has it among gtsv's variants. */
const routine_description ROUTINE(gtsv_periodic) = {
    REQUIRED_PARTS(gtsv_periodic), .traits = TAKES_LINES | ALLOCATES_MIDWAY, .constrain = make_periodic,
    .fill = IF_TESTS(fill), .check = IF_TESTS(check)};
