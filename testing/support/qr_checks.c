#include "support/qr_checks.h"

#include "reference/oracle.h"
#include "reference/rank_ratios.h"

#include <tgmath.h>

/* A batch of 0 is a ragged one. */
static const qr_shape oblongs[] = {{3, 0, 0},     {2, 1, 0},
                                   {3, 2, 0},     {5, 3, 0},
                                   {8, 5, 0},     {11, 1, 0},
                                   {16, 11, 0},   {19, 8, 0},
                                   {14, 3, 0},    {55, 12, 0},
                                   {20, 4, 0},    {32, 2, 0},
                                   {32, 19, 0},   {33, 5, 0},
                                   {33, 32, 0},   {64, 10, KIND_COUNT},
                                   {91, 90, 2},   {140, 70, 2},
                                   {170, 135, 2}, {200, 0, 2},
                                   {256, 32, 3},  {300, 20, KIND_COUNT},
                                   {700, 1, 3},   {1024, 16, 2},
                                   {1100, 9, 3},  {48, 33, KIND_COUNT}};

_Static_assert(QR_SHAPE_COUNT == COUNT_OF(oblongs) + COUNT_OF(border_sizes) + COUNT_OF(sizes_for_every_kind),
               "QR_SHAPE_COUNT counts the three lists");

qr_shape qr_shape_at(int index) {
    if (index < COUNT_OF(oblongs)) {
        const qr_shape shape = oblongs[index];
        return (qr_shape){shape.m, shape.n, shape.batch ? shape.batch : ragged_batch(shape.m)};
    }
    index -= COUNT_OF(oblongs);
    if (index < COUNT_OF(border_sizes))
        return (qr_shape){border_sizes[index], border_sizes[index], border_sizes[index] < 100 ? 3 : 2};
    const int n = sizes_for_every_kind[index - COUNT_OF(border_sizes)];
    return (qr_shape){n, n, KIND_COUNT};
}

shoal_trans some_trans(int turn) {
    return turn % 2 == 0 ? SHOAL_NO_TRANS : IS_COMPLEX || turn % 4 == 1 ? SHOAL_CONJ_TRANS : SHOAL_TRANS;
}

void turn_into_reflectors(const operand *a, const operand *tau) {
    for (int64_t block = 0; block < a->count; block++) {
        scalar *entries = given_block(a, block);
        oracle_geqrf(a->rows, tau->rows, entries, given_block(tau, block));
        for (int j = 0; j < a->columns; j++)
            for (int i = 0; i < a->rows && (i <= j || j >= tau->rows); i++)
                entries[packed_index(a->rows, i, j)] = NAN;
    }
}

static real largest_entry(size_t count, const scalar *entries) {
    real largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, fabs(entries[i]));
    return largest;
}

void fill_gels_right_sides(shoal_trans trans, const operand *a, const operand *b) {
    const int equations = trans == SHOAL_NO_TRANS ? a->rows : a->columns;
    for (int64_t block = 0; block < b->count; block++) {
        const real largest = largest_entry(packed_count(a->rows, a->columns), given_block(a, block));
        for (int j = 0; j < b->columns; j++)
            for (int i = 0; i < b->rows; i++)
                given_block(b, block)[packed_index(b->rows, i, j)] =
                    i < equations ? random_scalar() * (largest > 0 ? largest : 1) : NAN;
    }
}

int make_rank_deficient(const operand *a, int64_t block, elimination_stage stage) {
    const int info = make_singular(a, block, stage);
    for (int j = 0; a->rows < a->columns && j < a->columns; j++)
        given_block(a, block)[packed_index(a->rows, info - 1, j)] = 0;
    return info;
}

static void expect_real_diagonal(int m, int n, const scalar *factors, int64_t block) {
    for (int k = 0; k < shorter_side(m, n); k++)
        EXPECT(cimag(factors[packed_index(m, k, k)]) == 0,
               "block %d has a diagonal entry %d that is not real", (int)block, k);
}

/* Householder QR is accurate column by column, so each is scaled to the same size before it is judged. */
void expect_qr(int m, int n, const scalar *a, const scalar *factors, const scalar *tau, int64_t block) {
    scalar *scaled = case_copy(a, packed_count(m, n)),
           *scaled_factors = case_copy(factors, packed_count(m, n));
    for (int j = 0; j < n; j++) {
        const real largest = largest_entry((size_t)m, a + packed_index(m, 0, j));
        const real power_of_two = largest > 0 ? scalbn((real)1, ilogb(largest)) : 1;
        for (int i = 0; i < m; i++) {
            scaled[packed_index(m, i, j)] /= power_of_two;
            scaled_factors[packed_index(m, i, j)] /= i <= j ? power_of_two : 1;
        }
    }
    EXPECT_RATIO(qr_ratio(m, n, scaled, scaled_factors, tau), LAPACK_THRESHOLD, block);
    expect_real_diagonal(m, n, factors, block);
}

/* expect_qr holds each column to its own scale. */
void expect_pivoted_qr(int m, int n, const scalar *a, const scalar *factors, const int *jpvt,
                       const scalar *tau, int64_t block) {
    EXPECT_RATIO(geqp3_ratio(m, n, a, factors, jpvt, tau), LAPACK_THRESHOLD, block);
    scalar *permuted = case_memory(packed_count(m, n), sizeof *permuted);
    for (int j = 0; j < n; j++)
        for (int i = 0; i < m; i++)
            permuted[packed_index(m, i, j)] = a[packed_index(m, i, jpvt[j] - 1)];
    expect_qr(m, n, permuted, factors, tau, block);
}

void expect_ones_by_qr(int n, const scalar *x, int64_t block) {
    for (int i = 0; i < n; i++)
        EXPECT_RATIO(fabs(x[i] - 1) / ROUNDOFF / (real)(n * (n + 1)), LAPACK_THRESHOLD, block);
}

int expect_gels(shoal_trans trans, const operand *a, const operand *b, int64_t index, const int *infos,
                int64_t block) {
    const int m = a->rows, n = a->columns, nrhs = b->columns;
    const scalar *matrix = given_block(a, index), *factors = result_block(a, index),
                 *sides = given_block(b, index), *x = result_block(b, index);
    const int info = reported_info(infos, packed_count(b->rows, nrhs), x, block);
    if (nrhs == 0) {
        expect_kept(packed_count(m, n), matrix, factors, block);
        expect_info(info, 0, block);
        return 0;
    }
    EXPECT_RATIO(gels_triangle_ratio(m, n, matrix, factors), LAPACK_THRESHOLD, block);
    expect_real_diagonal(m, n, factors, block);
    if (largest_entry(packed_count(m, n), matrix) == 0) {
        for (size_t i = 0; i < packed_count(b->rows, nrhs); i++)
            EXPECT(x[i] == 0, "block %d is zero or empty, but entry %zu of its B is not 0", (int)block, i);
        expect_info(info, 0, block);
        return 0;
    }
    if (info == 0) {
        EXPECT_RATIO(gels_ratio(trans, m, n, nrhs, matrix, sides, x), LAPACK_THRESHOLD, block);
        return 0;
    }
    expect_nearly_singular(m, n, matrix, block);
    const int first_zero = first_zero_pivot(m, n, factors);
    expect_info(info, told_info(first_zero ? first_zero : shorter_side(m, n) + 1, infos), block);
    if (info <= shorter_side(m, n))
        expect_no_result(packed_count(b->rows, nrhs), sides, x, info, block);
    return info;
}
