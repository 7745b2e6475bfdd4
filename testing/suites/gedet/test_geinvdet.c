#include "support/rank_calls.h"

typedef struct {
    operand a, x;
    bool is_in_place, has_det, has_info;
    scalar *det;
    int *info;
} inversions;

static inversions begin_inversions(int turn, int n, int64_t batch, bool is_in_place) {
    begin_case("geinvdet of %d x %d, layout %d, %s", n, n, some_layout(turn),
               is_in_place ? "in place" : "apart");
    const inversions s = {matrices(some_layout(turn), n, n, batch),
                          matrices(some_layout(turn + 2), n, n, batch),
                          is_in_place,
                          true,
                          true,
                          NULL,
                          NULL};
    fill_random(&s.a), fill_random(&s.x);
    return s;
}

static void run(inversions *s) {
    const int64_t batch = s->a.count;
    scalar *det = upload_results(batch, sizeof *det);
    int *info = upload_results(batch, sizeof *info);
    upload(&s->a);
    if (s->is_in_place)
        s->x = s->a;
    else
        upload(&s->x);
    scalar *given_det = s->has_det ? det : NULL;
    int *given_info = s->has_info ? info : NULL;
    EXPECT_SUCCESS(uses_pointers(s->a.form)
                       ? (SHOAL(geinvdet_batched))(test_queue, s->a.rows, BY_POINTERS(s->a),
                                                   BY_POINTERS(s->x), given_det, given_info, batch)
                       : SHOAL(geinvdet_strided)(test_queue, s->a.rows, BY_STRIDE(s->a), BY_STRIDE(s->x),
                                                 given_det, given_info, batch));
    download(&s->x);
    if (!s->is_in_place)
        expect_unchanged(&s->a);
    s->det = DOWNLOADED(det, batch), s->info = DOWNLOADED(info, batch);
}

static void expect_result(const inversions *s, int64_t block, int info) {
    const scalar *a = given_block(&s->a, block);
    if (s->has_info)
        expect_info(s->info[block], info, block);
    if (s->has_det)
        EXPECT_RATIO(det_ratio(s->a.rows, a, s->det[block]), LAPACK_THRESHOLD, block);
    expect_inverse(s->a.rows, a, given_block(&s->x, block), result_block(&s->x, block),
                   told_info(info, s->has_info), block);
}

TEST(every_kernel_and_kind) {
    const int orders[] = {0, 1, 2, 2, 3, 3, 4, 4, 5, 8, 13, 20, 21, 33};
    for (int i = 0; i < COUNT_OF(orders); i++) {
        const int n = orders[i];
        inversions s = begin_inversions(i + i / 4, n, n <= 4 ? 165 : KIND_COUNT + 1, i % 2);
        const matrix_kind *kinds = fill_for_elimination(&s.a, true);
        run(&s);
        for (int64_t block = 0; block < s.a.count; block++) {
            expect_fitting_info(n, given_block(&s.a, block), kinds[block], s.info[block], block);
            expect_result(&s, block, s.info[block]);
        }
    }
}

TEST(a_singular_block_with_each_output_null) {
    const int orders[] = {3, 4, 12};
    for (int turn = 0; turn < 4 * COUNT_OF(orders); turn++) {
        inversions s = begin_inversions(turn + turn / 4, orders[turn / 4], 3, turn % 3 == 0);
        s.has_det = turn & 1, s.has_info = turn & 2;
        const int info = make_singular(&s.a, 1, LATE);
        run(&s);
        for (int block = 0; block < 3; block++)
            expect_result(&s, block, block == 1 ? info : 0);
    }
}

TEST(blocks_that_are_not_finite) {
    for (int n = 2; n <= 6; n++) {
        inversions s = begin_inversions(n, n, 4, n % 2);
        spoil_three_blocks(&s.a);
        run(&s);
        expect_result(&s, 0, 0);
        for (int block = 1; block < 4; block++)
            EXPECT(s.info[block] > 0 && isnan(creal(s.det[block])), "block %d has info %d and det %g", block,
                   s.info[block], creal(s.det[block]));
    }
}

TEST(by_hand) {
    inversions s = begin_inversions(0, 2, 3, true);
    set_by_rows(&s.a, 0, (const scalar[]){0, 2, -4, 0});
    set_by_rows(&s.a, 1, (const scalar[]){1, -1.5F, -1.5F, 1e30F});
    set_by_rows(&s.a, 2, (const scalar[]){0.1F, 0.1F, 0.3F, 0.3F});
    run(&s);
    expect_by_rows(&s.x, 0, (const scalar[]){0, -0.25F, 0.5F, 0});
    EXPECT(s.det[0] == 8, "det is %g", creal(s.det[0]));
    expect_result(&s, 1, 0);
    EXPECT(s.info[2] > 0 && s.det[2] == 0, "equal columns give info %d and det %g", s.info[2],
           creal(s.det[2]));
}

TEST(mixed_sizes) {
    begin_case("geinvdet_vbatched");
    const sizes *n = draw_sizes(40, 50);
    mixed *a = make_mixed(n, n, 1), *x = upload_mixed(make_mixed(n, n, 1));
    for (int i = 0; i < BATCH; i += 5)
        generate_matrix(KIND_LAST_COLUMN_ZERO, n->of[i], n->of[i], a->blocks[i].given);
    upload_mixed(a);
    spoil(n->each, BATCH - 1, -1);
    scalar *det = upload_results(BATCH, sizeof *det);
    int *info = upload_results(BATCH, sizeof *info);
    EXPECT_SUCCESS(
        (SHOAL(geinvdet_vbatched))(test_queue, n->each, n->bound, MIXED(a), MIXED(x), det, info, BATCH));
    det = DOWNLOADED(det, BATCH), info = DOWNLOADED(info, BATCH);
    for (int i = 0; i < BATCH - 1; i++) {
        expect_info(info[i], i % 5 ? 0 : n->of[i], i);
        expect_inverse(n->of[i], given(a, i), given(x, i), fetched(x, i), info[i], i);
        EXPECT_RATIO(det_ratio(n->of[i], given(a, i), det[i]), LAPACK_THRESHOLD, i);
    }
    expect_info(info[BATCH - 1], -2, BATCH - 1);
    EXPECT(is_unwritten(det + BATCH - 1, sizeof *det), "the bad block has a determinant");
}
