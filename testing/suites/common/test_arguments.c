/* What every routine does with bad and empty arguments, in every form. Each test breaks one argument of a
 * sound call. */
#include "support/case_plan.h"
#include "support/trial.h"

#include <ctype.h>
#include <stdio.h>

enum { SLACK = 4 };

__attribute__((format(printf, 1, 2))) static const char *text(const char *format, ...) {
    enum { ROOM = 120 };
    char *made = case_memory(ROOM, 1);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made, ROOM, format, arguments);
    va_end(arguments);
    return made;
}

/* Such as lda, for A. The diagonals of a line share inca and stridea. */
static const char *companion(const char *prefix, const trial *t, operand_shape shape) {
    const bool is_diagonal = t->is.routine->traits & (TAKES_LINES | TAKES_BLOCK_LINES) && shape.use == READ;
    char *name = (char *)text("%s%s", prefix, is_diagonal ? "a" : shape.name);
    for (char *letter = name; *letter; letter++)
        *letter = (char)tolower(*letter);
    return name;
}

/* Whether the routine's own rules would change an argument. */
static bool breaks_a_rule(routine_call call) {
    routine_call bent = call;
    if (call.routine->constrain)
        call.routine->constrain(&bent);
    for (int size = 0; size < SIZE_COUNT; size++)
        if (has_size(call.routine, size) && *size_of(&bent, size) != *size_of(&call, size))
            return true;
    return bent.trans != call.trans;
}

/* Two uploaded blocks, whose sizes are those of `sizes`. A _vbatched call's bounds are looser. */
typedef struct {
    trial t;
    routine_call sizes;
    operand_shape shapes[SLOT_COUNT];
} sound_call;

/* The sizes all differ, and the turns take tall and wide blocks with each side and transpose. */
static sound_call make_sound_call(const routine_description *routine, call_form form, int turn) {
    begin_case("%s, form %d, turn %d", routine->name, form, turn);
    const shoal_trans trans = turn & 1 ? SHOAL_CONJ_TRANS : SHOAL_NO_TRANS;
    routine_call is = {routine,
                       .m = turn & 2 ? 3 : 4,
                       .n = turn & 2 ? 4 : 3,
                       .k = 2,
                       .nrhs = 5,
                       .kl = 1,
                       .ku = 2,
                       .b = 2,
                       .trans = trans,
                       .transb = trans,
                       .side = turn & 1 ? SHOAL_RIGHT : SHOAL_LEFT,
                       .uplo = SHOAL_LOWER,
                       .diag = SHOAL_UNIT,
                       .job = turn & 1 ? SHOAL_VALUES : SHOAL_VECTORS,
                       .alpha = 1,
                       .beta = 2,
                       .form = form};
    if (routine->constrain)
        routine->constrain(&is);
    sound_call s = {.sizes = is};
    for (int size = 0; size < SIZE_COUNT; size++) {
        *size_of(&is, size) += form == VBATCHED ? SLACK : 0;
        if (!has_size(routine, size))
            *size_of(&s.sizes, size) = 0;
    }
    s.t = make_trial(routine, is, form == STRIDED ? STRIDED_TIGHT : POINTERS_TIGHT, 2);
    upload_trial(&s.t);
    for (int size = 0; size < SIZE_COUNT; size++)
        *array_of(&s.t.is, size) =
            case_upload((int[]){*size_of(&s.sizes, size), *size_of(&s.sizes, size)}, sizeof(int[2]));
    get_shapes(&s.sizes, s.shapes);
    return s;
}

static void for_each_call(void (*check)(sound_call *s)) {
    for (int routine = 0; routine < ROUTINE_COUNT; routine++)
        for (int turn = 0;
             turn < 4 * FORM_COUNT && !(PER_PRECISION(routines)[routine]->traits & FACTORS_FIRST); turn++) {
            sound_call s = make_sound_call(PER_PRECISION(routines)[routine], (call_form)(turn / 4), turn % 4);
            download_integers(&s.t.pivots);
            const integers pivots = s.t.pivots;
            check(&s);
            EXPECT_SUCCESS(shoal_queue_sync(test_queue));
            for (int slot = 0; slot < PIVOTS; slot++)
                expect_unchanged(&s.t.of[slot]);
            download_integers(&s.t.pivots);
            EXPECT(memcmp(pivots.values, s.t.pivots.values, sizeof(int[2]) * (size_t)pivots.length) == 0,
                   "pivots were written");
        }
}

/* `change` is made to `bad`, a copy of the sound call. The message must have the text that follows. */
#define EXPECT_REFUSED_AFTER(change, ...)                                                                    \
    do {                                                                                                     \
        routine_call bad = s->t.is;                                                                          \
        change;                                                                                              \
        EXPECT_REFUSED(bad.routine->enqueue(&bad), text(__VA_ARGS__));                                       \
    } while (0)

/* Some routines have another name in the complex precisions. */
static const char *typed_name(const char *name) {
    if (IS_COMPLEX && strncmp(name, "or", 2) == 0)
        return text("un%s", name + 2);
    return IS_COMPLEX && strncmp(name, "sy", 2) == 0 ? text("he%s", name + 2) : name;
}

static void break_options(sound_call *s) {
    const routine_description *routine = s->t.is.routine;
    const char *const forms[] = {"batched", "strided", "vbatched"};
    EXPECT_REFUSED_AFTER(bad.queue = NULL, "shoal_%s%s_%s: queue must not be NULL", PRECISION_LETTER,
                         typed_name(routine->name), forms[bad.form]);
    EXPECT_REFUSED_AFTER(bad.batch = -2, "batch is -2");
    if (position_of(routine, "trans") || position_of(routine, "transa"))
        EXPECT_REFUSED_AFTER(bad.trans = (shoal_trans)'N', "trans%s is 78",
                             position_of(routine, "transa") ? "a" : "");
    if (position_of(routine, "transb"))
        EXPECT_REFUSED_AFTER(bad.transb = (shoal_trans)0, "transb is 0");
    if (position_of(routine, "side"))
        EXPECT_REFUSED_AFTER(bad.side = (shoal_side)SHOAL_LOWER, "side is 122");
    if (position_of(routine, "uplo"))
        EXPECT_REFUSED_AFTER(bad.uplo = (shoal_uplo)SHOAL_LEFT, "uplo is 141");
    if (position_of(routine, "diag"))
        EXPECT_REFUSED_AFTER(bad.diag = (shoal_diag)1, "diag is 1");
    if (position_of(routine, "job"))
        EXPECT_REFUSED_AFTER(bad.job = (shoal_job)'V', "job is 86");
    for (int method = -1; position_of(routine, "method") && method <= VARIANT_COUNT;
         method += VARIANT_COUNT + 1)
        EXPECT_REFUSED_AFTER(bad.method = (shoal_gtsv_method)method, "method is %d", method);
    if (position_of(routine, "tolerance"))
        EXPECT_REFUSED_AFTER(bad.tolerance = NAN, "tolerance");
    s->sizes.trans = SHOAL_TRANS;
    if (breaks_a_rule(s->sizes))
        EXPECT_REFUSED_AFTER(bad.trans = SHOAL_TRANS,
                             "trans is 112, but must be SHOAL_NO_TRANS or SHOAL_CONJ_TRANS");
}

TEST(bad_options) {
    for_each_call(break_options);
}

/* The call has one block, for which `array` gives `value`. It is reported in the info, or else by the next
 * sync. */
static void expect_bad_block(routine_call *call, const int **array, const char *name, int value,
                             const char *rest) {
    const int *sound = *array;
    int *info = position_of(call->routine, "info") ? call->of[INFO].data : NULL;
    call->batch = 1, *array = case_upload(&value, sizeof value);
    if (info) {
        EXPECT_SUCCESS(call->routine->enqueue(call));
        EXPECT_SUCCESS(shoal_queue_sync(test_queue));
        expect_info(*(int *)case_download(info, sizeof *info), -position_of(call->routine, name), 0);
    }
    call->of[INFO].data = NULL;
    EXPECT_SUCCESS(call->routine->enqueue(call));
    EXPECT_REFUSED(shoal_queue_sync(test_queue),
                   text("_vbatched left block 0 untouched: its %s is %d%s", name, value, rest));
    call->of[INFO].data = info, *array = sound;
}

static void break_size(sound_call *s, int size, const char *name) {
    routine_call call = s->t.is, raised = s->sizes;
    const int value = *size_of(&s->sizes, size), bound = *size_of(&call, size);
    *size_of(&raised, size) += SLACK;
    /* A larger m would only change which side the description calls the longest. */
    const bool is_limited = size > 0 && breaks_a_rule(raised);
    EXPECT_REFUSED_AFTER(*size_of(&bad, size) = -3, ": %s%s is -3", bad.form == VBATCHED ? "max_" : "", name);
    if (call.form != VBATCHED) {
        if (is_limited)
            EXPECT_REFUSED_AFTER(*size_of(&bad, size) += SLACK, ": %s is %d, but must be at most ", name,
                                 value + SLACK);
        return;
    }
    const int **each = array_of(&call, size);
    expect_bad_block(&call, each, name, -1, ", but must be at least 0");
    expect_bad_block(&call, each, name, INT32_MIN, "");
    expect_bad_block(&call, each, name, INT32_MAX, "");
    expect_bad_block(&call, each, name, is_limited ? bound : bound + 1,
                     is_limited ? ", but must be at most" : text(", but must be at most %d", bound));
    /* This leaves the call no work, but its blocks are still judged. */
    *size_of(&call, size) = 0;
    expect_bad_block(&call, each, name, value, ", but must be at most 0");
}

static void break_sizes(sound_call *s) {
    for (int size = 0; size < SIZE_COUNT; size++)
        if (has_size(s->t.is.routine, size))
            break_size(s, size, name_of_size(s->t.is.routine, size));
}

TEST(bad_sizes) {
    for_each_call(break_sizes);
}

/* For a flat operand that is its ld. */
static void break_stride(sound_call *s, int slot, const char *name) {
    const int64_t stride = s->t.is.of[slot].stride;
    EXPECT_REFUSED_AFTER(bad.of[slot].stride = -3, ": %s is -3", name);
    EXPECT_REFUSED_AFTER(bad.of[slot].stride = INT64_MAX, "overflows");
    if (s->shapes[slot].use & WRITTEN)
        EXPECT_REFUSED_AFTER(bad.of[slot].stride = 0, ": %s is 0", name);
    if (is_flat(s->shapes[slot]))
        EXPECT_REFUSED_AFTER(bad.of[slot].stride--, "%s is %d, but must be at least %d", name,
                             (int)stride - 1, (int)stride);
}

static void break_operand(sound_call *s, int slot) {
    const operand_shape shape = s->shapes[slot];
    routine_call call = s->t.is;
    const char *ld = companion("ld", &s->t, shape), *increment = companion("inc", &s->t, shape);
    if (!(shape.use & MAY_BE_NULL))
        EXPECT_REFUSED_AFTER(bad.of[slot].data = bad.of[slot].pointers = NULL, ": %s must not be NULL",
                             shape.name);
    if (call.form == STRIDED || is_flat(shape))
        EXPECT_REFUSED_AFTER(bad.of[slot].data = (char *)bad.of[slot].data + 1, "%s is not aligned",
                             shape.name);
    if (has_one_entry(shape) || shape.kind == VECTORS_LIKE_A)
        return;
    if (call.form == STRIDED || is_flat(shape))
        break_stride(s, slot, is_flat(shape) ? ld : companion("stride", &s->t, shape));
    if (shape.kind == VECTORS && has_increments(call.routine)) {
        EXPECT_REFUSED_AFTER(bad.of[slot].increment = 0, "%s must not be 0", increment);
        EXPECT_REFUSED_AFTER(bad.of[slot].increment = INT64_MIN, "overflows");
    } else if (shape.kind == MATRICES && call.form != VBATCHED) {
        EXPECT_REFUSED_AFTER(bad.of[slot].ld--, "%s is %d, but must be at least %d", ld, shape.rows - 1,
                             shape.rows);
    } else if (shape.kind == MATRICES) {
        expect_bad_block(&call, &call.of[slot].lds, ld, shape.rows - 1,
                         text(", but must be at least %d", shape.rows));
        expect_bad_block(&call, &call.of[slot].lds, ld, -5, "");
    }
}

static void break_operands(sound_call *s) {
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        if (s->shapes[slot].use != UNUSED)
            break_operand(s, slot);
}

TEST(bad_operands) {
    for_each_call(break_operands);
}

static bool writes_blocks(const routine_call *call) {
    operand_shape shapes[SLOT_COUNT];
    get_shapes(call, shapes);
    for (int slot = 0; slot < INFO; slot++)
        if (shapes[slot].use & WRITTEN && !(shapes[slot].use & MAY_BE_NULL) && shapes[slot].rows > 0 &&
            shapes[slot].columns > 0)
            return true;
    return false;
}

/* With no blocks, or with sizes of 0 that leave no output. Empty blocks still get their info. */
static void leave_out_operands(sound_call *s) {
    routine_call none = s->t.is;
    for (int slot = 0; slot < INFO; slot++)
        none.of[slot] = (argument){.ld = none.of[slot].ld, .increment = 1};
    memset(&none.each, 0, sizeof none.each);
    for (int zeros = 1; none.form != VBATCHED && zeros < 1 << SIZE_COUNT; zeros++) {
        routine_call empty = none;
        for (int size = 0; size < SIZE_COUNT; size++)
            *size_of(&empty, size) = zeros >> size & 1 ? 0 : *size_of(&s->sizes, size);
        if (writes_blocks(&empty) || breaks_a_rule(empty))
            continue;
        const int *info = empty.of[INFO].data = case_upload((int[]){7, 7}, sizeof(int[2]));
        EXPECT_SUCCESS(empty.routine->enqueue(&empty));
        for (int block = 0; block < 2 && position_of(empty.routine, "info"); block++)
            expect_info(*(int *)case_download(info + block, sizeof *info), 0, block);
        empty.of[INFO].data = NULL;
        EXPECT_SUCCESS(empty.routine->enqueue(&empty));
    }
    none.batch = 0, none.of[INFO].data = NULL;
    EXPECT_SUCCESS(none.routine->enqueue(&none));
}

TEST(empty_calls_need_no_operands) {
    for_each_call(leave_out_operands);
}

/* gesv factors A without a right-hand side, gels clears B without an equation, and a ring of one has
 * neighbours. */
TEST(operands_that_are_needed_at_the_least_sizes) {
    sound_call call = make_sound_call(&ROUTINE(gesv), BATCHED, 0), *s = &call;
    EXPECT_REFUSED_AFTER((bad.nrhs = 0, bad.of[A].pointers = NULL), "A must not be NULL");
    call = make_sound_call(&ROUTINE(gels), BATCHED, 0);
    EXPECT_REFUSED_AFTER((bad.m = 0, bad.of[A].pointers = bad.of[C].pointers = NULL), "B must not be NULL");
    call = make_sound_call(&ROUTINE(gtsv_periodic), BATCHED, 0);
    EXPECT_REFUSED_AFTER((bad.n = 1, bad.of[B].pointers = NULL), "dl must not be NULL");
}
