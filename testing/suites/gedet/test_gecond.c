#include "support/rank_calls.h"

static operand begin_blocks(int turn, int n, int64_t batch) {
    begin_case("gecond of %d x %d, layout %d", n, n, some_layout(turn));
    const operand a = matrices(some_layout(turn), n, n, batch);
    fill_random(&a);
    return a;
}

static const real *run(operand *a) {
    real *rcond = upload_results(a->count, sizeof *rcond);
    upload(a);
    EXPECT_SUCCESS(uses_pointers(a->form)
                       ? (SHOAL(gecond_batched))(test_queue, a->rows, BY_POINTERS(*a), rcond, a->count)
                       : SHOAL(gecond_strided)(test_queue, a->rows, BY_STRIDE(*a), rcond, a->count));
    expect_unchanged(a);
    return DOWNLOADED(rcond, a->count);
}

TEST(every_kernel_and_kind) {
    const int orders[] = {0, 1, 2, 3, 8, 9, 20, 33, 130};
    for (int i = 0; i < COUNT_OF(orders); i++) {
        const int n = orders[i];
        operand a = begin_blocks(i, n, n <= 3 ? 261 : n <= 33 ? KIND_COUNT + 1 : 5);
        if (n <= 33)
            fill_for_elimination(&a, false);
        const real *rcond = run(&a);
        for (int64_t block = 0; block < a.count; block++)
            EXPECT_RATIO(rcond_ratio(n, given_block(&a, block), rcond[block]), LAPACK_THRESHOLD, block);
    }
}

TEST(the_ends_of_the_range_and_beyond) {
    for (int n = 3; n <= 12; n += 9) {
        operand a = begin_blocks(n, n, 6);
        spoil_three_blocks(&a);
        scale_block(&a, 4, HUGE_SCALE), scale_block(&a, 5, TINY_SCALE);
        const real *rcond = run(&a);
        for (int block = 0; block < 6; block++)
            if (block >= 1 && block <= 3)
                EXPECT(isnan(rcond[block]), "block %d has rcond %g", block, (double)rcond[block]);
            else
                EXPECT_RATIO(rcond_ratio(n, given_block(&a, block), rcond[block]), LAPACK_THRESHOLD, block);
    }
}

TEST(by_hand) {
    operand a = begin_blocks(1, 3, 4);
    set_by_rows(&a, 0, (const scalar[]){1, 1, 1, 0, 1, 0, 0, 0, 1});
    set_by_rows(&a, 1, (const scalar[]){1, 0, 0, 0, 0x1p-80F, 0, 0, 0, 1});
    set_by_rows(&a, 2, (const scalar[]){1, 2, 3, 4, 5, 6, 7, 8, 9});
    scale_block(&a, 3, 0);
    const real *rcond = run(&a), expected[] = {0.25F, 0x1p-80F, 0, 0};
    for (int block = 0; block < 4; block++)
        EXPECT(rcond[block] == expected[block], "block %d has rcond %g", block, (double)rcond[block]);
}

TEST(mixed_sizes) {
    begin_case("gecond_vbatched");
    const sizes *n = draw_sizes(70, 70);
    mixed *a = make_mixed(n, n, 1);
    for (int i = 0; i < BATCH; i++)
        generate_matrix((matrix_kind)(i % KIND_COUNT), n->of[i], n->of[i], a->blocks[i].given);
    upload_mixed(a);
    real *rcond = upload_results(BATCH, sizeof *rcond);
    EXPECT_SUCCESS((SHOAL(gecond_vbatched))(test_queue, n->each, n->bound, MIXED(a), rcond, BATCH));
    rcond = DOWNLOADED(rcond, BATCH);
    for (int i = 0; i < BATCH; i++)
        EXPECT_RATIO(rcond_ratio(n->of[i], given(a, i), rcond[i]), LAPACK_THRESHOLD, i);
}

/* On the SIMT runner, that many blocks under that bound would take too many rounds. */
TEST(one_large_block_among_many_empty_ones) {
    enum { COUNT = 4000, ORDER = 49 };
    operand a = begin_blocks(STRIDED_TIGHT, ORDER, 1);
    upload(&a);
    int *n = case_memory(COUNT, sizeof *n);
    scalar **pointers = case_memory(COUNT, sizeof(scalar *));
    n[7] = ORDER, pointers[7] = a.base;
    n = case_upload(n, COUNT * sizeof *n);
    real *rcond = upload_results(COUNT, sizeof *rcond);
    EXPECT_SUCCESS((SHOAL(gecond_vbatched))(
        test_queue, n, 64, case_upload(pointers, COUNT * sizeof(scalar *)), n, rcond, COUNT));
    rcond = DOWNLOADED(rcond, COUNT);
    for (int i = 0; i < COUNT; i++)
        EXPECT_RATIO(rcond_ratio(i == 7 ? ORDER : 0, a.given, rcond[i]), LAPACK_THRESHOLD, i);
}

TEST(rcond_is_required) {
    operand a = begin_blocks(STRIDED_TIGHT, 2, 1);
    upload(&a);
    EXPECT_REFUSED(SHOAL(gecond_strided)(test_queue, 2, BY_STRIDE(a), NULL, 1), "rcond");
}
