/* The lists that callers walk and release. */
#ifndef DROVER_DRMAA_LISTS_H
#define DROVER_DRMAA_LISTS_H

#include <drmaa.h>

#include "model/tasks.h"

/* These two take over the strings. */
drmaa_attr_names_t *list_of_names(struct texts names) NEVER_NULL;
drmaa_attr_values_t *list_of_values(struct texts values) NEVER_NULL;
/* The ids are written as they are asked for, so ten million cost what one does. */
drmaa_job_ids_t *list_of_tasks(int64_t job, struct task_range tasks) NEVER_NULL;

#endif
