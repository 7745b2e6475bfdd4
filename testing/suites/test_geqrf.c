#include "reference/oracle.h"
#include "reference/ratios.h"
#include "support/generators.h"

#include <string.h>
#include <tgmath.h>

typedef struct {
    operand a, tau;
} factors;

static operand begin_blocks(layout form, int m, int n, int64_t batch) {
    begin_case("geqrf %dx%d, layout %d", m, n, form);
    return matrices(form, m, n, batch);
}

static factors factor(operand a) {
    operand tau = vectors(a.margin ? STRIDED_PADDED : STRIDED_TIGHT, a.rows < a.columns ? a.rows : a.columns,
                          1, a.count);
    fill_with(&tau, NAN);
    upload(&a), upload(&tau);
    if (uses_pointers(a.form))
        EXPECT_SUCCESS(SHOAL(geqrf_batched)(test_queue, a.rows, a.columns, a.pointers, a.ld, tau.base,
                                            tau.stride, a.count));
    else
        EXPECT_SUCCESS(SHOAL(geqrf_strided)(test_queue, a.rows, a.columns, a.base, a.ld, a.stride, tau.base,
                                            tau.stride, a.count));
    download(&a), download(&tau);
    return (factors){a, tau};
}

/* Householder QR is accurate column by column, so each is scaled to the same size before it is judged. */
static void expect_factored(const factors *f, int64_t block) {
    const int m = f->a.rows, n = f->a.columns;
    scalar *a = case_memory(packed_count(m, n), sizeof *a), *qr = case_memory(packed_count(m, n), sizeof *qr);
    for (int j = 0; j < n; j++) {
        real largest = 0;
        for (int i = 0; i < m; i++)
            largest = fmax(largest, fabs(given_block(&f->a, block)[packed_index(m, i, j)]));
        const int exponent = largest > 0 ? ilogb(largest) : 0;
        for (int i = 0; i < m; i++) {
            const size_t at = packed_index(m, i, j);
            a[at] = scalbn(given_block(&f->a, block)[at], -exponent);
            qr[at] = scalbn(result_block(&f->a, block)[at], i <= j ? -exponent : 0);
        }
    }
    EXPECT_RATIO(qr_ratio(m, n, a, qr, result_block(&f->tau, block)), LAPACK_THRESHOLD, block);
}

static void expect_lapacks_answer(const factors *f, int64_t block, double tolerance) {
    const size_t count = packed_count(f->a.rows, f->a.columns), reflectors = (size_t)f->tau.rows;
    scalar *expected =
        memcpy(case_memory(count, sizeof *expected), given_block(&f->a, block), count * sizeof *expected);
    scalar *tau = case_memory(reflectors, sizeof *tau);
    oracle_geqrf(f->a.rows, f->a.columns, expected, tau);
    EXPECT(relative_difference(count, result_block(&f->a, block), expected) <= tolerance,
           "block %d is not LAPACK's", (int)block);
    EXPECT(relative_difference(reflectors, result_block(&f->tau, block), tau) <= tolerance,
           "tau %d is not LAPACK's", (int)block);
}

static void check_hard_matrices(layout form, int m, int n, int64_t batch) {
    const operand a = begin_blocks(form, m, n, batch);
    const matrix_kind *kinds = fill_with_kinds(&a, KIND_COUNT);
    const factors f = factor(a);
    for (int64_t block = 0; block < batch; block++) {
        expect_factored(&f, block);
        /* Triangles need no reflector at all. The dominant lower ones leave no sign in doubt. */
        if (kinds[block] == KIND_UPPER || kinds[block] == KIND_DIAGONAL)
            expect_lapacks_answer(&f, block, 0);
        if (kinds[block] == KIND_LOWER)
            expect_lapacks_answer(&f, block, (double)LAPACK_THRESHOLD * m * ROUNDOFF);
    }
}

static void every_size_and_layout(void **state) {
    (void)state;
    for (int n = 0; n <= 33; n++)
        for (layout form = 0; form < LAYOUT_COUNT; form++)
            check_hard_matrices(form, n, n, ragged_batch(n));
}

static void rectangles(void **state) {
    (void)state;
    const int sides[] = {0, 1, 2, 3, 5, 8, 11, 16, 19, 32, 33};
    for (int i = 0; i < COUNT_OF(sides); i++)
        for (int j = 0; j < COUNT_OF(sides); j++)
            if (i != j)
                check_hard_matrices(some_layout(i + j), sides[i], sides[j], KIND_COUNT);
}

static void large_blocks(void **state) {
    (void)state;
    check_hard_matrices(POINTERS_PADDED, 48, 48, KIND_COUNT);
    const int shapes[][2] = {{64, 64}, {90, 91}, {129, 129}, {250, 250}, {700, 9}, {9, 700}, {4100, 16}};
    for (int i = 0; i < COUNT_OF(shapes); i++)
        check_hard_matrices(some_layout(i), shapes[i][0], shapes[i][1], 2);
}

static void squares_that_overflow_or_vanish(void **state) {
    (void)state;
    const bool is_single = sizeof(real) == sizeof(float);
    const real scales[] = {(real)(is_single ? 1e30 : 1e200), (real)(is_single ? 1e-30 : 1e-200), 1,
                           REAL_LIMIT(MAX) / 6, REAL_LIMIT(TRUE_MIN)};
    for (int m = 2; m <= 38; m += 3) {
        const operand a = begin_blocks(POINTERS_PADDED, m, 1, COUNT_OF(scales));
        for (int block = 0; block < COUNT_OF(scales); block++)
            given_block(&a, block)[0] = 3 * scales[block], given_block(&a, block)[m - 1] = 4 * scales[block];
        const factors f = factor(a);
        for (int block = 0; block < COUNT_OF(scales); block++) {
            const scalar found[] = {result_block(&f.a, block)[0] / scales[block],
                                    result_block(&f.a, block)[m - 1], result_block(&f.tau, block)[0]};
            EXPECT_RATIO(relative_difference(3, found, (const scalar[]){-5, 0.5F, (real)1.6}) / ROUNDOFF,
                         LAPACK_THRESHOLD, block);
        }
    }
}

/* A tail whose squares underflow is still a tail: LAPACK reflects, and R changes sign. */
static void a_tiny_tail_is_not_a_zero_one(void **state) {
    (void)state;
    for (int m = 2; m <= 38; m += 3) {
        const operand a = begin_blocks(STRIDED_TIGHT, m, 1, 2);
        given_block(&a, 0)[0] = given_block(&a, 1)[0] = 1;
        given_block(&a, 0)[m - 1] = NEAR_UNDERFLOW;
        const factors f = factor(a);
        EXPECT(result_block(&f.a, 0)[0] == -1 && fabs(f.tau.result[0] - 2) <= 4 * ROUNDOFF,
               "the tiny tail was not reflected");
        EXPECT(result_block(&f.a, 1)[0] == 1 && f.tau.result[1] == 0, "the zero tail was reflected");
    }
}

/* The trailing block is tiny only once the first row is left behind, so no scaling beforehand would save it.
 */
static void graded_rows_keep_their_accuracy(void **state) {
    (void)state;
    for (int n = 3; n <= 36; n += 3) {
        const operand a = begin_blocks(POINTERS_TIGHT, n, n, 1),
                      trailing = matrices(POINTERS_TIGHT, n - 1, n - 1, 1);
        generate_matrix(KIND_NEAR_UNDERFLOW, n - 1, n - 1, trailing.given);
        for (int j = 0; j < n; j++)
            a.given[packed_index(n, 0, j)] = 1;
        for (int j = 1; j < n; j++)
            memcpy(a.given + packed_index(n, 1, j), trailing.given + packed_index(n - 1, 0, j - 1),
                   (size_t)(n - 1) * sizeof(scalar));
        const factors f = factor(a);
        scalar *corner = case_memory(packed_count(n - 1, n - 1), sizeof *corner);
        for (int j = 1; j < n; j++)
            memcpy(corner + packed_index(n - 1, 0, j - 1), f.a.result + packed_index(n, 1, j),
                   (size_t)(n - 1) * sizeof(scalar));
        EXPECT_RATIO(qr_ratio(n - 1, n - 1, trailing.given, corner, f.tau.result + 1), LAPACK_THRESHOLD, 0);
    }
}

static void bits_do_not_depend_on_neighbours(void **state) {
    (void)state;
    for (int n = 1; n <= 34; n++) {
        const operand alone = begin_blocks(POINTERS_TIGHT, n, n, 1);
        const size_t bytes = packed_count(n, n) * sizeof(scalar);
        fill_random(&alone);
        const factors expected = factor(alone);
        const operand crowd = matrices(STRIDED_PADDED, n, n, 2 * ragged_batch(n) / 3);
        fill_crowd(&crowd, alone.given);
        const factors f = factor(crowd);
        for (int64_t block = 1; block < crowd.count; block += CROWD_PERIOD)
            EXPECT(memcmp(result_block(&f.a, block), expected.a.result, bytes) == 0 &&
                       memcmp(result_block(&f.tau, block), expected.tau.result, (size_t)n * sizeof(scalar)) ==
                           0,
                   "block %d differs", (int)block);
    }
}

static void bad_arguments(void **state) {
    (void)state;
    operand a = begin_blocks(POINTERS_TIGHT, 4, 3, 2), taus = vectors(STRIDED_TIGHT, 3, 1, 2);
    fill_random(&a);
    upload(&a), upload(&taus);
    shoal_queue q = test_queue;
    scalar **A = a.pointers, *tau = taus.base;
    EXPECT_REFUSED(SHOAL(geqrf_batched)(NULL, 4, 3, A, 4, tau, 3, 2), "geqrf_batched: queue");
    EXPECT_REFUSED(SHOAL(geqrf_batched)(q, -4, 3, A, 4, tau, 3, 2), ": m is -4");
    EXPECT_REFUSED(SHOAL(geqrf_batched)(q, 4, -3, A, 4, tau, 3, 2), ": n is -3");
    EXPECT_REFUSED(SHOAL(geqrf_batched)(q, 4, 3, NULL, 4, tau, 3, 2), "A must not be NULL");
    EXPECT_REFUSED(SHOAL(geqrf_batched)(q, 4, 3, A, 3, tau, 3, 2), "lda is 3");
    EXPECT_REFUSED(SHOAL(geqrf_batched)(q, 4, 3, A, 4, NULL, 3, 2), "tau must not be NULL");
    EXPECT_REFUSED(SHOAL(geqrf_batched)(q, 4, 3, A, 4, tau, 2, 2), "ldtau is 2, but must be at least 3");
    EXPECT_REFUSED(SHOAL(geqrf_batched)(q, 4, 3, A, 4, tau, 0, 2), "ldtau is 0");
    EXPECT_REFUSED(SHOAL(geqrf_batched)(q, 4, 3, A, 4, tau, -3, 2), "ldtau is -3");
    EXPECT_REFUSED(SHOAL(geqrf_batched)(q, 4, 3, A, 4, tau, 3, -2), "batch is -2");
    EXPECT_REFUSED(SHOAL(geqrf_strided)(q, 4, 3, a.base, 4, 0, tau, 3, 2), "geqrf_strided: stridea is 0");
    EXPECT_REFUSED(SHOAL(geqrf_strided)(q, 4, 3, a.base, 4, -12, tau, 3, 2), "stridea is -12");
    expect_unchanged(&a);
    expect_unchanged(&taus);
    EXPECT_SUCCESS(SHOAL(geqrf_batched)(q, 4, 3, NULL, 4, NULL, 0, 0));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_size_and_layout),
        cmocka_unit_test(rectangles),
        cmocka_unit_test(large_blocks),
        cmocka_unit_test(squares_that_overflow_or_vanish),
        cmocka_unit_test(a_tiny_tail_is_not_a_zero_one),
        cmocka_unit_test(graded_rows_keep_their_accuracy),
        cmocka_unit_test(bits_do_not_depend_on_neighbours),
        cmocka_unit_test(bad_arguments),
    };
    return RUN_SUITE(PRECISION_LETTER "geqrf", tests, argc, argv);
}
