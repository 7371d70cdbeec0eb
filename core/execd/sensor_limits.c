#include "execd/sensor_limits.h"

#include <sys/param.h>

#include "base/clock.h"
#include "model/sensor_settings.h"

#define MINUTE (60 * MS_PER_SECOND)
#define REPEAT_INTERVAL (10 * MINUTE)
#define FIRST_PAUSE MS_PER_SECOND
#define LONGEST_PAUSE MINUTE
#define HASH_MULTIPLIER 131

static uint64_t hash_line(const char *line)
{
    uint64_t hash = 0;
    for (; *line; line++)
        hash = hash * HASH_MULTIPLIER + (unsigned char)*line;
    return hash;
}

bool log_limit_allows(struct log_limit *limit, const char *line, int64_t now)
{
    uint64_t hash = hash_line(line);
    size_t recent = 0;
    for (size_t i = 0; i < MIN(limit->count, (size_t)LOG_MEMORY); i++) {
        int64_t age = now - limit->lines[i].time;
        if (limit->lines[i].hash == hash && age < REPEAT_INTERVAL)
            return false;
        if (age < MINUTE)
            recent++;
    }
    if (recent >= LOG_LINES_PER_MINUTE)
        return false;
    size_t oldest = limit->count++ % LOG_MEMORY;
    limit->lines[oldest].hash = hash;
    limit->lines[oldest].time = now;
    return true;
}

int64_t sensor_restart_pause(int64_t last_pause, int64_t lifetime)
{
    if (last_pause == 0 || lifetime >= LONGEST_PAUSE)
        return FIRST_PAUSE;
    return MIN(2 * last_pause, LONGEST_PAUSE);
}

int sensor_timeout(const struct settings *settings, double *seconds, struct drover_error *err)
{
    return sensor_params_timeout(text_or(settings_get(settings, "sensor_params"), ""), seconds,
                                 err);
}
