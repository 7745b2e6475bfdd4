/* Calling Shoal from SUNDIALS code: in sunrealtype's precision, and with failures as SUNDIALS's codes. */
#ifndef SHOAL_SUNDIALS_CALLS_H
#define SHOAL_SUNDIALS_CALLS_H

#include <shoal_sundials.h>

#if defined(SUNDIALS_DOUBLE_PRECISION)
#define TYPED(routine) shoal_d##routine
#elif defined(SUNDIALS_SINGLE_PRECISION)
#define TYPED(routine) shoal_s##routine
#else
#error "Shoal needs a SUNDIALS in single or double precision"
#endif

/* Integrators take any negative code as final. */
#if SUNDIALS_VERSION_MAJOR >= 7
enum { BAD_INPUT = SUN_ERR_ARG_INCOMPATIBLE, FAILED = SUN_ERR_EXT_FAIL };
#else
enum { BAD_INPUT = SUNLS_ILL_INPUT, FAILED = SUNLS_PACKAGE_FAIL_UNREC };
#endif

#ifdef __cplusplus
#define INTERNAL extern "C"
#else
#define INTERNAL
#endif

/* Keeps the message for shoal_sundials_last_error, and returns `code`. */
INTERNAL int shoal_sundials_fail(int code, const char *format, ...) __attribute__((format(printf, 2, 3)));

static inline int code_of(shoal_status status) {
    return status ? shoal_sundials_fail(FAILED, "%s", shoal_last_error()) : 0;
}

/* For the end of a condition that must hold. */
#define REFUSE(...) (shoal_sundials_fail(BAD_INPUT, __VA_ARGS__), false)

#endif
