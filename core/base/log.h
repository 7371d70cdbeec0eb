/* The daemons' log: one line on standard error for each call. Safe from any thread. */
#ifndef DROVER_BASE_LOG_H
#define DROVER_BASE_LOG_H

#include <drover/plugin.h>

#include "base/error.h"
#include "base/memory.h"

#define log_error(...) log_line(DROVER_LOG_ERROR, __VA_ARGS__)
#define log_warning(...) log_line(DROVER_LOG_WARNING, __VA_ARGS__)
#define log_info(...) log_line(DROVER_LOG_INFO, __VA_ARGS__)
#define log_host_warning(host, ...) log_about(DROVER_LOG_WARNING, 0, host, __VA_ARGS__)
#define log_host_info(host, ...) log_about(DROVER_LOG_INFO, 0, host, __VA_ARGS__)

/* Control characters are escaped, so that users' text cannot forge a line. */
void log_line(enum drover_log_level level, const char *format, ...) PRINTF_LIKE(2);
/* The same, with the job and the host that it concerns as fields. 0 and NULL are the topic's. */
void log_about(enum drover_log_level level, int64_t job, const char *host, const char *format, ...)
    PRINTF_LIKE(4);

/* No other thread may be running for the rest. */

/* Sets the fields of a process that serves one host, or one job. */
void log_set_topic(int64_t job, const char *host);

/* Accepts "stderr", "syslog", "syslog:/SOCKET" and "/FILE". */
int log_check_destination(const char *destination, struct drover_error *err);
/* Puts that in place of standard error, so that the process's children log there too. */
int log_redirect(const char *destination, struct drover_error *err);

#endif
