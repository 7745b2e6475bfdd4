/* Fortran's names and arguments in one precision. Each character argument adds a length after the last one.
 */
#ifndef TESTING_NETLIB_FORTRAN_H
#define TESTING_NETLIB_FORTRAN_H

#include "netlib/shim.h"
#include "reference/scalar.h"

#include <ctype.h>
#include <stdlib.h>

#define FORTRAN(name) WITH_LETTER(, name##_)

/* The definition that the shim hides. */
#define ORIGINAL(function, routine) ((__typeof__(&(function)))(routine).original)

/* Where a complex routine has a real workspace too. */
#if IS_COMPLEX
#define WORK_PARAMETERS scalar *work, const int *lwork, real *rwork
#define WORK_ARGUMENTS work, lwork, rwork
#else
#define WORK_PARAMETERS scalar *work, const int *lwork
#define WORK_ARGUMENTS work, lwork
#endif

/* For multiplying factors back together. */
#if IS_COMPLEX
typedef long double _Complex wide;
#else
typedef long double wide;
#endif

static inline bool is_letter(const char *option, char capital) {
    return toupper((unsigned char)*option) == capital;
}

static inline shoal_trans trans_of(const char *option) {
    return is_letter(option, 'N') ? SHOAL_NO_TRANS : is_letter(option, 'T') ? SHOAL_TRANS : SHOAL_CONJ_TRANS;
}

static inline shoal_uplo uplo_of(const char *option) {
    return is_letter(option, 'U') ? SHOAL_UPPER : SHOAL_LOWER;
}

static inline shoal_diag diag_of(const char *option) {
    return is_letter(option, 'U') ? SHOAL_UNIT : SHOAL_NON_UNIT;
}

static inline shoal_side side_of(const char *option) {
    return is_letter(option, 'L') ? SHOAL_LEFT : SHOAL_RIGHT;
}

static inline staged stage_matrix(const scalar *a, int rows, int columns, int ld) {
    return stage(a, rows && columns ? packed_index(ld, rows, columns - 1) : 0, sizeof *a);
}

static inline staged stage_vector(const scalar *x, int length, int increment) {
    return stage_matrix(x, 1, length, abs(increment));
}

static inline staged stage_integers(const int *values, int count) {
    return stage(values, (size_t)count, sizeof *values);
}

/* It starts as a value that no tester accepts, so an info that Shoal does not write is noticed. */
static inline staged stage_info(int *info) {
    *info = -999;
    return stage_integers(info, 1);
}

#endif
