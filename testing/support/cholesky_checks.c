#include "support/cholesky_checks.h"

#include "reference/cholesky_ratios.h"
#include "reference/copies.h"
#include "reference/oracle.h"

#include <tgmath.h>

/* G G^H, for a random G with a shift, or for an ill-conditioned G. */
static void generate_gram(bool is_ill_conditioned, int n, scalar *a) {
    scalar *root = case_memory(packed_count(n, n), sizeof *root);
    if (is_ill_conditioned)
        generate_with_condition(sqrt(0.01 / REAL_LIMIT(EPSILON) / n), n, n, root);
    else
        generate_matrix(KIND_RANDOM, n, n, root);
    oracle_gemm(SHOAL_NO_TRANS, SHOAL_CONJ_TRANS, n, n, n, is_ill_conditioned ? 1 : (real)1 / (real)n, root,
                root, 0, a);
    for (int i = 0; !is_ill_conditioned && i < n; i++)
        a[packed_index(n, i, i)] += (real)0.125;
}

/* L has ones on its diagonal and halves below, so even subnormal entries lose no digits. */
static void generate_exact(int n, scalar *a) {
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            a[packed_index(n, i, j)] = (real)(i == j ? (i > 0 ? 1.25 : 1) : abs(i - j) == 1 ? 0.5 : 0);
}

/* Of the power of two by which row i and column i are scaled. */
static int exponent_of(definite_kind kind, int n, int i) {
    const int tiny = ilogb(NEAR_UNDERFLOW) / 2,
              extremes[] = {REAL_LIMIT(MIN_EXP) / 2 - 5, 0, REAL_LIMIT(MAX_EXP) / 2 - 1};
    switch (kind) {
    case DEFINITE_NEAR_UNDERFLOW:
        return tiny;
    case DEFINITE_NEAR_OVERFLOW:
        return -tiny;
    case DEFINITE_GRADED:
        return tiny * (n - 1 - 2 * i) / n;
    case DEFINITE_EXTREME:
        return extremes[random_below(&test_random, COUNT_OF(extremes))];
    default:
        return 0;
    }
}

void generate_definite(definite_kind kind, shoal_uplo uplo, int n, scalar *a) {
    if (n == 0)
        return;
    if (kind == DEFINITE_EXTREME)
        generate_exact(n, a);
    else
        generate_gram(kind == DEFINITE_ILL_CONDITIONED, n, a);
    real *scales = case_memory((size_t)n, sizeof *scales);
    for (int i = 0; i < n; i++)
        scales[i] = ldexp((real)1, exponent_of(kind, n, i));
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            a[packed_index(n, i, j)] *= scales[i] * scales[j];
    spoil_unread_parts(uplo, n, a);
}

void fill_definite(const operand *blocks, shoal_uplo uplo, int kinds) {
    const int first = random_below(&test_random, kinds);
    for (int64_t block = 0; block < blocks->count; block++)
        generate_definite(block == 0 ? DEFINITE_RANDOM : (definite_kind)((first + block) % kinds), uplo,
                          blocks->rows, given_block(blocks, block));
}

static real root_of_diagonal(int n, const scalar *a, int i) {
    return sqrt((real)a[packed_index(n, i, i)]);
}

void fill_definite_right_sides(const operand *a, const operand *b) {
    for (int64_t block = 0; block < b->count; block++)
        for (int j = 0; j < b->columns; j++)
            for (int i = 0; i < b->rows; i++)
                given_block(b, block)[packed_index(b->rows, i, j)] =
                    random_scalar() * root_of_diagonal(a->rows, given_block(a, block), i);
}

void plant_flaw(flaw which, shoal_uplo uplo, int n, int row, scalar *a) {
    scalar *diagonal = &a[packed_index(n, row, row)];
    switch (row > 0 ? which : which % INDEFINITE_PAIR) {
    case ZERO_PIVOT:
        for (int j = 0; j <= row; j++)
            a[stored_index(uplo, n, row, j)] = 0;
        break;
    case NEGATIVE_DIAGONAL:
        *diagonal = -fabs((real)*diagonal);
        break;
    case NAN_DIAGONAL:
        *diagonal = NAN;
        break;
    case INFINITE_DIAGONAL:
        *diagonal = INFINITY;
        break;
    case INDEFINITE_PAIR:
        a[stored_index(uplo, n, row, row - 1)] =
            2 * root_of_diagonal(n, a, row) * root_of_diagonal(n, a, row - 1);
        break;
    default:
        a[stored_index(uplo, n, row, row / 3)] = which == NAN_IN_ROW ? NAN : INFINITY;
    }
}

void plant_some_flaws(const operand *blocks, shoal_uplo uplo, int k) {
    for (int64_t block = 1; k > 0 && block < blocks->count; block++)
        if (random_below(&test_random, 8) == 0) {
            const flaw which = (flaw)random_below(&test_random, FLAW_COUNT);
            plant_flaw(which, uplo, blocks->rows, random_below(&test_random, k), given_block(blocks, block));
        }
}

/* The numbers of flaws and of rows have no common factor, so 21 flawed blocks have every pair. */
void plant_flaws_in_turn(const operand *blocks, shoal_uplo uplo, int k, int turn) {
    const int rows[] = {0, k / 2, k - 1};
    for (int block = 1; block < blocks->count; block += 2)
        plant_flaw((flaw)((block / 2 + turn) % FLAW_COUNT), uplo, blocks->rows,
                   rows[block / 2 % COUNT_OF(rows)], given_block(blocks, block));
}

int planted_info(shoal_uplo uplo, int n, int k, const scalar *a) {
    for (int i = 0; i < k; i++) {
        const real root = root_of_diagonal(n, a, i);
        bool is_sound =
            root > 0 && isfinite(root) &&
            (i == 0 || fabs(a[stored_index(uplo, n, i, i - 1)]) < root * root_of_diagonal(n, a, i - 1));
        for (int j = 0; j < i; j++)
            is_sound = is_sound && is_finite(a[stored_index(uplo, n, i, j)]);
        if (!is_sound)
            return i + 1;
    }
    return 0;
}

int expect_planted_info(shoal_uplo uplo, int n, int k, const scalar *a, const int *info, int block) {
    const int planted = planted_info(uplo, n, k, a);
    if (info)
        expect_info(*info, planted, block);
    return told_info(planted, info != NULL);
}

int expect_condensed(shoal_uplo uplo, int n, int k, const scalar *a, const scalar *result, const int *info,
                     int block) {
    const int told = expect_planted_info(uplo, n, k, a, info, block);
    expect_other_triangle_kept(uplo, n, a, result, block);
    if (told == 0) {
        EXPECT_RATIO(cholesky_ratio(uplo, n, k, a, result), LAPACK_THRESHOLD, block);
        return 0;
    }
    const int order = planted_info(uplo, n, k, a) - 1;
    scalar *minor = submatrix(a, n, 0, 0, order, order), *factor = submatrix(result, n, 0, 0, order, order);
    const double ratio = cholesky_ratio(uplo, order, order, minor, factor);
    free(minor), free(factor);
    EXPECT_RATIO(ratio, LAPACK_THRESHOLD, block);
    for (int i = order; i < k; i++)
        EXPECT(isnan(creal(result[packed_index(n, i, i)])),
               "block %d failed in row %d, but has a number on the diagonal in row %d", block, order, i);
    expect_complement_of_nan(uplo, n, k, result, block);
    return told;
}
