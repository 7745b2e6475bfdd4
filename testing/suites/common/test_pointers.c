/* Pointer arrays made from sizes and from offsets. They are never followed, so one byte can be the buffer. */
#include "support/suite.h"

#include <inttypes.h>

static const void *some_base(void) {
    return case_upload("", 1);
}

/* With an entry to spare, which must stay NULL. */
static double **new_pointers(int64_t batch) {
    const size_t count = (size_t)batch + 1;
    return case_upload(case_memory(count, sizeof(double *)), count * sizeof(double *));
}

static void expect_offsets(double **pointers, const void *base, size_t element_size, const int64_t *offsets,
                           int64_t batch) {
    const uintptr_t *made = case_download(pointers, ((size_t)batch + 1) * sizeof *made);
    for (int64_t block = 0; block < batch; block++)
        EXPECT(made[block] - (uintptr_t)base == (uintptr_t)offsets[block] * element_size,
               "block %" PRId64 " is not at element %" PRId64, block, offsets[block]);
    EXPECT(made[batch] == 0, "an entry past the last was written");
}

static int *draw_sizes(int bound, bool varies, int64_t batch) {
    int *sizes = case_memory((size_t)batch, sizeof *sizes);
    for (int64_t block = 0; block < batch; block++)
        sizes[block] = varies ? random_below(&test_random, bound + 1) : bound;
    return sizes;
}

/* The bounds take single blocks past 32 bits. */
static void check_sizes(int64_t batch, bool has_m, bool has_n, size_t element_size) {
    enum { MAX_M = 100000, MAX_N = 70000 };
    begin_case("%" PRId64 " blocks, arrays %d %d", batch, has_m, has_n);
    const int *m = draw_sizes(MAX_M, has_m, batch), *n = draw_sizes(MAX_N, has_n, batch);
    int64_t *offsets = case_memory((size_t)batch, sizeof *offsets);
    for (int64_t block = 1; block < batch; block++)
        offsets[block] = offsets[block - 1] + (int64_t)m[block - 1] * n[block - 1];
    const size_t bytes = (size_t)batch * sizeof(int);
    const void *base = some_base();
    double **pointers = new_pointers(batch);
    EXPECT_SUCCESS(shoal_pointers_from_sizes(test_queue, has_m ? case_upload(m, bytes) : NULL,
                                             has_n ? case_upload(n, bytes) : NULL, MAX_M, MAX_N, base,
                                             element_size, pointers, batch));
    EXPECT_SUCCESS(shoal_queue_sync(test_queue));
    expect_offsets(pointers, base, element_size, offsets, batch);
}

TEST(from_sizes) {
    const int batches[] = {1, 33, 256, 257, 1024, 1025, 5000};
    for (int i = 0; i < COUNT_OF(batches); i++)
        for (int arrays = 0; arrays < 4; arrays++)
            check_sizes(batches[i], arrays & 1, arrays & 2, (size_t)4 << arrays % 3);
}

/* A GPU's runs of blocks grow past a million. */
TEST(from_millions_of_sizes) {
    check_sizes(runs_all_cases() ? 2100001 : 270001, true, true, sizeof(double));
}

TEST(bad_sizes_are_reported_and_leave_the_others_in_place) {
    const struct {
        int m, n, room;
        const char *message;
    } cases[] = {{-2, 3, 0, "misplaced the blocks after block 1: its m is -2, but must be at least 0"},
                 {-2, -3, 0, "block 1: its m is -2"},
                 {2, 5, 10, "shoal_pointers_from_sizes may have misplaced"},
                 {0, 5, 0, "block 1: its n is 5, but must be at most 4"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        begin_case("a block of %d x %d", cases[i].m, cases[i].n);
        const int m[] = {3, cases[i].m, 1}, n[] = {2, cases[i].n, 1};
        const void *base = some_base();
        double **pointers = new_pointers(3);
        EXPECT_SUCCESS(shoal_pointers_from_sizes(test_queue, case_upload(m, sizeof m),
                                                 case_upload(n, sizeof n), 3, 4, base, 8, pointers, 3));
        EXPECT_REFUSED(shoal_queue_sync(test_queue), cases[i].message);
        expect_offsets(pointers, base, 8, (const int64_t[]){0, 6, 6 + cases[i].room}, 3);
    }
}

TEST(from_offsets) {
    enum { BATCH = 1500 };
    begin_case("offsets of either sign");
    int64_t *offsets = case_memory(BATCH, sizeof *offsets);
    for (int block = 0; block < BATCH; block++)
        offsets[block] = (random_below(&test_random, 1000) - 100) * INT64_C(100000007);
    const void *base = some_base();
    double **pointers = new_pointers(BATCH);
    EXPECT_SUCCESS(shoal_pointers_from_offsets(test_queue, case_upload(offsets, BATCH * sizeof *offsets),
                                               base, 16, pointers, BATCH));
    expect_offsets(pointers, base, 16, offsets, BATCH);
}

TEST(empty_calls) {
    begin_case("no blocks, and empty ones");
    EXPECT_SUCCESS(shoal_pointers_from_sizes(test_queue, NULL, NULL, 2, 2, NULL, 8, NULL, 0));
    EXPECT_SUCCESS(shoal_pointers_from_offsets(test_queue, NULL, NULL, 8, NULL, 0));
    double **pointers = case_upload((const uintptr_t[]){1, 1, 0}, sizeof(uintptr_t[3]));
    EXPECT_SUCCESS(shoal_pointers_from_sizes(test_queue, NULL, NULL, 2, 0, NULL, 8, pointers, 2));
    expect_offsets(pointers, NULL, 8, (const int64_t[]){0, 0}, 2);
}

TEST(bad_arguments) {
    begin_case("one bad argument at a time");
    shoal_queue q = test_queue;
    const void *base = some_base();
    void *out = new_pointers(2);
    const int64_t *offsets = (const int64_t *)new_pointers(2);
    EXPECT_REFUSED(shoal_pointers_from_sizes(NULL, NULL, NULL, 1, 1, base, 8, out, 2), "queue must not be");
    EXPECT_REFUSED(shoal_pointers_from_sizes(q, NULL, NULL, 1, -1, base, 8, out, 2), "max_n is -1");
    EXPECT_REFUSED(shoal_pointers_from_sizes(q, NULL, NULL, 1, 1, NULL, 8, out, 2), "base must not be NULL");
    EXPECT_REFUSED(shoal_pointers_from_sizes(q, NULL, NULL, 1, 1, base, 0, out, 2), "element_size is 0");
    EXPECT_REFUSED(shoal_pointers_from_sizes(q, NULL, NULL, 1, 1, base, 8, NULL, 2), "pointers must not be");
    EXPECT_REFUSED(shoal_pointers_from_sizes(q, NULL, NULL, 1, 1, base, 8, (char *)out + 4, 2),
                   "pointers is not aligned");
    EXPECT_REFUSED(shoal_pointers_from_sizes(q, NULL, NULL, 1, 1, base, 8, out, -2), "batch is -2");
    EXPECT_REFUSED(shoal_pointers_from_sizes(q, NULL, out, 1, 1, base, 8, out, 2), "pointers overlaps n");
    EXPECT_REFUSED(shoal_pointers_from_offsets(NULL, offsets, base, 8, out, 2), "queue must not be NULL");
    EXPECT_REFUSED(shoal_pointers_from_offsets(q, NULL, base, 8, out, 2), "offsets must not be NULL");
    EXPECT_REFUSED(shoal_pointers_from_offsets(q, offsets, NULL, 8, out, 2), "base must not be NULL");
    EXPECT_REFUSED(shoal_pointers_from_offsets(q, out, base, 8, out, 2), "pointers overlaps offsets");
    expect_offsets(out, NULL, 8, (const int64_t[]){0, 0}, 2);
}
