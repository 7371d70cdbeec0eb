/*
 * First come, first served, with higher priorities (qsub -p) first. A job that does not fit lets
 * later ones pass, unless it was submitted with -R y: then freed slots are kept for it.
 */
#include <drover/policy.h>

static const struct drover_policy_services *core;

static int create(const struct drover_policy_services *services, const struct drover_config *config,
                  void **self, struct drover_error *err)
{
    (void)config;
    (void)err;
    core = services;
    *self = NULL;
    return 0;
}

static double score(void *self, const struct drover_job *job, int64_t now)
{
    (void)self;
    (void)now;
    return core->job_priority(job);
}

static void plan(void *self, struct drover_pass *pass)
{
    (void)self;
    for (const struct drover_job *job = core->next(pass); job; job = core->next(pass))
        if (core->start(pass) == DROVER_BUSY && core->job_wants_reservation(job))
            return;
}

DROVER_EXPORT const struct drover_policy_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_policy_ops, DROVER_KIND_POLICY, "fifo"),
    .create = create,
    .score = score, /* ties go to the older job, which is all the rest of the order */
    .plan = plan,
};
