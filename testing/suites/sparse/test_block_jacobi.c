/* The block-Jacobi preconditioner: its blocks, their inverses and formats, bad blocks, and refresh. */
#include "reference/ratios.h"
#include "support/jacobi_checks.h"

#include <stdio.h>
#include <string.h>
#include <tgmath.h>

/* Those above it have a test beside the smoothers'. */
enum { LARGE = 128 };

static const shoal_trans N = SHOAL_NO_TRANS, transposes[] = {SHOAL_NO_TRANS, SHOAL_TRANS, SHOAL_CONJ_TRANS};

/* A preconditioner whose matrix's operator is already destroyed. */
typedef struct {
    stored_matrix stored;
    shoal_operator m;
} preconditioner;

static shoal_block_jacobi_report spoilt_report(void) {
    shoal_block_jacobi_report report;
    memset(&report, 0x55, sizeof report);
    return report;
}

static preconditioner set_up(const blocked *matrix, storage is, const shoal_block_jacobi_options *options) {
    preconditioner made = {store(&matrix->a, is), NULL};
    shoal_operator a = operator_of(&made.stored);
    shoal_block_jacobi_report report = spoilt_report();
    EXPECT_SUCCESS(shoal_block_jacobi_create(test_queue, a, options, &made.m, &report));
    destroy_operator(a);
    expect_blocks(matrix, made.m);
    expect_report(matrix, &report);
    expect_unchanged(&made.stored.values);
    return made;
}

static void check_every_transpose(const blocked *matrix, shoal_operator m) {
    for (int i = 0; i < COUNT_OF(transposes); i++)
        check_apply(matrix, m, transposes[i], 1 + (matrix->a.n + i) % 3, some_layout(matrix->a.n + i));
}

static void check(const blocked *matrix, storage is, shoal_block_jacobi_options options) {
    const preconditioner made = set_up(matrix, is, &options);
    check_every_transpose(matrix, made.m);
    destroy_operator(made.m);
}

static blocked uniform_blocks(int n, int size) {
    int *sizes = case_memory((size_t)n, sizeof *sizes), count = 0;
    for (int row = 0; row < n; row += size)
        sizes[count++] = shorter_side(size, n - row);
    return sound_blocks(count, sizes);
}

static shoal_block_jacobi_options uniform(int size) {
    return (shoal_block_jacobi_options){.blocking = SHOAL_BLOCKS_UNIFORM, .size = size};
}

static void check_uniform(int size) {
    begin_case("uniform blocks of %d", size);
    const int whole = runs_all_cases() && size <= 40 ? ragged_batch(size) : 1 + 40 / size;
    const blocked matrix = uniform_blocks(whole * size + (size % 3 ? size / 2 : 0), size);
    check(&matrix, some_storage(CSR, size), uniform(size));
}

TEST(uniform_blocks_of_every_size) {
    const int some[] = {1, 2, 3, 4, 5, 8, 11, 16, 17, 32, 33, 65, LARGE};
    const int every_size_to = !runs_all_cases() ? 0 : queue_is_cuda() ? LARGE : 40;
    for (int size = 1; size <= every_size_to; size++)
        check_uniform(size);
    for (int i = 0; i < COUNT_OF(some); i++)
        if (some[i] > every_size_to)
            check_uniform(some[i]);
}

TEST(given_blocks_of_mixed_sizes) {
    const int largest[] = {4, 33, 9, 17, 70, LARGE};
    for (int i = 0; i < (runs_all_cases() ? COUNT_OF(largest) : 2); i++) {
        begin_case("given blocks up to %d", largest[i]);
        int sizes[150] = {1, largest[i], 1};
        const int count = runs_all_cases() && largest[i] < 40 ? COUNT_OF(sizes) : 14;
        for (int k = 3; k < count; k++)
            sizes[k] = 1 + random_below(&test_random, largest[i]);
        const blocked matrix = sound_blocks(count, sizes);
        check(&matrix, some_storage(CSR, i + 1), given_blocks(&matrix));
    }
}

TEST(default_sizes_and_tiny_matrices) {
    begin_case("defaults");
    const blocked points = uniform_blocks(12, 1), threes = uniform_blocks(12, 3), one = uniform_blocks(5, 5),
                  none = {0};
    check(&points, some_storage(CSR, 1), uniform(0));
    check(&threes, some_storage(3, 1), uniform(0));
    check(&one, some_storage(CSR, 2), uniform(LARGE));
    const shoal_block_jacobi_options options[] = {{0}, uniform(4), given_blocks(&none)};
    for (int i = 0; i < COUNT_OF(options); i++) {
        const preconditioner made = set_up(&none, (storage){0}, &options[i]);
        EXPECT_SUCCESS(SHOAL(operator_apply)(test_queue, made.m, N, 1, NULL, 0, NULL, 0));
        EXPECT_SUCCESS(SHOAL(block_jacobi_refresh)(test_queue, made.m, NULL, NULL));
        destroy_operator(made.m);
    }
}

TEST(blocks_need_not_line_up_with_those_of_bsr) {
    const struct {
        int stored, size, n;
    } cases[] = {{3, 6, 45},   {3, 4, 45}, {5, 2, 45},   {7, 1, 21},
                 {33, 20, 66}, {1, 3, 20}, {2, 47, 100}, {130, 128, 260}};
    for (int i = 0; i < (runs_all_cases() ? COUNT_OF(cases) : 5); i++) {
        begin_case("blocks of %d from BSR's of %d", cases[i].size, cases[i].stored);
        const blocked matrix = uniform_blocks(cases[i].n, cases[i].size);
        check(&matrix, some_storage(cases[i].stored, 5 * i), uniform(cases[i].size));
    }
    begin_case("given blocks from BSR");
    const int sizes[] = {1, 9, 2, 4, 3, 13, 4};
    const blocked matrix = sound_blocks(COUNT_OF(sizes), sizes);
    check(&matrix, some_storage(4, 7), given_blocks(&matrix));
}

/* Both lists end with 0. Each row has the columns of its run, and the first run's too if `is_bordered`. */
typedef struct {
    int limit, runs[9], sizes[9];
    int block_size;
    bool is_bordered;
} detection;

static sparse matrix_with_runs(const detection *is) {
    sparse a = {0};
    for (const int *run = is->runs; *run; a.n += *run++)
        for (int row = a.n; row < a.n + *run; row++) {
            for (int column = a.n; column < a.n + *run; column++)
                add_entry(&a, row, column, row == column ? 1 : random_scalar() / (real)(3 * *run));
            for (int column = 0; is->is_bordered && a.n > 0 && column < is->runs[0]; column++)
                add_entry(&a, row, column, random_scalar() / (real)(8 * is->runs[0]));
        }
    return a;
}

/* The same matrix's diagonal blocks. */
static blocked cut_into(const sparse *a, const int *sizes) {
    blocked matrix = {0};
    for (; *sizes; sizes++)
        append_block(&matrix, *sizes, diagonal_block(a, matrix.a.n, *sizes));
    return matrix;
}

static void check_detection(const sparse *a, storage is, int limit, const int *sizes) {
    const blocked expected = cut_into(a, sizes);
    const stored_matrix stored = store(a, is);
    shoal_operator op = operator_of(&stored), m = NULL;
    shoal_block_jacobi_report report = spoilt_report();
    EXPECT_SUCCESS(shoal_block_jacobi_create(
        test_queue, op, limit ? &(const shoal_block_jacobi_options){.size = limit} : NULL, &m, &report));
    expect_report(&expected, &report);
    expect_blocks(&expected, m);
    check_apply(&expected, m, N, 1, STRIDED_PADDED);
    destroy_operator(m), destroy_operator(op);
}

TEST(runs_are_detected_merged_and_cut) {
    const detection cases[] = {
        {4, {3, 3, 2, 2, 1, 4, 1}, {3, 3, 4, 1, 4, 1}, CSR, false},
        {7, {3, 3, 3, 1, 3, 5, 2}, {6, 7, 7}, CSR, true},
        {0, {20, 12, 1, 32, 17, 16}, {32, 1, 32, 17, 16}, CSR, true},
        {1, {2, 1}, {1, 1, 1}, CSR, false},
        {4, {2, 10, 3, 8}, {2, 4, 4, 2, 3, 4, 4}, CSR, false},
        {8, {6, 3, 3, 6, 3}, {6, 6, 6, 3}, 3, true},
        {4, {6, 3}, {3, 3, 3}, 3, false},
        {2, {3, 3}, {2, 1, 2, 1}, 3, false},
        {0, {40, 40}, {40, 40}, 40, false},
        {LARGE, {100, 28, 150, 110}, {128, 128, 22, 110}, CSR, false},
    };
    for (int i = 0; i < COUNT_OF(cases) - !runs_all_cases(); i++)
        for (int is_scrambled = !runs_all_cases(); is_scrambled <= 1; is_scrambled++) {
            begin_case("detection %d, scrambled %d", i, is_scrambled);
            const sparse a = matrix_with_runs(&cases[i]);
            storage is = some_storage(cases[i].block_size, i);
            is.is_scrambled = is_scrambled;
            check_detection(&a, is, cases[i].limit, cases[i].sizes);
        }
}

/* With a limit of 2, row 0 takes row 1 unless that forms a run with row 2. Lists end with -1. */
TEST(detection_compares_sets_of_columns) {
    const struct {
        int second[7], third[7];
        bool match;
    } cases[] = {
        {{1, 2, 5, -1}, {5, 1, 2, -1}, true},        {{1, 2, 5, -1}, {2, 5, 5, 1, 2, -1}, true},
        {{1, 2, 5, 5, -1}, {1, 1, 2, 5, -1}, true},  {{1, 2, 5, -1}, {1, 2, -1}, false},
        {{1, 2, 2, -1}, {1, 2, 5, -1}, false},       {{1, 2, 5, -1}, {1, 2, 2, -1}, false},
        {{1, 2, 3, 6, -1}, {1, 2, 4, 5, -1}, false}, {{1, 2, 4, 4, -1}, {1, 2, 6, 6, -1}, false},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        begin_case("patterns %d", i);
        sparse a = {.n = 7};
        for (int row = 0; row < a.n; row++) {
            const int alone[] = {row, -1};
            for (const int *column = row == 1   ? cases[i].second
                                     : row == 2 ? cases[i].third
                                                : alone;
                 *column >= 0; column++)
                add_entry(&a, row, *column, *column == row ? 1 : random_scalar() / 8);
        }
        check_detection(&a, some_storage(CSR, 3 * i), 2,
                        cases[i].match ? (const int[]){1, 2, 2, 2, 0} : (const int[]){2, 2, 2, 1, 0});
    }
}

static scalar *by_rows(int size, const scalar *rows) {
    const sparse a = sparse_by_rows(size, rows);
    return diagonal_block(&a, 0, size);
}

/* Singular but for the rounding of its diagonal, which is made too large by one place so that no pivot need
 * be zero. */
static scalar *neumann_laplacian(int size) {
    scalar *block = case_memory(packed_count(size, size), sizeof *block);
    for (int i = 0; i + 1 < size; i++) {
        const real weight = (real)(0.7 + random_real(&test_random) / 3);
        block[packed_index(size, i, i)] += weight, block[packed_index(size, i + 1, i + 1)] += weight;
        block[packed_index(size, i, i + 1)] = block[packed_index(size, i + 1, i)] = -weight;
    }
    block[0] *= 1 + REAL_LIMIT(EPSILON);
    return block;
}

/* With more constraints than unknowns for them, its zeros alone make it singular. */
static scalar *overconstrained_saddle(int size) {
    scalar *block = case_memory(packed_count(size, size), sizeof *block);
    for (int j = 0; j < size; j++)
        for (int i = 0; i < size; i++)
            block[packed_index(size, i, j)] = i < size / 2 || j < size / 2 ? random_scalar() : 0;
    return block;
}

typedef enum { ZERO_COLUMN, ZERO_ROW, NAN_ENTRY, INFINITE_DIAGONAL, CANCELLING, FLAW_COUNT } flaw;

static shoal_block_state spoil(scalar *block, int size, flaw kind) {
    const int place = random_below(&test_random, size);
    if (kind == NAN_ENTRY || kind == INFINITE_DIAGONAL) {
        block[packed_index(size, place, kind == NAN_ENTRY ? size - 1 : place)] =
            kind == NAN_ENTRY ? make_scalar(IS_COMPLEX ? 1 : NAN, NAN) : make_scalar(-INFINITY, 0);
        return SHOAL_BLOCK_NOT_FINITE;
    }
    for (int i = 0; i < size; i++) {
        if (kind != ZERO_ROW)
            block[packed_index(size, i, place)] = 0;
        if (kind != ZERO_COLUMN)
            block[packed_index(size, place, i)] = 0;
    }
    if (kind != CANCELLING || size == 1)
        return SHOAL_BLOCK_SINGULAR;
    /* Two rows and columns hold [1 1; 1 1 + eps] and nothing else, so elimination is exact there. */
    const int other = (place + 1) % size;
    for (int i = 0; i < size; i++)
        for (int j = 0; j < size; j++) {
            const bool has_row = i == place || i == other, has_column = j == place || j == other;
            block[packed_index(size, i, j)] = (real)(has_row && has_column ? 1 : i == j ? 3 : 0);
        }
    block[packed_index(size, other, other)] += REAL_LIMIT(EPSILON);
    return SHOAL_BLOCK_NEARLY_SINGULAR;
}

static void spoil_block(blocked *matrix, int number, flaw kind) {
    const int size = matrix->blocks[number].size;
    scalar *block = sound_block(size);
    const shoal_block_state is = spoil(block, size, kind);
    replace_block(matrix, number, block)->state = is;
}

static void expect_singular(shoal_status status, const blocked *matrix,
                            const shoal_block_jacobi_report *report) {
    char text[32];
    snprintf(text, sizeof text, "block %d", report->first_bad_block);
    EXPECT_FAILURE(status, SHOAL_ERROR_SINGULAR, text);
    expect_report(matrix, report);
}

static void check_error_and_fallback(const blocked *matrix, storage is) {
    shoal_block_jacobi_options options = given_blocks(matrix);
    const stored_matrix stored = store(&matrix->a, is);
    shoal_operator a = operator_of(&stored), m = a;
    shoal_block_jacobi_report report = spoilt_report();
    expect_singular(shoal_block_jacobi_create(test_queue, a, &options, &m, &report), matrix, &report);
    EXPECT(!m, "the preconditioner is not NULL");
    destroy_operator(a);
    options.on_singular = SHOAL_SINGULAR_USES_DIAGONAL;
    check(matrix, is, options);
}

TEST(bad_blocks_are_counted_and_affect_only_themselves) {
    const int sizes[] = {1, 3, 20, 2, 8, 13, 32, 33, 70, LARGE};
    for (int i = 0; i < (runs_all_cases() ? COUNT_OF(sizes) : 3); i++) {
        begin_case("bad blocks of %d", sizes[i]);
        blocked matrix = uniform_blocks((2 * FLAW_COUNT + 1) * sizes[i], sizes[i]);
        for (int kind = 0; kind < FLAW_COUNT; kind++)
            spoil_block(&matrix, 2 * kind + i % 3, (flaw)((kind + i) % FLAW_COUNT));
        check_error_and_fallback(&matrix, some_storage(i % 2 ? sizes[i] : CSR, i));
    }
}

TEST(the_fallback_divides_by_a_usable_diagonal) {
    begin_case("fallback");
    const scalar nan = make_scalar(NAN, 0), infinite = make_scalar(INFINITY, 0), tiny = REAL_LIMIT(MIN) / 16;
    blocked matrix = {0};
    append_block(&matrix, 2, by_rows(2, (const scalar[]){2, 4, 4, 8}))->state = SHOAL_BLOCK_SINGULAR;
    append_block(&matrix, 2, by_rows(2, (const scalar[]){0, 0, 1, make_scalar(3, 4)}))->state =
        SHOAL_BLOCK_SINGULAR;
    append_block(&matrix, 3, by_rows(3, (const scalar[]){nan, 0, 0, 1, 5, nan, 0, 0, infinite}))->state =
        SHOAL_BLOCK_NOT_FINITE;
    append_block(&matrix, 1, &tiny)->state = SHOAL_BLOCK_NEARLY_SINGULAR;
    append_block(&matrix, 2, by_rows(2, (const scalar[]){0, 2, -3, 0}));
    check_error_and_fallback(&matrix, (storage){0});

    begin_case("no entries");
    blocked empty = {0};
    append_block(&empty, 3, case_memory(9, sizeof(scalar)))->state = SHOAL_BLOCK_SINGULAR;
    const sparse nothing = {.n = 3};
    const stored_matrix stored = store(&nothing, (storage){0});
    shoal_operator a = operator_of(&stored), m = NULL;
    EXPECT_FAILURE(shoal_block_jacobi_create(test_queue, a, NULL, &m, NULL), SHOAL_ERROR_SINGULAR, "block 0");
    EXPECT_SUCCESS(shoal_block_jacobi_create(
        test_queue, a, &(const shoal_block_jacobi_options){.on_singular = SHOAL_SINGULAR_USES_DIAGONAL}, &m,
        NULL));
    expect_blocks(&empty, m);
    check_apply(&empty, m, N, 1, STRIDED_PADDED);
    destroy_operator(m), destroy_operator(a);
}

/* Rounding decides whether such a block meets a pivot of exactly zero, so either state will do. */
TEST(blocks_that_only_rounding_keeps_from_singular) {
    begin_case("inexact");
    scalar tenths[9];
    for (int i = 0; i < 9; i++)
        tenths[i] = (real)(i + 1) / 10;
    blocked matrix = {0};
    append_block(&matrix, 3, sound_block(3));
    append_block(&matrix, 3, by_rows(3, tenths));
    for (int size = 3; size <= (runs_all_cases() ? LARGE : 20); size += 1 + size / 4)
        append_block(&matrix, size, neumann_laplacian(size));
    append_block(&matrix, 3, by_rows(3, (const scalar[]){7, 1, 3, 1, 0, 0, 3, 0, 0}));
    for (int size = 3; size <= 17; size += 2)
        append_block(&matrix, size, overconstrained_saddle(size));
    shoal_block_jacobi_options options = given_blocks(&matrix);
    options.on_singular = SHOAL_SINGULAR_USES_DIAGONAL;
    const stored_matrix stored = store(&matrix.a, (storage){0});
    shoal_operator a = operator_of(&stored), m = NULL;
    shoal_block_jacobi_report report = spoilt_report();
    EXPECT_SUCCESS(shoal_block_jacobi_create(test_queue, a, &options, &m, &report));
    for (int i = 1; i < matrix.count; i++) {
        shoal_block is;
        EXPECT_SUCCESS(shoal_block_jacobi_get_blocks(test_queue, m, i, 1, &is));
        matrix.blocks[i].state = is.state == SHOAL_BLOCK_SINGULAR ? is.state : SHOAL_BLOCK_NEARLY_SINGULAR;
    }
    expect_blocks(&matrix, m);
    expect_report(&matrix, &report);
    EXPECT(report.nearly_singular > 0, "every block met a zero pivot");
    check_apply(&matrix, m, N, 1, STRIDED_PADDED);
    destroy_operator(m), destroy_operator(a);
}

typedef enum { PENALTY, BOTH_SIDES, ROWS, COLUMNS, ALL_LARGE, ALL_SMALL, SCALING_COUNT } scaling;

static real random_scale(void) {
    const int widest = REAL_LIMIT(MANT_DIG);
    return ldexp((real)1, random_below(&test_random, 2 * widest + 1) - widest);
}

/* The block is R A C for a dominant A and powers of two in R and C. Then C y solves A (C y) = x / R. */
static void check_scaling(int size, scaling kind) {
    begin_case("scaling %d, size %d", kind, size);
    scalar *sound = random_vector(size * size), *block = random_vector(size * size);
    real *rows = case_memory((size_t)size, sizeof *rows),
         *columns = case_memory((size_t)size, sizeof *columns);
    for (int i = 0; i < size; i++) {
        sound[packed_index(size, i, i)] = (real)(2 * size);
        rows[i] = kind == BOTH_SIDES || kind == ROWS ? random_scale()
                  : kind == ALL_LARGE                ? 1 / NEAR_UNDERFLOW
                  : kind == ALL_SMALL                ? NEAR_UNDERFLOW
                                                     : 1;
        columns[i] = kind == BOTH_SIDES ? rows[i] : kind == COLUMNS ? random_scale() : 1;
    }
    if (kind == PENALTY) {
        const int fixed = size / 2;
        rows[fixed] = (real)0x1p100;
        for (int j = 0; j < size; j++)
            sound[packed_index(size, fixed, j)] =
                j == fixed ? (real)(1e30 * 0x1p-100) : sound[packed_index(size, fixed, j)] / rows[fixed];
    }
    operand x = matrices(STRIDED_PADDED, size, 1, 1);
    const scalar *unscaled = random_vector(size);
    for (int i = 0; i < size; i++) {
        x.given[i] = rows[i] * unscaled[i];
        for (int j = 0; j < size; j++)
            block[packed_index(size, i, j)] = rows[i] * sound[packed_index(size, i, j)] * columns[j];
    }
    blocked matrix = {0};
    append_block(&matrix, size, block);
    const shoal_block_jacobi_options options = uniform(size);
    const preconditioner made = set_up(&matrix, (storage){0}, &options);
    scalar *y = applied(made.m, N, &x);
    for (int i = 0; i < size; i++)
        y[i] *= columns[i];
    EXPECT_RATIO(solve_ratio(N, size, 1, sound, unscaled, y), LAPACK_THRESHOLD, 0);
    destroy_operator(made.m);
}

TEST(badly_scaled_blocks_are_regular) {
    const int sizes[] = {3, 12, 2, 6, 32, 50};
    for (int i = 0; i < (runs_all_cases() ? COUNT_OF(sizes) : 2); i++)
        for (int kind = 0; kind < SCALING_COUNT; kind++)
            check_scaling(sizes[i], (scaling)kind);
}

/* Its penalty row is the first pivot row. The identity beside it takes the block to each kind of set-up. */
TEST(a_penalty_that_misleads_pivoting) {
    const int sizes[] = {2, 8, 12, 40};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        const int size = sizes[i];
        begin_case("penalty, size %d", size);
        scalar *block = case_memory(packed_count(size, size), sizeof *block);
        operand b = matrices(STRIDED_TIGHT, size, 1, 1);
        for (int k = 0; k < size; k++)
            block[packed_index(size, k, k)] = b.given[k] = k == 1 ? (real)1e30 : 1;
        block[1] = block[size] = -1.5F, b.given[0] = -0.5F;
        blocked matrix = {0};
        append_block(&matrix, size, block);
        const shoal_block_jacobi_options options = uniform(size);
        const preconditioner made = set_up(&matrix, (storage){0}, &options);
        const scalar *x = applied(made.m, N, &b);
        for (int k = 0; k < size; k++)
            EXPECT_RATIO(fabs(x[k] - 1) / ROUNDOFF, LAPACK_THRESHOLD, 0);
        destroy_operator(made.m);
    }
}

static shoal_status refresh(const preconditioner *made, const blocked *matrix,
                            shoal_block_jacobi_report *report) {
    *report = spoilt_report();
    const operand values = upload_values(&made->stored, &matrix->a);
    const shoal_status status = SHOAL(block_jacobi_refresh)(test_queue, made->m, values.base, report);
    expect_unchanged(&values);
    /* The preconditioner must be done with the array. */
    EXPECT_SUCCESS(shoal_copy(test_queue, values.base, case_memory((size_t)values.rows, sizeof(scalar)),
                              (size_t)values.rows * sizeof(scalar)));
    return status;
}

static void check_refresh(const preconditioner *made, const blocked *matrix) {
    shoal_block_jacobi_report report;
    EXPECT_SUCCESS(refresh(made, matrix, &report));
    expect_blocks(matrix, made->m);
    expect_report(matrix, &report);
    check_apply(matrix, made->m, N, 1, STRIDED_PADDED);
}

/* Renews every block, and spoils the last. */
static void check_failed_refresh(const preconditioner *made, blocked *matrix, flaw kind) {
    operand x = matrices(STRIDED_TIGHT, matrix->a.n, 1, 1);
    fill_random(&x);
    const scalar *before = applied(made->m, N, &x);
    blocked old = *matrix;
    const size_t bytes = (size_t)old.count * sizeof *old.blocks;
    old.blocks = memcpy(case_memory(bytes, 1), matrix->blocks, bytes);
    renew_blocks(matrix);
    spoil_block(matrix, matrix->count - 1, kind);
    shoal_block_jacobi_report report;
    expect_singular(refresh(made, matrix, &report), matrix, &report);
    expect_blocks(&old, made->m);
    expect_same_bits((size_t)matrix->a.n, applied(made->m, N, &x), before);
}

static const int odd_sizes[] = {3, 1, 5, 3, 7, 2, 33, 3, 9, 5, 1, 3};

TEST(refresh_takes_new_values_or_changes_nothing) {
    for (int stored_size = CSR; stored_size <= 5; stored_size += 5) {
        begin_case("refresh, stored in blocks of %d", stored_size);
        blocked matrix = sound_blocks(COUNT_OF(odd_sizes), odd_sizes);
        const shoal_block_jacobi_options options = given_blocks(&matrix);
        preconditioner made = set_up(&matrix, some_storage(stored_size, 2 + stored_size), &options);
        memset((int *)options.sizes, 0, sizeof odd_sizes); /* which it must have copied */
        renew_blocks(&matrix);
        check_refresh(&made, &matrix);
        expect_unchanged(&made.stored.values);
        check_failed_refresh(&made, &matrix, stored_size == CSR ? ZERO_COLUMN : NAN_ENTRY);
        renew_blocks(&matrix);
        overwrite_values(&made.stored, &matrix.a);
        EXPECT_SUCCESS(SHOAL(block_jacobi_refresh)(test_queue, made.m, made.stored.values.base, NULL));
        check_apply(&matrix, made.m, SHOAL_CONJ_TRANS, 1, STRIDED_TIGHT);
        destroy_operator(made.m);
    }
}

TEST(the_matrix_keeps_its_own_values) {
    begin_case("own values");
    const sparse a = sparse_by_rows(2, (const scalar[]){2, 1, 1, 1});
    const stored_matrix stored = store(&a, (storage){0});
    shoal_operator op = operator_of(&stored), m = NULL;
    EXPECT_SUCCESS(shoal_block_jacobi_create(test_queue, op, NULL, &m, NULL));
    EXPECT_SUCCESS(
        SHOAL(block_jacobi_refresh)(test_queue, m, case_upload(sound_block(2), 4 * sizeof(scalar)), NULL));
    operand x = matrices(STRIDED_TIGHT, 2, 1, 1);
    fill_random(&x);
    expect_product(&a, 1, x.given, applied(op, N, &x));
    destroy_operator(op), destroy_operator(m);
}

TEST(blocks_turn_bad_and_recover_on_refresh) {
    begin_case("refresh with the fallback");
    blocked matrix = uniform_blocks(22, 4);
    spoil_block(&matrix, 1, ZERO_ROW);
    shoal_block_jacobi_options options = uniform(4);
    options.on_singular = SHOAL_SINGULAR_USES_DIAGONAL;
    const preconditioner made = set_up(&matrix, some_storage(CSR, 1), &options);
    renew_blocks(&matrix);
    spoil_block(&matrix, 3, CANCELLING), spoil_block(&matrix, 5, INFINITE_DIAGONAL);
    check_refresh(&made, &matrix);
    renew_blocks(&matrix);
    check_refresh(&made, &matrix);
    destroy_operator(made.m);
}

static shoal_block_jacobi_options adaptive(const blocked *matrix, double tolerance) {
    shoal_block_jacobi_options options = given_blocks(matrix);
    options.storage_tolerance = tolerance;
    return options;
}

TEST(formats_of_odd_sizes_lie_side_by_side_and_change_on_refresh) {
    for (int turn = 0; turn < (runs_all_cases() ? 4 : 1); turn++) {
        begin_case("formats, turn %d", turn);
        const int size = turn == 1 ? 3 : turn == 2 ? 15 : 67;
        blocked matrix = turn == 0 ? sound_blocks(COUNT_OF(odd_sizes), odd_sizes)
                                   : uniform_blocks(1000 / size * size, size);
        mix_formats(&matrix, 0);
        shoal_block_jacobi_options options = turn == 0 ? given_blocks(&matrix) : uniform(size);
        options.storage_tolerance = USUAL_TOLERANCE;
        const preconditioner made = set_up(&matrix, some_storage(CSR, turn), &options);
        check_every_transpose(&matrix, made.m);
        /* The inverses shrink as far as they can, grow as far, and then mix in another way. */
        for (int i = 0; i < matrix.count; i++)
            set_format(&matrix, i, 16);
        check_refresh(&made, &matrix);
        for (int i = 0; i < matrix.count; i++)
            set_format(&matrix, i, FULL_BITS);
        check_refresh(&made, &matrix);
        mix_formats(&matrix, 1);
        check_refresh(&made, &matrix);
        check_failed_refresh(&made, &matrix, ZERO_ROW);
        destroy_operator(made.m);
    }
}

static scalar *diagonal_of_two(real first, real second) {
    return by_rows(2, (const scalar[]){first, 0, 0, second});
}

/* The identity, with ones all along its first row or column. */
static scalar *arrow(int size, bool is_row) {
    scalar *block = case_memory(packed_count(size, size), sizeof *block);
    for (int i = 0; i < size; i++)
        block[packed_index(size, i, i)] = block[packed_index(size, is_row ? 0 : i, is_row ? i : 0)] = 1;
    return block;
}

TEST(the_condition_number_picks_the_format) {
    begin_case("conditions");
    blocked matrix = {0};
    append_block(&matrix, 2, diagonal_of_two(1, 16))->bits = 16;
    append_block(&matrix, 2, diagonal_of_two(1, 17))->bits = 32;
    append_block(&matrix, 2, diagonal_of_two(1, 1 << 20))->bits = 32;
    append_block(&matrix, 2, diagonal_of_two(1, 17 << 16));
    /* The infinity-norm condition numbers are 81 and 4, and those in the 1-norm the reverse. */
    append_block(&matrix, 9, arrow(9, true))->bits = 32;
    append_block(&matrix, 9, arrow(9, false))->bits = 16;
    check(&matrix, (storage){0}, adaptive(&matrix, 0x1p-4));
}

TEST(a_block_that_is_singular_in_single_precision_stays_in_double) {
    if (FULL_BITS < 64)
        skip();
    begin_case("singular in single precision");
    blocked matrix = {0};
    append_block(&matrix, 2, by_rows(2, (const scalar[]){1, 1, 1, (real)(1 + 0x1p-30)}));
    const shoal_block_jacobi_options options = adaptive(&matrix, USUAL_TOLERANCE);
    const preconditioner made = set_up(&matrix, (storage){0}, &options);
    operand x = matrices(STRIDED_TIGHT, 2, 1, 1);
    fill_with(&x, 1);
    const scalar *y = applied(made.m, N, &x);
    EXPECT(y[0] == 1 && y[1] == 0, "y is (%g, %g)", (double)y[0], (double)y[1]);
    destroy_operator(made.m);
}

TEST(an_inverse_keeps_the_range_that_it_needs) {
    begin_case("ranges");
    /* The inverses fit bfloat16 but not IEEE half; overflow float; vanish in it; or are subnormal in it. */
    const struct {
        double inverse;
        int bits;
    } cases[] = {{0x1.3p90, 16}, {0x1.3p-90, 16}, {0x1.3p200, 64}, {0x1.3p-200, 64}, {0x1.3p-147, 64}};
    blocked matrix = {0};
    for (int i = 0; i < COUNT_OF(cases) && cases[i].bits <= FULL_BITS; i++) {
        scalar *block = sound_block(3);
        for (int k = 0; k < 9; k++)
            block[k] /= (real)cases[i].inverse;
        append_block(&matrix, 3, block)->bits = cases[i].bits;
    }
    check(&matrix, (storage){0}, adaptive(&matrix, USUAL_TOLERANCE));
    if (FULL_BITS < 64)
        return;
    /* bfloat16 would round the largest float to infinity. */
    const sparse edge = sparse_by_rows(1, (const scalar[]){(real)(1.0 / FLT_MAX)});
    const stored_matrix stored = store(&edge, (storage){0});
    shoal_operator a = operator_of(&stored), m = NULL;
    EXPECT_SUCCESS(shoal_block_jacobi_create(
        test_queue, a, &(const shoal_block_jacobi_options){.storage_tolerance = USUAL_TOLERANCE}, &m, NULL));
    operand x = matrices(STRIDED_TIGHT, 1, 1, 1);
    fill_with(&x, 1);
    const scalar y = *applied(m, N, &x);
    EXPECT(fabs(y / FLT_MAX - 1) <= 0x1p-24, "the inverse is %g", (double)y);
    destroy_operator(m), destroy_operator(a);
}

/* Set-up works in rounds. A failure in the last must not leave the earlier ones' inverses in use. */
TEST(megabytes_of_inverses) {
    begin_case("rounds");
    const int size = 40, count = 2200000 / (size * size * (int)sizeof(scalar));
    blocked matrix = uniform_blocks(count * size - 7, size);
    shoal_block_jacobi_options options = uniform(size);
    preconditioner made = set_up(&matrix, (storage){0}, &options);
    check_apply(&matrix, made.m, N, 1, STRIDED_TIGHT);
    check_failed_refresh(&made, &matrix, ZERO_COLUMN);
    destroy_operator(made.m);
    if (!runs_all_cases())
        return;
    mix_formats(&matrix, 0);
    options.storage_tolerance = USUAL_TOLERANCE;
    made = set_up(&matrix, (storage){0}, &options);
    check_apply(&matrix, made.m, N, 1, STRIDED_TIGHT);
    mix_formats(&matrix, 1);
    check_refresh(&made, &matrix);
    destroy_operator(made.m);
}

/* Each entry comes in three inexact parts, so the order in which duplicates add would show. */
TEST(repeated_calls_give_the_same_bits) {
    begin_case("same bits");
    blocked matrix = sound_blocks(COUNT_OF(odd_sizes), odd_sizes);
    for (int k = 0, count = matrix.a.count; k < 2 * count; k++) {
        const entry e = matrix.a.entries[k / 2];
        add_entry(&matrix.a, e.row, e.column, e.value * random_scalar() / 8);
    }
    const stored_matrix stored = store(&matrix.a, some_storage(CSR, 1));
    const shoal_block_jacobi_options options = given_blocks(&matrix);
    shoal_operator a = operator_of(&stored), first = NULL, second = NULL;
    EXPECT_SUCCESS(shoal_block_jacobi_create(test_queue, a, &options, &first, NULL));
    EXPECT_SUCCESS(shoal_block_jacobi_create(test_queue, a, &options, &second, NULL));
    operand x = matrices(STRIDED_PADDED, matrix.a.n, 1, 1);
    fill_random(&x);
    for (int i = 0; i < COUNT_OF(transposes); i++) {
        expect_same_bits((size_t)matrix.a.n, applied(second, transposes[i], &x),
                         applied(first, transposes[i], &x));
        if (i == 0)
            EXPECT_SUCCESS(SHOAL(block_jacobi_refresh)(test_queue, second, stored.values.base, NULL));
    }
    destroy_operator(first), destroy_operator(second), destroy_operator(a);
}

static void expect_not_made(shoal_queue queue, shoal_operator a, shoal_block_jacobi_options options,
                            const char *text) {
    shoal_operator m = (shoal_operator)&m;
    EXPECT_REFUSED(shoal_block_jacobi_create(queue, a, &options, &m, NULL), text);
    EXPECT(!m, "the preconditioner is not NULL");
}

static shoal_block_jacobi_options given(int count, const int *sizes) {
    return (shoal_block_jacobi_options){.blocking = SHOAL_BLOCKS_GIVEN, .sizes = sizes, .count = count};
}

TEST(bad_arguments) {
    typedef shoal_block_jacobi_options options;
    begin_case("arguments");
    const blocked matrix = uniform_blocks(130, 2);
    const options pairs = uniform(2), defaults = {0};
    const preconditioner made = set_up(&matrix, (storage){0}, &pairs);
    const stored_matrix one_block = store(&(const sparse){.n = 520}, (storage){.block_size = 520});
    shoal_operator a = operator_of(&made.stored), bsr = operator_of(&one_block), m = made.m;
    forwarding to = {.inner = a, .n = 130};
    shoal_operator callback = callback_to(&to);
    shoal_queue q = test_queue;

    expect_not_made(NULL, a, defaults, "queue");
    expect_not_made(q, NULL, defaults, "a must not be NULL");
    expect_not_made(q, callback, defaults, "CSR or BSR");
    expect_not_made(q, m, defaults, "CSR or BSR");
    expect_not_made(q, a, (options){.blocking = (shoal_blocking)3}, "blocking is 3");
    expect_not_made(q, a, (options){.size = -1}, "size is -1");
    expect_not_made(q, a, (options){.size = 513}, "size is 513");
    expect_not_made(q, a, uniform(513), "size is 513");
    expect_not_made(q, bsr, uniform(0), "520");
    expect_not_made(q, a, (options){.sizes = odd_sizes, .count = 2}, "SHOAL_BLOCKS_GIVEN");
    expect_not_made(q, a, given(2, NULL), "sizes");
    expect_not_made(q, a, given(-1, odd_sizes), "count is -1");
    expect_not_made(q, a, given(3, (const int[]){65, 0, 65}), "sizes[1] is 0");
    expect_not_made(q, a, given(2, (const int[]){1, 513}), "sizes[1] is 513");
    expect_not_made(q, a, given(2, (const int[]){64, 65}), "129");
    expect_not_made(q, a, given(2, (const int[]){66, 65}), "131");
    expect_not_made(q, a, (options){.on_singular = (shoal_on_singular)2}, "on_singular is 2");
    expect_not_made(q, a, (options){.storage_tolerance = -0.5}, "storage_tolerance");
    expect_not_made(q, a, (options){.storage_tolerance = 1}, "storage_tolerance");
    expect_not_made(q, a, (options){.storage_tolerance = NAN}, "storage_tolerance");
    expect_not_made(q, a, (options){.reserved[3] = 1}, "reserved");
    EXPECT_REFUSED(shoal_block_jacobi_create(q, a, NULL, NULL, NULL), "m must not be NULL");

    const void *values = made.stored.values.base;
    EXPECT_REFUSED(SHOAL(block_jacobi_refresh)(NULL, m, values, NULL), "queue");
    EXPECT_REFUSED(SHOAL(block_jacobi_refresh)(q, NULL, values, NULL), "m must not be NULL");
    EXPECT_REFUSED(SHOAL(block_jacobi_refresh)(q, a, values, NULL), "block-Jacobi");
    EXPECT_REFUSED(SHOAL(block_jacobi_refresh)(q, m, NULL, NULL), "values");
    EXPECT_REFUSED(IS_COMPLEX ? shoal_dblock_jacobi_refresh(q, m, values, NULL)
                              : shoal_cblock_jacobi_refresh(q, m, values, NULL),
                   "precision");

    shoal_block blocks[2] = {{.size = -1}};
    EXPECT_REFUSED(shoal_block_jacobi_get_blocks(NULL, m, 0, 1, blocks), "queue");
    EXPECT_REFUSED(shoal_block_jacobi_get_blocks(q, a, 0, 1, blocks), "block-Jacobi");
    EXPECT_REFUSED(shoal_block_jacobi_get_blocks(q, m, -1, 1, blocks), "first is -1");
    EXPECT_REFUSED(shoal_block_jacobi_get_blocks(q, m, 0, -1, blocks), "count is -1");
    EXPECT_REFUSED(shoal_block_jacobi_get_blocks(q, m, 64, 2, blocks), "count is 2");
    EXPECT_REFUSED(shoal_block_jacobi_get_blocks(q, m, INT32_MAX, 2, blocks), "first is");
    EXPECT_REFUSED(shoal_block_jacobi_get_blocks(q, m, 0, 1, NULL), "blocks");
    EXPECT(blocks[0].size == -1, "a refused call described a block");
    EXPECT_SUCCESS(shoal_block_jacobi_get_blocks(q, m, 65, 0, NULL));

    scalar *x = case_upload(random_vector(130), 130 * sizeof *x);
    EXPECT_REFUSED(SHOAL(operator_apply)(q, m, N, 1, x, 130, x, 130), "overlap");
    check_apply(&matrix, m, N, 1, STRIDED_TIGHT);
    destroy_operator(callback), destroy_operator(bsr), destroy_operator(a), destroy_operator(m);
}
