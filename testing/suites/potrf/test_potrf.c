#include "support/cholesky_checks.h"
#include "support/size_sweep.h"

static trial begin_factors(int n, int turn, int batch) {
    return begin_turn(&ROUTINE(potrf), (routine_call){.n = n}, turn, batch);
}

static void factor(int n, int turn) {
    trial t = begin_factors(n, turn, swept_batch(n));
    run_as_described(&t);
}

TEST(every_size) {
    factor(0, 0);
    for_each_size(factor);
}

static void factor_every_kind(int n, int turn) {
    trial t = begin_factors(n, turn, DEFINITE_KIND_COUNT + 1);
    fill_definite(&t.a, t.is.uplo, DEFINITE_KIND_COUNT);
    run_as_described(&t);
}

TEST(tiny_huge_graded_and_subnormal_pivots) {
    for_each_regime(factor_every_kind);
}

static void fail_some(int n, int turn) {
    trial t = begin_factors(n, turn, flawed_batch(n));
    plant_flaws_in_turn(&t.a, t.is.uplo, n, turn);
    t.has_info = turn % 3 != 2;
    run_as_described(&t);
}

TEST(failures_beside_sound_blocks) {
    for_each_regime(fail_some);
}

/* The factor of min(i, j) + 1 is all ones. With 1 less on the diagonal, elimination ends on exactly 0. */
static void cancel(int n, int turn) {
    trial t = begin_factors(n, turn, 3);
    const int rows[] = {n / 2, n, n - 1};
    for (int block = 0; block < 3; block++)
        for (int j = 0; j < n; j++)
            for (int i = j; i < n; i++)
                given_block(&t.a, block)[stored_index(t.is.uplo, n, i, j)] =
                    (real)(j + 1 - (i == j && i == rows[block]));
    run_trial(&t);
    for (int block = 0; block < 3; block++)
        expect_info(t.info.values[block], rows[block] < n ? rows[block] + 1 : 0, block);
    expect_right(&t, 1);
}

TEST(a_pivot_that_cancels) {
    for_each_regime(cancel);
}

TEST(no_failure_is_lost_in_a_batch) {
    for (int turn = 0; turn < 8; turn++) {
        trial t = begin_factors(2, turn, 3);
        set_by_rows(&t.a, 0, (const scalar[]){4, 2, 2, 1});
        set_by_rows(&t.a, 1, (const scalar[]){4, 2, 2, 5});
        set_by_rows(&t.a, 2, (const scalar[]){4, 2, 2, NAN});
        run_as_described(&t);
        for (int block = 0; block < 3; block++)
            expect_info(t.info.values[block], block == 1 ? 0 : 2, block);
    }
}
