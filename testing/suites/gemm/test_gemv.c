#include "support/trial.h"

static trial begin_products(layout form, int option, int m, int n, scalar alpha, scalar beta, int incx,
                            int incy, int64_t batch) {
    routine_call is = {
        .trans = (shoal_trans)(SHOAL_NO_TRANS + option), .m = m, .n = n, .alpha = alpha, .beta = beta};
    is.of[B].increment = incx, is.of[C].increment = incy;
    return begin_trial(&ROUTINE(gemv), is, form, batch);
}

TEST(every_size_and_transpose) {
    for (int n = 0; n <= 33; n++)
        for (int option = 0; option < 3; option++)
            run_and_check(begin_products(some_layout(n + option), option, n, n, make_scalar(1.5, -1),
                                         n % 2 ? make_scalar(0.5, 2) : 0, 1, 1, ragged_batch(n)));
}

TEST(rectangles_and_increments) {
    const int sides[] = {1, 2, 3, 7, 16, 33, 64, 129, 600}, increments[] = {1, -1, 3, -2, 1};
    int round = 0;
    for (int i = 0; i < COUNT_OF(sides); i++)
        for (int j = 0; j < COUNT_OF(sides); j++)
            for (int option = 0; option < 3 && i + j < 15; option++, round++)
                run_and_check(begin_products(some_layout(round), option, sides[i], sides[j],
                                             (real)(round % 7), (real)(round / 3 % 3), increments[round % 5],
                                             increments[round / 5 % 5], 3));
    run_and_check(begin_products(STRIDED_TIGHT, 0, 4100, 3, 1, 0, 1, 1, 2));
    run_and_check(begin_products(STRIDED_TIGHT, 1, 4100, 3, 1, 0, 1, 1, 2));
}

/* Enough of them to fill the card, with columns that are whole cache lines, and with ones that are not. */
TEST(long_rows_in_a_large_batch) {
    for (int m = 1024; m <= 1025; m++) {
        trial p = begin_products(STRIDED_TIGHT, 0, m, 131, 1, 2, 1, 1, 1);
        p.is.batch = multiprocessors(), p.c = vectors(STRIDED_TIGHT, m, 1, p.is.batch);
        fill_random(&p.c);
        run_and_check(p);
    }
}

TEST(shared_inputs_and_interleaved_outputs) {
    for (int n = 1; n <= 41; n += 5)
        for (layout form = 0; form < LAYOUT_COUNT; form++) {
            trial p = begin_products(form, n % 3, n, n, 1, 1, 1, 1, 1);
            p.is.batch = 11, p.c = interleaved_vectors(form, n, 11);
            fill_random(&p.c);
            run_and_check(p);
        }
}

TEST(transposed_rectangle_by_hand) {
    trial p = begin_products(POINTERS_PADDED, 1, 2, 3, 1, 0, 1, 1, 1);
    set_by_rows(&p.a, 0, (const scalar[]){1, 2, 3, 4, 5, 6});
    fill_with(&p.b, 1);
    run_trial(&p);
    expect_by_rows(&p.c, 0, (const scalar[]){5, 7, 9});
}

TEST(an_empty_matrix_leaves_y_as_blas_does) {
    trial p = begin_products(POINTERS_PADDED, 0, 3, 0, 1, 2, 1, 1, 2);
    run_trial(&p);
    expect_unchanged(&p.c);
}

TEST(a_bad_block_affects_only_itself) {
    for (int n = 1; n <= 34; n++) {
        trial p = begin_products(POINTERS_TIGHT, n % 2, n, n, 1, 0, 1, 1, 3);
        given_block(&p.a, 1)[0] = INFINITY, given_block(&p.b, 1)[n - 1] = NAN;
        run_trial(&p);
        expect_right(&p, 0), expect_right(&p, 2);
        EXPECT(!is_finite(result_block(&p.c, 1)[0]), "NaN was lost");
    }
}
