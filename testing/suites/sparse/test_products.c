/* Y = alpha op(A) X + beta Y with the caller's CSR and BSR arrays: any shape, any rows, any number of
 * vectors. */
#include "support/jacobi_checks.h"
#include "support/product_checks.h"
#include "support/solver_checks.h"

static const shoal_trans transposes[] = {SHOAL_NO_TRANS, SHOAL_TRANS, SHOAL_CONJ_TRANS};

static shoal_operator stored_as(const sparse *a, int block_size, int counter) {
    const stored_matrix stored = store(a, some_storage(block_size, counter));
    return operator_of(&stored);
}

TEST(a_rectangular_product_by_hand) {
    begin_case("by hand");
    const int starts[] = {0, 2, 3}, columns[] = {2, 0, 1};
    const scalar values[] = {2, 1, 3}, given_x[] = {1, 10, 100}, given_y[] = {1, 2, 3};
    shoal_operator a = NULL;
    EXPECT_SUCCESS(SHOAL(csr_create_rectangular)(test_queue, 2, 3, case_upload(starts, sizeof starts),
                                                 case_upload(columns, sizeof columns),
                                                 case_upload(values, sizeof values), 0, &a));
    scalar *x = case_upload(given_x, sizeof given_x), *y = case_upload(given_y, sizeof given_y);
    EXPECT_SUCCESS(SHOAL(operator_multiply)(test_queue, a, SHOAL_NO_TRANS, 1, 2, x, 3, -1, y, 2));
    expect_same_bits(3, case_download(y, sizeof given_y), (const scalar[]){401, 58, 3});
    EXPECT_SUCCESS(SHOAL(operator_multiply)(test_queue, a, SHOAL_TRANS, 1, 1, x, 2, 1, y, 3));
    expect_same_bits(3, case_download(y, sizeof given_y), (const scalar[]){402, 88, 5});
    EXPECT_SUCCESS(SHOAL(operator_multiply)(test_queue, a, SHOAL_TRANS, 1, 0, NULL, 2, 2, y, 3));
    expect_same_bits(3, case_download(y, sizeof given_y), (const scalar[]){804, 176, 10});
    EXPECT_REFUSED(SHOAL(operator_apply)(test_queue, a, SHOAL_NO_TRANS, 1, x, 2, y, 2), "ldx is 2");
    EXPECT_REFUSED(SHOAL(operator_apply)(test_queue, a, SHOAL_TRANS, 1, x, 2, y, 2), "ldy is 2");
    EXPECT_REFUSED(SHOAL(operator_apply)(test_queue, a, SHOAL_NO_TRANS, 1, x, 3, x + 2, 2), "overlap");
    shoal_solver solver = NULL;
    shoal_operator made = NULL;
    EXPECT_REFUSED(shoal_solver_create(test_queue, SHOAL_SOLVER_GMRES, a, NULL, 0, &solver),
                   "a is 2 x 3, but must be square");
    EXPECT_REFUSED(shoal_block_jacobi_create(test_queue, a, NULL, &made, NULL), "must be square");
    EXPECT_REFUSED(SHOAL(csr_create_rectangular)(test_queue, 2, 2, case_upload(starts, sizeof starts),
                                                 case_upload(columns, sizeof columns), x, 0, &made),
                   "column[0], in row 0, is 2, but must be from 0 to 1");
    destroy_operator(a);
}

TEST(every_shape_and_transpose) {
    const int shapes[][2] = {{1, 1}, {37, 5}, {6, 70}, {0, 4}, {4, 0}, {0, 0}}, sides[] = {CSR, 2, 3, 9};
    for (int i = 0; i < COUNT_OF(shapes) * COUNT_OF(sides); i++) {
        const int *shape = shapes[i % COUNT_OF(shapes)], size = sides[i / COUNT_OF(shapes)],
                  side = size ? size : 1;
        if (size > 2 && !takes_costly_case(i))
            continue;
        begin_case("%d x %d blocks of %d", shape[0], shape[1], size);
        const sparse a = random_rows(shape[0] * side, shape[1] * side, 3);
        shoal_operator op = stored_as(&a, size, i);
        for (int t = 0; t < COUNT_OF(transposes); t++)
            check_product(&a, op, (product_case){transposes[t], 1 + (i + t) % 3, .is_scaled = (i + t) % 2});
        destroy_operator(op);
    }
}

TEST(a_transpose_follows_new_values) {
    for (int side = CSR; side <= 3; side += 3) {
        begin_case("new values, blocks of %d", side);
        sparse a = random_rows(30, 45, 6);
        stored_matrix stored = store(&a, some_storage(side, 7));
        shoal_operator op = operator_of(&stored);
        EXPECT_SUCCESS(SHOAL(operator_apply)(test_queue, op, SHOAL_TRANS, 0, NULL, 30, NULL, 45));
        renew_values(&a);
        overwrite_values(&stored, &a);
        check_product(&a, op, (product_case){SHOAL_CONJ_TRANS, .vectors = 1});
        destroy_operator(op);
    }
}

/* Around every length at which a GPU takes a row differently, amid short and empty rows. */
static sparse uneven_rows(int shortest) {
    const int lengths[] = {
        24, 25, 41, 255, 256, 257, 0, 512, 513, 513, 1024, 1025, 130, 126, runs_all_cases() ? 40000 : 7};
    sparse a = {.n = 700, .extra_columns = 300};
    for (int row = 0; row < a.n; row++) {
        const bool is_listed = row < COUNT_OF(lengths) || row % 43 == 0 || row == a.n - 1;
        const int length = is_listed && (row < 400 || runs_all_cases() || row == a.n - 1)
                               ? lengths[(row + 9 * (row == a.n - 1)) % COUNT_OF(lengths)]
                           : row > 400 && row < 600 ? 0
                                                    : shortest + random_below(&test_random, 4);
        for (int k = 0; k < length; k++)
            add_entry(&a, row, random_below(&test_random, columns_in(&a)), random_scalar());
    }
    return a;
}

TEST(rows_of_very_different_lengths) {
    const int vectors[] = {1, 2, 3, 4, 8, 13, 16, 32, 35};
    for (int i = 0; i < COUNT_OF(vectors); i++) {
        if (vectors[i] > 1 && !takes_costly_case(i))
            continue;
        begin_case("uneven rows, %d vectors", vectors[i]);
        const sparse a = uneven_rows(i % 3 * 5), turned = transposed(&a, SHOAL_TRANS);
        const stored_matrix stored = store(&a, (storage){.flags = i % 4, .is_padded = true});
        shoal_operator op = operator_of(&stored), turned_op = stored_as(&turned, CSR, i);
        check_product(&a, op, (product_case){.vectors = vectors[i], .is_scaled = i % 2 == 0});
        if (vectors[i] <= 3 || runs_all_cases())
            check_product(&turned, turned_op,
                          (product_case){SHOAL_CONJ_TRANS, vectors[i], .is_scaled = i % 2});
        destroy_operator(op), destroy_operator(turned_op);
    }
}

TEST(regular_rows_of_every_length) {
    const int widths[] = {1, 7, 9, 27, 81, 140, 300};
    for (int i = 0; i < COUNT_OF(widths); i++) {
        begin_case("a band of %d", widths[i]);
        sparse a = {.n = 41, .extra_columns = widths[i]};
        for (int k = 0; k < a.n * widths[i]; k++)
            add_entry(&a, k / widths[i], k / widths[i] / 2 + k % widths[i], random_scalar());
        const stored_matrix stored = store(&a, (storage){.flags = i % 4});
        shoal_operator op = operator_of(&stored);
        check_product(&a, op, (product_case){.vectors = 1, .is_scaled = true});
        for (int vectors = 4; vectors <= 32; vectors *= 2)
            if (takes_costly_case(i + vectors / 8))
                check_product(&a, op, (product_case){.vectors = vectors - i % 2});
        destroy_operator(op);
    }
}

/* A GPU reads their vectors in place. The rows at the ends are shorter, and one is empty. */
TEST(stencils_with_any_number_of_vectors) {
    const int widths[] = {3, 7, 27, 81}, vectors[] = {2, 3, 4, 5, 8, 9, 16, 17, 35};
    for (int i = 0; i < COUNT_OF(widths) * COUNT_OF(vectors); i++) {
        const int width = widths[i / COUNT_OF(vectors)];
        if (width > 3 && !takes_costly_case(i))
            continue;
        begin_case("a stencil of %d, %d vectors", width, vectors[i % COUNT_OF(vectors)]);
        sparse a = {.n = 101 + i, .extra_columns = 2 * width};
        for (int row = 0; row < a.n; row++)
            for (int k = row == 0; k < (row == 40 ? 0 : width - (row == a.n - 1)); k++)
                add_entry(&a, row, row + 2 * k, random_scalar());
        const stored_matrix stored = store(&a, (storage){.flags = i % 4, .is_padded = true});
        shoal_operator op = operator_of(&stored);
        check_product(&a, op, (product_case){.vectors = vectors[i % COUNT_OF(vectors)], .is_scaled = i % 2});
        destroy_operator(op);
    }
}

/* From blocks of 8 on, a GPU's product leaves the parts of CG's dot product. */
TEST(cg_on_blocks_of_any_size) {
    enum { BLOCK_ROWS = 13 };
    const int sides[] = {3, 7, 8, 9, 33};
    for (int i = 0; i < COUNT_OF(sides); i++) {
        const int side = sides[i];
        begin_case("blocks of %d", side);
        sparse a = {.n = BLOCK_ROWS * side};
        for (int row = 0; row < a.n; row++) {
            add_entry(&a, row, row, row % 2 ? 4 : 3);
            if (row % 37 == 0 && row >= 7)
                add_entry(&a, row, row - 7, -1), add_entry(&a, row - 7, row, -1);
        }
        shoal_operator op = stored_as(&a, side, side);
        check_product(&a, op, (product_case){.vectors = 1, .is_scaled = true});
        shoal_solver solver = solver_of(SHOAL_SOLVER_CG, op, NULL, 0);
        /* A has four different eigenvalues. */
        expect_reason(checked_solve(solver, &a, random_vector(a.n), NULL, 1e-4, 4), SHOAL_STOP_CONVERGED);
        destroy_solver(solver), destroy_operator(op);
    }
}

TEST(blocks_with_several_vectors) {
    const int sides[] = {2, 3, 4, 5, 8, 9, 11, 16, 17, 31, 33, 70}, vectors[] = {2, 9, 16, 17, 32, 37};
    for (int i = 0; i < COUNT_OF(sides) * COUNT_OF(vectors); i++) {
        const int side = sides[i / COUNT_OF(vectors)], count = vectors[i % COUNT_OF(vectors)];
        if (!runs_all_cases() && (i + i / COUNT_OF(vectors) + PRECISION_INDEX) % 5 != 0)
            continue;
        begin_case("blocks of %d, %d vectors", side, count);
        const int block_rows = side > 16 ? 3 : 6, block_columns = side > 5 ? 4 : 45;
        sparse a = {.n = block_rows * side, .extra_columns = (block_columns - block_rows) * side};
        for (int row = 1; row < block_rows; row++)
            for (int column = 0; column < block_columns; column++)
                if (row == 1 || random_below(&test_random, 3) == 0)
                    add_block(&a, row * side, column * side, side, random_vector(side * side));
        shoal_operator op = stored_as(&a, side, i);
        check_product(&a, op, (product_case){.vectors = count, .is_scaled = i % 2});
        destroy_operator(op);
    }
}

TEST(a_nan_stays_in_its_own_vector_and_rows) {
    for (int side = CSR; side <= 3; side += 3) {
        begin_case("NaN, blocks of %d", side);
        sparse a = {.n = 21};
        for (int first = 0; first < a.n; first += 3)
            add_block(&a, first, (first + 6) % a.n, 3, random_vector(9));
        scalar *x = random_vector(a.n * 5);
        x[0] = x[2 * a.n + 20] = NAN;
        shoal_operator op = stored_as(&a, side, 0);
        check_product(&a, op, (product_case){.vectors = 5, .x = x});
        destroy_operator(op);
    }
}

TEST(callbacks_and_preconditioners_take_alpha_and_beta) {
    begin_case("other operators");
    sparse a = {.n = 50}, inverse = {.n = 50};
    for (int i = 0; i < a.n; i++)
        add_entry(&a, i, i, (real)(1 << i % 7)), add_entry(&inverse, i, i, 1 / (real)(1 << i % 7));
    forwarding to_a = {stored_as(&a, CSR, 0), .n = a.n};
    shoal_operator callback = callback_to(&to_a), m = NULL;
    EXPECT_SUCCESS(shoal_block_jacobi_create(test_queue, to_a.inner, NULL, &m, NULL));
    check_product(&a, callback, (product_case){.vectors = 3, .is_scaled = true});
    check_product(&inverse, m, (product_case){SHOAL_TRANS, 2, .is_scaled = true});
    destroy_operator(m), destroy_operator(callback), destroy_operator(to_a.inner);
}
