/* The Linux distribution and its version. */
#include <drover/sensor.h>

#include "os_release.h"

static int sample(const struct drover_sensor_services *services, struct drover_report *report,
                  struct drover_error *err)
{
    (void)err;
    FILE *file = fopen("/etc/os-release", "re");
    if (!file)
        file = fopen("/usr/lib/os-release", "re");
    struct os_release release = os_release_read(file);
    if (file)
        fclose(file);
    services->report_text(report, "os_vendor", release.vendor, DROVER_VALUE_FIXED);
    if (release.version[0])
        services->report_text(report, "os_version", release.version, DROVER_VALUE_FIXED);
    return 0;
}

DROVER_EXPORT const struct drover_sensor_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_sensor_ops, DROVER_KIND_SENSOR, "osvendor"),
    .sample = sample,
};
