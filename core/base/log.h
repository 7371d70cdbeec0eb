/* The daemons' log: one line on standard error for each call. Safe from any thread. */
#ifndef DROVER_BASE_LOG_H
#define DROVER_BASE_LOG_H

#include <drover/plugin.h>

#include "base/memory.h"

#define log_error(...) log_line(DROVER_LOG_ERROR, __VA_ARGS__)
#define log_warning(...) log_line(DROVER_LOG_WARNING, __VA_ARGS__)
#define log_info(...) log_line(DROVER_LOG_INFO, __VA_ARGS__)

/* Control characters are escaped, so that users' text cannot forge a line. */
void log_line(enum drover_log_level level, const char *format, ...) PRINTF_LIKE(2);

#endif
