/* What qstat -j shows of the cores and ids that a running task has. */
#ifndef DROVER_CLI_JOB_DETAIL_BINDING_H
#define DROVER_CLI_JOB_DETAIL_BINDING_H

#include "model/assignment.h"

/* Each is empty if the task has none. The caller frees the result. */

/* "node1=0,0:0,1 node2=1,0". */
char *assignments_format_cores(const struct assignments *assignments) NEVER_NULL;
/* "gpu=node1=(0 1),port=node1=(65000)". */
char *assignments_format_ids(const struct assignments *assignments) NEVER_NULL;

/* The ids, as an element of qstat -j -xml. */
void assignments_print_xml(const struct assignments *assignments);

#endif
