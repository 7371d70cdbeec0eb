/* LSF's words for a job and its end, which listings and the report in the output file share. */
#ifndef DROVER_MODEL_LSF_WORDS_H
#define DROVER_MODEL_LSF_WORDS_H

#include "model/job.h"
#include "model/run.h"

/* The name as it was given to bsub, unless the job has been renamed since. It borrows. */
const char *lsf_job_name(const struct job_spec *spec) NEVER_NULL;
/* A valid name for the job that bsub calls `title`. The caller frees it. */
char *lsf_valid_name(const char *title) NEVER_NULL;
/* A task's index; 0 if the job is no array. */
int64_t lsf_job_index(const struct job_spec *spec, int64_t task);
/* The command and its arguments. The caller frees the result. */
char *lsf_job_command(const struct job_spec *spec) NEVER_NULL;
/* A path with its %J and %I filled in. The caller frees it. */
char *lsf_expand_path(const char *path, int64_t job, int64_t index) NEVER_NULL;

/* Whether a task that ended so is DONE, and not EXIT. */
bool lsf_is_done(const struct step_result *result);
/* "TERM_RUNLIMIT: job killed ...", for a task of `owner` that the scheduler ended; or else NULL. */
const char *lsf_exit_reason(const struct step_result *result, const char *owner);

#endif
