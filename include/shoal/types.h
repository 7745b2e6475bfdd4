/* Options, scalar types and the macros that the other headers share. */
#ifndef SHOAL_TYPES_H
#define SHOAL_TYPES_H

#include <stddef.h>
#include <stdint.h>

#define SHOAL_VERSION_MAJOR 0
#define SHOAL_VERSION_MINOR 1
#define SHOAL_VERSION_PATCH 0

#ifdef __cplusplus
#define SHOAL_API extern "C" __attribute__((visibility("default")))
#else
#define SHOAL_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C++" {
#include <complex>
}
typedef std::complex<float> shoal_complex_float;
typedef std::complex<double> shoal_complex_double;
#else
typedef float _Complex shoal_complex_float;
typedef double _Complex shoal_complex_double;
#endif

/* The values are CBLAS's. In a real precision SHOAL_CONJ_TRANS means SHOAL_TRANS. */
typedef enum shoal_trans { SHOAL_NO_TRANS = 111, SHOAL_TRANS = 112, SHOAL_CONJ_TRANS = 113 } shoal_trans;
/* Only syrk and herk take SHOAL_FULL, which CBLAS lacks. */
typedef enum shoal_uplo { SHOAL_UPPER = 121, SHOAL_LOWER = 122, SHOAL_FULL = 123 } shoal_uplo;
typedef enum shoal_diag { SHOAL_NON_UNIT = 131, SHOAL_UNIT = 132 } shoal_diag;
typedef enum shoal_side { SHOAL_LEFT = 141, SHOAL_RIGHT = 142 } shoal_side;

/* C, unlike C++, does not convert `T **` to `const T *const *`. So in C each routine that takes an array of
 * input pointers is also a macro, which adds that const. Any other type of argument passes unchanged.
 * Define SHOAL_NO_INPUT_MACROS to have the plain functions only. */
#if !defined(__cplusplus) && !defined(SHOAL_NO_INPUT_MACROS)
/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type name */
#define SHOAL_INPUTS(type, array) \
    _Generic((array), type **: (const type *const *)(array), \
                      type *const *: (const type *const *)(array), \
                      default: (array))
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */
#endif

#endif
