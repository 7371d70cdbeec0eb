/*
 * Lets short jobs go first, without starving long ones: a job's score is the part of its stay that
 * it would have spent waiting if it started now. Add short_first to the scheduler's `policies`.
 */
#include <stdlib.h>

#include <drover/policy.h>

#define MS_PER_SECOND 1000.0
/* For a job without -l h_rt. */
#define ASSUMED_SECONDS (24 * 3600.0)
/* Less than one step of qsub -p is worth by default, so that still comes first. */
#define WEIGHT 0.0004

struct policy {
    const struct drover_policy_services *services;
};

static int create(const struct drover_policy_services *services, const struct drover_config *config,
                  void **self, struct drover_error *err)
{
    (void)config;
    struct policy *policy = malloc(sizeof *policy);
    if (!policy)
        return services->core->fail(err, "out of memory");
    policy->services = services;
    *self = policy;
    return 0;
}

static double run_seconds(const struct policy *policy, const struct drover_job *job)
{
    int64_t asked = policy->services->job_run_time(job);
    return asked > 0 ? (double)asked : ASSUMED_SECONDS;
}

static double submit_seconds(const struct policy *policy, const struct drover_job *job)
{
    return (double)policy->services->job_submit_time(job) / MS_PER_SECOND;
}

/* Among one account's like jobs: the one that would have ended first, had none of them waited. */
static double key(void *self, const struct drover_job *job)
{
    return submit_seconds(self, job) + run_seconds(self, job);
}

/* The scores grow at different speeds, so the order can change while nothing else happens. */
static void rate(void *self, const struct drover_job *job, int64_t now,
                 struct drover_rating *rating)
{
    (void)self;
    (void)job;
    (void)now;
    rating->drifts = true;
}

/* Among the first jobs of all accounts. */
static double score(void *self, const struct drover_job *job, int64_t now,
                    const struct drover_rating *rating)
{
    (void)rating;
    double waited = (double)now / MS_PER_SECOND - submit_seconds(self, job);
    return waited > 0 ? WEIGHT * waited / (waited + run_seconds(self, job)) : 0;
}

DROVER_PLUGIN_VERSION("1.0");

DROVER_EXPORT const struct drover_policy_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_policy_ops, DROVER_KIND_POLICY, "short_first"),
    .create = create,
    .destroy = free,
    .key = key,
    .rate = rate,
    .score = score,
};
