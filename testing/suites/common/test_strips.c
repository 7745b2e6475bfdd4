/* The shapes at which a GPU goes from whole tiles to strips, narrows those or gives them up for a blocked
 * algorithm, and blocks whose elimination grows. */
#include "support/trial.h"

#include <tgmath.h>

/* The SIMT runner's small card gives up strips at the second size. */
static int size_beyond_strips(void) {
    return runs_all_cases() ? 531 : 163;
}

/* `turn` picks the layout and the options. */
static void check_shape(const routine_description *routine, int turn, int m, int n, int nrhs) {
    const bool turns_side = routine == &ROUTINE(trsm) || routine == &ROUTINE(ormqr);
    const bool is_left = !turns_side || turn % 2 == 0;
    routine_call is = {
        .m = is_left ? m : n, .n = is_left ? n : m, .k = turns_side ? m - turn : n, .nrhs = nrhs};
    is.side = is_left ? SHOAL_LEFT : SHOAL_RIGHT, is.trans = some_trans(turn / 2), is.alpha = 2;
    is.uplo = turn % 3 ? SHOAL_LOWER : SHOAL_UPPER, is.diag = SHOAL_NON_UNIT;
    trial t = begin_trial(routine, is, some_layout(turn), 2);
    if (routine == &ROUTINE(trsm))
        fill_triangles(&t.a, is.uplo, is.diag);
    if (routine == &ROUTINE(orgqr) || routine == &ROUTINE(ormqr))
        turn_into_reflectors(&t.a, &t.tau);
    if (routine == &ROUTINE(gels))
        fill_gels_right_sides(is.trans, &t.a, &t.x);
    run_and_check(t);
}

/* A tile's kernels change with every 8 or 32 rows, and each precision and routine leaves them at its own
 * size. */
TEST(every_height_of_a_tile) {
    const int right_sides[] = {1, 2, 3, 17};
    for (int n = 17, turn = 0; n <= 165; n += runs_all_cases() ? 1 : 23, turn++) {
        const int nrhs = right_sides[turn % COUNT_OF(right_sides)], thin = 9 + turn % 12;
        check_shape(&ROUTINE(gesv), turn, n, n, nrhs);
        check_shape(&ROUTINE(geinv), turn, n, n, 0);
        check_shape(&ROUTINE(geqrf), turn, n, thin, 0);
        check_shape(&ROUTINE(geqrf), turn, thin + 24, n, 0);
        check_shape(&ROUTINE(gels), turn, n, thin, nrhs);
        if (n > 80)
            continue;
        check_shape(&ROUTINE(gels), turn, thin, n, nrhs);
        check_shape(&ROUTINE(orgqr), turn, n, n - turn % 9, 0);
        check_shape(&ROUTINE(ormqr), turn % 6, n, n - turn % 9, 0);
    }
}

/* Up to 8 right-hand sides share the last strip with the block, if that has a panel of 8 columns to spare. */
TEST(right_sides_beside_the_last_strip) {
    const int last_columns[] = {1, 8, 9, 24, 25, 32}, right_sides[] = {8, 1, 9};
    for (int turn = 0; turn < COUNT_OF(last_columns) * COUNT_OF(right_sides); turn++) {
        const int last = last_columns[turn / COUNT_OF(right_sides)],
                  nrhs = right_sides[turn % COUNT_OF(right_sides)];
        if (!takes_costly_case(turn))
            continue;
        check_shape(&ROUTINE(gesv), turn, 160 + last, 160 + last, nrhs);
        check_shape(&ROUTINE(gels), turn % 2, 301, 32 + last, nrhs);
        check_shape(&ROUTINE(gels), turn % 2, 96 + last, 96 + last, nrhs);
    }
}

/* Scaling a column by a power of two scales that column of R and nothing else, even where its products with
 * its neighbours are out of range. */
TEST(neighbouring_columns_of_any_scale) {
    enum { COLUMNS = 19, SCALES = 7 };
    const int most = sizeof(real) == sizeof(float) ? 100 : 990, heights[] = {40, 90, 150, 200};
    const int exponents[SCALES] = {-most / 3, most, most / 7, -most, 0, most / 3, -most / 7};
    for (int h = 0; h < COUNT_OF(heights); h++) {
        const int m = heights[h];
        trial f = begin_trial(&ROUTINE(geqrf), (routine_call){.m = m, .n = COLUMNS}, some_layout(h), 2);
        const scalar *plain = given_block(&f.a, 0);
        for (int e = 0; e < m * COLUMNS; e++)
            given_block(&f.a, 1)[e] = plain[e] * (real)ldexp(1.0, exponents[(e / m + h) % SCALES]);
        run_trial(&f);
        double worst = 0;
        for (int e = 0; e < m * COLUMNS; e++) {
            const double undo = e % m <= e / m ? ldexp(1.0, -exponents[(e / m + h) % SCALES]) : 1;
            const double error = fabs(result_block(&f.a, 1)[e] * (real)undo - result_block(&f.a, 0)[e]);
            worst = error <= worst || isnan(worst) ? worst : error;
        }
        EXPECT_RATIO(worst / m / ROUNDOFF, LAPACK_THRESHOLD, 1);
    }
}

/* The first reflector all but negates the first row. */
TEST(an_entry_near_overflow_beside_a_short_tail) {
    const real huge = REAL_LIMIT(MAX) / 4;
    for (int m = 40; m <= 200; m += 80) {
        trial f = begin_trial(&ROUTINE(geqrf), (routine_call){.m = m, .n = 19}, some_layout(m), 1);
        for (int e = 0; e < 2 * m; e++)
            f.a.given[e] = 0;
        f.a.given[0] = 1, f.a.given[1] = 0x1p-30F, f.a.given[m] = huge;
        run_trial(&f);
        EXPECT_RATIO(fabs(f.a.result[m] / huge + 1) / ROUNDOFF, LAPACK_THRESHOLD, 0);
    }
}

TEST(factorisations_beyond_strips) {
    const int n = size_beyond_strips();
    check_shape(&ROUTINE(getrf), 0, n, n, 0);
    check_shape(&ROUTINE(getrf), 1, n / 3, n, 0);
    check_shape(&ROUTINE(gesv), 2, n, n, 37);
    check_shape(&ROUTINE(geinv), 3, n, n, 0);
    check_shape(&ROUTINE(geqrf), 0, n + 9, n, 0);
    check_shape(&ROUTINE(orgqr), 1, n + 9, n, 0);
}

TEST(solves_and_products_beyond_strips) {
    const int n = size_beyond_strips();
    for (int turn = 0; turn < 4; turn++) {
        check_shape(&ROUTINE(trsm), turn, n, 41, 0);
        if (!takes_costly_case(turn))
            continue;
        check_shape(&ROUTINE(ormqr), turn, n, 67, 0);
        check_shape(&ROUTINE(gels), turn, turn % 2 ? n : n + 9, turn % 2 ? n + 9 : n, 3);
    }
}

/* Among these heights, each card and precision has strips of 32, 16 and 8 columns, and none. */
TEST(tall_blocks_in_ever_narrower_strips) {
    const int heights[] = {230, 430, 790, 900, 1030, 1700, 2100};
    for (int i = 0; i < COUNT_OF(heights); i++) {
        const int m = heights[i], n = runs_all_cases() ? 75 : 19;
        if (!takes_costly_case(i))
            continue;
        check_shape(&ROUTINE(getrf), i, m, n, 0);
        check_shape(&ROUTINE(geqrf), i, m, n, 0);
        check_shape(&ROUTINE(orgqr), i, m, n, 0);
        check_shape(&ROUTINE(gels), i, m, n, 2);
        if (runs_all_cases() || i < 2)
            check_shape(&ROUTINE(trsm), i, m, 27, 0);
    }
}

static const int growing_sizes[] = {33, 64, 81, 120};

/* Wilkinson's matrix. Its last column doubles at every step, without rounding. */
TEST(the_largest_growth_is_exact) {
    for (int s = 0; s < COUNT_OF(growing_sizes); s++) {
        const int n = growing_sizes[s];
        trial f = begin_trial(&ROUTINE(getrf), (routine_call){.m = n, .n = n}, some_layout(s), 1);
        for (int j = 0; j < n; j++)
            for (int i = 0; i < n; i++)
                f.a.given[packed_index(n, i, j)] = (real)(i == j || j == n - 1 ? 1 : i > j ? -1 : 0);
        run_trial(&f);
        for (int i = 0; i < n; i++)
            EXPECT(f.pivots.values[i] == i + 1 &&
                       f.a.result[packed_index(n, i, n - 1)] == (real)ldexp(1.0, i),
                   "row %d is not LAPACK's", i);
    }
}

/* The inverses of L's diagonal squares reach 1.95^15 here, so a solve must not multiply by them. */
TEST(factors_whose_inverses_grow) {
    for (int s = 0; s < 2 * COUNT_OF(growing_sizes); s++) {
        const int n = growing_sizes[s / 2];
        const routine_call is = {.m = n, .n = n, .nrhs = 9};
        trial t = begin_trial(s % 2 ? &ROUTINE(gesv) : &ROUTINE(getrf), is, some_layout(s), 1);
        const operand lower = matrices(STRIDED_TIGHT, n, n, 1), upper = matrices(STRIDED_TIGHT, n, n, 1);
        fill_dominant(&upper);
        for (int j = 0; j < n; j++)
            for (int i = 0; i < n; i++) {
                lower.given[packed_index(n, i, j)] = i == j ? 1 : i > j && i / 16 == j / 16 ? -0.95F : 0;
                upper.given[packed_index(n, i, j)] *= (real)(i <= j);
            }
        oracle_gemm(SHOAL_NO_TRANS, SHOAL_NO_TRANS, n, n, n, 1, lower.given, upper.given, 0, t.a.given);
        if (s % 2)
            fill_right_sides(SHOAL_NO_TRANS, &t.a, &t.x);
        run_and_check(t);
    }
}
