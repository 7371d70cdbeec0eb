/*
 * Scheduling policies. A policy proposes; the core checks and commits, so no policy can
 * oversubscribe a resource. Every operation runs on the master's loop and must not block.
 * Handles are valid only during the call that they are passed to. Times are milliseconds since
 * 1970, and come from the core: a policy never reads a clock.
 */
#ifndef DROVER_POLICY_H
#define DROVER_POLICY_H

#include <stdbool.h>

#include <drover/plugin.h>

struct drover_job;  /* a job with tasks that are ready to start */
struct drover_host; /* a host on which a job fits */
struct drover_pass; /* one walk over the waiting jobs */

enum drover_start_result {
    DROVER_STARTED = 0,
    DROVER_BUSY = 1,       /* it would fit if running jobs ended */
    DROVER_UNSUITABLE = 2, /* it would not */
};

struct drover_policy_services {
    uint32_t size;
    const struct drover_services *core;

    int64_t (*job_id)(const struct drover_job *job);
    const char *(*job_owner)(const struct drover_job *job);
    /* From qsub -p: -1023 to 1024. */
    int (*job_priority)(const struct drover_job *job);
    int64_t (*job_submit_time)(const struct drover_job *job);
    /* The fewest slots that the job accepts. */
    int64_t (*job_slots)(const struct drover_job *job);
    /* The run time that it asked for, in seconds; 0 if it named none. */
    int64_t (*job_run_time)(const struct drover_job *job);
    /* From qsub -R y. */
    bool (*job_wants_reservation)(const struct drover_job *job);

    const char *(*host_name)(const struct drover_host *host);
    /* A load value such as "np_load_avg"; NaN if the host reports none of that name. */
    double (*host_number)(const struct drover_host *host, const char *name);

    /*
     * The best candidate that is left, or NULL when the pass is over. A candidate that did not
     * start is passed over, with the jobs behind it in its bucket. If it was tried and did not
     * fit, jobs that ask for the same are not offered until something changes that could help.
     */
    const struct drover_job *(*next)(struct drover_pass *pass);
    /* Tries to start one task of the candidate that `next` last gave. */
    enum drover_start_result (*start)(struct drover_pass *pass);
};

/* A policy fills in any of the three interfaces. */
struct drover_policy_ops {
    struct drover_plugin_head head;
    /* Required. `services` outlives the policy; `*self` is passed to the other operations. */
    int (*create)(const struct drover_policy_services *services, void **self,
                  struct drover_error *err);
    void (*destroy)(void *self);

    /*
     * Order. Jobs with the same owner, priority and request share a bucket. `key` places a job in
     * its bucket, lowest first, and may not depend on the time. `score` ranks the first jobs of
     * the buckets, highest first. Ties go to the older job.
     */
    double (*key)(void *self, const struct drover_job *job);
    double (*score)(void *self, const struct drover_job *job, int64_t now);

    /* Plan. Walks the candidates with `next` and starts some. Returning early ends the pass. */
    void (*plan)(void *self, struct drover_pass *pass);

    /* Place. Ranks the hosts on which a job fits, highest first. */
    double (*place)(void *self, const struct drover_job *job, const struct drover_host *host);
};

#endif
