/* Lets users take turns: the next job is that of whoever holds the fewest slots. */
#include <stdlib.h>

#include <drover/policy.h>

/* Less than one step of qsub -p is worth, so that still comes first. */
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

static double score(void *self, const struct drover_job *job, int64_t now,
                    const struct drover_rating *rating)
{
    (void)now;
    (void)rating;
    const struct policy *policy = self;
    return WEIGHT / (1.0 + (double)policy->services->job_account(job)->running_slots);
}

static bool follows_starts(void *self)
{
    (void)self;
    return true;
}

DROVER_PLUGIN_VERSION("1.0");

DROVER_EXPORT const struct drover_policy_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_policy_ops, DROVER_KIND_POLICY, "turns"),
    .create = create,
    .destroy = free,
    .score = score,
    .follows_starts = follows_starts,
};
