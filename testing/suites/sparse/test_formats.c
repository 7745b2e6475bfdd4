/* Triplets, dense matrices, and conversions to every format and storage. */
#include "support/jacobi_checks.h"
#include "support/product_checks.h"
#include "support/solver_checks.h"

#include <tgmath.h>

enum { FORMAT_COUNT = SHOAL_FORMAT_DENSE + 1 };

static shoal_operator csr_of(const sparse *a) {
    const stored_matrix stored = store(a, (storage){0});
    return operator_of(&stored);
}

static void expect_ints(const int *in_queue, int count, const int *expected) {
    const int *found = case_download(in_queue, (size_t)count * sizeof *found);
    for (int i = 0; i < count; i++)
        EXPECT(found[i] == expected[i], "index %d is %d instead of %d", i, found[i], expected[i]);
}

/* The three duplicates come to 1 only in the order given. */
TEST(triplets_by_hand) {
    begin_case("triplets");
    const scalar huge = 4 / REAL_LIMIT(EPSILON);
    sparse a = {.n = 3, .extra_columns = 1};
    const entry given[] = {{2, 3, huge}, {0, 1, 5}, {2, 0, 7}, {2, 3, -huge}, {0, 0, 0}, {2, 3, 1}};
    for (int k = 0; k < COUNT_OF(given); k++)
        add_entry(&a, given[k].row, given[k].column, given[k].value);
    scalar *values = NULL;
    shoal_operator op = triplets_of(&a, 1, &values),
                   coo = converted(op, (shoal_convert_options){.format = SHOAL_FORMAT_COO});
    const shoal_matrix_description is = description_of(coo);
    EXPECT(is.rows == 3 && is.columns == 4 && is.entries == 4 && is.stored == 4 && is.layout == 0 &&
               description_of(op).format == SHOAL_FORMAT_CSR,
           "the description is wrong");
    expect_ints(is.row_start, 4, (const int[]){0, 2, 2, 4});
    expect_ints(is.row, 4, (const int[]){0, 0, 2, 2});
    expect_ints(is.column, 4, (const int[]){0, 1, 0, 3});
    expect_same_bits(4, case_download(is.values, 4 * sizeof *values), (const scalar[]){0, 5, 7, 1});
    destroy_operator(op), destroy_operator(coo);
}

TEST(triplets_in_any_order_with_a_crowded_row) {
    begin_case("shuffled triplets");
    sparse a = {.n = 90, .extra_columns = 400};
    for (int k = 0; k < 3000; k++)
        add_entry(&a, k % 2 ? 17 : random_below(&test_random, a.n),
                  random_below(&test_random, columns_in(&a)), random_scalar());
    scalar *values = NULL;
    shoal_operator op = triplets_of(&a, 0, &values);
    check_product(&a, op, (product_case){.vectors = 1});
    const shoal_matrix_description is = description_of(op);
    const int *start = case_download(is.row_start, (size_t)(a.n + 1) * sizeof(int)),
              *column = case_download(is.column, (size_t)is.entries * sizeof(int));
    for (int row = 0; row < a.n; row++)
        for (int k = start[row] + 1; k < start[row + 1]; k++)
            EXPECT(column[k - 1] < column[k], "row %d is out of order", row);
    destroy_operator(op);
}

/* Dense blocks of 6, single entries, empty rows and one crowded row. */
static sparse mixed_pattern(int rows, int columns) {
    sparse a = random_rows(rows - 12, columns, 3);
    a.n = rows, a.extra_columns = columns - rows;
    for (int row = 0; row < rows - 12; row += 6)
        add_block(&a, row, 6 * random_below(&test_random, columns / 6), 6, random_vector(36));
    for (int column = 0; column < columns; column += 2)
        add_entry(&a, 7, column, random_scalar());
    return a;
}

static shoal_operator source_of(const sparse *a, int kind) {
    scalar *values = NULL;
    if (kind >= 2)
        return kind == 2 ? triplets_of(a, 0, &values) : dense_of(a, a->n + 3, &values);
    const stored_matrix stored = store(a, some_storage(kind ? 3 : CSR, random_below(&test_random, 120)));
    return operator_of(&stored);
}

TEST(every_format_from_every_source) {
    for (int i = 0; i < 4 * FORMAT_COUNT; i++) {
        const shoal_format format = (shoal_format)(i / 4);
        if (!takes_costly_case(i + i / 4))
            continue;
        begin_case("format %d from source %d", format, i % 4);
        const sparse a = mixed_pattern(i % 3 ? 72 : 54, i % 3 == 1 ? 48 : 72);
        shoal_operator source = source_of(&a, i % 4),
                       op = converted(source, (shoal_convert_options){.format = format});
        if (i % 4 == 3)
            check_product(&a, source, (product_case){SHOAL_CONJ_TRANS, 1 + i / 4 % 2, .is_scaled = true});
        destroy_operator(source);
        EXPECT(!format || description_of(op).format == format, "the format is %d", description_of(op).format);
        check_product(&a, op, (product_case){.vectors = 1});
        check_product(&a, op, (product_case){.vectors = 1, .is_scaled = true});
        check_product(&a, op, (product_case){.vectors = i % 2 ? 11 : 19, .is_scaled = i % 3});
        check_product(&a, op, (product_case){i % 2 ? SHOAL_TRANS : SHOAL_CONJ_TRANS, 2, .is_scaled = true});
        destroy_operator(op);
    }
}

TEST(matrices_without_entries) {
    const int shapes[][2] = {{0, 0}, {0, 3}, {3, 0}, {40, 40}};
    for (int i = 0; i < 4 * FORMAT_COUNT; i++) {
        begin_case("format %d, %d x %d", i / 4, shapes[i % 4][0], shapes[i % 4][1]);
        const sparse a = random_rows(shapes[i % 4][0], shapes[i % 4][1], 0);
        const shoal_format format = (shoal_format)(i / 4);
        shoal_operator source = source_of(&a, (i + i / 4) % 3 ? 2 + i / 4 % 2 : 0);
        shoal_operator op = converted(
            source, (shoal_convert_options){format, .storage = format == SHOAL_FORMAT_BSR && IS_COMPLEX
                                                                   ? SHOAL_STORE_HALF
                                                                   : SHOAL_STORE_FULL});
        check_product(&a, op, (product_case){.vectors = 1 + i / 4 % 2, .is_scaled = true});
        check_product(&a, op, (product_case){SHOAL_TRANS, .vectors = 1});
        destroy_operator(op), destroy_operator(source);
    }
}

TEST(transposed_copies_and_their_copies) {
    for (int format = SHOAL_FORMAT_CSR; format < FORMAT_COUNT; format++) {
        begin_case("transposed copy in format %d", format);
        const sparse a = mixed_pattern(30, 42), adjoint = transposed(&a, SHOAL_CONJ_TRANS),
                     conjugate = transposed(&adjoint, SHOAL_TRANS);
        shoal_operator source = csr_of(&a),
                       op = converted(
                           source, (shoal_convert_options){(shoal_format)format, .trans = SHOAL_CONJ_TRANS});
        shoal_operator again =
            converted(op, (shoal_convert_options){SHOAL_FORMAT_SELLP, .trans = SHOAL_TRANS});
        check_product(&adjoint, op, (product_case){.vectors = 1});
        check_product(&adjoint, op,
                      (product_case){format % 2 ? SHOAL_TRANS : SHOAL_CONJ_TRANS, .vectors = 1});
        check_product(&conjugate, again, (product_case){.vectors = 1});
        check_product(&conjugate, again, (product_case){SHOAL_TRANS, .vectors = 1});
        destroy_operator(source), destroy_operator(op), destroy_operator(again);
    }
}

TEST(a_copy_of_a_dense_array_keeps_its_values) {
    begin_case("dense array that changes");
    const sparse a = mixed_pattern(30, 42);
    scalar *values = NULL;
    shoal_operator source = dense_of(&a, 30, &values),
                   op = converted(source, (shoal_convert_options){.format = SHOAL_FORMAT_ELL});
    EXPECT_SUCCESS(shoal_copy(test_queue, values, random_vector(30 * 42), sizeof(scalar) * 30 * 42));
    check_product(&a, op, (product_case){SHOAL_TRANS, .vectors = 1});
    destroy_operator(op), destroy_operator(source);
}

TEST(a_refresh_reaches_back_to_the_triplets) {
    for (int format = SHOAL_FORMAT_CSR; format < FORMAT_COUNT; format++) {
        begin_case("refresh of format %d", format);
        sparse a = mixed_pattern(36, 36);
        const shoal_storage kept_as = format == SHOAL_FORMAT_BSR ? SHOAL_STORE_HALF : SHOAL_STORE_FULL;
        scalar *values = NULL, *fresh = case_memory((size_t)a.count, sizeof *fresh);
        shoal_operator source = triplets_of(&a, 0, &values),
                       op = converted(source,
                                      (shoal_convert_options){(shoal_format)format, .storage = kept_as});
        check_product(&a, op, (product_case){SHOAL_TRANS, .vectors = 1});
        for (int k = 0; k < a.count; k++)
            fresh[k] = 0x1p40F * random_scalar();
        EXPECT_SUCCESS(shoal_copy(test_queue, values, fresh, (size_t)a.count * sizeof *fresh));
        check_product(&a, op, (product_case){.vectors = 1, .roundoff = roundoff_of(kept_as)});
        for (int k = 0; k < a.count; k++)
            a.entries[k].value = fresh[k];
        EXPECT_SUCCESS(shoal_matrix_refresh(test_queue, op));
        check_product(&a, op, (product_case){.vectors = 1, .roundoff = roundoff_of(kept_as)});
        check_product(&a, op, (product_case){SHOAL_TRANS, .vectors = 1});
        destroy_operator(source), destroy_operator(op);
    }
}

TEST(short_storage_at_every_block_size) {
    const int sides[] = {1, 3, 8, 11, 16, 17, 31, 35}, vectors[] = {2, 16, 17, 40};
    for (int i = 0; i < 3 * COUNT_OF(sides); i++) {
        const int side = sides[i / 3], count = vectors[i / 2 % COUNT_OF(vectors)];
        const shoal_storage kept_as = (shoal_storage)(SHOAL_STORE_FLOAT + i % 3);
        if (!runs_all_cases() && (i + PRECISION_INDEX) % 2)
            continue;
        begin_case("blocks of %d in storage %d, %d vectors", side, kept_as, count);
        sparse a = {.n = 3 * side, .extra_columns = side};
        for (int k = 0; k < 4; k++)
            add_block(&a, k < 3 ? 0 : 2 * side, k * side, side, random_vector(side * side));
        shoal_operator source = csr_of(&a),
                       op = converted(source,
                                      (shoal_convert_options){SHOAL_FORMAT_BSR, kept_as, .block_size = side});
        EXPECT(description_of(op).storage ==
                   (IS_SINGLE && kept_as == SHOAL_STORE_FLOAT ? SHOAL_STORE_FULL : kept_as),
               "the storage is not the one asked for");
        check_product(&a, op,
                      (product_case){.vectors = 1, .is_scaled = i % 2, .roundoff = roundoff_of(kept_as)});
        check_product(
            &a, op,
            (product_case){.vectors = count, .is_scaled = i % 4 < 2, .roundoff = roundoff_of(kept_as)});
        destroy_operator(source), destroy_operator(op);
    }
}

/* Ties go to the even neighbour, and X keeps far more bits than the values. */
TEST(short_storage_rounds_to_nearest) {
    for (shoal_storage kept_as = SHOAL_STORE_HALF; kept_as <= SHOAL_STORE_BFLOAT16; kept_as++) {
        begin_case("rounding in storage %d", kept_as);
        const real ulp = kept_as == SHOAL_STORE_HALF ? 0x1p-10F : 0x1p-7F;
        const scalar given[] = {1 + ulp / 2, 1 + 3 * ulp / 2, -1 - 3 * ulp / 4, 0x1p-35F},
                     kept[] = {1, 1 + 2 * ulp, -1 - ulp, 0x1p-35F};
        sparse a = {.n = 1, .extra_columns = 3};
        scalar *x = case_memory(16, sizeof *x);
        for (int k = 0; k < 4; k++)
            add_entry(&a, 0, k, given[k]), x[packed_index(4, k, k)] = 1 + 0x1p-12F;
        shoal_operator source = csr_of(&a),
                       op = converted(source, (shoal_convert_options){SHOAL_FORMAT_BSR, .storage = kept_as});
        const scalar *y =
            check_product(&a, op, (product_case){.vectors = 4, .roundoff = roundoff_of(kept_as), .x = x});
        for (int k = 0; k < 4; k++)
            EXPECT(y[k] == kept[k] * (1 + 0x1p-12F), "value %d gives %a", k, (double)y[k]);
        destroy_operator(source), destroy_operator(op);
    }
}

TEST(short_storage_has_the_range_of_the_precision) {
    const real big = IS_SINGLE ? (real)1e17 : (real)1e140;
    for (shoal_storage kept_as = SHOAL_STORE_FLOAT; kept_as <= SHOAL_STORE_BFLOAT16; kept_as++) {
        begin_case("range of storage %d", kept_as);
        sparse a = {.n = 12};
        add_block(&a, 0, 0, 8, random_vector(64));
        for (int k = 0; k < a.count; k++)
            a.entries[k].value *= a.entries[k].row % 2 ? big : 1 / big;
        add_entry(&a, 8, 8, REAL_LIMIT(MAX)), add_entry(&a, 9, 9, INFINITY), add_entry(&a, 10, 10, NAN);
        scalar *x = random_vector(3 * a.n);
        for (int i = 0; i < 8; i++)
            x[i] *= big, x[a.n + i] /= big;
        for (int i = 8; i < 3 * a.n; i += a.n)
            x[i] = 0.25F;
        shoal_operator source = csr_of(&a),
                       op = converted(source,
                                      (shoal_convert_options){SHOAL_FORMAT_BSR, kept_as, .block_size = 4});
        check_product(&a, op, (product_case){.vectors = 1, .roundoff = roundoff_of(kept_as), .x = x});
        check_product(&a, op, (product_case){.vectors = 3, .roundoff = roundoff_of(kept_as), .x = x});
        destroy_operator(source), destroy_operator(op);
    }
}

TEST(padding_spreads_no_nan) {
    const shoal_format formats[] = {SHOAL_FORMAT_ELL, SHOAL_FORMAT_SELLP, SHOAL_FORMAT_HYBRID,
                                    SHOAL_FORMAT_DIA, SHOAL_FORMAT_SPLIT};
    for (int i = 0; i < COUNT_OF(formats); i++) {
        begin_case("NaN in format %d", formats[i]);
        const sparse a = mixed_pattern(48, 48);
        scalar *x = random_vector(2 * a.n);
        x[0] = x[a.entries[a.count - 30].column] = x[2 * a.n - 1] = NAN;
        shoal_operator source = csr_of(&a),
                       op = converted(source, (shoal_convert_options){.format = formats[i]});
        for (int vectors = 1; vectors <= 2; vectors++)
            check_product(&a, op, (product_case){.vectors = vectors, .x = x});
        destroy_operator(source), destroy_operator(op);
    }
}

TEST(split_finds_hidden_blocks) {
    enum { SIDE = 32, STRAYS = 4 };
    const int n = SIDE * (runs_all_cases() ? 100 : 5);
    begin_case("hidden blocks");
    int *order = case_memory((size_t)n, sizeof *order);
    for (int i = 0; i < n; i++) {
        const int other = random_below(&test_random, i + 1);
        order[i] = order[other], order[other] = i;
    }
    sparse a = {.n = n};
    for (int i = 0; i < n; i++)
        for (int k = 0; k < SIDE + STRAYS; k++)
            add_entry(&a, order[i], order[k < SIDE ? i / SIDE * SIDE + k : random_below(&test_random, n)],
                      random_scalar());
    shoal_operator source = csr_of(&a);
    for (shoal_storage kept_as = SHOAL_STORE_FULL; kept_as <= SHOAL_STORE_BFLOAT16; kept_as++) {
        if (kept_as && !takes_costly_case((int)kept_as))
            continue;
        shoal_operator op =
            converted(source, (shoal_convert_options){SHOAL_FORMAT_SPLIT, kept_as, .density = 0.5});
        const shoal_matrix_description is = description_of(op);
        EXPECT(is.rest <= (int64_t)n * STRAYS && is.stored <= is.entries + is.entries / 50,
               "of %ld entries %ld are left over, and %ld values are stored", (long)is.entries, (long)is.rest,
               (long)is.stored);
        check_product(&a, op, (product_case){.vectors = 1, .roundoff = roundoff_of(kept_as)});
        check_product(&a, op,
                      (product_case){.vectors = 32, .is_scaled = true, .roundoff = roundoff_of(kept_as)});
        destroy_operator(op);
    }
    destroy_operator(source);
}

TEST(split_leaves_a_few_very_long_rows_to_csr) {
    enum { HUBS = 8, LENGTH = 1100 };
    for (int has_short_rows = 0; has_short_rows < 2; has_short_rows++) {
        begin_case("long rows, with short ones: %d", has_short_rows);
        const int n = has_short_rows ? LENGTH : HUBS;
        sparse a = {.n = n, .extra_columns = LENGTH - n};
        for (int i = 0; i < a.n; i++)
            for (int j = i < HUBS ? 0 : i; j < (i < HUBS ? LENGTH : i + 1); j++)
                add_entry(&a, i, j, random_scalar());
        shoal_operator source = csr_of(&a),
                       op = converted(source, (shoal_convert_options){.format = SHOAL_FORMAT_SPLIT});
        const shoal_matrix_description is = description_of(op);
        EXPECT(is.rest == (has_short_rows ? is.entries : 0), "%ld entries are left over", (long)is.rest);
        check_product(&a, op, (product_case){.vectors = 1});
        destroy_operator(op), destroy_operator(source);
    }
}

static shoal_matrix_description chosen_for(const sparse *a, shoal_storage kept_as) {
    shoal_operator source = csr_of(a), op = converted(source, (shoal_convert_options){.storage = kept_as});
    const shoal_matrix_description is = description_of(op);
    destroy_operator(source), destroy_operator(op);
    return is;
}

TEST(the_choice_follows_the_pattern) {
    begin_case("choice");
    sparse stencil = {.n = 600}, blocks = {.n = 600};
    for (int i = 0; i + 20 < stencil.n; i++)
        add_entry(&stencil, i, i, 2), add_entry(&stencil, i, i + 20, -1), add_entry(&stencil, i + 20, i, -1);
    for (int i = 0; i < blocks.n; i += 5)
        add_block(&blocks, i, 5 * random_below(&test_random, blocks.n / 5), 5, random_vector(25));
    const sparse scattered = random_rows(600, 600, 4);
    EXPECT(chosen_for(&stencil, SHOAL_STORE_FULL).format == SHOAL_FORMAT_DIA, "a stencil is not DIA");
    EXPECT(chosen_for(&blocks, SHOAL_STORE_FULL).block_size == 5, "blocks of 5 were not found");
    EXPECT(chosen_for(&blocks, SHOAL_STORE_HALF).format == SHOAL_FORMAT_BSR, "short blocks are not BSR");
    EXPECT(chosen_for(&scattered, SHOAL_STORE_FULL).format == SHOAL_FORMAT_CSR,
           "a scattered pattern is not CSR");
}

static void expect_not_converted(shoal_operator a, shoal_convert_options options, shoal_status status,
                                 const char *text) {
    shoal_operator made = a;
    EXPECT_FAILURE(shoal_matrix_convert(test_queue, a, &options, &made), status, text);
    EXPECT(!made, "the result is not NULL");
}

TEST(exploding_padding_is_refused) {
    begin_case("an arrow");
    sparse a = {.n = runs_all_cases() ? 1000000 : 8000};
    for (int i = 0; i < a.n; i++)
        add_entry(&a, 0, i, 1), add_entry(&a, i, i, 1);
    shoal_operator source = csr_of(&a),
                   hybrid = converted(source, (shoal_convert_options){SHOAL_FORMAT_HYBRID, .max_fill = 1});
    EXPECT(description_of(hybrid).rest == a.n - 1, "HYBRID has %ld entries left over",
           (long)description_of(hybrid).rest);
    expect_not_converted(source, (shoal_convert_options){.format = SHOAL_FORMAT_ELL},
                         SHOAL_ERROR_NOT_SUPPORTED, "padding of ELL");
    expect_not_converted(source, (shoal_convert_options){.format = SHOAL_FORMAT_DIA},
                         SHOAL_ERROR_NOT_SUPPORTED, "padding of DIA");
    expect_not_converted(source, (shoal_convert_options){.format = SHOAL_FORMAT_DENSE},
                         SHOAL_ERROR_NOT_SUPPORTED, "padding of DENSE");
    expect_not_converted(source, (shoal_convert_options){SHOAL_FORMAT_SELLP, .max_fill = 16},
                         SHOAL_ERROR_NOT_SUPPORTED, "padding of SELL-P");
    expect_not_converted(source, (shoal_convert_options){SHOAL_FORMAT_BSR, .block_size = 8000},
                         SHOAL_ERROR_NOT_SUPPORTED, "padding of BSR");
    destroy_operator(source), destroy_operator(hybrid);
}

static sparse definite_blocks(int n) {
    sparse a = {.n = n};
    for (int i = 0; i < n; i++) {
        add_entry(&a, i, i, make_scalar(9 + random_real(&test_random), 0));
        for (int j = i + 1; j < n && j < i / 4 * 4 + 8; j++) {
            const scalar value = random_scalar() / 9;
            add_entry(&a, i, j, value), add_entry(&a, j, i, (scalar)conj(value));
        }
    }
    return a;
}

/* Short storage is far coarser than the tolerance, which checked_solve holds against the given matrix. */
TEST(solvers_and_preconditioners_take_every_format) {
    const double tolerance = IS_SINGLE ? 1e-5 : 1e-11;
    for (int format = SHOAL_FORMAT_CSR; format < FORMAT_COUNT; format++) {
        if (!takes_costly_case(format))
            continue;
        begin_case("solve in format %d", format);
        const sparse a = definite_blocks(40), inverse = inverse_blocks(&a, 4);
        const bool may_be_short = format == SHOAL_FORMAT_BSR || format == SHOAL_FORMAT_SPLIT;
        scalar *values = NULL;
        shoal_operator source = format == SHOAL_FORMAT_DENSE ? dense_of(&a, 43, &values) : csr_of(&a),
                       m = NULL;
        shoal_operator op =
            converted(source, (shoal_convert_options){(shoal_format)format,
                                                      .storage = may_be_short ? SHOAL_STORE_BFLOAT16
                                                                              : SHOAL_STORE_FULL});
        const shoal_block_jacobi_options blocks = {
            .blocking = values ? SHOAL_BLOCKS_DETECTED : SHOAL_BLOCKS_UNIFORM, .size = 4};
        EXPECT_SUCCESS(shoal_block_jacobi_create(test_queue, values ? source : op, &blocks, &m, NULL));
        check_product(&inverse, m, (product_case){.vectors = 1});
        shoal_solver solver =
            solver_of(values ? SHOAL_SOLVER_JACOBI : SHOAL_SOLVER_CG, values ? source : op, m, 0);
        expect_reason(checked_solve(solver, &a, random_vector(a.n), NULL, tolerance, 100),
                      SHOAL_STOP_CONVERGED);
        if (!values)
            EXPECT_REFUSED(SHOAL(block_jacobi_refresh)(test_queue, m, description_of(source).values, NULL),
                           "values must be NULL");
        EXPECT_SUCCESS(SHOAL(block_jacobi_refresh)(test_queue, m, values, NULL));
        destroy_solver(solver), destroy_operator(m), destroy_operator(op), destroy_operator(source);
    }
}

TEST(a_transposed_copy_is_solved_in_full_precision) {
    for (int format = SHOAL_FORMAT_DIA; format <= SHOAL_FORMAT_SPLIT; format++) {
        begin_case("solve with a transposed copy in format %d", format);
        sparse a = definite_blocks(40);
        for (int row = 1; row < a.n; row += 3)
            add_entry(&a, row, row - 1, random_scalar() / 8);
        const sparse adjoint = transposed(&a, SHOAL_CONJ_TRANS);
        shoal_operator source = csr_of(&a), m = NULL;
        shoal_operator op = converted(
            source, (shoal_convert_options){(shoal_format)format,
                                            format == SHOAL_FORMAT_DIA ? SHOAL_STORE_FULL : SHOAL_STORE_HALF,
                                            .trans = SHOAL_CONJ_TRANS});
        EXPECT_SUCCESS(shoal_block_jacobi_create(test_queue, op, NULL, &m, NULL));
        shoal_solver solver = solver_of(SHOAL_SOLVER_GMRES, op, m, 0);
        expect_reason(
            checked_solve(solver, &adjoint, random_vector(a.n), NULL, IS_SINGLE ? 1e-5 : 1e-11, 100),
            SHOAL_STOP_CONVERGED);
        destroy_solver(solver), destroy_operator(m), destroy_operator(op), destroy_operator(source);
    }
}

TEST(a_solve_that_short_storage_defeats_names_it) {
    begin_case("a matrix that is singular in bfloat16");
    sparse a = {.n = 2};
    add_entry(&a, 0, 0, 1), add_entry(&a, 0, 1, 1), add_entry(&a, 1, 0, 1), add_entry(&a, 1, 1, 1 + 0x1p-10F);
    shoal_operator source = csr_of(&a),
                   op = converted(source,
                                  (shoal_convert_options){SHOAL_FORMAT_BSR, .storage = SHOAL_STORE_BFLOAT16});
    shoal_solver solver = solver_of(SHOAL_SOLVER_GMRES, op, NULL, 0);
    const scalar b[] = {0, 1}, guess[] = {0, 0};
    EXPECT_FAILURE(SHOAL(solve)(test_queue, solver, case_upload(b, sizeof b),
                                case_upload(guess, sizeof guess), 1e-3, 20, NULL),
                   SHOAL_ERROR_NOT_CONVERGED, "short storage may be too coarse");
    destroy_solver(solver), destroy_operator(op), destroy_operator(source);
}

TEST(bad_arguments) {
    begin_case("bad arguments");
    const shoal_status BAD = SHOAL_ERROR_INVALID_ARGUMENT;
    const sparse a = random_rows(6, 4, 3);
    scalar *values = NULL;
    shoal_operator op = dense_of(&a, 6, &values), made = op,
                   copy = converted(op, (shoal_convert_options){.format = SHOAL_FORMAT_CSR});
    forwarding nowhere = {.n = 4};
    shoal_operator callback = callback_to(&nowhere);
    expect_not_converted(callback, (shoal_convert_options){.block_size = 0}, BAD, "a must be a matrix");
    expect_not_converted(op, (shoal_convert_options){.format = (shoal_format)FORMAT_COUNT}, BAD,
                         "options->format is 10");
    expect_not_converted(op, (shoal_convert_options){SHOAL_FORMAT_ELL, .storage = SHOAL_STORE_HALF}, BAD,
                         "only BSR and SPLIT");
    expect_not_converted(op, (shoal_convert_options){SHOAL_FORMAT_BSR, .block_size = 3}, BAD,
                         "does not divide");
    expect_not_converted(op, (shoal_convert_options){.block_size = 2}, BAD, "not SHOAL_FORMAT_BSR");
    expect_not_converted(op, (shoal_convert_options){.trans = (shoal_trans)1}, BAD, "options->trans");
    expect_not_converted(op, (shoal_convert_options){.density = NAN}, BAD, "options->density");
    expect_not_converted(op, (shoal_convert_options){.max_fill = 0.5}, BAD, "options->max_fill");
    expect_not_converted(op, (shoal_convert_options){.reserved[3] = 1}, BAD, "reserved");
    EXPECT_FAILURE(shoal_matrix_refresh(test_queue, copy), SHOAL_ERROR_NOT_SUPPORTED, "convert that again");
    EXPECT_REFUSED(shoal_matrix_refresh(test_queue, callback), "a must be a matrix");
    EXPECT_REFUSED(shoal_matrix_describe(op, NULL), "description");
    EXPECT_REFUSED(SHOAL(dense_create)(test_queue, 6, 4, values, 5, &made), "ld is 5");
    const int *indices = case_upload((const int[]){1, 2, 0, 7, -1}, 5 * sizeof(int));
    EXPECT_REFUSED(SHOAL(coo_create)(test_queue, 8, 7, 5, indices, indices, values, 0, &made),
                   "column[3] is 7, but must be from 0 to 6");
    EXPECT_REFUSED(SHOAL(coo_create)(test_queue, 8, 8, 5, indices, indices, values, 1, &made),
                   "row[2] is 0, but must be from 1 to 8");
    EXPECT_REFUSED(SHOAL(coo_create)(test_queue, 8, 8, INT64_C(1) << 31, indices, indices, values, 0, &made),
                   "count");
    EXPECT_REFUSED(SHOAL(coo_create)(test_queue, 8, 8, 1, NULL, indices, values, 0, &made),
                   "row must not be NULL");
    EXPECT(!made, "the result is not NULL");
    destroy_operator(op), destroy_operator(copy), destroy_operator(callback);
}
