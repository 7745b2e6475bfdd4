/* Copies between layouts, and the search for a failed block. */
#include "support/suite.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_AXES = 11, MARGIN = 3 };

typedef struct {
    int64_t steps[MOST_AXES], start, length;
} layout;

/* The axes nest in a random order, some with gaps. Those of a source may also run backwards or stand still.
 */
static layout draw_layout(int rank, const int64_t *sizes, bool is_source) {
    int order[MOST_AXES];
    for (int axis = 0; axis < rank; axis++) {
        const int place = random_below(&test_random, 2) ? axis : random_below(&test_random, axis + 1);
        order[axis] = place == axis ? axis : order[place], order[place] = axis;
    }
    layout made = {.start = MARGIN, .length = 1};
    for (const int *axis = order; axis < order + rank; axis++) {
        const int kind = random_below(&test_random, 8);
        const int64_t step = is_source && kind == 0 ? 0 : made.length + (kind == 1);
        made.steps[*axis] = is_source && kind == 2 ? -step : step;
        made.start += made.steps[*axis] < 0 ? (sizes[*axis] - 1) * step : 0;
        made.length += (sizes[*axis] - 1) * step;
    }
    made.length += 2 * (int64_t)MARGIN;
    return made;
}

static char *random_bytes(size_t count) {
    char *bytes = case_memory(count, 1);
    for (size_t i = 0; i < count; i++)
        bytes[i] = (char)(random_bits(&test_random) | 1);
    return bytes;
}

/* With `shift` of 4, the arrays are only as aligned as a complex float. */
static void check_copy(shoal_uplo uplo, int rank, const int64_t *sizes, size_t size, size_t shift) {
    const layout from = draw_layout(rank, sizes, true), to = draw_layout(rank, sizes, false);
    const size_t from_bytes = (size_t)from.length * size + shift, to_bytes = (size_t)to.length * size + shift;
    char *source = random_bytes(from_bytes), *expected = random_bytes(to_bytes);
    char *given = case_upload(source, from_bytes), *result = case_upload(expected, to_bytes);
    EXPECT_SUCCESS(shoal_copy_array(test_queue, uplo, rank, sizes, size, given + shift + from.start * size,
                                    from.steps, result + shift + to.start * size, to.steps));
    int64_t count = 1;
    for (int axis = 0; axis < rank; axis++)
        count *= sizes[axis];
    for (int64_t element = 0; element < count; element++) {
        int64_t at[MOST_AXES] = {0}, read = from.start, written = to.start;
        for (int64_t rest = element, axis = 0; axis < rank; rest /= sizes[axis++])
            at[axis] = rest % sizes[axis], read += at[axis] * from.steps[axis],
            written += at[axis] * to.steps[axis];
        if ((uplo == SHOAL_LOWER && at[0] < at[1]) || (uplo == SHOAL_UPPER && at[0] > at[1]))
            memset(expected + shift + written * size, 0, size);
        else
            memcpy(expected + shift + written * size, source + shift + read * size, size);
    }
    EXPECT(memcmp(case_download(result, to_bytes), expected, to_bytes) == 0, "the copy differs");
}

static shoal_uplo some_uplo(int rank, int turn) {
    return rank < 2 ? SHOAL_FULL
                    : (const shoal_uplo[]){SHOAL_FULL, SHOAL_LOWER, SHOAL_UPPER, SHOAL_FULL}[turn % 4];
}

TEST(random_layouts) {
    for (int turn = 0; turn < 400; turn++) {
        const int rank = turn % (MOST_AXES + 1);
        begin_case("%d axes, turn %d", rank, turn);
        int64_t sizes[MOST_AXES];
        for (int axis = 0; axis < rank; axis++)
            sizes[axis] = rank > 8 ? 2 : 1 + random_below(&test_random, rank > 4 ? 3 : 40 / rank);
        check_copy(some_uplo(rank, turn / 12), rank, sizes, (size_t)4 << turn / 48 % 3, turn % 5 ? 0 : 4);
    }
}

/* These take several pieces on the host, and several launches on the SIMT runner. */
TEST(large_arrays) {
    const int64_t shapes[][3] = {{3, 3, 9001}, {150, 171, 3}, {70001, 1, 1}, {2, 40000, 2}};
    for (int turn = 0; turn < 3 * COUNT_OF(shapes); turn++) {
        begin_case("shape %d, turn %d", turn / 3, turn);
        check_copy(some_uplo(3, turn), 3, shapes[turn / 3], (size_t)4 << turn % 3, 0);
    }
}

TEST(a_triangle_in_place) {
    begin_case("the lower triangle of a row-major block");
    const int64_t sizes[] = {2, 3}, steps[] = {3, 1};
    float *a = case_upload((const float[]){1, 2, 3, 4, 5, 6}, sizeof(float[6]));
    EXPECT_SUCCESS(shoal_copy_array(test_queue, SHOAL_LOWER, 2, sizes, sizeof *a, a, steps, a, steps));
    const float expected[] = {1, 0, 0, 4, 5, 0};
    assert_memory_equal(case_download(a, sizeof expected), expected, sizeof expected);
}

TEST(bad_copies) {
    begin_case("one bad argument at a time");
    shoal_queue q = test_queue;
    const int given[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    int *a = case_upload(given, sizeof given), *b = a + 4;
    const int64_t sizes[] = {2, 2}, steps[] = {1, 2}, turned[] = {2, 1}, backwards[] = {-1, 2},
                  same[] = {1, 1}, huge[] = {1, INT64_MIN};
    EXPECT_SUCCESS(shoal_copy_array(q, SHOAL_FULL, 2, (const int64_t[]){3, 0}, 4, NULL, steps, NULL, steps));
    EXPECT_REFUSED(shoal_copy_array(NULL, SHOAL_FULL, 2, sizes, 4, a, steps, b, steps), "queue must not be");
    EXPECT_REFUSED(shoal_copy_array(q, SHOAL_LOWER, 1, sizes, 4, a, steps, b, steps), "rank is 1");
    EXPECT_REFUSED(shoal_copy_array(q, SHOAL_FULL, 65, sizes, 4, a, steps, b, steps), "rank is 65");
    EXPECT_REFUSED(shoal_copy_array(q, SHOAL_FULL, 2, backwards, 4, a, steps, b, steps), "sizes[0] is -1");
    EXPECT_REFUSED(shoal_copy_array(q, SHOAL_FULL, 2, sizes, 2, a, steps, b, steps), "element_size is 2");
    EXPECT_REFUSED(shoal_copy_array(q, SHOAL_FULL, 2, sizes, 4, a, NULL, b, steps), "from_steps must not be");
    EXPECT_REFUSED(shoal_copy_array(q, SHOAL_FULL, 2, sizes, 4, a, huge, b, steps), "no memory holds");
    EXPECT_REFUSED(shoal_copy_array(q, SHOAL_FULL, 2, sizes, 4, a, steps, NULL, steps), "to must not be");
    EXPECT_REFUSED(shoal_copy_array(q, SHOAL_FULL, 2, sizes, 4, a, steps, b, same), "must be at least 2");
    EXPECT_REFUSED(shoal_copy_array(q, SHOAL_FULL, 2, sizes, 4, a, steps, b, backwards), "a step of -1");
    EXPECT_REFUSED(shoal_copy_array(q, SHOAL_FULL, 2, sizes, 4, a, turned, a, steps), "to overlaps from");
    EXPECT_REFUSED(shoal_copy_array(q, SHOAL_FULL, 2, sizes, 4, a + 1, steps, b, steps), "to overlaps from");
    EXPECT_REFUSED(shoal_copy_array(q, SHOAL_FULL, 2, sizes, 4, b, backwards, a, steps), "to overlaps from");
    assert_memory_equal(case_download(a, sizeof given), given, sizeof given);
}

TEST(the_first_failure) {
    enum { BATCH = 20011 };
    const int64_t firsts[] = {-1, 0, 31, 2047, 2048, 12345, BATCH - 1};
    for (int i = 0; i < COUNT_OF(firsts); i++) {
        begin_case("from block %" PRId64, firsts[i]);
        int *info = case_memory(BATCH + 1, sizeof *info);
        for (int64_t block = firsts[i]; block >= 0 && block < BATCH;
             block += 1 + random_below(&test_random, 300))
            info[block] = i % 2 ? 3 : -2;
        info[BATCH] = 1;
        int64_t found = -2;
        EXPECT_SUCCESS(
            shoal_find_failure(test_queue, case_upload(info, sizeof(int[BATCH + 1])), BATCH, &found));
        EXPECT(found == firsts[i], "it found block %" PRId64, found);
    }
    int64_t found = 0;
    EXPECT_REFUSED(shoal_find_failure(test_queue, NULL, 1, &found), "info must not be NULL");
    EXPECT_SUCCESS(shoal_find_failure(test_queue, NULL, 0, &found));
    assert_true(found == -1);
}
