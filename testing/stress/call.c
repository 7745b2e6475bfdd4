/* What all routines share: drawing options, sizes and layouts, and joining groups into arguments. */
#include "stress/call.h"

#include <math.h>

static const routine_rules *const rules_of[ROUTINE_COUNT] = {
    &gemm_rules,  &gemv_rules,  &trsv_rules,  &trsm_rules,  &getrf_rules, &getrs_rules, &gesv_rules,
    &geinv_rules, &geqrf_rules, &orgqr_rules, &ormqr_rules, &gels_rules,  &gtsv_rules,  &gtsv_rules};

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
    const routine which = call->plan.routine;
    call->trans = (shoal_trans)(SHOAL_NO_TRANS + below(3));
    call->transb = (shoal_trans)(SHOAL_NO_TRANS + below(3));
    if (IS_COMPLEX && (which == ORMQR || which == GELS) && call->trans == SHOAL_TRANS)
        call->trans = SHOAL_NO_TRANS;
    call->side = call->plan.variant % 2 ? SHOAL_RIGHT : SHOAL_LEFT;
    call->has_pivots = call->plan.variant % 2;
    call->uplo = one_in(2) ? SHOAL_UPPER : SHOAL_LOWER;
    call->diag = one_in(2) ? SHOAL_UNIT : SHOAL_NON_UNIT;
    call->alpha = draw_factor(12);
    call->beta = draw_factor(3);
    call->has_info = !one_in(4);
    call->is_in_place = which == GEINV && one_in(2);
    call->is_packed = one_in(3);
    call->shared_input = call->is_in_place ? -1 : below(6);
    call->increments[0] = draw_increment(call);
    call->increments[1] = one_in(2) ? call->increments[0] : draw_increment(call);
    call->spoilt_block = call->plan.batch > 1 && one_in(8) ? below(call->plan.batch) : -1;
}

void make_square(const drawn_call *call, int *size) {
    (void)call;
    size[M] = size[N] = size[K] = longer_side(size[M], longer_side(size[N], size[K]));
}

static void draw_sizes(const drawn_call *call, int longest, bool is_square, int *size) {
    const int full = below(3);
    for (int side = M; side <= K; side++)
        size[side] =
            is_square || side == full ? longest : below(1 + (one_in(2) ? longest : shorter_side(longest, 9)));
    size[NRHS] = one_in(2) ? 1 : one_in(5) ? below(71) : 1 + below(8);
    if (call->rules->constrain)
        call->rules->constrain(call, size);
}

static void draw_groups(drawn_call *call) {
    const case_plan plan = call->plan;
    call->groups = case_memory((size_t)plan.batch + 1, sizeof *call->groups);
    const bool is_mixed = plan.form == VBATCHED;
    const int place_of_largest = below(plan.batch + !plan.batch);
    int first = 0;
    do {
        group *blocks = &call->groups[call->group_count++];
        const int left = plan.batch - first;
        blocks->first = first;
        blocks->count = is_mixed ? shorter_side(left, 1 + below(1 + plan.batch / 6)) : left;
        first += blocks->count;
        const bool is_largest = blocks->first <= place_of_largest && place_of_largest < first;
        draw_sizes(call, is_largest ? plan.size : below(plan.size + 1),
                   is_largest ? plan.is_square : one_in(2), blocks->size);
        for (int side = 0; side < DIMENSION_COUNT; side++)
            call->bound[side] = longer_side(call->bound[side], blocks->size[side]);
    } while (first < plan.batch);
    const int slack = is_mixed && one_in(4) ? below(plan.size / 2 + 9) : 0;
    for (int side = 0; side < DIMENSION_COUNT; side++)
        call->bound[side] += slack;
}

static bool is_output(const drawn_call *call, int index) {
    return call->rules->outputs >> index & 1;
}

static int stored_blocks(const drawn_call *call, const group *blocks, int index) {
    return index == call->shared_input && !is_output(call, index) ? 1 : blocks->count;
}

static layout draw_layout(const drawn_call *call) {
    const bool is_tight = call->is_packed || one_in(3);
    if (call->plan.form == BATCHED)
        return is_tight ? POINTERS_TIGHT : POINTERS_PADDED;
    return is_tight ? STRIDED_TIGHT : STRIDED_PADDED;
}

layout flat_layout(const drawn_call *call) {
    return call->is_packed ? STRIDED_TIGHT : STRIDED_PADDED;
}

static operand *place(const drawn_call *call, operand *slot, operand blocks) {
    if (!call->is_packed)
        blocks.margin = (size_t)below(9);
    *slot = blocks;
    return slot;
}

operand *add_matrices(const drawn_call *call, group *blocks, int index, int rows, int columns) {
    operand a = matrices(draw_layout(call), rows, columns, stored_blocks(call, blocks, index));
    if (!call->is_packed && one_in(8) && a.count > 0) {
        /* One above another, as parts of a tall matrix. */
        a.stride = rows + below(2);
        a.ld = (int)(a.stride * a.count);
    } else if (!call->is_packed) {
        a.ld = one_in(3) ? (rows + 3) / 4 * 4 : rows + below(4);
        a.stride = (int64_t)a.ld * columns + (one_in(2) ? 0 : below(9));
    }
    return place(call, &blocks->of[index], a);
}

operand *add_vectors(const drawn_call *call, group *blocks, int index, int length) {
    const int increment = call->increments[is_output(call, index)],
              count = stored_blocks(call, blocks, index);
    const layout form = draw_layout(call);
    return place(call, &blocks->of[index],
                 increment ? vectors(form, length, increment, count)
                           : interleaved_vectors(form, length, count));
}

static void spoil_block(drawn_call *call, const group *blocks) {
    const operand *a = &blocks->of[0];
    const int i = call->spoilt_block - blocks->first, entries = a->rows * a->columns;
    if (i < 0 || i >= blocks->count)
        return;
    if (a->count == blocks->count && entries > 0)
        given_block(a, i)[below(entries)] = NAN;
    else
        call->spoilt_block = -1;
}

static argument join_groups(const drawn_call *call, int index) {
    const size_t batch = (size_t)call->plan.batch;
    scalar **pointers = case_memory(batch, sizeof *pointers);
    int *lds = case_memory(batch, sizeof *lds);
    for (const group *blocks = call->groups; blocks < call->groups + call->group_count; blocks++)
        for (int i = 0; i < blocks->count; i++) {
            const operand *part = &blocks->of[index];
            pointers[blocks->first + i] = part->base ? part->base + i * part->stride : NULL;
            lds[blocks->first + i] = part->ld;
        }
    argument joined = {.increment = call->groups->of[index].increment};
    joined.pointers = case_upload(pointers, batch * sizeof *pointers);
    joined.lds = case_upload(lds, batch * sizeof *lds);
    return joined;
}

static const int *upload_each(const drawn_call *call, dimension side) {
    int *sizes = case_memory((size_t)call->plan.batch, sizeof *sizes);
    for (const group *blocks = call->groups; blocks < call->groups + call->group_count; blocks++)
        for (int i = 0; i < blocks->count; i++)
            sizes[blocks->first + i] = blocks->size[side];
    return case_upload(sizes, (size_t)call->plan.batch * sizeof *sizes);
}

static void upload_call(drawn_call *call) {
    const int batch = call->plan.batch;
    for (int index = 0; index < call->rules->operands; index++) {
        for (int g = 0; g < call->group_count; g++)
            upload_for_batch(&call->groups[g].of[index], call->groups[g].count);
        const operand *only = &call->groups->of[index];
        call->of[index] = call->plan.form == VBATCHED ? join_groups(call, index)
                                                      : (argument){only->base, only->pointers,  only->ld,
                                                                   NULL,       only->increment, only->stride};
    }
    for (dimension side = 0; call->plan.form == VBATCHED && side < DIMENSION_COUNT; side++)
        call->each[side] = upload_each(call, side);
    if (call->given_pivots)
        call->pivots = upload_integers(flat_layout(call), call->pivots.length, batch, call->given_pivots);
    if (call->tau.given)
        upload(&call->tau);
    call->info = upload_integers(STRIDED_TIGHT, 1, batch, NULL);
}

static bool is_untouched(const drawn_call *call, const group *blocks, int i) {
    for (int index = 0; index < call->rules->operands; index++)
        if (blocks->of[index].result && !is_kept(&blocks->of[index], i))
            return false;
    return true;
}

static void check_call(drawn_call *call, bool was_cut_short) {
    const routine which = call->plan.routine;
    if ((which == GETRF || which == GESV) && call->has_pivots)
        download_integers(&call->pivots);
    if (which == GEQRF)
        download(&call->tau);
    if (call->has_info)
        download_integers(&call->info);
    for (group *blocks = call->groups; blocks < call->groups + call->group_count; blocks++) {
        for (int index = 0; index < call->rules->operands; index++)
            if (is_output(call, index) || (call->is_in_place && index == 0))
                download(&blocks->of[index]);
        for (int i = 0; i < blocks->count; i++)
            if (blocks->first + i != call->spoilt_block && !(was_cut_short && is_untouched(call, blocks, i)))
                call->rules->check(call, blocks, i);
    }
    expect_nothing_else_changed("the call wrote outside its outputs");
}

prepared_case PER_PRECISION(prepare_case)(case_plan plan) {
    drawn_call *call = case_memory(1, sizeof *call);
    call->plan = plan, call->rules = rules_of[plan.routine];
    draw_options(call);
    draw_groups(call);
    describe_case(", m %d, n %d, k %d, nrhs %d, trans %c%c, %s, increments %d and %d, shared operand %d",
                  call->bound[M], call->bound[N], call->bound[K], call->bound[NRHS],
                  "NTC"[call->trans - SHOAL_NO_TRANS], "NTC"[call->transb - SHOAL_NO_TRANS],
                  call -> is_packed ? "packed" : "padded", call->increments[0], call->increments[1],
                  call->shared_input);
    for (int g = 0; g < call->group_count; g++) {
        call->rules->fill(call, &call->groups[g]);
        spoil_block(call, &call->groups[g]);
    }
    upload_call(call);
    return (prepared_case){call, call->rules->enqueue, check_call};
}
