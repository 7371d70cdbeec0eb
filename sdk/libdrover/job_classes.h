/* Job classes: named sets of options in the configuration, which jobs take with -jc. */
#ifndef DROVER_LIBDROVER_JOB_CLASSES_H
#define DROVER_LIBDROVER_JOB_CLASSES_H

#include "libdrover/mentions.h"

/* Appends the options of the class of that name. An error names the class. */
int job_class_read(struct catalog *catalog, const char *name, enum front_end front_end,
                   struct mentions *mentions, struct drover_error *err);

/*
 * Refuses a configuration that has a class whose options no job could use. The master cannot do
 * this, as it reads no options. Faults elsewhere in the configuration are left for it to report.
 * On failure, `place` is the options of the class.
 */
int job_classes_check(const struct config *config, struct config_place *place,
                      struct drover_error *err);

#endif
