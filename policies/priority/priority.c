/* Grid Engine's priority: qsub -p, urgency and tickets, each from 0 to 1 and with its weight. */
#include <stdlib.h>

#include <drover/policy.h>

#define PRIORITY_RANGE 2048.0

struct weights {
    const struct drover_policy_services *core;
    double priority;
    double urgency;
    double ticket;
};

static int create(const struct drover_policy_services *core, const struct drover_config *config,
                  void **self, struct drover_error *err)
{
    struct weights *weights = malloc(sizeof *weights);
    if (!weights)
        return core->core->fail(err, "out of memory");
    *weights = (struct weights){
        .core = core,
        .priority = core->setting_number(config, "scheduler", NULL, "weight_priority"),
        .urgency = core->setting_number(config, "scheduler", NULL, "weight_urgency"),
        .ticket = core->setting_number(config, "scheduler", NULL, "weight_ticket"),
    };
    *self = weights;
    return 0;
}

static double score(void *self, const struct drover_job *job, int64_t now,
                    const struct drover_rating *rating)
{
    (void)now;
    const struct weights *weights = self;
    double priority_rank = weights->core->job_priority(job) / PRIORITY_RANGE + 0.5;
    return weights->priority * priority_rank + weights->urgency * rating->urgency_rank +
           weights->ticket * rating->ticket_rank;
}

DROVER_EXPORT const struct drover_policy_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_policy_ops, DROVER_KIND_POLICY, "priority"),
    .create = create,
    .destroy = free,
    .score = score,
};
