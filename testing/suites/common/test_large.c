/* Blocks too large for the SIMT runner and the sanitizers. They are for a GPU. The largest are checked by
 * their effect on one vector, which costs the host far less than a product of the factors. */
#include "reference/oracle.h"
#include "reference/ratios.h"
#include "support/gtsv_checks.h"
#include "support/qr_checks.h"
#include "support/size_sweep.h"

#include <math.h>
#include <string.h>

enum { PROMISED_SIZE = 4096 };

static operand random_blocks(int m, int n, int64_t batch) {
    operand blocks = matrices(POINTERS_PADDED, m, n, batch);
    fill_random(&blocks);
    upload(&blocks);
    return blocks;
}

typedef struct {
    operand a;
    integers pivots, info;
} factors;

static factors begin_factors(const char *routine, int m, int n, int64_t batch) {
    begin_case("%s %dx%d", routine, m, n);
    return (factors){random_blocks(m, n, batch), upload_integers(STRIDED_PADDED, m < n ? m : n, batch, NULL),
                     upload_integers(STRIDED_TIGHT, 1, batch, NULL)};
}

static void download_factors(factors *f) {
    download(&f->a);
    download_integers(&f->pivots);
    download_integers(&f->info);
    for (int64_t block = 0; block < f->a.count; block++)
        expect_info(f->info.values[block], 0, block);
}

static factors factor(int m, int n, int64_t batch) {
    factors f = begin_factors("getrf", m, n, batch);
    EXPECT_SUCCESS(SHOAL(getrf_batched)(test_queue, m, n, f.a.pointers, f.a.ld, f.pivots.memory, f.pivots.ld,
                                        f.info.memory, batch));
    download_factors(&f);
    return f;
}

static void expect_factored(const factors *f, int64_t block) {
    expect_factors(f->a.rows, f->a.columns, given_block(&f->a, block), result_block(&f->a, block),
                   integers_of(&f->pivots, block), 0, block);
}

TEST(getrf_of_large_and_tall_blocks) {
    const int shapes[][3] = {{1024, 1024, 2}, {1500, 1500, 1}, {9000, 40, 1}};
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        const factors f = factor(shapes[i][0], shapes[i][1], shapes[i][2]);
        for (int64_t block = 0; block < f.a.count; block++)
            expect_factored(&f, block);
    }
}

TEST(gesv_of_large_blocks) {
    enum { NRHS = 3 };
    const int sizes[] = {1024, 1500};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        const int n = sizes[i];
        factors f = begin_factors("gesv", n, n, 2);
        operand b = random_blocks(n, NRHS, 2);
        EXPECT_SUCCESS(SHOAL(gesv_batched)(test_queue, n, NRHS, f.a.pointers, f.a.ld, f.pivots.memory,
                                           f.pivots.ld, b.pointers, b.ld, f.info.memory, 2));
        download_factors(&f);
        download(&b);
        for (int block = 0; block < 2; block++)
            expect_solution(n, NRHS, given_block(&f.a, block), given_block(&b, block),
                            result_block(&b, block), 0, block);
    }
}

TEST(geinv_of_large_blocks) {
    enum { N = 300, BATCH = 3 };
    begin_case("geinv");
    operand a = random_blocks(N, N, BATCH);
    EXPECT_SUCCESS(SHOAL(geinv_batched)(test_queue, N, a.pointers, a.ld, a.pointers, a.ld, NULL, BATCH));
    download(&a);
    for (int block = 0; block < BATCH; block++)
        expect_inverse(N, given_block(&a, block), given_block(&a, block), result_block(&a, block), 0, block);
}

TEST(forming_and_applying_a_large_q) {
    enum { M = 1030, N = 1024, K = 1000, OTHER_SIDE = 200, BATCH = 2 };
    begin_case("orgqr and ormqr");
    operand a = matrices(POINTERS_PADDED, M, N, BATCH), tau = vectors(STRIDED_PADDED, K, 1, BATCH);
    fill_random(&a);
    turn_into_reflectors(&a, &tau);
    upload(&a), upload(&tau);
    for (shoal_side side = SHOAL_LEFT; side <= SHOAL_RIGHT; side++) {
        const shoal_trans trans = side == SHOAL_LEFT ? SHOAL_TRANS : SHOAL_NO_TRANS;
        operand c =
            side == SHOAL_LEFT ? random_blocks(M, OTHER_SIDE, BATCH) : random_blocks(OTHER_SIDE, M, BATCH);
        EXPECT_SUCCESS(SHOAL_ORMQR(batched)(test_queue, side, trans, c.rows, c.columns, K, a.pointers, a.ld,
                                            tau.base, tau.stride, c.pointers, c.ld, BATCH));
        download(&c);
        for (int block = 0; block < BATCH; block++)
            EXPECT_RATIO(apply_q_ratio(side, trans, c.rows, c.columns, K, given_block(&a, block),
                                       given_block(&tau, block), given_block(&c, block),
                                       result_block(&c, block)),
                         LAPACK_THRESHOLD, block);
    }
    EXPECT_SUCCESS(SHOAL_ORGQR(batched)(test_queue, M, N, K, a.pointers, a.ld, tau.base, tau.stride, BATCH));
    download(&a);
    for (int block = 0; block < BATCH; block++)
        EXPECT_RATIO(
            form_q_ratio(M, N, K, given_block(&a, block), given_block(&tau, block), result_block(&a, block)),
            LAPACK_THRESHOLD, block);
}

TEST(gels_of_large_blocks) {
    enum { LONG_SIDE = 1030, SHORT_SIDE = 1000, NRHS = 3 };
    for (int turn = 0; turn < 4; turn++) {
        const int m = turn % 2 ? SHORT_SIDE : LONG_SIDE, n = LONG_SIDE + SHORT_SIDE - m,
                  batch = turn == 0 ? 2 : 1;
        const shoal_trans trans = turn < 2 ? SHOAL_NO_TRANS : SHOAL_TRANS;
        begin_case("gels %dx%d, trans %d", m, n, trans);
        operand a = random_blocks(m, n, batch), b = random_blocks(LONG_SIDE, NRHS, batch);
        EXPECT_SUCCESS(SHOAL(gels_batched)(test_queue, trans, m, n, NRHS, a.pointers, a.ld, b.pointers, b.ld,
                                           NULL, batch));
        download(&a), download(&b);
        for (int block = 0; block < batch; block++)
            expect_info(expect_gels(trans, &a, &b, block, NULL, block), 0, block);
    }
}

/* Returns U x for the upper triangle of a square block's result. */
static scalar *times_upper_triangle(const operand *a, const scalar *x) {
    scalar *y = case_memory((size_t)a->rows, sizeof *y);
    for (int j = 0; j < a->rows; j++)
        for (int i = 0; i <= j; i++)
            y[i] += a->result[packed_index(a->rows, i, j)] * x[j];
    return y;
}

/* `y` is the product of the factors and x. Like LAPACK's ratios for a factorisation, this allows n roundings.
 */
static void expect_product(const operand *a, const scalar *x, const scalar *y) {
    const int n = a->rows;
    scalar *expected = case_memory((size_t)n, sizeof *expected);
    oracle_gemm(SHOAL_NO_TRANS, SHOAL_NO_TRANS, n, 1, n, 1, a->given, x, 0, expected);
    EXPECT_RATIO(relative_difference((size_t)n, y, expected) / ROUNDOFF / n, LAPACK_THRESHOLD, 0);
}

TEST(getrf_at_the_promised_size) {
    const int n = PROMISED_SIZE;
    const factors f = factor(n, n, 1);
    const scalar *x = random_blocks(n, 1, 1).given;
    scalar *y = times_upper_triangle(&f.a, x);
    for (int j = n - 1; j >= 0; j--)
        for (int i = j + 1; i < n; i++)
            y[i] += f.a.result[packed_index(n, i, j)] * y[j];
    for (int k = n - 1; k >= 0; k--) {
        const int row = f.pivots.values[k] - 1;
        EXPECT(row >= k && row < n, "the pivot of step %d is out of range", k + 1);
        const scalar displaced = y[k];
        y[k] = y[row], y[row] = displaced;
    }
    expect_product(&f.a, x, y);
}

TEST(geqrf_at_the_promised_size) {
    const int n = PROMISED_SIZE;
    begin_case("geqrf");
    operand a = random_blocks(n, n, 1), tau = random_blocks(n, 1, 1);
    EXPECT_SUCCESS(SHOAL(geqrf_batched)(test_queue, n, n, a.pointers, a.ld, tau.base, n, 1));
    download(&a), download(&tau);
    const scalar *x = random_blocks(n, 1, 1).given;
    scalar *y = times_upper_triangle(&a, x);
    for (int k = n - 1; k >= 0; k--) {
        const scalar *reflector = a.result + packed_index(n, 0, k);
        scalar projection = y[k];
        for (int i = k + 1; i < n; i++)
            projection += reflector[i] * y[i];
        for (int i = k; i < n; i++)
            y[i] -= tau.result[k] * projection * (i == k ? 1 : reflector[i]);
    }
    expect_product(&a, x, y);
}

enum { LONGEST_LINE = 1 << 24 };
static const size_t line_bytes = LONGEST_LINE * sizeof(scalar);

static void solve_longest_line(systems *s, int method) {
    print_message("periodic %d, method %d\n", s->is.is_periodic, method);
    s->is.method = (shoal_gtsv_method)method;
    s->info = upload_integers(STRIDED_TIGHT, 1, 1, NULL);
    EXPECT_SUCCESS(shoal_copy(test_queue, s->x.base, s->x.given, line_bytes));
    EXPECT_SUCCESS(enqueue_gtsv(test_queue, s, s->info.memory));
    EXPECT_SUCCESS(shoal_copy(test_queue, s->x.result, s->x.base, line_bytes));
    download_integers(&s->info);
}

/* AUTO's solution has its residual checked, and stands in for that slow check with the other methods. */
static void check_longest_dominant_line(systems *s, scalar *expected) {
    solve_longest_line(s, SHOAL_GTSV_AUTO);
    expect_solved(s, 0);
    memcpy(expected, s->x.result, line_bytes);
    double largest = 0;
    for (int i = 0; i < LONGEST_LINE; i++)
        largest = fabs(expected[i]) > largest ? fabs(expected[i]) : largest;
    for (int method = SHOAL_GTSV_PIVOT; method < ALL_METHODS; method++) {
        solve_longest_line(s, method);
        expect_info(s->info.values[0], 0, 0);
        for (int i = 0; i < LONGEST_LINE; i++)
            EXPECT(fabs(s->x.result[i] - expected[i]) < LAPACK_THRESHOLD * ROUNDOFF * largest,
                   "row %d differs from AUTO's", i);
    }
}

/* One set of arrays without guards serves every solve, since making them takes far longer than solving. */
TEST(gtsv_of_the_longest_lines) {
    systems s = begin_systems((gtsv_case){.is_periodic = true, .n = LONGEST_LINE}, STRIDED_TIGHT, 1, 1, 1);
    operand *const parts[] = {&s.lower, &s.diagonal, &s.upper, &s.x};
    for (int i = 0; i < COUNT_OF(parts); i++)
        parts[i]->base = case_upload(parts[i]->given, line_bytes);
    s.x.result = case_memory(line_bytes, 1);
    scalar *expected = case_memory(line_bytes, 1);
    for (int is_periodic = 0; is_periodic <= 1; is_periodic++) {
        s.is.is_periodic = is_periodic;
        check_longest_dominant_line(&s, expected);
    }
    fill_random(&s.diagonal);
    EXPECT_SUCCESS(shoal_copy(test_queue, s.diagonal.base, s.diagonal.given, line_bytes));
    for (int turn = 0; turn < 2 * PIVOTING_METHODS; turn++) {
        s.is.is_periodic = turn % 2;
        solve_longest_line(&s, turn / 2);
        expect_solved(&s, 0);
    }
}

static void check_full_device(gtsv_case is) {
    enum { BATCH = 4001 };
    for (int increment = INTERLEAVED; increment <= 1; increment++) {
        const systems s = begin_systems(is, some_layout(is.turn), increment, increment, BATCH);
        for (int block = 0; pivots(is) && block < BATCH; block += 2)
            generate(&s, block, GENERAL);
        solve_and_check(s);
    }
}

/* A GPU may choose other kernels once there are enough systems to fill it. */
TEST(gtsv_on_a_full_device) {
    for_methods(133, 0, STABLE_METHODS, PLAIN_AND_PERIODIC, check_full_device);
}

/* Many CTAs then share out the scratch, and each takes several blocks. */
TEST(spectra_on_a_full_device) {
    const int sizes_and_batches[][2] = {{20, 5003}, {66, 701}, {180, 141}};
    for (int routine = 0; routine < ROUTINE_COUNT; routine++)
        for (int i = 0; i < COUNT_OF(sizes_and_batches) && d_routines[routine]->traits & IS_SPECTRAL; i++) {
            const int n = sizes_and_batches[i][0];
            trial t = begin_turn(d_routines[routine], (routine_call){.m = n, .n = n, .job = SHOAL_VECTORS},
                                 routine + i, sizes_and_batches[i][1]);
            run_as_described(&t);
        }
}

/* Each worker then takes several lines, and many are doubted. */
TEST(bands_and_lines_on_a_full_device) {
    const routine_description *const routines[] = {&ROUTINE(gbsv),  &ROUTINE(gpsv), &ROUTINE(gpsv_periodic),
                                                   &ROUTINE(gttrs), &ROUTINE(btsv), &ROUTINE(btsv_periodic),
                                                   &ROUTINE(bttrs)};
    for (int i = 0; i < 2 * COUNT_OF(routines); i++) {
        routine_call is = {routines[i / 2], .n = i % 2 ? 9 : 21, .nrhs = 1, .kl = 2, .ku = 2, .b = 3};
        is.routine->constrain(&is);
        trial t = begin_turn(is.routine, is, i, i % 2 ? 70001 : 9001);
        run_as_described(&t);
    }
}
