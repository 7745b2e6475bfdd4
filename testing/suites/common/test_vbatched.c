/* The _vbatched form of the dense routines. test_arguments.c has their bad sizes. */
#include "support/case_plan.h"
#include "support/mixed.h"
#include "support/trial.h"

static const shoal_trans N = SHOAL_NO_TRANS;

/* Blocks of the routine's hard kinds, of sizes from 0 to `size`. An even turn has no pivots, or is on the
 * left. */
static void check_drawn_call(int routine, int size, int turn, case_plan plan) {
    const routine_description *description = PER_PRECISION(routines)[routine];
    /* Large eigenproblems are costly, so they take two turns of the four, or none. */
    if (size > LARGEST_EMULATED_SPECTRAL && description->traits & IS_SPECTRAL &&
        (!runs_all_cases() || turn % 4 == 0 || turn % 4 == 3))
        return;
    begin_case("%s up to %d, turn %d", description->name, size, turn);
    plan.routine = routine, plan.form = VBATCHED, plan.size = size, plan.variant = turn % 2;
    plan.is_square = turn % 4 < 2, plan.batch = size <= 33 ? BATCH : size <= 70 ? 12 : 4;
    const prepared_case prepared = PER_PRECISION(prepare_case)(plan);
    EXPECT_SUCCESS(prepared.enqueue(prepared.call, test_queue));
    if (plan.has_bad_block && !position_of(description, "info"))
        EXPECT_REFUSED(shoal_queue_sync(test_queue), "left block 0 untouched: its n is -1");
    EXPECT_SUCCESS(shoal_queue_sync(test_queue));
    prepared.check(prepared.call, false);
}

static void for_dense_routines(const int *sizes_drawn, int count, int turns, case_plan plan) {
    for (int routine = 0; routine < ROUTINE_COUNT; routine++)
        for (int i = 0; i < count * turns && !(PER_PRECISION(routines)[routine]->traits & TAKES_LINES); i++)
            if (sizes_drawn[i / turns] <= 12 || takes_costly_case(i + routine))
                check_drawn_call(routine, sizes_drawn[i / turns], i, plan);
}

/* The last is too large for shared memory in every precision. */
TEST(mixed_sizes_with_hard_and_empty_blocks) {
    for_dense_routines((const int[]){0, 1, 4, 12, 32, 33, 44, 70, 128, 140, 250}, 11, 4, (case_plan){0});
}

TEST(a_bad_block_spoils_no_other) {
    for_dense_routines((const int[]){12, 40, 130}, 3, 2, (case_plan){.has_bad_block = true});
}

TEST(the_loosest_bounds) {
    for_dense_routines((const int[]){40}, 1, 2, (case_plan){.is_loose = true});
}

/* A = I + ones, so A times ones is n + 1, and the lower triangle takes i + 2 back to ones. The bound is
 * loose. */
TEST(a_triangle_and_a_product_by_hand) {
    begin_case("1, 3, 27, 64 and 1100");
    const sizes *n = upload_sizes(&(sizes){{1, 3, 27, 64, 1100}, INT32_MAX, NULL});
    mixed *a = make_mixed(n, n, 1), *x = make_mixed(n, NULL, 1), *y = upload_mixed(make_mixed(n, NULL, 1));
    for (int i = 0; i < BATCH; i++) {
        fill_with(&a->blocks[i], 1);
        for (int row = 0; row < n->of[i]; row++)
            a->blocks[i].given[packed_index(n->of[i], row, row)] = 2,
                                                           x->blocks[i].given[row] = (real)(row + 2);
    }
    upload_mixed(a), upload_mixed(x);
    EXPECT_SUCCESS(SHOAL(trsv_vbatched)(test_queue, SHOAL_LOWER, N, SHOAL_NON_UNIT, n->each, n->bound,
                                        a->pointers, a->ld, x->pointers, 1, BATCH));
    EXPECT_SUCCESS(SHOAL(gemv_vbatched)(test_queue, N, n->each, n->each, n->bound, n->bound, 1, a->pointers,
                                        a->ld, x->pointers, 1, 0, y->pointers, 1, BATCH));
    for (int i = 0; i < BATCH; i++) {
        const scalar *ones = fetched(x, i), *sums = fetched(y, i);
        for (int row = 0; row < n->of[i]; row++)
            EXPECT(ones[row] == 1 && sums[row] == (real)(n->of[i] + 1), "block %d is wrong in row %d", i,
                   row);
    }
}

TEST(loose_bounds_and_an_infinite_alpha) {
    begin_case("loose bounds");
    const sizes *m = upload_sizes(&(sizes){{600, 2}, 0, NULL}), *n = upload_sizes(&(sizes){{3, 2}, 0, NULL}),
                *k = upload_sizes(&(sizes){{2, 0}, 0, NULL});
    mixed *a = upload_mixed(make_mixed(m, k, 1)), *b = upload_mixed(make_mixed(k, n, 1)),
          *c = upload_mixed(make_mixed(m, n, 1));
    EXPECT_SUCCESS(SHOAL(gemm_vbatched)(test_queue, N, N, m->each, n->each, k->each, INT32_MAX, INT32_MAX,
                                        INT32_MAX, INFINITY, a->pointers, a->ld, b->pointers, b->ld, 1,
                                        c->pointers, c->ld, BATCH));
    EXPECT_SUCCESS(shoal_queue_sync(test_queue));
    const scalar *large = fetched(c, 0);
    for (int i = 0; i < 600 * 3; i++)
        EXPECT(!is_finite(large[i]), "entry %d was not computed", i);
    /* With no terms, alpha does not count. */
    expect_unchanged(&c->blocks[1]);
}

/* gesv, getrs with its factors, gels and geinv. */
TEST(solves_by_hand) {
    begin_case("1, 3, 27, 64 and 129");
    const sizes *n = upload_sizes(&(sizes){{1, 3, 27, 64, 129}, 129, NULL}),
                *nrhs = upload_sizes(&(sizes){{1, 1, 1, 1, 1}, 1, NULL});
    mixed *a = make_mixed(n, n, 1), *b = make_mixed(n, nrhs, 1);
    for (int i = 0; i < BATCH; i++)
        fill_identity_plus_ones(&a->blocks[i], &b->blocks[i]);
    mixed second_a = *a, third_a = *a, second_b = *b, third_b = *b;
    mixed *all[] = {a, &second_a, &third_a, b, &second_b, &third_b};
    for (int i = 0; i < COUNT_OF(all); i++)
        upload_mixed(all[i]);
    const integers pivots = upload_integers(STRIDED_TIGHT, n->bound, BATCH, NULL);
    EXPECT_SUCCESS(SHOAL(gesv_vbatched)(test_queue, n->each, nrhs->each, n->bound, 1, a->pointers, a->ld,
                                        pivots.memory, pivots.ld, b->pointers, b->ld, NULL, BATCH));
    EXPECT_SUCCESS(SHOAL(getrs_vbatched)(test_queue, N, n->each, nrhs->each, n->bound, 1, a->pointers, a->ld,
                                         pivots.memory, pivots.ld, second_b.pointers, b->ld, BATCH));
    EXPECT_SUCCESS(SHOAL(gels_vbatched)(test_queue, N, n->each, n->each, nrhs->each, n->bound, n->bound, 1,
                                        second_a.pointers, a->ld, third_b.pointers, b->ld, NULL, BATCH));
    EXPECT_SUCCESS(SHOAL(geinv_vbatched)(test_queue, n->each, n->bound, third_a.pointers, a->ld,
                                         third_a.pointers, a->ld, NULL, BATCH));
    EXPECT_SUCCESS(shoal_queue_sync(test_queue));
    for (int i = 0; i < BATCH; i++) {
        expect_ones(n->of[i], fetched(b, i), i);
        expect_ones(n->of[i], fetched(&second_b, i), i);
        expect_ones_by_qr(n->of[i], fetched(&third_b, i), i);
        expect_inverse(n->of[i], given(a, i), given(a, i), fetched(&third_a, i), 0, i);
    }
}

TEST(gesv_factors_even_with_no_right_sides_at_all) {
    const routine_call is = {.n = 40, .form = VBATCHED};
    run_and_check(begin_trial(&ROUTINE(gesv), is, POINTERS_TIGHT, 3));
}
