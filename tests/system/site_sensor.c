/* A site's own sensor, for sensors.bats. The parameter `mode` says how it behaves. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <drover/sensor.h>

enum {
    FLOOD = 100000
};

/* Adds this process's id to the file that the parameter `trace` names. */
static void leave_trace(const struct drover_sensor_services *services)
{
    FILE *file = fopen(services->parameter("trace"), "a");
    if (!file)
        return;
    fprintf(file, "%d\n", (int)getpid());
    fclose(file);
}

static int sample(const struct drover_sensor_services *services, struct drover_report *report,
                  struct drover_error *err)
{
    const char *mode = services->parameter("mode");
    leave_trace(services);
    if (strcmp(mode, "hang") == 0)
        pause();
    if (strcmp(mode, "die") == 0)
        raise(SIGKILL);
    if (strcmp(mode, "fail") == 0)
        return services->core->fail(err, "the probe is unplugged");
    for (int i = 0; strcmp(mode, "flood") == 0 && i < FLOOD; i++) {
        services->core->log(DROVER_LOG_INFO, "chatter %d", i);
        services->report_number(report, "ndisks", i, DROVER_VALUE_VARYING);
    }
    char text[BUFSIZ];
    snprintf(text, sizeof text, "%s-on-%s", mode, services->host_name());
    services->report_text(report, "os_version", text,
                          strcmp(mode, "fixed") == 0 ? DROVER_VALUE_FIXED : DROVER_VALUE_VARYING);
    return 0;
}

DROVER_EXPORT const struct drover_sensor_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_sensor_ops, DROVER_KIND_SENSOR, "site"),
    .sample = sample,
};
