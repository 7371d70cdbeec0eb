/*
 * drover-sensor: the process in which one sensor plugin runs. WELCOME brings it the settings. It
 * answers SAMPLE with LOAD and then DONE, or IDLE if the sensor may rest. Values that the plugin
 * collects in between go as a LOAD alone.
 */
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/log.h"
#include "base/paths.h"
#include "execd/sensor_limits.h"
#include "loader/loader.h"
#include "model/config_value.h"
#include "wire/channel.h"

#define PATH_CACHE "cache"
#define CACHE_MODE 0700

enum {
    EXIT_USAGE = 2,
    VALUE_LIMIT = 32768,
    TEXT_LIMIT = 4 * 1024 * 1024
};

enum {
    ARGUMENT_SENSOR = 1,
    ARGUMENT_ROOT,
    ARGUMENT_HOST,
    ARGUMENT_COUNT
};

struct drover_report {
    struct load_report load;
    size_t text_size;
    bool has_varying;
    bool wants_rest;
    const char *fault;
};

/* What the services draw on. A process serves one plugin. */
static struct {
    const char *name;
    const char *host;
    char *cache;
    struct settings settings;
    struct settings parameters;
    int watched_fd;
    struct log_limit log_limit;
    pthread_mutex_t log_lock;
} process = { .watched_fd = -1, .log_lock = PTHREAD_MUTEX_INITIALIZER };

/* NULL if it is refused. */
static struct load_value *add_value(struct drover_report *report, const char *name,
                                    const char *text, enum drover_value_kind kind)
{
    if (!name || !name[0])
        report->fault = "it reported a value without a name";
    else
        report->text_size += strlen(name) + strlen(text_or(text, ""));
    if (report->load.values.count == VALUE_LIMIT || report->text_size > TEXT_LIMIT)
        report->fault = "it reported over 32768 values, or over 4 MiB of them";
    if (report->fault)
        return NULL;
    struct load_value *value = ARRAY_PUSH(&report->load.values);
    *value = (struct load_value){ .name = xstrdup(name),
                                  .text = xstrdup(text),
                                  .fixed = kind == DROVER_VALUE_FIXED };
    report->has_varying = report->has_varying || !value->fixed;
    return value;
}

static void report_number(struct drover_report *report, const char *name, double number,
                          enum drover_value_kind kind)
{
    struct load_value *value = add_value(report, name, NULL, kind);
    if (value)
        value->number = number;
}

static void report_text(struct drover_report *report, const char *name, const char *text,
                        enum drover_value_kind kind)
{
    add_value(report, name, text_or(text, ""), kind);
}

static void report_global(struct drover_report *report, const char *name, const char *text)
{
    struct load_value *value = add_value(report, name, text_or(text, ""), DROVER_VALUE_VARYING);
    if (value)
        value->global = true;
}

static const char *setting(const char *name)
{
    const char *value = settings_get(&process.settings, name);
    return value && !value_is_none(value) ? value : NULL;
}

static const char *parameter(const char *name)
{
    const struct setting *found = settings_find(&process.parameters, name);
    return found ? text_or(found->value, "") : NULL;
}

static const char *host_name(void)
{
    return process.host;
}

static const char *cache_directory(void)
{
    struct drover_error unused;
    return make_directory(process.cache, CACHE_MODE, &unused) < 0 ? NULL : process.cache;
}

static double timeout(void)
{
    double seconds;
    struct drover_error logged_by_execd;
    sensor_timeout(&process.settings, &seconds, &logged_by_execd);
    return seconds;
}

static void rest(struct drover_report *report)
{
    report->wants_rest = true;
}

static void watch(int fd)
{
    process.watched_fd = fd;
}

static PRINTF_LIKE(2) void log_sparingly(enum drover_log_level level, const char *format, ...)
{
    char line[DROVER_ERROR_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    pthread_mutex_lock(&process.log_lock);
    if (log_limit_allows(&process.log_limit, line, clock_monotonic()))
        log_line(level, "sensor %s: %s", process.name, line);
    pthread_mutex_unlock(&process.log_lock);
}

static struct drover_services sensor_core;

static const struct drover_sensor_services services = {
    .size = sizeof services,
    .core = &sensor_core,
    .report_number = report_number,
    .report_text = report_text,
    .report_global = report_global,
    .setting = setting,
    .parameter = parameter,
    .host_name = host_name,
    .cache_directory = cache_directory,
    .timeout = timeout,
    .rest = rest,
    .watch = watch,
};

static void take_settings(struct welcome *welcome)
{
    settings_clear(&process.settings);
    settings_clear(&process.parameters);
    process.settings = welcome->settings;
    welcome->settings = (struct settings){ 0 };
    value_pairs(text_or(setting("sensor_params"), ""), &process.parameters);
}

static int sample(const struct drover_sensor_ops *ops, struct channel *execd,
                  struct drover_error *err)
{
    struct drover_report report = { 0 };
    int status = ops->sample(&services, &report, err);
    if (status >= 0 && report.fault)
        status = FAIL(err, "%s", report.fault);
    if (status >= 0) {
        bool is_all_fixed = report.load.values.count > 0 && !report.has_varying;
        message_encode(&execd->out, MESSAGE_LOAD, &report.load);
        message_encode(&execd->out, report.wants_rest || is_all_fixed ? MESSAGE_IDLE : MESSAGE_DONE,
                       NULL);
    }
    record_clear(&load_report_schema, &report.load);
    return status;
}

static int collect(const struct drover_sensor_ops *ops, struct channel *execd,
                   struct drover_error *err)
{
    struct drover_report report = { 0 };
    int status = ops->collect(&services, &report, err);
    if (status > 0 && report.fault)
        status = FAIL(err, "%s", report.fault);
    if (status > 0)
        message_encode(&execd->out, MESSAGE_LOAD, &report.load);
    record_clear(&load_report_schema, &report.load);
    return status;
}

static int obey(const struct drover_sensor_ops *ops, struct channel *execd,
                struct drover_error *err)
{
    struct message request;
    int status = 0;
    while (status >= 0 && (status = channel_next(execd, &request, err)) > 0) {
        if (request.type == MESSAGE_WELCOME)
            take_settings(request.body);
        else
            status = sample(ops, execd, err);
        message_clear(&request);
    }
    return status;
}

/* Returns 0 once the execd has gone. */
static int serve(const struct drover_sensor_ops *ops, struct channel *execd,
                 struct drover_error *err)
{
    while (channel_drain(execd, WAIT_FOREVER) == 0) {
        struct pollfd sources[] = { { .fd = execd->fd, .events = POLLIN },
                                    { .fd = ops->collect ? process.watched_fd : -1,
                                      .events = POLLIN } };
        poll(sources, LENGTH_OF(sources), WAIT_FOREVER);
        if (channel_fill(execd) < 0)
            break;
        bool has_input = ops->collect && sources[1].revents;
        if ((has_input && collect(ops, execd, err) < 0) || obey(ops, execd, err) < 0)
            return -1;
    }
    return 0;
}

static void set_environment(const char *root)
{
    char *commands = install_directory(INSTALL_COMMANDS);
    setenv("DROVER_ROOT", root, 1);
    setenv("SGE_ROOT", root, 1);
    setenv("SGE_CELL", CELL_NAME, 1);
    setenv("SGE_CLUSTER_NAME", CLUSTER_NAME, 1);
    setenv("SGE_BINARY_PATH", commands, 1);
    free(commands);
}

int main(int argc, char **argv)
{
    if (argc != ARGUMENT_COUNT || argv[ARGUMENT_SENSOR][0] == '-') {
        fputs("drover-sensor is started by drover-execd, and is of no use by hand\n", stderr);
        return EXIT_USAGE;
    }
    /* A plugin that hangs would not notice that the execd has been killed. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    keep_only_descriptor(HELPER_CHANNEL_FD);
    set_environment(argv[ARGUMENT_ROOT]);
    process.name = argv[ARGUMENT_SENSOR];
    process.host = argv[ARGUMENT_HOST];
    process.cache = path_join(argv[ARGUMENT_ROOT], PATH_CACHE);
    sensor_core = core_services;
    sensor_core.log = log_sparingly;

    struct channel execd = channel_open(HELPER_CHANNEL_FD);
    struct drover_error err = { .code = DROVER_ERROR_FAILED,
                                .message = "it failed, and gave no reason" };
    struct plugin *plugin = plugin_load_unrehearsed(process.name, DROVER_KIND_SENSOR, &err);
    if (plugin) {
        plugin->row.is_vital = plugin->ops.sensor.is_vital;
        channel_send(&execd, MESSAGE_PLUGIN, &plugin->row);
        channel_drain(&execd, WAIT_FOREVER);
    }
    int status = plugin ? serve(&plugin->ops.sensor, &execd, &err) : -1;
    if (status < 0) {
        message_encode_error(&execd.out, &err);
        channel_drain(&execd, WAIT_FOREVER);
    }
    plugin_unload(plugin);
    channel_close(&execd);
    return status < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
