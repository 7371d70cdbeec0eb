#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(struct drover_error *err, int code, const char *format, ...)
{
    int saved_errno = errno;
    char message[sizeof err->message]; /* an argument may be the old message */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(err->message, message, strlen(message) + 1);
    err->code = code;
    errno = saved_errno;
}

void error_add_context(struct drover_error *err, const char *format, ...)
{
    char context[sizeof err->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
    error_set(err, err->code, "%s: %s", context, err->message);
}
