/* Samples the sensor plugins, each in a process of its own, and reports their values. */
#ifndef DROVER_EXECD_SENSORS_H
#define DROVER_EXECD_SENSORS_H

#include "execd/execd.h"

/* Starts, or carries on with, the sensors that the master's settings name, and reports at once. */
void sensors_start(struct execd *execd);
void sensors_stop(struct execd *execd);
/* Appends a borrowed row for each sensor that has been loaded, or has failed. */
void sensors_list_plugins(const struct execd *execd, struct plugin_rows *rows);

#endif
