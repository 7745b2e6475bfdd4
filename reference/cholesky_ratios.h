/* Residual ratios, as in ratios.h, of the Cholesky family. Only the triangle `uplo` of a block counts.
 * Cholesky's errors do not depend on a symmetric scaling, so each ratio is taken with the diagonal scaled to
 * about 1. */
#ifndef REFERENCE_CHOLESKY_RATIOS_H
#define REFERENCE_CHOLESKY_RATIOS_H

#include "reference/ratios.h"

#define cholesky_ratio PER_PRECISION(cholesky_ratio)
#define definite_solve_ratio PER_PRECISION(definite_solve_ratio)
#define factored_solve_ratio PER_PRECISION(factored_solve_ratio)
#define definite_inverse_ratio PER_PRECISION(definite_inverse_ratio)

/* max |L L^H + S - A| / (n eps max |A|), where `result` has k columns of L and then the Schur complement S.
 * It is infinite unless L's diagonal is real and positive. */
double cholesky_ratio(shoal_uplo uplo, int n, int k, const scalar *a, const scalar *result);

/* solve_ratio, given A or given its factor. */
double definite_solve_ratio(shoal_uplo uplo, int n, int nrhs, const scalar *a, const scalar *b,
                            const scalar *x);
double factored_solve_ratio(shoal_uplo uplo, int n, int nrhs, const scalar *factor, const scalar *b,
                            const scalar *x);

/* inverse_ratio, for both triangles of the inverse. */
double definite_inverse_ratio(shoal_uplo uplo, int n, const scalar *a, const scalar *inverse);

#endif
