#include "support/cholesky_checks.h"
#include "support/size_sweep.h"

static trial begin_inverses(int n, int turn, int batch) {
    return begin_turn(&ROUTINE(poinv), (routine_call){.n = n, .is_in_place = turn % 5 < 2}, turn, batch);
}

static void invert(int n, int turn) {
    trial t = begin_inverses(n, turn, swept_batch(n));
    run_as_described(&t);
}

TEST(every_size) {
    invert(0, 0);
    for_each_size(invert);
}

static void invert_every_kind(int n, int turn) {
    trial t = begin_inverses(n, turn, INVERTIBLE_KIND_COUNT + 1);
    fill_definite(&t.a, t.is.uplo, INVERTIBLE_KIND_COUNT);
    run_as_described(&t);
}

TEST(tiny_huge_and_graded_blocks) {
    for_each_regime(invert_every_kind);
}

/* A subnormal pivot and a huge one, whose reciprocals are just in range. */
static void invert_extremes(int n, int turn) {
    trial t = begin_inverses(n, turn, 2);
    fill_with(&t.a, 0);
    for (int block = 0; block < 2; block++)
        for (int i = 0; i < n; i++)
            given_block(&t.a, block)[packed_index(n, i, i)] =
                (i + block) % 2 ? REAL_LIMIT(MIN) / 2 : REAL_LIMIT(MAX) / 8;
    run_as_described(&t);
}

TEST(pivots_at_the_ends_of_the_range) {
    for_each_regime(invert_extremes);
}

static void fail_some(int n, int turn) {
    trial t = begin_inverses(n, turn, flawed_batch(n));
    plant_flaws_in_turn(&t.a, t.is.uplo, n, turn);
    t.has_info = turn % 3 != 2;
    run_as_described(&t);
}

TEST(failures_beside_sound_blocks) {
    for_each_regime(fail_some);
}

static void share(int n, int turn) {
    trial t = begin_turn(&ROUTINE(poinv), (routine_call){.n = n}, turn, 2);
    t.a.count = 1;
    run_as_described(&t);
}

TEST(a_shared_block) {
    for_each_regime(share);
}
