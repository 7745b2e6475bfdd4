#include "support/trial.h"

static trial begin_systems(layout form, int n, int nrhs, int64_t batch) {
    return begin_trial(&ROUTINE(gesv), (routine_call){.n = n, .nrhs = nrhs}, form, batch);
}

static void expect_result(const trial *s, int64_t block, int info) {
    const int n = s->a.rows;
    const scalar *a = given_block(&s->a, block);
    if (s->has_info)
        expect_info(s->info.values[block], info, block);
    if (s->is.has_pivots)
        expect_kept_factors(n, a, result_block(&s->a, block), integers_of(&s->pivots, block), info, block);
    expect_solution(n, s->x.columns, a, given_block(&s->x, block), result_block(&s->x, block),
                    told_info(info, s->has_info), block);
}

static void check_hard_matrices(layout form, int n, int nrhs, int64_t batch, bool keeps_pivots) {
    trial s = begin_systems(form, n, nrhs, batch);
    s.is.has_pivots = keeps_pivots;
    const matrix_kind *kinds = fill_for_elimination(&s.a, true);
    fill_right_sides(SHOAL_NO_TRANS, &s.a, &s.x);
    run_trial(&s);
    for (int64_t block = 0; block < batch; block++) {
        expect_fitting_info(n, given_block(&s.a, block), kinds[block], s.info.values[block], block);
        expect_result(&s, block, s.info.values[block]);
    }
}

TEST(every_size_and_layout) {
    for (int n = 0; n <= 33; n++) {
        check_hard_matrices(some_layout(n), n, 1, ragged_batch(n), true);
        check_hard_matrices(some_layout(n + 2), n, 1 + n % 3, KIND_COUNT, n % 4 < 2);
    }
}

TEST(across_the_borders) {
    for (int i = 0; i < COUNT_OF(border_sizes); i++)
        check_hard_matrices(some_layout(i), border_sizes[i], 1 + i % 2, ragged_batch(border_sizes[i]),
                            i % 3 != 2);
    for (int i = 0; i < COUNT_OF(sizes_for_every_kind); i++)
        check_hard_matrices(some_layout(i + 2), sizes_for_every_kind[i], 1, KIND_COUNT, true);
}

/* With none, A is still factored, and B is NULL. */
TEST(any_number_of_right_sides) {
    const int counts[] = {0, 2, 9, 70};
    for (int i = 0; i < COUNT_OF(regime_sizes); i++)
        for (int j = 0; j < COUNT_OF(counts); j++)
            check_hard_matrices(some_layout(i + j), regime_sizes[i], counts[j],
                                regime_sizes[i] <= 40 ? KIND_COUNT : 2, j == 0 || (i + j) % 3 != 0);
}

/* A GPU solves these in a second kernel, which must pass over the blocks that the first has doubted. */
TEST(many_right_sides_in_a_long_batch) {
    const int sizes[] = {3, 5, 8, 13, 22, 32, 37, 72};
    const bool fills_a_card = runs_all_cases() && queue_is_cuda();
    for (int i = 0; i < COUNT_OF(sizes) - !runs_all_cases(); i++)
        check_hard_matrices(some_layout(i), sizes[i], sizes[i] + 4, fills_a_card ? 80000 / sizes[i] : 35,
                            i % 2);
}

TEST(a_singular_block_keeps_its_right_sides) {
    for (int i = 0; i < COUNT_OF(regime_sizes); i++)
        for (elimination_stage stage = EARLY; stage < STAGE_COUNT; stage++) {
            const int turn = i + (int)stage;
            trial s = begin_systems(some_layout(turn), regime_sizes[i], (const int[]){1, 9, 2}[stage], 3);
            s.is.has_pivots = turn % 3 != 1, s.has_info = turn % 3 != 2;
            const int info = make_singular(&s.a, 1, stage);
            run_trial(&s);
            for (int block = 0; block < 3; block++)
                expect_result(&s, block, block == 1 ? info : 0);
        }
}

TEST(without_pivots_or_info) {
    for (int i = 0; i < COUNT_OF(regime_sizes); i++) {
        trial s = begin_systems(some_layout(i), regime_sizes[i], 1, 2);
        s.is.has_pivots = s.has_info = false;
        const int info = make_singular(&s.a, 0, MIDWAY);
        /* Only pivoting gets past this. */
        given_block(&s.a, 1)[0] = 0;
        run_trial(&s);
        expect_result(&s, 0, info);
        expect_result(&s, 1, 0);
    }
}

TEST(neighbours_that_are_not_finite) {
    for (int i = 0; i < COUNT_OF(regime_sizes); i++) {
        const int n = regime_sizes[i];
        trial s = begin_systems(some_layout(i + 1), n, 2, ragged_batch(n));
        fill_crowd(&s.a, case_copy(s.a.given, packed_count(n, n)));
        run_trial(&s);
        for (int64_t block = 1; block < s.a.count; block += CROWD_PERIOD)
            expect_result(&s, block, 0);
    }
}

TEST(lapack_solves_with_the_factors) {
    for (int i = 0; i < COUNT_OF(regime_sizes); i++) {
        const int n = regime_sizes[i];
        trial s = begin_systems(some_layout(i), n, 1, 1);
        run_trial(&s);
        scalar *x = case_copy(s.x.given, (size_t)n);
        oracle_getrs(SHOAL_NO_TRANS, n, 1, s.a.result, s.pivots.values, x);
        expect_solution(n, 1, s.a.given, s.x.given, x, 0, 0);
    }
}

TEST(a_pivot_without_a_reciprocal) {
    for (int i = 0; i < COUNT_OF(regime_sizes); i++) {
        trial s = begin_systems(some_layout(i), regime_sizes[i], 1, 1);
        fill_with_a_subnormal_pivot(&s.a, &s.x);
        run_trial(&s);
        expect_info(s.info.values[0], 0, 0);
        expect_ones(regime_sizes[i], s.x.result, 0);
    }
}

TEST(no_cliff_where_on_chip_memory_ends) {
    const int sizes[] = {27, 33, 128, 129, 200};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        trial s = begin_systems(POINTERS_TIGHT, sizes[i], 1, 1);
        fill_identity_plus_ones(&s.a, &s.x);
        run_trial(&s);
        expect_ones(sizes[i], s.x.result, 0);
    }
}

TEST(a_zero_on_the_diagonal) {
    for (int keeps_pivots = 0; keeps_pivots < 2; keeps_pivots++) {
        trial s = begin_systems(POINTERS_TIGHT, 2, 1, 1);
        s.is.has_pivots = keeps_pivots;
        set_by_rows(&s.a, 0, (const scalar[]){0, 2, -3, 0});
        set_by_rows(&s.x, 0, (const scalar[]){1, -4});
        run_trial(&s);
        expect_by_rows(&s.x, 0, (const scalar[]){(real)4 / 3, 0.5F});
    }
}
