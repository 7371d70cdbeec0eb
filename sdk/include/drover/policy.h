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

struct drover_job;    /* a job with tasks that are ready to start */
struct drover_place;  /* a queue on a host, where a job fits */
struct drover_config; /* valid for as long as the policy that is created with it */
struct drover_formula;
struct drover_pass; /* one walk over the waiting jobs */

enum drover_start_result {
    DROVER_STARTED = 0,
    DROVER_BUSY = 1,       /* it would fit if running jobs ended */
    DROVER_UNSUITABLE = 2, /* it would not */
};

/* Places are taken in rising order of `first`, then of `second`, then of seq_no. NaN comes last. */
struct drover_rank {
    double first;
    double second;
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

    const char *(*place_queue)(const struct drover_place *place);
    const char *(*place_host)(const struct drover_place *place);

    /* An attribute as qconf shows it, or NULL. `name` is NULL for "global" and "scheduler". */
    const char *(*setting)(const struct drover_config *config, const char *kind, const char *name,
                           const char *attribute);
    /* A formula over resources and load values, as in qsub -select. NULL on failure. */
    struct drover_formula *(*formula_create)(const struct drover_config *config, const char *text,
                                             struct drover_error *err);
    /* Accepts NULL. */
    void (*formula_destroy)(struct drover_formula *formula);
    /* With the load adjusted for jobs that have just started. NaN if a value is missing there. */
    double (*formula_value)(const struct drover_formula *formula, const struct drover_place *place);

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
    /*
     * Required. Each configuration gets a policy of its own, and is refused if this fails.
     * `services` outlives the policy; `*self` is passed to the other operations.
     */
    int (*create)(const struct drover_policy_services *services, const struct drover_config *config,
                  void **self, struct drover_error *err);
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

    /* Place. Ranks one of the places where a job fits, among those that meet its soft requests. */
    void (*place)(void *self, const struct drover_job *job, const struct drover_place *place,
                  struct drover_rank *rank);
};

#endif
