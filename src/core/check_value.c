#include "core/check_value.h"

#include <inttypes.h>

bool shoal_check_not_null(const routine_call *call, const char *name, const void *pointer) {
    return pointer || REFUSE(call, "%s must not be NULL", name);
}

bool shoal_check_not_negative(const routine_call *call, const char *name, int64_t value) {
    return value >= 0 || REFUSE(call, "%s is %" PRId64 ", but must not be negative", name, value);
}

bool shoal_check_range(const routine_call *call, const char *name, int64_t value, int64_t lowest,
                       int64_t highest) {
    return (value >= lowest && value <= highest) ||
           REFUSE(call, "%s is %" PRId64 ", but must be from %" PRId64 " to %" PRId64, name, value, lowest,
                  highest);
}

bool shoal_check_trans(const routine_call *call, const char *name, shoal_trans trans) {
    return trans == SHOAL_NO_TRANS || trans == SHOAL_TRANS || trans == SHOAL_CONJ_TRANS ||
           REFUSE(call, "%s is %d, but must be SHOAL_NO_TRANS, SHOAL_TRANS or SHOAL_CONJ_TRANS", name,
                  (int)trans);
}

bool shoal_check_adjoint(const routine_call *call, shoal_trans trans, bool is_complex) {
    if (!is_complex)
        return shoal_check_trans(call, "trans", trans);
    return trans == SHOAL_NO_TRANS || trans == SHOAL_CONJ_TRANS ||
           REFUSE(call, "trans is %d, but must be SHOAL_NO_TRANS or SHOAL_CONJ_TRANS", (int)trans);
}

bool shoal_check_uplo(const routine_call *call, shoal_uplo uplo) {
    return uplo == SHOAL_UPPER || uplo == SHOAL_LOWER ||
           REFUSE(call, "uplo is %d, but must be SHOAL_UPPER or SHOAL_LOWER", (int)uplo);
}

bool shoal_check_uplo_or_full(const routine_call *call, shoal_uplo uplo) {
    return uplo == SHOAL_UPPER || uplo == SHOAL_LOWER || uplo == SHOAL_FULL ||
           REFUSE(call, "uplo is %d, but must be SHOAL_UPPER, SHOAL_LOWER or SHOAL_FULL", (int)uplo);
}

bool shoal_check_side(const routine_call *call, shoal_side side) {
    return side == SHOAL_LEFT || side == SHOAL_RIGHT ||
           REFUSE(call, "side is %d, but must be SHOAL_LEFT or SHOAL_RIGHT", (int)side);
}

bool shoal_check_diag(const routine_call *call, shoal_diag diag) {
    return diag == SHOAL_NON_UNIT || diag == SHOAL_UNIT ||
           REFUSE(call, "diag is %d, but must be SHOAL_NON_UNIT or SHOAL_UNIT", (int)diag);
}
