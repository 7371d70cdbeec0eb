/* drover-sensor: the process in which one sensor plugin runs. It answers each SAMPLE with LOAD. */
#include <stdio.h>
#include <unistd.h>

#include "base/files.h"
#include "loader/loader.h"
#include "wire/channel.h"

enum {
    EXIT_USAGE = 2
};

struct drover_report {
    struct load_report load;
};

static void add_value(struct drover_report *report, const char *name, const char *text,
                      double number, enum drover_value_kind kind)
{
    *ARRAY_PUSH(&report->load.values) = (struct load_value){ .name = xstrdup(name),
                                                             .text = xstrdup(text),
                                                             .number = number,
                                                             .fixed = kind == DROVER_VALUE_FIXED };
}

static void report_number(struct drover_report *report, const char *name, double value,
                          enum drover_value_kind kind)
{
    add_value(report, name, NULL, value, kind);
}

static void report_text(struct drover_report *report, const char *name, const char *value,
                        enum drover_value_kind kind)
{
    add_value(report, name, value, 0, kind);
}

static const struct drover_sensor_services services = {
    .size = sizeof services,
    .core = &core_services,
    .report_number = report_number,
    .report_text = report_text,
};

/* Returns 0 once the execd has gone. */
static int serve(const struct plugin *plugin, struct channel *execd, struct drover_error *err)
{
    struct message request;
    while (channel_receive(execd, WAIT_FOREVER, &request, err) == 0) {
        message_clear(&request);
        struct drover_report report = { 0 };
        int status = plugin->ops.sensor.sample(&services, &report, err);
        if (status == 0)
            channel_send(execd, MESSAGE_LOAD, &report.load);
        record_clear(&load_report_schema, &report.load);
        if (status < 0)
            return -1;
    }
    return 0;
}

int main(int argc, char **argv)
{
    if (argc != 2 || argv[1][0] == '-') {
        fputs("drover-sensor is started by drover-execd, and is of no use by hand\n", stderr);
        return EXIT_USAGE;
    }
    keep_only_descriptor(HELPER_CHANNEL_FD);
    struct channel execd = channel_open(HELPER_CHANNEL_FD);
    struct drover_error err;
    struct plugin *plugin = plugin_load(argv[1], DROVER_KIND_SENSOR, &err);
    int status = plugin ? serve(plugin, &execd, &err) : -1;
    if (status < 0) {
        message_encode_error(&execd.out, &err);
        channel_drain(&execd, WAIT_FOREVER);
    }
    plugin_unload(plugin);
    channel_close(&execd);
    return status < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
