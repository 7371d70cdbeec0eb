/*
 * Load sensors. Each runs in a process of its own on the execution host, so it may block. One that
 * crashes or misses its deadline is started again, and its values are withdrawn meanwhile.
 */
#ifndef DROVER_SENSOR_H
#define DROVER_SENSOR_H

#include <drover/plugin.h>

struct drover_report; /* the values of one sample */

enum drover_value_kind {
    DROVER_VALUE_VARYING = 0, /* such as the load average */
    DROVER_VALUE_FIXED = 1,   /* such as the number of cores: a job that it rules out never fits */
};

struct drover_sensor_services {
    uint32_t size;
    const struct drover_services *core;
    /* Both copy their arguments. Memory is in bytes and time in seconds. */
    void (*report_number)(struct drover_report *report, const char *name, double value,
                          enum drover_value_kind kind);
    void (*report_text)(struct drover_report *report, const char *name, const char *value,
                        enum drover_value_kind kind);
};

struct drover_sensor_ops {
    struct drover_plugin_head head;
    /* Required. Reports every value; they replace those of the last sample. */
    int (*sample)(const struct drover_sensor_services *services, struct drover_report *report,
                  struct drover_error *err);
};

#endif
