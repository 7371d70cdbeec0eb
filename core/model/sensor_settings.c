#include "model/sensor_settings.h"

#include "base/units.h"
#include "model/config_value.h"

#define DEFAULT_TIMEOUT_SECONDS 30.0
#define SHORTEST_TIMEOUT_SECONDS 1.0
#define LONGEST_TIMEOUT_SECONDS 3600.0

int sensor_params_timeout(const char *params, double *seconds, struct drover_error *err)
{
    struct settings parameters = { 0 };
    value_pairs(params, &parameters);
    const struct setting *given = settings_find(&parameters, "sensor_timeout");
    const char *text = given ? text_or(given->value, "") : NULL;
    int status = 0;
    if (text && (parse_duration(text, seconds, err) < 0 || *seconds < SHORTEST_TIMEOUT_SECONDS ||
                 *seconds > LONGEST_TIMEOUT_SECONDS))
        status = INVALID(err, "sensor_timeout=%s is not a time from 1 second to an hour", text);
    if (!text || status < 0)
        *seconds = DEFAULT_TIMEOUT_SECONDS;
    settings_clear(&parameters);
    return status;
}

int check_sensor_params(const char *value, struct drover_error *err)
{
    double seconds;
    return sensor_params_timeout(value, &seconds, err);
}
