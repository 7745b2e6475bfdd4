/* What the tests of the Cholesky family share: positive definite blocks, flaws in them, and what a factor
 * must satisfy. */
#ifndef TESTING_CHOLESKY_CHECKS_H
#define TESTING_CHOLESKY_CHECKS_H

#include "support/lu_checks.h"
#include "support/triangles.h"

typedef enum {
    DEFINITE_RANDOM,
    DEFINITE_ILL_CONDITIONED, /* condition 0.01 / (n eps), at which Cholesky is still sure to succeed */
    DEFINITE_NEAR_UNDERFLOW,
    DEFINITE_NEAR_OVERFLOW,
    DEFINITE_GRADED,  /* the diagonal runs from near one to near the other */
    DEFINITE_EXTREME, /* pivots are subnormal, 1 or next to overflow, so the inverse is out of range */
    DEFINITE_KIND_COUNT,
    INVERTIBLE_KIND_COUNT = DEFINITE_EXTREME
} definite_kind;

/* What must not be read is spoilt. */
void generate_definite(definite_kind kind, shoal_uplo uplo, int n, scalar *a);

/* Block 0 is random, and the others take the first `kinds` kinds in turn. */
void fill_definite(const operand *blocks, shoal_uplo uplo, int kinds);

/* Random rows of the size of sqrt(a(i, i)), so that scaled blocks have solutions in range. */
void fill_definite_right_sides(const operand *a, const operand *b);

typedef enum {
    ZERO_PIVOT,
    NEGATIVE_DIAGONAL,
    NAN_DIAGONAL,
    INFINITE_DIAGONAL,
    /* These lie before the diagonal, so the first row takes one of the others. */
    INDEFINITE_PAIR,
    NAN_IN_ROW,
    INFINITY_IN_ROW,
    FLAW_COUNT
} flaw;

/* Makes the minor of order row + 1 fail. */
void plant_flaw(flaw which, shoal_uplo uplo, int n, int row, scalar *a);

/* Gives a few blocks, but not block 0, a random flaw in their first k rows. */
void plant_some_flaws(const operand *blocks, shoal_uplo uplo, int k);

/* Gives every other block a flaw in the first, the middle or the last of its first k rows. */
void plant_flaws_in_turn(const operand *blocks, shoal_uplo uplo, int k, int turn);

/* A batch for that. Where it is affordable, it has each flaw in each of those rows. */
static inline int flawed_batch(int n) {
    return n <= 16 || runs_all_cases() ? 2 * 3 * FLAW_COUNT + 1 : 7;
}

/* The info that the flaws in a's first k rows call for. */
int planted_info(shoal_uplo uplo, int n, int k, const scalar *a);

/* Returns that info, or UNTOLD_FAILURE for a failure where `info`
 * is NULL. Otherwise *info must be the same. */
int expect_planted_info(shoal_uplo uplo, int n, int k, const scalar *a, const int *info, int block);

/* All that poschur promises for such a block, which is potrf's promise where k is n. Returns the same. */
int expect_condensed(shoal_uplo uplo, int n, int k, const scalar *a, const scalar *result, const int *info,
                     int block);

#endif
