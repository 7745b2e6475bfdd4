/* Outputs that overlap are refused, and every other layout is taken. */
#include "routines/routine.h"
#include "support/operands.h"

#include <stdio.h>

static const shoal_trans N = SHOAL_NO_TRANS;

enum { ARENA_BYTES = 1 << 17, GRAIN = sizeof(int) };

static void *zeroed(size_t bytes) {
    return case_upload(case_memory(bytes, 1), bytes);
}

/* A vector has one column and an increment; a matrix has the increment 1. */
typedef struct {
    operand_shape is;
    int width, ld, increment, stride, offset;
} placed;

typedef struct {
    int batch, spread;
    int cell; /* the entries in a block of a line of blocks, whose vectors have no increment; otherwise 0 */
    placed operands[SLOT_COUNT]; /* one that the call does not pass has no rows */
} drawn_call;

static int draw(int below) {
    return random_below(&test_random, below);
}

static placed place(const drawn_call *call, operand_shape is) {
    placed added = {is, (int)entry_size(is), .increment = 1};
    added.ld = is.rows + draw(call->spread);
    added.stride = draw(call->spread * is.columns * 3) + ((is.use & WRITTEN) != 0);
    added.stride += draw(2) ? added.ld * is.columns : 0;
    /* Single entries lie near the start, or they would seldom meet anything. */
    added.offset = (holds_integers(is) ? GRAIN : (int)sizeof(real)) *
                   draw(call->spread * 12 << draw(has_one_entry(is) ? 3 : 6));
    if (is.kind == VECTORS && call->cell == 0) {
        added.increment += draw(call->spread);
        added.increment *= draw(2) ? 1 : -1;
    }
    if (is.kind == VECTORS_LIKE_A)
        added.increment = call->operands[A].increment, added.stride = call->operands[A].stride;
    if (is_flat(is))
        added.stride = has_one_entry(is) ? 1 : added.ld;
    return added;
}

/* Gives A some of C's layout. With all of it the call is in place, which is no overlap. */
static void nearly_in_place(drawn_call *call) {
    placed *a = &call->operands[A];
    const placed *c = &call->operands[C];
    a->offset = draw(4) ? a->offset : c->offset;
    a->ld = draw(2) ? a->ld : c->ld;
    a->stride = draw(2) ? a->stride : c->stride;
    if (a->offset == c->offset && (a->ld == c->ld || c->is.columns == 1) &&
        (a->stride == c->stride || call->batch == 1))
        a->is.rows = 0;
}

static shoal_status try_routine(drawn_call *drawn, const routine_description *routine, int largest) {
    routine_call call = {routine, .alpha = 1, .queue = test_queue, .form = STRIDED, .batch = drawn->batch};
    call.m = 1 + draw(largest), call.n = 1 + draw(largest), call.k = 1 + draw(largest),
    call.nrhs = 1 + draw(largest);
    call.trans = draw(2) ? SHOAL_CONJ_TRANS : N, call.transb = draw(2) ? SHOAL_TRANS : N;
    call.side = draw(2) ? SHOAL_LEFT : SHOAL_RIGHT, call.uplo = draw(2) ? SHOAL_LOWER : SHOAL_UPPER;
    call.diag = draw(2) ? SHOAL_UNIT : SHOAL_NON_UNIT;
    if (routine->traits & IS_SPECTRAL)
        call.job = draw(2) ? SHOAL_VALUES : SHOAL_VECTORS;
    if (routine->traits & (TAKES_BANDS | TAKES_BLOCK_LINES))
        call.kl = draw(2), call.ku = draw(2), call.b = 1 + draw(2);
    if (draw(3) == 0)
        call.m = call.k = call.n;
    if (routine->constrain)
        routine->constrain(&call);
    drawn->cell = has_increments(routine) ? 0 : call.b * call.b;
    operand_shape shapes[SLOT_COUNT];
    get_shapes(&call, shapes);
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        if (shapes[slot].use != UNUSED && (slot != INFO || draw(4)))
            drawn->operands[slot] = place(drawn, shapes[slot]);
    if (routine->traits & WORKS_IN_PLACE)
        nearly_in_place(drawn);
    char *memory = zeroed(ARENA_BYTES);
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        const placed *o = &drawn->operands[slot];
        call.of[slot] =
            (argument){o->width ? memory + o->offset : NULL, NULL, o->ld, NULL, o->increment, o->stride};
    }
    return routine->enqueue(&call);
}

static bool is_used(const drawn_call *call, const placed *o, int i, int j) {
    const int first = call->cell ? call->cell : 1, after = o->is.rows - 1 - i;
    const bool by_part[] = {true,       i >= j,         j >= i, i > j,     j > i,
                            i >= first, after >= first, i >= 2, after >= 2};
    return by_part[o->is.part];
}

/* How often each grain of the arena belongs to the operand. */
static const uint8_t *count_uses(const drawn_call *call, const placed *o) {
    uint8_t *uses = case_memory(ARENA_BYTES / GRAIN, 1);
    for (int block = 0; block < call->batch; block++)
        for (int j = 0; j < o->is.columns; j++)
            for (int i = 0; i < o->is.rows; i++) {
                const int along = o->increment > 0 ? i * o->increment : (i + 1 - o->is.rows) * o->increment;
                const int first = o->offset + o->width * (block * o->stride + j * o->ld + along);
                EXPECT(first + o->width <= ARENA_BYTES, "the arena is too small");
                for (int byte = first; is_used(call, o, i, j) && byte < first + o->width; byte += GRAIN)
                    uses[byte / GRAIN]++;
            }
    return uses;
}

static bool share_a_grain(const uint8_t *output, const uint8_t *other) {
    int shared = 0;
    for (int grain = 0; grain < ARENA_BYTES / GRAIN; grain++)
        shared += output[grain] && other[grain] > (other == output);
    return shared > 0;
}

/* Returns whether the call has an overlap. If so, its message must name one. */
static bool expect_right_verdict(const drawn_call *call, shoal_status status) {
    const uint8_t *uses[SLOT_COUNT];
    for (int i = 0; i < SLOT_COUNT; i++)
        uses[i] = count_uses(call, &call->operands[i]);
    bool overlaps = false, is_named = false;
    for (int i = 0; i < SLOT_COUNT; i++)
        for (int j = 0; call->operands[i].is.use & WRITTEN && j < SLOT_COUNT; j++) {
            if (!share_a_grain(uses[i], uses[j]))
                continue;
            char text[64];
            snprintf(text, sizeof text, i == j ? "the output %s overlap" : ": %s overlaps %s,",
                     call->operands[i].is.name, call->operands[j].is.name);
            overlaps = true, is_named |= strstr(shoal_last_error(), text) != NULL;
        }
    EXPECT(status == (overlaps ? SHOAL_ERROR_INVALID_ARGUMENT : SHOAL_SUCCESS), "%s",
           status ? shoal_last_error() : "an overlap was let through");
    EXPECT(!overlaps || is_named, "\"%s\" names no overlap", shoal_last_error());
    return overlaps;
}

TEST(random_layouts_against_brute_force) {
    const int cases = queue_is_cuda() ? 400 : 800;
    for (int routine = 0; routine < ROUTINE_COUNT; routine++) {
        const routine_description *described = PER_PRECISION(routines)[routine];
        if (described->traits & FACTORS_FIRST)
            continue;
        int refused = 0;
        for (int i = 0; i < cases; i++) {
            begin_case("%s, case %d", described->name, i);
            /* Long batches of tiny blocks meet late, if at all. */
            const bool is_long = i % 4 == 0;
            drawn_call call = {.batch = 1 + draw(is_long ? 24 : 4)};
            call.spread = 1 + draw(is_long ? 24 : 12);
            refused += expect_right_verdict(&call, try_routine(&call, described, is_long ? 2 : 5));
            /* Zeros are bad pivots, which a sync may report. */
            EXPECT(shoal_queue_sync(test_queue) != SHOAL_ERROR_DEVICE, "%s", shoal_last_error());
        }
        EXPECT(refused > cases / 10 && refused < cases - cases / 10, "%d cases were refused", refused);
    }
}

TEST(an_output_on_an_input_or_on_itself) {
    begin_case("by hand");
    operand a = matrices(STRIDED_TIGHT, 3, 3, 2), b = a;
    fill_with(&a, 1);
    upload(&a), upload(&b);
    EXPECT_REFUSED(
        SHOAL(gemm_strided)(test_queue, N, N, 3, 3, 3, 1, a.base, 3, 9, b.base, 3, 9, 0, a.base, 3, 9, 2),
        "C overlaps A");
    EXPECT_REFUSED(SHOAL(gesv_strided)(test_queue, 3, 1, a.base, 3, 3, NULL, 0, b.base, 3, 3, NULL, 2),
                   "stridea is 3, which makes the blocks of the output A overlap");
    expect_unchanged(&a), expect_unchanged(&b);
}

TEST(operands_that_are_not_touched) {
    begin_case("untouched");
    scalar *a = zeroed(18 * sizeof *a), *b = a + 9;
    shoal_queue q = test_queue;
    EXPECT_SUCCESS(SHOAL(gemm_strided)(q, N, N, 3, 3, 3, 0, a, 3, 9, a, 3, 9, 2, a, 3, 9, 2));
    EXPECT_SUCCESS(SHOAL(gemm_strided)(q, N, N, 3, 3, 0, 1, a, 3, 9, a, 3, 9, 1, a, 3, 1, 2));
    EXPECT_SUCCESS(
        SHOAL(trsm_strided)(q, SHOAL_LEFT, SHOAL_LOWER, N, SHOAL_NON_UNIT, 3, 3, 0, a, 3, 9, a, 3, 9, 2));
    EXPECT_SUCCESS(SHOAL(gesv_strided)(q, 3, 0, b, 3, 9, NULL, 0, b, 3, 9, NULL, 1));
    EXPECT_SUCCESS(SHOAL_ORGQR(strided)(q, 3, 3, 0, a, 3, 9, a, 3, 2));
}

/* The update of a blocked LU, within each of several large matrices. */
TEST(parts_of_one_matrix) {
    enum { ORDER = 70, HALF = 30, REST = ORDER - HALF, SIZE = ORDER * ORDER, COUNT = 3 };
    begin_case("parts");
    operand whole = matrices(STRIDED_TIGHT, ORDER, ORDER, COUNT);
    fill_with(&whole, 1);
    upload(&whole);
    scalar *left = whole.base + HALF, *top = whole.base + packed_index(ORDER, 0, HALF), *corner = top + HALF;
    EXPECT_REFUSED(SHOAL(gemm_strided)(test_queue, N, N, REST, REST, HALF, -1, left, ORDER, SIZE, top, ORDER,
                                       SIZE, 1, corner - 1, ORDER, SIZE, COUNT),
                   "C overlaps B");
    EXPECT_SUCCESS(SHOAL(gemm_strided)(test_queue, N, N, REST, REST, HALF, -1, left, ORDER, SIZE, top, ORDER,
                                       SIZE, 1, corner, ORDER, SIZE, COUNT));
    download(&whole);
    for (int i = 0; i < COUNT * SIZE; i++)
        EXPECT(whole.result[i] == (i % ORDER >= HALF && i % SIZE / ORDER >= HALF ? 1 - HALF : 1),
               "entry %d is wrong", i);
}

/* x and y first meet after tens of thousands of blocks. A refused call touches nothing, so the memory need
 * not exist. */
TEST(an_overlap_late_in_a_huge_batch) {
    begin_case("huge batch");
    scalar *x = zeroed(3 * sizeof *x), *y = x + 1, *a = x;
    EXPECT_REFUSED(SHOAL(gemv_strided)(test_queue, N, 1, 1, 1, a, 1, 0, x, 1, 1000003, 0, y, 1, 1000033,
                                       INT64_C(1) << 32),
                   "y overlaps x");
}

TEST(arrays_of_pointers_and_sizes) {
    begin_case("arrays");
    operand blocks = matrices(POINTERS_TIGHT, 3, 3, 4);
    upload(&blocks);
    scalar **a = blocks.pointers, **b = a + 2;
    int *n = case_upload((const int[]){2, 2}, 2 * sizeof *n), *outputs = zeroed(4 * sizeof *n);
    shoal_queue q = test_queue;
    EXPECT_REFUSED(SHOAL(gemm_batched)(q, N, N, 2, 2, 2, 1, a, 2, b, 2, 0, b, 2, 2), "C overlaps B");
    EXPECT_REFUSED(SHOAL(gemv_vbatched)(q, N, n, n, 2, 2, 1, a, n, b, 1, 0, b, -1, 2), "y overlaps x");
    EXPECT_REFUSED(SHOAL(gesv_batched)(q, 2, 1, a, 2, NULL, 0, a + 1, 2, NULL, 2), "A overlaps B");
    EXPECT_REFUSED(SHOAL(geinv_batched)(q, 2, a, 2, a, 3, NULL, 2), "Ainv overlaps A");
    EXPECT_REFUSED(SHOAL(gtsv_batched)(q, SHOAL_GTSV_AUTO, 3, a, b, a, 1, b, 1, NULL, 2), "x overlaps d");
    EXPECT_REFUSED(SHOAL(getrf_vbatched)(q, n, n, 2, 2, a, n, NULL, 0, n, 2), "info overlaps m");
    EXPECT_REFUSED(SHOAL(getrf_vbatched)(q, n, n, 2, 2, a, n, outputs, 2, outputs, 2), "ipiv overlaps info");
    EXPECT_REFUSED(SHOAL(getrf_batched)(q, 2, 2, a, 2, (int *)a, 2, NULL, 2), "ipiv overlaps A");
    expect_unchanged(&blocks);
    EXPECT_SUCCESS(SHOAL(gemm_batched)(q, N, N, 2, 2, 2, 1, a, 2, a, 2, 0, b, 2, 2));
    EXPECT_SUCCESS(SHOAL(trsv_batched)(q, SHOAL_UPPER, N, SHOAL_UNIT, 3, a, 3, a, 1, 2));
    EXPECT_SUCCESS(SHOAL(geinv_vbatched)(q, n, 2, a, n, a, n, outputs, 2));
    EXPECT_SUCCESS(shoal_queue_sync(q));
}
