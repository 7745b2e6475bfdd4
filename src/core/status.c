#include "core/call.h"

#include <stdarg.h>
#include <stdio.h>

enum { MESSAGE_SIZE = 384 };

static _Thread_local char last_error[MESSAGE_SIZE];

shoal_status shoal_fail(const routine_call *call, shoal_status status, const char *format, ...) {
    const int prefix = snprintf(last_error, MESSAGE_SIZE, "%.64s: ", call->routine);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(last_error + prefix, (size_t)(MESSAGE_SIZE - prefix), format, arguments);
    va_end(arguments);
    return status;
}

const char *shoal_last_error(void) {
    return last_error;
}

const char *shoal_status_name(shoal_status status) {
    switch (status) {
    case SHOAL_SUCCESS:
        return "SHOAL_SUCCESS";
    case SHOAL_ERROR_INVALID_ARGUMENT:
        return "SHOAL_ERROR_INVALID_ARGUMENT";
    case SHOAL_ERROR_OUT_OF_MEMORY:
        return "SHOAL_ERROR_OUT_OF_MEMORY";
    case SHOAL_ERROR_NO_DEVICE:
        return "SHOAL_ERROR_NO_DEVICE";
    case SHOAL_ERROR_NOT_SUPPORTED:
        return "SHOAL_ERROR_NOT_SUPPORTED";
    case SHOAL_ERROR_CAPTURING:
        return "SHOAL_ERROR_CAPTURING";
    case SHOAL_ERROR_DEVICE:
        return "SHOAL_ERROR_DEVICE";
    case SHOAL_ERROR_SINGULAR:
        return "SHOAL_ERROR_SINGULAR";
    case SHOAL_ERROR_CALLBACK:
        return "SHOAL_ERROR_CALLBACK";
    case SHOAL_ERROR_NOT_CONVERGED:
        return "SHOAL_ERROR_NOT_CONVERGED";
    }
    return "not a shoal_status";
}
