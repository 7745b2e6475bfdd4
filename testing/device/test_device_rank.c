/* The device's determinants and pivoted QR, for each kind of team. */
#include "rank_tasks.h"
#include "reference/rank_ratios.h"
#include "reference/workspace.h"
#include "support/random.h"

#include <complex.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

enum { DOUBTED = -1, EXIT_SKIPPED = 77 };

/* The tasks of one launch take these in turn, so neighbours go different ways. */
typedef enum { SOUND, SCALED_ROWS, RANK_TWO, NOT_FINITE, KIND_COUNT } block_kind;

static random_source source;

static void fill_block(block_kind kind, int m, int n, scalar *a) {
    for (int j = 0; j < n; j++)
        for (int i = 0; i < m; i++) {
            const double real_part =
                random_real(&source) + (i == (j + 1) % shorter_side(m, n) && j < m ? 2 * n : 0);
            scalar *entry = &a[packed_index(m, i, j)];
            *entry = make_scalar(real_part, random_real(&source));
            if (kind == SCALED_ROWS)
                *entry *= i % 2 ? 0x1p70F : 0x1p-50F;
            else if (kind == RANK_TWO && j >= 2)
                *entry = j == 2 ? 2 * a[i] : 0;
            else if (kind == NOT_FINITE && i == 1 && j == 1)
                *entry = NAN;
        }
}

static void expect_small(double ratio) {
    assert_true(ratio < LAPACK_THRESHOLD);
}

static void check_determinants(block_kind kind, int n, const rank_task *task) {
    if (kind >= RANK_TWO) {
        assert_true(task->condition_info == DOUBTED || (task->condition_info > 0 && task->rcond == 0));
        assert_int_equal(task->det_info, DOUBTED);
        assert_int_not_equal(task->inverse_info, 0);
        assert_true(task->inverse_info == DOUBTED || task->det_with_inverse == 0);
        return;
    }
    assert_int_equal(task->det_info, 0);
    expect_small(det_ratio(n, task->square, task->det));
    expect_small(log_det_ratio(n, task->square, task->sign, (real)creal(task->logabs)));
    if (kind == SOUND) {
        assert_int_equal(task->inverse_info, 0);
        expect_small(det_ratio(n, task->square, task->det_with_inverse));
        assert_int_equal(task->condition_info, 0);
        expect_small(rcond_ratio(n, task->square, (real)creal(task->rcond)));
        expect_small(inverse_ratio(n, task->square, task->inverse));
    }
}

static void check_pivoting(block_kind kind, int m, int n, const rank_task *given, const rank_task *task) {
    if (kind != NOT_FINITE)
        expect_small(geqp3_ratio(m, n, given->qr, task->qr, task->jpvt, task->tau));
    if (kind == NOT_FINITE || isnan(given->tolerance)) {
        assert_int_equal(task->rank, -1);
        assert_true(isnan(creal(task->b[0])));
        return;
    }
    assert_int_equal(task->rank, kind == RANK_TWO ? 2 : shorter_side(m, n));
    expect_small(gelsy_ratio(m, n, RANK_SIDES, given->a, given->b, task->a, task->b, task->rank));
}

static void every_routine_by_every_team(void **state) {
    (void)state;
    static rank_task given[TEAM_COUNT], tasks[TEAM_COUNT];
    for (const rank_team *team = rank_teams; team->name; team++) {
        print_message("%s\n", team->name);
        for (int i = 0; i < TEAM_COUNT; i++) {
            const block_kind kind = (block_kind)(i % KIND_COUNT);
            fill_block(kind, team->n, team->n, given[i].square);
            fill_block(kind, team->m, team->n, given[i].qr);
            fill_block(kind == SCALED_ROWS ? SOUND : kind, team->m, team->n, given[i].a);
            fill_block(SOUND, longer_side(team->m, team->n), RANK_SIDES, given[i].b);
            given[i].tolerance = i == KIND_COUNT + SOUND ? NAN : -1;
        }
        assert_true(team->run(memcpy(tasks, given, sizeof tasks)));
        for (int i = 0; i < TEAM_COUNT; i++) {
            assert_memory_equal(tasks[i].square, given[i].square, sizeof given[i].square);
            check_determinants((block_kind)(i % KIND_COUNT), team->n, &tasks[i]);
            check_pivoting((block_kind)(i % KIND_COUNT), team->m, team->n, &given[i], &tasks[i]);
        }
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
