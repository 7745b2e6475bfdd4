/* The precision of a typed file outside the library: an oracle, a test or a tool. The build compiles each
 * once per precision. This is deliberately apart from the library's own header, with which it shares no code.
 */
#ifndef REFERENCE_SCALAR_H
#define REFERENCE_SCALAR_H

#include <float.h>
#include <stddef.h>

#if defined(SHOAL_PRECISION_S)
typedef float scalar;
typedef float real;
#define PRECISION_LETTER "s"
#define WITH_LETTER(prefix, name) prefix##s##name
#define REAL_LIMIT(name) FLT_##name
#elif defined(SHOAL_PRECISION_D)
typedef double scalar;
typedef double real;
#define PRECISION_LETTER "d"
#define WITH_LETTER(prefix, name) prefix##d##name
#define REAL_LIMIT(name) DBL_##name
#elif defined(SHOAL_PRECISION_C)
typedef float _Complex scalar;
typedef float real;
#define PRECISION_LETTER "c"
#define WITH_LETTER(prefix, name) prefix##c##name
#define REAL_LIMIT(name) FLT_##name
#elif defined(SHOAL_PRECISION_Z)
typedef double _Complex scalar;
typedef double real;
#define PRECISION_LETTER "z"
#define WITH_LETTER(prefix, name) prefix##z##name
#define REAL_LIMIT(name) DBL_##name
#else
#error "Define the precision of this translation unit"
#endif

#if defined(SHOAL_PRECISION_C) || defined(SHOAL_PRECISION_Z)
#define IS_COMPLEX 1
#define CBLAS_SCALAR(value) (&(const scalar){value})
#else
#define IS_COMPLEX 0
#define CBLAS_SCALAR(value) (value)
#endif

#define SHOAL(name) WITH_LETTER(shoal_, name)
#define CBLAS(name) WITH_LETTER(cblas_, name)
#define LAPACKE(name) WITH_LETTER(LAPACKE_, name##_work)

/* The complex orgqr, ormqr, syrk, syev and sygv are named ungqr, unmqr, herk, heev and hegv. */
#if IS_COMPLEX
#define SHOAL_SYRK(form) SHOAL(herk_##form)
#define CBLAS_SYRK CBLAS(herk)
#define SHOAL_ORGQR(form) SHOAL(ungqr_##form)
#define SHOAL_ORMQR(form) SHOAL(unmqr_##form)
#define LAPACKE_ORGQR LAPACKE(ungqr)
#define LAPACKE_ORMQR LAPACKE(unmqr)
#define SHOAL_SYEV(form) SHOAL(heev_##form)
#define SHOAL_SYGV(form) SHOAL(hegv_##form)
#define LAPACKE_SYEV LAPACKE(heev)
#define LAPACKE_SYGV LAPACKE(hegv)
#else
#define SHOAL_SYRK(form) SHOAL(syrk_##form)
#define CBLAS_SYRK CBLAS(syrk)
#define SHOAL_ORGQR(form) SHOAL(orgqr_##form)
#define SHOAL_ORMQR(form) SHOAL(ormqr_##form)
#define LAPACKE_ORGQR LAPACKE(orgqr)
#define LAPACKE_ORMQR LAPACKE(ormqr)
#define SHOAL_SYEV(form) SHOAL(syev_##form)
#define SHOAL_SYGV(form) SHOAL(sygv_##form)
#define LAPACKE_SYEV LAPACKE(syev)
#define LAPACKE_SYGV LAPACKE(sygv)
#endif

/* The last arguments of LAPACK's syev, sygv and gesvd, which take reals too in the complex precisions. */
#if IS_COMPLEX
#define WORK_AND_REALS(work, count, reals) work, count, reals
#else
#define WORK_AND_REALS(work, count, reals) work, count
#endif

/* LAPACK's letter for the conjugate transpose, which its real QR routines take only as 'T'. */
#define ADJOINT_LETTER (IS_COMPLEX ? 'C' : 'T')

/* Gives a typed function a symbol of its own, so that one program can hold every precision. */
#define PER_PRECISION(name) WITH_LETTER(, _##name)

/* LAPACK's relative machine precision: half the distance from 1 to the next number. */
#define ROUNDOFF (REAL_LIMIT(EPSILON) / 2)

/* A real precision drops the imaginary part. */
static inline scalar make_scalar(double real_part, double imaginary_part) {
    const union {
        real parts[2];
        scalar value;
    } number = {{(real)real_part, (real)imaginary_part}};
    return number.value;
}

static inline int shorter_side(int m, int n) {
    return m < n ? m : n;
}

static inline int longer_side(int m, int n) {
    return m > n ? m : n;
}

/* The index of an entry in a packed column-major matrix. */
static inline size_t packed_index(int rows, int row, int column) {
    return (size_t)row + (size_t)column * (size_t)rows;
}

static inline size_t packed_count(int rows, int columns) {
    return (size_t)rows * (size_t)columns;
}

#endif
