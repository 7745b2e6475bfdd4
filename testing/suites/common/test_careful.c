/* Blocks on which plain elimination or QR goes wrong without a sign: gesv, geinv and gels must get them right
 * or say that they failed. */
#include "support/trial.h"

#include <tgmath.h>

typedef enum { GESV, GESV_WITHOUT_PIVOTS, GEINV, GELS, SOLVER_COUNT } solver;
typedef enum { ROWS = 1, COLUMNS = 2, BOTH = 3 } scaling;

/* The block under test lies between two easy ones. */
enum { BATCH = 3, HARD = 1, OCTAVES = IS_SINGLE ? 25 : 100 };

/* For each kind of kernel, and beyond the chip in the precisions that can afford it. */
static const int sizes[] = {2, 3, 4, 6, 8, 12, 16, 27, 32, 48, 100, sizeof(scalar) == 16 ? 120 : 170};

#define PENALTY ((real)1e30)

/* `turn` picks the form and the layout. x is the inverse for geinv. */
static trial begin_hard(const char *name, solver routine, int turn, int m, int n) {
    begin_case("%s: routine %d, turn %d, %d x %d", name, routine, turn, m, n);
    const routine_call is = {.trans = SHOAL_NO_TRANS,
                             .m = m,
                             .n = n,
                             .nrhs = 1 + turn % 2,
                             .form = turn % 5 == 4 ? VBATCHED : BATCHED};
    trial t = make_trial(routine == GELS    ? &ROUTINE(gels)
                         : routine == GEINV ? &ROUTINE(geinv)
                                            : &ROUTINE(gesv),
                         is, turn % 5 == 4 ? POINTERS_PADDED : some_layout(turn % 5), BATCH);
    t.is.has_pivots = routine == GESV;
    fill_dominant(&t.a), fill_random(&t.x);
    return t;
}

static int expect_block(const trial *t, int block) {
    const int n = t->a.columns, *infos = t->has_info ? t->info.values : NULL;
    const scalar *a = given_block(&t->a, block), *b = given_block(&t->x, block),
                 *x = result_block(&t->x, block);
    if (t->is.routine == &ROUTINE(gels))
        return expect_gels(t->is.trans, &t->a, &t->x, block, infos, block);
    const int info = reported_info(infos, packed_count(n, t->x.columns), x, block);
    if (t->is.has_pivots)
        expect_kept_factors(n, a, result_block(&t->a, block), integers_of(&t->pivots, block), info, block);
    if (t->is.routine == &ROUTINE(geinv))
        expect_inverse(n, a, b, x, info, block);
    else
        expect_solution(n, t->x.columns, a, b, x, info, block);
    return info;
}

/* Judges the neighbours, and returns the hard block's info. */
static int run(trial *t) {
    run_trial(t);
    for (int block = 0; block < BATCH; block += 2)
        expect_info(expect_block(t, block), 0, block);
    return reported_info(t->has_info ? t->info.values : NULL, packed_count(t->x.rows, t->x.columns),
                         result_block(&t->x, HARD), HARD);
}

static void set_right_sides(const trial *t, const scalar *column) {
    for (int j = 0; t->is.routine != &ROUTINE(geinv) && j < t->x.columns; j++)
        memcpy(given_block(&t->x, HARD) + packed_index(t->x.rows, 0, j), column,
               (size_t)t->x.rows * sizeof *column);
}

/* The last column of the solution, or the inverse times b. */
static scalar *solution_for(const trial *t, const scalar *b) {
    const int rows = t->x.rows;
    scalar *x = case_copy(result_block(&t->x, HARD) + packed_index(rows, 0, t->x.columns - 1), (size_t)rows);
    if (t->is.routine == &ROUTINE(geinv))
        oracle_gemm(SHOAL_NO_TRANS, SHOAL_NO_TRANS, rows, 1, rows, 1, result_block(&t->x, HARD), b, 0, x);
    return x;
}

static void expect_close(int count, const scalar *x, const scalar *expected, double condition) {
    EXPECT_RATIO(relative_difference((size_t)count, x, expected) / ROUNDOFF / condition, LAPACK_THRESHOLD,
                 HARD);
}

static void check_by_hand(const char *name, int n, const scalar *rows, const scalar *b, const scalar *x) {
    for (int turn = 0; turn < 5 * SOLVER_COUNT; turn++) {
        trial t = begin_hard(name, (solver)(turn % SOLVER_COUNT), turn, n, n);
        set_by_rows(&t.a, HARD, rows), set_right_sides(&t, b);
        expect_info(run(&t), 0, HARD);
        expect_close(n, solution_for(&t, b), x, 1);
        if (t.is.has_pivots && is_finite(result_block(&t.a, HARD)[n * n - 1]))
            expect_kept_factors(n, given_block(&t.a, HARD), result_block(&t.a, HARD),
                                integers_of(&t.pivots, HARD), 0, HARD);
    }
}

TEST(a_penalty_row) {
    check_by_hand("penalty", 2, (const scalar[]){1, -1.5F, -1.5F, PENALTY}, (const scalar[]){-0.5F, PENALTY},
                  (const scalar[]){1, 1});
}

/* LAPACK's elimination ends on an exact zero. */
TEST(a_row_that_swamps_two_others) {
    check_by_hand("swamped", 3, (const scalar[]){2, PENALTY, PENALTY, 1, 1, 0, 1, 0, 2},
                  (const scalar[]){2 * PENALTY, 2, 3}, (const scalar[]){1, 1, 1});
}

/* A = [s s; 1/s 2/s]. The multiplier fades through the subnormal numbers, while each row is of ordinary size.
 */
TEST(rows_too_far_apart_for_a_multiplier) {
    for (int octaves = REAL_LIMIT(MAX_EXP) / 2 - 4; octaves < REAL_LIMIT(MAX_EXP) / 2 + 32; octaves += 7) {
        const real s = ldexp((real)1.25, octaves), light = ldexp((real)1.5, -octaves);
        check_by_hand("far apart", 2, (const scalar[]){s, s, light, 2 * light},
                      (const scalar[]){2 * s, 3 * light}, (const scalar[]){1, 1});
    }
}

/* Plain elimination overflows. */
TEST(entries_near_overflow) {
    const real huge = REAL_LIMIT(MAX) / 4 * 3;
    check_by_hand("huge", 2, (const scalar[]){huge, huge, -huge, huge}, (const scalar[]){huge, 0},
                  (const scalar[]){0.5F, 0.5F});
}

typedef struct {
    const int *rows, *columns;
} exponents;

static exponents scale(const trial *t, scaling how) {
    const int m = t->a.rows, n = t->a.columns;
    scalar *a = given_block(&t->a, HARD);
    const int *rows = scale_randomly(true, how & ROWS ? OCTAVES : 0, m, n, a);
    return (exponents){rows, scale_randomly(false, how & COLUMNS ? OCTAVES : 0, m, n, a)};
}

static void fill_tridiagonal(int m, int n, real diagonal, scalar *a) {
    for (int j = 0; j < n; j++)
        for (int i = 0; i < m; i++)
            a[packed_index(m, i, j)] = i == j ? diagonal : i == j + 1 || j == i + 1 ? -1 : 0;
}

/* A consistent system keeps its solution under any scaling. */
static void check_scaled(solver routine, int turn, int m, int n, scaling how, bool is_sparse) {
    enum { CONDITION = 10 };
    trial t = begin_hard(how == ROWS ? "scaled rows" : "scaled columns", routine, turn, m, n);
    scalar *a = given_block(&t.a, HARD), *x = case_memory((size_t)n, sizeof *x),
           *b = case_memory((size_t)m, sizeof *b);
    if (is_sparse)
        fill_tridiagonal(m, n, 2.5F, a);
    else if (m == n)
        generate_with_condition(CONDITION, m, n, a);
    else /* Any n rows may be the heaviest, so any n must be independent. */
        generate_matrix(KIND_RANDOM, m, n, a);
    for (int j = 0; j < n; j++)
        x[j] = 2 + random_scalar();
    oracle_gemm(SHOAL_NO_TRANS, SHOAL_NO_TRANS, m, 1, n, 1, a, x, 0, b);
    const exponents scales = scale(&t, how);
    for (int i = 0; i < m; i++)
        b[i] *= ldexp((real)1, scales.rows[i]);
    set_right_sides(&t, b);
    expect_info(run(&t), 0, HARD);
    expect_block(&t, HARD);
    scalar *found = solution_for(&t, b);
    for (int j = 0; j < n; j++)
        found[j] *= ldexp((real)1, scales.columns[j]);
    expect_close(n, found, x, CONDITION * n);
}

TEST(scaled_rows_or_columns_cost_no_digits) {
    for (int i = 0, turn = 0; i < COUNT_OF(sizes); i++)
        for (int kind = 0; kind < 4; kind++)
            for (solver routine = GESV; routine < SOLVER_COUNT; routine++, turn++)
                if (sizes[i] < 100 || takes_costly_case(kind + (int)routine))
                    check_scaled(routine, turn, sizes[i], sizes[i], kind % 2 ? COLUMNS : ROWS, kind / 2);
}

/* Wilkinson's matrix, with one or three last columns that double at every step and are rounded. It is
 * well-conditioned, but LAPACK's factors lose a digit every three rows, and in single precision they
 * overflow. */
TEST(growth_costs_no_digits) {
    const int orders[] = {12, 16, 24, 32, 48, 100, 128, 170};
    for (int turn = 0; turn < 3 * COUNT_OF(orders); turn++) {
        const int n = orders[turn / 3], growing = turn % 2 ? 3 : 1;
        trial t = begin_hard("growth", (solver)(turn % 3), turn, n, n);
        scalar *a = given_block(&t.a, HARD);
        for (int j = 0; j < n; j++)
            for (int i = 0; i < n; i++)
                a[packed_index(n, i, j)] = j < n - growing ? (real)(i == j) - (real)(i > j)
                                                           : (real)(i == j) + (1 + random_scalar() / 2) / 2;
        expect_info(run(&t), 0, HARD);
        t.is.has_pivots = false; /* The factors that gesv keeps are LAPACK's, and no better. */
        expect_block(&t, HARD);
    }
}

/* Wilkinson's first k columns end at row k, so only rows of U grow, and no pivot does. The last row may then
 * be a combination of the two that grow most. Those rows end before column `end`. */
static void fill_hidden_growth(int n, int k, int end, bool is_singular, scalar *a) {
    generate_matrix(KIND_RANDOM, n, n, a);
    for (int j = 0; j < n; j++) {
        for (int i = 0; j < k && i < n; i++)
            a[packed_index(n, i, j)] = i == j ? 1 : i > j && i < k ? (real)-0.99 : 0;
        for (int i = 0; j >= end && i < k; i++)
            a[packed_index(n, i, j)] = 0;
        if (is_singular)
            a[packed_index(n, n - 1, j)] =
                (real)0.6 * a[packed_index(n, k - 1, j)] - (real)0.35 * a[packed_index(n, k - 2, j)];
    }
}

TEST(growth_that_no_pivot_shows) {
    const int orders[] = {16, 24, 32, 40, 100, 170, 171};
    for (int turn = 0; turn < 12 * COUNT_OF(orders); turn++) {
        const int n = orders[turn / 12], longest = IS_SINGLE ? 20 : 44,
                  k = turn % 12 < 6     ? 12
                      : longest < n - 2 ? longest
                                        : n - 2;
        const bool is_singular = turn % 2;
        if (n >= 100 && !takes_costly_case(turn / 2))
            continue;
        trial t = begin_hard("hidden growth", (solver)(turn % 3), turn, n, n);
        scalar *a = given_block(&t.a, HARD), *x = case_memory((size_t)n, sizeof *x),
               *b = case_memory((size_t)n, sizeof *b);
        /* At the last order, a GPU sees the growth in an early strip alone. */
        fill_hidden_growth(n, k, n == orders[COUNT_OF(orders) - 1] ? 64 : n, is_singular, a);
        for (int j = 0; j < n; j++)
            x[j] = random_scalar();
        oracle_gemm(SHOAL_NO_TRANS, SHOAL_NO_TRANS, n, 1, n, 1, a, x, 0, b);
        set_right_sides(&t, b);
        const int info = run(&t);
        EXPECT(info != 0 || !is_singular, "a singular block passed");
        /* Only here is a regular block sure to be far from singular to rounding. */
        if (!is_singular && !IS_SINGLE && k <= 22)
            expect_info(info, 0, HARD);
        t.is.has_pivots = false; /* The factors that gesv keeps are LAPACK's, and no better. */
        if (info == 0)
            expect_block(&t, HARD);
    }
}

static const int oblongs[][2] = {{3, 2}, {7, 5}, {20, 4}, {30, 12}, {64, 10}, {90, 40}, {1100, 9}};

TEST(heavy_rows_in_least_squares) {
    for (int turn = 0; turn < 2 * COUNT_OF(oblongs); turn++)
        check_scaled(GELS, turn, oblongs[turn / 2][0], oblongs[turn / 2][1], turn % 2 ? COLUMNS : ROWS,
                     false);
}

/* Without its first row, a dominant band has a null vector that fades towards the last column, so no pivot
 * of R is small. A tall block repeats the other rows, whose rounding errors must not outweigh the light one.
 */
TEST(a_light_row_that_no_pivot_shows) {
    static const int shapes[][2] = {{4, 4}, {12, 12}, {16, 12}, {27, 27}, {48, 48}, {90, 48}};
    for (int turn = 0; turn < 5 * COUNT_OF(shapes); turn++) {
        const int m = shapes[turn / 5][0], n = shapes[turn / 5][1];
        trial t = begin_hard("hidden light row", GELS, turn, m, n);
        scalar *a = given_block(&t.a, HARD), *x = case_memory((size_t)n, sizeof *x),
               *b = case_memory((size_t)m, sizeof *b);
        const real weight = m > n ? sqrt(REAL_LIMIT(EPSILON)) / 4 : ldexp((real)1, -OCTAVES);
        fill_tridiagonal(m, n, 4, a);
        for (int j = 0; j < n; j++) {
            a[packed_index(m, 0, j)] *= weight, x[j] = 2 + random_scalar();
            for (int i = n; i < m; i++)
                a[packed_index(m, i, j)] = a[packed_index(m, 1 + i - n, j)];
        }
        oracle_gemm(SHOAL_NO_TRANS, SHOAL_NO_TRANS, m, 1, n, 1, a, x, 0, b);
        set_right_sides(&t, b);
        expect_info(run(&t), 0, HARD);
        expect_close(n, solution_for(&t, NULL), x, n);
    }
}

/* The constraint 0.3 x + 0.7 y = 1 is stated three times, and the light rows ask for x = y. */
TEST(a_heavy_constraint_that_repeats) {
    const real weight = (real)0x1p70, x = (real)0.3 * weight, y = (real)0.7 * weight;
    for (int turn = 0; turn < 5; turn++) {
        trial t = begin_hard("repeated", GELS, turn, 5, 2);
        set_by_rows(&t.a, HARD, (const scalar[]){1, -1, x, y, 2 * x, 2 * y, 3, -3, x, y});
        set_right_sides(&t, (const scalar[]){0, weight, 2 * weight, 0, weight});
        expect_info(run(&t), 0, HARD);
        expect_close(2, solution_for(&t, NULL), (const scalar[]){1, 1}, 1);
    }
}

/* A penalty holds the first unknown at 1, and the second is a weighted mean. Transposed, the light rows share
 * the second equation by their weights, and the lightest gets nothing. */
TEST(light_rows_keep_their_weights_beside_any_penalty) {
    for (int turn = 0; turn < 20; turn++) {
        const bool is_least_norm = turn % 2, has_stray_row = turn >= 10;
        const real heavy = ldexp((real)1, has_stray_row ? REAL_LIMIT(MAX_EXP) - 8 : IS_SINGLE ? 50 : 500);
        trial t = begin_hard("far apart", GELS, turn, 4, 2);
        t.is.trans = is_least_norm ? SHOAL_CONJ_TRANS : SHOAL_NO_TRANS;
        const real w = has_stray_row ? heavy : 1 / heavy, stray = has_stray_row ? REAL_LIMIT(MIN) : 0;
        set_by_rows(&t.a, HARD, (const scalar[]){0, w, heavy, 0, 0, 2 * w, stray, stray});
        set_right_sides(&t, is_least_norm ? (const scalar[]){heavy, 5 * w, 0, 0}
                                          : (const scalar[]){7 * w, heavy, 4 * w, 0});
        expect_info(run(&t), 0, HARD);
        expect_close(is_least_norm ? 4 : 2, solution_for(&t, NULL),
                     is_least_norm ? (const scalar[]){1, 1, 2, 0} : (const scalar[]){1, 3}, 1);
    }
}

/* The three heaviest rows carry the solution, which is from exact arithmetic. LAPACK's has no right digit. */
TEST(light_rows_in_a_minimum_norm_solve) {
    enum { LONG = 5, SHORT = 3, CONDITION = 10 };
    static const double rows[LONG][SHORT] = {
        {-7.716066188160461e-22, -1.536048032102162e-21, 2.087637330415882e-22},
        {3.870902833409016e+17, 5.693496676285453e+16, 4.763109494466424e+17},
        {1.1209965287914517e-10, 1.6771009773350637e-10, -2.0702900992734913e-10},
        {-1.902189859193678e-19, -5.836335965313882e-20, 8.105878836568959e-20},
        {-614952314925101.5, -199490213718144.0, -927948444618299.5}};
    static const double b[LONG] = {-1.5805616518216976e+16, 3.841304846642192e+17, 5.304680894267108e+16},
                        x[LONG] = {-5344147400225703.0, -3.9153743994407164, 9.175724049016316e+26,
                                   -5.7159053745257325e+17, -2271.620395861406};
    for (int turn = 0; turn < 10; turn++) {
        const bool is_wide = turn % 2;
        trial t = begin_hard("minimum norm", GELS, turn, is_wide ? SHORT : LONG, is_wide ? LONG : SHORT);
        t.is.trans = is_wide ? SHOAL_NO_TRANS : SHOAL_CONJ_TRANS;
        scalar side[LONG], expected[LONG];
        for (int i = 0; i < LONG; i++) {
            side[i] = (real)b[i], expected[i] = (real)x[i];
            for (int j = 0; j < SHORT; j++)
                given_block(&t.a, HARD)[is_wide ? packed_index(SHORT, j, i) : packed_index(LONG, i, j)] =
                    (real)rows[i][j];
        }
        set_right_sides(&t, side);
        expect_info(run(&t), 0, HARD);
        expect_block(&t, HARD);
        expect_close(LONG, solution_for(&t, NULL), expected, CONDITION);
    }
}

/* A column of two equal entries is fitted by the mean of b over that entry. Transposed, it shares b out. */
TEST(least_squares_at_the_ends_of_the_range) {
    const real huge = IS_SINGLE ? 3e38F : (real)1.5e308, large = IS_SINGLE ? 1e30F : (real)1e300,
               tiny = IS_SINGLE ? (real)0x1p-140 : (real)1e-320;
    const real fits[][4] = {
        {huge, large, large, large / huge}, {1, huge, huge, huge}, {tiny, tiny, 3 * tiny, 2}};
    for (int turn = 0; turn < 20 * COUNT_OF(fits); turn++) {
        const real *fit = fits[turn / 20];
        const bool is_wide = turn % 2, is_least_norm = turn % 4 >= 2;
        trial t = begin_hard("range", GELS, turn, is_wide ? 1 : 2, is_wide ? 2 : 1);
        t.is.trans = is_wide == is_least_norm ? SHOAL_NO_TRANS : SHOAL_CONJ_TRANS;
        set_by_rows(&t.a, HARD, (const scalar[]){fit[0], fit[0]});
        set_right_sides(&t, (const scalar[]){fit[1], fit[2]});
        expect_info(run(&t), 0, HARD);
        const real share = fit[1] / fit[0] / 2;
        expect_close(is_least_norm ? 2 : 1, solution_for(&t, NULL),
                     is_least_norm ? (const scalar[]){share, share} : (const scalar[]){fit[3]}, 1);
    }
}

/* Small integers stay exact among the subnormal numbers. */
TEST(whole_fits_at_the_ends_of_the_range) {
    const real factors[] = {REAL_LIMIT(MIN) / 4096, REAL_LIMIT(MAX) / 32};
    for (int turn = 0; turn < 2 * COUNT_OF(oblongs); turn++) {
        const int m = oblongs[turn / 2][0], n = oblongs[turn / 2][1];
        trial t = begin_hard("whole range", GELS, turn, m, n);
        scalar *a = given_block(&t.a, HARD), *b = case_memory((size_t)m, sizeof *b),
               *x = case_memory((size_t)n, sizeof *x);
        for (int i = 0; i < m; i++) {
            for (int j = 0; j < n; j++)
                a[packed_index(m, i, j)] = (real)(j == i % n ? 16 : j == 0 ? 1 : 0) * factors[turn % 2];
            b[i] = (real)(i % n == 0 ? 16 : 17) * factors[turn % 2], x[i % n] = 1;
        }
        set_right_sides(&t, b);
        expect_info(run(&t), 0, HARD);
        expect_close(n, solution_for(&t, NULL), x, n);
    }
}

static void expect_failure_to_show(trial *t) {
    const int info = run(t);
    EXPECT(info != 0, "a singular block passed");
    expect_info(expect_block(t, HARD), info, HARD);
}

TEST(singular_blocks_by_hand) {
    for (int turn = 0; turn < 40 * SOLVER_COUNT; turn++) {
        const solver routine = (solver)(turn % SOLVER_COUNT);
        const int which = turn / SOLVER_COUNT % 20, n = which == 0 ? 3 : 2;
        const real k = (real)which / 10 + (real)0.01;
        trial t = begin_hard("by hand", routine, turn, n, n);
        t.has_info = turn < 20 * SOLVER_COUNT;
        set_by_rows(&t.a, HARD,
                    which == 0   ? (const scalar[]){1, 2, 3, 4, 5, 6, 7, 8, 9}
                    : which == 1 ? (const scalar[]){1, 2, 2, 4}
                                 : (const scalar[]){k, k, 3 * k, 3 * k});
        if (which == 1)
            set_right_sides(&t, (const scalar[]){5, 7});
        expect_failure_to_show(&t);
    }
    for (int turn = 0; turn < 10; turn++) {
        trial t = begin_hard("collinear", GELS, turn, 4, 3);
        t.has_info = turn < 5;
        scalar *a = given_block(&t.a, HARD);
        for (int i = 0; i < 4; i++)
            a[i] = 1, a[4 + i] = (real)(i + 1) / 10, a[8 + i] = (real)0.3 * a[4 + i] + (real)0.7;
        expect_failure_to_show(&t);
    }
}

/* Between nodes i - 1 and i. */
static void add_spring(int rows, int i, scalar stiffness, scalar *a) {
    a[packed_index(rows, i - 1, i - 1)] += stiffness, a[packed_index(rows, i, i)] += stiffness;
    a[packed_index(rows, i - 1, i)] = a[packed_index(rows, i, i - 1)] = -stiffness;
}

/* A product of thinner matrices, or springs of random stiffness that are fixed nowhere. */
static void fill_singular(int m, int n, bool is_sparse, scalar *a) {
    if (!is_sparse) {
        const operand left = matrices(STRIDED_TIGHT, m, n - 1, 1),
                      right = matrices(STRIDED_TIGHT, n - 1, n, 1);
        fill_random(&left), fill_random(&right);
        oracle_gemm(SHOAL_NO_TRANS, SHOAL_NO_TRANS, m, n, n - 1, 1, left.given, right.given, 0, a);
        return;
    }
    memset(a, 0, packed_count(m, n) * sizeof *a);
    for (int i = 1; i < n; i++)
        add_spring(m, i, 2 + random_scalar(), a);
}

/* Stiffnesses that differ widely, under a scaling of both sides, make the null vector uneven. */
TEST(uneven_springs_that_are_fixed_nowhere) {
    enum { N = 12, SPREAD = IS_SINGLE ? 12 : 30 };
    for (int turn = 0; turn < 60; turn++) {
        trial t = begin_hard("uneven springs", GELS, turn, N, N);
        scalar *a = memset(given_block(&t.a, HARD), 0, packed_count(N, N) * sizeof *a);
        for (int i = 1; i < N; i++)
            add_spring(N, i, (2 + random_scalar()) * ldexp((real)1, random_below(&test_random, SPREAD)), a);
        scale(&t, BOTH);
        expect_failure_to_show(&t);
    }
}

/* Calls check for each square size and routine, and for each oblong with gels, in every scaling. */
static void for_each_shape(void (*check)(solver, int turn, int m, int n, scaling)) {
    for (int i = 0, turn = 0; i < COUNT_OF(sizes) + COUNT_OF(oblongs); i++)
        for (scaling how = 0; how <= BOTH; how++)
            for (solver routine = GESV; routine < SOLVER_COUNT; routine++, turn++) {
                if (i >= COUNT_OF(sizes) && routine == GELS)
                    check(routine, turn, oblongs[i - COUNT_OF(sizes)][0], oblongs[i - COUNT_OF(sizes)][1],
                          how);
                else if (i < COUNT_OF(sizes) && (sizes[i] < 100 || ((how + i) % SOLVER_COUNT == routine &&
                                                                    takes_costly_case((int)how))))
                    check(routine, turn, sizes[i], sizes[i], how);
            }
}

static void check_singular(solver routine, int turn, int m, int n, scaling how) {
    trial t = begin_hard("singular", routine, turn, m, n);
    t.has_info = turn % 7 != 0;
    fill_singular(m, n, turn % 3 == 0, given_block(&t.a, HARD));
    scale(&t, how);
    expect_failure_to_show(&t);
}

TEST(noise_for_a_pivot_shows_at_any_scale) {
    for_each_shape(check_singular);
}

static void check_regular(solver routine, int turn, int m, int n, scaling how) {
    trial t = begin_hard("regular", routine, turn, m, n);
    if (turn % 3 == 0)
        fill_tridiagonal(m, n, 2, given_block(&t.a, HARD));
    else
        generate_with_condition(0.0099 / REAL_LIMIT(EPSILON), m, n, given_block(&t.a, HARD));
    scale(&t, how);
    expect_info(run(&t), 0, HARD);
    expect_block(&t, HARD);
}

TEST(a_regular_block_passes_at_any_scale) {
    for_each_shape(check_regular);
}

/* The last column becomes `gap` times itself plus a combination of the others. */
static void make_nearly_dependent(int m, int n, real gap, scalar *a) {
    const operand weights = matrices(STRIDED_TIGHT, n - 1, 1, 1);
    fill_random(&weights);
    oracle_gemm(SHOAL_NO_TRANS, SHOAL_NO_TRANS, m, 1, n - 1, sqrt(2 / (real)n), a, weights.given, gap,
                a + packed_index(m, 0, n - 1));
}

/* Such a block is doubted either way. In real single precision its fast factors then judge it. */
TEST(a_dense_block_with_one_small_pivot) {
    const int orders[] = {10, 15, 23, 33, 40, 60, 70, 170};
    for (int turn = 0; turn < 2 * SOLVER_COUNT * COUNT_OF(orders); turn++) {
        const solver routine = (solver)(turn % SOLVER_COUNT);
        const bool is_singular = turn / SOLVER_COUNT % 2;
        const int n = orders[turn / (2 * SOLVER_COUNT)], m = routine == GELS ? n + 7 : n;
        if (n > 100 && PRECISION_INDEX != 0 && !runs_all_cases())
            continue;
        trial t = begin_hard("one small pivot", routine, turn, m, n);
        generate_with_condition(1, m, n, given_block(&t.a, HARD));
        make_nearly_dependent(m, n, is_singular ? 0 : 1000 * REAL_LIMIT(EPSILON), given_block(&t.a, HARD));
        const int info = run(&t);
        EXPECT(is_singular == (info != 0), "info is %d", info);
        expect_info(expect_block(&t, HARD), info, HARD);
    }
}

/* Its factors are a transposed view in strips. The verdict must not follow the block's scale. */
TEST(a_wide_block_with_one_small_pivot) {
    enum { LONG = 200, SHORT = 40 };
    for (int turn = 0; turn < 20; turn++) {
        const bool is_singular = turn % 2;
        trial t = begin_hard("wide", GELS, 0, SHORT, LONG);
        t.is.trans = turn / 2 % 2 ? SHOAL_CONJ_TRANS : SHOAL_NO_TRANS;
        scalar *tall = case_memory(packed_count(LONG, SHORT), sizeof *tall);
        generate_matrix(KIND_RANDOM, LONG, SHORT, tall);
        make_nearly_dependent(LONG, SHORT, is_singular ? 0 : 1000 * REAL_LIMIT(EPSILON), tall);
        for (int j = 0; j < LONG; j++)
            for (int i = 0; i < SHORT; i++)
                given_block(&t.a, HARD)[packed_index(SHORT, i, j)] =
                    tall[packed_index(LONG, j, i)] * ldexp((real)1, turn / 4 * 2 - 2);
        const int info = run(&t);
        EXPECT(is_singular == (info != 0), "info is %d", info);
        expect_info(expect_block(&t, HARD), info, HARD);
    }
}

static void check_infinite(solver routine, int turn, int m, int n, scaling how) {
    trial t = begin_hard("infinite", routine, turn, m, n);
    t.has_info = turn % 3 != 0;
    const int row = how & ROWS ? m - 1 : 0, column = how & COLUMNS ? n - 1 : 0;
    given_block(&t.a, HARD)[packed_index(m, row, column)] = turn % 7 ? INFINITY : NAN;
    EXPECT(run(&t) != 0, "a block that is not finite passed");
}

TEST(a_block_that_is_not_finite_fails) {
    for_each_shape(check_infinite);
}
