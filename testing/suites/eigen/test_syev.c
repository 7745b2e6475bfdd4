#include "suites/eigen/spectral_suite.h"

TEST(every_size) {
    check_square_blocks(&ROUTINE(syev));
}

TEST(every_kind_of_block) {
    check_every_kind(&ROUTINE(syev));
}

TEST(non_finite_blocks_leave_their_neighbours_alone) {
    check_neighbours(&ROUTINE(syev));
}

TEST(the_ratio_sees_a_wrong_result) {
    check_the_ratio(&ROUTINE(syev));
}

TEST(close_eigenvalues) {
    const scalar rows[] = {2, 0, 0, 0, (real)2.36, (real)0.48, 0, (real)0.48, (real)2.64};
    check_values(&ROUTINE(syev), 3, 3, rows, (const double[]){2, 2, 3}, 4);
}

/* The ratio requires orthonormal vectors. */
TEST(a_multiple_eigenvalue) {
    check_values(&ROUTINE(syev), 3, 3, (const scalar[]){7, 0, 0, 0, 7, 0, 0, 0, 7}, (const double[]){7, 7, 7},
                 1);
    check_values(&ROUTINE(syev), 3, 3, (const scalar[9]){0}, (const double[3]){0}, 0);
}

TEST(equal_diagonal_entries_do_not_stop_the_iteration) {
    check_values(&ROUTINE(syev), 3, 3, (const scalar[]){-2, 1, 0, 1, -2, 1, 0, 1, -2},
                 (const double[]){-2 - sqrt(2.0), -2, -2 + sqrt(2.0)}, 4);
}

TEST(values_beyond_the_range_are_infinite) {
    const real most = REAL_LIMIT(MAX);
    check_values(&ROUTINE(syev), 2, 2, (const scalar[]){most, most, most, -most},
                 (const double[]){-INFINITY, INFINITY}, 0);
}

TEST(the_least_subnormal_entries) {
    const real least = REAL_LIMIT(TRUE_MIN);
    check_values(&ROUTINE(syev), 2, 2, (const scalar[]){2 * least, least, least, 2 * least},
                 (const double[]){least, 3 * least}, 0);
}

/* Clement's matrix has sqrt(i (n - i)) beside a diagonal of zeros, and the values 1 - n, 3 - n, ..., n - 1.
 * Phases do not change them. */
TEST(clements_matrix) {
    enum { N = 11 };
    scalar rows[N * N] = {0};
    double expected[N];
    for (int i = 0; i < N; i++) {
        expected[i] = 1 - N + 2 * i;
        if (i == 0)
            continue;
        const double size = sqrt(i * (N - i)), angle = IS_COMPLEX ? i : 0;
        rows[packed_index(N, i, i - 1)] = make_scalar(size * cos(angle), size * sin(angle));
        rows[packed_index(N, i - 1, i)] = make_scalar(size * cos(angle), -size * sin(angle));
    }
    check_values(&ROUTINE(syev), N, N, rows, expected, 2 * N);
}

TEST(a_shared_block_for_the_values_alone) {
    for (int n = 3; n <= 19; n += 8) {
        trial t = begin_spectra(&ROUTINE(syev), SHOAL_VALUES, n, n, n, 3);
        t.a.count = 1;
        run_as_described(&t);
    }
}
