/* What the suites of the LU family share: sizes, hard blocks, and what one block's result must satisfy.
 * Matrices are packed, and `block` only names one in a message. */
#ifndef TESTING_LU_CHECKS_H
#define TESTING_LU_CHECKS_H

#include "support/generators.h"

/* A GPU keeps a block in registers up to 32 and on chip to about 128, and beyond that works in panels of 32
 * or 64 columns. The first list has sizes of each regime, the second lies on both sides of the borders above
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

/* Unless rounding alone decides whether a block of this kind has a zero pivot. */
void expect_lapacks_info(int m, int n, const scalar *a, matrix_kind kind, int info, int64_t block);

/* A small residual, multipliers that only the largest pivot gives, and info that matches U. */
void expect_factors(int m, int n, const scalar *a, const scalar *factors, const int *pivots, int info,
                    int64_t block);

/* The output of a singular block has the bits that it had before the call. */
void expect_kept(size_t count, const scalar *before, const scalar *after, int64_t block);

/* A small residual where info is 0. Otherwise the output has the bits that it had before the call. */
void expect_solution(int n, int nrhs, const scalar *a, const scalar *b, const scalar *x, int info,
                     int64_t block);
void expect_inverse(int n, const scalar *a, const scalar *before, const scalar *inverse, int info,
                    int64_t block);

#endif
