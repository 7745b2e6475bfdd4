/* Checks of arguments that are plain values. Each returns true, or records a message that names the argument
 * and the rule and returns false. They need nothing of a queue, so the code that makes one can use them. */
#ifndef SHOAL_CORE_CHECK_VALUE_H
#define SHOAL_CORE_CHECK_VALUE_H

#include "core/call.h"

#include <stdbool.h>

#define REFUSE(call, ...) (shoal_fail(call, SHOAL_ERROR_INVALID_ARGUMENT, __VA_ARGS__), false)

bool shoal_check_not_null(const routine_call *call, const char *name, const void *pointer);
bool shoal_check_not_negative(const routine_call *call, const char *name, int64_t value);
bool shoal_check_range(const routine_call *call, const char *name, int64_t value, int64_t lowest,
                       int64_t highest);
bool shoal_check_trans(const routine_call *call, const char *name, shoal_trans trans);
bool shoal_check_uplo(const routine_call *call, shoal_uplo uplo);
bool shoal_check_uplo_or_full(const routine_call *call, shoal_uplo uplo);
bool shoal_check_side(const routine_call *call, shoal_side side);
bool shoal_check_diag(const routine_call *call, shoal_diag diag);

/* For a routine that has op(A) = A^H, but no plain transpose of a complex A. */
bool shoal_check_adjoint(const routine_call *call, shoal_trans trans, bool is_complex);

static inline bool shoal_check_queue(const routine_call *call) {
    return shoal_check_not_null(call, "queue", call->queue);
}

#endif
