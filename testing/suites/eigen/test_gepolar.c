/* The job SHOAL_VALUES stands for a NULL P. */
#include "suites/eigen/spectral_suite.h"

TEST(every_size) {
    check_square_blocks(&ROUTINE(gepolar));
}

TEST(every_kind_of_block) {
    check_every_kind(&ROUTINE(gepolar));
}

TEST(non_finite_blocks_leave_their_neighbours_alone) {
    check_neighbours(&ROUTINE(gepolar));
}

TEST(the_ratio_sees_a_wrong_result) {
    check_the_ratio(&ROUTINE(gepolar));
}

TEST(tall_blocks) {
    check_oblong_blocks(&ROUTINE(gepolar), false);
}

static void expect_near(const operand *blocks, int block, const scalar *expected, int roundings) {
    const double difference = relative_difference(packed_count(blocks->rows, blocks->columns),
                                                  result_block(blocks, block), expected);
    EXPECT_RATIO(difference / REAL_LIMIT(EPSILON), roundings, block);
}

TEST(a_scaled_rotation) {
    for (int turn = 0; turn < HAND_TURNS; turn++) {
        trial t = begin_by_hand(&ROUTINE(gepolar), SHOAL_VECTORS, 2, 2, turn, (const scalar[]){0, -3, 3, 0});
        run_as_described(&t);
        expect_near(&t.b, BY_HAND, (const scalar[]){0, 1, -1, 0}, 4);
        expect_near(&t.c, BY_HAND, (const scalar[]){3, 0, 0, 3}, 4);
    }
}

/* Where P is well-conditioned, both factors are. */
TEST(known_factors_come_back) {
    const int shapes[][2] = {{2, 2}, {3, 2}, {3, 3}, {7, 5}, {19, 19}};
    for (int turn = 0; turn < COUNT_OF(shapes); turn++) {
        const int m = shapes[turn][0], n = shapes[turn][1];
        trial t = begin_spectra(&ROUTINE(gepolar), SHOAL_VECTORS, m, n, turn, 3);
        scalar *u = random_orthonormal(m, n), *root = case_memory(packed_count(n, n), sizeof *root),
               *p = case_copy(root, packed_count(n, n));
        generate_with_condition(1.5, n, n, root);
        oracle_gemm(SHOAL_NO_TRANS, SHOAL_CONJ_TRANS, n, n, n, 1, root, root, 0, p);
        oracle_gemm(SHOAL_NO_TRANS, SHOAL_NO_TRANS, m, n, n, 1, u, p, 0, given_block(&t.a, BY_HAND));
        run_as_described(&t);
        expect_near(&t.b, BY_HAND, u, LAPACK_THRESHOLD * m),
            expect_near(&t.c, BY_HAND, p, LAPACK_THRESHOLD * m);
    }
}

/* det A / |det A|. */
static double complex phase_of_determinant(int n, const scalar *a) {
    scalar *factors = case_copy(a, packed_count(n, n));
    int *pivots = case_memory((size_t)n, sizeof *pivots);
    oracle_getrf(n, n, factors, pivots);
    for (int i = 0; i < n; i++)
        factors[packed_index(n, i, i)] /= (real)cabs((double complex)factors[packed_index(n, i, i)]);
    return product_of_pivots(n, factors, pivots);
}

/* Each odd block is the one before it with a column negated. Half of the pairs are nearly flat. */
TEST(u_has_the_sign_of_the_determinant) {
    const int sizes[] = {1, 2, 3, 4, 5, 8, 13};
    for (int turn = 0; turn < COUNT_OF(sizes); turn++) {
        const int n = sizes[turn], batch = n <= 4 ? 32 : 4;
        trial t =
            begin_spectra(&ROUTINE(gepolar), turn % 3 ? SHOAL_VECTORS : SHOAL_VALUES, n, n, turn, batch);
        for (int block = 0; block < batch; block += 2) {
            scalar *a = given_block(&t.a, block), *mirrored = given_block(&t.a, block + 1);
            generate_with_condition(block % 4 ? 1e-3 / REAL_LIMIT(EPSILON) : 10, n, n, a);
            for (int i = 0; i < n * n; i++)
                mirrored[i] = i < n ? -a[i] : a[i];
        }
        run_as_described(&t);
        for (int block = 0; block < batch; block++)
            EXPECT(cabs(phase_of_determinant(n, result_block(&t.b, block)) -
                        phase_of_determinant(n, given_block(&t.a, block))) < 0.1,
                   "the U of block %d has another sign than A", block);
    }
}

TEST(a_null_p_has_no_layout) {
    for (int turn = 0; turn < HAND_TURNS; turn++) {
        trial t = begin_spectra(&ROUTINE(gepolar), SHOAL_VALUES, 3 + 4 * turn, 3 + 3 * turn, turn, 3);
        upload_trial(&t);
        t.is.of[C].ld = -1, t.is.of[C].stride = -1;
        EXPECT_SUCCESS(t.is.routine->enqueue(&t.is));
        download_trial(&t);
        check_as_described(&t);
    }
}
