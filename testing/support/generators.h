/* Test matrices, drawn from test_random. The hard kinds follow those of LAPACK's testers. */
#ifndef TESTING_GENERATORS_H
#define TESTING_GENERATORS_H

#include "support/operands.h"

typedef enum {
    KIND_RANDOM,
    KIND_DIAGONAL,
    KIND_UPPER,
    KIND_LOWER,
    KIND_ILL_CONDITIONED,      /* condition sqrt(0.1 / eps) */
    KIND_VERY_ILL_CONDITIONED, /* condition 0.1 / eps */
    KIND_NEAR_UNDERFLOW,
    KIND_NEAR_OVERFLOW,
    KIND_GRADED_COLUMNS, /* from near overflow to near underflow */
    KIND_SCALED_ROWS, /* random, with rows that differ by anything from a little to many times the precision
                       */
    KIND_PENALTIES,   /* random, with some huge entries on the diagonal */
    /* The rest are singular, or may be. */
    KIND_FIRST_COLUMN_ZERO,
    KIND_LAST_COLUMN_ZERO,
    KIND_LAST_HALF_ZERO,
    KIND_ONES,
    KIND_UNIMODULAR, /* elimination meets only 0, 1, -1, i and -i: it is exact, and full of ties */
    KIND_COUNT,
    REGULAR_KIND_COUNT = KIND_FIRST_COLUMN_ZERO
} matrix_kind;

/* The factor of KIND_NEAR_UNDERFLOW. Its reciprocal is that of KIND_NEAR_OVERFLOW. */
#define NEAR_UNDERFLOW (REAL_LIMIT(MIN) / REAL_LIMIT(EPSILON) * 16)

/* Whether elimination or QR of a regular block may end on a zero pivot. */
static inline bool may_round_to_singular(matrix_kind kind) {
    return kind == KIND_VERY_ILL_CONDITIONED || kind == KIND_SCALED_ROWS || kind == KIND_PENALTIES;
}

/* Uniform in [-1, 1). */
scalar random_scalar(void);

void fill_random(const operand *blocks);

/* Multiplies each row, or each column, by a random power of two within `octaves` of 1. Returns the exponents.
 */
const int *scale_randomly(bool by_rows, int octaves, int rows, int columns, scalar *a);

/* Random singular vectors, and singular values that fall evenly in their logarithm. */
void generate_with_condition(double condition, int rows, int columns, scalar *a);

/* A product of two factors with that many columns and rows, and a condition number of 10 if it is full. */
void generate_with_rank(int rank, int m, int n, scalar *a);

/* Between rounding noise and the singular values that generate_with_rank leaves. */
#define CLEAR_TOLERANCE (IS_SINGLE ? (real)3e-5 : (real)1e-10)

void generate_matrix(matrix_kind kind, int rows, int columns, scalar *a);

/* Gives the blocks the first `kinds` kinds in turn, so that hard ones share a warp with easy ones. Returns
 * the kind of each. */
const matrix_kind *fill_with_kinds(const operand *blocks, int kinds);

/* Blocks 1, 1 + CROWD_PERIOD and so on are copies of `member`. The others are hard, and some not finite. */
enum { CROWD_PERIOD = 3 };
void fill_crowd(const operand *blocks, const scalar *member);

/* Well-conditioned triangles. Whatever must not be read is NaN. */
void fill_triangles(const operand *blocks, shoal_uplo uplo, shoal_diag diag);

/* Random blocks that elimination without pivoting handles. */
void fill_dominant(const operand *blocks);

#endif
