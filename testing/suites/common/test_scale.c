/* Batches large enough to show races, grid limits and 32-bit offsets. They are for a GPU. */
#include "reference/ratios.h"
#include "reference/spectral_ratios.h"
#include "support/qr_checks.h"

#include <string.h>

static void *allocate_or_skip(size_t bytes) {
    void *memory = NULL;
    if (shoal_malloc(test_queue, &memory, bytes) == SHOAL_ERROR_OUT_OF_MEMORY)
        skip();
    assert_non_null(memory);
    return memory;
}

/* Repeats the first `filled` bytes of an array over all of it. */
static void repeat(char *memory, size_t filled, size_t total) {
    for (; filled < total; filled *= 2)
        EXPECT_SUCCESS(shoal_copy(test_queue, memory + filled, memory,
                                  filled < total - filled ? filled : total - filled));
}

TEST(a_million_equal_blocks_give_equal_bits_every_time) {
    enum { N = 6, BATCH = 1000000, RUNS = 20 };
    begin_case("equal blocks");
    const size_t block_bytes = packed_count(N, N) * sizeof(scalar), bytes = block_bytes * BATCH;
    scalar given[N * N], first[N * N];
    generate_matrix(KIND_RANDOM, N, N, given);
    char *found = case_memory(bytes, 1);
    void *a = case_upload(found, bytes);
    int *pivots = upload_integers(STRIDED_TIGHT, N, BATCH, NULL).memory;
    for (int run = 0; run < RUNS; run++) {
        EXPECT_SUCCESS(shoal_copy(test_queue, a, given, block_bytes));
        repeat(a, block_bytes, bytes);
        EXPECT_SUCCESS(SHOAL(getrf_strided)(test_queue, N, N, a, N, (int64_t)N * N, pivots, N, NULL, BATCH));
        EXPECT_SUCCESS(shoal_copy(test_queue, found, a, bytes));
        if (run == 0)
            memcpy(first, found, block_bytes);
        EXPECT(memcmp(first, given, block_bytes) != 0, "nothing was factored");
        for (size_t at = 0; at < bytes; at += block_bytes)
            EXPECT(memcmp(found + at, first, block_bytes) == 0, "block %zu differs in run %d",
                   at / block_bytes, run);
    }
}

/* A prime number of different blocks recur. Each must have the bits of its first copy, which is judged. */
TEST(ten_million_eigenproblems) {
    enum { N = 3, BATCH = 10000000, PERIOD = 1021 };
    begin_case("ten million blocks");
    const size_t block_bytes = sizeof(scalar[N * N]), bytes = block_bytes * BATCH;
    const operand given = matrices(STRIDED_TIGHT, N, N, PERIOD);
    fill_random(&given);
    void *a = case_upload(case_memory(bytes, 1), bytes);
    EXPECT_SUCCESS(shoal_copy(test_queue, a, given.given, block_bytes * PERIOD));
    repeat(a, block_bytes * PERIOD, bytes);
    real *w = case_upload(case_memory(BATCH, sizeof(real[N])), BATCH * sizeof(real[N]));
    integers info = upload_integers(STRIDED_TIGHT, 1, BATCH, NULL);
    EXPECT_SUCCESS(SHOAL_SYEV(strided)(test_queue, SHOAL_VECTORS, SHOAL_LOWER, N, a, N, (int64_t)N * N, w, N,
                                       info.memory, BATCH));
    const scalar *vectors = case_download(a, bytes);
    const real *values = case_download(w, BATCH * sizeof(real[N]));
    download_integers(&info);
    for (size_t block = 0; block < BATCH; block++) {
        const scalar *x = vectors + block * N * N;
        const size_t first = block % PERIOD;
        expect_info(info.values[block], 0, (int64_t)block);
        if (block == first)
            EXPECT_RATIO(
                eigen_ratio(SHOAL_LOWER, N, given_block(&given, (int64_t)block), NULL, values + block * N, x),
                LAPACK_THRESHOLD, (int64_t)block);
        else
            EXPECT(memcmp(x, vectors + first * N * N, block_bytes) == 0 &&
                       memcmp(values + block * N, values + first * N, sizeof(real[N])) == 0,
                   "block %zu differs from block %zu", block, first);
    }
}

/* Three ways to the same inverse. */
TEST(more_blocks_than_a_grid_has_rows) {
    enum { BATCH = 65537 };
    begin_case("65537 blocks");
    operand a = matrices(POINTERS_TIGHT, 2, 2, BATCH), by_getrs = matrices(POINTERS_TIGHT, 2, 2, BATCH);
    for (int block = 0; block < BATCH; block++) {
        set_by_rows(&a, block, (const scalar[]){2, 1, 1, 1});
        set_by_rows(&by_getrs, block, (const scalar[]){1, 0, 0, 1});
    }
    operand second_a = a, by_gesv = by_getrs, by_geinv = by_getrs;
    upload(&a), upload(&second_a), upload(&by_getrs), upload(&by_gesv), upload(&by_geinv);
    int *pivots = upload_integers(STRIDED_TIGHT, 2, BATCH, NULL).memory;
    EXPECT_SUCCESS(SHOAL(geinv_batched)(test_queue, 2, a.pointers, 2, by_geinv.pointers, 2, NULL, BATCH));
    EXPECT_SUCCESS(SHOAL(getrf_batched)(test_queue, 2, 2, a.pointers, 2, pivots, 2, NULL, BATCH));
    EXPECT_SUCCESS(SHOAL(getrs_batched)(test_queue, SHOAL_NO_TRANS, 2, 2, a.pointers, 2, pivots, 2,
                                        by_getrs.pointers, 2, BATCH));
    EXPECT_SUCCESS(SHOAL(gesv_batched)(test_queue, 2, 2, second_a.pointers, 2, NULL, 0, by_gesv.pointers, 2,
                                       NULL, BATCH));
    operand *inverses[] = {&by_geinv, &by_getrs, &by_gesv};
    for (int i = 0; i < COUNT_OF(inverses); i++) {
        download(inverses[i]);
        for (int block = 0; block < BATCH; block++)
            expect_by_rows(inverses[i], block, (const scalar[]){1, -1, -1, 2});
    }
}

TEST(products_past_two_billion_elements) {
    enum { N = 32, SQUARE = N * N };
    const int64_t batch = (1 << 21) + 1;
    begin_case("2^21 + 1 products");
    operand a = matrices(STRIDED_TIGHT, N, N, 1), b = matrices(STRIDED_TIGHT, N, N, 1);
    for (int i = 0; i < N; i++)
        a.given[packed_index(N, i, i)] = 1;
    fill_random(&b);
    upload(&a), upload(&b);
    scalar *c = allocate_or_skip((size_t)batch * SQUARE * sizeof *c);
    EXPECT_SUCCESS(SHOAL(gemm_strided)(test_queue, SHOAL_NO_TRANS, SHOAL_NO_TRANS, N, N, N, 1, a.base, N, 0,
                                       b.base, N, 0, 0, c, N, SQUARE, batch));
    const scalar *last = case_download(c + (batch - 1) * SQUARE, SQUARE * sizeof *c);
    EXPECT_SUCCESS(shoal_free(test_queue, c));
    assert_memory_equal(last, b.given, SQUARE * sizeof *c);
}

static void copy_square(int n, scalar *to, int to_ld, const scalar *from, int from_ld) {
    for (int j = 0; j < n; j++)
        EXPECT_SUCCESS(shoal_copy(test_queue, to + packed_index(to_ld, 0, j),
                                  from + packed_index(from_ld, 0, j), (size_t)n * sizeof *to));
}

/* One block whose own entries are more than 2^31 apart must give the same bits as a packed one. */
static void run_with_leading_dimension(int n, scalar *a, int ld, scalar *rest, int *pivots,
                                       const scalar *given, scalar *found) {
    const size_t column_bytes = (size_t)n * sizeof *a;
    const shoal_trans N = SHOAL_NO_TRANS, T = SHOAL_TRANS;
    copy_square(n, a, ld, given, n);
    EXPECT_SUCCESS(SHOAL(geqrf_strided)(test_queue, n, n, a, ld, 0, rest, 0, 1));
    EXPECT_SUCCESS(SHOAL(getrf_strided)(test_queue, n, n, a, ld, 0, pivots, 0, NULL, 1));
    EXPECT_SUCCESS(SHOAL(getrs_strided)(test_queue, T, n, 1, a, ld, 0, pivots, 0, rest, n, 0, 1));
    EXPECT_SUCCESS(SHOAL(trsv_strided)(test_queue, SHOAL_UPPER, N, SHOAL_UNIT, n, a, ld, 0, rest, 1, 0, 1));
    EXPECT_SUCCESS(
        SHOAL(gemm_strided)(test_queue, T, N, n, n, n, 1, a, ld, 0, a, ld, 0, 0, rest + n, n, 0, 1));
    EXPECT_SUCCESS(SHOAL(trsm_strided)(test_queue, SHOAL_RIGHT, SHOAL_LOWER, T, SHOAL_UNIT, n, n, 1, a, ld, 0,
                                       rest + n, n, 0, 1));
    EXPECT_SUCCESS(SHOAL(gemv_strided)(test_queue, N, n, n, 1, a, ld, 0, a, ld, 0, 1, rest, 1, 0, 1));
    EXPECT_SUCCESS(shoal_copy(test_queue, found, rest, column_bytes * (size_t)(n + 1)));
}

TEST(a_huge_leading_dimension) {
    const int sizes[] = {3, 8, 20, 40};
    scalar *wide = allocate_or_skip(((size_t)INT32_MAX + 4096) * sizeof *wide);
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        const int n = sizes[i];
        begin_case("huge lda, n %d", n);
        operand a = matrices(STRIDED_TIGHT, n, n, 1), rest = matrices(STRIDED_TIGHT, n, n + 1, 1);
        fill_random(&a);
        upload(&a), upload(&rest);
        int *pivots = upload_integers(STRIDED_TIGHT, n, 1, NULL).memory;
        scalar *found = case_memory(packed_count(n, n + 1), sizeof *found);
        run_with_leading_dimension(n, a.base, n, rest.base, pivots, a.given, rest.given);
        run_with_leading_dimension(n, wide, INT32_MAX / (n - 1) + 2, rest.base, pivots, a.given, found);
        assert_memory_equal(found, rest.given, packed_count(n, n + 1) * sizeof *found);
    }
    EXPECT_SUCCESS(shoal_free(test_queue, wide));
}

TEST(solves_and_inverses_with_a_huge_leading_dimension) {
    scalar *wide = allocate_or_skip(((size_t)INT32_MAX + 4096) * sizeof *wide);
    /* With two columns, this distance would not fit in an int. */
    for (int i = 1; i < COUNT_OF(regime_sizes); i++) {
        const int n = regime_sizes[i], ld = INT32_MAX / (n - 1) + 2;
        begin_case("gesv and geinv with a huge lda, n %d", n);
        operand a = matrices(STRIDED_TIGHT, n, n, 1), b = matrices(STRIDED_TIGHT, n, 1, 1);
        fill_random(&a), fill_random(&b);
        upload(&b);
        scalar *inverse = case_memory(packed_count(n, n), sizeof *inverse);
        copy_square(n, wide, ld, a.given, n);
        EXPECT_SUCCESS(SHOAL(geinv_strided)(test_queue, n, wide, ld, 0, wide, ld, 0, NULL, 1));
        copy_square(n, inverse, n, wide, ld);
        expect_inverse(n, a.given, a.given, inverse, 0, 0);
        copy_square(n, wide, ld, a.given, n);
        EXPECT_SUCCESS(SHOAL(gesv_strided)(test_queue, n, 1, wide, ld, 0, NULL, 0, b.base, n, 0, NULL, 1));
        download(&b);
        expect_solution(n, 1, a.given, b.given, b.result, 0, 0);
    }
    EXPECT_SUCCESS(shoal_free(test_queue, wide));
}

/* `wide` goes from A to its factors, which turn a packed A into R, and then to Q. gels starts afresh. */
TEST(qr_with_a_huge_leading_dimension) {
    scalar *wide = allocate_or_skip(((size_t)INT32_MAX + 4096) * sizeof *wide);
    for (int i = 1; i < COUNT_OF(regime_sizes); i++) {
        const int n = regime_sizes[i], ld = INT32_MAX / (n - 1) + 2;
        begin_case("QR with a huge lda, n %d", n);
        operand a = matrices(STRIDED_TIGHT, n, n, 1), b = matrices(STRIDED_TIGHT, n, 1, 1), tau = b;
        fill_random(&a), fill_random(&b);
        upload(&a), upload(&b), upload(&tau);
        scalar *q = case_memory(packed_count(n, n), sizeof *q);
        copy_square(n, wide, ld, a.given, n);
        EXPECT_SUCCESS(SHOAL(geqrf_strided)(test_queue, n, n, wide, ld, 0, tau.base, 0, 1));
        EXPECT_SUCCESS(SHOAL_ORMQR(strided)(test_queue, SHOAL_LEFT, SHOAL_CONJ_TRANS, n, n, n, wide, ld, 0,
                                            tau.base, 0, a.base, n, 0, 1));
        EXPECT_SUCCESS(SHOAL_ORGQR(strided)(test_queue, n, n, n, wide, ld, 0, tau.base, 0, 1));
        copy_square(n, q, n, wide, ld);
        copy_square(n, wide, ld, a.given, n);
        EXPECT_SUCCESS(
            SHOAL(gels_strided)(test_queue, SHOAL_NO_TRANS, n, n, 1, wide, ld, 0, b.base, n, 0, NULL, 1));
        download(&a), download(&b);
        EXPECT_RATIO(explicit_qr_ratio(n, n, a.given, q, a.result), LAPACK_THRESHOLD, 0);
        EXPECT_RATIO(gels_ratio(SHOAL_NO_TRANS, n, n, 1, a.given, b.given, b.result), LAPACK_THRESHOLD, 0);
    }
    EXPECT_SUCCESS(shoal_free(test_queue, wide));
}

TEST(qr_of_more_blocks_than_a_grid_has_rows) {
    enum { M = 3, N = 2, BATCH = 65537 };
    begin_case("QR of 65537 blocks");
    operand a = matrices(POINTERS_TIGHT, M, N, BATCH), b = matrices(POINTERS_TIGHT, M, 1, BATCH),
            tau = vectors(STRIDED_TIGHT, N, 1, BATCH);
    fill_dominant(&a), fill_random(&b);
    operand r = a, fitted = a;
    upload(&a), upload(&b), upload(&r), upload(&fitted), upload(&tau);
    EXPECT_SUCCESS(SHOAL(geqrf_batched)(test_queue, M, N, a.pointers, M, tau.base, N, BATCH));
    EXPECT_SUCCESS(SHOAL_ORMQR(batched)(test_queue, SHOAL_LEFT, SHOAL_CONJ_TRANS, M, N, N, a.pointers, M,
                                        tau.base, N, r.pointers, M, BATCH));
    EXPECT_SUCCESS(SHOAL_ORGQR(batched)(test_queue, M, N, N, a.pointers, M, tau.base, N, BATCH));
    EXPECT_SUCCESS(SHOAL(gels_batched)(test_queue, SHOAL_NO_TRANS, M, N, 1, fitted.pointers, M, b.pointers, M,
                                       NULL, BATCH));
    download(&a), download(&b), download(&r), download(&fitted);
    for (int block = 0; block < BATCH; block++) {
        EXPECT_RATIO(
            explicit_qr_ratio(M, N, given_block(&a, block), result_block(&a, block), result_block(&r, block)),
            LAPACK_THRESHOLD, block);
        expect_info(expect_gels(SHOAL_NO_TRANS, &fitted, &b, block, NULL, block), 0, block);
    }
}

/* More blocks than are sorted into bins at once, all of which share their inputs. Block i is 1 + i % 5
 * squared. */
TEST(variable_sizes_in_several_rounds) {
    enum { LARGEST = 5, BATCH = 5000011 };
    begin_case("many sizes");
    operand ones = matrices(POINTERS_TIGHT, LARGEST, LARGEST, 1),
            y = vectors(POINTERS_TIGHT, LARGEST, 1, BATCH);
    int *sizes = case_memory(BATCH, sizeof *sizes);
    for (int block = 0; block < BATCH; block++)
        sizes[block] = 1 + block % LARGEST;
    const int *n = case_upload(sizes, BATCH * sizeof *sizes);
    fill_with(&ones, 1);
    upload_for_batch(&ones, BATCH), upload(&y);
    EXPECT_SUCCESS(SHOAL(gemv_vbatched)(test_queue, SHOAL_NO_TRANS, n, n, LARGEST, LARGEST, 1, ones.pointers,
                                        n, ones.pointers, 1, 1, y.pointers, 1, BATCH));
    download(&y);
    for (int i = 0; i < LARGEST * BATCH; i++)
        EXPECT(y.result[i] == (scalar)(i % LARGEST < sizes[i / LARGEST] ? sizes[i / LARGEST] : 0),
               "block %d is wrong", i / LARGEST);
}

/* In turn a block is regular, singular, empty, bad and regular again. */
/* A is I with ones across its last row, so each solve takes the other N - 1 ones off the last unknown. */
TEST(a_triangle_of_variable_size_beyond_the_ordinary_bins) {
    enum { N = 16385 };
    begin_case("a triangle of %d", N);
    scalar *entries = case_memory(packed_count(N, N), sizeof *entries);
    for (int j = 0; j < N; j++)
        entries[packed_index(N, j, j)] = entries[packed_index(N, N - 1, j)] = 1;
    scalar *const block = case_upload(entries, packed_count(N, N) * sizeof *entries),
                  **a = case_upload(&block, sizeof block);
    const int *n = case_upload((const int[]){N, 1}, 2 * sizeof *n), *one = n + 1;
    operand x = vectors(POINTERS_TIGHT, N, 1, 1);
    fill_with(&x, 1);
    upload(&x);
    EXPECT_SUCCESS(SHOAL(trsv_vbatched)(test_queue, SHOAL_LOWER, SHOAL_NO_TRANS, SHOAL_UNIT, n, N, a, n,
                                        x.pointers, 1, 1));
    EXPECT_SUCCESS(SHOAL(trsm_vbatched)(test_queue, SHOAL_LEFT, SHOAL_LOWER, SHOAL_NO_TRANS, SHOAL_UNIT, n,
                                        one, INT32_MAX, INT32_MAX, 1, a, n, x.pointers, n, 1));
    EXPECT_SUCCESS(SHOAL(getrs_vbatched)(test_queue, SHOAL_NO_TRANS, n, one, INT32_MAX, 1, a, n, NULL, 0,
                                         x.pointers, n, 1));
    EXPECT_SUCCESS(shoal_queue_sync(test_queue));
    download(&x);
    for (int i = 0; i < N; i++)
        EXPECT(x.result[i] == (i < N - 1 ? 1 : 1 - 3 * (N - 1)), "unknown %d is %g", i, x.result[i]);
}

TEST(info_of_variable_sizes_in_several_rounds) {
    enum { PERIOD = 5, BATCH = 2500009 };
    const int sizes[PERIOD] = {1, 1, 0, -1, 1}, infos[PERIOD] = {0, 1, 0, -2, 0};
    const scalar values[PERIOD] = {2, 0, 2, 2, 4}, inverses[PERIOD] = {0.5F, 0, 2, 2, 0.25F};
    begin_case("many infos");
    operand a = matrices(POINTERS_TIGHT, 1, 1, BATCH);
    int *each = case_memory(BATCH, sizeof *each);
    for (int block = 0; block < BATCH; block++)
        each[block] = sizes[block % PERIOD], a.given[block] = values[block % PERIOD];
    const int *n = case_upload(each, BATCH * sizeof *each);
    upload(&a);
    integers info = upload_integers(STRIDED_TIGHT, 1, BATCH, NULL);
    EXPECT_SUCCESS(SHOAL(geinv_vbatched)(test_queue, n, 1, a.pointers, n, a.pointers, n, info.memory, BATCH));
    download(&a);
    download_integers(&info);
    for (int block = 0; block < BATCH; block++) {
        expect_info(info.values[block], infos[block % PERIOD], block);
        expect_by_rows(&a, block, &inverses[block % PERIOD]);
    }
}

/* Products in a batch this large would go to cuBLAS, and those of a single block would not. */
TEST(tall_qr_does_not_depend_on_the_batch_count) {
    enum { M = 512, N = 128, BATCH = 64 };
    begin_case("geqrf of %d x %d", M, N);
    operand crowd = matrices(STRIDED_TIGHT, M, N, BATCH), alone = matrices(STRIDED_TIGHT, M, N, 1),
            tau = matrices(STRIDED_TIGHT, N, 1, BATCH);
    fill_random(&crowd);
    alone.given = crowd.given;
    upload(&crowd), upload(&alone), upload(&tau);
    EXPECT_SUCCESS(SHOAL(geqrf_strided)(test_queue, M, N, crowd.base, M, crowd.stride, tau.base, N, BATCH));
    EXPECT_SUCCESS(SHOAL(geqrf_strided)(test_queue, M, N, alone.base, M, alone.stride, tau.base, N, 1));
    download(&crowd), download(&alone);
    EXPECT(relative_difference(packed_count(M, N), crowd.result, alone.result) == 0, "the factors differ");
}

/* More long systems than the scratch has room for at once, so that threads reuse their part. */
TEST(long_tridiagonal_systems_share_bounded_scratch) {
    enum { N = 20000, BATCH = 2400 };
    begin_case("long systems");
    operand zeros = vectors(STRIDED_TIGHT, N, 1, 1), twos = vectors(STRIDED_TIGHT, N, 1, 1),
            x = interleaved_vectors(STRIDED_TIGHT, N, BATCH);
    fill_with(&twos, 2);
    fill_random(&x);
    upload(&zeros), upload(&twos), upload(&x);
    EXPECT_SUCCESS(SHOAL(gtsv_strided)(test_queue, SHOAL_GTSV_AUTO, N, zeros.base, twos.base, zeros.base, 1,
                                       0, x.base, BATCH, 1, NULL, BATCH));
    download(&x);
    for (size_t i = 0; i < packed_count(N, BATCH); i++)
        EXPECT(x.result[i] == x.given[i] / 2, "entry %zu is wrong", i);
}
