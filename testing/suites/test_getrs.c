#include "reference/oracle.h"
#include "reference/ratios.h"
#include "support/generators.h"

#include <math.h>
#include <string.h>

typedef struct {
    shoal_trans trans;
    int n;
    operand a, factors, b;
    int *pivots; /* packed, or NULL */
} systems;

static systems begin_systems(layout form, shoal_trans trans, int n, int nrhs, int64_t matrix_count,
                             int64_t batch) {
    begin_case("getrs %d, n %d, nrhs %d, layout %d", trans, n, nrhs, form);
    const systems s = {trans,
                       n,
                       matrices(form, n, n, matrix_count),
                       matrices(form, n, n, matrix_count),
                       matrices(form, n, nrhs, batch),
                       case_memory((size_t)(n * matrix_count), sizeof(int))};
    fill_random(&s.a);
    return s;
}

/* b = op(A) x for a random x, so that scaled matrices have solutions in range. */
static void make_right_sides(const systems *s) {
    const operand x = matrices(STRIDED_TIGHT, s->n, s->b.columns, s->b.count);
    fill_random(&x);
    for (int64_t block = 0; block < x.count; block++)
        oracle_gemm(s->trans, SHOAL_NO_TRANS, s->n, x.columns, s->n, 1, given_block(&s->a, block),
                    given_block(&x, block), 0, given_block(&s->b, block));
}

static void factor_with_lapack(const systems *s) {
    memcpy(s->factors.given, s->a.given, packed_count(s->n, s->n) * (size_t)s->a.count * sizeof(scalar));
    for (int64_t block = 0; block < s->a.count; block++)
        oracle_getrf(s->n, s->n, given_block(&s->factors, block), s->pivots + block * s->n);
}

static void solve(systems *s) {
    const operand *a = &s->factors, *b = &s->b;
    upload_for_batch(&s->factors, b->count);
    upload(&s->b);
    const integers pivots = upload_integers(b->form, s->n, a->count, s->pivots);
    const int *ipiv = s->pivots ? pivots.memory : NULL;
    const int64_t ldipiv = a->count == 1 ? 0 : pivots.ld;
    if (uses_pointers(b->form))
        EXPECT_SUCCESS(SHOAL(getrs_batched)(test_queue, s->trans, s->n, b->columns, a->pointers, a->ld, ipiv,
                                            ldipiv, b->pointers, b->ld, b->count));
    else
        EXPECT_SUCCESS(SHOAL(getrs_strided)(test_queue, s->trans, s->n, b->columns, a->base, a->ld, a->stride,
                                            ipiv, ldipiv, b->base, b->ld, b->stride, b->count));
    download(&s->b);
    expect_unchanged(a);
}

static void expect_solved(const systems *s, int64_t block) {
    EXPECT_RATIO(solve_ratio(s->trans, s->n, s->b.columns, given_block(&s->a, block),
                             given_block(&s->b, block), result_block(&s->b, block)),
                 LAPACK_THRESHOLD, block);
}

static void solve_and_check(systems s) {
    make_right_sides(&s);
    solve(&s);
    for (int64_t block = 0; block < s.b.count; block++)
        expect_solved(&s, block);
}

/* Graded columns are left out: a transposed solve with them overflows in LAPACK too. */
static void check_lapacks_factors(layout form, shoal_trans trans, int n, int nrhs, int64_t batch) {
    const systems s = begin_systems(form, trans, n, nrhs, batch, batch);
    fill_with_kinds(&s.a, KIND_GRADED_COLUMNS);
    factor_with_lapack(&s);
    solve_and_check(s);
}

static void every_size_and_layout(void **state) {
    (void)state;
    for (int n = 0; n <= 33; n++)
        for (layout form = 0; form < LAYOUT_COUNT; form++)
            check_lapacks_factors(form, SHOAL_NO_TRANS, n, 1, ragged_batch(n));
}

static void transposes_and_several_right_sides(void **state) {
    (void)state;
    for (int n = 1; n <= 33; n++)
        for (int option = 0; option < 3; option++)
            check_lapacks_factors(some_layout(n + option), (shoal_trans)(SHOAL_NO_TRANS + option), n,
                                  (n + option) % 5 + (option > 0), 11);
    check_lapacks_factors(POINTERS_PADDED, SHOAL_NO_TRANS, 6, 70, 7);
}

static void large_blocks(void **state) {
    (void)state;
    const int sizes[] = {48, 64, 65, 128, 129};
    for (int i = 0; i < 2 * COUNT_OF(sizes); i++)
        check_lapacks_factors(some_layout(i / 2), i % 2 ? SHOAL_TRANS : SHOAL_NO_TRANS, sizes[i / 2],
                              1 + i % 3, 3);
}

static void shared_factors(void **state) {
    (void)state;
    for (int n = 1; n <= 36; n += 5)
        for (layout form = 0; form < LAYOUT_COUNT; form++) {
            const systems s = begin_systems(form, n % 2 ? SHOAL_TRANS : SHOAL_NO_TRANS, n, 2, 1, 9);
            factor_with_lapack(&s);
            solve_and_check(s);
        }
}

static void factor_with_shoal(systems *s) {
    operand a = s->a;
    upload(&a);
    integers pivots = upload_integers(STRIDED_TIGHT, s->n, a.count, NULL);
    EXPECT_SUCCESS(SHOAL(getrf_batched)(test_queue, s->n, s->n, a.pointers, a.ld,
                                        s->pivots ? pivots.memory : NULL, s->n, NULL, a.count));
    download(&a);
    download_integers(&pivots);
    s->factors.given = a.result;
    s->pivots = s->pivots ? pivots.values : NULL;
}

static void without_pivoting(void **state) {
    (void)state;
    for (int n = 1; n <= 35; n++) {
        systems s = begin_systems(POINTERS_PADDED, n % 2 ? SHOAL_TRANS : SHOAL_NO_TRANS, n, 2, 5, 5);
        s.pivots = NULL;
        fill_dominant(&s.a);
        factor_with_shoal(&s);
        solve_and_check(s);
    }
}

static void lapack_solves_with_shoals_factors(void **state) {
    (void)state;
    for (int n = 1; n <= 40; n += 3) {
        systems s = begin_systems(POINTERS_TIGHT, SHOAL_NO_TRANS, n, 1, 1, 1);
        factor_with_shoal(&s);
        make_right_sides(&s);
        s.b.result = memcpy(case_memory((size_t)n, sizeof(scalar)), s.b.given, (size_t)n * sizeof(scalar));
        oracle_getrs(s.trans, n, 1, s.factors.given, s.pivots, s.b.result);
        expect_solved(&s, 0);
    }
}

/* (I + ones) x = n + 1 has the condition number n + 1. */
static void no_cliff_where_on_chip_memory_ends(void **state) {
    (void)state;
    const int sizes[] = {1, 3, 27, 33, 64, 128, 129, 200};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        const int n = sizes[i];
        systems s = begin_systems(POINTERS_TIGHT, SHOAL_NO_TRANS, n, 1, 1, 1);
        fill_with(&s.a, 1);
        for (int k = 0; k < n; k++)
            s.a.given[packed_index(n, k, k)] = 2;
        fill_with(&s.b, (real)(n + 1));
        factor_with_shoal(&s);
        solve(&s);
        fill_with(&s.b, 1);
        EXPECT_RATIO(relative_difference((size_t)n, s.b.result, s.b.given) / ROUNDOFF / (n + 1),
                     LAPACK_THRESHOLD, 0);
    }
}

static void a_zero_on_the_diagonal(void **state) {
    (void)state;
    systems s = begin_systems(POINTERS_TIGHT, SHOAL_NO_TRANS, 2, 1, 1, 1);
    set_by_rows(&s.a, 0, (const scalar[]){0, 2, -3, 0});
    set_by_rows(&s.b, 0, (const scalar[]){1, -4});
    factor_with_shoal(&s);
    solve(&s);
    expect_by_rows(&s.b, 0, (const scalar[]){(real)4 / 3, 0.5F});
}

static void bad_pivots_and_singular_factors_affect_only_their_block(void **state) {
    (void)state;
    const int bad_pivots[] = {0, -7, INT32_MIN, INT32_MAX, 36};
    for (int n = 1; n <= 35; n++) {
        systems s = begin_systems(some_layout(n), n % 3 ? SHOAL_NO_TRANS : SHOAL_TRANS, n, 2, 5, 5);
        factor_with_lapack(&s);
        make_right_sides(&s);
        s.pivots[n + n / 2] = n % 2 ? n + 1 : bad_pivots[n % COUNT_OF(bad_pivots)];
        given_block(&s.factors, 3)[0] = 0;
        solve(&s);
        for (int block = 0; block < 5; block += 2)
            expect_solved(&s, block);
        for (int i = 0; i < 2 * n; i++)
            EXPECT(isnan(result_block(&s.b, 1)[i]), "a bad pivot left a number in entry %d", i);
        EXPECT(!isfinite(result_block(&s.b, 3)[s.trans == SHOAL_NO_TRANS ? 0 : n - 1]),
               "singular factors gave a number");
    }
}

static void bad_arguments(void **state) {
    (void)state;
    systems s = begin_systems(POINTERS_TIGHT, SHOAL_NO_TRANS, 3, 2, 2, 2);
    make_right_sides(&s);
    upload(&s.a), upload(&s.b);
    const int *ipiv = upload_integers(STRIDED_TIGHT, 3, 2, NULL).memory;
    shoal_queue q = test_queue;
    const shoal_trans N = SHOAL_NO_TRANS;
    scalar **A = s.a.pointers, **B = s.b.pointers;
    EXPECT_REFUSED(SHOAL(getrs_batched)(NULL, N, 3, 2, A, 3, ipiv, 3, B, 3, 2), "getrs_batched: queue");
    EXPECT_REFUSED(SHOAL(getrs_batched)(q, (shoal_trans)1, 3, 2, A, 3, ipiv, 3, B, 3, 2), "trans is 1");
    EXPECT_REFUSED(SHOAL(getrs_batched)(q, N, -3, 2, A, 3, ipiv, 3, B, 3, 2), ": n is -3");
    EXPECT_REFUSED(SHOAL(getrs_batched)(q, N, 3, -2, A, 3, ipiv, 3, B, 3, 2), "nrhs is -2");
    EXPECT_REFUSED(SHOAL(getrs_batched)(q, N, 3, 2, NULL, 3, ipiv, 3, B, 3, 2), "A must not be NULL");
    EXPECT_REFUSED(SHOAL(getrs_batched)(q, N, 3, 2, A, 2, ipiv, 3, B, 3, 2), "lda is 2");
    EXPECT_REFUSED(SHOAL(getrs_batched)(q, N, 3, 2, A, 3, ipiv, 2, B, 3, 2), "ldipiv is 2");
    EXPECT_REFUSED(SHOAL(getrs_batched)(q, N, 3, 2, A, 3, ipiv, -3, B, 3, 2), "ldipiv is -3");
    EXPECT_REFUSED(SHOAL(getrs_batched)(q, N, 3, 2, A, 3, ipiv, 3, NULL, 3, 2), "B must not be NULL");
    EXPECT_REFUSED(SHOAL(getrs_batched)(q, N, 3, 2, A, 3, ipiv, 3, B, 2, 2), "ldb is 2");
    EXPECT_REFUSED(SHOAL(getrs_batched)(q, N, 3, 2, A, 3, ipiv, 3, B, 3, -2), "batch is -2");
    EXPECT_REFUSED(SHOAL(getrs_strided)(q, N, 3, 2, s.a.base, 3, -9, ipiv, 3, s.b.base, 3, 6, 2),
                   "getrs_strided: stridea is -9");
    EXPECT_REFUSED(SHOAL(getrs_strided)(q, N, 3, 2, s.a.base, 3, 9, ipiv, 3, s.b.base, 3, 0, 2),
                   "strideb is 0");
    expect_unchanged(&s.b);
    EXPECT_SUCCESS(SHOAL(getrs_batched)(q, N, 3, 2, NULL, 3, NULL, 0, NULL, 3, 0));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_size_and_layout),
        cmocka_unit_test(transposes_and_several_right_sides),
        cmocka_unit_test(large_blocks),
        cmocka_unit_test(shared_factors),
        cmocka_unit_test(without_pivoting),
        cmocka_unit_test(lapack_solves_with_shoals_factors),
        cmocka_unit_test(no_cliff_where_on_chip_memory_ends),
        cmocka_unit_test(a_zero_on_the_diagonal),
        cmocka_unit_test(bad_pivots_and_singular_factors_affect_only_their_block),
        cmocka_unit_test(bad_arguments),
    };
    return RUN_SUITE(PRECISION_LETTER "getrs", tests, argc, argv);
}
