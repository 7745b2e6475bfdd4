/* gbtrf, gbtrs and gbsv. */
#include "routines/bands.h"
#include "support/line_systems.h"
#include "support/trial.h"

/* Each side of where a run of lanes grows, a window ends and a CTA grows. */
static const int widths[][2] = {{0, 0},   {1, 0},   {0, 1},  {1, 1},  {2, 2},   {3, 1},  {1, 3},
                                {4, 0},   {3, 2},   {4, 4},  {5, 4},  {8, 8},   {9, 8},  {0, 17},
                                {16, 16}, {17, 16}, {31, 1}, {32, 0}, {31, 31}, {40, 45}};
static const int lengths[] = {1, 2, 5, 16, 33, 70, 131};

static void for_each_shape(const routine_description *routine, void (*run)(trial *t)) {
    for (int i = 0; i < COUNT_OF(widths) * COUNT_OF(lengths); i++) {
        const int *width = widths[i / COUNT_OF(lengths)], n = lengths[i % COUNT_OF(lengths)];
        if (n * (width[0] + width[1]) > 300 && !takes_costly_case(i))
            continue;
        routine_call is = {routine,
                           .m = i % 3 == 0   ? n
                                : i % 3 == 1 ? n + 3
                                             : longer_side(n - 4, 1),
                           .n = n,
                           .kl = width[0],
                           .ku = width[1],
                           .nrhs = i % 5 == 0 ? 3 : 1,
                           .trans = (shoal_trans)(SHOAL_NO_TRANS + i / 2 % 3),
                           .form = i % 5 == 2 ? VBATCHED : STRIDED};
        if (routine->constrain)
            is.m = is.n;
        begin_case("%s, m %d, n %d, kl %d, ku %d, trans %d", routine->name, is.m, n, is.kl, is.ku, is.trans);
        trial t = make_trial(routine, is, is.form == VBATCHED ? POINTERS_PADDED : some_layout(i),
                             is.kl + is.ku <= 8 ? 11 : 3);
        run(&t);
    }
}

static void fill_and_run(trial *t) {
    t->has_info = t->is.n != 5;
    fill_as_described(t);
    run_as_described(t);
}

TEST(factors_of_every_shape) {
    for_each_shape(&ROUTINE(gbtrf), fill_and_run);
}

TEST(solves_of_every_shape) {
    for_each_shape(&ROUTINE(gbsv), fill_and_run);
}

static void substitute_with_lapacks_factors(trial *t) {
    const routine_call *is = &t->is;
    const size_t entries = packed_count(t->a.rows, t->a.columns);
    scalar *given = case_memory(entries * (size_t)is->batch, sizeof *given);
    for (int block = 0; block < is->batch; block++) {
        const band_system band = band_of(is, given + entries * (size_t)block);
        generate_band(&band, block % 2 ? LINE_CROSSED : IS_SINGLE ? LINE_UNITS : LINE_GENERAL);
        factor_by_lapack(is, memcpy(given_block(&t->a, block), band.ab, entries * sizeof *given),
                         t->given_pivots + packed_count(is->n, block));
    }
    run_trial(t);
    for (int block = 0; block < is->batch; block++) {
        const band_system band = band_of(is, given + entries * (size_t)block);
        EXPECT_RATIO(
            ratios_of_band(is->trans, &band, is->nrhs, given_block(&t->x, block), result_block(&t->x, block))
                .plain,
            LAPACK_THRESHOLD, block);
    }
}

TEST(substitution_of_every_shape) {
    for_each_shape(&ROUTINE(gbtrs), substitute_with_lapacks_factors);
}

/* In the first block all candidates tie. In the others each column has one that is clearly the largest. */
static void compare_pivots(trial *t) {
    const routine_call *is = &t->is;
    for (int block = 0; block < is->batch; block++) {
        const band_system band = band_of(is, given_block(&t->a, block));
        generate_band(&band, LINE_CROSSED);
        FOR_BAND_ENTRIES (&band, i, j)
            *entry_of_band(&band, i, j) = block > 0 ? *entry_of_band(&band, i, j) : (real)(i >= j);
    }
    run_trial(t);
    int *pivots = case_memory((size_t)is->n, sizeof *pivots);
    for (int block = 0; block < is->batch; block++) {
        const int info = factor_by_lapack(
            is, case_copy(given_block(&t->a, block), packed_count(t->a.rows, is->n)), pivots);
        expect_info(t->info.values[block], info, block);
        assert_memory_equal(integers_of(&t->pivots, block), pivots,
                            sizeof *pivots * (size_t)shorter_side(is->m, is->n));
    }
}

TEST(pivots_are_lapacks) {
    for_each_shape(&ROUTINE(gbtrf), compare_pivots);
}

/* gbsv of one matrix, written by rows. */
static trial solved_by_hand(int n, int kl, int ku, const scalar *rows, const scalar *b, bool has_info) {
    trial t = make_trial(&ROUTINE(gbsv), (routine_call){.m = n, .n = n, .kl = kl, .ku = ku, .nrhs = 1},
                         STRIDED_PADDED, 1);
    const band_system band = band_of(&t.is, t.a.given);
    generate_band(&band, LINE_DOMINANT);
    FOR_BAND_ENTRIES (&band, i, j)
        *entry_of_band(&band, i, j) = rows[i * n + j]; /* NOLINT(clang-analyzer-core.uninitialized.Assign) */
    set_by_rows(&t.x, 0, b);
    t.has_info = has_info;
    run_trial(&t);
    return t;
}

static void expect_all(const trial *t, real value) {
    expect_info(t->info.values[0], 0, 0);
    for (int i = 0; i < t->is.n; i++)
        EXPECT(cabs((double complex)t->x.result[i] - value) <= 8 * ROUNDOFF * value, "unknown %d is %g", i,
               (double)t->x.result[i]);
}

TEST(a_band_wider_than_the_matrix) {
    begin_case("[4]");
    const trial t = solved_by_hand(1, 2, 2, (const scalar[]){4}, (const scalar[]){8}, true);
    expect_all(&t, 2);
}

TEST(subnormal_pivots) {
    enum { N = 7 };
    begin_case("(2, 0, 8, 0, 2)");
    const real unit = (real)ldexp(1, IS_SINGLE ? -140 : -1060);
    scalar rows[N][N], b[N] = {0};
    for (int i = 0; i < N * N; i++)
        b[i / N] += rows[i / N][i % N] = (i / N == i % N ? 8 : abs(i / N - i % N) == 2 ? 2 : (real)0) * unit;
    const trial t = solved_by_hand(N, 2, 2, *rows, b, true);
    expect_all(&t, 1);
}

TEST(a_penalty_row) {
    begin_case("[1 -1.5; -1.5 1e30]");
    const trial t = solved_by_hand(2, 1, 1, (const scalar[]){1, (real)-1.5, (real)-1.5, (real)1e30},
                                   (const scalar[]){(real)-0.5, (real)1e30}, true);
    expect_all(&t, 1);
    expect_info(t.pivots.values[0], 2, 0);
}

/* In each pair the heavy row's small entry narrowly wins the pivot, and its large one swamps the light row.
 */
TEST(rows_that_are_a_few_dozen_times_lighter_than_their_neighbours) {
    enum { BATCH = 40 };
    for (int turn = 0; turn < 4; turn++) {
        const int n = turn % 2 ? 70 : 2;
        const real heavy = turn < 2 ? 60 : 15;
        begin_case("n %d, with every other row %g times as heavy", n, (double)heavy);
        trial t = make_trial(&ROUTINE(gbsv), (routine_call){.m = n, .n = n, .kl = 1, .ku = 1, .nrhs = 1},
                             STRIDED_PADDED, BATCH);
        for (int block = 0; block < BATCH; block++) {
            const band_system band = band_of(&t.is, given_block(&t.a, block));
            generate_band(&band, LINE_DOMINANT);
            FOR_BAND_ENTRIES (&band, i, j) {
                const real size = i / 2 != j / 2 ? 0 : i % 2 ? (real)0.97 : j % 2 ? heavy : 1;
                const double angle = IS_COMPLEX ? random_real(&test_random) / 100 : 0;
                *entry_of_band(&band, i, j) = size * make_scalar(1 + random_real(&test_random) / 100, angle);
            }
            for (int i = 0; i < n; i++)
                given_block(&t.x, block)[i] =
                    (i % 2 ? 1 : heavy) * (real)(1 + random_real(&test_random) / 100);
        }
        run_trial(&t);
        for (int block = 0; block < BATCH; block++) {
            const band_system band = band_of(&t.is, given_block(&t.a, block));
            expect_info(t.info.values[block], 0, block);
            EXPECT_RATIO(
                ratios_of_band(SHOAL_NO_TRANS, &band, 1, given_block(&t.x, block), result_block(&t.x, block))
                    .equilibrated,
                LAPACK_THRESHOLD, block);
        }
    }
}

TEST(blocks_that_fail) {
    const scalar b[] = {5, 7, 1};
    for (int turn = 0; turn < 4; turn++) {
        begin_case("singular, turn %d", turn);
        const bool has_info = turn % 2;
        const real s = turn < 2 ? 1 : 0x1p20F; /* which makes the rows uneven */
        const trial exact = solved_by_hand(2, 1, 1, (const scalar[]){1, 2, 2 * s, 4 * s}, b, has_info),
                    rounded = solved_by_hand(
                        3, 2, 2,
                        (const scalar[]){(real)0.1, (real)0.2, (real)0.3, 4, 5, 6, 7 * s, 8 * s, 9 * s}, b,
                        has_info),
                    spoilt = solved_by_hand(2, 1, 1, (const scalar[]){s, 0, 0, INFINITY}, b, has_info);
        if (has_info) {
            expect_info(exact.info.values[0], 2, 0), expect_info(spoilt.info.values[0], 3, 0);
            expect_by_rows(&exact.x, 0, b);
            EXPECT(rounded.info.values[0] >= 3, "info is %d", rounded.info.values[0]);
        }
        EXPECT(isnan((real)spoilt.x.result[1]) &&
                   (has_info || (isnan((real)exact.x.result[1]) && isnan((real)rounded.x.result[1]))),
               "a failure left a number");
    }
}

/* Threads that disagreed on a pivot would wait for each other for ever. The zeros beside the NaN would send
 * some of them past the step. */
TEST(a_nan_among_the_candidates_for_a_pivot) {
    enum { N = 36 };
    const int lower_widths[] = {1, 5, N - 1};
    for (int turn = 0; turn < 4 * COUNT_OF(lower_widths); turn++) {
        const int kl = lower_widths[turn / 4], row = shorter_side(turn % 4, kl);
        begin_case("kl %d, with the NaN in row %d", kl, row);
        scalar rows[N][N] = {{0}}, b[N] = {1};
        for (int i = 1; i < N; i++)
            rows[i][i] = rows[i - 1][i] = 1;
        rows[row][0] = NAN;
        const trial t = solved_by_hand(N, kl, 2, *rows, b, true);
        expect_info(t.info.values[0], N + 1, 0);
        expect_info(t.pivots.values[0], row + 1, 0);
    }
}

/* With the lanes' sweeps, and with a CTA's. */
TEST(a_solution_that_is_not_finite) {
    for (int turn = 0; turn < 4; turn++) {
        begin_case("overflow or NaN, turn %d", turn);
        enum { N = 36 };
        scalar rows[N][N] = {{0}}, b[N] = {turn % 2 ? NAN : IS_SINGLE ? (real)1e38 : (real)1e308};
        for (int i = 0; i < N; i++)
            rows[i][i] = (real)0.25;
        const trial t = solved_by_hand(N, 1, turn < 2 ? 1 : N - 1, *rows, b, true);
        expect_info(t.info.values[0], N + 1, 0);
    }
}

/* Wilkinson's matrix doubles its last column at each step. */
TEST(growth_is_never_silent) {
    for (int n = 4; n <= 64; n += 3) {
        begin_case("Wilkinson's, n %d", n);
        scalar *rows = case_memory(packed_count(n, n), sizeof *rows), *b = case_memory((size_t)n, sizeof *b);
        for (int i = 0; i < n * n; i++)
            rows[i] = i % n == n - 1 || i % n == i / n ? 1
                      : i % n < i / n                  ? -1
                                                       : 0,
            b[i / n] = random_scalar();
        const trial t = solved_by_hand(n, n - 1, n - 1, rows, b, true);
        if (t.info.values[0] != n + 1)
            expect_right(&t, 0);
    }
}

/* The last column grows slowly, so that no entry of U stands out, but their sum does. */
TEST(slow_growth_in_a_wide_band_is_refined_away) {
    for (int n = 56; n <= 160; n += 52) {
        begin_case("n %d", n);
        const double multiplier = pow(2000, 1.0 / (n - 1)) - 1;
        scalar *rows = case_memory(packed_count(n, n), sizeof *rows), *b = case_memory((size_t)n, sizeof *b);
        for (int i = 0; i < n; i++) {
            for (int j = 0; j <= i; j++)
                rows[i * n + j] = (real)(j == i ? 1 : -multiplier * (1 + random_real(&test_random) / 50));
            b[i] = random_scalar() / 1000 + (i == 0 || i == n - 1 ? (real)1.3 : 0);
        }
        rows[n - 1] = 1;
        const trial t = solved_by_hand(n, n - 1, n - 1, rows, b, true);
        expect_info(t.info.values[0], 0, 0);
        expect_right(&t, 0);
    }
}

TEST(pivots_that_gbtrf_cannot_make) {
    for (int turn = 0; turn < 4; turn++) {
        const routine_call is = {
            .m = 9, .n = 9, .kl = 2, .ku = turn < 2 ? 1 : 40, .nrhs = 2, .trans = SHOAL_NO_TRANS};
        trial t = begin_trial(&ROUTINE(gbtrs), is, STRIDED_TIGHT, 3);
        for (int block = 0; block < 3; block++)
            make_band_dominant(&is, given_block(&t.a, block), t.a.rows);
        for (int i = 0; i < 3 * is.n; i++)
            t.given_pivots[i] = i % is.n + 1;
        t.given_pivots[is.n + 3] = turn % 2 ? 3 : 7;
        upload_trial(&t);
        EXPECT_SUCCESS(t.is.routine->enqueue(&t.is));
        EXPECT_REFUSED(shoal_queue_sync(test_queue),
                       turn % 2 ? "block 1 an X of NaN: its pivot 4 is 3, but must be from 4 to 6"
                                : "its pivot 4 is 7");
        download(&t.x);
        for (int i = 0; i < 3 * 2 * is.n; i++)
            EXPECT(is_finite(t.x.result[i]) == (i / (2 * is.n) != 1), "entry %d is wrong", i);
    }
}
