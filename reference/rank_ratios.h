/* Residual ratios, as in ratios.h, for determinants, condition numbers and the routines that reveal rank. A
 * is finite. */
#ifndef REFERENCE_RANK_RATIOS_H
#define REFERENCE_RANK_RATIOS_H

#include "reference/ratios.h"

#define det_ratio PER_PRECISION(det_ratio)
#define log_det_ratio PER_PRECISION(log_det_ratio)
#define rcond_ratio PER_PRECISION(rcond_ratio)
#define geqp3_ratio PER_PRECISION(geqp3_ratio)
#define gelsy_ratio PER_PRECISION(gelsy_ratio)

/* The relative error, over what a change of n eps in each entry of the equilibrated block would explain. A
 * determinant that is out of range must be infinite, or 0. That of a block with an exact zero pivot must be
 * 0. */
double det_ratio(int n, const scalar *a, scalar det);
double log_det_ratio(int n, const scalar *a, scalar sign, real logabs);

/* |rcond - the true one| / (n eps), since an inverse's relative error grows with the condition number. */
double rcond_ratio(int n, const scalar *a, real rcond);

/* The larger of qr_ratio for A P, and the share by which a later column's remaining part is longer than a
 * pivot, over m eps. It is infinite unless jpvt is a permutation. */
double geqp3_ratio(int m, int n, const scalar *a, const scalar *factors, const int *jpvt, const scalar *tau);

/* Against the singular value decomposition, cut to `rank`: the singular values of the leading triangle of
 * `factors`, and each column of x, within what the condition number explains. b and x have max(m, n) rows. */
double gelsy_ratio(int m, int n, int nrhs, const scalar *a, const scalar *b, const scalar *factors,
                   const scalar *x, int rank);

#endif
