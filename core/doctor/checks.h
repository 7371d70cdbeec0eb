/* The checks. None changes anything, and each adds at least one finding. */
#ifndef DROVER_DOCTOR_CHECKS_H
#define DROVER_DOCTOR_CHECKS_H

#include "doctor/exam.h"
#include "doctor/report.h"

typedef void check_function(const struct exam *exam, struct report *report);

/* These do without a cluster. */
check_function check_programs, check_path, check_plugins, check_cluster;
/* These need one. */
check_function check_permissions, check_keys, check_daemons, check_versions, check_clocks,
    check_cgroups, check_names, check_disk;

#endif
