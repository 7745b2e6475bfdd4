#include "support/rank_calls.h"

typedef struct {
    scalar *det, *sign;
    real *logabs;
} determinants;

enum { DET = 1, SIGN = 2, LOGABS = 4, ALL_OUTPUTS = 7 };

/* A size for each kind of kernel. */
static const int regimes[] = {2, 3, 4, 7, 16, 27, 41};

static determinants upload_outputs(int64_t count) {
    return (determinants){upload_results(count, sizeof(scalar)), upload_results(count, sizeof(scalar)),
                          upload_results(count, sizeof(real))};
}

static determinants download_outputs(determinants out, int64_t count) {
    return (determinants){DOWNLOADED(out.det, count), DOWNLOADED(out.sign, count),
                          DOWNLOADED(out.logabs, count)};
}

static operand begin_blocks(int turn, int n, int64_t batch) {
    begin_case("gedet of %d x %d, layout %d", n, n, some_layout(turn));
    const operand a = matrices(some_layout(turn), n, n, batch);
    fill_random(&a);
    return a;
}

static determinants run(operand *a, int wanted) {
    const determinants out = upload_outputs(a->count);
    scalar *det = wanted & DET ? out.det : NULL, *sign = wanted & SIGN ? out.sign : NULL;
    real *logabs = wanted & LOGABS ? out.logabs : NULL;
    upload(a);
    EXPECT_SUCCESS(
        uses_pointers(a->form)
            ? (SHOAL(gedet_batched))(test_queue, a->rows, BY_POINTERS(*a), det, sign, logabs, a->count)
            : SHOAL(gedet_strided)(test_queue, a->rows, BY_STRIDE(*a), det, sign, logabs, a->count));
    expect_unchanged(a);
    return download_outputs(out, a->count);
}

static void expect_right(int n, const scalar *a, determinants out, int64_t block) {
    EXPECT_RATIO(det_ratio(n, a, out.det[block]), LAPACK_THRESHOLD, block);
    EXPECT_RATIO(log_det_ratio(n, a, out.sign[block], out.logabs[block]), LAPACK_THRESHOLD, block);
}

static void run_and_check(operand *a) {
    const determinants out = run(a, ALL_OUTPUTS);
    for (int64_t block = 0; block < a->count; block++)
        expect_right(a->rows, given_block(a, block), out, block);
}

static void expect_singular(determinants out, int block) {
    EXPECT(out.det[block] == 0 && out.sign[block] == 0 && out.logabs[block] == -INFINITY,
           "block %d has det %g", block, creal(out.det[block]));
}

TEST(every_size_and_kind) {
    for (int n = 0; n <= 33; n++) {
        operand a = begin_blocks(n, n, n <= 4 ? 133 : n <= 9 || n % 8 == 1 ? KIND_COUNT + 1 : 3);
        fill_for_elimination(&a, false);
        run_and_check(&a);
    }
}

TEST(large_blocks_in_rounds) {
    operand a = begin_blocks(0, 100, 9);
    run_and_check(&a);
}

/* One precision is enough for the SIMT runner. */
TEST(a_doubted_block_that_does_not_fit_on_chip) {
    if (!takes_costly_case(3))
        skip();
    operand a = begin_blocks(3, IS_SINGLE ? 242 : IS_COMPLEX ? 121 : 171, 1);
    scale_block(&a, 0, HUGE_SCALE);
    run_and_check(&a);
}

TEST(scales_anywhere_in_the_range) {
    for (int i = 0; i < COUNT_OF(regimes); i++) {
        const int n = regimes[i], octaves = REAL_LIMIT(MAX_EXP) - 8;
        operand a = begin_blocks(i, n, 5);
        scale_randomly(true, octaves, n, n, given_block(&a, 0));
        scale_randomly(false, octaves, n, n, given_block(&a, 1));
        scale_randomly(true, octaves * 2 / 3, n, n, given_block(&a, 2));
        scale_block(&a, 3, HUGE_SCALE), scale_block(&a, 4, TINY_SCALE);
        run_and_check(&a);
    }
}

/* Partial pivoting doubles the last two columns at each step, which drowns their difference. */
TEST(growth) {
    for (int n = 30; n <= 70; n += 40) {
        operand a = begin_blocks(n, n, 1);
        for (int j = 0; j < n - 2; j++)
            for (int i = 0; i < n; i++)
                a.given[packed_index(n, i, j)] = (real)(i == j ? 1 : i > j ? -1 : 0);
        run_and_check(&a);
    }
}

TEST(singular_blocks) {
    for (int i = 0; i < COUNT_OF(regimes); i++) {
        const int n = regimes[i];
        operand a = begin_blocks(i + 1, n, 4);
        make_singular(&a, 1, LATE), scale_block(&a, 2, 0);
        for (int j = 0; j < n; j++)
            given_block(&a, 3)[packed_index(n, n - 1, j)] = 3 * given_block(&a, 3)[packed_index(n, 0, j)];
        const determinants out = run(&a, ALL_OUTPUTS);
        expect_right(n, a.given, out, 0);
        for (int block = 1; block < 4; block++)
            expect_singular(out, block);
    }
}

TEST(blocks_that_are_not_finite) {
    for (int i = 0; i < COUNT_OF(regimes); i++) {
        operand a = begin_blocks(i + 2, regimes[i], 4);
        spoil_three_blocks(&a);
        const determinants out = run(&a, ALL_OUTPUTS);
        expect_right(a.rows, a.given, out, 0);
        for (int block = 1; block < 4; block++)
            EXPECT(isnan(creal(out.det[block])) && isnan(creal(out.sign[block])) && isnan(out.logabs[block]),
                   "block %d has det %g", block, creal(out.det[block]));
    }
}

TEST(any_output_may_be_null) {
    for (int wanted = 0; wanted < ALL_OUTPUTS; wanted++) {
        operand a = begin_blocks(wanted, regimes[wanted], 1);
        const determinants all = run(&a, ALL_OUTPUTS), some = run(&a, wanted);
        EXPECT(wanted & DET ? *some.det == *all.det : is_unwritten(some.det, sizeof(scalar)), "det differs");
        EXPECT(wanted & SIGN ? *some.sign == *all.sign : is_unwritten(some.sign, sizeof(scalar)),
               "sign differs");
        EXPECT(wanted & LOGABS ? *some.logabs == *all.logabs : is_unwritten(some.logabs, sizeof(real)),
               "logabs differs");
    }
}

TEST(by_hand) {
    operand a = begin_blocks(0, 3, 3);
    set_by_rows(&a, 0, (const scalar[]){8193, 8192, 8192, 8192, 8193, 8192, 8192, 8192, 8193});
    set_by_rows(&a, 1, (const scalar[]){0, 2, 0, 1, 0, 0, 0, 0, 4});
    set_by_rows(&a, 2, (const scalar[]){1, 2, 3, 4, 5, 6, 7, 8, 9});
    const determinants out = run(&a, ALL_OUTPUTS);
    EXPECT(relative_difference(1, out.det, &(const scalar){24577}) < 1e-3,
           "where a closed form cancels, det is %g", creal(out.det[0]));
    EXPECT(out.det[1] == -8 && out.sign[1] == -1, "a scaled interchange has det %g", creal(out.det[1]));
    expect_singular(out, 2);
}

TEST(a_determinant_out_of_range) {
    operand a = begin_blocks(1, 40, 1);
    fill_with(&a, 0);
    for (int i = 0; i < 40; i++)
        a.given[packed_index(40, i, i)] = (real)1e-10;
    const determinants out = run(&a, ALL_OUTPUTS);
    EXPECT(*out.det == 0 && *out.sign == 1 && fabs(*out.logabs + 921.034) < 1e-3, "logabs is %g",
           (double)*out.logabs);
}

TEST(mixed_sizes) {
    const int largest[] = {0, 3, 70}, bounds[] = {0, 3, INT32_MAX};
    for (int turn = 0; turn < COUNT_OF(largest); turn++) {
        begin_case("gedet_vbatched up to %d", largest[turn]);
        const sizes *n = draw_sizes(largest[turn], bounds[turn]);
        mixed *a = make_mixed(n, n, 1);
        for (int i = 0; i < BATCH; i++)
            generate_matrix((matrix_kind)(i % KIND_COUNT), n->of[i], n->of[i], a->blocks[i].given);
        upload_mixed(a);
        spoil(n->each, BATCH - 1, -1);
        determinants out = upload_outputs(BATCH);
        EXPECT_SUCCESS((SHOAL(gedet_vbatched))(test_queue, n->each, n->bound, MIXED(a), out.det, out.sign,
                                               out.logabs, BATCH));
        EXPECT_REFUSED(shoal_queue_sync(test_queue), "44");
        out = download_outputs(out, BATCH);
        for (int i = 0; i < BATCH - 1; i++)
            expect_right(n->of[i], given(a, i), out, i);
        EXPECT(is_unwritten(out.det + BATCH - 1, sizeof(scalar)), "the bad block has a determinant");
    }
}

TEST(bad_arguments) {
    operand a = begin_blocks(STRIDED_TIGHT, 2, 2);
    upload(&a);
    scalar *det = upload_results(2, sizeof *det);
    EXPECT_REFUSED(SHOAL(gedet_strided)(test_queue, 3, BY_STRIDE(a), det, NULL, NULL, 2), "lda");
    EXPECT_REFUSED(SHOAL(gedet_strided)(test_queue, 2, BY_STRIDE(a), det, det, NULL, 2), "overlaps");
    EXPECT_REFUSED(SHOAL(gedet_strided)(test_queue, 2, BY_STRIDE(a), a.base, NULL, NULL, 2), "overlaps");
}
