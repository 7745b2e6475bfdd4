/* Patches, large blocks and smoothers. */
#include "support/jacobi_checks.h"
#include "support/product_checks.h"
#include "support/solver_checks.h"

#include <tgmath.h>

static sparse dominant_matrix(int n) {
    sparse a = random_rows(n, n, 8);
    for (int i = 0; i < n; i++)
        add_entry(&a, i, i, 24);
    return a;
}

/* Sets of different rows in no order, which leave the last row out. */
static shoal_patches random_patches(int n, int count, int largest, int base) {
    int *start = case_memory((size_t)count + 1, sizeof *start),
        *rows = case_memory(packed_count(count, n), sizeof *rows);
    for (int patch = 0; patch < count; patch++) {
        int *own = rows + start[patch];
        for (int i = 0; i < n - 1; i++) {
            const int other = random_below(&test_random, i + 1);
            own[i] = own[other], own[other] = i + base;
        }
        start[patch + 1] =
            start[patch] + (patch == 1 ? largest : 1 + random_below(&test_random, shorter_side(largest, 20)));
    }
    for (int patch = 0; patch <= count; patch++)
        start[patch] += base;
    return (shoal_patches){count, start, rows, .layout = base};
}

static double weight_of(const shoal_patches *patches, int k) {
    int sharing = 0;
    for (int other = 0; other < patches->start[patches->count] - patches->layout; other++)
        sharing += patches->rows[other] == patches->rows[k];
    return patches->weights                           ? patches->weights[k]
           : patches->weighing == SHOAL_WEIGH_NOTHING ? 1
                                                      : 1.0 / sharing;
}

static void add_patch_inverse(const sparse *a, const shoal_patches *patches, int patch, sparse *sum) {
    const int base = patches->layout, first = patches->start[patch] - base, *rows = patches->rows + first;
    sparse part = {.n = patches->start[patch + 1] - patches->start[patch]};
    int *place = case_memory((size_t)a->n, sizeof *place);
    double *weights = case_memory((size_t)part.n, sizeof *weights);
    for (int i = 0; i < part.n; i++)
        place[rows[i] - base] = i + 1, weights[i] = weight_of(patches, first + i);
    for (const entry *e = a->entries; e < a->entries + a->count; e++)
        if (place[e->row] && place[e->column])
            add_entry(&part, place[e->row] - 1, place[e->column] - 1, e->value);
    const sparse inverse = inverse_blocks(&part, part.n);
    for (const entry *e = inverse.entries; e < inverse.entries + inverse.count; e++) {
        const double weight = patches->weighing == SHOAL_WEIGH_BOTH_SIDES
                                  ? sqrt(weights[e->row] * weights[e->column])
                                  : weights[e->row];
        add_entry(sum, rows[e->row] - base, rows[e->column] - base, e->value * (real)weight);
    }
}

static void check_schwarz(const sparse *a, const shoal_patches *patches, shoal_operator m, product_case is) {
    sparse sum = {.n = a->n};
    for (int patch = 0; patch < patches->count; patch++)
        add_patch_inverse(a, patches, patch, &sum);
    /* Elements near 1 keep the diagonal's term, and so the rounding of an inverse's small entries, in
     * proportion. */
    scalar *x = random_vector(a->n * is.vectors);
    for (int i = 0; i < a->n * is.vectors; i++)
        x[i] += 2;
    is.x = x;
    check_product(&sum, m, is);
}

TEST(overlapping_patches_with_every_weighing) {
    for (int i = 0; i < 10; i++) {
        if (!takes_costly_case(i))
            continue;
        begin_case("patches, case %d", i);
        sparse a = dominant_matrix(60);
        shoal_patches patches = random_patches(a.n, 9, i % 2 ? 37 : 5, i / 2 % 2);
        patches.weighing = (shoal_weighing)(i % 3);
        double *weights = case_memory(packed_count(9, a.n), sizeof *weights);
        for (int k = 0; k < 9 * a.n; k++)
            weights[k] = random_below(&test_random, 4) / 3.0;
        patches.weights = i >= 5 && patches.weighing != SHOAL_WEIGH_NOTHING ? weights : NULL;
        stored_matrix stored = store(&a, some_storage(i % 2 ? CSR : 3, i));
        scalar *dense = NULL;
        shoal_operator op = i % 5 == 4 ? dense_of(&a, 61, &dense) : operator_of(&stored), m = NULL;
        shoal_block_jacobi_report report;
        EXPECT_SUCCESS(shoal_schwarz_create(test_queue, op, &patches, NULL, &m, &report));
        EXPECT(report.blocks == 9 && report.largest_size == (i % 2 ? 37 : 5), "the report has other blocks");
        check_schwarz(&a, &patches, m, (product_case){.vectors = 1});
        check_schwarz(&a, &patches, m,
                      (product_case){i % 2 ? SHOAL_CONJ_TRANS : SHOAL_TRANS, 2, .is_scaled = true});
        for (int k = 0; !dense && k < a.count; k++)
            a.entries[k].value *= 3;
        EXPECT_SUCCESS(SHOAL(block_jacobi_refresh)(test_queue, m,
                                                   dense ? dense : upload_values(&stored, &a).base, NULL));
        check_schwarz(&a, &patches, m, (product_case){.vectors = 6});
        destroy_operator(m), destroy_operator(op);
    }
}

TEST(blocks_and_patches_up_to_512) {
    const int largest = runs_all_cases() ? SHOAL_MAX_JACOBI_BLOCK : 131;
    if (!takes_costly_case(1))
        skip();
    begin_case("large blocks");
    const int sizes[] = {3, largest, 1, runs_all_cases() ? 257 : 2, runs_all_cases() ? 129 : 40};
    blocked matrix = sound_blocks(COUNT_OF(sizes), sizes);
    shoal_block_jacobi_options options = given_blocks(&matrix);
    const stored_matrix stored = store(&matrix.a, (storage){0});
    shoal_operator a = operator_of(&stored), m = NULL;
    EXPECT_SUCCESS(shoal_block_jacobi_create(test_queue, a, &options, &m, NULL));
    expect_blocks(&matrix, m);
    check_apply(&matrix, m, SHOAL_NO_TRANS, 1, STRIDED_TIGHT);
    check_apply(&matrix, m, SHOAL_CONJ_TRANS, 2, STRIDED_PADDED);
    destroy_operator(m), destroy_operator(a);
    if (!runs_all_cases())
        return;
    begin_case("a large patch");
    const sparse wide_one = dominant_matrix(600);
    const shoal_patches patches = random_patches(600, 4, largest, 0);
    const stored_matrix wide_stored = store(&wide_one, (storage){0});
    a = operator_of(&wide_stored);
    EXPECT_SUCCESS(shoal_schwarz_create(test_queue, a, &patches, NULL, &m, NULL));
    check_schwarz(&wide_one, &patches, m, (product_case){.vectors = 1});
    destroy_operator(m), destroy_operator(a);
}

static void expect_no_patches(shoal_operator a, shoal_patches patches, shoal_status status,
                              const char *text) {
    shoal_operator m = a;
    EXPECT_FAILURE(shoal_schwarz_create(test_queue, a, &patches, NULL, &m, NULL), status, text);
    EXPECT(!m, "the result is not NULL");
}

TEST(bad_patches) {
    begin_case("bad patches");
    const shoal_status BAD = SHOAL_ERROR_INVALID_ARGUMENT;
    const sparse a = sparse_by_rows(3, (const scalar[]){1, 0, 2, 0, 1, 0, 2, 0, 4}), zero = {.n = 3};
    const stored_matrix stored = store(&a, (storage){0});
    shoal_operator op = operator_of(&stored), m = NULL;
    const int start[] = {0, 1, 3};
    expect_no_patches(op, (shoal_patches){2, start, .rows = (const int[]){1, 2, 0}}, SHOAL_ERROR_SINGULAR,
                      "the first is patch 1");
    expect_no_patches(op, (shoal_patches){2, start, .rows = (const int[]){1, 2, 2}}, BAD,
                      "patch 1 has row 2 twice");
    expect_no_patches(op, (shoal_patches){2, start, .rows = (const int[]){1, 3, 0}}, BAD,
                      "patches->rows[1] is 3");
    expect_no_patches(op, (shoal_patches){2, start, start, .layout = 1}, BAD, "patches->start[0] is 0");
    expect_no_patches(op, (shoal_patches){1, (const int[]){0, 513}, .rows = start}, BAD,
                      "patch 0 has 513 rows");
    expect_no_patches(op, (shoal_patches){1, start, start, .weights = (const double[]){-1}}, BAD,
                      "patches->weights[0] is -1");
    expect_no_patches(op, (shoal_patches){1, .start = start}, BAD, "patches->rows must not be NULL");
    const shoal_patches none = {0};
    EXPECT_REFUSED(
        shoal_schwarz_create(test_queue, op, &none, &(const shoal_block_jacobi_options){.size = 2}, &m, NULL),
        "must be 0");
    EXPECT_SUCCESS(shoal_schwarz_create(test_queue, op, &none, NULL, &m, NULL));
    check_product(&zero, m, (product_case){.vectors = 2});
    check_product(&zero, m, (product_case){SHOAL_TRANS, .vectors = 1});
    destroy_operator(m), destroy_operator(op);
}

/* With its diagonal as M, mode k has the eigenvalue 1 - cos(k pi / (n + 1)). */
static shoal_operator laplacian(int n, sparse *a) {
    *a = (sparse){.n = n};
    for (int i = 0; i < n; i++) {
        add_entry(a, i, i, 2);
        if (i > 0)
            add_entry(a, i, i - 1, -1), add_entry(a, i - 1, i, -1);
    }
    const stored_matrix stored = store(a, (storage){0});
    return operator_of(&stored);
}

static double chebyshev(int degree, double t) {
    return fabs(t) <= 1 ? cos(degree * acos(t)) : cosh(degree * acosh(t));
}

static double reduction(shoal_smoother_options is, double eigenvalue) {
    const double centre = (is.highest + is.lowest) / 2, radius = (is.highest - is.lowest) / 2;
    return is.method == SHOAL_SMOOTHER_JACOBI
               ? pow(1 - is.damping * eigenvalue, is.steps)
               : chebyshev(is.steps, (centre - eigenvalue) / radius) / chebyshev(is.steps, centre / radius);
}

TEST(each_mode_is_damped_by_the_polynomial) {
    enum { N = 45 };
    const shoal_smoother_options cases[] = {{.steps = 1, .highest = 2, .lowest = 1},
                                            {.steps = 5, .highest = 2.5},
                                            {SHOAL_SMOOTHER_JACOBI, 3, .damping = 0.6},
                                            {SHOAL_SMOOTHER_JACOBI, .highest = 2}};
    for (int i = 0; i < 2 * COUNT_OF(cases); i++) {
        begin_case("smoother %d", i);
        sparse a;
        forwarding to_a = {laplacian(N, &a), .n = N};
        shoal_operator callback = callback_to(&to_a), m = NULL, smoother = NULL;
        if (i % 2)
            EXPECT_SUCCESS(shoal_block_jacobi_create(
                test_queue, to_a.inner, &(const shoal_block_jacobi_options){.size = 1}, &m, NULL));
        shoal_smoother_options is;
        EXPECT_SUCCESS(
            shoal_smoother_create(test_queue, m ? callback : to_a.inner, m, &cases[i / 2], &smoother, &is));
        destroy_operator(m), destroy_operator(callback);
        EXPECT(i < 6 || (is.steps == 2 && is.damping == 2.0 / 3),
               "the defaults are %d steps and a damping of %g", is.steps, is.damping);
        const double angle = (i % 2 ? 40 : 6) * acos(-1.0) / (N + 1), eigenvalue = 1 - cos(angle),
                     left = reduction(is, eigenvalue);
        const scalar phase = make_scalar(0.6, 0.8);
        operand b = matrices(STRIDED_PADDED, N, 1, 1), x = vectors(STRIDED_PADDED, N, 1, 1);
        for (int k = 0; k < N; k++)
            x.given[k] = phase * (real)(3 * sin((k + 1) * angle)),
            b.given[k] = x.given[k] * (real)(2 * eigenvalue / 3);
        const scalar *from_zero = applied(smoother, SHOAL_NO_TRANS, &b);
        upload(&x);
        EXPECT_SUCCESS(SHOAL(smooth)(test_queue, smoother, b.base, x.base));
        download(&x);
        for (int k = 0; k < N; k++) {
            EXPECT(fabs(from_zero[k] - x.given[k] * (1 - left) / 3) < 100 * REAL_LIMIT(EPSILON),
                   "row %d is wrong from zero", k);
            EXPECT(fabs(x.result[k] - x.given[k] * (1 + 2 * left) / 3) < 100 * REAL_LIMIT(EPSILON),
                   "row %d is wrong from a guess", k);
        }
        destroy_operator(smoother), destroy_operator(to_a.inner);
    }
}

/* The scales hide half of the rows from a plain random vector, and those have the largest eigenvalue. */
TEST(the_estimate_bounds_the_eigenvalues) {
    const int sizes[] = {1, 2, 30, 3000};
    for (int i = 0; i < COUNT_OF(sizes) - !runs_all_cases(); i++) {
        begin_case("estimate for %d rows", 2 * sizes[i]);
        const int n = sizes[i];
        sparse a = {.n = 2 * n};
        for (int k = 0; k < 2 * n; k++) {
            const real scale = k < n ? 1 : 1e12F, coupling = k < n ? -0.3F : -scale;
            add_entry(&a, k, k, 2 * scale);
            if (k % n > 0)
                add_entry(&a, k, k - 1, coupling), add_entry(&a, k - 1, k, coupling);
        }
        const stored_matrix stored = store(&a, (storage){0});
        shoal_operator op = operator_of(&stored), smoother = NULL;
        shoal_smoother_options is;
        EXPECT_SUCCESS(shoal_smoother_create(test_queue, op, NULL, NULL, &smoother, &is));
        const double largest = 1 + cos(acos(-1.0) / (n + 1));
        EXPECT(is.highest > 1.05 * largest && is.highest < 1.101 * largest && is.lowest == is.highest / 10,
               "%g stands for %g", is.highest, largest);
        destroy_operator(smoother), destroy_operator(op);
    }
}

/* Their columns stay, so the matrix is not symmetric. The eigenvalues of M A are still just below 2. */
TEST(the_estimate_bears_boundary_rows_of_the_identity) {
    enum { SIDE = 12 };
    for (int scale = 1; scale <= 1000; scale *= 10) {
        begin_case("inner rows times %d", scale);
        sparse a = {.n = SIDE * SIDE};
        for (int row = 0; row < a.n; row++) {
            const bool is_inner = row / SIDE % (SIDE - 1) > 0 && row % SIDE % (SIDE - 1) > 0;
            add_entry(&a, row, row, (real)(is_inner ? 4 * scale : 1));
            for (int k = 0; k < 4 && is_inner; k++)
                add_entry(&a, row, row + (k % 2 ? 1 : -1) * (k / 2 ? SIDE : 1), (real)-scale);
        }
        const stored_matrix stored = store(&a, (storage){0});
        shoal_operator op = operator_of(&stored), smoother = NULL;
        shoal_smoother_options is;
        EXPECT_SUCCESS(shoal_smoother_create(test_queue, op, NULL, NULL, &smoother, &is));
        EXPECT(is.highest > 1 + cos(acos(-1.0) / (SIDE - 1)) && is.highest < 3.5, "highest is %g",
               is.highest);
        destroy_operator(smoother), destroy_operator(op);
    }
}

/* Flow around a ring, by upwind differences or by central ones at that cell Peclet number. */
static sparse convection(int n, bool is_upwind, real peclet) {
    sparse a = {.n = n};
    for (int i = 0; i < n; i++) {
        add_entry(&a, i, i, is_upwind ? 2 + 2 * peclet : 2);
        add_entry(&a, i, (i + n - 1) % n, is_upwind ? -1 - 2 * peclet : -1 - peclet);
        add_entry(&a, i, (i + 1) % n, is_upwind ? -1 : -1 + peclet);
    }
    return a;
}

/* A circulant's eigenvectors are orthogonal, so its worst mode is what a long run leaves. */
static double growth_in_many_sweeps(shoal_operator smoother, int n) {
    enum { SWEEPS = 60 };
    const scalar *first = random_vector(n),
                 *zero = case_upload(case_memory((size_t)n, sizeof *zero), (size_t)n * sizeof *zero);
    scalar *x = case_upload(first, (size_t)n * sizeof *x);
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        EXPECT_SUCCESS(SHOAL(smooth)(test_queue, smoother, zero, x));
    const scalar *last = case_download(x, (size_t)n * sizeof *x);
    double before = 0, after = 0;
    for (int i = 0; i < n; i++)
        before = hypot(before, fabs(first[i])), after = hypot(after, fabs(last[i]));
    return pow(after / before, 1.0 / SWEEPS);
}

TEST(the_defaults_do_not_amplify_under_convection) {
    enum { N = 96 };
    const struct {
        bool is_upwind;
        real peclet;
    } flows[] = {{true, 1}, {true, 5}, {true, 1000}, {false, 0.5F}, {false, 1}};
    for (int turn = 0; turn < 3 * COUNT_OF(flows); turn++) {
        begin_case("flow %d, options %d", turn / 3, turn % 3);
        const shoal_smoother_options options[] = {
            {.steps = 0}, {.steps = 5}, {.method = SHOAL_SMOOTHER_JACOBI}};
        const sparse a = convection(N, flows[turn / 3].is_upwind, flows[turn / 3].peclet);
        const stored_matrix stored = store(&a, (storage){0});
        shoal_operator op = operator_of(&stored), smoother = NULL;
        EXPECT_SUCCESS(shoal_smoother_create(test_queue, op, NULL, &options[turn % 3], &smoother, NULL));
        const double growth = growth_in_many_sweeps(smoother, N);
        EXPECT(growth < 1, "a sweep multiplies the error by %g", growth);
        destroy_operator(smoother), destroy_operator(op);
    }
}

TEST(a_smoother_preconditions_cg) {
    begin_case("polynomial preconditioner");
    sparse a;
    shoal_operator op = laplacian(100, &a), smoother = NULL;
    EXPECT_SUCCESS(shoal_smoother_create(
        test_queue, op, NULL, &(const shoal_smoother_options){.steps = 6, .highest = 2, .lowest = 0.02},
        &smoother, NULL));
    shoal_solver solver = solver_of(SHOAL_SOLVER_CG, op, smoother, 0);
    expect_reason(checked_solve(solver, &a, random_vector(a.n), NULL, 1e-3, a.n / 3), SHOAL_STOP_CONVERGED);
    destroy_solver(solver), destroy_operator(smoother), destroy_operator(op);
}

static void expect_no_smoother(shoal_operator a, shoal_smoother_options options, const char *text) {
    shoal_operator made = a;
    EXPECT_REFUSED(shoal_smoother_create(test_queue, a, NULL, &options, &made, NULL), text);
    EXPECT(!made, "the result is not NULL");
}

TEST(bad_smoothers) {
    begin_case("bad smoothers");
    const sparse indefinite = sparse_by_rows(2, (const scalar[]){1, 3, 3, 1});
    const stored_matrix stored = store(&indefinite, (storage){0});
    forwarding to_a = {operator_of(&stored), .n = 2};
    shoal_operator a = to_a.inner, callback = callback_to(&to_a);
    expect_no_smoother(a, (shoal_smoother_options){.steps = 0}, "give options->highest");
    expect_no_smoother(callback, (shoal_smoother_options){.highest = 1}, "m must not be NULL");
    expect_no_smoother(a, (shoal_smoother_options){.steps = 1001}, "options->steps is 1001");
    expect_no_smoother(a, (shoal_smoother_options){.highest = 1, .lowest = 2}, "options->lowest is 2");
    expect_no_smoother(a, (shoal_smoother_options){.highest = NAN}, "options->highest is nan");
    expect_no_smoother(a, (shoal_smoother_options){.damping = 1}, "does not use it");
    scalar *x = case_upload((const scalar[4]){0}, 4 * sizeof *x);
    EXPECT_REFUSED(SHOAL(smooth)(test_queue, a, x, x + 2), "shoal_smoother_create");
    const sparse flow = convection(50, false, 20);
    const stored_matrix stored_flow = store(&flow, (storage){0});
    shoal_operator by_flow = operator_of(&stored_flow);
    expect_no_smoother(by_flow, (shoal_smoother_options){.steps = 0}, "far from the real axis");
    destroy_operator(by_flow), destroy_operator(callback), destroy_operator(a);
}
