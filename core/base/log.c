#include "base/log.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/text.h"

enum {
    LINE_MAX_BYTES = 2048
};

static const char *level_name(enum drover_log_level level)
{
    if (level == DROVER_LOG_ERROR)
        return "error";
    return level == DROVER_LOG_WARNING ? "warning" : "info";
}

void log_line(enum drover_log_level level, const char *format, ...)
{
    int saved_errno = errno;
    char message[LINE_MAX_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    int64_t now = clock_now();
    struct buffer line = { 0 };
    buffer_printf(&line, "%s.%03d %s[%d] %s: ", clock_format(now, TIME_ISO).text,
                  (int)(now % MS_PER_SECOND), program_invocation_short_name, (int)getpid(),
                  level_name(level));
    text_add_printable(&line, message);
    buffer_add_char(&line, '\n');
    write_all(STDERR_FILENO, line.data, line.size);
    buffer_clear(&line);
    errno = saved_errno;
}
