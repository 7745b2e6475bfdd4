/* Draws the options, sizes and layouts of any routine's call, and checks what all routines promise. */
#include "routines/routine.h"

enum { UNWRITTEN = -7777777 };

/* A flat operand, in the member that its kind names. Entries that no block uses must be kept. */
typedef struct {
    operand scalars;
    integers numbers;
    int *given_numbers;
} flat_operand;

struct drawn_call {
    case_plan plan;
    routine_call whole;
    operand_shape shapes[SLOT_COUNT]; /* at the bounds */
    bool has_info;
    bool is_packed;    /* as in the benchmark, where kernels take their widest loads */
    int usual_order;   /* of the axes in a _stepped call: row-major, or the batch fastest */
    int shared_input;  /* the slot that has one block for each group, if it is an input */
    int increments[2]; /* of an input vector and an output. 0 stands for interleaved. */
    int spoilt_block;  /* has a NaN, and so no result to check; or -1 */
    bool was_cut_short;
    group *groups, *end;
    flat_operand flat[SLOT_COUNT];
};

static int below(int count) {
    return random_below(&test_random, count);
}

static bool one_in(int count) {
    return below(count) == 0;
}

static scalar draw_factor(int odds_of_zero) {
    return one_in(odds_of_zero) ? 0 : one_in(3) ? 1 : 2 * random_scalar();
}

static int draw_increment(const drawn_call *call) {
    if (call->plan.form != VBATCHED && call->plan.batch > 0 && one_in(4))
        return 0;
    const int increments[] = {1, 1, -1, 2, -2, 3};
    return call->is_packed ? 1 : increments[below(COUNT_OF(increments))];
}

/* One statement each, since C leaves open the order of an initialiser's calls. */
static void draw_options(drawn_call *call) {
    routine_call *whole = &call->whole;
    whole->trans = (shoal_trans)(SHOAL_NO_TRANS + below(3));
    whole->transb = (shoal_trans)(SHOAL_NO_TRANS + below(3));
    whole->method = (shoal_gtsv_method)call->plan.variant;
    whole->side = call->plan.variant % 2 ? SHOAL_RIGHT : SHOAL_LEFT;
    whole->has_pivots = call->plan.variant % 2;
    whole->job = call->plan.variant % 2 ? SHOAL_VALUES : SHOAL_VECTORS;
    whole->tolerance = call->plan.variant % 2 ? -1 : CLEAR_TOLERANCE;
    whole->uplo = one_in(2) ? SHOAL_UPPER : SHOAL_LOWER;
    whole->diag = one_in(2) ? SHOAL_UNIT : SHOAL_NON_UNIT;
    whole->alpha = draw_factor(12);
    whole->beta = draw_factor(3);
    whole->is_in_place = one_in(2);
    if (whole->routine->traits & FACTORS_FIRST) {
        whole->is_periodic = one_in(2);
        whole->is_pentadiagonal = whole->routine->traits & TAKES_LINES && one_in(2);
    }
    call->has_info = !one_in(4) || call->plan.has_bad_block;
    call->is_packed = one_in(3);
    call->shared_input = below(SLOT_COUNT);
    call->increments[0] = draw_increment(call);
    call->increments[1] = one_in(2) ? call->increments[0] : draw_increment(call);
    whole->has_steps = call->plan.has_steps && has_stepped_form(whole->routine);
    call->usual_order = whole->has_steps && one_in(2);
    call->spoilt_block = call->plan.batch > 1 && one_in(8) ? below(call->plan.batch) : -1;
}

/* Of a band's side, or of a line's blocks. */
static int draw_width(void) {
    return below(one_in(12) ? 70 : one_in(3) ? 19 : 6);
}

/* Every form takes this. The oracle's time goes with the cube of a block, and the factors' room with its
 * square. */
enum { WIDEST_BLOCK = 64 };

/* Factors take room by the bound on the rows, which may be loose. */
static int widest_block(const case_plan *plan) {
    const double rows = plan->size + (plan->form == VBATCHED ? 9 : 1);
    return (int)fmin(WIDEST_BLOCK, fmin(cbrt(3e5 / rows), sqrt(6e4 / (rows * (plan->batch + 1)))));
}

static void draw_sizes(routine_call *is, const case_plan *plan, int longest, bool is_square) {
    int *const sides[] = {&is->m, &is->n, &is->k};
    const int full = below(COUNT_OF(sides));
    for (int i = 0; i < COUNT_OF(sides); i++)
        *sides[i] =
            is_square || i == full ? longest : below(1 + (one_in(2) ? longest : shorter_side(longest, 9)));
    is->nrhs = one_in(2) ? 1 : one_in(5) ? below(71) : 1 + below(8);
    if (is->routine->traits & TAKES_BANDS) {
        is->kl = draw_width(), is->nrhs = shorter_side(is->nrhs, 9);
        is->ku = one_in(2) ? is->kl : draw_width();
    }
    if (is->routine->traits & TAKES_BLOCK_LINES)
        is->b = shorter_side(one_in(20) ? 0 : 1 + draw_width(), widest_block(plan));
    if (is->routine->constrain)
        is->routine->constrain(is);
}

static void draw_groups(drawn_call *call) {
    const case_plan plan = call->plan;
    call->groups = call->end = case_memory((size_t)plan.batch + 1, sizeof *call->groups);
    const bool is_mixed = plan.form == VBATCHED;
    const int place_of_largest = below(plan.batch + !plan.batch);
    int first = 0;
    do {
        group *blocks = call->end++;
        const int left = plan.batch - first;
        *blocks = (group){.whole = call, .is = call->whole, .first = first};
        blocks->count = is_mixed ? shorter_side(left, 1 + below(1 + plan.batch / 6)) : left;
        first += blocks->count;
        const bool is_largest = blocks->first <= place_of_largest && place_of_largest < first;
        const int longest = is_largest ? plan.size : below(plan.size + 1);
        draw_sizes(&blocks->is, &plan, longest, is_largest ? plan.is_square : one_in(2));
    } while (first < plan.batch);
}

static void draw_bounds(drawn_call *call) {
    const int slack = call->plan.form == VBATCHED && one_in(4) ? below(call->plan.size / 2 + 9) : 0;
    routine_call *whole = &call->whole;
    *whole = call->groups->is;
    for (group *blocks = call->groups; blocks < call->end; blocks++)
        for (int size = 0; size < SIZE_COUNT; size++) {
            /* Factors take room by the square of the bound on b. */
            const int own = size_of(whole, size) == &whole->b
                                ? shorter_side(slack % 3, WIDEST_BLOCK - blocks->is.b)
                                : slack;
            *size_of(whole, size) = longer_side(*size_of(whole, size), *size_of(&blocks->is, size) + own);
        }
    get_shapes(whole, call->shapes);
}

static bool is_output(const drawn_call *call, int slot) {
    return call->shapes[slot].use & WRITTEN;
}

static bool is_shared(const drawn_call *call, int slot) {
    return slot == call->shared_input && !is_output(call, slot);
}

static bool is_grouped(const drawn_call *call, int slot) {
    return call->shapes[slot].kind != ABSENT && !is_flat(call->shapes[slot]);
}

static layout flat_layout(const drawn_call *call, int slot) {
    return call->is_packed || has_one_entry(call->shapes[slot]) ? STRIDED_TIGHT : STRIDED_PADDED;
}

static void draw_padding(operand *a) {
    if (one_in(8) && a->count > 0) {
        /* One above another, as parts of a tall matrix. */
        a->stride = a->rows + below(2);
        a->ld = (int)(a->stride * a->count);
    } else {
        a->ld = one_in(3) ? (a->rows + 3) / 4 * 4 : a->rows + below(4);
        a->stride = (int64_t)a->ld * a->columns + (one_in(2) ? 0 : below(9));
    }
}

/* Any order of the three axes, with or without gaps. Most operands of a call have the same. */
static void draw_steps(const drawn_call *call, operand *a) {
    enum { ROW, COLUMN, BLOCK };
    static const int orders[][3] = {{COLUMN, ROW, BLOCK}, {BLOCK, ROW, COLUMN}, {ROW, COLUMN, BLOCK},
                                    {BLOCK, COLUMN, ROW}, {COLUMN, BLOCK, ROW}, {ROW, BLOCK, COLUMN}};
    const int *order = orders[one_in(4) ? below(COUNT_OF(orders)) : call->usual_order];
    const int64_t sizes[] = {a->rows, a->columns, a->count};
    int64_t steps[3] = {0}, next = !call->is_packed && one_in(4) ? 2 : 1;
    for (int i = 0; i < 3; i++) {
        steps[order[i]] = next;
        next = next * (sizes[order[i]] > 0 ? sizes[order[i]] : 1) + (call->is_packed ? 0 : below(3));
    }
    a->increment = steps[ROW], a->ld = (int)steps[COLUMN], a->stride = steps[BLOCK];
}

static operand draw_operand(const drawn_call *call, const group *blocks, int slot, operand_shape shape) {
    if (shape.kind == VECTORS_LIKE_A) {
        operand like = blocks->of[A];
        like.given = case_memory(packed_count(like.rows, (int)like.count), sizeof(scalar));
        return like;
    }
    const bool is_tight = call->is_packed || one_in(3);
    const layout form = call->plan.form == BATCHED ? (is_tight ? POINTERS_TIGHT : POINTERS_PADDED)
                                                   : (is_tight ? STRIDED_TIGHT : STRIDED_PADDED);
    const int count = is_shared(call, slot) ? 1 : blocks->count,
              increment = !has_increments(blocks->is.routine) ? 1 : call->increments[is_output(call, slot)];
    operand drawn = shape.kind == MATRICES ? matrices(form, shape.rows, shape.columns, count)
                    : increment            ? vectors(form, shape.rows, increment, count)
                                           : interleaved_vectors(form, shape.rows, count);
    if (call->whole.has_steps && shape.kind == MATRICES)
        draw_steps(call, &drawn);
    else if (!call->is_packed && shape.kind == MATRICES)
        draw_padding(&drawn);
    if (!call->is_packed)
        drawn.margin = (size_t)below(9);
    return drawn;
}

static void add_flat_operand(drawn_call *call, int slot) {
    flat_operand *flat = &call->flat[slot];
    const size_t count = packed_count(call->shapes[slot].rows, call->plan.batch);
    if (!holds_integers(call->shapes[slot])) {
        flat->scalars = vectors(flat_layout(call, slot), call->shapes[slot].rows, 1, call->plan.batch);
        flat->scalars.holds_reals = holds_reals(call->shapes[slot]);
        fill_with(&flat->scalars, make_scalar(NAN, NAN));
        return;
    }
    flat->given_numbers = case_memory(count, sizeof(int));
    for (size_t i = 0; i < count; i++)
        flat->given_numbers[i] = UNWRITTEN;
}

static void spoil_block(drawn_call *call, const group *blocks) {
    const int slot = below(SLOT_COUNT);
    const operand *a = &blocks->of[call->shapes[slot].kind == VECTORS_LIKE_A ? slot : A];
    const int i = call->spoilt_block - blocks->first, entries = a->rows * a->columns;
    if (i < 0 || i >= blocks->count)
        return;
    if (a->count == blocks->count && entries > 0)
        given_block(a, i)[below(entries)] = NAN;
    else
        call->spoilt_block = -1;
}

static void fill_group(drawn_call *call, group *blocks) {
    operand_shape shapes[SLOT_COUNT];
    get_shapes(&blocks->is, shapes);
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        if (is_grouped(call, slot))
            blocks->of[slot] = draw_operand(call, blocks, slot, shapes[slot]);
        if (shapes[slot].use & READ)
            fill_random(&blocks->of[slot]);
        else
            fill_with(&blocks->of[slot], NAN);
    }
    if (blocks->is.routine->fill)
        blocks->is.routine->fill(blocks);
    spoil_block(call, blocks);
}

/* An int of each block's group, given by its place in the first group. */
static const int *upload_each(const drawn_call *call, const int *in_first) {
    int *values = case_memory((size_t)call->plan.batch, sizeof *values);
    for (const group *blocks = call->groups; blocks < call->end; blocks++)
        for (int i = 0; i < blocks->count; i++)
            memcpy(&values[blocks->first + i],
                   (const char *)blocks + ((const char *)in_first - (const char *)call->groups),
                   sizeof *values);
    if (call->plan.has_bad_block && in_first == &call->groups->is.n)
        values[0] = -1;
    return case_upload(values, (size_t)call->plan.batch * sizeof *values);
}

static argument upload_grouped(const drawn_call *call, int slot) {
    for (group *blocks = call->groups; blocks < call->end; blocks++)
        upload_for_batch(&blocks->of[slot], blocks->count);
    const operand *first = &call->groups->of[slot];
    if (call->plan.form != VBATCHED)
        return (argument){first->base, first->pointers, first->ld, NULL, first->increment, first->stride};
    scalar **pointers = case_memory((size_t)call->plan.batch, sizeof *pointers);
    for (const group *blocks = call->groups; blocks < call->end; blocks++)
        for (int i = 0; blocks->of[slot].base && i < blocks->count; i++)
            pointers[blocks->first + i] = blocks->of[slot].base + i * blocks->of[slot].stride;
    argument joined = {.lds = upload_each(call, &first->ld), .increment = first->increment};
    joined.pointers = case_upload(pointers, (size_t)call->plan.batch * sizeof *pointers);
    return joined;
}

static bool draw_leaving_out(const drawn_call *call, int slot) {
    if (!(call->shapes[slot].use & MAY_BE_NULL))
        return false;
    return slot == PIVOTS ? !call->whole.has_pivots : slot == INFO ? !call->has_info : one_in(4);
}

static argument upload_flat(drawn_call *call, int slot) {
    flat_operand *flat = &call->flat[slot];
    argument made;
    if (flat->given_numbers) {
        flat->numbers = upload_integers(flat_layout(call, slot), call->shapes[slot].rows, call->plan.batch,
                                        flat->given_numbers);
        made = (argument){.data = flat->numbers.memory, .stride = flat->numbers.ld};
    } else {
        upload(&flat->scalars);
        made = (argument){.data = flat->scalars.base, .stride = flat->scalars.stride};
    }
    if (draw_leaving_out(call, slot))
        made.data = NULL;
    /* A fixed-size call's one set of factors comes with ldipiv or ldtau = 0. */
    if (is_shared(call, A) && !is_output(call, slot) && call->plan.form != VBATCHED)
        made.stride = 0;
    return made;
}

/* Whether no flat operand would have to grow with this bound, given those that have grown already. */
static bool may_loosen(const drawn_call *call, routine_call *grown, int size) {
    operand_shape shapes[SLOT_COUNT];
    const int tight = *size_of(grown, size);
    *size_of(grown, size) = 1000;
    get_shapes(grown, shapes);
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        if (is_flat(shapes[slot]) && shapes[slot].use && call->whole.of[slot].data &&
            shapes[slot].rows > call->shapes[slot].rows)
            return *size_of(grown, size) = tight, false;
    return true;
}

static void upload_call(drawn_call *call) {
    routine_call *whole = &call->whole;
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        if (call->shapes[slot].kind != ABSENT)
            whole->of[slot] = is_grouped(call, slot) ? upload_grouped(call, slot) : upload_flat(call, slot);
    if (whole->form != VBATCHED)
        return;
    routine_call grown = *whole;
    for (int size = 0; size < SIZE_COUNT; size++) {
        if (!has_size(whole->routine, size))
            continue;
        *array_of(whole, size) = upload_each(call, size_of(&call->groups->is, size));
        if (call->plan.is_loose && may_loosen(call, &grown, size))
            *size_of(whole, size) = INT32_MAX;
    }
}

block_data block_at(const group *blocks, int i) {
    const drawn_call *call = blocks->whole;
    block_data block = {.number = blocks->first + i};
    block.unprepared = blocks->unprepared.given ? given_block(&blocks->unprepared, i) : NULL;
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        const flat_operand *flat = &call->flat[slot];
        const operand *stored = is_grouped(call, slot) ? &blocks->of[slot] : &flat->scalars;
        const int place = is_grouped(call, slot) ? i : block.number;
        if (flat->given_numbers) {
            block.given[slot] = flat->given_numbers + packed_count(call->shapes[slot].rows, place);
            block.result[slot] = flat->numbers.values ? integers_of(&flat->numbers, place) : NULL;
        } else if (stored->given) {
            block.given[slot] = given_block(stored, place);
            block.result[slot] = stored->result ? result_block(stored, place) : NULL;
        }
    }
    return block;
}

const int *infos_of(const group *blocks) {
    return blocks->whole->flat[INFO].numbers.values;
}

void expect_small_ratio(const group *blocks, const block_data *block) {
    const routine_description *routine = blocks->is.routine;
    EXPECT_RATIO(routine->ratio(&blocks->is, block), threshold_of(routine), block->number);
}

/* Without an info, only a result can show a failure. */
int checked_info(const group *blocks, const block_data *block, int result_slot) {
    const size_t count = packed_count(blocks->of[result_slot].rows, blocks->of[result_slot].columns);
    const int info = reported_info(infos_of(blocks), count, block->result[result_slot], block->number);
    const matrix_kind kind =
        ((const matrix_kind *)blocks->notes)[(block->number - blocks->first) % blocks->of[A].count];
    if (infos_of(blocks) || count > 0)
        expect_fitting_info(blocks->is.n, block->given[A], kind, info, block->number);
    return info;
}

/* Whether the block's entries from `first` to before `end` have the bits that they had before the call. */
static bool is_kept(const drawn_call *call, const block_data *block, int slot, size_t first, size_t end) {
    const size_t width = entry_size(call->shapes[slot]);
    return !block->result[slot] ||
           memcmp((const char *)block->given[slot] + first * width,
                  (const char *)block->result[slot] + first * width, (end - first) * width) == 0;
}

bool was_not_reached(const group *blocks, const block_data *block, int slot) {
    const size_t count = packed_count(blocks->of[slot].rows, blocks->of[slot].columns);
    return blocks->whole->was_cut_short && is_kept(blocks->whole, block, slot, 0, count);
}

static void check_block(const drawn_call *call, const group *blocks, int i) {
    const block_data block = block_at(blocks, i);
    operand_shape shapes[SLOT_COUNT];
    get_shapes(&blocks->is, shapes);
    const bool is_bad = call->plan.has_bad_block && block.number == 0;
    const bool takes_info = position_of(blocks->is.routine, "info");
    bool is_untouched = call->was_cut_short || is_bad;
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        const size_t count = packed_count(shapes[slot].rows, shapes[slot].columns);
        if (is_flat(shapes[slot]) && (!has_one_entry(shapes[slot]) || (slot == INFO && takes_info)))
            EXPECT(is_kept(call, &block, slot, count, (size_t)call->shapes[slot].rows),
                   "block %d has an entry of %s past its last", block.number, shapes[slot].name);
        else
            is_untouched = is_untouched && is_kept(call, &block, slot, 0, count);
    }
    EXPECT(is_untouched || !is_bad, "the bad block was written");
    if (is_bad && takes_info && block.result[INFO])
        expect_info(*(int *)block.result[INFO],
                    -position_of(blocks->is.routine, name_of_size(blocks->is.routine, 1)), 0);
    if (block.number != call->spoilt_block && !is_untouched)
        (blocks->is.routine->check ? blocks->is.routine->check : expect_small_ratio)(blocks, &block);
}

static void check_call(drawn_call *call, bool was_cut_short) {
    call->was_cut_short = was_cut_short;
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        for (group *blocks = call->groups; is_grouped(call, slot) && blocks < call->end; blocks++)
            if (is_output(call, slot))
                download(&blocks->of[slot]);
            else
                expect_unchanged(&blocks->of[slot]);
        if (!is_flat(call->shapes[slot]) || !is_output(call, slot) || !call->whole.of[slot].data)
            continue;
        if (holds_integers(call->shapes[slot]))
            download_integers(&call->flat[slot].numbers);
        else
            download(&call->flat[slot].scalars);
    }
    for (const group *blocks = call->groups; blocks < call->end; blocks++)
        for (int i = 0; i < blocks->count; i++)
            check_block(call, blocks, i);
}

static shoal_status enqueue_call(const drawn_call *call, shoal_queue queue) {
    routine_call whole = call->whole;
    whole.queue = queue;
    return whole.routine->enqueue(&whole);
}

prepared_case PER_PRECISION(prepare_case)(case_plan plan) {
    drawn_call *call = case_memory(1, sizeof *call);
    routine_call *whole = &call->whole;
    call->plan = plan;
    *whole = (routine_call){PER_PRECISION(routines)[plan.routine], .form = plan.form, .batch = plan.batch};
    draw_options(call);
    draw_groups(call);
    draw_bounds(call);
    describe_case(", m %d, n %d, k %d, nrhs %d, kl %d, ku %d, b %d, ring %d, five %d, trans %c%c, %s, "
                  "increments %d and %d, shared operand %d",
                  whole->m, whole->n, whole->k, whole->nrhs, whole->kl, whole->ku, whole->b,
                  whole->is_periodic, whole->is_pentadiagonal, "NTC"[whole->trans - SHOAL_NO_TRANS],
                  "NTC"[whole->transb - SHOAL_NO_TRANS], call -> is_packed ? "packed" : "padded",
                  call->increments[0], call->increments[1], call->shared_input);
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        if (is_flat(call->shapes[slot]))
            add_flat_operand(call, slot);
    for (group *blocks = call->groups; blocks < call->end; blocks++)
        fill_group(call, blocks);
    upload_call(call);
    return (prepared_case){call, enqueue_call, check_call};
}
