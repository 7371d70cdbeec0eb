/* The jobs that a simulation replays. */
#ifndef DROVER_SIMULATOR_WORKLOAD_H
#define DROVER_SIMULATOR_WORKLOAD_H

#include "libdrover/client.h"
#include "model/job.h"

enum {
    WORKLOAD_MAX_TASKS = 10000000
};

/* Times are in milliseconds. */
struct traced_job {
    int64_t submit_time;
    int64_t id; /* as in its source; with `task`, it orders jobs that came at the same moment */
    int64_t task;
    int64_t run_time; /* which only the simulator's clock knows */
    int64_t slots;
    int64_t priority;
    char *name;
    char *user;
    char *group; /* or NULL, like the project */
    char *project;
    struct request request;
    int64_t start_time; /* filled in by the replay; 0 if it never started */
};

struct workload {
    ARRAY_OF(struct traced_job) jobs;
    int64_t processors; /* of the machine that it ran on; 0 if that is not known */
    int64_t skipped;    /* records that describe no run */
};

/* Appends the jobs of a file in the Standard Workload Format. */
int workload_read_swf(struct workload *workload, const char *path, struct drover_error *err);
/* Appends the runs in a cluster's history, of the jobs that were submitted from `since` on. */
int workload_read_history(struct workload *workload, struct drover_client *client, int64_t since,
                          struct drover_error *err);

/* Puts the jobs in order of submission. */
void workload_sort(struct workload *workload);
/* Makes every job ask for exactly the time that it takes. */
void workload_make_exact(struct workload *workload);
void workload_clear(struct workload *workload);

/* Sets the time that a job asks for. */
void traced_job_request_time(struct traced_job *job, int64_t milliseconds);

#endif
