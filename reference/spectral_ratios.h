/* The ratios by which eigenvalues, singular values and their vectors are judged, as in ratios.h. As in
 * LAPACK's eigenvalue testers, ulp is the whole distance from 1 to the next number. Inputs must be finite.
 *
 * Each problem is first scaled to about 1. A value that has overflowed or underflowed stands for whichever
 * number that rounds to it is nearest to LAPACK's for the scaled problem. Values out of order give an
 * infinite ratio. */
#ifndef REFERENCE_SPECTRAL_RATIOS_H
#define REFERENCE_SPECTRAL_RATIOS_H

#include "reference/scalar.h"

#include <shoal/types.h>

#define eigen_ratio PER_PRECISION(eigen_ratio)
#define svd_ratio PER_PRECISION(svd_ratio)
#define polar_ratio PER_PRECISION(polar_ratio)

/* For A x = w B x, where a NULL b is the identity and a NULL x leaves out the last two. The largest of
 * |w - LAPACK's| / (n ulp S |B^-1|), |A X - B X W| / (n ulp S |X|) and |X^H B X - I| / (n ulp cond B), with
 * B's diagonal scaled to about 1. S is |A|, plus |B| |W| if there is a B. */
double eigen_ratio(shoal_uplo uplo, int n, const scalar *a, const scalar *b, const real *w, const scalar *x);

/* With p = max(m, n), the largest of |s - LAPACK's| / (p ulp s[0]) and, unless u is NULL,
 * |A - U S VT| / (p ulp |A|), |U^H U - I| / (m ulp) and |VT VT^H - I| / (n ulp). */
double svd_ratio(int m, int n, const scalar *a, const real *s, const scalar *u, const scalar *vt);

/* The largest of |U^H U - I| / (m ulp), |A - U P| / (m ulp |A|) and P's most negative eigenvalue over
 * m ulp |A|. A NULL p is the Hermitian part of U^H A. */
double polar_ratio(int m, int n, const scalar *a, const scalar *u, const scalar *p);

#endif
