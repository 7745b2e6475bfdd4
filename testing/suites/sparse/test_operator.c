/* Products with CSR and BSR matrices, and with a caller's function. */
#include "support/sparse.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>

static const shoal_trans N = SHOAL_NO_TRANS;

/* No column is 0 unless it has to be, so that a kernel that pads a row with that index meets a NaN. */
static int random_column(int count) {
    return count > 1 ? 1 + random_below(&test_random, count - 1) : 0;
}

static void add_random_row(sparse *a, int row, int length) {
    for (int k = 0; k < length; k++)
        add_entry(a, row, random_column(a->n), random_scalar());
}

/* Rows have from 0 to 2 * mean entries. */
static sparse random_rows(int n, int mean) {
    sparse a = {.n = n};
    for (int row = 0; row < n; row++)
        add_random_row(&a, row, random_below(&test_random, 2 * mean + 1));
    return a;
}

static sparse random_block_rows(int block_rows, int size, int mean) {
    sparse a = {.n = block_rows * size};
    for (int row = 0; row < block_rows; row++) {
        const int length = row == 1 ? 0 : 1 + random_below(&test_random, 2 * mean - 1);
        for (int k = 0; k < length; k++)
            add_block(&a, row * size, random_column(block_rows) * size, size, random_vector(size * size));
    }
    return a;
}

/* Elements of x that no entry multiplies are NaN. */
static void check_apply(const sparse *a, shoal_operator op, int nrhs, layout form) {
    operand x = matrices(form, a->n, nrhs, 1);
    fill_with(&x, make_scalar(NAN, NAN));
    for (int k = 0; k < a->count; k++)
        for (int j = 0; j < nrhs; j++)
            x.given[packed_index(a->n, a->entries[k].column, j)] = random_scalar();
    expect_product(a, nrhs, x.given, applied(op, N, &x));
}

static void check_product(const sparse *a, storage is, int nrhs) {
    const stored_matrix stored = store(a, is);
    shoal_operator op = operator_of(&stored);
    check_apply(a, op, nrhs, is.is_padded ? STRIDED_PADDED : STRIDED_TIGHT);
    expect_unchanged(&stored.values);
    destroy_operator(op);
}

/* The arrays are written out, so that this does not depend on how the other tests store a matrix. */
TEST(products_by_hand) {
    begin_case("by hand");
    const int start[] = {1, 4, 4, 5, 6}, column[] = {4, 1, 4, 2, 3}, zero_to_two[] = {0, 2, 2};
    const scalar values[] = {1, 2, 3, 4, 5, 6, 7, 8};
    const scalar *stored = case_upload(values, sizeof values);
    const int *block_start = case_upload(zero_to_two, sizeof zero_to_two),
              *block_column = case_upload((const int[]){1, 0}, 2 * sizeof(int));
    shoal_operator ops[3] = {NULL};
    EXPECT_SUCCESS(SHOAL(csr_create)(test_queue, 4, case_upload(start, sizeof start),
                                     case_upload(column, sizeof column), stored, SHOAL_ONE_BASED, &ops[0]));
    EXPECT_SUCCESS(
        SHOAL(bsr_create)(test_queue, 2, 2, block_start, block_column, stored, SHOAL_ZERO_BASED, &ops[1]));
    EXPECT_SUCCESS(SHOAL(bsr_create)(test_queue, 2, 2, block_start, block_column, stored,
                                     SHOAL_ROW_MAJOR_BLOCKS, &ops[2]));
    const scalar expected[][4] = {{4002, 0, 40, 500}, {3175, 4286, 0, 0}, {2165, 4387, 0, 0}};
    for (int i = 0; i < COUNT_OF(ops); i++) {
        operand x = matrices(STRIDED_TIGHT, 4, 1, 1);
        set_by_rows(&x, 0, (const scalar[]){1, 10, 100, 1000});
        const scalar *y = applied(ops[i], N, &x);
        for (int row = 0; row < 4; row++)
            EXPECT(y[row] == expected[i][row], "product %d has %g in row %d", i, (double)y[row], row);
        destroy_operator(ops[i]);
    }
}

TEST(every_layout) {
    for (int flags = 0; flags < LAYOUT_FLAG_SETS; flags++) {
        begin_case("flags %d", flags);
        const sparse blocks = random_block_rows(11, 3, 3), rows = random_rows(45, 5);
        check_product(&blocks, (storage){3, flags, true, flags % 3 == 0}, 1);
        if (!(flags & SHOAL_ROW_MAJOR_BLOCKS))
            check_product(&rows, (storage){CSR, flags, true, flags % 3 == 0}, 1);
    }
}

TEST(every_mean_row_length) {
    for (int mean = 1; mean <= 200; mean += 1 + mean / (runs_all_cases() ? 8 : 2)) {
        begin_case("mean length %d", mean);
        const sparse a = random_rows(runs_all_cases() ? 301 + mean : mean < 8 ? 301 : 67, mean);
        check_product(&a, some_storage(CSR, mean), 1);
    }
}

TEST(a_few_very_long_rows) {
    const int sizes[] = {700, 20011};
    for (int i = 0; i < (runs_all_cases() ? 2 : 1); i++) {
        const int n = sizes[i], rows[] = {0, n / 2, n / 2 + 1, n - 1};
        begin_case("long rows, n %d", n);
        sparse a = random_rows(n, 2);
        for (int k = 0; k < COUNT_OF(rows); k++)
            add_random_row(&a, rows[k], 5001 + 1033 * k);
        check_product(&a, some_storage(CSR, 1 + i), 2);
    }
    begin_case("a long block row");
    sparse a = random_block_rows(700, 2, 1);
    for (int column = 2; column < a.n; column += 2)
        add_block(&a, 20, column, 2, random_vector(4));
    check_product(&a, some_storage(2, 1), 1);
}

/* A kernel may reuse the indices of the row before. So a run ends in the ways that are easiest to miss: one
 * column changes, two change places, or the row loses or gains its last entry. */
static sparse rows_in_runs(int n, int length, int run) {
    sparse a = {.n = n};
    int *columns = case_memory((size_t)length, sizeof *columns), used = length;
    for (int k = 0; k < length; k++)
        columns[k] = random_column(n);
    for (int row = 0; row < n; row++) {
        const int change = row % run == 0 ? row / run % 4 : -1, place = random_below(&test_random, length),
                  first = columns[0];
        if (change == 0)
            columns[place] = random_column(n);
        else if (change == 1)
            columns[length - 1] = random_column(n);
        else if (change == 2)
            columns[0] = columns[place], columns[place] = first;
        else if (change == 3)
            used = used == length ? length - 1 : length;
        for (int k = 0; k < used; k++)
            add_entry(&a, row, columns[k], random_scalar());
    }
    return a;
}

TEST(runs_of_rows_with_the_same_columns) {
    const int lengths[] = {2, 9, 33, 81, 200}, runs[] = {3, 1, 2, 7, 70, 1000};
    for (int i = 0; i < COUNT_OF(lengths); i++)
        for (int j = 0; j < COUNT_OF(runs); j++) {
            if (!runs_all_cases() && j != 0 && j != i + 1)
                continue;
            begin_case("runs of %d rows of %d", runs[j], lengths[i]);
            const sparse a = rows_in_runs(151, lengths[i], runs[j]);
            check_product(&a, some_storage(CSR, 3 * (i + j)), 1);
        }
}

TEST(every_block_size_in_both_orders) {
    const int sizes[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 31, 32, 33, 70};
    for (int i = 0; i < COUNT_OF(sizes); i++)
        for (int turn = 0; turn < (runs_all_cases() ? 4 : 2); turn++) {
            const int size = sizes[i], mean = turn < 2 ? 3 : 2 + 60 / size;
            begin_case("blocks of %d, turn %d", size, turn);
            storage is = some_storage(size, i + turn);
            is.flags = (is.flags & ~SHOAL_ROW_MAJOR_BLOCKS) | (turn % 2 ? SHOAL_ROW_MAJOR_BLOCKS : 0);
            const sparse a = random_block_rows(4 + (turn < 2 ? 70 : 200) / size, size, mean);
            check_product(&a, is, 1);
        }
}

TEST(several_vectors) {
    const int counts[] = {2, 3, 5, 9};
    for (int i = 0; i < COUNT_OF(counts); i++) {
        begin_case("%d vectors", counts[i]);
        const int size = 2 + 5 * i;
        const sparse rows = random_rows(70, 3 + 9 * i), blocks = random_block_rows(5, size, 2);
        check_product(&rows, some_storage(CSR, i), counts[i]);
        check_product(&blocks, some_storage(size, 5 * i + 1), counts[i]);
    }
}

/* Large enough for every thread of the host, and for several waves of CTAs. */
TEST(large_matrices) {
    if (!runs_all_cases())
        skip();
    begin_case("large");
    const sparse rows = random_rows(70001, 3), blocks = random_block_rows(9001, 3, 3);
    check_product(&rows, some_storage(CSR, 1), 1);
    check_product(&blocks, some_storage(3, 2), 1);
}

TEST(empty_matrices_and_no_vectors) {
    for (int size = CSR; size <= 3; size += 3)
        for (int n = 0; n <= 6; n += 6) {
            begin_case("no entries, n %d, blocks of %d", n, size);
            const sparse a = {.n = n};
            check_product(&a, (storage){.block_size = size}, 2);
            const stored_matrix stored = store(&a, some_storage(size, 3));
            shoal_operator op = operator_of(&stored);
            EXPECT_SUCCESS(SHOAL(operator_apply)(test_queue, op, N, n ? 0 : 1, NULL, n, NULL, n));
            destroy_operator(op);
        }
    begin_case("n 1");
    const sparse a = sparse_by_rows(1, random_vector(1));
    check_product(&a, some_storage(CSR, 1), 1);
}

TEST(values_change_in_place_and_calls_repeat_their_bits) {
    for (int size = CSR; size <= 5; size += 5) {
        begin_case("new values, blocks of %d", size);
        sparse a = size == CSR ? random_rows(90, 20) : random_block_rows(18, size, 4);
        stored_matrix stored = store(&a, some_storage(size, 1));
        shoal_operator op = operator_of(&stored);
        operand x = matrices(STRIDED_PADDED, a.n, 1, 1);
        fill_random(&x);
        const scalar *first = applied(op, N, &x);
        expect_same_bits((size_t)a.n, applied(op, N, &x), first);
        renew_values(&a);
        overwrite_values(&stored, &a);
        check_apply(&a, op, 1, STRIDED_TIGHT);
        destroy_operator(op);
    }
}

TEST(a_value_that_is_not_finite_stays_in_its_row) {
    for (int size = CSR; size <= 3; size += 3) {
        begin_case("NaN, blocks of %d", size);
        const sparse a = random_block_rows(30, 3, 4);
        entry *bad = &a.entries[a.count / 2];
        bad->value = make_scalar(NAN, 0);
        const stored_matrix stored = store(&a, some_storage(size, 0));
        shoal_operator op = operator_of(&stored);
        operand x = matrices(STRIDED_TIGHT, a.n, 1, 1);
        fill_random(&x);
        scalar *y = applied(op, N, &x);
        EXPECT(!is_finite(y[bad->row]), "the NaN was lost");
        bad->value = 0;
        y[bad->row] = (scalar)wide_product(&a, x.given, NULL)[bad->row];
        expect_product(&a, 1, x.given, y);
        destroy_operator(op);
    }
}

TEST(callbacks_and_their_failure) {
    begin_case("callback");
    const sparse a = random_rows(20, 3);
    const stored_matrix stored = store(&a, some_storage(CSR, 0));
    forwarding to = {.inner = operator_of(&stored), .n = a.n};
    shoal_operator op = callback_to(&to);
    check_apply(&a, op, 3, STRIDED_PADDED);
    EXPECT(to.calls == 3, "three vectors took %d calls", to.calls);
    const scalar *x = case_upload(random_vector(3 * a.n), 3 * sizeof *x * a.n);
    scalar *y = case_upload(random_vector(3 * a.n), 3 * sizeof *y * a.n);
    to.failing_call = 5;
    EXPECT_FAILURE(SHOAL(operator_apply)(test_queue, op, N, 3, x, a.n, y, a.n), SHOAL_ERROR_CALLBACK, "-7");
    EXPECT(to.calls == 5, "it went on after the failure, to call %d", to.calls);
    check_apply(&a, op, 1, STRIDED_TIGHT);
    destroy_operator(op), destroy_operator(to.inner);
}

TEST(an_operator_outlives_its_queue) {
    begin_case("another queue");
    const sparse a = random_rows(40, 4);
    const stored_matrix stored = store(&a, (storage){0});
    shoal_queue other = NULL;
    shoal_operator op = NULL;
    EXPECT_SUCCESS(shoal_queue_create(&other));
    EXPECT_SUCCESS(
        SHOAL(csr_create)(other, a.n, stored.row_start, stored.column, stored.values.base, 0, &op));
    EXPECT_SUCCESS(shoal_queue_destroy(other));
    check_apply(&a, op, 1, STRIDED_TIGHT);
    destroy_operator(op);
}

/* Whatever is left must still work. ASan and memcheck see one that is freed too early, or never. */
TEST(objects_are_destroyed_in_any_order) {
    enum { MATRIX, INVERSE, SOLVER, OBJECTS };
    for (int order = 0; order < 2 * OBJECTS; order++) {
        begin_case("order %d", order);
        const sparse a = sparse_by_rows(2, (const scalar[]){2, 0, 0, 4}),
                     inverse = sparse_by_rows(2, (const scalar[]){0.5F, 0, 0, 0.25F});
        const stored_matrix stored = store(&a, (storage){0});
        shoal_operator ops[OBJECTS] = {operator_of(&stored)};
        shoal_solver solver = NULL;
        EXPECT_SUCCESS(shoal_block_jacobi_create(test_queue, ops[MATRIX], NULL, &ops[INVERSE], NULL));
        EXPECT_SUCCESS(
            shoal_solver_create(test_queue, SHOAL_SOLVER_JACOBI, ops[MATRIX], ops[INVERSE], 0, &solver));
        for (int step = 0; step < OBJECTS; step++) {
            const int object = (order + step * (1 + order / OBJECTS)) % OBJECTS;
            destroy_operator(ops[object]);
            ops[object] = NULL;
            EXPECT_SUCCESS(shoal_solver_destroy(test_queue, object == SOLVER ? solver : NULL));
            solver = object == SOLVER ? NULL : solver;
            if (ops[MATRIX])
                check_apply(&a, ops[MATRIX], 1, STRIDED_TIGHT);
            if (ops[INVERSE]) {
                EXPECT_SUCCESS(
                    SHOAL(block_jacobi_refresh)(test_queue, ops[INVERSE], stored.values.base, NULL));
                check_apply(&inverse, ops[INVERSE], 1, STRIDED_TIGHT);
            }
            if (solver) {
                scalar *b_then_x = case_upload((const scalar[]){2, 8, 0, 0}, 4 * sizeof(scalar));
                EXPECT_SUCCESS(SHOAL(solve)(test_queue, solver, b_then_x, b_then_x + 2, 0, 1, NULL));
                const scalar *x = case_download(b_then_x + 2, 2 * sizeof *x);
                EXPECT(x[0] == 1 && x[1] == 2, "x is (%g, %g)", (double)x[0], (double)x[1]);
            }
        }
    }
}

/* `call` makes `made`, which must then be NULL. */
#define EXPECT_NOT_MADE(call, text)                                                                          \
    (made = (shoal_operator)&made, EXPECT_REFUSED(call, text), EXPECT(!made, "the operator is not NULL"))

enum { PATTERN_ROWS = 600, PATTERN_ENTRIES = 2 * PATTERN_ROWS };

/* Spoils one start or column of a pattern with two entries in each row. */
static void expect_bad_pattern(int size, int flags, bool is_start, int place, int64_t value, int row) {
    begin_case("%s[%d] = %lld, blocks of %d, flags %d", is_start ? "row_start" : "column", place,
               (long long)value, size, flags);
    const int base = flags & SHOAL_ONE_BASED;
    int narrow[PATTERN_ROWS + 1], columns[PATTERN_ENTRIES];
    int64_t broad[PATTERN_ROWS + 1];
    for (int i = 0; i <= PATTERN_ROWS; i++) {
        broad[i] = is_start && i == place ? value : 2 * i + base;
        narrow[i] = (int)broad[i];
    }
    for (int k = 0; k < PATTERN_ENTRIES; k++)
        columns[k] = !is_start && k == place ? (int)value : k / 2 + base;
    const void *start =
        flags & SHOAL_64_BIT_STARTS ? case_upload(broad, sizeof broad) : case_upload(narrow, sizeof narrow);
    const int *column = case_upload(columns, sizeof columns);
    const scalar *values =
        case_upload(random_vector(4 * PATTERN_ENTRIES), sizeof *values * 4 * PATTERN_ENTRIES);
    char text[32];
    snprintf(text, sizeof text,
             row == 0 && is_start ? "row_start[%d]"
             : is_start           ? "row %d "
                                  : "row %d,",
             row);
    shoal_operator made = NULL;
    EXPECT_NOT_MADE(
        size == CSR ? SHOAL(csr_create)(test_queue, PATTERN_ROWS, start, column, values, flags, &made)
                    : SHOAL(bsr_create)(test_queue, PATTERN_ROWS, size, start, column, values, flags, &made),
        text);
}

TEST(bad_starts_and_columns_name_their_row) {
    const int last = PATTERN_ROWS - 1;
    for (int flags = 0; flags < (runs_all_cases() ? 4 : 2); flags++) {
        const int layout_flags = flags == 1   ? 3
                                 : flags == 3 ? 1
                                              : flags,
                  size = flags % 2 ? 2 : CSR, base = layout_flags & SHOAL_ONE_BASED;
        expect_bad_pattern(size, layout_flags, true, 0, 1 - base, 0);
        expect_bad_pattern(size, layout_flags, true, 301, 500, 300);
        expect_bad_pattern(size, layout_flags, true, PATTERN_ROWS, -1, last);
        /* This start is far outside the arrays, and must not be followed. */
        expect_bad_pattern(size, layout_flags, true, 7, INT_MAX, 7);
        expect_bad_pattern(size, layout_flags, false, 0, base - 1, 0);
        expect_bad_pattern(size, layout_flags, false, 601, INT_MIN, 300);
        expect_bad_pattern(size, layout_flags, false, PATTERN_ENTRIES - 1, PATTERN_ROWS + base, last);
    }
    expect_bad_pattern(CSR, SHOAL_64_BIT_STARTS, true, 7, ((int64_t)1 << 32) + 14, 7);
}

TEST(bad_arguments_to_create) {
    begin_case("create");
    const sparse a = sparse_by_rows(2, random_vector(4));
    const stored_matrix stored = store(&a, (storage){0});
    const char *start = stored.row_start;
    const int *column = stored.column;
    const scalar *values = stored.values.base;
    shoal_queue q = test_queue;
    shoal_operator made = NULL;
    EXPECT_NOT_MADE(SHOAL(csr_create)(NULL, 2, start, column, values, 0, &made), "queue");
    EXPECT_NOT_MADE(SHOAL(csr_create)(q, -1, start, column, values, 0, &made), "n is -1");
    EXPECT_NOT_MADE(SHOAL(csr_create)(q, 2, NULL, column, values, 0, &made), "row_start");
    EXPECT_NOT_MADE(SHOAL(csr_create)(q, 2, start + 1, column, values, 0, &made), "row_start is not aligned");
    EXPECT_NOT_MADE(SHOAL(csr_create)(q, 2, start, NULL, values, 0, &made), "column");
    EXPECT_NOT_MADE(SHOAL(csr_create)(q, 2, start, column, NULL, 0, &made), "values");
    EXPECT_NOT_MADE(SHOAL(csr_create)(q, 2, start, column, values, 8, &made), "layout is 8");
    EXPECT_REFUSED(SHOAL(csr_create)(q, 2, start, column, values, 0, NULL), "a must not be NULL");
    EXPECT_NOT_MADE(SHOAL(bsr_create)(q, -1, 1, start, column, values, 0, &made), "block_rows is -1");
    EXPECT_NOT_MADE(SHOAL(bsr_create)(q, 2, 0, start, column, values, 0, &made), "block_size is 0");
    EXPECT_NOT_MADE(SHOAL(bsr_create)(q, 2, 32769, start, column, values, 0, &made), "block_size is 32769");
    EXPECT_NOT_MADE(SHOAL(bsr_create)(q, 65536, 32768, start, column, values, 0, &made), "block_rows");
    EXPECT_NOT_MADE(SHOAL(callback_create)(NULL, 2, forward, NULL, &made), "queue");
    EXPECT_NOT_MADE(SHOAL(callback_create)(q, -1, forward, NULL, &made), "n is -1");
    EXPECT_NOT_MADE(SHOAL(callback_create)(q, 2, NULL, NULL, &made), "callback must not be NULL");
    EXPECT_REFUSED(SHOAL(callback_create)(q, 2, forward, NULL, NULL), "a must not be NULL");
}

TEST(bad_arguments_to_apply) {
    begin_case("apply");
    const sparse a = sparse_by_rows(4, random_vector(16));
    const stored_matrix csr = store(&a, (storage){0}), bsr = store(&a, (storage){.block_size = 2});
    forwarding to = {.inner = operator_of(&csr), .n = 4};
    shoal_operator ops[] = {to.inner, operator_of(&bsr), callback_to(&to)};
    operand both = matrices(STRIDED_TIGHT, 4, 4, 1);
    fill_random(&both);
    upload(&both);
    scalar *x = both.base, *y = x + 8;
    shoal_queue q = test_queue;
    EXPECT_REFUSED(SHOAL(operator_apply)(q, NULL, N, 1, x, 4, y, 4), "a must not be NULL");
    for (int i = 0; i < COUNT_OF(ops); i++) {
        shoal_operator op = ops[i];
        EXPECT_REFUSED(SHOAL(operator_apply)(NULL, op, N, 1, x, 4, y, 4), "queue");
        EXPECT_REFUSED(SHOAL(operator_apply)(q, op, (shoal_trans)0, 1, x, 4, y, 4), "trans is 0");
        EXPECT_REFUSED(SHOAL(operator_apply)(q, op, N, -1, x, 4, y, 4), "nrhs is -1");
        EXPECT_REFUSED(SHOAL(operator_apply)(q, op, N, 1, NULL, 4, y, 4), "x must not be NULL");
        EXPECT_REFUSED(SHOAL(operator_apply)(q, op, N, 2, x, 3, y, 4), "ldx is 3");
        EXPECT_REFUSED(SHOAL(operator_apply)(q, op, N, 1, x, 4, NULL, 4), "y must not be NULL");
        EXPECT_REFUSED(SHOAL(operator_apply)(q, op, N, 2, x, 4, y, 3), "ldy is 3");
        EXPECT_REFUSED(SHOAL(operator_apply)(q, op, N, 1, x, 4, x, 4), "overlap");
        EXPECT_REFUSED(SHOAL(operator_apply)(q, op, N, 1, x + 3, 4, x, 4), "overlap");
        EXPECT_REFUSED(SHOAL(operator_apply)(q, op, N, 2, x, 4, y - 1, 4), "overlap");
        EXPECT_REFUSED(sizeof(real) == sizeof(float)
                           ? shoal_doperator_apply(q, op, N, 1, (void *)x, 4, (void *)y, 4)
                           : shoal_soperator_apply(q, op, N, 1, (void *)x, 4, (void *)y, 4),
                       "precision");
        /* Elements of d and c have the same size. */
        EXPECT_REFUSED(IS_COMPLEX ? shoal_doperator_apply(q, op, N, 1, (void *)x, 4, (void *)y, 4)
                                  : shoal_coperator_apply(q, op, N, 1, (void *)x, 4, (void *)y, 4),
                       "precision");
        EXPECT_REFUSED(shoal_operator_destroy(NULL, op), "queue");
    }
    for (shoal_trans trans = SHOAL_TRANS; trans <= SHOAL_CONJ_TRANS; trans++)
        EXPECT_FAILURE(SHOAL(operator_apply)(q, ops[COUNT_OF(ops) - 1], trans, 1, x, 4, y, 4),
                       SHOAL_ERROR_NOT_SUPPORTED, "transpose");
    expect_unchanged(&both);
    EXPECT(to.calls == 0, "a refused call reached the callback");
    EXPECT_SUCCESS(SHOAL(operator_apply)(q, ops[0], N, 2, x, 4, y, 4));
    download(&both);
    expect_product(&a, 2, both.given, both.result + 8);
    for (int i = 0; i < COUNT_OF(ops); i++)
        destroy_operator(ops[i]);
}

TEST(objects_of_another_back_end_are_refused) {
    if (!queue_is_cuda())
        skip();
    begin_case("back ends");
    const sparse a = sparse_by_rows(1, (const scalar[]){2});
    const stored_matrix stored = store(&a, (storage){0});
    shoal_operator on_gpu = operator_of(&stored), on_host = NULL, m = NULL, made = NULL;
    shoal_solver solver = NULL;
    shoal_queue host = NULL;
    scalar x = 1, y = 0, *there = case_upload((const scalar[]){1, 0}, 2 * sizeof x);
    EXPECT_SUCCESS(shoal_queue_create_host(&host, 1));
    EXPECT_SUCCESS(SHOAL(csr_create)(host, 1, (const int[]){0, 1}, (const int[]){0}, &x, 0, &on_host));
    EXPECT_SUCCESS(shoal_block_jacobi_create(test_queue, on_gpu, NULL, &m, NULL));
    EXPECT_REFUSED(SHOAL(operator_apply)(host, on_gpu, N, 1, &x, 1, &y, 1), "was made on");
    EXPECT_REFUSED(SHOAL(operator_apply)(test_queue, on_host, N, 1, there, 1, there + 1, 1), "was made on");
    EXPECT_NOT_MADE(shoal_block_jacobi_create(host, on_gpu, NULL, &made, NULL), "was made on");
    EXPECT_REFUSED(SHOAL(block_jacobi_refresh)(host, m, &x, NULL), "was made on");
    EXPECT_REFUSED(shoal_solver_create(host, SHOAL_SOLVER_CG, on_gpu, NULL, 0, &solver), "was made on");
    EXPECT_REFUSED(shoal_solver_create(host, SHOAL_SOLVER_CG, on_host, m, 0, &solver), "was made on");
    EXPECT_SUCCESS(shoal_solver_create(test_queue, SHOAL_SOLVER_CG, on_gpu, m, 0, &solver));
    EXPECT_REFUSED(SHOAL(solve)(host, solver, &x, &y, 0.1, 1, NULL), "was made on");
    EXPECT_REFUSED(shoal_solver_destroy(host, solver), "was made on");
    EXPECT_REFUSED(shoal_operator_destroy(host, on_gpu), "was made on");
    EXPECT_SUCCESS(shoal_solver_destroy(test_queue, solver));
    destroy_operator(m), destroy_operator(on_gpu);
    EXPECT_SUCCESS(shoal_operator_destroy(host, on_host));
    EXPECT_SUCCESS(shoal_queue_destroy(host));
}
