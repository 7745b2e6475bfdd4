/* What only a periodic system can get wrong. The other tridiagonal suites run periodic systems too. */
#include "reference/ratios.h"
#include "support/gtsv_checks.h"

#include <math.h>
#include <string.h>

/* The right-hand sides are worked out by hand, so that the oracle's corners are not taken on trust. */
static void check_known_answer(gtsv_case is) {
    const scalar right_sides[][3] = {{11}, {14, 19}, {15, 23, 28}};
    systems s = begin_systems(is, some_layout(is.turn), 1, 1, 1);
    generate_constant(&s, 0, 1, 8, 2);
    set_by_rows(&s.x, 0, right_sides[is.n - 1]);
    solve(&s);
    expect_lapacks_solution(&s, 0);
    EXPECT_RATIO(relative_difference((size_t)is.n, s.x.result, (const scalar[]){1, 2, 3}) / ROUNDOFF,
                 LAPACK_THRESHOLD, 0);
}

TEST(corners_wrap_and_add) {
    for (int n = 1; n <= 3; n++)
        for_methods(n, n, ALL_METHODS, PERIODIC, check_known_answer);
}

/* All are well-conditioned. A shift is singular wherever the ring is cut, and the next two are exponentially
 * close to that. On the last three, partial pivoting in the natural order grows as the Fibonacci numbers do.
 */
static void check_circulants(gtsv_case is) {
    const real rows[][3] = {{0, 0, 1},   {1, 0, 0},   {0.25F, 0.5F, 2}, {-2, 0.5F, 0.25F},
                            {-1, -1, 1}, {1, -1, -1}, {1, 1, -1}};
    const systems s = begin_systems(is, some_layout(is.turn / 2), is.turn % 2, is.turn % 2,
                                    is.n <= SHORT_LENGTH ? COUNT_OF(rows) : 3);
    for (int block = 0; block < s.x.count; block++) {
        const real *row = rows[is.n <= SHORT_LENGTH ? block : 2 * block + is.turn % 2];
        generate_constant(&s, block, row[0], row[1], row[2]);
    }
    check_against_lapack(s);
}

TEST(circulants_that_defeat_bordering) {
    for_regimes(LONG_LENGTH, PIVOTING_METHODS, PERIODIC, check_circulants);
    for (int n = 64; n <= 1024; n *= 2)
        for_methods(n, n / 64, PIVOTING_METHODS, PERIODIC, check_circulants);
}

/* Pivoting can pass over one row for most of the ring, and that row then gathers a rounding error at each
 * step. Few rings gather enough to fail, so there are many. */
TEST(long_rings_of_waves) {
    const gtsv_case is = {SHOAL_GTSV_PIVOT, .is_periodic = true, .n = LONG_LENGTH};
    const systems s = begin_systems(is, STRIDED_PADDED, 1, 3, runs_all_cases() ? 40 : 4);
    for (int block = 0; block < s.x.count; block++)
        generate(&s, block, INDEFINITE);
    solve_and_check(s);
}

static void rotate_by_one(scalar *entries, int n) {
    const scalar first = entries[0];
    memmove(entries, entries + 1, (size_t)(n - 1) * sizeof *entries);
    entries[n - 1] = first;
}

/* The corners hold one of the strongly coupled pairs. In system 1, row 0 holds nothing else. */
static void check_pair_across_the_seam(gtsv_case is) {
    const systems s = begin_systems(is, some_layout(is.turn), 1, 1, 2);
    for (int block = 0; block < 2; block++) {
        generate(&s, block, ZERO_DIAGONAL);
        rotate_by_one(given_block(&s.lower, block), is.n);
        rotate_by_one(given_block(&s.diagonal, block), is.n);
        rotate_by_one(given_block(&s.upper, block), is.n);
    }
    given_block(&s.upper, 1)[0] = 0;
    check_against_lapack(s);
}

TEST(regular_only_by_their_corners) {
    for_regimes(MEDIUM_LENGTH, PIVOTING_METHODS, PERIODIC, check_pair_across_the_seam);
}

/* The odd system has one row that does not sum to zero, and that makes it regular. */
static void check_zero_row_sums(gtsv_case is) {
    systems s =
        begin_systems(is, some_layout(is.turn / 2), is.turn % 2, is.turn % 2, is.n <= MEDIUM_LENGTH ? 3 : 1);
    for (int block = 0; block < s.x.count; block++)
        generate(&s, block, block == 0 ? ZERO_ROW_SUMS : block == 1 ? WEAKLY_DOMINANT : GENERAL);
    for (int i = 0; s.x.count > 2 && i < is.n; i++)
        given_block(&s.diagonal, 2)[i] = -(given_block(&s.lower, 2)[i] + given_block(&s.upper, 2)[i]);
    solve(&s);
    for (int block = 0; block < s.x.count; block++)
        block == 1 ? expect_solved(&s, block) : expect_failed_at(&s, block, is.n);
}

TEST(rows_that_sum_to_zero_are_singular) {
    for_regimes(LONG_LENGTH, PIVOTING_METHODS, PERIODIC, check_zero_row_sums);
}

static void check_spoilt_corners(gtsv_case is) {
    systems s = begin_systems(is, some_layout(is.turn), 1, 1, 3);
    given_block(&s.lower, 0)[0] = is.turn % 2 ? NAN : INFINITY;
    given_block(&s.upper, 2)[is.n - 1] = is.turn % 2 ? INFINITY : NAN;
    solve(&s);
    expect_failed(&s, 0), expect_solved(&s, 1), expect_failed(&s, 2);
}

TEST(corners_that_are_not_finite) {
    for_regimes(MEDIUM_LENGTH, ALL_METHODS, PERIODIC, check_spoilt_corners);
}
