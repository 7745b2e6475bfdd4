/* The device's Cholesky family, geschur, syrk and trmm, for each kind of team. */
#include "cholesky_tasks.h"
#include "reference/cholesky_ratios.h"
#include "reference/product_ratios.h"
#include "reference/workspace.h"
#include "support/random.h"

#include <complex.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

enum { EXIT_SKIPPED = 77 };

/* The tasks of one launch take these in turn, so neighbours go different ways. The
 * early flaws are in row k, and the late one in row n. */
typedef enum { SOUND, NEGATIVE_EARLY, SOUND_IN_PLACE, NAN_EARLY, NEGATIVE_LATE, KIND_COUNT } task_kind;

static random_source source;

static void fill_random(scalar *a) {
    for (int i = 0; i < MOST_ENTRIES; i++) {
        const double real_part = random_real(&source);
        a[i] = make_scalar(real_part, random_real(&source));
    }
}

static bool is_stored(const cholesky_task *task, int i, int j) {
    return task->is_upper ? i <= j : i >= j;
}

static shoal_uplo uplo_of(const cholesky_task *task) {
    return task->is_upper ? SHOAL_UPPER : SHOAL_LOWER;
}

/* The other triangle is NaN. */
static void fill_triangle(const cholesky_task *task, int n, real diagonal, scalar *a) {
    fill_random(a);
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            if (i == j || !is_stored(task, i, j))
                a[packed_index(n, i, j)] = i == j ? diagonal : NAN;
}

/* Counted from 1, or 0. */
static int flawed_row(task_kind kind, const cholesky_team *team) {
    return kind == NEGATIVE_LATE ? team->n : kind == NEGATIVE_EARLY || kind == NAN_EARLY ? team->k : 0;
}

static void fill_task(task_kind kind, const cholesky_team *team, cholesky_task *task) {
    const int n = team->n, flaw = flawed_row(kind, team);
    scalar *const definite[] = {task->potrf, task->posv, task->poschur, task->poinv};
    for (size_t i = 0; i < sizeof definite / sizeof *definite; i++) {
        fill_triangle(task, n, (real)(2 * n), definite[i]);
        if (flaw)
            definite[i][packed_index(n, flaw - 1, flaw - 1)] = kind == NAN_EARLY ? NAN : -1;
    }
    scalar *const general[] = {task->potrs, task->posv_sides, task->geschur,
                               task->terms, task->trmm,       task->adjoint_trmm};
    for (size_t i = 0; i < sizeof general / sizeof *general; i++)
        fill_random(general[i]);
    for (int i = 0; kind == NEGATIVE_EARLY && i < team->k; i++)
        task->geschur[packed_index(n, i, team->k - 1)] = 0;
    task->inverts_in_place = kind == SOUND_IN_PLACE;
    task->beta = kind == SOUND ? 0 : -1;
    fill_triangle(task, n, task->beta == 0 ? NAN : 3, task->syrk);
    fill_triangle(task, n, 2, task->triangle), fill_triangle(task, n, NAN, task->unit_triangle);
}

#define expect_below(threshold, ratio) assert_true((ratio) < (threshold))

static void expect_other_triangle_kept(const cholesky_task *task, int n, const scalar *before,
                                       const scalar *after) {
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            if (!is_stored(task, i, j))
                assert_memory_equal(&before[packed_index(n, i, j)], &after[packed_index(n, i, j)],
                                    sizeof *after);
}

static void expect_nan(size_t count, const scalar *entries) {
    for (size_t i = 0; i < count; i++)
        assert_true(isnan(creal(entries[i])));
}

/* posv solves with the matrix as it is viewed, and a transposed view of a Hermitian one is its conjugate.
 */
static void expect_solved(const cholesky_task *task, int n, const scalar *a, const scalar *b,
                          const scalar *x) {
    scalar viewed[MOST_ENTRIES];
    for (int i = 0; i < n * n; i++)
        viewed[i] = task->is_upper ? (scalar)conj(a[i]) : a[i];
    expect_below(LAPACK_THRESHOLD, definite_solve_ratio(uplo_of(task), n, CHOLESKY_SIDES, viewed, b, x));
}

static void check_cholesky(int n, int info, const cholesky_task *given, const cholesky_task *task) {
    const scalar *inverse = task->inverts_in_place ? task->poinv : task->inverse;
    assert_int_equal(task->potrf_info, info);
    assert_int_equal(task->posv_info, info);
    assert_int_equal(task->poinv_info, info);
    expect_other_triangle_kept(task, n, given->potrf, task->potrf);
    expect_other_triangle_kept(task, n, given->posv, task->posv);
    if (!task->inverts_in_place)
        assert_memory_equal(task->poinv, given->poinv, sizeof task->poinv);
    if (info != 0) {
        expect_nan(1, &task->potrf[packed_count(n, n) - 1]), expect_nan(packed_count(n, n), inverse);
        expect_nan(packed_count(n, CHOLESKY_SIDES), task->potrs);
        expect_nan(packed_count(n, CHOLESKY_SIDES), task->posv_sides);
        return;
    }
    expect_below(LAPACK_THRESHOLD, cholesky_ratio(uplo_of(task), n, n, given->potrf, task->potrf));
    expect_below(LAPACK_THRESHOLD, cholesky_ratio(uplo_of(task), n, n, given->posv, task->posv));
    expect_below(LAPACK_THRESHOLD, definite_solve_ratio(uplo_of(task), n, CHOLESKY_SIDES, given->potrf,
                                                        given->potrs, task->potrs));
    expect_solved(task, n, given->posv, given->posv_sides, task->posv_sides);
    expect_below(LAPACK_THRESHOLD, definite_inverse_ratio(uplo_of(task), n, given->poinv, inverse));
}

static void check_condensation(task_kind kind, int n, int k, const cholesky_task *given,
                               const cholesky_task *task) {
    const bool fails = kind == NEGATIVE_EARLY || kind == NAN_EARLY, is_singular = kind == NEGATIVE_EARLY;
    assert_int_equal(task->poschur_info, fails ? k : 0);
    assert_int_equal(task->geschur_info, is_singular ? k : 0);
    expect_other_triangle_kept(task, n, given->poschur, task->poschur);
    for (int j = k; j < n; j++)
        for (int i = k; i < n; i++) {
            expect_nan(fails && is_stored(task, i, j), &task->poschur[packed_index(n, i, j)]);
            expect_nan(is_singular, &task->geschur[packed_index(n, i, j)]);
        }
    if (!fails)
        expect_below(LAPACK_THRESHOLD, cholesky_ratio(uplo_of(task), n, k, given->poschur, task->poschur));
    if (!is_singular)
        expect_below(LAPACK_THRESHOLD, geschur_ratio(n, k, given->geschur, task->geschur, task->pivots));
}

/* Transposing every view turns A A^H into A^H A, and puts a triangle on the right. */
static void check_products(int n, int k, const cholesky_task *given, const cholesky_task *task) {
    const shoal_uplo uplo = uplo_of(task);
    const shoal_side side = task->is_upper ? SHOAL_RIGHT : SHOAL_LEFT;
    const int rows = task->is_upper ? k : n, columns = task->is_upper ? n : k;
    expect_below(BLAS_THRESHOLD, syrk_ratio(uplo, task->is_upper ? SHOAL_CONJ_TRANS : SHOAL_NO_TRANS, n, k, 2,
                                            given->terms, (real)given->beta, given->syrk, task->syrk));
    expect_other_triangle_kept(task, n, given->syrk, task->syrk);
    for (int i = 0; i < n; i++)
        assert_true(cimag(task->syrk[packed_index(n, i, i)]) == 0);
    expect_below(BLAS_THRESHOLD, trmm_ratio(side, uplo, SHOAL_NO_TRANS, SHOAL_NON_UNIT, rows, columns, 1,
                                            given->triangle, given->trmm, task->trmm));
    expect_below(BLAS_THRESHOLD, trmm_ratio(side, uplo, SHOAL_CONJ_TRANS, SHOAL_UNIT, rows, columns, 1,
                                            given->unit_triangle, given->adjoint_trmm, task->adjoint_trmm));
}

static void check_every_team(bool is_upper) {
    static cholesky_task given[TEAM_COUNT], tasks[TEAM_COUNT];
    for (const cholesky_team *team = cholesky_teams; team->name; team++) {
        print_message("%s\n", team->name);
        for (int i = 0; i < TEAM_COUNT; i++) {
            /* The lanes of a warp make each call together, so one launch has one triangle. */
            given[i].is_upper = is_upper;
            fill_task((task_kind)(i % KIND_COUNT), team, &given[i]);
        }
        assert_true(team->run(memcpy(tasks, given, sizeof tasks)));
        for (int i = 0; i < TEAM_COUNT; i++) {
            const task_kind kind = (task_kind)(i % KIND_COUNT);
            check_cholesky(team->n, flawed_row(kind, team), &given[i], &tasks[i]);
            check_condensation(kind, team->n, team->k, &given[i], &tasks[i]);
            check_products(team->n, team->k, &given[i], &tasks[i]);
        }
    }
}

static void lower_triangles(void **state) {
    (void)state;
    check_every_team(false);
}

static void upper_triangles(void **state) {
    (void)state;
    check_every_team(true);
}

int main(void) {
    if (!has_device()) {
        puts("Skipped: there is no GPU.");
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(lower_triangles), cmocka_unit_test(upper_triangles)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
