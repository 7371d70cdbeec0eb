/*
 * Load sensors. Each runs in a process of its own on the execution host, so it may block. One that
 * fails, crashes or misses its deadline is started again, and its values are withdrawn meanwhile.
 * One that reports only fixed values rests: its process ends, and another takes the next sample
 * after ten minutes or when the host's settings change.
 *
 * The process's environment has DROVER_ROOT, SGE_ROOT, SGE_CELL, SGE_CLUSTER_NAME and
 * SGE_BINARY_PATH. The services below may be called only from within an operation, and the strings
 * that they return last until it returns.
 */
#ifndef DROVER_SENSOR_H
#define DROVER_SENSOR_H

#include <stdbool.h>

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
    /* A varying value of the whole cluster. Like any text, it is read as its complex's type. */
    void (*report_global)(struct drover_report *report, const char *name, const char *value);

    /* This host's setting, such as "load_sensor", as qconf shows it. NULL if NONE or unknown. */
    const char *(*setting)(const char *name);
    /* The value of NAME=VALUE in the setting sensor_params; "" for a bare name; or NULL. */
    const char *(*parameter)(const char *name);
    /* The name that this host has in the cluster. */
    const char *(*host_name)(void);
    /* A directory in the cluster for files that may be lost. NULL if it cannot be made. */
    const char *(*cache_directory)(void);
    /* How many seconds an answer may take. */
    double (*timeout)(void);

    /* Lets the sensor rest after this sample, even if it reported no value. */
    void (*rest)(struct drover_report *report);
    /* Has `collect` called whenever `fd` is readable. It replaces the last one; -1 is none. */
    void (*watch)(int fd);
};

struct drover_sensor_ops {
    struct drover_plugin_head head;
    /* Required. Reports every value; they replace those of the last sample. */
    int (*sample)(const struct drover_sensor_services *services, struct drover_report *report,
                  struct drover_error *err);
    /*
     * Optional, for values that arrive between samples; see `watch`. Returns 1 after reporting
     * every value, as `sample` does, or 0 to leave them as they were.
     */
    int (*collect)(const struct drover_sensor_services *services, struct drover_report *report,
                   struct drover_error *err);
    /* The host takes no job until the first sample has ended, or has failed or run out of time. */
    bool is_vital;
};

#endif
