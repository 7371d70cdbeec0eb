/*
 * Starts jobs in order. With strict_order, a job that has to wait for others to end holds up all
 * behind it. Without, they pass it, unless it was submitted with -R y and they would delay it.
 */
#include <stdlib.h>

#include <drover/policy.h>

struct fifo {
    const struct drover_policy_services *core;
    bool is_strict;
};

static int create(const struct drover_policy_services *core, const struct drover_config *config,
                  void **self, struct drover_error *err)
{
    struct fifo *fifo = malloc(sizeof *fifo);
    if (!fifo)
        return core->core->fail(err, "out of memory");
    fifo->core = core;
    fifo->is_strict = core->setting_number(config, "scheduler", NULL, "strict_order") > 0;
    *self = fifo;
    return 0;
}

static void plan(void *self, struct drover_pass *pass)
{
    const struct fifo *fifo = self;
    const struct drover_policy_services *core = fifo->core;
    for (const struct drover_job *job = core->next(pass); job; job = core->next(pass)) {
        if (core->start(pass) != DROVER_BUSY)
            continue;
        if (fifo->is_strict)
            return;
        if (core->job_wants_reservation(job))
            core->reserve(pass);
    }
}

DROVER_EXPORT const struct drover_policy_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_policy_ops, DROVER_KIND_POLICY, "fifo"),
    .create = create,
    .destroy = free,
    .plan = plan,
};
