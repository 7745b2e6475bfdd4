/* gpsv, and tridiagonal and pentadiagonal lines that are factored once. */
#include "routines/lines.h"
#include "support/line_systems.h"
#include "support/trial.h"

enum { KINDS_OF_CALL = 6 };

/* gpsv, plain and periodic, and then the four kinds of factored line. */
static trial begin_lines(int kind, int n, int turn, int batch) {
    const routine_description *routine = kind >= 2 ? &ROUTINE(gttrs)
                                         : kind    ? &ROUTINE(gpsv_periodic)
                                                   : &ROUTINE(gpsv);
    const int increments[] = {1, INTERLEAVED, 1, -1, INTERLEAVED, 3, 1};
    const routine_call is = {.n = n,
                             .is_periodic = kind % 2,
                             .is_pentadiagonal = kind < 4,
                             .form = turn % 5 == 4 ? VBATCHED : STRIDED};
    const layout form = is.form == VBATCHED ? POINTERS_TIGHT : some_layout(turn);
    begin_case("lines of kind %d, n %d, turn %d, batch %d", kind, n, turn, batch);
    trial t = make_trial(routine, is, form, batch);
    for (int slot = 0; slot < FACTORS; slot++)
        if (t.of[slot].rows > 0)
            t.of[slot] = lines(
                form, n, increments[(turn + (slot == X ? turn / 7 % 2 : 0)) % COUNT_OF(increments)], batch);
    fill_random(&t.x);
    return t;
}

static void share_matrix_of(trial *t) {
    for (int slot = 0; slot < FACTORS; slot++)
        t->of[slot].count = slot == X ? t->of[slot].count : 1;
}

static line_system line_in(const trial *t, int block) {
    void *of[FACTORS];
    for (int slot = 0; slot < FACTORS; slot++)
        of[slot] = given_block(&t->of[slot], block);
    return line_of(&t->is, of);
}

TEST(every_short_length) {
    for (int n = 1; n <= 42; n++)
        for (int kind = 0; kind < KINDS_OF_CALL; kind++) {
            trial t = begin_lines(kind, n, n + kind, n < 10 ? 70 : 35);
            t.has_info = n % 6 != 0;
            if (n % 4 == 3)
                share_matrix_of(&t);
            fill_as_described(&t);
            run_as_described(&t);
        }
}

/* Around the ends of tiles, CTAs and pieces. */
TEST(long_lines) {
    const int lengths[] = {63,   65,   129,  256,  257,  513,  521,  769,
                           1025, 1537, 2050, 3072, 3073, 4097, 9001, 17001};
    for (int i = 0; i < 2 * COUNT_OF(lengths); i++)
        for (int kind = 0; kind < KINDS_OF_CALL; kind++) {
            const int n = lengths[i / 2];
            if (!takes_costly_case(i / 2 + kind) || (n > 5000 && kind > 1 && !runs_all_cases()))
                continue;
            trial t = begin_lines(kind, n, i % 2 + (n > 1000 ? 0 : 14 * (i + kind)), n > 1000 ? 5 : 11);
            if (i % 3 == 2)
                share_matrix_of(&t);
            fill_as_described(&t);
            run_as_described(&t);
        }
}

/* So many that a thread streams each: of every kind, with scaled rows, and with one that overflows. */
TEST(many_long_interleaved_lines) {
    for (int turn = 0; turn < 2; turn++) {
        const int n = (IS_COMPLEX ? 65 : 161) + 4 * turn, batch = runs_all_cases() ? 8601 : 171;
        trial t = begin_lines(0, n, 1, batch);
        for (int block = 0; block < batch; block++) {
            const line_system line = line_in(&t, block);
            generate_line(&line, (line_kind)(block % LINE_KIND_COUNT));
            if (turn == 1 && block % LINE_KIND_COUNT == LINE_DOMINANT && block > 0)
                scale_line_rows(&line, (row_scaling)(block % ROW_SCALING_COUNT), given_block(&t.x, block));
        }
        /* x[i] = b[i] + 3 x[i+1] / 2 needs no elimination, and overflows on the way back. */
        const line_system growing = line_in(&t, 0);
        for (int i = 0; i < 5 * n; i++)
            *line_entry(&growing, i % 5, i / 5, 0, 0) = i % 5 == 2 ? 1 : i % 5 == 3 ? (real)-1.5 : 0;
        given_block(&t.x, 0)[n - 1] = IS_SINGLE ? (real)1e30 : (real)1e300;
        run_trial(&t);
        for (int block = 0; block < batch; block++) {
            const line_system line = line_in(&t, block);
            expect_line_solved(&line, block == 0 ? LINE_ZERO_COLUMN : (line_kind)(block % LINE_KIND_COUNT),
                               given_block(&t.x, block), result_block(&t.x, block), t.info.values + block,
                               block);
        }
    }
}

/* The same stencil in every row, whose ends a tridiagonal line leaves out. */
static void set_stencil(const trial *t, int block, const real stencil[5]) {
    const line_system line = line_in(t, block);
    for (int row = 0; row < line.rows; row++) {
        given_block(&t->x, block)[row] = 0;
        for (int diagonal = 0; diagonal <= 2 * line.sides; diagonal++) {
            const real value = stencil[diagonal + 2 - line.sides];
            line.diagonals[diagonal][row] = coupled_to(&line, diagonal, row) < 0 ? (real)NAN : value;
            given_block(&t->x, block)[row] += coupled_to(&line, diagonal, row) < 0 ? 0 : value;
        }
    }
}

TEST(subnormal_pivots) {
    const real unit = (real)ldexp(1, IS_SINGLE ? -140 : -1060);
    for (int kind = 0; kind < 2 * KINDS_OF_CALL; kind++) {
        trial t = begin_lines(kind / 2, kind % 2 ? 7 : 100, kind, 2);
        for (int block = 0; block < 2; block++)
            set_stencil(&t, block, (const real[]){2 * unit, 0, 8 * unit, 0, 2 * unit});
        run_trial(&t);
        for (int i = 0; i < 2 * t.is.n; i++)
            EXPECT(t.info.values[i / t.is.n] == 0 && cabs((double complex)t.x.result[i] - 1) < 8 * ROUNDOFF,
                   "entry %d is %g", i, (double)t.x.result[i]);
    }
}

/* No scale of the rows helps it, and the inverse of its pivot overflows. */
TEST(a_subnormal_column) {
    enum { N = 9, COLUMN = 4 };
    for (int kind = 0; kind < KINDS_OF_CALL; kind++) {
        trial t = begin_lines(kind, N, 0, 1);
        set_stencil(&t, 0, (const real[]){0, 0, 1, 1, 0});
        const line_system line = line_in(&t, 0);
        line.diagonals[line.sides][COLUMN] = (real)ldexp(1, IS_SINGLE ? -140 : -1060);
        line.diagonals[line.sides + 1][COLUMN - 1] = 0;
        run_trial(&t);
        EXPECT(t.info.values[0] > 0, "x cannot be finite, but info is %d", t.info.values[0]);
    }
}

static void expect_failure_of(const trial *t, int block) {
    const line_system line = line_in(t, block);
    expect_line_solved(&line, LINE_ZERO_COLUMN, given_block(&t->x, block), result_block(&t->x, block),
                       t->info.values + block, block);
}

/* Rounding would hide that they are singular, and a right-hand side of zeros has a solution. */
TEST(rings_whose_rows_sum_to_zero) {
    const int lengths[] = {1, 2, 3, 7, 40, 333, 4100};
    for (int i = 0; i < COUNT_OF(lengths); i++)
        for (int kind = 1; kind < KINDS_OF_CALL; kind += 2) {
            trial t = begin_lines(kind, lengths[i], i, 3);
            for (int block = 0; block < 3; block++)
                set_stencil(&t, block,
                            kind < 4 ? (const real[]){1, -16, (real)(block == 1 ? 30 : 40), -16, 1}
                                     : (const real[]){0, -3, (real)(block == 1 ? 6 : 8), -3, 0});
            run_trial(&t);
            expect_right(&t, 0), expect_failure_of(&t, 1), expect_right(&t, 2);
        }
}

TEST(a_line_that_is_not_finite_spoils_no_other) {
    for (int turn = 0; turn < 12 * KINDS_OF_CALL; turn++) {
        const int n = turn % 12 == 11 ? 3500 : 5 + turn, slot = turn % 3 == 0   ? X
                                                                : turn % 3 == 1 ? DIAGONAL
                                                                                : UPPER;
        trial t = begin_lines(turn / 12, n, turn, 3);
        for (int block = 0; block < 3; block++) {
            const line_system line = line_in(&t, block);
            generate_line(&line, LINE_DOMINANT);
        }
        given_block(&t.of[slot], 1)[random_below(&test_random, n - 1)] = turn % 2 ? NAN : INFINITY;
        run_trial(&t);
        expect_right(&t, 0), expect_failure_of(&t, 1), expect_right(&t, 2);
    }
}

/* The solution dies away until it underflows. */
TEST(a_point_source) {
    for (int kind = 0; kind < KINDS_OF_CALL; kind++) {
        trial t = begin_lines(kind, 1500, kind, 2);
        for (int block = 0; block < 2; block++)
            set_stencil(&t, block,
                        (const real[]){(real)0.05, (real)0.5, (real)(1 + block * 4), (real)0.5, (real)0.05});
        fill_with(&t.x, 0);
        t.x.given[700] = t.x.given[1500] = 1;
        run_trial(&t);
        expect_right(&t, 0), expect_right(&t, 1);
    }
}

static trial factored(int kind, int n) {
    trial t = begin_lines(kind, n, 1 + 3 * 7 * 4, 2);
    for (int block = 0; block < 2; block++) {
        const line_system line = line_in(&t, block);
        generate_line(&line, block ? LINE_CROSSED : LINE_DOMINANT);
    }
    run_trial(&t);
    return t;
}

TEST(factors_serve_again_and_on_the_host) {
    const trial t = factored(3, 19);
    const operand *factors = &t.of[FACTORS];
    shoal_queue host = NULL;
    scalar *x = case_copy(t.x.given, packed_count(19, 2));
    EXPECT_SUCCESS(shoal_queue_create_host(&host, 1));
    const shoal_status status =
        SHOAL(gptrs_periodic_strided)(host, 19, factors->result, factors->rows, x, 1, 19, NULL, 2);
    shoal_queue_destroy(host);
    EXPECT_SUCCESS(status);
    EXPECT_RATIO(relative_difference(packed_count(19, 2), x, t.x.result) / ROUNDOFF, LAPACK_THRESHOLD, 0);
}

TEST(factors_of_another_kind_or_length) {
    const trial t = factored(3, 19);
    const operand *factors = &t.of[FACTORS];
    for (int turn = 0; turn < 4; turn++) {
        operand x = vectors(STRIDED_TIGHT, turn == 0 ? 18 : 19, 1, 2);
        upload(&x);
        integers info = upload_integers(STRIDED_TIGHT, 1, 2, NULL);
        EXPECT_SUCCESS((turn == 1   ? SHOAL(gptrs_strided)
                        : turn == 2 ? SHOAL(gttrs_periodic_strided)
                                    : SHOAL(gptrs_periodic_strided))(
            test_queue, x.rows, factors->base + (turn == 3), turn % 2 ? 0 : factors->stride, x.base, 1,
            x.stride, info.memory, 2));
        download(&x), download_integers(&info);
        for (int i = 0; i < 2 * x.rows; i++)
            EXPECT(info.values[i / x.rows] == -position_of(t.is.routine, "F") && isnan((real)x.result[i]),
                   "turn %d was solved", turn);
    }
}

TEST(bad_arguments_of_factored_lines) {
    begin_case("arguments");
    int64_t length = 0;
    EXPECT_REFUSED(shoal_gttrf_length(-1, &length), "shoal_gttrf_length: n is -1");
    EXPECT_REFUSED(shoal_gptrf_length(3, NULL), "length must not be NULL");
    EXPECT_SUCCESS(shoal_gttrf_length(3, &length));
    operand d = vectors(STRIDED_TIGHT, 3, 1, 2), f = vectors(STRIDED_TIGHT, (int)length, 1, 2);
    upload(&d), upload(&f);
    shoal_queue q = test_queue;
    EXPECT_REFUSED(SHOAL(gttrf_strided)(q, 3, d.base, d.base, d.base, 1, 3, f.base, length - 1, NULL, 1),
                   "the length of a line's factors");
    EXPECT_REFUSED(SHOAL(gttrf_periodic_strided)(q, 3, d.base, d.base, d.base, 1, 3, f.base, length, NULL, 2),
                   "ldf is");
    EXPECT_REFUSED(SHOAL(gttrf_strided)(q, 3, d.base, d.base, d.base, 1, 3, f.base, 0, NULL, 2), "ldf is 0");
    EXPECT_REFUSED(SHOAL(gttrf_strided)(q, 3, NULL, d.base, d.base, 1, 3, f.base, length, NULL, 2),
                   "dl must not be NULL");
    EXPECT_REFUSED(SHOAL(gttrf_strided)(q, 3, d.base, f.base + 9, d.base, 1, 3, f.base, length, NULL, 2),
                   "F overlaps d");
    EXPECT_REFUSED(SHOAL(gttrs_strided)(q, 3, NULL, length, d.base, 1, 3, NULL, 2), "F must not be NULL");
    EXPECT_REFUSED(SHOAL(gttrs_strided)(q, 3, f.base, 0, f.base + 9, 1, 3, NULL, 2), "x overlaps F");
    EXPECT_REFUSED(SHOAL(gttrs_strided)(q, INT32_MAX, f.base, 0, d.base, 1, 3, NULL, 2), "n is 2147483647");
    EXPECT_SUCCESS(SHOAL(gptrf_strided)(q, 0, NULL, NULL, NULL, NULL, NULL, 1, 0, NULL, 0, NULL, 2));
    EXPECT_SUCCESS(SHOAL(gptrs_strided)(q, 3, NULL, 0, NULL, 1, 0, NULL, 0));
    expect_unchanged(&d), expect_unchanged(&f);
}
