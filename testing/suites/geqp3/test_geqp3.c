#include "support/rank_calls.h"

typedef struct {
    operand a, tau;
    integers jpvt;
} factorisations;

static factorisations begin_blocks(int turn, int m, int n, int64_t batch) {
    const layout form = some_layout(turn);
    begin_case("geqp3 of %d x %d, layout %d", m, n, form);
    const factorisations s = {
        matrices(form, m, n, batch),
        vectors(turn % 2 ? STRIDED_TIGHT : STRIDED_PADDED, shorter_side(m, n), 1, batch),
        upload_integers(form, n, batch, NULL)};
    fill_random(&s.a);
    return s;
}

static void run(factorisations *s) {
    const operand *a = &s->a;
    upload(&s->a), upload(&s->tau);
    EXPECT_SUCCESS(uses_pointers(a->form)
                       ? SHOAL(geqp3_batched)(test_queue, a->rows, a->columns, BY_POINTERS(*a),
                                              s->jpvt.memory, s->jpvt.ld, s->tau.base, s->tau.stride,
                                              a->count)
                       : SHOAL(geqp3_strided)(test_queue, a->rows, a->columns, BY_STRIDE(*a), s->jpvt.memory,
                                              s->jpvt.ld, s->tau.base, s->tau.stride, a->count));
    download(&s->a), download(&s->tau), download_integers(&s->jpvt);
}

static void expect_right(const factorisations *s, int64_t block) {
    expect_pivoted_qr(s->a.rows, s->a.columns, given_block(&s->a, block), result_block(&s->a, block),
                      integers_of(&s->jpvt, block), result_block(&s->tau, block), block);
}

static void check_hard_matrices(int turn, int m, int n, int64_t batch) {
    factorisations s = begin_blocks(turn, m, n, batch);
    fill_for_elimination(&s.a, false);
    run(&s);
    for (int64_t block = 0; block < batch; block++)
        expect_right(&s, block);
}

TEST(every_size_and_kind) {
    for (int n = 0; n <= 33; n++)
        check_hard_matrices(n, n, n, n <= 8 ? 67 : KIND_COUNT + 1);
}

/* The last two do not fit on chip. */
TEST(oblongs_and_large_blocks) {
    const qr_shape shapes[] = {{3, 0, 3},   {5, 1, 40},   {20, 4, 19},   {65, 10, 17},
                               {300, 7, 5}, {100, 70, 2}, {260, 230, 1}, {20000, 3, 2}};
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        check_hard_matrices(i, shapes[i].m, shapes[i].n, shapes[i].batch);
        check_hard_matrices(i + 1, shapes[i].n, shapes[i].m, shapes[i].batch);
    }
}

TEST(blocks_that_are_not_finite) {
    for (int n = 2; n <= 40; n += 19) {
        factorisations s = begin_blocks(n, n + 1, n, 4);
        spoil_three_blocks(&s.a);
        run(&s);
        expect_right(&s, 0);
        for (int block = 1; block < 4; block++) {
            bool are_finite = true;
            uint64_t taken = 0;
            for (size_t i = 0; i < packed_count(n + 1, n); i++)
                are_finite &= is_finite(result_block(&s.a, block)[i]);
            for (int j = 0; j < n; j++)
                taken |= (uint64_t)1 << (integers_of(&s.jpvt, block)[j] - 1);
            EXPECT(!are_finite && taken == ((uint64_t)1 << n) - 1,
                   "block %d hides its fault, or loses a column", block);
        }
    }
}

TEST(by_hand) {
    factorisations s = begin_blocks(0, 3, 3, 1);
    set_by_rows(&s.a, 0, (const scalar[]){0, 0, 4, 2, 0, 0, 0, 1, 0});
    run(&s);
    expect_by_rows(&s.a, 0, (const scalar[]){4, 0, 0, 0, 2, 0, 0, 0, 1});
    const int *jpvt = s.jpvt.values;
    EXPECT(jpvt[0] == 3 && jpvt[1] == 1 && jpvt[2] == 2, "jpvt is %d %d %d", jpvt[0], jpvt[1], jpvt[2]);
}

TEST(mixed_sizes) {
    enum { LARGEST = 50 };
    begin_case("geqp3_vbatched");
    const sizes *m = draw_sizes(LARGEST, INT32_MAX), *n = draw_sizes(LARGEST, LARGEST);
    mixed *a = upload_mixed(make_mixed(m, n, 1));
    const int64_t count = (int64_t)BATCH * LARGEST;
    int *jpvt = upload_results(count, sizeof *jpvt);
    scalar *tau = upload_results(count, sizeof *tau);
    EXPECT_SUCCESS(SHOAL(geqp3_vbatched)(test_queue, m->each, n->each, m->bound, n->bound, MIXED(a), jpvt,
                                         LARGEST, tau, LARGEST, BATCH));
    jpvt = DOWNLOADED(jpvt, count), tau = DOWNLOADED(tau, count);
    for (int i = 0; i < BATCH; i++, jpvt += LARGEST, tau += LARGEST) {
        expect_pivoted_qr(m->of[i], n->of[i], given(a, i), fetched(a, i), jpvt, tau, i);
        EXPECT(n->of[i] == LARGEST || is_unwritten(jpvt + n->of[i], sizeof *jpvt),
               "block %d has too long a jpvt", i);
    }
}

TEST(bad_arguments) {
    factorisations s = begin_blocks(STRIDED_TIGHT, 2, 3, 2);
    upload(&s.a), upload(&s.tau);
    EXPECT_REFUSED(SHOAL(geqp3_strided)(test_queue, 2, 3, BY_STRIDE(s.a), NULL, 3, s.tau.base, 2, 2), "jpvt");
    EXPECT_REFUSED(SHOAL(geqp3_strided)(test_queue, 2, 3, BY_STRIDE(s.a), s.jpvt.memory, 2, s.tau.base, 2, 2),
                   "ldjpvt");
}
