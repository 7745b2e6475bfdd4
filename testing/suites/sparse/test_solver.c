/* The iterative solvers, on small systems that textbook iterations solve too. */
#include "reference/ratios.h"
#include "support/jacobi_checks.h"
#include "support/solver_problems.h"

#include <tgmath.h>

#define TOLERANCE (sizeof(real) == sizeof(float) ? 1e-4 : 1e-7)

enum { SMALL = 27, PLENTY = 300 };

/* The diagonal is near 1, and the rest of a row sums to less than `coupling`, so every method converges, and
 * the sooner the smaller that is. Most of the coupling is inside blocks. */
static sparse model_matrix(int n, bool is_hermitian, double coupling) {
    sparse a = {.n = n};
    for (int i = 0; i < n; i++) {
        add_entry(&a, i, i,
                  make_scalar(1 + coupling / 2 * random_real(&test_random), is_hermitian ? 0 : coupling / 4));
        const int others[] = {i + 1, i + 7};
        for (int k = 0; k < COUNT_OF(others) && others[k] < n; k++) {
            const real weight = (real)(coupling / (others[k] / BLOCK == i / BLOCK ? 3 : 9));
            const scalar value = weight * random_scalar();
            add_entry(&a, i, others[k], value);
            add_entry(&a, others[k], i, is_hermitian ? (scalar)conj(value) : weight * random_scalar());
        }
    }
    return a;
}

static problem *open_model(int n, double coupling, recipe is) {
    return open_problem(model_matrix(n, is.method == CG || is.method == SHOAL_SOLVER_FCG, coupling), is);
}

/* It takes only a few iterations, which spares the SIMT runner. */
static problem *open_easy(shoal_solver_method method, preconditioning kind) {
    return open_model(SMALL, runs_all_cases() ? 0.5 : 0.05, (recipe){.method = method, .kind = kind});
}

static solution solve(const problem *p, const scalar *b, const scalar *guess) {
    const solution result = checked_solve(p->solver, &p->a, b, guess, TOLERANCE, PLENTY);
    expect_reason(result, SHOAL_STOP_CONVERGED);
    return result;
}

static plain_solution textbook(const problem *p, const scalar *b, const scalar *guess, double tolerance,
                               int max_iterations) {
    const sparse m = inverse_blocks(&p->a, p->is.kind == POINT ? 1 : BLOCK);
    return solve_plainly(p->is.method, &p->a, p->is.kind == NONE ? NULL : &m, p->is.restart, b, guess,
                         tolerance, max_iterations);
}

typedef struct {
    int calls;
    bool is_out_of_order;
    double residuals[PLENTY + 1];
} history;

static void record(void *context, int iteration, double residual) {
    history *seen = context;
    if (iteration == seen->calls && iteration <= PLENTY)
        seen->residuals[iteration] = residual;
    else
        seen->is_out_of_order = true;
    seen->calls++;
}

static history *watch(const problem *p) {
    history *seen = case_memory(1, sizeof *seen);
    EXPECT_SUCCESS(shoal_solver_set_monitor(p->solver, record, seen));
    return seen;
}

static void expect_each_iteration_once(const history *seen, solution result) {
    EXPECT(!seen->is_out_of_order && seen->calls == result.report.iterations + 1,
           "the monitor had %d calls for %d iterations, or had them out of order", seen->calls,
           result.report.iterations);
}

/* The textbook knows only the plain test. BiCGSTAB may stop halfway through its last iteration, so the last
 * residuals are not compared. */
static void check_against_textbook(const problem *p, const scalar *guess) {
    const scalar *b = random_vector(p->a.n);
    EXPECT_SUCCESS(shoal_solver_set_stopping(p->solver, SHOAL_STOPPING_PLAIN));
    const history *seen = watch(p);
    const solution result = solve(p, b, guess);
    const plain_solution plain = textbook(p, b, guess, TOLERANCE, PLENTY);
    expect_iterations(result, plain.iterations, 1);
    expect_each_iteration_once(seen, result);
    for (int i = 0; i < shorter_side(plain.iterations, result.report.iterations); i++)
        EXPECT(fabs(seen->residuals[i] / plain.residuals[i] - 1) < 0.05,
               "iteration %d has the residual %g instead of %g", i, seen->residuals[i], plain.residuals[i]);
    EXPECT(seen->residuals[result.report.iterations] <= 1.05 * TOLERANCE, "the last estimate is %g",
           seen->residuals[result.report.iterations]);
    if (!runs_all_cases())
        return;
    /* On rows that are much alike the default test costs next to nothing. */
    EXPECT_SUCCESS(shoal_solver_set_stopping(p->solver, SHOAL_STOPPING_EQUILIBRATED));
    expect_iterations(solve(p, b, guess), plain.iterations, 2 + plain.iterations / 8);
}

TEST(every_method_follows_the_textbook) {
    for (int method = 0; method < METHOD_COUNT; method++)
        for (int kind = 0; kind < PRECONDITIONING_COUNT; kind++)
            for (int form = 0; form < 3; form++) {
                if (!is_chosen(method + kind) || (!runs_all_cases() && form != (method + kind) % 3))
                    continue;
                begin_case("method %d, preconditioning %d, form %d", method, kind, form);
                const recipe is = {
                    (shoal_solver_method)method, (preconditioning)kind, 0, form == 1 ? BLOCK : CSR, form == 2,
                    SHOAL_STOPPING_PLAIN};
                const problem *p = runs_all_cases() ? open_model(form == 1 ? 333 : 331, 0.7, is)
                                                    : open_model(SMALL, 0.15, is);
                check_against_textbook(p, kind % 2 ? random_vector(p->a.n) : NULL);
                close_problem(p);
            }
}

/* Sums then span warps, CTAs and the host's threads. */
TEST(long_vectors) {
    for (int method = 0; method < METHOD_COUNT; method++) {
        if (!is_chosen(method))
            continue;
        begin_case("long vectors, method %d", method);
        const recipe is = {.method = (shoal_solver_method)method, .kind = method % 2 ? BLOCKS : NONE};
        const problem *p = runs_all_cases() ? open_model(40001, 0.1, is) : open_model(1100, 0.001, is);
        const scalar *b = random_vector(p->a.n);
        const solution first = solve(p, b, NULL);
        if (runs_all_cases())
            expect_same_bits((size_t)p->a.n, solve(p, b, NULL).x, first.x);
        close_problem(p);
    }
}

TEST(cg_takes_a_negative_definite_matrix) {
    for (preconditioning kind = NONE; kind <= BLOCKS; kind += BLOCKS) {
        if (!is_chosen(kind == BLOCKS))
            continue;
        begin_case("negative definite, preconditioning %d", kind);
        const sparse a = model_matrix(SMALL, true, 0.2);
        for (int k = 0; k < a.count; k++)
            a.entries[k].value *= -1;
        const problem *p = open_problem(a, (recipe){.method = CG, .kind = kind});
        check_against_textbook(p, NULL);
        close_problem(p);
    }
}

TEST(gmres_restarts) {
    const int restarts[] = {1, 3, SMALL + 1, 2, 7, 1000};
    for (int i = 0; i < (runs_all_cases() ? COUNT_OF(restarts) : 3); i++) {
        begin_case("restart %d", restarts[i]);
        const recipe is = {.method = GMRES, .kind = i % 2 ? POINT : NONE, .restart = restarts[i]};
        const problem *p = open_model(SMALL, runs_all_cases() ? 0.7 : 0.2, is);
        check_against_textbook(p, random_vector(SMALL));
        close_problem(p);
    }
}

TEST(idr_takes_any_number_of_shadows) {
    for (int shadows = 1; shadows <= MOST_SHADOWS; shadows++) {
        if (!takes_costly_case(shadows))
            continue;
        begin_case("IDR(%d)", shadows);
        const recipe is = {
            .method = SHOAL_SOLVER_IDR, .kind = shadows % 2 ? POINT : NONE, .restart = shadows};
        const problem *p = open_model(90, runs_all_cases() ? 0.7 : 0.3, is);
        check_against_textbook(p, NULL);
        close_problem(p);
    }
}

/* Plain CG has other iterates with such an M. */
TEST(flexible_cg_takes_an_m_that_is_not_hermitian) {
    begin_case("flexible CG");
    const sparse a = model_matrix(SMALL, true, 0.5), m = model_matrix(SMALL, false, 1.2);
    const stored_matrix stored_a = store(&a, (storage){0}), stored_m = store(&m, (storage){0});
    shoal_operator op = operator_of(&stored_a), inverse = operator_of(&stored_m);
    shoal_solver solver = solver_of(SHOAL_SOLVER_FCG, op, inverse, 0);
    const scalar *b = random_vector(SMALL);
    const double found = checked_solve(solver, &a, b, NULL, 0, 6).report.residual;
    const double flexible = solve_plainly(SHOAL_SOLVER_FCG, &a, &m, 0, b, NULL, 0, 6).residuals[6];
    EXPECT(fabs(found / flexible - 1) < 0.01, "the residual is %g instead of %g", found, flexible);
    EXPECT(fabs(solve_plainly(CG, &a, &m, 0, b, NULL, 0, 6).residuals[6] / flexible - 1) > 0.05,
           "the test cannot tell the two apart");
    destroy_solver(solver), destroy_operator(op), destroy_operator(inverse);
}

typedef struct {
    shoal_operator turns[2];
    int calls;
} alternation;

static int alternate(void *context, shoal_queue queue, const void *x, void *y) {
    alternation *m = context;
    return (int)SHOAL(operator_apply)(queue, m->turns[m->calls++ % 2], SHOAL_NO_TRANS, 1, x, SMALL, y, SMALL);
}

TEST(flexible_gmres_takes_an_m_that_varies) {
    begin_case("flexible GMRES");
    const problem *first = open_easy(GMRES, BLOCKS),
                  *other = open_model(SMALL, 0.9, (recipe){.method = GMRES, .kind = POINT});
    alternation turns = {{first->m, other->m}, 0};
    shoal_operator m = NULL;
    EXPECT_SUCCESS(SHOAL(callback_create)(test_queue, SMALL, alternate, &turns, &m));
    problem p = *first;
    p.solver = solver_of(SHOAL_SOLVER_FGMRES, first->to_a.inner, m, 0);
    EXPECT_SUCCESS(shoal_solver_set_stopping(p.solver, SHOAL_STOPPING_PLAIN));
    const history *seen = watch(&p);
    const double residual = checked_solve(p.solver, &p.a, random_vector(SMALL), NULL, 0, 3).report.residual;
    /* The estimate of plain GMRES would say nothing of its x. */
    EXPECT(residual < 0.05 && fabs(residual / seen->residuals[3] - 1) < 0.01,
           "the residual is %g, and its estimate %g", residual, seen->residuals[3]);
    destroy_solver(p.solver), destroy_operator(m);
    close_problem(first), close_problem(other);
}

/* On a cyclic shift GMRES gains nothing until iteration n, and then everything. */
static void check_shift(int n, int restart, bool converges) {
    begin_case("shift of %d, restart %d", n, restart);
    sparse a = {.n = n};
    for (int i = 0; i < n; i++)
        add_entry(&a, (i + 1) % n, i, IS_COMPLEX && i % 2 ? make_scalar(0, 1) : 1);
    scalar *b = case_memory((size_t)n, sizeof *b);
    b[0] = 2;
    const problem *p = open_problem(a, (recipe){.method = GMRES, .restart = restart});
    const solution result = checked_solve(p->solver, &a, b, NULL, 0, n + 2);
    if (converges) {
        expect_reason(result, SHOAL_STOP_CONVERGED);
        expect_iterations(result, n, 0);
    } else {
        EXPECT(result.report.residual == 1, "the residual is %g", result.report.residual);
    }
    close_problem(p);
}

TEST(gmres_ends_exactly_within_a_cycle) {
    check_shift(4, 4, true);
    check_shift(4, 3, false);
    check_shift(3, 0, true);
    if (runs_all_cases()) {
        check_shift(DEFAULT_RESTART, 0, true);
        check_shift(DEFAULT_RESTART + 1, 0, false);
        check_shift(300, 1000, true);
    }
}

static void for_every_method(const char *name, void (*check)(shoal_solver_method)) {
    for (int method = 0; method < METHOD_COUNT; method++) {
        if (!is_chosen(method))
            continue;
        begin_case("%s, method %d", name, method);
        check((shoal_solver_method)method);
    }
}

typedef struct {
    shoal_solver solver;
    int last_wanted, last_heard;
} impatience;

static void stop_in_time(void *context, int iteration, double residual) {
    (void)residual;
    impatience *own = context;
    own->last_heard = iteration;
    if (iteration == own->last_wanted)
        EXPECT_SUCCESS(shoal_solver_stop(own->solver));
}

static void check_stop(shoal_solver_method method) {
    const problem *p = open_model(SMALL, 0.9, (recipe){.method = method});
    const scalar *b = random_vector(SMALL);
    for (int wanted = 2; wanted >= 0; wanted -= 2) {
        impatience monitor = {p->solver, wanted, -1};
        EXPECT_SUCCESS(shoal_solver_set_monitor(p->solver, stop_in_time, &monitor));
        const solution result = checked_solve(p->solver, &p->a, b, NULL, 0, PLENTY);
        expect_reason(result, SHOAL_STOP_REQUESTED);
        expect_iterations(result, wanted, queue_is_cuda() ? wanted : 0);
        EXPECT(monitor.last_heard == wanted && result.report.residual <= 1,
               "the monitor heard of iteration %d, and the residual is %g", monitor.last_heard,
               result.report.residual);
    }
    EXPECT_SUCCESS(shoal_solver_set_monitor(p->solver, NULL, NULL));
    expect_reason(checked_solve(p->solver, &p->a, b, NULL, 0.3, PLENTY), SHOAL_STOP_CONVERGED);
    close_problem(p);
}

TEST(a_monitor_stops_the_solve) {
    for_every_method("stop", check_stop);
}

/* The next step would divide zero by zero. */
static void check_exact_first_step(shoal_solver_method method) {
    for (int n = 1; n <= 5; n += 4) {
        sparse a = {.n = n};
        scalar *b = case_memory((size_t)n, sizeof *b);
        for (int i = 0; i < n; i++)
            add_entry(&a, i, i, 4), b[i] = i == 2 ? 0 : 8;
        const problem *p =
            open_problem(a, (recipe){.method = method, .kind = method == JACOBI || n > 1 ? BLOCKS : NONE});
        const solution result = checked_solve(p->solver, &a, b, NULL, 0, PLENTY);
        expect_reason(result, SHOAL_STOP_CONVERGED);
        expect_iterations(result, 1, 0);
        close_problem(p);
    }
}

TEST(an_exact_first_step_is_no_breakdown) {
    for_every_method("one step", check_exact_first_step);
}

static void check_limit(shoal_solver_method method) {
    const problem *p =
        open_model(SMALL, 0.7,
                   (recipe){.method = method, .kind = POINT, .restart = 2, .stopping = SHOAL_STOPPING_PLAIN});
    const scalar *b = random_vector(SMALL), *guess = random_vector(SMALL);
    for (int limit = 0; limit <= 3; limit += runs_all_cases() ? 1 : 3) {
        const history *seen = watch(p);
        const solution result = checked_solve(p->solver, &p->a, b, guess, 0, limit);
        expect_reason(result, SHOAL_STOP_LIMIT);
        expect_each_iteration_once(seen, result);
        if (limit == 0)
            expect_same_bits(SMALL, result.x, guess);
        const plain_solution plain = textbook(p, b, guess, 0, limit);
        bool last_is_best = true;
        for (int i = 0; i < limit; i++)
            last_is_best = last_is_best && plain.residuals[limit] < plain.residuals[i];
        EXPECT(last_is_best || method == SHOAL_SOLVER_CGS || method == SHOAL_SOLVER_IDR,
               "the residual has risen");
        if (last_is_best)
            EXPECT_RATIO(relative_difference(SMALL, result.x, plain.x) / ROUNDOFF, LAPACK_THRESHOLD, limit);
    }
    close_problem(p);
}

TEST(the_limit_leaves_the_last_iterate_if_that_is_best) {
    for_every_method("limit", check_limit);
}

/* What the host has enqueued past the last iteration must change nothing, so a limit there makes no
 * difference. Neither does a monitor, nor what the solver did before. */
static void check_reuse(shoal_solver_method method) {
    const problem *p = open_easy(method, BLOCKS);
    scalar *b = random_vector(SMALL), *bad = random_vector(SMALL);
    const history *seen = watch(p);
    const solution first = solve(p, b, NULL);
    EXPECT_SUCCESS(shoal_solver_set_monitor(p->solver, NULL, NULL));
    bad[SMALL - 1] = make_scalar(NAN, 0);
    expect_reason(checked_solve(p->solver, &p->a, b, bad, TOLERANCE, 2), SHOAL_STOP_NOT_FINITE);
    const solution again = checked_solve(p->solver, &p->a, b, NULL, TOLERANCE, first.report.iterations);
    expect_reason(again, SHOAL_STOP_CONVERGED);
    expect_same_bits(SMALL, again.x, first.x);
    EXPECT(again.report.residual == first.report.residual, "the residuals differ");
    expect_each_iteration_once(seen, first);
    close_problem(p);
}

TEST(a_solver_is_reused_and_repeats_its_bits) {
    for_every_method("reuse", check_reuse);
}

TEST(a_solver_sees_new_values_and_a_refreshed_preconditioner) {
    begin_case("new values");
    problem *p = open_easy(BICGSTAB, BLOCKS);
    check_against_textbook(p, NULL);
    for (int k = 0; k < p->a.count; k++)
        p->a.entries[k].value *= (real)(1 + p->a.entries[k].row % 4);
    overwrite_values(&p->stored, &p->a);
    EXPECT_SUCCESS(SHOAL(block_jacobi_refresh)(test_queue, p->m, p->stored.values.base, NULL));
    check_against_textbook(p, NULL);
    close_problem(p);
}

static void check_nothing_to_do(shoal_solver_method method) {
    const problem *p = open_easy(method, POINT);
    scalar *guess = random_vector(SMALL), *b = case_memory(SMALL, sizeof *b);
    const wide *product = wide_product(&p->a, guess, NULL);
    const history *seen = watch(p);
    const solution zero = checked_solve(p->solver, &p->a, b, guess, 0, PLENTY);
    expect_reason(zero, SHOAL_STOP_CONVERGED);
    expect_iterations(zero, 0, 0);
    expect_each_iteration_once(seen, zero);
    for (int i = 0; i < SMALL; i++) {
        EXPECT(zero.x[i] == 0, "b is zero, but x has %g", (double)zero.x[i]);
        b[i] = (scalar)product[i];
    }
    for (int limit = 0; limit <= PLENTY; limit += PLENTY) {
        const solution exact = checked_solve(p->solver, &p->a, b, guess, TOLERANCE, limit);
        expect_reason(exact, SHOAL_STOP_CONVERGED);
        expect_iterations(exact, 0, 0);
        expect_same_bits(SMALL, exact.x, guess);
    }
    close_problem(p);

    p = open_problem((sparse){0}, (recipe){.method = method, .kind = method % 2 ? BLOCKS : NONE});
    shoal_solve_report report = {.reason = SHOAL_STOP_LIMIT, .iterations = 1, .residual = 1};
    EXPECT_SUCCESS(SHOAL(solve)(test_queue, p->solver, NULL, NULL, 0, PLENTY, &report));
    EXPECT(report.reason == SHOAL_STOP_CONVERGED && report.iterations == 0 && report.residual == 0,
           "the report is wrong for n = 0");
    close_problem(p);
}

TEST(a_zero_b_an_exact_guess_and_no_unknowns) {
    for_every_method("nothing to do", check_nothing_to_do);
}

static void check_scales(shoal_solver_method method) {
    const problem *p = open_easy(method, method % 2 ? NONE : BLOCKS);
    const scalar *b = random_vector(SMALL);
    const int iterations = textbook(p, b, NULL, TOLERANCE, PLENTY).iterations;
    const real scales[] = {NEAR_UNDERFLOW, 1 / NEAR_UNDERFLOW};
    for (int k = 0; k < COUNT_OF(scales); k++) {
        scalar *scaled = case_copy(b, SMALL);
        for (int i = 0; i < SMALL; i++)
            scaled[i] *= scales[k];
        expect_iterations(solve(p, scaled, NULL), iterations, 1);
    }
    close_problem(p);
}

TEST(b_near_overflow_and_underflow) {
    for_every_method("scaled b", check_scales);
}

/* A running estimate falls below any tolerance. The true residual cannot, since no number times 3 gives or
 * rounds to the last element of b. Going on must not spoil x. */
static void check_unreachable(shoal_solver_method method) {
    sparse a = model_matrix(SMALL, true, 0.01);
    a.n++;
    add_entry(&a, SMALL, SMALL, 3);
    scalar *b = random_vector(a.n);
    b[SMALL] = (real)1.5 + REAL_LIMIT(EPSILON);
    const problem *p = open_problem(a, (recipe){.method = method, .kind = POINT});
    const solution result =
        checked_solve(p->solver, &a, b, NULL, ROUNDOFF / 1000, runs_all_cases() ? PLENTY : 10);
    EXPECT(result.report.reason == SHOAL_STOP_LIMIT || result.report.reason == SHOAL_STOP_BREAKDOWN,
           "it stopped for reason %d", result.report.reason);
    EXPECT_RATIO(result.report.residual / ROUNDOFF, LAPACK_THRESHOLD, 0);
    close_problem(p);
}

TEST(a_tolerance_below_rounding_is_not_claimed) {
    for_every_method("unreachable", check_unreachable);
}

TEST(breakdowns_leave_a_finite_x) {
    const struct {
        shoal_solver_method method;
        scalar a[4], b[2];
    } cases[] = {{CG, {1, 0, 0, -1}, {1, 1}},       {CG, {1, 0, 0, 0}, {1, 1}},
                 {BICGSTAB, {0, 1, -1, 0}, {1, 0}}, {BICGSTAB, {1, 0, 0, 0}, {0, 1}},
                 {GMRES, {1, 0, 0, 0}, {0, 1}},     {GMRES, {0, 0, 1, 0}, {1, 0}}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        begin_case("breakdown %d", i);
        const problem *p = open_problem(sparse_by_rows(2, cases[i].a), (recipe){.method = cases[i].method});
        const history *seen = watch(p);
        const solution result = checked_solve(p->solver, &p->a, cases[i].b, NULL, TOLERANCE, PLENTY);
        expect_reason(result, SHOAL_STOP_BREAKDOWN);
        expect_iterations(result, 1, 1);
        expect_each_iteration_once(seen, result);
        close_problem(p);
    }
}

/* One step clears the boundary row, where alone b is not zero. That makes rho zero while the residual rises.
 */
TEST(bicgstab_starts_again_on_a_dirichlet_problem) {
    begin_case("Dirichlet rows");
    const scalar a[] = {1, 0, 0, -4, 8, -4, 0, -4, 8}, b[] = {1, 0, 0};
    const problem *p = open_problem(sparse_by_rows(3, a), (recipe){.method = BICGSTAB});
    expect_reason(checked_solve(p->solver, &p->a, b, NULL, TOLERANCE, PLENTY), SHOAL_STOP_CONVERGED);
    close_problem(p);
}

static void expect_not_finite(const problem *p, const scalar *b, int most_iterations) {
    const solution result = checked_solve(p->solver, &p->a, b, NULL, TOLERANCE, PLENTY);
    expect_reason(result, SHOAL_STOP_NOT_FINITE);
    expect_iterations(result, 0, most_iterations);
}

static void check_not_finite(shoal_solver_method method) {
    problem *p = open_easy(method, NONE);
    scalar *b = random_vector(SMALL);
    b[5] = make_scalar(method % 2 ? NAN : INFINITY, 0);
    expect_not_finite(p, b, 0);
    p->a.entries[p->a.count - 1].value = make_scalar(method % 2 ? INFINITY : NAN, 0);
    overwrite_values(&p->stored, &p->a);
    expect_not_finite(p, random_vector(SMALL), 1);
    close_problem(p);

    /* Here the first residual is finite, and the preconditioner brings the NaN. */
    const sparse a = sparse_by_rows(1, (const scalar[]){2}),
                 m = sparse_by_rows(1, (const scalar[]){make_scalar(NAN, 0)});
    const stored_matrix stored_a = store(&a, (storage){0}), stored_m = store(&m, (storage){0});
    *p = (problem){.a = a, .to_a.inner = operator_of(&stored_a), .m = operator_of(&stored_m)};
    p->solver = solver_of(method, p->to_a.inner, p->m, 0);
    expect_not_finite(p, b, 1);
    close_problem(p);
}

TEST(a_nan_or_an_infinity_stops_the_solve) {
    for_every_method("not finite", check_not_finite);
    begin_case("divergence");
    const scalar growth = ldexp((real)1, REAL_LIMIT(MAX_EXP) / 4);
    const problem *p = open_problem(sparse_by_rows(1, &growth), (recipe){.method = JACOBI});
    expect_not_finite(p, (const scalar[]){1}, 5);
    close_problem(p);
}

static void check_failing_callbacks(shoal_solver_method method) {
    problem *p =
        open_model(SMALL, 0.05, (recipe){.method = method, .kind = CALLBACK, .is_matrix_free = true});
    const scalar *b = random_vector(SMALL), *b_there = case_upload(b, SMALL * sizeof *b);
    forwarding *const callbacks[] = {&p->to_a, &p->to_m};
    for (int i = 0; i < COUNT_OF(callbacks); i++) {
        scalar *x = case_upload(random_vector(SMALL), SMALL * sizeof *x);
        callbacks[i]->failing_call = callbacks[i]->calls + 2;
        EXPECT_FAILURE(SHOAL(solve)(test_queue, p->solver, b_there, x, 0, PLENTY, NULL), SHOAL_ERROR_CALLBACK,
                       "-7");
        EXPECT(callbacks[i]->calls == callbacks[i]->failing_call, "it went on after the failure");
    }
    solve(p, b, NULL);
    close_problem(p);
}

TEST(a_failing_callback_ends_only_that_solve) {
    for_every_method("failing callback", check_failing_callbacks);
}

static void expect_not_made(shoal_queue queue, shoal_solver_method method, shoal_operator a, shoal_operator m,
                            int restart, const char *text) {
    shoal_solver solver = (shoal_solver)&solver;
    EXPECT_REFUSED(shoal_solver_create(queue, method, a, m, restart, &solver), text);
    EXPECT(!solver, "the solver is not NULL");
}

TEST(bad_arguments) {
    begin_case("arguments");
    problem *p = open_easy(GMRES, NONE);
    shoal_queue q = test_queue;
    shoal_operator a = p->to_a.inner, shorter = NULL, foreign = NULL;
    EXPECT_SUCCESS(SHOAL(callback_create)(q, SMALL - 1, forward, NULL, &shorter));
    EXPECT_SUCCESS(
        (IS_COMPLEX ? shoal_dcallback_create : shoal_ccallback_create)(q, SMALL, forward, NULL, &foreign));
    expect_not_made(NULL, CG, a, NULL, 0, "queue");
    expect_not_made(q, (shoal_solver_method)METHOD_COUNT, a, NULL, 0, "method is 8");
    expect_not_made(q, CG, NULL, NULL, 0, "a must not be NULL");
    expect_not_made(q, CG, a, shorter, 0, "26");
    expect_not_made(q, CG, a, foreign, 0, "precision");
    expect_not_made(q, GMRES, a, NULL, -1, "restart is -1");
    expect_not_made(q, GMRES, a, NULL, 1001, "restart is 1001");
    expect_not_made(q, SHOAL_SOLVER_IDR, a, NULL, MOST_SHADOWS + 1, "restart is 9");
    EXPECT_REFUSED(shoal_solver_create(q, CG, a, NULL, 0, NULL), "solver must not be NULL");
    destroy_solver(solver_of(CG, a, NULL, -1));
    EXPECT_REFUSED(shoal_solver_set_monitor(NULL, record, NULL), "solver must not be NULL");
    EXPECT_REFUSED(shoal_solver_set_stopping(NULL, SHOAL_STOPPING_PLAIN), "solver must not be NULL");
    EXPECT_REFUSED(shoal_solver_set_stopping(p->solver, (shoal_stopping)2), "stopping is 2");
    EXPECT_REFUSED(shoal_solver_destroy(NULL, p->solver), "queue");

    operand both = matrices(STRIDED_TIGHT, SMALL, 2, 1);
    fill_random(&both);
    upload(&both);
    scalar *b = both.base, *x = b + SMALL;
    shoal_solver s = p->solver;
    shoal_solve_report report = {.iterations = -1};
    EXPECT_REFUSED(SHOAL(solve)(NULL, s, b, x, 0.1, 1, &report), "queue");
    EXPECT_REFUSED(SHOAL(solve)(q, NULL, b, x, 0.1, 1, &report), "solver must not be NULL");
    EXPECT_REFUSED(SHOAL(solve)(q, s, NULL, x, 0.1, 1, &report), "b must not be NULL");
    EXPECT_REFUSED(SHOAL(solve)(q, s, b, NULL, 0.1, 1, &report), "x must not be NULL");
    EXPECT_REFUSED(SHOAL(solve)(q, s, b, b, 0.1, 1, &report), "overlap");
    EXPECT_REFUSED(SHOAL(solve)(q, s, b, x - 1, 0.1, 1, &report), "overlap");
    EXPECT_REFUSED(SHOAL(solve)(q, s, b, x, -0.1, 1, &report), "tolerance");
    EXPECT_REFUSED(SHOAL(solve)(q, s, b, x, INFINITY, 1, &report), "tolerance");
    EXPECT_REFUSED(SHOAL(solve)(q, s, b, x, NAN, 1, &report), "tolerance");
    EXPECT_REFUSED(SHOAL(solve)(q, s, b, x, 0.1, -1, &report), "max_iterations is -1");
    EXPECT_REFUSED(IS_COMPLEX ? shoal_dsolve(q, s, (void *)b, (void *)x, 0.1, 1, &report)
                              : shoal_csolve(q, s, (void *)b, (void *)x, 0.1, 1, &report),
                   "precision");
    EXPECT(report.iterations == -1, "a refused call wrote its report");
    expect_unchanged(&both);
    EXPECT_SUCCESS(SHOAL(solve)(q, s, b, x, 0.1, PLENTY, NULL));
    destroy_operator(shorter), destroy_operator(foreign);
    close_problem(p);
}
