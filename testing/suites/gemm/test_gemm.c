#include "support/trial.h"

#include <stdlib.h>

static const shoal_trans N = SHOAL_NO_TRANS, T = SHOAL_TRANS;
static const shoal_trans options[] = {SHOAL_NO_TRANS, SHOAL_TRANS, SHOAL_CONJ_TRANS};

static trial begin_products(layout form, shoal_trans transa, shoal_trans transb, int m, int n, int k,
                            scalar alpha, scalar beta, int64_t batch) {
    const routine_call is = {
        .trans = transa, .transb = transb, .m = m, .n = n, .k = k, .alpha = alpha, .beta = beta};
    return begin_trial(&ROUTINE(gemm), is, form, batch);
}

TEST(every_size_and_layout) {
    for (int n = 0; n <= 33; n++)
        for (layout form = 0; form < LAYOUT_COUNT; form++)
            run_and_check(begin_products(form, N, N, n, n, n, make_scalar(1.5, -1),
                                         form % 2 ? make_scalar(-0.5, 2) : 0, ragged_batch(n)));
}

TEST(every_size_transposed) {
    for (int n = 1; n <= 33; n++)
        for (int pair = 1; pair < 4; pair++)
            run_and_check(
                begin_products(some_layout(n + pair), pair & 1 ? T : N, pair & 2 ? T : N, n, n, n, -1, 1, 5));
}

TEST(rectangles) {
    random_source shapes = {1};
    for (int round = 0; round < 300; round++) {
        const int limit = round % 3 == 0 ? 7 : round % 3 == 1 ? 18 : 40;
        const int m = random_below(&shapes, limit), n = random_below(&shapes, limit),
                  k = random_below(&shapes, limit);
        const shoal_trans transa = options[random_below(&shapes, 3)],
                          transb = options[random_below(&shapes, 3)];
        run_and_check(begin_products(some_layout(round), transa, transb, m, n, k, 0.75F,
                                     (scalar)random_below(&shapes, 3), 1 + random_below(&shapes, 9)));
    }
}

static void check_shape(const int *shape, int counter, int64_t batch) {
    run_and_check(begin_products(some_layout(counter), options[counter % 3], options[counter / 3 % 3],
                                 shape[0], shape[1], shape[2], make_scalar(2, 1), (real)(counter % 5 % 3),
                                 batch));
}

TEST(large_blocks) {
    const int shapes[][3] = {{40, 39, 38}, {48, 48, 48},  {64, 64, 64}, {65, 63, 66}, {129, 70, 35},
                             {56, 9, 9},   {9, 56, 20},   {1, 1, 300},  {300, 1, 2},  {2, 200, 3},
                             {96, 95, 50}, {62, 250, 64}, {32, 32, 80}, {4100, 2, 5}};
    for (int i = 0; i < 4 * COUNT_OF(shapes); i++)
        check_shape(shapes[i / 4], i, 2);
}

/* A GPU shares such sums among warps, and where they are few among CTAs. */
TEST(long_sums) {
    const int shapes[][4] = {
        {16, 16, 256, 7}, {5, 11, 301, 30}, {8, 8, 5003, 1}, {1, 3, 1100, 2}, {33, 18, 1030, 1}};
    for (int i = 0; i < 9 * COUNT_OF(shapes); i++)
        check_shape(shapes[i / 9], i, shapes[i / 9][3]);
}

/* Real doubles have a tile for each of these, in a batch that fills the card. */
TEST(thin_and_odd_tiles) {
    const int shapes[][4] = {{75, 78, 41},  {60, 13, 95},  {14, 61, 70}, {58, 29, 60},
                             {110, 54, 41}, {125, 61, 53}, {29, 26, 158}};
    for (int i = 0; i < (runs_all_cases() ? 9 : 4) * COUNT_OF(shapes); i++) {
        const int *shape = shapes[i % COUNT_OF(shapes)];
        check_shape(shape, i / COUNT_OF(shapes), (int64_t)(shape[2] < 128 ? 6 : 2) * multiprocessors());
    }
}

/* These tiles have a loop for each pair of transposes. Every other padded block is aligned. */
TEST(ragged_tiles_with_every_transpose) {
    for (int i = 0; i < 16; i++) {
        const layout form = i & 4 ? STRIDED_PADDED : POINTERS_TIGHT;
        run_and_check(begin_products(form, i & 1 ? T : N, i & 2 ? SHOAL_CONJ_TRANS : N, i & 4 ? 61 : 62,
                                     i & 8 ? 122 : 58, i & 4 ? 53 : 70, make_scalar(2, 1), (real)(i % 3), 2));
    }
}

/* A GPU keeps a CTA on each multiprocessor for real products that fill its rounds of 128 x 128 tiles. These
 * are two whole rounds, and three with a last one of half tiles. */
TEST(rounds_of_the_largest_tiles) {
    const int ctas = multiprocessors();
    for (int i = 0; i < (IS_COMPLEX ? 1 : 8); i++) {
        const bool is_cut = i & 4;
        run_and_check(begin_products(is_cut ? some_layout(i) : some_layout(i + 2), i & 1 ? T : N,
                                     i & 2 ? T : N, is_cut ? 125 : 256, is_cut ? 122 : 128,
                                     (i % 3 ? 256 : 160) + 3 * is_cut, make_scalar(2, 1), (real)(i % 3),
                                     is_cut ? 3 * ctas + ctas / 2 : ctas));
    }
}

/* The least even size that a card with FP64 tensor cores gives to cuBLAS. That is too slow for the SIMT
 * runner in single precision, and so needs SHOAL_TEST_ALL_CASES. */
static int size_for_cublas(void) {
    if (sizeof(real) == sizeof(float) && getenv("SHOAL_TEST_ALL_CASES"))
        return IS_COMPLEX ? 258 : 770;
    return 130;
}

/* A GPU gives these to cuBLAS, apart from complex blocks that lack its alignment. */
TEST(very_large_blocks) {
    const int size = size_for_cublas();
    for (int i = 0; i < 8; i++)
        check_shape((const int[]){size, size + 14, size + 2}, i, 2);
}

TEST(some_blocks_misaligned) {
    enum { BATCH = 3 };
    const int size = size_for_cublas();
    trial p = begin_products(POINTERS_TIGHT, N, N, size, size, size, 1, 1, BATCH);
    operand odd = matrices(POINTERS_PADDED, size, size, 1);
    odd.ld = size, odd.given = given_block(&p.b, 1);
    upload(&p.a), upload(&p.b), upload(&p.c), upload(&odd);
    EXPECT_SUCCESS(shoal_copy(test_queue, p.b.pointers + 1, &odd.base, sizeof(void *)));
    EXPECT_SUCCESS(SHOAL(gemm_batched)(test_queue, N, N, size, size, size, 1, p.a.pointers, size,
                                       p.b.pointers, size, 1, p.c.pointers, size, BATCH));
    download(&p.c);
    for (int block = 0; block < BATCH; block++)
        expect_right(&p, block);
}

TEST(zero_factors_skip_their_operands) {
    const int sizes[] = {1, 4, 7, 16, 27, 40};
    for (int i = 0; i < COUNT_OF(sizes); i++)
        for (int beta = 0; beta <= 2; beta++) {
            const int n = sizes[i];
            run_and_check(begin_products(some_layout(i + beta), N, N, n, n, n, 0, (scalar)beta, 3));
            run_and_check(begin_products(some_layout(i + beta), N, T, n, n, 0, 1, (scalar)beta, 3));
        }
}

TEST(no_terms_still_scales_c) {
    begin_case("k = 0, alpha = NaN, beta = 2");
    operand c = matrices(POINTERS_PADDED, 2, 2, 1);
    set_by_rows(&c, 0, (const scalar[]){1, 2, 3, 4});
    upload(&c);
    EXPECT_SUCCESS(
        SHOAL(gemm_batched)(test_queue, N, N, 2, 2, 0, NAN, NULL, 2, NULL, 1, 2, c.pointers, c.ld, 1));
    download(&c);
    expect_by_rows(&c, 0, (const scalar[]){2, 4, 6, 8});
}

TEST(transposed_rectangle_by_hand) {
    trial p = begin_products(STRIDED_TIGHT, T, N, 3, 1, 2, 1, 0, 1);
    set_by_rows(&p.a, 0, (const scalar[]){1, 2, 3, 4, 5, 6});
    fill_with(&p.b, 1);
    run_trial(&p);
    expect_by_rows(&p.c, 0, (const scalar[]){5, 7, 9});
}

TEST(identity_at_odd_addresses) {
    trial p = begin_products(STRIDED_PADDED, N, N, 4, 4, 4, 1, 0, 9);
    p.a = matrices(STRIDED_PADDED, 4, 4, 1);
    set_by_rows(&p.a, 0, (const scalar[]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1});
    p.b.ld = p.c.ld = 4;
    p.b.stride = p.c.stride = 17;
    run_trial(&p);
    EXPECT(relative_difference(packed_count(16, 9), p.c.result, p.b.given) == 0, "C is not B");
}

static void check_shared(layout form, const int *shape, int counter, int64_t batch) {
    trial p = begin_products(form, options[counter % 3], options[counter / 3 % 3], shape[0], shape[1],
                             shape[2], make_scalar(-1, 2), (real)(counter % 4 > 1), batch);
    for (int side = 0; side < 2; side++) {
        operand *shared = side ? &p.b : &p.a;
        if (counter % 2 == side || counter % 7 == 0) {
            *shared = matrices(form, shared->rows, shared->columns, 1);
            fill_random(shared);
        }
    }
    run_and_check(p);
}

TEST(shared_inputs) {
    for (int n = 1; n <= 66; n++)
        check_shared(n % 5 ? (n % 3 ? STRIDED_PADDED : STRIDED_TIGHT) : POINTERS_PADDED,
                     (const int[]){n, 1 + n * 7 % 40, n}, n, 5);
    const int shapes[][3] = {{56, 9, 56}, {21, 9, 56}, {56, 9, 21},  {35, 9, 35}, {11, 3, 20},
                             {24, 3, 35}, {43, 3, 56}, {128, 1, 64}, {129, 2, 7}, {50, 21, 70}};
    for (int i = 0; i < 4 * COUNT_OF(shapes); i++)
        check_shared(i % 3 ? STRIDED_TIGHT : STRIDED_PADDED, shapes[i / 4], i, 7);
    check_shared(STRIDED_TIGHT, (const int[]){11, 3, 20}, 2, 3001);
}

TEST(a_bad_block_affects_only_itself) {
    for (int n = 1; n <= 42; n++) {
        trial p = begin_products(n % 2 ? POINTERS_TIGHT : STRIDED_TIGHT, N, N, n, n, n, 1, 0, 3);
        for (size_t i = 0; i < packed_count(n, n); i++)
            given_block(&p.a, 1)[i] = INFINITY, given_block(&p.b, 1)[i] = NAN;
        p.a.count = n % 4 ? p.a.count : 1;
        run_trial(&p);
        expect_right(&p, 0);
        expect_right(&p, 2);
        EXPECT(!is_finite(result_block(&p.c, 1)[0]), "NaN was lost");
    }
}
