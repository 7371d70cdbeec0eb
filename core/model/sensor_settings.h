/* The settings that say how sensors run. */
#ifndef DROVER_MODEL_SENSOR_SETTINGS_H
#define DROVER_MODEL_SENSOR_SETTINGS_H

#include "base/error.h"

/* Reads sensor_timeout from sensor_params. On failure, too, `seconds` is fit for use. */
int sensor_params_timeout(const char *params, double *seconds, struct drover_error *err);

/* The `check` of sensor_params. */
int check_sensor_params(const char *value, struct drover_error *err);

#endif
