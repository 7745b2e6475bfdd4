#include "reference/copies.h"
#include "support/cholesky_checks.h"
#include "support/size_sweep.h"

#include <tgmath.h>

static trial begin_blocks(int n, int k, int turn, int batch) {
    return begin_turn(&ROUTINE(poschur), (routine_call){.n = n, .k = k}, turn, batch);
}

static void condense(int n, int turn) {
    trial t = begin_blocks(n, some_split(n, turn), turn, swept_batch(n));
    run_as_described(&t);
}

TEST(every_size) {
    for_each_size(condense);
}

static void condense_split(int n, int k, int turn) {
    trial t = begin_blocks(n, k, turn, n > 40 ? 2 : 5);
    run_as_described(&t);
}

TEST(every_split) {
    for_each_split(condense_split);
}

static void condense_every_kind(int n, int turn) {
    trial t = begin_blocks(n, some_split(n, turn), turn, DEFINITE_KIND_COUNT + 1);
    fill_definite(&t.a, t.is.uplo, DEFINITE_KIND_COUNT);
    run_as_described(&t);
}

TEST(tiny_huge_graded_and_subnormal_pivots) {
    for_each_regime(condense_every_kind);
}

static void fail_some(int n, int turn) {
    trial t = begin_blocks(n, some_split(n, turn), turn, flawed_batch(n));
    plant_flaws_in_turn(&t.a, t.is.uplo, t.is.k, turn);
    t.has_info = turn % 3 != 2;
    run_as_described(&t);
}

TEST(failures_beside_sound_blocks) {
    for_each_regime(fail_some);
}

/* The last row is a load with the solution x = 1, and has 0 on the diagonal. The condensed system has that
 * solution too. */
static void condense_a_load(int unknowns, int turn) {
    const int n = unknowns + 1, k = some_split(unknowns, turn);
    trial t = begin_blocks(n, k, turn, 1);
    const shoal_uplo uplo = t.is.uplo;
    scalar *a = t.a.given;
    generate_definite(DEFINITE_RANDOM, uplo, n, a);
    for (int i = 0; i < unknowns; i++) {
        scalar load = 0;
        for (int j = 0; j < unknowns; j++)
            load += hermitian_entry(uplo, n, a, i, j);
        a[stored_index(uplo, n, unknowns, i)] = uplo == SHOAL_LOWER ? (scalar)conj(load) : load;
    }
    a[packed_index(n, unknowns, unknowns)] = 0;
    run_as_described(&t);
    for (int i = k; i < unknowns; i++) {
        scalar residual = hermitian_entry(uplo, n, t.a.result, i, unknowns);
        for (int j = k; j < unknowns; j++)
            residual -= hermitian_entry(uplo, n, t.a.result, i, j);
        EXPECT_RATIO(fabs(residual) / ROUNDOFF / (real)n, LAPACK_THRESHOLD, 0);
    }
}

TEST(a_load_is_condensed_too) {
    for_each_regime(condense_a_load);
}

TEST(a_complement_by_hand) {
    for (int turn = 0; turn < 8; turn++) {
        trial t = begin_blocks(3, 1, turn, 1);
        set_by_rows(&t.a, 0, (const scalar[]){4, 2, 2, 2, 5, 3, 2, 3, 6});
        run_as_described(&t);
        expect_by_rows(&t.a, 0,
                       t.is.uplo == SHOAL_LOWER ? (const scalar[]){2, 2, 2, 1, 4, 3, 1, 2, 5}
                                                : (const scalar[]){2, 1, 1, 2, 4, 2, 2, 3, 5});
    }
}
