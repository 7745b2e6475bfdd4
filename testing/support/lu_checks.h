/* What the suites of the LU family share: sizes, hard blocks, and what one block's result must satisfy.
 * Matrices are packed, and `block` only names one in a message. */
#ifndef TESTING_LU_CHECKS_H
#define TESTING_LU_CHECKS_H

#include "support/generators.h"

/* A GPU keeps a block in registers up to 32 and on chip to about 100, and beyond that works in strips of 16
 * or 32 columns. The first list has sizes of each regime, the second lies on both sides of the borders above
 * 33, and the third has a size for each slow regime at which to afford a batch of every kind. */
extern const int regime_sizes[7], border_sizes[16], sizes_for_every_kind[2];

/* Block 0 is random, so that even a batch of two pivots at every step. The others take the other kinds in
 * turn. Returns the kind of each. Solutions and inverses of graded columns overflow in LAPACK too, so
 * `for_solving` has random blocks in their place. */
const matrix_kind *fill_for_elimination(const operand *blocks, bool for_solving);

/* b = op(A) x for a random x, so that scaled matrices have solutions in range. */
void fill_right_sides(shoal_trans trans, const operand *a, const operand *b);

/* (I + ones) x = n + 1 is solved by ones, and has the condition number n + 1. */
void fill_identity_plus_ones(const operand *a, const operand *b);
void expect_ones(int n, const scalar *x, int64_t block);

/* The identity with a subnormal entry in the middle, and the b whose solution is ones. */
void fill_with_a_subnormal_pivot(const operand *a, const operand *b);

typedef enum { EARLY, MIDWAY, LATE, STAGE_COUNT } elimination_stage;

/* Zeroes the pivot column of a step at that stage, and of the last step. Returns the info that follows. */
int make_singular(const operand *blocks, int64_t block, elimination_stage stage);

void expect_info(int info, int expected, int64_t block);

/* The info of a call that has none, for a block that failed. Its result must be NaN. */
enum { UNTOLD_FAILURE = -1 };

static inline int told_info(int info, bool has_info) {
    return has_info || info == 0 ? info : UNTOLD_FAILURE;
}

/* `info` is the call's array or NULL. Without one, the result says whether the block failed. */
int reported_info(const int *info, size_t count, const scalar *result, int64_t block);

/* With rows and then columns equilibrated, the condition number is at least 0.01 / eps. */
void expect_nearly_singular(int m, int n, const scalar *a, int64_t block);

/* gesv and geinv fail on a block that is exactly singular as LAPACK does, and on another only if it nearly
 * is. */
void expect_fitting_info(int n, const scalar *a, matrix_kind kind, int info, int64_t block);

/* 1-based, or 0. */
int first_zero_pivot(int m, int n, const scalar *factors);

/* A small residual, multipliers that only the largest pivot gives, and info that matches U. */
void expect_factors(int m, int n, const scalar *a, const scalar *factors, const int *pivots, int info,
                    int64_t block);

/* The same for gesv, whose info names a zero pivot only where the block is singular at every scale. */
void expect_kept_factors(int n, const scalar *a, const scalar *factors, const int *pivots, int info,
                         int64_t block);

/* The output has the bits that it had before the call. */
void expect_kept(size_t count, const scalar *before, const scalar *after, int64_t block);

/* The same, except that it is all NaN for UNTOLD_FAILURE. */
void expect_no_result(size_t count, const scalar *before, const scalar *after, int info, int64_t block);

/* Where info is 0 or n + 1, a small residual, both as it is and with equilibrated rows. Otherwise no result.
 */
void expect_solution(int n, int nrhs, const scalar *a, const scalar *b, const scalar *x, int info,
                     int64_t block);
void expect_inverse(int n, const scalar *a, const scalar *before, const scalar *inverse, int info,
                    int64_t block);

#endif
