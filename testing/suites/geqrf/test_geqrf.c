#include "support/trial.h"

#include <tgmath.h>

static operand begin_blocks(layout form, int m, int n, int64_t batch) {
    begin_case("geqrf %dx%d, layout %d", m, n, form);
    return matrices(form, m, n, batch);
}

static trial factor(operand a) {
    trial f = make_trial(&ROUTINE(geqrf), (routine_call){.m = a.rows, .n = a.columns}, a.form, a.count);
    f.a = a;
    run_trial(&f);
    f.tau = f.c;
    return f;
}

static void expect_lapacks_answer(const trial *f, int64_t block, double tolerance) {
    const size_t count = packed_count(f->a.rows, f->a.columns), reflectors = (size_t)f->tau.rows;
    scalar *expected = case_copy(given_block(&f->a, block), count);
    scalar *tau = case_memory(reflectors, sizeof *tau);
    oracle_geqrf(f->a.rows, f->a.columns, expected, tau);
    EXPECT(relative_difference(count, result_block(&f->a, block), expected) <= tolerance,
           "block %d is not LAPACK's", (int)block);
    EXPECT(relative_difference(reflectors, result_block(&f->tau, block), tau) <= tolerance,
           "tau %d is not LAPACK's", (int)block);
}

static void check_hard_matrices(layout form, int m, int n, int64_t batch) {
    const operand a = begin_blocks(form, m, n, batch);
    const matrix_kind *kinds = fill_for_elimination(&a, false);
    const trial f = factor(a);
    for (int64_t block = 0; block < batch; block++) {
        expect_qr(m, n, given_block(&a, block), result_block(&f.a, block), result_block(&f.tau, block),
                  block);
        /* Real upper triangles need no reflector at all. The other dominant kinds leave no sign in doubt. */
        const bool is_upper = kinds[block] == KIND_UPPER || kinds[block] == KIND_DIAGONAL;
        if (is_upper || kinds[block] == KIND_LOWER)
            expect_lapacks_answer(&f, block,
                                  is_upper && !IS_COMPLEX ? 0 : (double)LAPACK_THRESHOLD * m * ROUNDOFF);
    }
}

/* Each size has one tight layout and one padded, of the two forms. */
TEST(every_size_and_layout) {
    for (int n = 0; n <= 33; n++) {
        check_hard_matrices(n % 2 ? POINTERS_TIGHT : STRIDED_TIGHT, n, n, ragged_batch(n));
        check_hard_matrices(n % 2 ? STRIDED_PADDED : POINTERS_PADDED, n, n, ragged_batch(n));
    }
}

TEST(tall_wide_and_large_blocks) {
    for (int i = 0; i < QR_SHAPE_COUNT; i++) {
        const qr_shape shape = qr_shape_at(i);
        check_hard_matrices(some_layout(i), shape.m, shape.n, shape.batch);
        if (shape.m != shape.n)
            check_hard_matrices(some_layout(i + 1), shape.n, shape.m, shape.batch);
    }
    check_hard_matrices(POINTERS_PADDED, 250, 250, 2);
    check_hard_matrices(STRIDED_PADDED, 4100, 16, 2);
}

/* Up to four columns stay in registers, and a block of a few rows is a square and a product. */
TEST(thin_and_flat_blocks) {
    const int thin_heights[] = {33, 64, 65, 128, 129, 256, 257, 384, 385, 512, 513},
              flat_heights[] = {1, 2, 3, 4, 5, 6, 9, 12, 13}, widths[] = {13, 15, 30, 32, 33, 70};
    for (int i = 0; i < COUNT_OF(thin_heights); i++)
        check_hard_matrices(some_layout(i), thin_heights[i], 4 - i % 4, i < 4 ? ragged_batch(8) : KIND_COUNT);
    for (int h = 0, turn = 0; h < COUNT_OF(flat_heights); h++)
        for (int i = 0; i < COUNT_OF(widths); i++, turn++)
            check_hard_matrices(some_layout(turn), flat_heights[h], widths[i], KIND_COUNT);
}

/* Column heights for each regime. */
static const int heights[] = {2, 5, 8, 14, 23, 32, 38, 100, 300, 1100};

TEST(squares_that_overflow_or_vanish) {
    const bool is_single = sizeof(real) == sizeof(float);
    const real scales[] = {(real)(is_single ? 1e30 : 1e200), (real)(is_single ? 1e-30 : 1e-200), 1,
                           REAL_LIMIT(MAX) / 6, REAL_LIMIT(TRUE_MIN)};
    for (int i = 0; i < COUNT_OF(heights); i++) {
        const int m = heights[i];
        const operand a = begin_blocks(POINTERS_PADDED, m, 1, COUNT_OF(scales));
        for (int block = 0; block < COUNT_OF(scales); block++)
            given_block(&a, block)[0] = 3 * scales[block], given_block(&a, block)[m - 1] = 4 * scales[block];
        const trial f = factor(a);
        for (int block = 0; block < COUNT_OF(scales); block++) {
            const scalar found[] = {result_block(&f.a, block)[0] / scales[block],
                                    result_block(&f.a, block)[m - 1], result_block(&f.tau, block)[0]};
            EXPECT_RATIO(relative_difference(3, found, (const scalar[]){-5, 0.5F, (real)1.6}) / ROUNDOFF,
                         LAPACK_THRESHOLD, block);
        }
    }
}

/* A tail whose squares underflow is still a tail: LAPACK reflects, and R changes sign. */
TEST(a_tiny_tail_is_not_a_zero_one) {
    for (int i = 0; i < COUNT_OF(heights); i++) {
        const int m = heights[i];
        const operand a = begin_blocks(STRIDED_TIGHT, m, 1, 2);
        given_block(&a, 0)[0] = given_block(&a, 1)[0] = 1;
        given_block(&a, 0)[m - 1] = NEAR_UNDERFLOW;
        const trial f = factor(a);
        EXPECT(result_block(&f.a, 0)[0] == -1 && fabs(f.tau.result[0] - 2) <= 4 * ROUNDOFF,
               "the tiny tail was not reflected");
        EXPECT(result_block(&f.a, 1)[0] == 1 && f.tau.result[1] == 0, "the zero tail was reflected");
    }
}

#if IS_COMPLEX
/* As in LAPACK, a column with no tail is still reflected if that is what makes its entry of R real. */
TEST(an_imaginary_diagonal_is_reflected) {
    for (int i = 0; i < COUNT_OF(regime_sizes); i++) {
        const int n = regime_sizes[i];
        const operand a = begin_blocks(some_layout(i), n, n, 1);
        for (int k = 0; k < n; k++)
            a.given[packed_index(n, k, k)] = k % 2 ? make_scalar(3, 4) : 5;
        const trial f = factor(a);
        for (int k = 0; k < n; k += 2)
            EXPECT(f.tau.result[k] == 0, "the real entry %d was reflected", k);
        expect_lapacks_answer(&f, 0, LAPACK_THRESHOLD * ROUNDOFF);
    }
}
#endif

/* The trailing block is tiny only once the first row is left behind, so no scaling beforehand would save it.
 */
TEST(graded_rows_keep_their_accuracy) {
    const int orders[] = {3, 6, 12, 18, 24, 30, 36, 100, 161};
    for (int i = 0; i < COUNT_OF(orders); i++) {
        const int n = orders[i];
        const operand a = begin_blocks(POINTERS_TIGHT, n, n, 1),
                      trailing = matrices(POINTERS_TIGHT, n - 1, n - 1, 1);
        generate_matrix(KIND_NEAR_UNDERFLOW, n - 1, n - 1, trailing.given);
        for (int j = 0; j < n; j++)
            a.given[packed_index(n, 0, j)] = 1;
        for (int j = 1; j < n; j++)
            memcpy(a.given + packed_index(n, 1, j), trailing.given + packed_index(n - 1, 0, j - 1),
                   (size_t)(n - 1) * sizeof(scalar));
        const trial f = factor(a);
        scalar *corner = case_memory(packed_count(n - 1, n - 1), sizeof *corner);
        for (int j = 1; j < n; j++)
            memcpy(corner + packed_index(n - 1, 0, j - 1), f.a.result + packed_index(n, 1, j),
                   (size_t)(n - 1) * sizeof(scalar));
        EXPECT_RATIO(qr_ratio(n - 1, n - 1, trailing.given, corner, f.tau.result + 1), LAPACK_THRESHOLD, 0);
    }
}

TEST(bits_do_not_depend_on_neighbours) {
    const int orders[] = {1, 2, 3, 4, 6, 8, 11, 16, 17, 24, 32, 33, 48, 64, 96, 128};
    for (int i = 0; i < COUNT_OF(orders); i++) {
        const int n = orders[i];
        const operand alone = begin_blocks(POINTERS_TIGHT, n, n, 1);
        const size_t bytes = packed_count(n, n) * sizeof(scalar);
        fill_random(&alone);
        const trial expected = factor(alone);
        const operand crowd = matrices(STRIDED_PADDED, n, n, ragged_batch(n));
        fill_crowd(&crowd, alone.given);
        const trial f = factor(crowd);
        for (int64_t block = 1; block < crowd.count; block += CROWD_PERIOD)
            EXPECT(memcmp(result_block(&f.a, block), expected.a.result, bytes) == 0 &&
                       memcmp(result_block(&f.tau, block), expected.tau.result, (size_t)n * sizeof(scalar)) ==
                           0,
                   "block %d differs", (int)block);
    }
}
