#include "support/product_checks.h"

#include "reference/ratios.h"

#include <tgmath.h>

sparse random_rows(int rows, int columns, int longest) {
    sparse a = {.n = rows, .extra_columns = columns - rows};
    for (int row = 0; row < rows && columns > 0; row++)
        for (int k = random_below(&test_random, longest + 1); k > 0; k--)
            add_entry(&a, row, random_below(&test_random, columns), random_scalar());
    return a;
}

sparse transposed(const sparse *a, shoal_trans trans) {
    if (trans != SHOAL_TRANS && trans != SHOAL_CONJ_TRANS)
        return *a;
    sparse turned = {.n = columns_in(a), .extra_columns = -a->extra_columns};
    for (int k = 0; k < a->count; k++) {
        const entry e = a->entries[k];
        add_entry(&turned, e.column, e.row, trans == SHOAL_CONJ_TRANS ? (scalar)conj(e.value) : e.value);
    }
    return turned;
}

shoal_operator triplets_of(const sparse *a, int base, scalar **values) {
    const size_t count = (size_t)a->count;
    int *rows = case_memory(count, sizeof *rows), *columns = case_memory(count, sizeof *columns);
    scalar *given = case_memory(count, sizeof *given);
    for (int k = 0; k < a->count; k++)
        rows[k] = a->entries[k].row + base, columns[k] = a->entries[k].column + base,
        given[k] = a->entries[k].value;
    *values = case_upload(given, count * sizeof *given);
    shoal_operator made = NULL;
    EXPECT_SUCCESS(SHOAL(coo_create)(test_queue, a->n, columns_in(a), a->count,
                                     case_upload(rows, count * sizeof *rows),
                                     case_upload(columns, count * sizeof *columns), *values, base, &made));
    return made;
}

shoal_operator dense_of(const sparse *a, int ld, scalar **values) {
    const size_t count = packed_count(ld, columns_in(a));
    scalar *given = case_memory(count, sizeof *given);
    for (size_t i = 0; i < count; i++)
        given[i] = (int)(i % (size_t)ld) < a->n ? make_scalar(i % 2 ? -0.0 : 0.0, -0.0) : NAN;
    for (int k = 0; k < a->count; k++)
        given[packed_index(ld, a->entries[k].row, a->entries[k].column)] += a->entries[k].value;
    *values = case_upload(given, count * sizeof *given);
    shoal_operator made = NULL;
    EXPECT_SUCCESS(SHOAL(dense_create)(test_queue, a->n, columns_in(a), *values, ld, &made));
    return made;
}

shoal_operator converted(shoal_operator a, shoal_convert_options options) {
    shoal_operator made = NULL;
    EXPECT_SUCCESS(shoal_matrix_convert(test_queue, a, &options, &made));
    return made;
}

shoal_matrix_description description_of(shoal_operator a) {
    shoal_matrix_description is;
    EXPECT_SUCCESS(shoal_matrix_describe(a, &is));
    return is;
}

static scalar *multiplied(shoal_operator op, shoal_trans trans, scalar alpha, const operand *x, scalar beta,
                          const scalar *before, int length) {
    operand y = matrices(x->form == STRIDED_PADDED ? STRIDED_TIGHT : STRIDED_PADDED, length, x->columns, 1);
    for (size_t i = 0; i < packed_count(length, x->columns); i++)
        y.given[i] = beta == 0 ? make_scalar(NAN, NAN) : before[i];
    upload(&y);
    EXPECT_SUCCESS(SHOAL(operator_multiply)(test_queue, op, trans, x->columns, alpha, x->base, x->ld, beta,
                                            y.base, y.ld));
    download(&y);
    return y.result;
}

scalar *check_product(const sparse *a, shoal_operator op, product_case is) {
    const shoal_trans trans = is.trans ? is.trans : SHOAL_NO_TRANS;
    const sparse turned = transposed(a, trans);
    const int length = turned.n, inner = columns_in(&turned);
    const scalar alpha = is.is_scaled ? random_scalar() : 1, beta = is.is_scaled ? random_scalar() : 0;
    const scalar *before = random_vector(length * is.vectors);
    operand x =
        matrices(random_below(&test_random, 2) ? STRIDED_PADDED : STRIDED_TIGHT, inner, is.vectors, 1);
    for (size_t i = 0; i < packed_count(inner, is.vectors); i++)
        x.given[i] = is.x ? is.x[i] : random_scalar();
    upload(&x);
    scalar *y = multiplied(op, trans, alpha, &x, beta, before, length);
    expect_unchanged(&x);
    const double arithmetic = BLAS_THRESHOLD * REAL_LIMIT(EPSILON);
    for (int j = 0; j < is.vectors; j++) {
        long double *size = NULL;
        const wide *exact = wide_product(&turned, x.given + packed_index(inner, 0, j), &size);
        for (int i = 0; i < length; i++) {
            const size_t at = packed_index(length, i, j);
            const wide expected = alpha * exact[i] + (wide)beta * before[at];
            const long double bound =
                fabs(alpha) * size[i] * (arithmetic + is.roundoff) + fabs(beta * before[at]) * arithmetic;
            EXPECT(isfinite(size[i]) ? fabs(y[at] - expected) <= bound : !is_finite(y[at]),
                   "row %d of vector %d of %d is %g instead of %g, with trans %d", i, j, is.vectors,
                   (double)y[at], (double)expected, trans);
        }
    }
    if (runs_all_cases() || is.vectors == 1)
        expect_same_bits(packed_count(length, is.vectors),
                         multiplied(op, trans, alpha, &x, beta, before, length), y);
    return y;
}

double roundoff_of(shoal_storage kept_as) {
    static const double of_values[] = {[SHOAL_STORE_FLOAT] = 0x1p-24,
                                       [SHOAL_STORE_HALF] = 0x1p-11 + 0x1p-17,
                                       [SHOAL_STORE_BFLOAT16] = 0x1p-8 + 0x1p-17};
    return of_values[kept_as];
}
