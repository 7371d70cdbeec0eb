/*
 * Grid Engine's share tree. Among siblings that have jobs, past usage sets what each is due now.
 * The next slot goes to one that holds less than its due, and of those to the one furthest behind.
 */
#include <math.h>
#include <stdlib.h>

#include <drover/policy.h>

/* Spread over siblings by their shares, so that without any usage each is due its target. */
#define USAGE_FLOOR 1.0
#define ROUNDING 1e-6

struct sharetree {
    const struct drover_policy_services *core;
    struct drover_tree *tree; /* NULL if none is configured */
    double tickets;
    double compensation; /* INFINITY for no limit */
};

static int create(const struct drover_policy_services *core, const struct drover_config *config,
                  void **self, struct drover_error *err)
{
    struct sharetree *policy = malloc(sizeof *policy);
    if (!policy)
        return core->core->fail(err, "out of memory");
    double factor = core->setting_number(config, "scheduler", NULL, "compensation_factor");
    *policy = (struct sharetree){
        .core = core,
        .tree = core->tree_is_configured(config) ? core->tree_create(config, "global") : NULL,
        .tickets = core->setting_number(config, "scheduler", NULL, "weight_tickets_share"),
        .compensation = factor > 0 ? factor : INFINITY,
    };
    *self = policy;
    return 0;
}

static void destroy(void *self)
{
    struct sharetree *policy = self;
    policy->core->tree_destroy(policy->tree);
    free(policy);
}

static double active_shares(const struct drover_node *node)
{
    return node->ready_jobs || node->running_tasks ? node->shares : 0;
}

/* Gives each child its target, and leaves its weight in `due`. */
static void weigh_children(const struct drover_node *parent)
{
    double total = 0;
    for (size_t i = 0; i < parent->child_count; i++)
        total += active_shares(parent->children[i]);
    for (size_t i = 0; i < parent->child_count; i++) {
        struct drover_node *child = parent->children[i];
        double part = total > 0 ? active_shares(child) / total : 0;
        child->target = parent->target * part;
        child->due = child->target > 0 ? part * part / (child->usage + USAGE_FLOOR * part) : 0;
    }
}

static double most_due(const struct sharetree *policy, const struct drover_node *node)
{
    return node->target > 0 ? policy->compensation * node->target : 0;
}

/* The factor on the children's weights at which they, each cut to its limit, add up to the parent.
 */
static double find_scale(const struct sharetree *policy, const struct drover_node *parent)
{
    double scale = 0;
    for (;;) {
        double left = parent->due;
        double weights = 0;
        for (size_t i = 0; i < parent->child_count; i++) {
            const struct drover_node *child = parent->children[i];
            if (child->due * scale < most_due(policy, child))
                weights += child->due;
            else
                left -= most_due(policy, child);
        }
        if (weights == 0 || left / weights <= scale)
            return scale;
        scale = left / weights;
    }
}

/*
 * From 1 to 2 while a node holds less than it is due, counting the slot at stake; else below 1.
 * One that is behind may overshoot by a wide task. Otherwise a sibling whose tasks are wider than
 * its due would start one whenever it had none, however much it had used.
 */
static double claim_of(const struct drover_node *node)
{
    if (node->due <= 0)
        return 0;
    const struct drover_node *parent = node->parent;
    double due = node->due / parent->due;
    double slots = (double)(parent->running_slots + 1);
    double held = (double)node->running_slots / slots;
    double behind = due / (node->target / parent->target);
    bool may_overshoot = behind > 1 + ROUNDING && parent->widest_task > 1;
    double slack = may_overshoot ? (double)parent->widest_task / slots : 0;
    return held < due + slack ? 1 + behind / (1 + behind) : due / held;
}

/* The best waiting child inherits its parent's standing whole, so no level outweighs one above. */
static void rank_children(const struct drover_node *parent)
{
    double best = 0;
    for (size_t i = 0; i < parent->child_count; i++) {
        struct drover_node *child = parent->children[i];
        child->standing = claim_of(child);
        if (child->ready_jobs && child->standing > best)
            best = child->standing;
    }
    for (size_t i = 0; i < parent->child_count; i++) {
        struct drover_node *child = parent->children[i];
        if (child->standing > 0)
            child->standing =
                parent->standing * (child->standing < best ? child->standing / best : 1);
    }
}

static void divide(const struct sharetree *policy, const struct drover_node *parent)
{
    weigh_children(parent);
    double scale = find_scale(policy, parent);
    for (size_t i = 0; i < parent->child_count; i++) {
        struct drover_node *child = parent->children[i];
        double limit = most_due(policy, child);
        child->due = child->due * scale < limit ? child->due * scale : limit;
    }
    rank_children(parent);
    for (size_t i = 0; i < parent->child_count; i++)
        if (parent->children[i]->child_count)
            divide(policy, parent->children[i]);
}

static void prepare(void *self, const struct drover_ledger *ledger, int64_t now)
{
    const struct sharetree *policy = self;
    if (!policy->tree || !policy->core->tree_update(policy->tree, ledger, now))
        return;
    struct drover_node *root = policy->core->tree_node(policy->tree, 0);
    root->target = 1;
    root->due = 1;
    root->standing = 1;
    divide(policy, root);
}

/* The job whose turn it is gets one slot's part of the pool, and the others less. */
static void rate(void *self, const struct drover_job *job, int64_t now,
                 struct drover_rating *rating)
{
    (void)now;
    const struct sharetree *policy = self;
    const struct drover_node *leaf =
        policy->tree ? policy->core->tree_leaf(policy->tree, job) : NULL;
    if (!leaf)
        return;
    int64_t slots = policy->core->tree_node(policy->tree, 0)->running_slots + 1;
    rating->share_tickets += policy->tickets * leaf->standing / (double)slots;
    rating->share += leaf->due / (double)(leaf->running_tasks ? leaf->running_tasks : 1);
}

static bool follows_starts(void *self)
{
    const struct sharetree *policy = self;
    return policy->tree && policy->tickets > 0;
}

static const struct drover_tree *report_tree(void *self, size_t index)
{
    const struct sharetree *policy = self;
    return index == 0 ? policy->tree : NULL;
}

DROVER_EXPORT const struct drover_policy_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_policy_ops, DROVER_KIND_POLICY, "sharetree"),
    .create = create,
    .destroy = destroy,
    .prepare = prepare,
    .rate = rate,
    .follows_starts = follows_starts,
    .report_tree = report_tree,
};
