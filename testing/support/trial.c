#include "support/trial.h"

trial make_trial(const routine_description *routine, routine_call is, layout form, int64_t batch) {
    is.routine = routine, is.queue = test_queue, is.batch = batch, is.has_pivots = true;
    is.form = is.form == VBATCHED ? VBATCHED : uses_pointers(form) ? BATCHED : STRIDED;
    trial t = {is, .has_info = true};
    operand_shape shapes[SLOT_COUNT];
    get_shapes(&is, shapes);
    for (int slot = 0; slot < PIVOTS; slot++) {
        const operand_shape shape = shapes[slot];
        const int64_t increment =
            is.of[slot].increment && has_increments(routine) ? is.of[slot].increment : 1;
        const bool is_tight = form == POINTERS_TIGHT || form == STRIDED_TIGHT || has_one_entry(shape);
        const layout flat = is_tight ? STRIDED_TIGHT : STRIDED_PADDED;
        t.of[slot] = shape.kind == MATRICES
                         ? matrices(form, shape.rows, shape.columns, batch)
                         : vectors(is_flat(shape) ? flat : form, shape.rows, increment, batch);
        t.of[slot].holds_reals = holds_reals(shape);
        if (shape.use & READ)
            fill_random(&t.of[slot]);
        else
            fill_with(&t.of[slot], NAN);
    }
    if (shapes[PIVOTS].use & READ)
        t.given_pivots = case_memory(packed_count(shapes[PIVOTS].rows, (int)batch), sizeof(int));
    return t;
}

trial begin_trial(const routine_description *routine, routine_call is, layout form, int64_t batch) {
    begin_case("%s, m %d, n %d, k %d, nrhs %d, options %d %d %d %d %d, alpha %g, beta %g, layout %d",
               routine->name, is.m, is.n, is.k, is.nrhs, is.side, is.uplo, is.trans, is.transb, is.diag,
               (double)is.alpha, (double)is.beta, form);
    return make_trial(routine, is, form, batch);
}

static const int *for_each_block(const routine_call *call, int value) {
    int *values = case_memory((size_t)call->batch, sizeof *values);
    for (int64_t block = 0; block < call->batch; block++)
        values[block] = value;
    return call->form == VBATCHED ? case_upload(values, (size_t)call->batch * sizeof *values) : NULL;
}

void upload_trial(trial *t) {
    routine_call *is = &t->is;
    operand_shape shapes[SLOT_COUNT];
    get_shapes(is, shapes);
    for (int slot = 0; slot < PIVOTS; slot++) {
        operand *own = &t->of[slot];
        if (shapes[slot].kind != ABSENT)
            upload_for_batch(own, is->batch);
        is->of[slot] = (argument){own->base,      own->pointers, own->ld, for_each_block(is, own->ld),
                                  own->increment, own->stride};
    }
    t->pivots = upload_integers(t->a.form, shapes[PIVOTS].rows, t->a.count, t->given_pivots);
    t->info = upload_integers(STRIDED_TIGHT, 1, is->batch, NULL);
    is->of[PIVOTS].data = is->has_pivots ? t->pivots.memory : NULL;
    is->of[PIVOTS].stride = is->has_pivots && t->a.count > 1 ? t->pivots.ld : 0;
    is->of[INFO].data = t->has_info ? t->info.memory : NULL;
    for (int size = 0; size < SIZE_COUNT; size++)
        *array_of(is, size) = for_each_block(is, *size_of(is, size));
}

void download_trial(trial *t) {
    operand_shape shapes[SLOT_COUNT];
    get_shapes(&t->is, shapes);
    for (int slot = 0; slot < PIVOTS; slot++)
        if (shapes[slot].use & WRITTEN)
            download(&t->of[slot]);
        else
            expect_unchanged(&t->of[slot]);
    download_integers(&t->pivots), download_integers(&t->info);
    if (t->is.is_in_place)
        t->x = t->a;
}

void run_trial(trial *t) {
    upload_trial(t);
    EXPECT_SUCCESS(t->is.routine->enqueue(&t->is));
    download_trial(t);
}

static block_data block_of(const trial *t, int64_t block) {
    block_data data = {.number = (int)block};
    data.result[PIVOTS] = t->is.has_pivots ? integers_of(&t->pivots, block) : NULL;
    data.result[INFO] = t->has_info ? integers_of(&t->info, block) : NULL;
    for (int slot = 0; slot < PIVOTS; slot++) {
        data.given[slot] = given_block(&t->of[slot], block);
        data.result[slot] = t->of[slot].result ? result_block(&t->of[slot], block) : NULL;
    }
    return data;
}

double ratio_of_block(const trial *t, int64_t block) {
    const block_data data = block_of(t, block);
    return t->is.routine->ratio(&t->is, &data);
}

void expect_right(const trial *t, int64_t block) {
    EXPECT_RATIO(ratio_of_block(t, block), threshold_of(t->is.routine), block);
}

void run_and_check(trial t) {
    run_trial(&t);
    for (int64_t block = 0; block < t.is.batch; block++)
        expect_right(&t, block);
}

static group group_of(const trial *t) {
    group blocks = {.is = t->is, .count = (int)t->is.batch, .notes = t->notes};
    memcpy(blocks.of, t->of, sizeof t->of);
    return blocks;
}

void fill_as_described(trial *t) {
    group blocks = group_of(t);
    t->is.routine->fill(&blocks);
    t->notes = blocks.notes;
}

void check_as_described(const trial *t) {
    const group blocks = group_of(t);
    for (int64_t block = 0; block < t->is.batch; block++) {
        const block_data data = block_of(t, block);
        t->is.routine->check(&blocks, &data);
    }
}

void run_as_described(trial *t) {
    run_trial(t);
    check_as_described(t);
}

/* The first block is the second's unspoilt twin, and lends it the entries that were spoilt. */
void run_with_a_spoilt_entry(trial *t, int slot, int row, int column, scalar value, dependence *depends) {
    for (const operand *own = t->of; own < t->of + PIVOTS; own++)
        memcpy(given_block(own, 1), given_block(own, 0),
               packed_count(own->rows, own->columns) * sizeof(scalar));
    const size_t place = packed_index(t->of[slot].rows, row, column);
    given_block(&t->of[slot], 1)[place] = value;
    run_trial(t);
    given_block(&t->of[slot], 1)[place] = given_block(&t->of[slot], 0)[place];
    for (int j = 0; j < t->c.columns; j++)
        for (int i = 0; i < t->c.rows; i++) {
            const size_t at = packed_index(t->c.rows, i, j);
            if (!depends(&t->is, row, column, i, j))
                continue;
            EXPECT(!is_finite(result_block(&t->c, 1)[at]), "(%d, %d) did not reach (%d, %d)", row, column, i,
                   j);
            result_block(&t->c, 1)[at] = result_block(&t->c, 0)[at];
        }
    check_as_described(t);
}
