/* The host's architecture, as Grid Engine spells it: "lx-amd64". */
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

#include <drover/sensor.h>

static const char *grid_engine_name(const char *machine)
{
    static const char *const names[][2] = {
        { "x86_64", "amd64" },
        { "aarch64", "arm64" },
        { "i686", "x86" },
    };
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++)
        if (strcmp(machine, names[i][0]) == 0)
            return names[i][1];
    return machine;
}

static int sample(const struct drover_sensor_services *services, struct drover_report *report,
                  struct drover_error *err)
{
    struct utsname system;
    if (uname(&system) < 0)
        return services->core->fail(err, "cannot ask for the machine's type: %m");
    char arch[sizeof "lx-" + sizeof system.machine];
    snprintf(arch, sizeof arch, "lx-%s", grid_engine_name(system.machine));
    services->report_text(report, "arch", arch, DROVER_VALUE_FIXED);
    return 0;
}

DROVER_EXPORT const struct drover_sensor_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_sensor_ops, DROVER_KIND_SENSOR, "arch"),
    .sample = sample,
};
