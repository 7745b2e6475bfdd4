/* The matrix, the solver and the difference quotients, called directly. */
#include "checks.h"

#include <nvector/nvector_manyvector.h>
#include <nvector/nvector_serial.h>
#include <sunmatrix/sunmatrix_dense.h>

typedef struct {
    int n;
    int64_t cells, rows, entries;
    N_Vector x, b;
    SUNMatrix a;
    sunrealtype *blocks; /* a's, on the host */
} cell_system;

static const int sizes[] = {1, 2, 3, 7, 10, 22, 33, 54, 130};

static sunrealtype *random_numbers(int64_t count) {
    sunrealtype *numbers = case_memory((size_t)count, sizeof *numbers);
    for (int64_t i = 0; i < count; i++)
        numbers[i] = (sunrealtype)random_real(&test_random);
    return numbers;
}

static cell_system begin_system(int n, int64_t cells) {
    begin_case("%d cells of %d", (int)cells, n);
    cell_system s = {.n = n, .cells = cells, .rows = cells * n, .entries = cells * n * n};
    s.x = new_vector(s.rows);
    s.b = N_VClone(s.x);
    s.a = new_matrix(s.x, n);
    s.blocks = random_numbers(s.entries);
    write_matrix(s.a, s.blocks);
    write_vector(s.b, random_numbers(s.rows));
    N_VConst(NAN, s.x);
    return s;
}

/* Enough for every thread to get some, and no multiple of a run or a CTA. */
static cell_system begin_large_system(int n) {
    return begin_system(n, 30011 / (n * n) + 6);
}

static void end_system(cell_system *s) {
    SUNMatDestroy(s->a);
    N_VDestroy(s->x);
    N_VDestroy(s->b);
}

static void expect_near(const sunrealtype *found, const sunrealtype *expected, int64_t count, double bound) {
    for (int64_t i = 0; i < count; i++)
        EXPECT(fabs(found[i] - expected[i]) <= bound, "number %d is %g, not %g", (int)i, found[i],
               expected[i]);
}

/* LAPACK's ratio |b - A x| / (n eps |A| |x|), in each cell. */
static void expect_product(const cell_system *s, const sunrealtype *x, const sunrealtype *b) {
    for (int64_t first = 0; first < s->rows; first += s->n) {
        double residual = 0, a_norm = 0, x_norm = 0;
        for (int i = 0; i < s->n; i++) {
            long double sum = b[first + i];
            double row_norm = 0;
            for (int j = 0; j < s->n; j++) {
                sum -= (long double)s->blocks[(first + j) * s->n + i] * x[first + j];
                row_norm += fabs(s->blocks[(first + j) * s->n + i]);
            }
            residual += (double)fabsl(sum);
            a_norm = fmax(a_norm, row_norm);
            x_norm = fmax(x_norm, fabs(x[first + i]));
        }
        EXPECT_RATIO(residual / (a_norm * x_norm * s->n * SUN_UNIT_ROUNDOFF), 30, first / s->n);
    }
}

TEST(matrix_operations_match_plain_loops) {
    for (int k = 0; k < COUNT_OF(sizes); k++) {
        cell_system s = begin_large_system(sizes[k]);
        const sunrealtype c = (sunrealtype)-0.3;
        sunrealtype *expected = case_memory((size_t)s.entries, sizeof *expected);
        SUNMatrix other = SUNMatClone(s.a);
        expect_near(read_matrix(other), expected, s.entries, 0);

        EXPECT_DONE(SUNMatCopy(s.a, other));
        expect_near(read_matrix(other), s.blocks, s.entries, 0);

        EXPECT_DONE(SUNMatScaleAddI(c, other));
        for (int64_t e = 0; e < s.entries; e++)
            expected[e] = c * s.blocks[e] + (e % s.n == e / s.n % s.n ? 1.0F : 0.0F);
        expect_near(read_matrix(other), expected, s.entries, 2 * SUN_UNIT_ROUNDOFF);

        EXPECT_DONE(SUNMatScaleAdd(c, other, s.a));
        for (int64_t e = 0; e < s.entries; e++)
            expected[e] = c * expected[e] + s.blocks[e];
        expect_near(read_matrix(other), expected, s.entries, 4 * SUN_UNIT_ROUNDOFF);

        EXPECT_DONE(SUNMatMatvec(s.a, s.b, s.x));
        expect_product(&s, read_vector(s.b), read_vector(s.x));

        EXPECT_DONE(SUNMatScaleAddI(NAN, other));
        EXPECT_DONE(SUNMatZero(other));
        expect_near(read_matrix(other), case_memory((size_t)s.entries, sizeof *expected), s.entries, 0);
        SUNMatDestroy(other);
        end_system(&s);
    }
}

TEST(solves_pass_the_residual_ratio) {
    for (int k = 0; k < COUNT_OF(sizes); k++) {
        cell_system s = begin_large_system(sizes[k]);
        SUNLinearSolver solver = new_solver(s.a);
        const sunrealtype *b = read_vector(s.b);
        EXPECT_DONE(SUNLinSolInitialize(solver));
        EXPECT_DONE(SUNLinSolSetup(solver, s.a));
        EXPECT_DONE(SUNLinSolSolve(solver, s.a, s.x, s.b, 0));
        expect_product(&s, read_vector(s.x), b);
        expect_near(read_vector(s.b), b, s.rows, 0);
        EXPECT_DONE(SUNLinSolSolve(solver, s.a, s.b, s.b, 0));
        expect_product(&s, read_vector(s.b), b);
        end_system(&s);
        SUNLinSolFree(solver);
    }
}

TEST(a_singular_block_is_recoverable_and_located) {
    enum { N = 5, CELL = 700, COLUMN = 3 };
    cell_system s = begin_system(N, 1000);
    SUNLinearSolver solver = new_solver(s.a);
    sunrealtype *singular = read_matrix(s.a);
    memset(singular + (size_t)(CELL * N + COLUMN) * N, 0, N * sizeof *singular);
    write_matrix(s.a, singular);
    EXPECT_SAID(SUNLinSolSetup(solver, s.a) == SUNLS_LUFACT_FAIL, "block 700");
    EXPECT(SUNLinSolLastFlag(solver) == CELL * N + COLUMN + 1, "row %d", (int)SUNLinSolLastFlag(solver));
    EXPECT_SAID(SUNLinSolSolve(solver, s.a, s.x, s.b, 0) < 0, "must succeed");

    write_matrix(s.a, s.blocks);
    EXPECT_DONE(SUNLinSolSetup(solver, s.a));
    EXPECT_DONE(SUNLinSolLastFlag(solver));
    EXPECT_DONE(SUNLinSolSolve(solver, s.a, s.x, s.b, 0));
    expect_product(&s, read_vector(s.x), read_vector(s.b));
    SUNLinSolFree(solver);
    end_system(&s);
}

TEST(a_solve_needs_its_own_factors) {
    cell_system s = begin_system(4, 9);
    SUNLinearSolver solver = new_solver(s.a);
    SUNMatrix other = SUNMatClone(s.a);
    EXPECT_DONE(SUNMatCopy(s.a, other));
    EXPECT_SAID(SUNLinSolSolve(solver, s.a, s.x, s.b, 0) < 0, "does not hold this solver's factors");
    EXPECT_DONE(SUNLinSolSetup(solver, s.a));
    EXPECT_DONE(SUNLinSolSetup(solver, other));
    EXPECT(SUNLinSolSolve(solver, s.a, s.x, s.b, 0) < 0, "another matrix's pivots were used");
    EXPECT_DONE(SUNLinSolSolve(solver, other, s.x, s.b, 0));
    EXPECT_DONE(SUNMatScaleAddI(2, other));
    EXPECT(SUNLinSolSolve(solver, other, s.x, s.b, 0) < 0, "changed factors were used");
    SUNMatDestroy(other);
    SUNLinSolFree(solver);
    end_system(&s);
}

typedef struct {
    const cell_system *system;
    int calls, fails_at;
    sunrealtype highest;
} linear_rates;

/* f = A y, whose Jacobian is A. */
static int multiply(sunrealtype t, N_Vector y, N_Vector ydot, void *user_data) {
    (void)t;
    linear_rates *rates = user_data;
    const sunrealtype *seen = read_vector(y);
    for (int64_t i = 0; i < rates->system->rows; i++)
        rates->highest = seen[i] > rates->highest ? seen[i] : rates->highest;
    return ++rates->calls == rates->fails_at ? 3 : SUNMatMatvec(rates->system->a, y, ydot);
}

/* At y = b, with weights of 1. */
static int estimate(const cell_system *s, SUNMatrix jacobian, N_Vector constraints, linear_rates *rates) {
    N_Vector *work = N_VCloneVectorArray(3, s->x);
    N_VConst(1, work[0]);
    EXPECT_DONE(SUNMatMatvec(s->a, s->b, s->x));
    EXPECT_DONE(shoal_sundials_set_quotients(
        jacobian, &(shoal_sundials_quotients){.f = multiply, .constraints = constraints}));
    /* Such a step makes the increments large, which costs a linear f nothing. */
    const sunrealtype step = (sunrealtype)(0.1 / fmin(1000 * SUN_UNIT_ROUNDOFF * (double)s->rows, 1e-3));
    const int outcome =
        shoal_sundials_estimate_jacobian(jacobian, 0, s->b, s->x, rates, work[0], step, work[1], work[2]);
    N_VDestroyVectorArray(work, 3);
    return outcome;
}

TEST(quotients_take_one_call_for_each_column) {
    for (int k = 0; k < COUNT_OF(sizes); k++) {
        cell_system s = begin_large_system(sizes[k]);
        SUNMatrix jacobian = SUNMatClone(s.a);
        linear_rates rates = {.system = &s};
        EXPECT_DONE(estimate(&s, jacobian, NULL, &rates));
        expect_near(read_matrix(jacobian), s.blocks, s.entries, 1000 * SUN_UNIT_ROUNDOFF);
        EXPECT(rates.calls == s.n, "f was called %d times", rates.calls);
        SUNMatDestroy(jacobian);
        end_system(&s);
    }
}

TEST(quotients_keep_constraints_and_pass_on_failures) {
    cell_system s = begin_system(4, 50);
    SUNMatrix jacobian = SUNMatClone(s.a);
    N_Vector constraints = N_VClone(s.x);
    for (int constraint = -2; constraint <= 2; constraint++) {
        linear_rates rates = {.system = &s, .highest = -1};
        N_VConst((sunrealtype)constraint, constraints);
        N_VConst(0, s.b);
        EXPECT_DONE(estimate(&s, jacobian, constraints, &rates));
        expect_near(read_matrix(jacobian), s.blocks, s.entries, 4 * SUN_UNIT_ROUNDOFF);
        EXPECT((rates.highest > 0) == (constraint >= 0), "under %d, y reached %g", constraint, rates.highest);
    }
    linear_rates failing = {.system = &s, .fails_at = 2};
    EXPECT_SAID(estimate(&s, jacobian, NULL, &failing) == 3 && failing.calls == 2, "f returned 3");
    N_VDestroy(constraints);
    SUNMatDestroy(jacobian);
    end_system(&s);
}

TEST(bad_arguments_are_named) {
    cell_system s = begin_system(3, 4);
    N_Vector longer = new_vector(15), bare = N_VNewEmpty_Serial(12, sun_context);
    N_Vector nested = N_VNew_ManyVector(1, &bare, sun_context);
    SUNMatrix dense = SUNDenseMatrix(12, 12, sun_context), other = new_matrix(s.x, 4);
    SUNLinearSolver solver = new_solver(s.a);
    EXPECT_SAID(!shoal_sundials_create_matrix(NULL, 3), "y is NULL");
    EXPECT_SAID(!shoal_sundials_create_matrix(s.x, 0), "block_size is 0");
    EXPECT_SAID(!shoal_sundials_create_matrix(s.x, 5), "no whole number of blocks of 5");
    EXPECT_SAID(!shoal_sundials_create_matrix(nested, 3), "serial, OpenMP and CUDA");
    EXPECT_SAID(!shoal_sundials_create_matrix_for(SUNDIALS_VERSION_MAJOR, SUNDIALS_VERSION_MINOR,
                                                  sizeof(sunrealtype), 12 - sizeof(sunindextype), s.x, 3),
                "was built for SUNDIALS");
    EXPECT_SAID(!shoal_sundials_create_solver(NULL), "the matrix is NULL");
    EXPECT_SAID(!shoal_sundials_get_blocks(dense).entries, "not from shoal_sundials_create_matrix");
    EXPECT_SAID(SUNMatCopy(s.a, other) < 0, "4 blocks of 3 rows, and the other 3 of 4");
    EXPECT_SAID(SUNMatScaleAdd(1, s.a, dense) < 0, "not from");
    EXPECT_SAID(SUNLinSolSetup(solver, other) < 0, "the other 3 of 4");
    EXPECT_SAID(SUNMatMatvec(s.a, s.b, longer) < 0, "y has 15 entries, but the matrix has 12 rows");
    EXPECT_SAID(SUNMatMatvec(s.a, s.b, s.b) < 0, "overlap");
    EXPECT_SAID(SUNMatMatvec(s.a, bare, s.x) < 0,
                N_VGetVectorID(s.x) == SUNDIALS_NVEC_CUDA ? "both on a GPU" : "x has no array");
    EXPECT_SAID(shoal_sundials_estimate_jacobian(s.a, 0, s.b, s.b, NULL, s.b, 1, s.x, s.x) < 0,
                "no right-hand side");
    EXPECT_SAID(shoal_sundials_set_quotients(s.a, &(shoal_sundials_quotients){0}) < 0, "f is NULL");
    EXPECT_DONE(shoal_sundials_set_quotients(s.a, &(shoal_sundials_quotients){.f = multiply}));
    EXPECT_SAID(shoal_sundials_estimate_jacobian(s.a, 0, s.b, s.b, NULL, s.b, 1, s.x, s.x) < 0,
                "must differ");
#ifdef HAS_CUDA_VECTORS
    if (N_VGetVectorID(s.x) == SUNDIALS_NVEC_CUDA) {
        N_Vector elsewhere = new_cuda_vector(12, NULL);
        EXPECT_SAID(SUNMatMatvec(s.a, elsewhere, s.x) < 0, "another CUDA stream");
        N_VDestroy(elsewhere);
    }
#endif
    expect_near(read_matrix(s.a), s.blocks, s.entries, 0);
    SUNLinSolFree(solver);
    SUNMatDestroy(other);
    SUNMatDestroy(dense);
    N_VDestroy(nested);
    N_VDestroy(bare);
    N_VDestroy(longer);
    end_system(&s);
}
