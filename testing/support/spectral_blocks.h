/* Blocks that are hard for eigenvalues and singular values. A block is general where uplo is SHOAL_FULL, and
 * otherwise the triangle of a Hermitian one. */
#ifndef TESTING_SPECTRAL_BLOCKS_H
#define TESTING_SPECTRAL_BLOCKS_H

#include "reference/oracle.h"
#include "support/triangles.h"

#include <stdlib.h>

typedef enum {
    /* These have chosen values, and random vectors. */
    TWO_MULTIPLE_VALUES,
    CLUSTERED_VALUES, /* a few roundings apart */
    CLOSE_VALUES,     /* sqrt(eps) apart */
    GRADED_VALUES,    /* from 1 to eps */
    ONE_LARGE_VALUE,
    HALF_ZERO_VALUES,
    /* These are given entry by entry. A band is tridiagonal if Hermitian, and otherwise bidiagonal. */
    RANDOM_ENTRIES,
    ZERO_ENTRIES,
    EQUAL_ENTRIES,
    SCALED_IDENTITY,
    DIAGONAL_WITH_ZEROS,
    NEARLY_DIAGONAL, /* the other entries have squares that underflow */
    BAND_WITH_ZEROS, /* on and beside the diagonal */
    HOLLOW_BAND,     /* ones beside a diagonal of zeros */
    WILKINSON_BAND,
    GLUED_BANDS,
    ZERO_ROWS_AND_COLUMNS,
    GRADED_DOWNWARDS, /* from 1 to eps^2 */
    GRADED_UPWARDS,
    STEEPLY_GRADED_BAND, /* from near underflow to 1, or back */
    SUBNORMAL_ENTRIES,
    TINY_ENTRIES,
    HUGE_ENTRIES,
    OVERFLOWING_VALUES,
    ENTRIES_OF_ANY_SIZE,
    SPECTRAL_KIND_COUNT,
    CHOSEN_VALUE_KINDS = RANDOM_ENTRIES
} spectral_kind;

static inline double chosen_value(spectral_kind kind, int i, int count) {
    const double eps = REAL_LIMIT(EPSILON);
    switch (kind) {
    case TWO_MULTIPLE_VALUES:
        return 1 + i % 2;
    case CLUSTERED_VALUES:
        return 1 + 2 * i * eps;
    case CLOSE_VALUES:
        return 1 + i * sqrt(eps);
    case GRADED_VALUES:
        return pow(eps, (double)i / longer_side(count - 1, 1));
    case ONE_LARGE_VALUE:
        return i == 0 ? 1 : eps;
    default:
        return i % 2 * (1 + random_real(&test_random));
    }
}

/* The columns are no more than the rows. */
static inline scalar *random_orthonormal(int rows, int columns) {
    scalar *q = case_memory(packed_count(rows, columns), sizeof *q),
           *tau = case_memory((size_t)columns, sizeof *tau);
    generate_matrix(KIND_RANDOM, rows, columns, q);
    oracle_geqrf(rows, columns, q, tau);
    oracle_form_q(rows, columns, columns, q, tau);
    return q;
}

/* Half of the blocks have values of both signs. */
static inline void generate_with_values(spectral_kind kind, shoal_uplo uplo, int m, int n, scalar *a) {
    const int k = shorter_side(m, n), sign_count = 1 + random_below(&test_random, 2);
    scalar *left = random_orthonormal(m, k),
           *right = uplo == SHOAL_FULL ? random_orthonormal(n, k) : case_copy(left, packed_count(n, k));
    for (int j = 0; j < k; j++) {
        const real value = (real)chosen_value(kind, j, k),
                   sign = random_below(&test_random, sign_count) ? -1 : 1;
        for (int i = 0; i < m; i++)
            left[packed_index(m, i, j)] *= sign * value;
    }
    oracle_gemm(SHOAL_NO_TRANS, SHOAL_CONJ_TRANS, m, n, k, 1, left, right, 0, a);
}

/* The band's entry in row or column `place` of `count`, on the diagonal or beside it. */
static inline scalar band_entry(spectral_kind kind, bool is_diagonal, int place, int count) {
    enum { GLUED_ORDER = 5 };
    switch (kind) {
    case BAND_WITH_ZEROS:
        return random_below(&test_random, is_diagonal ? 3 : 8) ? random_scalar() : 0;
    case HOLLOW_BAND:
        return !is_diagonal;
    case WILKINSON_BAND:
        return is_diagonal ? (real)abs(2 * place + 1 - count) / 2 : 1;
    case GLUED_BANDS:
        return is_diagonal                 ? (real)abs(place % GLUED_ORDER - 2)
               : (place + 1) % GLUED_ORDER ? 1
                                           : (real)sqrt((double)REAL_LIMIT(EPSILON));
    default:
        return random_scalar() *
               (real)pow((double)REAL_LIMIT(MIN), (double)(count % 2 ? place : count - 1 - place) / count);
    }
}

static inline scalar spectral_entry(spectral_kind kind, int m, int n, int i, int j) {
    const scalar value = random_scalar();
    const double eps = REAL_LIMIT(EPSILON), depth = (double)(i + j) / longer_side(m + n - 2, 1);
    const int least_exponent = REAL_LIMIT(MIN_EXP) - REAL_LIMIT(MANT_DIG);
    switch (kind) {
    case RANDOM_ENTRIES:
        return value;
    case ZERO_ENTRIES:
        return 0;
    case EQUAL_ENTRIES:
        return 1;
    case SCALED_IDENTITY:
        return i == j ? 7 : 0;
    case DIAGONAL_WITH_ZEROS:
        return i == j && i % 3 != 1 ? value : 0;
    case NEARLY_DIAGONAL:
        return i == j ? (real)(i % 3) : value * (real)(sqrt((double)REAL_LIMIT(MIN)) / 64);
    case ZERO_ROWS_AND_COLUMNS:
        return i % 3 == m % 3 || j % 3 == n % 3 ? 0 : value;
    case GRADED_DOWNWARDS:
        return value * (real)pow(eps, 2 * depth);
    case GRADED_UPWARDS:
        return value * (real)pow(eps, 2 - 2 * depth);
    case SUBNORMAL_ENTRIES:
        return value * (REAL_LIMIT(MIN) / 1024);
    case TINY_ENTRIES:
        return value * (4 * REAL_LIMIT(MIN));
    case HUGE_ENTRIES:
        return value * (REAL_LIMIT(MAX) / (real)(m + n));
    case OVERFLOWING_VALUES:
        return value * REAL_LIMIT(MAX);
    case ENTRIES_OF_ANY_SIZE:
        return value * (real)ldexp(1.0, least_exponent +
                                            random_below(&test_random, REAL_LIMIT(MAX_EXP) - least_exponent));
    default:
        return i == j || i + 1 == j ? band_entry(kind, i == j, i, shorter_side(m, n)) : 0;
    }
}

/* What must not be read is spoilt. A general band lies above or below the diagonal. */
static inline void generate_spectral(spectral_kind kind, shoal_uplo uplo, int m, int n, scalar *a) {
    const bool is_transposed = uplo == SHOAL_FULL ? random_below(&test_random, 2) : uplo == SHOAL_LOWER;
    if (m == 0 || n == 0)
        return;
    if (kind < CHOSEN_VALUE_KINDS)
        generate_with_values(kind, uplo, m, n, a);
    else
        for (int j = 0; j < n; j++)
            for (int i = 0; i < m; i++)
                a[packed_index(m, i, j)] =
                    is_transposed ? spectral_entry(kind, n, m, j, i) : spectral_entry(kind, m, n, i, j);
    if (uplo != SHOAL_FULL)
        spoil_unread_parts(uplo, n, a);
}

/* Makes one entry that is read NaN or infinite, in either of its parts. */
static inline void plant_non_finite(shoal_uplo uplo, int m, int n, scalar *a) {
    const int i = random_below(&test_random, m),
              j = random_below(&test_random, uplo == SHOAL_FULL ? n : i + 1);
    const real value = (const real[]){NAN, INFINITY, -INFINITY}[random_below(&test_random, 3)];
    const bool is_imaginary = IS_COMPLEX && (uplo == SHOAL_FULL || i != j) && random_below(&test_random, 2);
    a[stored_index(uplo, m, i, j)] = is_imaginary ? make_scalar(1, value) : value;
}

/* Block 0 is random, and the others take the kinds in turn. A period holds each kind and one block that is
 * not finite. */
enum { SPECTRAL_PERIOD = SPECTRAL_KIND_COUNT + 1 };

static inline void fill_spectral(const operand *blocks, shoal_uplo uplo) {
    const int m = blocks->rows, n = blocks->columns, first = random_below(&test_random, SPECTRAL_PERIOD);
    for (int64_t block = 0; m > 0 && n > 0 && block < blocks->count; block++) {
        const int turn = block == 0 ? RANDOM_ENTRIES : (int)((first + block) % SPECTRAL_PERIOD);
        generate_spectral(turn < SPECTRAL_KIND_COUNT ? (spectral_kind)turn : RANDOM_ENTRIES, uplo, m, n,
                          given_block(blocks, block));
        if (turn == SPECTRAL_KIND_COUNT)
            plant_non_finite(uplo, m, n, given_block(blocks, block));
    }
}

#endif
