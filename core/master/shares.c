/* Listing the policies' share trees, and clearing the usage behind them. */
#include "base/clock.h"
#include "master/apply.h"
#include "master/requests.h"
#include "sched/share_tree.h"

struct listing {
    struct session *session;
    const char *policy;
    const struct drover_tree *tree;
    ARRAY_OF(double) standings; /* of the leaves, falling */
};

static int by_falling_value(const void *a, const void *b)
{
    double left = *(const double *)a;
    double right = *(const double *)b;
    return (left < right) - (left > right);
}

static bool is_ranked(const struct drover_node *node)
{
    return node->parent && node->child_count == 0 && node->standing > 0;
}

/* One more than the number of leaves that stand higher. */
static int64_t rank_of(const struct listing *listing, const struct drover_node *node)
{
    size_t low = 0;
    for (size_t high = listing->standings.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (listing->standings.items[middle] > node->standing)
            low = middle + 1;
        else
            high = middle;
    }
    return (int64_t)low + 1;
}

static void list_node(const struct listing *listing, const struct drover_node *node, double target)
{
    double all_usage = tree_node(listing->tree, 0)->usage;
    struct share_row row = { .policy = (char *)listing->policy,
                             .scope = (char *)tree_scope(listing->tree),
                             .path = (char *)node->path,
                             .shares = (int64_t)node->shares,
                             .target = target,
                             .actual = all_usage > 0 ? node->usage / all_usage : 0,
                             .due = node->due,
                             .usage = node->usage,
                             .running_slots = node->running_slots,
                             .ready_jobs = node->ready_jobs,
                             .rank = is_ranked(node) ? rank_of(listing, node) : 0 };
    session_reply(listing->session, MESSAGE_SHARE_ROW, &row);
    double shares = 0;
    for (size_t i = 0; i < node->child_count; i++)
        shares += node->children[i]->shares;
    for (size_t i = 0; i < node->child_count; i++)
        list_node(listing, node->children[i],
                  shares > 0 ? target * node->children[i]->shares / shares : 0);
}

static void list_tree(struct session *session, const char *policy, const struct drover_tree *tree)
{
    struct listing listing = { .session = session, .policy = policy, .tree = tree };
    for (size_t i = 0; i < tree_size(tree); i++)
        if (is_ranked(tree_node(tree, i)))
            *ARRAY_PUSH(&listing.standings) = tree_node(tree, i)->standing;
    ARRAY_SORT(&listing.standings, by_falling_value);
    list_node(&listing, tree_node(tree, 0), 1);
    ARRAY_CLEAR(&listing.standings);
}

static int list_shares(struct session *session, void *request, struct drover_error *err)
{
    (void)request;
    (void)err;
    struct state *state = session->master->state;
    ARRAY_EACH(policy, &state->backlog->policies.all) {
        if (!policy->ops->report_tree)
            continue;
        if (policy->ops->prepare)
            policy->ops->prepare(policy->self, &state->ledger, clock_now());
        const struct drover_tree *tree;
        for (size_t i = 0; (tree = policy->ops->report_tree(policy->self, i)); i++)
            list_tree(session, policy->ops->head.name, tree);
    }
    return REQUEST_DONE;
}

const struct request_handler list_shares_handler = { .serve = list_shares };

/* With no users, everyone's. */
static int forget_usage(struct session *session, const struct texts *users,
                        struct drover_error *err)
{
    if (!session->is_manager)
        return DENIED(err, "%s must be a manager to clear usage", session->user.name);
    char *whose = users ? texts_join(users, ",") : NULL;
    state_apply(session->master->state, &(struct change){ .type = EVENT_USAGE_CLEARED,
                                                          .actor = session->user.name,
                                                          .reason = whose,
                                                          .users = users });
    free(whose);
    return REQUEST_DONE;
}

static int clear_usage(struct session *session, void *request, struct drover_error *err)
{
    (void)request;
    return forget_usage(session, NULL, err);
}

const struct request_handler clear_usage_handler = { .serve = clear_usage, .changes = true };

static int clear_users_usage(struct session *session, void *request, struct drover_error *err)
{
    return forget_usage(session, &((struct selection *)request)->users, err);
}

const struct request_handler clear_users_usage_handler = { .serve = clear_users_usage,
                                                           .changes = true };
