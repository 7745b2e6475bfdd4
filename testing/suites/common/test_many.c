/* A GPU has kernels for a few tiny blocks, and others for many. The other suites' batches are all few on a
 * real card, so this one takes their hard blocks into a large batch. The blocks after them are zeros. */
#include "support/trial.h"

enum { FEW = 200, MANY = 80001 };

typedef struct {
    operand factors, solutions, inverses;
    integers pivots, info;
} eliminations;

static eliminations eliminate_first(int count, const operand *a, const operand *b) {
    const int n = a->rows;
    eliminations e = {*a, *b, *a, upload_integers(STRIDED_TIGHT, n, count, NULL),
                      upload_integers(STRIDED_TIGHT, 1, count, NULL)};
    e.factors.count = e.solutions.count = e.inverses.count = count;
    operand spent = e.factors;
    upload(&e.factors), upload(&e.solutions), upload(&e.inverses), upload(&spent);
    EXPECT_SUCCESS(SHOAL(getrf_batched)(test_queue, n, n, e.factors.pointers, a->ld, e.pivots.memory, n,
                                        e.info.memory, count));
    EXPECT_SUCCESS(SHOAL(gesv_batched)(test_queue, n, b->columns, spent.pointers, a->ld, NULL, 0,
                                       e.solutions.pointers, b->ld, NULL, count));
    EXPECT_SUCCESS(SHOAL(geinv_batched)(test_queue, n, e.inverses.pointers, a->ld, e.inverses.pointers, a->ld,
                                        NULL, count));
    download(&e.factors), download(&e.solutions), download(&e.inverses);
    download_integers(&e.pivots), download_integers(&e.info);
    return e;
}

TEST(many_hard_blocks_give_the_bits_of_a_few) {
    for (int n = 1; n <= 13; n++) {
        begin_case("few and many, n %d", n);
        const layout form = n % 2 ? POINTERS_PADDED : POINTERS_TIGHT;
        operand a = matrices(form, n, n, MANY), b = matrices(form, n, 2, MANY);
        a.count = b.count = FEW;
        fill_for_elimination(&a, true), fill_right_sides(SHOAL_NO_TRANS, &a, &b);
        const eliminations few = eliminate_first(FEW, &a, &b), many = eliminate_first(MANY, &a, &b);
        const size_t bytes = packed_count(n, FEW) * sizeof(scalar);
        assert_memory_equal(few.factors.result, many.factors.result, bytes * (size_t)n);
        assert_memory_equal(few.inverses.result, many.inverses.result, bytes * (size_t)n);
        assert_memory_equal(few.solutions.result, many.solutions.result, bytes * 2);
        assert_memory_equal(few.pivots.values, many.pivots.values, packed_count(n, FEW) * sizeof(int));
        assert_memory_equal(few.info.values, many.info.values, FEW * sizeof(int));
    }
}

TEST(least_squares_of_many_hard_blocks) {
    for (int m = 1; m <= 4; m++)
        for (int n = 1; n <= m; n++) {
            begin_case("gels of many, %d x %d", m, n);
            operand a = matrices(POINTERS_PADDED, m, n, MANY), b = matrices(POINTERS_PADDED, m, 2, MANY);
            a.count = b.count = FEW;
            fill_for_elimination(&a, true);
            fill_gels_right_sides(SHOAL_NO_TRANS, &a, &b);
            a.count = b.count = MANY;
            upload(&a), upload(&b);
            integers info = upload_integers(STRIDED_TIGHT, 1, MANY, NULL);
            EXPECT_SUCCESS(SHOAL(gels_batched)(test_queue, SHOAL_NO_TRANS, m, n, 2, a.pointers, a.ld,
                                               b.pointers, b.ld, info.memory, MANY));
            download(&a), download(&b), download_integers(&info);
            for (int block = 0; block < FEW; block++)
                expect_gels(SHOAL_NO_TRANS, &a, &b, block, info.values, block);
        }
}

/* Here the blocks after the hard ones are random, and the last is checked too. */
TEST(spectra_of_many_hard_blocks) {
    const int sizes[] = {2, 3, 4, 7};
    for (int routine = 0; routine < ROUTINE_COUNT; routine++)
        for (int i = 0; i < COUNT_OF(sizes) && PER_PRECISION(routines)[routine]->traits & IS_SPECTRAL; i++) {
            const routine_call is = {.m = sizes[i], .n = sizes[i], .uplo = SHOAL_LOWER, .job = SHOAL_VECTORS};
            trial many = begin_trial(PER_PRECISION(routines)[routine], is, some_layout(i + routine), MANY),
                  few = many;
            for (int block = FEW; many.is.routine == &ROUTINE(sygv) && block < MANY; block++)
                make_definite(is.n, given_block(&many.b, block));
            for (int slot = 0; slot < PIVOTS; slot++)
                few.of[slot].count = FEW;
            fill_as_described(&few);
            run_trial(&many);
            expect_right(&many, MANY - 1);
            many.is.batch = FEW;
            check_as_described(&many);
        }
}
