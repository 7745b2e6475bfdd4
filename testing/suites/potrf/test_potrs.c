#include "support/cholesky_checks.h"
#include "support/size_sweep.h"

static trial begin_systems(int n, int nrhs, int turn, int batch) {
    return begin_turn(&ROUTINE(potrs), (routine_call){.n = n, .nrhs = nrhs}, turn, batch);
}

static void solve_for_one(int n, int turn) {
    run_and_check(begin_systems(n, 1, turn, swept_batch(n)));
}

TEST(every_size_with_one_right_side) {
    for_each_size(solve_for_one);
}

static void solve_for_some(int n, int turn) {
    run_and_check(begin_systems(n, some_right_sides(turn), turn, n > 40 ? 2 : 5));
}

TEST(every_size_with_some_right_sides) {
    solve_for_some(0, 0);
    for_each_size(solve_for_some);
}

static void solve_every_kind(int n, int turn) {
    run_and_check(begin_systems(n, 1 + turn / 2 % 2 * 8, turn, DEFINITE_KIND_COUNT + 1));
}

TEST(tiny_huge_graded_and_subnormal_pivots) {
    for_each_regime(solve_every_kind);
}

static void share(int n, int turn) {
    trial t = begin_systems(n, some_right_sides(turn), turn, 5);
    t.a.count = 1;
    fill_random(&t.x);
    run_and_check(t);
}

TEST(a_shared_factor) {
    for_each_regime(share);
}

/* As potrf leaves a block whose last pivot fails. */
static void solve_with_a_failed_factor(int n, int turn) {
    trial t = begin_systems(n, some_right_sides(turn), turn, 3);
    given_block(&t.a, 1)[packed_index(n, n - 1, n - 1)] = NAN;
    run_trial(&t);
    expect_right(&t, 0), expect_right(&t, 2);
    expect_no_result(packed_count(n, t.is.nrhs), NULL, result_block(&t.x, 1), UNTOLD_FAILURE, 1);
}

TEST(a_failed_factor_gives_nan) {
    for_each_regime(solve_with_a_failed_factor);
}
