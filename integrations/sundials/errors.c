#include "calls.h"

#include <stdarg.h>
#include <stdio.h>

static _Thread_local char message[512];

const char *shoal_sundials_last_error(void) {
    return message;
}

int shoal_sundials_fail(int code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return code;
}
