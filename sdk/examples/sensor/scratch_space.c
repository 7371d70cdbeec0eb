/*
 * Reports the free space in a directory as scratch_free. Define that complex, put
 * scratch=DIRECTORY in `sensor_params`, and add scratch_space to `sensors`.
 */
#include <sys/statvfs.h>

#include <drover/sensor.h>

static int sample(const struct drover_sensor_services *services, struct drover_report *report,
                  struct drover_error *err)
{
    const char *path = services->parameter("scratch");
    if (!path)
        return services->core->fail(err, "set scratch=DIRECTORY in sensor_params");
    struct statvfs space;
    if (statvfs(path, &space) < 0)
        return services->core->fail(err, "cannot measure %s: %m", path);
    double bytes = (double)space.f_bavail * (double)space.f_frsize;
    services->report_number(report, "scratch_free", bytes, DROVER_VALUE_VARYING);
    return 0;
}

DROVER_PLUGIN_VERSION("1.0");

DROVER_EXPORT const struct drover_sensor_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_sensor_ops, DROVER_KIND_SENSOR, "scratch_space"),
    .sample = sample,
};
