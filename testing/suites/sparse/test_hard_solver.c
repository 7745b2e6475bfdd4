/* The iterative solvers on systems that invite a wrong claim: badly scaled rows, and singular matrices. */
#include "reference/ratios.h"
#include "support/solver_problems.h"

#include <tgmath.h>

#define IS_SINGLE (sizeof(real) == sizeof(float))
#define EPSILON ((double)REAL_LIMIT(EPSILON))

enum { PATIENCE = 200000 };

/* tridiag(-1, diagonal, -1), with a penalty at both ends of the diagonal. */
static sparse chain(int n, real diagonal, real penalty) {
    sparse a = {.n = n};
    for (int i = 0; i < n; i++) {
        add_entry(&a, i, i, i == 0 || i == n - 1 ? penalty : diagonal);
        if (i > 0)
            add_entry(&a, i, i - 1, -1), add_entry(&a, i - 1, i, -1);
    }
    return a;
}

/* Of the graph of a square grid. Its null space is the constants. */
static sparse laplacian(int side) {
    sparse a = {.n = side * side};
    for (int i = 0; i < a.n; i++) {
        const int neighbours[] = {i % side > 0 ? i - 1 : -1, i % side < side - 1 ? i + 1 : -1, i - side,
                                  i + side};
        int degree = 0;
        for (int k = 0; k < COUNT_OF(neighbours); k++)
            if (neighbours[k] >= 0 && neighbours[k] < a.n)
                add_entry(&a, i, neighbours[k], -1), degree++;
        add_entry(&a, i, i, (real)degree);
    }
    return a;
}

static scalar *filled(int n, scalar value) {
    scalar *vector = case_memory((size_t)n, sizeof *vector);
    for (int i = 0; i < n; i++)
        vector[i] = value;
    return vector;
}

static scalar *product(const sparse *a, const scalar *x) {
    const wide *exact = wide_product(a, x, NULL);
    scalar *b = filled(a->n, 0);
    for (int i = 0; i < a->n; i++)
        b[i] = (scalar)exact[i];
    return b;
}

static double equilibrated_residual(const sparse *a, const scalar *b, const scalar *x) {
    const wide *ax = wide_product(a, x, NULL);
    long double *size = case_memory((size_t)a->n, sizeof *size), residual = 0, norm = 0;
    for (const entry *e = a->entries; e < a->entries + a->count; e++)
        size[e->row] = fmax(size[e->row], fabs(e->value));
    for (int i = 0; i < a->n; i++) {
        residual = hypot(residual, fabs(b[i] - ax[i]) / size[i]);
        norm = hypot(norm, fabs(b[i]) / size[i]);
    }
    return (double)(residual / norm);
}

static double worse_residual(solution result) {
    return fmax(result.report.residual, result.report.equilibrated_residual);
}

static void expect_solved(const problem *p, const scalar *b, const scalar *x, double tolerance,
                          double error) {
    const solution result = checked_solve(p->solver, &p->a, b, NULL, tolerance, PATIENCE);
    expect_reason(result, SHOAL_STOP_CONVERGED);
    for (int i = 0; i < p->a.n; i++)
        EXPECT(fabs(result.x[i] - x[i]) <= error, "x[%d] is off by %g", i, (double)fabs(result.x[i] - x[i]));
    const double found = equilibrated_residual(&p->a, b, result.x),
                 told = result.report.equilibrated_residual;
    EXPECT(p->is.is_matrix_free ? found <= 4 * tolerance : fabs(found - told) <= 0.04 * found + EPSILON / 100,
           "the equilibrated residual is %g, and reported as %g", found, told);
}

/* Every method, with and without a preconditioner, on a matrix and on a callback. */
static void for_every_recipe(const char *name, void (*check)(recipe)) {
    const preconditioning kinds[] = {NONE, POINT, BLOCKS, CALLBACK};
    for (int method = 0; method < METHOD_COUNT; method++)
        for (int k = 0; k < COUNT_OF(kinds); k++)
            for (int form = 0; form < 2; form++) {
                if (!runs_all_cases() && !(k == 2 * (method % 2 == form) && is_chosen(method / 2 + form)))
                    continue;
                begin_case("%s, method %d, preconditioning %d, form %d", name, method, kinds[k], form);
                check((recipe){.method = (shoal_solver_method)method,
                               .kind = kinds[k],
                               .stored_size = k == 1 ? 2 : CSR,
                               .is_matrix_free = form == 1});
            }
}

/* A short, dominant chain spares the SIMT runner, and lets the Jacobi iteration arrive in single precision.
 */
static problem *open_chain(recipe is, real penalty) {
    const bool is_long = runs_all_cases() && !(IS_SINGLE && is.method == JACOBI);
    return open_problem(is_long ? chain(100, 2, penalty) : chain(6, 8, penalty), is);
}

/* The long chain's error is up to 1000 times its residual. */
#define CHAIN_TOLERANCE (IS_SINGLE ? 1e-5 : 1e-9)
#define CHAIN_ERROR (1000 * CHAIN_TOLERANCE)

static void check_penalties(recipe is) {
    const real penalties[] = {(real)1e30, (real)1e8};
    /* The Jacobi iteration takes tens of thousands of steps. */
    for (int k = 0; k < (runs_all_cases() && is.method != JACOBI ? COUNT_OF(penalties) : 1); k++) {
        const problem *p = open_chain(is, penalties[is.method == JACOBI && is.kind == POINT ? 1 : k]);
        const scalar *x = filled(p->a.n, make_scalar(1, 0.5));
        expect_solved(p, product(&p->a, x), x, CHAIN_TOLERANCE, CHAIN_ERROR);
        close_problem(p);
    }
}

TEST(penalties_do_not_hide_the_other_rows) {
    for_every_recipe("penalties", check_penalties);
}

static void check_largest_penalty(recipe is) {
    const problem *p = open_problem(chain(6, 8, REAL_LIMIT(MAX) / 64), is);
    const scalar *x = filled(6, 1);
    expect_solved(p, product(&p->a, x), x, CHAIN_TOLERANCE, 20 * CHAIN_TOLERANCE);
    close_problem(p);
}

TEST(a_penalty_near_overflow) {
    for_every_recipe("largest penalty", check_largest_penalty);
}

/* Here it is the plain test that watches the penalty's rows. */
static void check_penalties_at_zero(recipe is) {
    const problem *p = open_problem(chain(runs_all_cases() ? 40 : 6, 4, (real)1e30), is);
    scalar *x = random_vector(p->a.n);
    x[0] = x[p->a.n - 1] = 0;
    expect_solved(p, product(&p->a, x), x, CHAIN_TOLERANCE, 20 * CHAIN_TOLERANCE);
    close_problem(p);
}

TEST(penalties_that_hold_x_at_zero) {
    for_every_recipe("penalties at zero", check_penalties_at_zero);
}

/* The same solver takes a matrix whose values have changed. For CG the columns are scaled too. */
static void check_scaled_rows(recipe is) {
    problem *p = open_problem(chain(runs_all_cases() ? 40 : 6, 8, 8), is);
    const int n = p->a.n, span = IS_SINGLE ? 30 : 100;
    const bool needs_symmetry = is.method == CG || is.method == SHOAL_SOLVER_FCG;
    scalar *x = random_vector(n);
    /* Rows that are all alike leave the Jacobi iteration without any M, and it diverges. */
    if (runs_all_cases() && (is.method != JACOBI || p->m))
        expect_solved(p, product(&p->a, x), x, CHAIN_TOLERANCE, 20 * CHAIN_TOLERANCE);
    for (int k = 0; k < p->a.count; k++) {
        entry *e = &p->a.entries[k];
        if (!needs_symmetry || e->row == e->column)
            e->value *= ldexp((real)1, e->row * 37 % (2 * span) - (needs_symmetry ? 0 : span));
    }
    overwrite_values(&p->stored, &p->a);
    if (p->m)
        EXPECT_SUCCESS(SHOAL(block_jacobi_refresh)(test_queue, p->m, p->stored.values.base, NULL));
    expect_solved(p, product(&p->a, x), x, CHAIN_TOLERANCE, 20 * CHAIN_TOLERANCE);
    close_problem(p);
}

TEST(rows_of_every_size_that_change_between_solves) {
    for_every_recipe("scaled rows", check_scaled_rows);
}

TEST(the_plain_test_is_a_choice) {
    begin_case("plain test");
    const problem *p = open_problem(chain(100, 2, (real)1e30),
                                    (recipe){.method = CG, .kind = POINT, .stopping = SHOAL_STOPPING_PLAIN});
    const solution result = checked_solve(p->solver, &p->a, product(&p->a, filled(100, 1)), NULL, 1e-5, 100);
    expect_reason(result, SHOAL_STOP_CONVERGED);
    expect_iterations(result, 1, 0);
    EXPECT(result.x[50] == 0 && result.report.equilibrated_residual == result.report.residual,
           "the rows were equilibrated");
    close_problem(p);
}

TEST(an_empty_row_is_not_hidden_by_a_penalty) {
    for (int form = 0; form < 2; form++) {
        begin_case("empty row, form %d", form);
        sparse a = chain(6, 8, (real)1e30);
        a.n++;
        scalar *b = product(&a, filled(a.n, 1));
        b[a.n - 1] = 1;
        const problem *p = open_problem(a, (recipe){.method = CG, .is_matrix_free = form == 1});
        const solution result = checked_solve(p->solver, &a, b, NULL, 1e-5, 12);
        EXPECT(result.report.reason != SHOAL_STOP_CONVERGED, "there is no solution");
        close_problem(p);
    }
}

/* The part of b along the constants, a third of it, stays in every residual. */
static void check_no_solution(recipe is) {
    is.stored_size = CSR;
    const problem *p = open_problem(laplacian(3), is);
    scalar *b = filled(9, 0);
    b[8] = 1;
    const solution result = checked_solve(p->solver, &p->a, b, NULL, 1e-5, runs_all_cases() ? 2000 : 12);
    EXPECT(result.report.residual >= 0.333 && worse_residual(result) <= 1 + EPSILON,
           "the residuals are %g and %g", result.report.residual, result.report.equilibrated_residual);
    close_problem(p);
}

TEST(a_system_without_a_solution_does_not_converge) {
    for_every_recipe("no solution", check_no_solution);
}

/* Each row is huge + 1 - huge, or the like: zero in the working precision, and in truth 1. */
TEST(a_residual_that_cancels_is_seen) {
    const real huge = ldexp((real)1, REAL_LIMIT(MANT_DIG) + 8);
    const int sizes[] = {CSR, CSR, 3, 12}, lengths[] = {12, 600, 12, 36};
    for (int k = 0; k < 2 * COUNT_OF(sizes); k++) {
        begin_case("cancellation %d", k);
        const int n = lengths[k / 2];
        sparse a = {.n = n};
        scalar *x = filled(n, make_scalar(huge, huge)), *b = filled(n, 0);
        x[1] = make_scalar(1, 1);
        /* Row 0 has every column, which is long enough for a CTA of its own. */
        for (int j = 0; j < n; j++)
            add_entry(&a, 0, j, j == 1 ? 1 : j == 0 ? (real)(n - 2) : -1);
        add_entry(&a, 1, 1, 1);
        b[1] = x[1];
        for (int i = 2; i < n; i++)
            add_entry(&a, i, 0, 1), add_entry(&a, i, 1, 1), add_entry(&a, i, i, -1);
        const problem *p =
            open_problem(a, (recipe){.method = GMRES, .stored_size = sizes[k / 2], .is_matrix_free = k % 2});
        shoal_solve_report report;
        const size_t bytes = (size_t)n * sizeof *x;
        EXPECT_FAILURE(SHOAL(solve)(test_queue, p->solver, case_upload(b, bytes), case_upload(x, bytes), 0.1,
                                    0, &report),
                       SHOAL_ERROR_NOT_CONVERGED, "iteration");
        const double truth = sqrt(n - 1.0);
        EXPECT(k % 2 ? report.residual >= truth : fabs(report.residual - truth) <= 4 * EPSILON * truth,
               "the residual is %g, not %g", report.residual, truth);
        close_problem(p);
    }
}

/* The residual falls to rounding level. Then what rounding has left of b along the constants takes over. */
static void check_best_x(recipe is) {
    if (is.method == JACOBI)
        return;
    is.stored_size = CSR;
    const problem *p = open_problem(laplacian(runs_all_cases() ? 12 : 3), is);
    const int n = p->a.n;
    for (int trial = 0; trial < (runs_all_cases() ? 5 : 1); trial++) {
        scalar *b = random_vector(n), mean = 0;
        for (int i = 0; i < n; i++)
            mean += b[i] / (real)n;
        for (int i = 0; i < n; i++)
            b[i] -= mean;
        const solution result =
            checked_solve(p->solver, &p->a, b, NULL, EPSILON, runs_all_cases() ? 1000 : 20);
        EXPECT(worse_residual(result) <= 100 * EPSILON, "the residual is %g", worse_residual(result));
    }
    close_problem(p);
}

TEST(a_failed_solve_returns_its_best_x) {
    for_every_recipe("best x", check_best_x);
}

TEST(a_diverging_solve_returns_the_first_guess) {
    const int limits[] = {1, 3, 50};
    for (int k = 0; k < COUNT_OF(limits); k++) {
        begin_case("divergence, limit %d", limits[k]);
        const real growth = ldexp((real)1, REAL_LIMIT(MAX_EXP) / 16);
        const problem *p = open_problem(chain(4, growth, growth), (recipe){.method = JACOBI});
        const scalar *guess = random_vector(4);
        const solution result =
            checked_solve(p->solver, &p->a, product(&p->a, filled(4, 1)), guess, 1e-5, limits[k]);
        expect_reason(result, limits[k] < 50 ? SHOAL_STOP_LIMIT : SHOAL_STOP_NOT_FINITE);
        expect_same_bits(4, result.x, guess);
        close_problem(p);
    }
}
