#include "support/cholesky_checks.h"
#include "support/size_sweep.h"

static trial begin_systems(int n, int nrhs, int turn, int batch) {
    return begin_turn(&ROUTINE(posv), (routine_call){.n = n, .nrhs = nrhs}, turn, batch);
}

static void solve_for_one(int n, int turn) {
    trial t = begin_systems(n, 1, turn, swept_batch(n));
    run_as_described(&t);
}

TEST(every_size_with_one_right_side) {
    for_each_size(solve_for_one);
}

static void solve_for_some(int n, int turn) {
    trial t = begin_systems(n, some_right_sides(turn), turn, n > 40 ? 2 : 5);
    run_as_described(&t);
}

TEST(every_size_with_some_right_sides) {
    solve_for_some(0, 0);
    for_each_size(solve_for_some);
}

static void solve_every_kind(int n, int turn) {
    trial t = begin_systems(n, 1 + turn / 2 % 2 * 8, turn, DEFINITE_KIND_COUNT + 1);
    fill_definite(&t.a, t.is.uplo, DEFINITE_KIND_COUNT);
    fill_definite_right_sides(&t.a, &t.x);
    run_as_described(&t);
}

TEST(tiny_huge_graded_and_subnormal_pivots) {
    for_each_regime(solve_every_kind);
}

static void fail_some(int n, int turn) {
    trial t = begin_systems(n, some_right_sides(turn), turn, flawed_batch(n));
    plant_flaws_in_turn(&t.a, t.is.uplo, n, turn);
    t.has_info = turn % 3 != 2;
    run_as_described(&t);
}

TEST(failures_beside_sound_blocks) {
    for_each_regime(fail_some);
}
