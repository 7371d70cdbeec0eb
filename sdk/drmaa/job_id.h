/* Ids, as DRMAA's callers hold them: "7", or "7.3" for a task of an array. */
#ifndef DROVER_DRMAA_JOB_ID_H
#define DROVER_DRMAA_JOB_ID_H

#include "drmaa/diagnosis.h"
#include "model/job.h"

struct job_id {
    int64_t job;  /* 0 for any of the session */
    int64_t task; /* 0 for any or all of the job's */
};

/* Returns a DRMAA code. */
int job_id_parse(const char *text, struct job_id *id, struct diagnosis out);
struct label job_id_format(struct job_id id);

#endif
