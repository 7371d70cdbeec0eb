/* The fields of a job that bjobs -o can name. */
#ifndef DROVER_CLI_LSF_JOB_FIELDS_H
#define DROVER_CLI_LSF_JOB_FIELDS_H

#include "cli/lsf/entry.h"

/* As table_take wants them. */
extern const char job_fields[];

/* Sets those of the plain listing. */
void job_fields_put_basic(struct settings *row, const struct lsf_entry *entry, int64_t task);
/* Sets the others, but for pend_reason. */
void job_fields_put_rest(struct settings *row, const struct lsf_entry *entry, int64_t task);

/* The memory that a job may use on all its hosts, in bytes; INFINITY if there is no limit. */
double job_memory_limit(const struct lsf_entry *entry);
/* The strings of its -R, or NULL. The caller frees the result. */
char *job_requirements(const struct job_spec *spec);

#endif
