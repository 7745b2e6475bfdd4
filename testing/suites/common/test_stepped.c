/* The _stepped form: matrices in any layout, through kernels that take steps and through copies. */
#include "support/case_plan.h"
#include "support/trial.h"

#include <stdio.h>

static void check_drawn_calls(int size, int batch, int turns) {
    for (int routine = 0; routine < ROUTINE_COUNT; routine++) {
        const routine_description *description = PER_PRECISION(routines)[routine];
        if (!has_stepped_form(description) || (size > 12 && !takes_costly_case(size + routine)) ||
            (description->traits & IS_SPECTRAL && size * batch > 1000 && !runs_all_cases()))
            continue;
        for (int turn = 0; turn < turns; turn++) {
            begin_case("%s up to %d, turn %d", description->name, size, turn);
            const prepared_case prepared = PER_PRECISION(prepare_case)(
                (case_plan){routine, STRIDED, .size = size, .is_square = turn % 4 < 2, .batch = batch,
                            .variant = turn % 2, .has_steps = true});
            EXPECT_SUCCESS(prepared.enqueue(prepared.call, test_queue));
            EXPECT_SUCCESS(shoal_queue_sync(test_queue));
            prepared.check(prepared.call, false);
        }
    }
}

TEST(every_routine_in_drawn_layouts) {
    const int some[] = {0, 1, 2, 3, 4, 6, 8, 11, 17, 26, 35};
    if (runs_all_cases())
        for (int size = 0; size <= 37; size++)
            check_drawn_calls(size, size <= 12 ? 70 : 9, 8);
    else
        for (int i = 0; i < COUNT_OF(some); i++)
            check_drawn_calls(some[i], some[i] <= 4 ? 35 : 5, some[i] <= 4 ? 8 : 4);
}

/* On the host and the SIMT runner, the copies take several rounds. */
TEST(blocks_beyond_the_kernels_that_take_steps) {
    check_drawn_calls(67, 37, runs_all_cases() ? 4 : 1);
}

static scalar *upload_entries(const scalar *entries, size_t count) {
    return case_upload(entries, count * sizeof *entries);
}

static void expect_entries(const scalar *memory, const scalar *wanted, int count) {
    const scalar *found = case_download(memory, (size_t)count * sizeof *memory);
    for (int i = 0; i < count; i++)
        EXPECT(found[i] == wanted[i], "element %d is %g instead of %g", i, creal(found[i]), creal(wanted[i]));
}

TEST(row_major_and_interleaved_blocks_by_hand) {
    begin_case("a row-major solve");
    scalar *a = upload_entries((const scalar[]){1, 2, 4, 4}, 4),
           *b = upload_entries((const scalar[]){5, 1, 12, 4}, 4);
    EXPECT_SUCCESS(SHOAL(gesv_stepped)(test_queue, 2, 2, a, 2, 1, 0, case_upload((int[2]){0}, sizeof(int[2])),
                                       2, b, 2, 1, 0, NULL, 1));
    expect_entries(a, (const scalar[]){4, 4, 0.25F, 1}, 4);
    expect_entries(b, (const scalar[]){1, 1, 2, 0}, 4);

    begin_case("two Jacobians whose batch index is fastest, inverted in place");
    a = upload_entries((const scalar[]){2, 1, 0, 0, 0, 2, 4, 1}, 8);
    scalar *det = upload_entries((const scalar[2]){0}, 2);
    EXPECT_SUCCESS(SHOAL(geinvdet_stepped)(test_queue, 2, a, 2, 4, 1, a, 2, 4, 1, det, NULL, 2));
    expect_entries(a, (const scalar[]){0.5F, 1, 0, 0, 0, -2, 0.25F, 1}, 8);
    expect_entries(det, (const scalar[]){8, 1}, 2);
}

TEST(an_input_may_repeat_its_entries) {
    begin_case("equal rows times a Hankel matrix");
    const scalar *row = upload_entries((const scalar[]){1, 2}, 2),
                 *hankel = upload_entries((const scalar[]){3, 4, 5}, 3);
    scalar *c = upload_entries((const scalar[4]){0}, 4);
    EXPECT_SUCCESS((SHOAL(gemm_stepped))(test_queue, SHOAL_NO_TRANS, SHOAL_NO_TRANS, 2, 2, 2, 1, row, 0, 1, 0,
                                         hankel, 1, 1, 0, 0, c, 2, 1, 0, 1));
    expect_entries(c, (const scalar[]){11, 14, 11, 14}, 4);
}

/* B lies above the diagonal of an n x (n + 1) array whose lower triangle is A. */
TEST(a_copy_leaves_the_other_triangle_to_another_operand) {
    for (int n = 2; n <= 42; n += 40) {
        begin_case("order %d", n);
        const int row_step = 2 * (n + 1), count = n * row_step;
        scalar *given = case_memory((size_t)count, sizeof *given),
               *wanted = case_memory((size_t)count, sizeof *wanted);
        for (int i = 0; i < n; i++)
            given[i * row_step + 2 * i] = 4, wanted[i * row_step + 2 * i] = 2;
        for (int j = 1; j <= n; j++)
            given[2 * (size_t)j] = 8, wanted[2 * (size_t)j] = 2;
        scalar *both = upload_entries(given, (size_t)count);
        EXPECT_SUCCESS(SHOAL(posv_stepped)(test_queue, SHOAL_LOWER, n, 1, both, row_step, 2, 0, both + 2, 2,
                                           0, 0, NULL, 1));
        expect_entries(both, wanted, count);
    }
}

TEST(a_bad_pivot_in_a_later_round_names_its_block) {
    enum { N = 50, BATCH = 400, BAD = BATCH - 3 };
    begin_case("getrs of row-major identities");
    scalar *a = case_memory((size_t)N * N * BATCH, sizeof *a);
    int *pivots = case_memory((size_t)N * BATCH, sizeof *pivots);
    for (size_t i = 0; i < (size_t)N * BATCH; i++)
        a[i * N + i % N] = 1, pivots[i] = (int)(i % N) + (i / N != BAD);
    EXPECT_SUCCESS((SHOAL(getrs_stepped))(test_queue, SHOAL_NO_TRANS, N, 1,
                                          upload_entries(a, (size_t)N * N * BATCH), N, 1, (int64_t)N * N,
                                          case_upload(pivots, sizeof(int) * N * BATCH), N,
                                          upload_entries(a, (size_t)N * BATCH), 1, 1, N, BATCH));
    char block[32];
    snprintf(block, sizeof block, "block %d", BAD);
    EXPECT_REFUSED(shoal_queue_sync(test_queue), block);
}

TEST(bad_steps_are_refused) {
    begin_case("two blocks of 3 x 3");
    const scalar given[40] = {1, 2, 3};
    scalar *a = upload_entries(given, 40);
#define FACTOR(row_step, column_step, stride)                                                                \
    SHOAL(getrf_stepped)(test_queue, 3, 3, a, row_step, column_step, stride, NULL, 0, NULL, 2)
    EXPECT_REFUSED(FACTOR(-3, 1, 9), "rowstepa is -3, but must not be negative");
    EXPECT_REFUSED(FACTOR(3, -1, 9), "colstepa is -1, but must not be negative");
    EXPECT_REFUSED(FACTOR(2, 1, 9), "rowstepa = 2, colstepa = 1 and stridea = 9, which puts two entries");
    EXPECT_REFUSED(FACTOR(0, 1, 9), "puts two entries");
    EXPECT_REFUSED(FACTOR(2, 4, 1), "puts two entries");
    EXPECT_REFUSED(FACTOR(3, 1, 0), "stridea is 0");
    EXPECT_REFUSED(FACTOR(3, 1, 8), "A has 2 blocks of 3 x 3 with rowstepa = 3, colstepa = 1 and stridea = "
                                    "8, which makes the blocks of that output overlap");
    EXPECT_REFUSED(FACTOR(INT64_MAX, 1, 9), "beyond any memory");
    EXPECT_REFUSED((SHOAL(geinv_stepped))(test_queue, 3, a, 3, 1, 9, a, 1, 3, 9, NULL, 2),
                   "unless Ainv is A with the same layout");
    expect_entries(a, given, 40);
}
