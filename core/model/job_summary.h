/* How the tasks of a job have fared, added up as they end. */
#ifndef DROVER_MODEL_JOB_SUMMARY_H
#define DROVER_MODEL_JOB_SUMMARY_H

#include "model/run.h"

enum {
    SUMMARY_MAX_NAMED = 20
};

struct job_summary {
    int64_t succeeded;
    int64_t failed;
    int64_t deleted;    /* while they waited */
    char *failed_tasks; /* the first SUMMARY_MAX_NAMED of them, with commas */
    int64_t start_time; /* of the first run */
    double wall_seconds;
    double cpu_seconds;
    int64_t max_resident_bytes; /* of the largest run */
};

extern const struct schema job_summary_schema;

/* Adds what a run used, whether or not its task ended with it. */
void job_summary_add_usage(struct job_summary *summary, const struct step_result *result,
                           const struct usage *usage);
/* Counts a task that has ended with `result`. */
void job_summary_add_ending(struct job_summary *summary, int64_t task,
                            const struct step_result *result);

#endif
