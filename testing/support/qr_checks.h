/* What the suites of the QR family share, beyond the LU family's sizes and hard blocks. */
#ifndef TESTING_QR_CHECKS_H
#define TESTING_QR_CHECKS_H

#include "support/lu_checks.h"

/* m >= n. A suite transposes it for a wide block. */
typedef struct {
    int m, n, batch;
} qr_shape;

/* What the squares up to 33 leave out: oblongs in every regime, and squares on both sides of the borders
 * above 33. In each regime one batch has room for every kind of fill_for_elimination. */
enum { QR_SHAPE_COUNT = 44 };
qr_shape qr_shape_at(int index);

/* Plain for an even `turn`. An odd one gives the conjugate transpose, by each name that the precision takes.
 */
shoal_trans some_trans(int turn);

/* Has LAPACK factor the first tau->rows columns of each block, and fills all but the vectors with NaN. */
void turn_into_reflectors(const operand *a, const operand *tau);

/* Random right-hand sides of each block's own scale. Rows that gels must not read are NaN. */
void fill_gels_right_sides(shoal_trans trans, const operand *a, const operand *b);

/* make_singular for gels, which needs a zero row in a wide block. No side may be below 3. */
int make_rank_deficient(const operand *a, int64_t block, elimination_stage stage);

/* A small residual in every column, an orthogonal Q and a real diagonal. Matrices are packed. */
void expect_qr(int m, int n, const scalar *a, const scalar *factors, const scalar *tau, int64_t block);

/* The same for A P, whose pivots must each have been the longest column left. */
void expect_pivoted_qr(int m, int n, const scalar *a, const scalar *factors, const int *jpvt,
                       const scalar *tau, int64_t block);

/* For fill_identity_plus_ones. QR's backward error is allowed n roundings, as in LAPACK's ratios, and the
 * condition number multiplies that. */
void expect_ones_by_qr(int n, const scalar *x, int64_t block);

/* Checks block `index` of the downloaded operands, and returns its info. `infos` is the call's array or NULL,
 * and `block` the block's place in the call. It may fail only if it is nearly rank-deficient. */
int expect_gels(shoal_trans trans, const operand *a, const operand *b, int64_t index, const int *infos,
                int64_t block);

#endif
