/* The lines of Grid Engine's reporting file. The same event always gives the same lines. */
#ifndef DROVER_REPORTING_RECORDS_H
#define DROVER_REPORTING_RECORDS_H

#include <stdbool.h>
#include <stdio.h>

#include <drover/observer.h>

/* Writes whatever new_job and, if asked, job_log records the event calls for. */
void records_write_event(FILE *out, const struct drover_observer_services *services,
                         const struct drover_record *event, bool with_job_log);
/* Writes an acct record, given its line of the accounting file. */
void records_write_accounting(FILE *out, const struct drover_observer_services *services,
                              const struct drover_record *record, const char *line);

#endif
