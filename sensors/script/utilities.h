/* What scripts written for Grid Engine expect to find around them. */
#ifndef DROVER_SCRIPT_UTILITIES_H
#define DROVER_SCRIPT_UTILITIES_H

#include <drover/sensor.h>

/*
 * Puts util/arch and utilbin/ARCH/gethostname in $SGE_ROOT unless they are there, and sets this
 * process's environment for scripts to inherit. A failure is logged.
 */
void utilities_provide(const struct drover_sensor_services *services);

#endif
