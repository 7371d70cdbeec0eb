/*
 * Starts jobs in order, and reserves a place for the first reservation_depth of those that do not
 * fit yet, and for any with -R y. A later job starts only if that delays none of them. A depth of
 * 1 is EASY backfilling, and one that covers every job is conservative backfilling.
 */
#include <stdlib.h>

#include <drover/policy.h>

struct backfill {
    const struct drover_policy_services *core;
    double depth;
    double most_requested; /* reservations for -R y beyond the depth; 0 for no limit */
};

static int create(const struct drover_policy_services *core, const struct drover_config *config,
                  void **self, struct drover_error *err)
{
    struct backfill *backfill = malloc(sizeof *backfill);
    if (!backfill)
        return core->core->fail(err, "out of memory");
    *backfill = (struct backfill){
        .core = core,
        .depth = core->setting_number(config, "scheduler", NULL, "reservation_depth"),
        .most_requested = core->setting_number(config, "scheduler", NULL, "max_reservation"),
    };
    *self = backfill;
    return 0;
}

static void plan(void *self, struct drover_pass *pass)
{
    const struct backfill *backfill = self;
    const struct drover_policy_services *core = backfill->core;
    int in_turn = 0;
    int requested = 0;
    for (const struct drover_job *job = core->next(pass); job; job = core->next(pass)) {
        if (core->start(pass) != DROVER_BUSY)
            continue;
        bool may_request = backfill->most_requested == 0 || requested < backfill->most_requested;
        if (in_turn < backfill->depth)
            in_turn += core->reserve(pass);
        else if (may_request && core->job_wants_reservation(job))
            requested += core->reserve(pass);
    }
}

DROVER_EXPORT const struct drover_policy_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_policy_ops, DROVER_KIND_POLICY, "backfill"),
    .create = create,
    .destroy = free,
    .plan = plan,
};
