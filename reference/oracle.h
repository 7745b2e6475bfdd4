/* What CBLAS and LAPACKE answer for one block. Matrices are packed, and vectors contiguous. */
#ifndef REFERENCE_ORACLE_H
#define REFERENCE_ORACLE_H

#include "reference/scalar.h"

#include <shoal/types.h>

#define oracle_gemm PER_PRECISION(oracle_gemm)
#define oracle_trsv PER_PRECISION(oracle_trsv)
#define oracle_getrf PER_PRECISION(oracle_getrf)
#define oracle_getrs PER_PRECISION(oracle_getrs)
#define oracle_geqrf PER_PRECISION(oracle_geqrf)
#define oracle_form_q PER_PRECISION(oracle_form_q)
#define oracle_apply_q PER_PRECISION(oracle_apply_q)
#define oracle_gels PER_PRECISION(oracle_gels)
#define oracle_eigenvalues PER_PRECISION(oracle_eigenvalues)
#define oracle_singular_values PER_PRECISION(oracle_singular_values)
#define oracle_condition PER_PRECISION(oracle_condition)
#define oracle_gtsv PER_PRECISION(oracle_gtsv)
#define oracle_periodic_gtsv PER_PRECISION(oracle_periodic_gtsv)

void oracle_gemm(shoal_trans transa, shoal_trans transb, int m, int n, int k, scalar alpha, const scalar *a,
                 const scalar *b, scalar beta, scalar *c);

void oracle_trsv(shoal_uplo uplo, shoal_trans trans, shoal_diag diag, int n, const scalar *a, scalar *x);

/* Returns info. */
int oracle_getrf(int m, int n, scalar *a, int *pivots);

void oracle_getrs(shoal_trans trans, int n, int nrhs, const scalar *factors, const int *pivots, scalar *b);

void oracle_geqrf(int m, int n, scalar *a, scalar *tau);

/* Turns the m x n q, which starts with k reflectors, into the first n columns of Q. */
void oracle_form_q(int m, int n, int k, scalar *q, const scalar *tau);

/* c is m x n. In these two, any trans but SHOAL_NO_TRANS is the conjugate transpose. */
void oracle_apply_q(shoal_side side, shoal_trans trans, int m, int n, int k, const scalar *reflectors,
                    const scalar *tau, scalar *c);

/* b has max(m, n) rows. Returns info. */
int oracle_gels(shoal_trans trans, int m, int n, int nrhs, scalar *a, scalar *b);

/* Of A x = w B x, from the lower triangles. A NULL b is the identity. They are NaN if LAPACK fails. */
void oracle_eigenvalues(int n, const scalar *a, const scalar *b, real *values);

void oracle_singular_values(int m, int n, const scalar *a, real *values);

/* In the 2-norm, for a matrix that is not empty. */
double oracle_condition(int m, int n, const scalar *a);

/* Each diagonal has n entries, as in Shoal, and is kept. Returns info. */
int oracle_gtsv(int n, const scalar *lower, const scalar *diagonal, const scalar *upper, scalar *x);

/* The same with lower[0] and upper[n - 1] in the corners. It takes the unknowns in an order that makes a
 * band. */
int oracle_periodic_gtsv(int n, const scalar *lower, const scalar *diagonal, const scalar *upper, scalar *x);

#endif
