#include "support/size_sweep.h"
#include "support/triangles.h"

/* Six turns take each triangle with and without a transpose. */
static trial begin_products(int n, int k, real alpha, real beta, int turn, int batch) {
    const shoal_uplo parts[] = {SHOAL_LOWER, SHOAL_UPPER, SHOAL_FULL};
    const shoal_trans transposed = IS_COMPLEX || turn % 4 == 1 ? SHOAL_CONJ_TRANS : SHOAL_TRANS;
    return begin_turn(&ROUTINE(syrk),
                      (routine_call){.n = n,
                                     .k = k,
                                     .uplo = parts[turn % 3],
                                     .trans = turn % 2 ? transposed : SHOAL_NO_TRANS,
                                     .alpha = alpha,
                                     .beta = beta},
                      turn, batch);
}

static real some_beta(int turn) {
    return turn % 5 < 2 ? 0 : turn % 5 == 2 ? 1 : (real)-1.3;
}

static void update(int n, int k, int turn, int batch) {
    trial t = begin_products(n, k, turn % 7 < 3 ? 1 : (real)-0.7, some_beta(turn), turn, batch);
    run_as_described(&t);
}

static void update_by_a_square(int n, int turn) {
    update(n, n > 400 ? 70 : n, turn, swept_batch(n));
}

TEST(every_size) {
    update(0, 3, 0, 2);
    for_each_size(update_by_a_square);
}

static void update_by_fewer_terms(int n, int k, int turn) {
    update(n, k, turn, n > 40 ? 2 : 5);
}

TEST(fewer_terms_than_rows) {
    for_each_split(update_by_fewer_terms);
}

static void update_by_more_terms(int n, int turn) {
    const int more[] = {1, 7, 16, 33, 130, 3, 290};
    update(n, n + more[turn % COUNT_OF(more)], turn, n > 40 ? 2 : 5);
}

TEST(more_terms_than_rows) {
    for_each_regime(update_by_more_terms);
}

/* A is NaN where alpha is 0, and so is C where beta is. */
static void only_scale(int n, int turn) {
    for (int k = 0; k <= 4; k += 4) {
        trial t = begin_products(n, k, k ? 0 : 2, some_beta(turn + k), turn, 3);
        run_as_described(&t);
    }
}

TEST(without_a_product) {
    for_each_regime(only_scale);
}

static void share(int n, int turn) {
    trial t = begin_products(n, 9, 1, some_beta(turn), turn, 3);
    t.a.count = 1;
    run_as_described(&t);
}

TEST(a_shared_factor) {
    for_each_regime(share);
}

/* The rows of op(A) run from where their squares nearly underflow to where they nearly overflow. */
static void update_by_graded_rows(int n, int turn) {
    trial t = begin_products(n, 11, 1, 0, turn, 2);
    for (int i = 0; i < 2 * 11 * n; i++) {
        const int row = t.is.trans == SHOAL_NO_TRANS ? i % n : i / 11 % n;
        t.a.given[i] *= (real)pow(NEAR_UNDERFLOW, 0.5 - (double)row / n);
    }
    run_as_described(&t);
}

TEST(graded_rows) {
    for_each_regime(update_by_graded_rows);
}

static bool shares_its_line(const routine_call *call, int row, int column, int i, int j) {
    const int line = call->trans == SHOAL_NO_TRANS ? row : column;
    return is_stored(call->uplo, i, j) && (i == line || j == line);
}

static void spoil_an_entry(int n, int turn) {
    trial t = begin_products(n, 1 + turn % 19, 1, some_beta(turn), turn, 3);
    const int row = random_below(&test_random, t.a.rows), column = random_below(&test_random, t.a.columns);
    run_with_a_spoilt_entry(&t, A, row, column, turn % 4 < 2 ? NAN : INFINITY, shares_its_line);
}

TEST(a_nan_reaches_one_row_and_column) {
    for_each_regime(spoil_an_entry);
}
