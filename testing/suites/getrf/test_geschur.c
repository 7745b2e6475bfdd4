#include "support/mixed.h"
#include "support/size_sweep.h"

static trial begin_blocks(int n, int k, int turn, int batch) {
    return begin_turn(&ROUTINE(geschur), (routine_call){.n = n, .k = k}, turn, batch);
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

static void condense_without_pivots(int n, int turn) {
    trial t = begin_blocks(n, some_split(n, turn), turn, 3);
    t.is.has_pivots = false, t.has_info = turn % 2;
    fill_as_described(&t);
    run_as_described(&t);
}

TEST(it_pivots_without_ipiv) {
    for_each_regime(condense_without_pivots);
}

static void condense_over_heavy_rows(int n, int turn) {
    trial t = begin_blocks(n, some_split(n, turn), turn, 3);
    t.notes = fill_with_kinds(&t.a, KIND_RANDOM + 1);
    for (int i = 0; i < 3 * n * n; i++)
        t.a.given[i] *= i % n < t.is.k ? 1 : 1024;
    run_as_described(&t);
}

TEST(no_pivot_comes_from_below_row_k) {
    for_each_regime(condense_over_heavy_rows);
}

/* A11 has a zero column, but the whole block does not. */
static void fail_some(int n, int turn) {
    const int k = some_split(n, turn), columns[] = {0, k / 2, k - 1};
    trial t = begin_blocks(n, k, turn, 7);
    t.notes = fill_with_kinds(&t.a, KIND_RANDOM + 1);
    for (int block = 1; block < 7; block += 2)
        memset(given_block(&t.a, block) + packed_index(n, 0, columns[block / 2]), 0,
               (size_t)k * sizeof(scalar));
    t.has_info = turn % 3 != 2;
    run_as_described(&t);
    for (int block = 0; block < 7; block++) {
        if (t.has_info)
            expect_info(t.info.values[block], block % 2 ? columns[block / 2] + 1 : 0, block);
        EXPECT(k == n || is_finite(result_block(&t.a, block)[n * n - 1]) == (block % 2 == 0),
               "block %d's complement does not tell whether it failed", block);
    }
}

TEST(failures_beside_sound_blocks) {
    for_each_regime(fail_some);
}

/* A11 is diagonal, with pivots whose reciprocals are out of range, and each multiplier is 3. */
static void divide_by_extremes(int n, int turn) {
    const int k = some_split(n, turn);
    trial t = begin_blocks(n, k, turn, 2);
    fill_with(&t.a, 0);
    for (int block = 0; block < 2; block++)
        for (int j = 0; j < k; j++) {
            const real pivot = block ? REAL_LIMIT(MIN) / 64 : 1 / REAL_LIMIT(MIN);
            for (int i = j; i < n; i++)
                given_block(&t.a, block)[packed_index(n, i, j)] = i == j ? pivot : i < k ? 0 : 3 * pivot;
        }
    run_trial(&t);
    for (int block = 0; block < 2; block++)
        expect_info(t.info.values[block], 0, block), expect_right(&t, block);
}

TEST(pivots_at_the_ends_of_the_range) {
    for_each_regime(divide_by_extremes);
}

/* [1 2 1; 2 2 4; 8 4 3] x = (4, 8, 15) has x = 1, and condenses to -17 x = -17. */
TEST(a_load_by_hand) {
    trial t = begin_blocks(4, 2, 0, 1);
    set_by_rows(&t.a, 0, (const scalar[]){1, 2, 1, 4, 2, 2, 4, 8, 8, 4, 3, 15, 0, 0, 0, 0});
    run_as_described(&t);
    expect_by_rows(&t.a, 0, (const scalar[]){2, 2, 4, 8, 0.5, 1, -1, 0, 4, -4, -17, -17, 0, 0, 0, 0});
    EXPECT(t.pivots.values[0] == 2 && t.pivots.values[1] == 2, "the pivots are wrong");
}

/* I + ones with k = 1 has the complement I + ones / 2. Its neighbours go on to meet tied or zero pivots, for
 * which their whole warp leaves the fast path. */
static void condense_beside_ties(int n) {
    enum { COUNT = 5 };
    begin_case("n %d", n);
    const sizes *order = upload_sizes(&(sizes){{n, n, n, n, n}, n, NULL}),
                *k = upload_sizes(&(sizes){{1, n, 1, n, 1}, n, NULL});
    mixed *a = make_mixed(order, order, 1);
    for (int block = 0; block < COUNT; block++)
        for (int entry = 0; entry < n * n; entry++) {
            const int row = entry % n, column = entry / n;
            a->blocks[block].given[entry] = (real)(block == 1   ? row >= column
                                                   : block == 3 ? 1
                                                                : 1 + (row == column));
        }
    upload_mixed(a);
    EXPECT_SUCCESS(SHOAL(geschur_vbatched)(test_queue, order->each, k->each, n, n, a->pointers, a->ld, NULL,
                                           0, NULL, BATCH));
    for (int block = 0; block < COUNT; block += 2) {
        const scalar *result = fetched(a, block);
        for (int entry = n; entry < n * n; entry++)
            EXPECT(entry % n == 0 || result[entry] == (entry % n == entry / n ? 1.5F : 0.5F),
                   "entry %d of block %d is wrong", entry, block);
    }
}

TEST(a_finished_block_is_left_alone_by_its_neighbours) {
    for (int n = 4; n <= 32; n *= 2)
        condense_beside_ties(n);
}
