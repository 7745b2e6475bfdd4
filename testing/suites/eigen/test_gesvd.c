#include "suites/eigen/spectral_suite.h"

TEST(every_size) {
    check_square_blocks(&ROUTINE(gesvd));
}

TEST(every_kind_of_block) {
    check_every_kind(&ROUTINE(gesvd));
}

TEST(non_finite_blocks_leave_their_neighbours_alone) {
    check_neighbours(&ROUTINE(gesvd));
}

TEST(the_ratio_sees_a_wrong_result) {
    check_the_ratio(&ROUTINE(gesvd));
}

TEST(tall_blocks) {
    check_oblong_blocks(&ROUTINE(gesvd), false);
}

TEST(wide_blocks) {
    check_oblong_blocks(&ROUTINE(gesvd), true);
}

/* The ratio requires orthonormal vectors. */
TEST(zero_singular_values_have_vectors) {
    const int shapes[][2] = {{2, 2}, {3, 3}, {4, 4}, {5, 3}, {3, 6}, {8, 8}, {18, 18}, {30, 7}, {7, 30}};
    for (int turn = 0; turn < COUNT_OF(shapes); turn++) {
        const int m = shapes[turn][0], n = shapes[turn][1], k = shorter_side(m, n);
        if (m * n > 64 && !takes_costly_case(turn))
            continue;
        trial t = begin_spectra(&ROUTINE(gesvd), SHOAL_VECTORS, m, n, turn, k);
        for (int rank = 0; rank < k; rank++)
            generate_with_rank(rank, m, n, given_block(&t.a, rank));
        run_as_described(&t);
        for (int rank = 0; rank < k; rank++) {
            const real *s = (const real *)result_block(&t.c, rank);
            EXPECT(s[rank] <= CLEAR_TOLERANCE * s[0], "the block of rank %d has a further value %g", rank,
                   (double)s[rank]);
        }
    }
}

TEST(a_scaled_rotation) {
    check_values(&ROUTINE(gesvd), 2, 2, (const scalar[]){0, -3, 3, 0}, (const double[]){3, 3}, 2);
}

TEST(one_row_and_one_column) {
    check_values(&ROUTINE(gesvd), 1, 3, (const scalar[]){-2, 3, 6}, (const double[]){7}, 2);
    check_values(&ROUTINE(gesvd), 3, 1, (const scalar[]){-2, 3, 6}, (const double[]){7}, 2);
    check_values(&ROUTINE(gesvd), 1, 1, (const scalar[]){-2}, (const double[]){2}, 1);
}

/* The smaller value is gap / sqrt(2), whose square is lost in A^H A. */
TEST(the_condition_number_is_not_squared) {
    const real gap = (real)(IS_SINGLE ? 1e-4 : 1e-12);
    for (int turn = 0; turn < 2 * HAND_TURNS; turn++) {
        trial t = begin_by_hand(&ROUTINE(gesvd), turn % 2 ? SHOAL_VECTORS : SHOAL_VALUES, 2, 2, turn,
                                (const scalar[]){1, 1, 0, gap});
        run_as_described(&t);
        const double smaller = values_by_hand(&t)[1];
        EXPECT(fabs(smaller - gap / sqrt(2.0)) < 2 * REAL_LIMIT(EPSILON), "the smaller value is %g", smaller);
    }
}

TEST(values_at_the_ends_of_the_range) {
    const real most = REAL_LIMIT(MAX), least = REAL_LIMIT(TRUE_MIN);
    check_values(&ROUTINE(gesvd), 2, 2, (const scalar[]){most, most, most, -most},
                 (const double[]){INFINITY, INFINITY}, 0);
    check_values(&ROUTINE(gesvd), 2, 2, (const scalar[]){3 * least, -4 * least, 4 * least, 3 * least},
                 (const double[]){5 * least, 5 * least}, 0);
}

TEST(the_values_alone_leave_u_and_vt_untouched) {
    for (int turn = 0; turn < HAND_TURNS; turn++) {
        trial t = begin_spectra(&ROUTINE(gesvd), SHOAL_VECTORS, 3 + 4 * turn, 3 + 3 * turn, turn, 3);
        upload_trial(&t);
        t.is.job = SHOAL_VALUES;
        t.is.of[B].ld = t.is.of[D].ld = -1, t.is.of[B].stride = t.is.of[D].stride = -1;
        EXPECT_SUCCESS(t.is.routine->enqueue(&t.is));
        download_trial(&t);
        check_as_described(&t);
    }
}
