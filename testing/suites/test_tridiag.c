#include "reference/oracle.h"
#include "reference/ratios.h"
#include "support/generators.h"

#include <tgmath.h>

static const shoal_gtsv_method methods[] = {SHOAL_GTSV_AUTO, SHOAL_GTSV_PIVOT, SHOAL_GTSV_THOMAS,
                                            SHOAL_GTSV_CR, SHOAL_GTSV_CR_PCR};
enum { METHOD_COUNT = COUNT_OF(methods), PIVOTING_METHODS = 2, STABLE_METHODS = 4 };

/* An increment that stands for interleaved storage. */
enum { INTERLEAVED = 0 };

/* Around each border between kernels, and past the last. */
static const int borders[] = {63,  64,  65,   100,  127,  128,  129,  255,  256,  257, 511,
                              512, 513, 1023, 1024, 1025, 2048, 2049, 4096, 4097, 9000};

typedef enum { DOMINANT, DIFFUSION, GENERAL, ZERO_DIAGONAL, NEUMANN } system_kind;

typedef struct {
    shoal_gtsv_method method;
    int n;
    operand lower, diagonal, upper, x;
    integers info;
} systems;

static operand lines(layout form, int n, int increment, int64_t count) {
    return increment == INTERLEAVED ? interleaved_vectors(form, n, count)
                                    : vectors(form, n, increment, count);
}

/* The corners, which must not be read, are NaN. */
static void generate(const systems *s, int64_t block, system_kind kind, real scale) {
    scalar *lower = given_block(&s->lower, block), *diagonal = given_block(&s->diagonal, block),
           *upper = given_block(&s->upper, block);
    real left = kind == NEUMANN ? 0 : 1;
    for (int i = 0; i < s->n; i++) {
        const real right = kind == NEUMANN ? (real)((i + 1 < s->n) << random_below(&test_random, 11))
                                           : (real)pow(100, 1 + random_real(&test_random));
        if (kind == DIFFUSION || kind == NEUMANN)
            lower[i] = -left, upper[i] = -right, diagonal[i] = (real)(kind == DIFFUSION) + left + right;
        else if (kind == ZERO_DIAGONAL)
            lower[i] = i % 2 ? 3 : random_scalar(), upper[i] = i % 2 ? random_scalar() : -3,
            diagonal[i] = i + 1 == s->n && s->n % 2 ? 3 : 0;
        else
            lower[i] = random_scalar(), upper[i] = random_scalar(),
            diagonal[i] = random_scalar() + (kind == GENERAL ? 0.0F
                                             : i % 3         ? 3.0F
                                                             : -3.0F);
        left = right;
        lower[i] *= scale, diagonal[i] *= scale, upper[i] *= scale;
        given_block(&s->x, block)[i] = random_scalar() * scale;
    }
    if (s->n > 0)
        lower[0] = upper[s->n - 1] = NAN;
}

static systems begin_systems(layout form, shoal_gtsv_method method, int n, int inca, int incx,
                             int64_t batch) {
    begin_case("gtsv method %d, n %d, increments %d and %d, layout %d", method, n, inca, incx, form);
    const systems s = {method,
                       n,
                       lines(form, n, inca, batch),
                       lines(form, n, inca, batch),
                       lines(form, n, inca, batch),
                       lines(form, n, incx, batch),
                       {0}};
    for (int64_t block = 0; block < batch; block++)
        generate(&s, block, DOMINANT, 1);
    return s;
}

static void solve(systems *s) {
    const operand *dl = &s->lower, *d = &s->diagonal, *du = &s->upper, *x = &s->x;
    upload_for_batch(&s->lower, x->count), upload_for_batch(&s->diagonal, x->count),
        upload_for_batch(&s->upper, x->count);
    upload(&s->x);
    s->info = upload_integers(STRIDED_TIGHT, 1, x->count, NULL);
    if (uses_pointers(x->form))
        EXPECT_SUCCESS(SHOAL(gtsv_batched)(test_queue, s->method, s->n, dl->pointers, d->pointers,
                                           du->pointers, d->increment, x->pointers, x->increment,
                                           s->info.memory, x->count));
    else
        EXPECT_SUCCESS(SHOAL(gtsv_strided)(test_queue, s->method, s->n, dl->base, d->base, du->base,
                                           d->increment, d->stride, x->base, x->increment, x->stride,
                                           s->info.memory, x->count));
    download(&s->x);
    download_integers(&s->info);
    expect_unchanged(dl), expect_unchanged(d), expect_unchanged(du);
}

static void expect_solved(const systems *s, int64_t block) {
    EXPECT(s->info.values[block] == 0, "system %d has info %d", (int)block, s->info.values[block]);
    EXPECT_RATIO(gtsv_ratio(s->n, given_block(&s->lower, block), given_block(&s->diagonal, block),
                            given_block(&s->upper, block), given_block(&s->x, block),
                            result_block(&s->x, block)),
                 LAPACK_THRESHOLD, block);
}

static void expect_failed(const systems *s, int64_t block) {
    EXPECT(s->info.values[block] >= 1 && s->info.values[block] <= s->n, "system %d has info %d", (int)block,
           s->info.values[block]);
    for (int i = 0; i < s->n; i++)
        EXPECT(isnan(result_block(&s->x, block)[i]), "system %d failed, but left a number in row %d",
               (int)block, i);
}

static void solve_and_check(systems s) {
    solve(&s);
    for (int64_t block = 0; block < s.x.count; block++)
        expect_solved(&s, block);
}

/* Overwrites the right-hand side. Returns info. */
static int solve_with_lapack(const systems *s, int64_t block) {
    return oracle_gtsv(s->n, given_block(&s->lower, block), given_block(&s->diagonal, block),
                       given_block(&s->upper, block), given_block(&s->x, block));
}

static void check_against_lapack(systems s) {
    solve(&s);
    for (int64_t block = 0; block < s.x.count; block++) {
        expect_solved(&s, block);
        EXPECT(solve_with_lapack(&s, block) == 0, "LAPACK failed");
        EXPECT_RATIO(relative_difference((size_t)s.n, result_block(&s.x, block), given_block(&s.x, block)) /
                         ROUNDOFF,
                     LAPACK_THRESHOLD, block);
    }
}

static void every_size_and_method(void **state) {
    (void)state;
    for (int n = 0; n <= 70; n++)
        for (int i = 0; i < METHOD_COUNT; i++)
            check_against_lapack(begin_systems(some_layout(n + i), methods[i], n, 1, 1, n <= 16 ? 133 : 35));
}

static void kernel_borders(void **state) {
    (void)state;
    for (int b = 0; b < COUNT_OF(borders); b++)
        for (int i = 0; i < METHOD_COUNT; i++)
            check_against_lapack(
                begin_systems(some_layout(b + i), methods[i], borders[b], 1, 1, borders[b] <= 513 ? 9 : 2));
}

/* Enough systems for a GPU to stream them instead of holding them on chip. */
static void sequential_methods_on_a_full_device(void **state) {
    (void)state;
    for (int increment = 0; increment <= 1; increment++) {
        solve_and_check(begin_systems(STRIDED_PADDED, SHOAL_GTSV_THOMAS, 133, increment, increment, 4001));
        const systems s = begin_systems(POINTERS_TIGHT, SHOAL_GTSV_PIVOT, 130, increment, increment, 4001);
        for (int block = 0; block < s.x.count; block++)
            generate(&s, block, GENERAL, 1);
        solve_and_check(s);
    }
}

static void increments_and_interleaving(void **state) {
    (void)state;
    const int pairs[][2] = {
        {INTERLEAVED, INTERLEAVED}, {1, INTERLEAVED}, {INTERLEAVED, 1}, {-1, -1}, {2, -3}};
    const int sizes[] = {1, 2, 7, 20, 64, 100, 300, 600, 4100};
    for (int i = 0; i < COUNT_OF(sizes); i++)
        for (int p = 0; p < COUNT_OF(pairs); p++)
            for (int m = 0; m < METHOD_COUNT; m += 2)
                solve_and_check(begin_systems(some_layout(i + p + m / 2), methods[m], sizes[i], pairs[p][0],
                                              pairs[p][1], sizes[i] <= 100 ? 37 : 5));
}

static void one_matrix_for_all_lines(void **state) {
    (void)state;
    for (int n = 1; n < 6000; n = 3 * n + 2)
        for (int i = 0; i < METHOD_COUNT; i++) {
            systems s = begin_systems(some_layout(n + i), methods[i], n, 1, 1, 1);
            s.x = lines(s.x.form, n, i % 2, 5);
            fill_random(&s.x);
            solve_and_check(s);
        }
}

static void diffusion_with_rough_coefficients(void **state) {
    (void)state;
    for (int b = 0; b < COUNT_OF(borders); b += 2)
        for (int i = 0; i < STABLE_METHODS; i++) {
            const systems s = begin_systems(POINTERS_TIGHT, methods[i], borders[b], 1, 1, 4);
            for (int block = 0; block < 4; block++)
                generate(&s, block, DIFFUSION, 1);
            solve_and_check(s);
        }
}

static void extreme_scales(void **state) {
    (void)state;
    for (int n = 1; n < 6000; n = 3 * n + 2)
        for (int i = 0; i < METHOD_COUNT; i++) {
            const systems s = begin_systems(STRIDED_TIGHT, methods[i], n, 1, 1, 3);
            generate(&s, 0, DOMINANT, NEAR_UNDERFLOW);
            generate(&s, 1, DOMINANT, 1 / NEAR_UNDERFLOW);
            /* These diagonals have no normal reciprocal. */
            if (i < PIVOTING_METHODS)
                generate(&s, 2, DOMINANT, REAL_LIMIT(MAX) / 8);
            solve_and_check(s);
        }
}

static void systems_that_need_pivoting(void **state) {
    (void)state;
    const system_kind kinds[] = {GENERAL, DOMINANT, ZERO_DIAGONAL};
    for (int n = 1; n < 6000; n += 1 + n / 2)
        for (int i = 0; i < PIVOTING_METHODS; i++) {
            const systems s = begin_systems(some_layout(n), methods[i], n, n % 2, n % 2, 7);
            for (int block = 0; block < 7; block++)
                generate(&s, block, kinds[block % COUNT_OF(kinds)], 1);
            solve_and_check(s);
        }
}

/* An entry of U over its row's pivot would underflow or overflow here, though x is far from either. */
static void badly_scaled_columns(void **state) {
    (void)state;
    const real huge = (real)(sizeof(real) == sizeof(float) ? 0x1p80 : 0x1p600);
    for (int i = 0; i < 3; i++) {
        const real scale = i == 0 ? huge : 1 / huge;
        systems s = begin_systems(STRIDED_TIGHT, i < 2 ? SHOAL_GTSV_PIVOT : SHOAL_GTSV_AUTO, 2, 1, 1, 1);
        s.diagonal.given[0] = scale, s.upper.given[0] = s.diagonal.given[1] = 1 / scale, s.lower.given[1] = 0;
        set_by_rows(&s.x, 0, (const scalar[]){2, 1});
        solve(&s);
        expect_by_rows(&s.x, 0, (const scalar[]){1 / scale, scale});
    }
}

static void singular_systems_have_lapacks_info(void **state) {
    (void)state;
    for (int n = 1; n < 6000; n += 1 + n / 2)
        for (int i = 0; i < PIVOTING_METHODS; i++) {
            systems s = begin_systems(some_layout(n), methods[i], n, 1, 1, 3);
            const int row = n / 2;
            given_block(&s.diagonal, 0)[row] = 0;
            if (row > 0)
                given_block(&s.upper, 0)[row - 1] = 0;
            if (row + 1 < n)
                given_block(&s.lower, 0)[row + 1] = 0;
            generate(&s, 2, NEUMANN, 1);
            /* The singular part starts at row 1, whose tie to row 0 is too weak to show in its diagonal. */
            if (n > 3) {
                given_block(&s.upper, 2)[0] = 0, given_block(&s.lower, 2)[1] = NEAR_UNDERFLOW;
                given_block(&s.diagonal, 2)[1] = -given_block(&s.upper, 2)[1];
            }
            solve(&s);
            expect_solved(&s, 1);
            for (int block = 0; block <= 2; block += 2) {
                expect_failed(&s, block);
                EXPECT(s.info.values[block] == solve_with_lapack(&s, block), "system %d has info %d", block,
                       s.info.values[block]);
            }
        }
}

static void a_breakdown_is_reported_and_contained(void **state) {
    (void)state;
    for (int n = 2; n < 6000; n = 2 * n + 1)
        for (int i = 0; i < METHOD_COUNT; i++) {
            systems s = begin_systems(some_layout(n + i), methods[i], n, i % 2, i % 2, 8);
            given_block(&s.diagonal, 1)[n / 2] = INFINITY;
            given_block(&s.x, 3)[n - 1] = NAN;
            given_block(&s.lower, 5)[1] = NAN;
            generate(&s, 7, ZERO_DIAGONAL, 1);
            solve(&s);
            for (int block = 0; block < 8; block++)
                (block % 2 == 0 || (block == 7 && i < PIVOTING_METHODS) ? expect_solved
                                                                        : expect_failed)(&s, block);
        }
}

static void sizes_below_the_first_step(void **state) {
    (void)state;
    for (int i = 0; i < METHOD_COUNT; i++) {
        systems s = begin_systems(POINTERS_PADDED, methods[i], 2, 1, 1, 1);
        s.lower.given[1] = s.upper.given[0] = 1;
        fill_with(&s.diagonal, 2);
        set_by_rows(&s.x, 0, (const scalar[]){4, 5});
        solve(&s);
        EXPECT_RATIO(relative_difference(2, s.x.result, (const scalar[]){1, 2}) / ROUNDOFF, 3, 0);

        EXPECT_SUCCESS(shoal_copy(test_queue, s.x.base, s.x.given, sizeof(scalar)));
        EXPECT_SUCCESS(SHOAL(gtsv_batched)(test_queue, methods[i], 1, NULL, s.diagonal.pointers, NULL, 1,
                                           s.x.pointers, 1, NULL, 1));
        download(&s.x);
        EXPECT(s.x.result[0] == 2, "2 x = 4 gave %g", (double)s.x.result[0]);
    }
}

static void bad_arguments(void **state) {
    (void)state;
    const shoal_gtsv_method A = SHOAL_GTSV_AUTO;
    systems s = begin_systems(POINTERS_TIGHT, A, 3, 1, 1, 2);
    upload(&s.diagonal), upload(&s.x);
    shoal_queue q = test_queue;
    scalar **d = s.diagonal.pointers, **x = s.x.pointers, *base = s.diagonal.base;
    EXPECT_REFUSED(SHOAL(gtsv_batched)(NULL, A, 3, d, d, d, 1, x, 1, NULL, 2), "gtsv_batched: queue");
    EXPECT_REFUSED(SHOAL(gtsv_batched)(q, (shoal_gtsv_method)99, 3, d, d, d, 1, x, 1, NULL, 2),
                   "method is 99");
    EXPECT_REFUSED(SHOAL(gtsv_batched)(q, A, -3, d, d, d, 1, x, 1, NULL, 2), ": n is -3");
    EXPECT_REFUSED(SHOAL(gtsv_batched)(q, A, 3, NULL, d, d, 1, x, 1, NULL, 2), "dl must not be NULL");
    EXPECT_REFUSED(SHOAL(gtsv_batched)(q, A, 3, d, NULL, d, 1, x, 1, NULL, 2), ": d must not be NULL");
    EXPECT_REFUSED(SHOAL(gtsv_batched)(q, A, 3, d, d, NULL, 1, x, 1, NULL, 2), "du must not be NULL");
    EXPECT_REFUSED(SHOAL(gtsv_batched)(q, A, 3, d, d, d, 0, x, 1, NULL, 2), "inca must not be 0");
    EXPECT_REFUSED(SHOAL(gtsv_batched)(q, A, 3, d, d, d, 1, NULL, 1, NULL, 2), "x must not be NULL");
    EXPECT_REFUSED(SHOAL(gtsv_batched)(q, A, 3, d, d, d, 1, x, 0, NULL, 2), "incx must not be 0");
    EXPECT_REFUSED(SHOAL(gtsv_batched)(q, A, 3, d, d, d, 1, x, 1, NULL, -2), "batch is -2");
    EXPECT_REFUSED(SHOAL(gtsv_strided)(q, A, 3, base, base, base, 1, -3, s.x.base, 1, 3, NULL, 2),
                   "gtsv_strided: stridea is -3");
    EXPECT_REFUSED(SHOAL(gtsv_strided)(q, A, 3, base, base, base, 1, 3, s.x.base, 1, 0, NULL, 2),
                   "stridex is 0");
    expect_unchanged(&s.x);
    EXPECT_SUCCESS(SHOAL(gtsv_strided)(q, A, 3, NULL, NULL, NULL, 0, 1, NULL, 0, 1, NULL, 0));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_size_and_method),
        cmocka_unit_test(kernel_borders),
        cmocka_unit_test(sequential_methods_on_a_full_device),
        cmocka_unit_test(increments_and_interleaving),
        cmocka_unit_test(one_matrix_for_all_lines),
        cmocka_unit_test(diffusion_with_rough_coefficients),
        cmocka_unit_test(extreme_scales),
        cmocka_unit_test(badly_scaled_columns),
        cmocka_unit_test(systems_that_need_pivoting),
        cmocka_unit_test(singular_systems_have_lapacks_info),
        cmocka_unit_test(a_breakdown_is_reported_and_contained),
        cmocka_unit_test(sizes_below_the_first_step),
        cmocka_unit_test(bad_arguments),
    };
    return RUN_SUITE(PRECISION_LETTER "gtsv", tests, argc, argv);
}
