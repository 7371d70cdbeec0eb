/*
 * Fair share as in LSF: whoever has lately used least for their shares goes first. Each of
 * fairshare_scopes has a ranking of its own, by what was used there.
 */
#include <math.h>
#include <stdlib.h>

#include "fair_tree.h"

/* Of a job that is in none of the scopes. */
#define NEUTRAL_STANDING 0.5

struct fairshare {
    const struct drover_policy_services *core;
    const struct drover_config *config;
    double weight;
    double slot_charge;
    struct contender *room;
    size_t room_size;
    size_t scope_count;
    struct drover_tree *trees[]; /* by scope */
};

static int create(const struct drover_policy_services *core, const struct drover_config *config,
                  void **self, struct drover_error *err)
{
    double slot_charge = core->setting_number(config, "scheduler", NULL, "fairshare_slot_charge");
    if (isinf(slot_charge))
        return core->core->fail(err, "fairshare_slot_charge must be finite, such as 00:05:00");
    size_t count = 0;
    while (core->scope_name(config, count))
        count++;
    struct fairshare *policy = malloc(sizeof *policy + count * sizeof(struct drover_tree *));
    if (!policy)
        return core->core->fail(err, "out of memory");
    *policy = (struct fairshare){
        .core = core,
        .config = config,
        .weight = core->setting_number(config, "scheduler", NULL, "weight_fairshare"),
        .slot_charge = slot_charge,
        .scope_count = count,
    };
    for (size_t i = 0; i < count; i++)
        policy->trees[i] = core->tree_create(config, core->scope_name(config, i));
    *self = policy;
    return 0;
}

static void destroy(void *self)
{
    struct fairshare *policy = self;
    for (size_t i = 0; i < policy->scope_count; i++)
        policy->core->tree_destroy(policy->trees[i]);
    free(policy->room);
    free(policy);
}

static bool make_room(struct fairshare *policy, size_t nodes)
{
    if (nodes <= policy->room_size)
        return true;
    struct contender *room = realloc(policy->room, 2 * nodes * sizeof *room);
    if (!room) {
        policy->core->core->log(DROVER_LOG_ERROR, "fairshare: out of memory; the old ranks stay");
        return false;
    }
    policy->room = room;
    policy->room_size = 2 * nodes;
    return true;
}

static void prepare(void *self, const struct drover_ledger *ledger, int64_t now)
{
    struct fairshare *policy = self;
    const struct drover_policy_services *core = policy->core;
    for (size_t i = 0; i < policy->scope_count; i++) {
        struct drover_tree *tree = policy->trees[i];
        if (core->tree_update(tree, ledger, now) && make_room(policy, core->tree_size(tree)))
            fair_tree_rank(core->tree_node(tree, 0), policy->slot_charge, policy->room);
    }
}

static double score(void *self, const struct drover_job *job, int64_t now,
                    const struct drover_rating *rating)
{
    (void)now;
    (void)rating;
    const struct fairshare *policy = self;
    size_t scope = policy->core->job_scope(policy->config, job);
    if (scope >= policy->scope_count)
        return policy->weight * NEUTRAL_STANDING;
    const struct drover_node *leaf = policy->core->tree_leaf(policy->trees[scope], job);
    return leaf ? policy->weight * leaf->standing : 0;
}

static bool follows_starts(void *self)
{
    const struct fairshare *policy = self;
    return policy->weight != 0 && policy->slot_charge > 0;
}

static const struct drover_tree *report_tree(void *self, size_t index)
{
    const struct fairshare *policy = self;
    return index < policy->scope_count ? policy->trees[index] : NULL;
}

DROVER_EXPORT const struct drover_policy_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_policy_ops, DROVER_KIND_POLICY, "fairshare"),
    .create = create,
    .destroy = destroy,
    .prepare = prepare,
    .score = score,
    .follows_starts = follows_starts,
    .report_tree = report_tree,
};
