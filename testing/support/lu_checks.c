#include "support/lu_checks.h"

#include "reference/oracle.h"
#include "reference/ratios.h"

#include <string.h>
#include <tgmath.h>

const int regime_sizes[] = {2, 7, 16, 27, 48, 100, 161};
const int border_sizes[] = {40, 41, 48, 49, 63, 64, 65, 80, 96, 97, 112, 127, 128, 129, 161, 200};
const int sizes_for_every_kind[] = {72, 131};

const matrix_kind *fill_for_elimination(const operand *blocks, bool for_solving) {
    matrix_kind *kinds = case_memory((size_t)blocks->count, sizeof *kinds);
    const int first = random_below(&test_random, KIND_COUNT - 1);
    for (int64_t block = 0; block < blocks->count; block++) {
        const matrix_kind turn = (matrix_kind)(1 + (first + block) % (KIND_COUNT - 1));
        kinds[block] = block == 0 || (for_solving && turn == KIND_GRADED_COLUMNS) ? KIND_RANDOM : turn;
        generate_matrix(kinds[block], blocks->rows, blocks->columns, given_block(blocks, block));
    }
    return kinds;
}

void fill_right_sides(shoal_trans trans, const operand *a, const operand *b) {
    const operand x = matrices(STRIDED_TIGHT, b->rows, b->columns, b->count);
    fill_random(&x);
    for (int64_t block = 0; block < x.count; block++)
        oracle_gemm(trans, SHOAL_NO_TRANS, x.rows, x.columns, x.rows, 1, given_block(a, block),
                    given_block(&x, block), 0, given_block(b, block));
}

void fill_identity_plus_ones(const operand *a, const operand *b) {
    fill_with(a, 1);
    for (int64_t block = 0; block < a->count; block++)
        for (int k = 0; k < a->rows; k++)
            given_block(a, block)[packed_index(a->rows, k, k)] = 2;
    fill_with(b, (real)(a->rows + 1));
}

void expect_ones(int n, const scalar *x, int64_t block) {
    for (int i = 0; i < n; i++)
        EXPECT_RATIO(fabs(x[i] - 1) / ROUNDOFF / (real)(n + 1), LAPACK_THRESHOLD, block);
}

void fill_with_a_subnormal_pivot(const operand *a, const operand *b) {
    const int n = a->rows;
    fill_with(a, 0);
    for (int64_t block = 0; block < a->count; block++)
        for (int k = 0; k < n; k++) {
            const scalar value = k == n / 2 ? REAL_LIMIT(MIN) / 64 : 1;
            given_block(a, block)[packed_index(n, k, k)] = given_block(b, block)[k] = value;
        }
}

int make_singular(const operand *blocks, int64_t block, elimination_stage stage) {
    const int m = blocks->rows, last = (m < blocks->columns ? m : blocks->columns) - 1;
    const int step = stage == EARLY ? last / 16 : stage == MIDWAY ? last / 2 : last;
    scalar *a = given_block(blocks, block);
    for (int i = 0; i < m; i++)
        a[packed_index(m, i, step)] = a[packed_index(m, i, last)] = 0;
    return step + 1;
}

void expect_info(int info, int expected, int64_t block) {
    EXPECT(info == expected, "block %d has info %d instead of %d", (int)block, info, expected);
}

void expect_lapacks_info(int m, int n, const scalar *a, matrix_kind kind, int info, int64_t block) {
    if (kind == KIND_VERY_ILL_CONDITIONED)
        return;
    int *pivots = case_memory((size_t)m, sizeof *pivots);
    expect_info(info, oracle_getrf(m, n, case_copy(a, packed_count(m, n)), pivots), block);
}

static double sum_of_parts(double _Complex value) {
    return fabs(creal(value)) + fabs(cimag(value));
}

/* A complex multiplier may exceed 1, since pivots are compared by |re| + |im|. So the entry that it came from
 * is formed again, at the cost of a complex reciprocal's and two complex products' rounding. */
static bool comes_from_the_largest_pivot(scalar multiplier, scalar pivot) {
    if (!IS_COMPLEX)
        return fabs(multiplier) <= 1 + 2 * ROUNDOFF;
    return sum_of_parts((double _Complex)multiplier * pivot) <= sum_of_parts(pivot) * (1 + 16 * ROUNDOFF);
}

void expect_factors(int m, int n, const scalar *a, const scalar *factors, const int *pivots, int info,
                    int64_t block) {
    EXPECT_RATIO(lu_ratio(m, n, a, factors, pivots), LAPACK_THRESHOLD, block);
    int first_zero = 0;
    for (int j = (m < n ? m : n) - 1; j >= 0; j--) {
        const scalar pivot = factors[packed_index(m, j, j)];
        first_zero = pivot == 0 ? j + 1 : first_zero;
        for (int i = j + 1; i < m; i++)
            EXPECT(comes_from_the_largest_pivot(factors[packed_index(m, i, j)], pivot),
                   "block %d has too large a multiplier in column %d", (int)block, j);
    }
    expect_info(info, first_zero, block);
}

void expect_kept(size_t count, const scalar *before, const scalar *after, int64_t block) {
    EXPECT(memcmp(before, after, count * sizeof *before) == 0, "the output of the singular block %d changed",
           (int)block);
}

void expect_solution(int n, int nrhs, const scalar *a, const scalar *b, const scalar *x, int info,
                     int64_t block) {
    if (info == 0)
        EXPECT_RATIO(solve_ratio(SHOAL_NO_TRANS, n, nrhs, a, b, x), LAPACK_THRESHOLD, block);
    else
        expect_kept(packed_count(n, nrhs), b, x, block);
}

void expect_inverse(int n, const scalar *a, const scalar *before, const scalar *inverse, int info,
                    int64_t block) {
    if (info == 0)
        EXPECT_RATIO(inverse_ratio(n, a, inverse), LAPACK_THRESHOLD, block);
    else
        expect_kept(packed_count(n, n), before, inverse, block);
}
