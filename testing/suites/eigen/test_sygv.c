#include "suites/eigen/spectral_suite.h"
#include "support/cholesky_checks.h"

TEST(every_size) {
    check_square_blocks(&ROUTINE(sygv));
}

TEST(every_kind_of_block) {
    check_every_kind(&ROUTINE(sygv));
}

TEST(non_finite_blocks_leave_their_neighbours_alone) {
    check_neighbours(&ROUTINE(sygv));
}

TEST(the_ratio_sees_a_wrong_result) {
    check_the_ratio(&ROUTINE(sygv));
}

TEST(b_that_is_not_positive_definite) {
    const int sizes[] = {1, 2, 3, 5, 8, 17, 33};
    for (int turn = 0; turn < 2 * COUNT_OF(sizes); turn++) {
        const int n = sizes[turn / 2];
        if (n > 8 && !takes_costly_case(turn))
            continue;
        trial t = begin_spectra(&ROUTINE(sygv), turn % 3 ? SHOAL_VECTORS : SHOAL_VALUES, n, n, turn,
                                flawed_batch(n));
        plant_flaws_in_turn(&t.b, t.is.uplo, n, turn);
        run_as_described(&t);
    }
}

/* A bar's stiffness tridiag(-1, 2, -1) and mass tridiag(1, 4, 1) have the values (1 - c) / (2 + c), where
 * c = cos(k pi / (n + 1)). Here they are multiplied by 2^a_exponent and 2^b_exponent. */
static void check_bar(int n, int a_exponent, int b_exponent, int turn) {
    trial t = begin_spectra(&ROUTINE(sygv), turn % 5 ? SHOAL_VECTORS : SHOAL_VALUES, n, n, turn, 3);
    describe_case(", exponents %d and %d", a_exponent, b_exponent);
    double *expected = case_memory((size_t)n, sizeof *expected);
    for (int j = 0; j < n; j++) {
        for (int i = 0; i < n; i++) {
            const double is_beside = abs(i - j) == 1;
            given_block(&t.a, BY_HAND)[packed_index(n, i, j)] =
                (real)ldexp(i == j ? 2 : -is_beside, a_exponent);
            given_block(&t.b, BY_HAND)[packed_index(n, i, j)] =
                (real)ldexp(i == j ? 4 : is_beside, b_exponent);
        }
        const double c = cos((j + 1) * acos(-1.0) / (n + 1));
        expected[j] = (real)ldexp((1 - c) / (2 + c), a_exponent - b_exponent);
    }
    run_as_described(&t);
    const double largest = expected[n - 1];
    expect_values(&t, n, expected,
                  isfinite(largest)
                      ? LAPACK_THRESHOLD * (double)REAL_LIMIT(EPSILON) * largest + REAL_LIMIT(TRUE_MIN)
                      : 0);
}

/* The values may overflow or underflow, but the vectors are always in range. */
TEST(b_scaled_far_from_a) {
    const int exponents[] = {REAL_LIMIT(MIN_EXP) + 9, 0, REAL_LIMIT(MAX_EXP) - 9}, sizes[] = {2, 3, 7, 18};
    int turn = 0;
    for (int i = 0; i < COUNT_OF(sizes); i++)
        for (int pair = 0; pair < 9; pair++)
            if (sizes[i] <= 3 || takes_costly_case(pair))
                check_bar(sizes[i], exponents[pair / 3], exponents[pair % 3], turn++);
}

/* Unknowns in very different units scale the rows and columns of both blocks, and leave the values alone. */
TEST(a_and_b_graded_alike) {
    const real up = (real)ldexp(1.0, REAL_LIMIT(MAX_EXP) / 2 - 9), down = 1 / up;
    for (int turn = 0; turn < HAND_TURNS; turn++) {
        trial t = begin_by_hand(&ROUTINE(sygv), SHOAL_VECTORS, 2, 2, turn,
                                (const scalar[]){2 * up * up, -1, -1, 2 * down * down});
        set_by_rows(&t.b, BY_HAND, (const scalar[]){4 * up * up, 1, 1, 4 * down * down});
        run_as_described(&t);
        expect_values(&t, 2, (const double[]){0.2, 1}, 8 * REAL_LIMIT(EPSILON));
    }
}
