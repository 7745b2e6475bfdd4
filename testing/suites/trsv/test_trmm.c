#include "support/size_sweep.h"

enum { OPTION_COUNT = 24 };

/* Any OPTION_COUNT consecutive turns take every option. */
static trial begin_products(int order, int right_sides, scalar alpha, int turn, int batch) {
    const bool is_left = turn / 2 % 2 == 0;
    routine_call is = {
        .m = is_left ? order : right_sides, .n = is_left ? right_sides : order, .alpha = alpha};
    is.side = is_left ? SHOAL_LEFT : SHOAL_RIGHT, is.diag = turn / 4 % 2 ? SHOAL_UNIT : SHOAL_NON_UNIT;
    is.trans = (shoal_trans)(SHOAL_NO_TRANS + turn % 3);
    return begin_turn(&ROUTINE(trmm), is, turn, batch);
}

static void multiply_a_square(int n, int turn) {
    run_and_check(begin_products(n, n > 137 ? 45 : n, 1, turn, swept_batch(n)));
}

TEST(every_size) {
    multiply_a_square(0, 0);
    for_each_size(multiply_a_square);
}

TEST(every_option) {
    const int orders[] = {1, 2, 3, 5, 8, 13, 16, 17, 27, 32, 33, 50, 67, 131};
    for (int turn = 0; turn < OPTION_COUNT * COUNT_OF(orders); turn++) {
        const int order = orders[turn / OPTION_COUNT];
        if (order <= 50 || takes_costly_case(turn + turn / 4))
            run_and_check(begin_products(order, some_right_sides(turn), make_scalar(-0.75, 0.5), turn,
                                         order > 40 ? 2 : 3));
    }
}

TEST(many_right_sides) {
    for (int turn = 0; turn < OPTION_COUNT; turn++)
        run_and_check(begin_products(1 + 2 * turn, 300 - 9 * turn, 2, turn, 2));
}

static void share(int n, int turn) {
    trial t = begin_products(n, 5, 1, turn, 4);
    t.a.count = 1;
    run_and_check(t);
}

TEST(a_shared_triangle) {
    for_each_regime(share);
}

/* Both operands are NaN, and the ratio allows nothing but zeros. */
static void clear(int n, int turn) {
    run_and_check(begin_products(n, 4, 0, turn, 3));
}

TEST(zero_alpha_reads_nothing) {
    for_each_regime(clear);
}

static void multiply_tiny_by_huge(int n, int turn) {
    const trial t = begin_products(n, 3, 1, turn, 2);
    const real scale = turn % 5 < 2 ? NEAR_UNDERFLOW : 1 / NEAR_UNDERFLOW;
    for (int i = 0; i < 2 * n * n; i++)
        t.a.given[i] *= scale;
    for (int i = 0; i < 2 * n * 3; i++)
        t.x.given[i] /= scale;
    run_and_check(t);
}

TEST(tiny_and_huge_operands) {
    for_each_regime(multiply_tiny_by_huge);
}

static bool is_down_the_triangle(const routine_call *call, int row, int column, int i, int j) {
    const bool is_lower = (call->uplo == SHOAL_LOWER) == (call->trans == SHOAL_NO_TRANS);
    if (call->side == SHOAL_LEFT)
        return j == column && (is_lower ? i >= row : i <= row);
    return i == row && (is_lower ? j <= column : j >= column);
}

static void spoil_an_entry(int n, int turn) {
    trial t = begin_products(n, 1 + turn % 19, 1, turn, 3);
    const int row = random_below(&test_random, t.is.m), column = random_below(&test_random, t.is.n);
    run_with_a_spoilt_entry(&t, C, row, column, turn % 5 < 2 ? NAN : INFINITY, is_down_the_triangle);
}

TEST(a_nan_reaches_only_what_the_triangle_joins_to_it) {
    for_each_regime(spoil_an_entry);
}
