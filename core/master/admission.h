/* Whether the configuration lets a user submit a job at all. */
#ifndef DROVER_MASTER_ADMISSION_H
#define DROVER_MASTER_ADMISSION_H

#include "model/cluster.h"

/*
 * Gives the job its default project and its department, and checks every list that could bar it.
 * `old` is the job before an alteration, and empty for a new one.
 */
int admission_check(const struct cluster *cluster, struct job_record *job,
                    const struct job_record *old, struct drover_error *err);

#endif
