/* The bounds on a sensor that the execd and the sensor's own process share. No I/O and no clock. */
#ifndef DROVER_EXECD_SENSOR_LIMITS_H
#define DROVER_EXECD_SENSOR_LIMITS_H

#include "base/error.h"
#include "model/setting.h"

enum {
    LOG_LINES_PER_MINUTE = 30,
    LOG_MEMORY = 64 /* how many lines are remembered */
};

/* The lines that were let through last. A zeroed one is ready. */
struct log_limit {
    struct {
        uint64_t hash;
        int64_t time;
    } lines[LOG_MEMORY];
    size_t count;
};

/* Whether to log a line: not if it was in the last ten minutes, nor past LOG_LINES_PER_MINUTE. */
bool log_limit_allows(struct log_limit *limit, const char *line, int64_t now);

/* The milliseconds to wait before a restart, given the last such pause (or 0) and its life since.
 */
int64_t sensor_restart_pause(int64_t last_pause, int64_t lifetime);

/* Reads sensor_timeout from a host's settings. On failure, too, `seconds` is fit for use. */
int sensor_timeout(const struct settings *settings, double *seconds, struct drover_error *err);

#endif
