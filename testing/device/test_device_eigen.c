/* The device's eigenvalues, SVD and polar decomposition, for each kind of team. */
#include "eigen_tasks.h"
#include "reference/ratios.h"
#include "reference/spectral_ratios.h"
#include "reference/workspace.h"
#include "support/random.h"

#include <complex.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

enum { EXIT_SKIPPED = 77 };

/* The tasks of one launch take these in turn, so neighbours go different ways. */
typedef enum { SOUND, RANK_ONE, NOT_FINITE, NOT_DEFINITE, KIND_COUNT } block_kind;

static random_source source;

static void fill_block(block_kind kind, int m, int n, scalar *a) {
    for (int j = 0; j < n; j++)
        for (int i = 0; i < m; i++) {
            const double real_part = random_real(&source);
            a[packed_index(m, i, j)] = kind == RANK_ONE ? make_scalar((i + 1) * (j + 1), 0)
                                                        : make_scalar(real_part, random_real(&source));
        }
    if (kind == NOT_FINITE)
        a[1] = INFINITY;
}

static void fill_task(block_kind kind, int m, int n, eigen_task *task) {
    const int k = shorter_side(m, n);
    fill_block(kind, k, k, task->symmetric), fill_block(kind, k, k, task->pencil);
    fill_block(kind, m, n, task->a), fill_block(SOUND, k, k, task->definite);
    for (int i = 0; i < k; i++)
        task->definite[packed_index(k, i, i)] = (real)(kind == NOT_DEFINITE && i == 1 ? -1 : 2 * k);
}

static void expect_small(double ratio) {
    assert_true(ratio < LAPACK_THRESHOLD);
}

static void check_task(block_kind kind, int m, int n, const eigen_task *given, const eigen_task *task) {
    const int k = shorter_side(m, n);
    for (int call = 0; call < EIGEN_CALLS; call++)
        assert_int_equal(task->info[call], kind == NOT_DEFINITE && call == SYGV ? k + 2 : kind == NOT_FINITE);
    assert_memory_equal(task->a, given->a, sizeof given->a);
    if (kind == NOT_FINITE) {
        const scalar results[] = {task->symmetric[0], task->pencil[0],   task->u[0],
                                  task->vt[0],        task->rotation[0], task->stretch[0]};
        for (size_t i = 0; i < sizeof results / sizeof *results; i++)
            assert_true(isnan(creal(results[i])));
        for (int call = 0; call < GEPOLAR; call++)
            assert_true(isnan(task->values[call][k - 1]));
        return;
    }
    expect_small(eigen_ratio(SHOAL_LOWER, k, given->symmetric, NULL, task->values[SYEV], task->symmetric));
    expect_small(eigen_ratio(SHOAL_LOWER, k, given->symmetric, NULL, task->values[SYEV_VALUES], NULL));
    if (kind != NOT_DEFINITE)
        expect_small(
            eigen_ratio(SHOAL_LOWER, k, given->pencil, given->definite, task->values[SYGV], task->pencil));
    expect_small(svd_ratio(m, n, given->a, task->values[GESVD], task->u, task->vt));
    expect_small(svd_ratio(m, n, given->a, task->values[GESVD_VALUES], NULL, NULL));
    expect_small(polar_ratio(m, k, given->a, task->rotation, task->stretch));
    expect_small(polar_ratio(m, k, given->a, task->lone_rotation, NULL));
}

static void every_routine_by_every_team(void **state) {
    (void)state;
    static eigen_task given[TEAM_COUNT], tasks[TEAM_COUNT];
    for (const eigen_team *team = eigen_teams; team->name; team++) {
        print_message("%s\n", team->name);
        for (int i = 0; i < TEAM_COUNT; i++)
            fill_task((block_kind)(i % KIND_COUNT), team->m, team->n, &given[i]);
        assert_true(team->run(memcpy(tasks, given, sizeof tasks)));
        for (int i = 0; i < TEAM_COUNT; i++)
            check_task((block_kind)(i % KIND_COUNT), team->m, team->n, &given[i], &tasks[i]);
    }
}

int main(void) {
    if (!has_device()) {
        puts("Skipped: there is no GPU.");
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_routine_by_every_team)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
