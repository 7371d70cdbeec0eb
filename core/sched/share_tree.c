#include "sched/share_tree.h"

#include <sys/param.h>

/* Usage moves slowly, and reading it costs an exponential for each account. */
#define USAGE_PERIOD MS_PER_SECOND

struct node {
    struct drover_node shown;
    ARRAY_OF(struct drover_node *) children;
    char *path;
    char *claim; /* "PROJECT/USER", with either left empty, if it takes jobs */
};

struct counts {
    int64_t ready_jobs;
    int64_t running_tasks;
    int64_t running_slots;
};

/* An account's place in the tree, and what it has added there. */
struct member {
    struct drover_node *leaf; /* or NULL */
    struct counts counts;
};

struct drover_tree {
    char *scope; /* NULL for the whole cluster */
    struct usage_weights weights;
    ARRAY_OF(struct node *) nodes;
    struct map by_claim;
    struct map defaults; /* the share_entry of each `default`, by project or "" */
    struct share_layout layout;
    struct node **placed;            /* by index in the layout */
    ARRAY_OF(struct member) members; /* by account */
    uint64_t version;
    int64_t usage_time;
};

static struct node *add_node(struct drover_tree *tree, struct node *parent, const char *name,
                             int64_t shares)
{
    struct node *node = xalloc(sizeof *node);
    node->path = parent ? share_path_below(parent->path, name) : xstrdup(SHARE_ROOT);
    node->shown = (struct drover_node){ .size = sizeof node->shown,
                                        .path = node->path,
                                        .shares = (double)shares };
    *ARRAY_PUSH(&tree->nodes) = node;
    if (!parent)
        return node;
    node->shown.parent = &parent->shown;
    *ARRAY_PUSH(&parent->children) = &node->shown;
    parent->shown.children = parent->children.items;
    parent->shown.child_count = parent->children.count;
    return node;
}

static void stake_claim(struct drover_tree *tree, struct node *node, const char *project,
                        const char *user)
{
    node->claim = xformat("%s/%s", project, user);
    map_put_text(&tree->by_claim, node->claim, node);
}

static struct node *find_claim(const struct drover_tree *tree, const char *project,
                               const char *user)
{
    char *claim = xformat("%s/%s", project, user);
    struct node *node = map_get_text(&tree->by_claim, claim);
    free(claim);
    return node;
}

static void place_entry(struct drover_tree *tree, size_t index)
{
    struct share_entry *entry = &tree->layout.items[index];
    const char *project = text_or(entry->project, "");
    if (!entry->is_project && text_equal(entry->name, SHARE_DEFAULT)) {
        map_put_text(&tree->defaults, project, entry);
        return;
    }
    struct node *parent = index ? tree->placed[entry->parent] : NULL;
    struct node *node = add_node(tree, parent, entry->name, entry->shares);
    tree->placed[index] = node;
    if (entry->is_project)
        stake_claim(tree, node, project, "");
    else if (parent && entry->children.count == 0)
        stake_claim(tree, node, project, entry->name);
}

bool tree_is_configured(const struct drover_config *config)
{
    return config_all(&((const struct cluster *)config)->config, &share_node_kind).count > 0;
}

struct drover_tree *tree_create(const struct drover_config *config, const char *scope)
{
    const struct cluster *cluster = (const struct cluster *)config;
    struct drover_tree *tree = xalloc(sizeof *tree);
    tree->scope = text_equal(scope, CONFIG_GLOBAL) ? NULL : xstrdup(scope);
    struct drover_error checked_before;
    usage_weights_parse(config_get(cluster->scheduler, "usage_weight_list"), &tree->weights,
                        &checked_before);
    tree->layout = share_layout_create(&cluster->config);
    if (tree->layout.count == 0) {
        *ARRAY_PUSH(&tree->layout) = (struct share_entry){ .shares = 1 };
        *ARRAY_PUSH(&tree->layout) = (struct share_entry){ .name = SHARE_DEFAULT, .shares = 1 };
    }
    tree->placed = xalloc(tree->layout.count * sizeof(struct node *));
    for (size_t i = 0; i < tree->layout.count; i++)
        place_entry(tree, i);
    return tree;
}

void tree_destroy(struct drover_tree *tree)
{
    if (!tree)
        return;
    ARRAY_EACH(node, &tree->nodes) {
        ARRAY_CLEAR(&(*node)->children);
        free((*node)->path);
        free((*node)->claim);
        free(*node);
    }
    ARRAY_CLEAR(&tree->nodes);
    ARRAY_CLEAR(&tree->members);
    map_clear(&tree->by_claim);
    map_clear(&tree->defaults);
    share_layout_clear(&tree->layout);
    free(tree->placed);
    free(tree->scope);
    free(tree);
}

/* A user whom only `default` covers gets a leaf beside it, with its shares. */
static struct node *find_user(struct drover_tree *tree, const char *project, const char *user)
{
    struct node *leaf = find_claim(tree, project, user);
    const struct share_entry *fallback = map_get_text(&tree->defaults, project);
    if (leaf || !fallback)
        return leaf;
    leaf = add_node(tree, tree->placed[fallback->parent], user, fallback->shares);
    stake_claim(tree, leaf, project, user);
    return leaf;
}

static struct node *find_leaf(struct drover_tree *tree, const struct drover_account *account)
{
    struct node *project = account->project ? find_claim(tree, account->project, "") : NULL;
    if (!project)
        return find_user(tree, "", account->user);
    struct node *leaf = find_user(tree, account->project, account->user);
    return leaf || project->children.count ? leaf : project;
}

/* Returns whether that could change a ranking: the length of a queue of jobs cannot. */
static bool recount(struct member *member, const struct account *account, const char *scope)
{
    struct counts was = member->counts;
    struct counts is = { account->shown.ready_jobs, account->shown.running_tasks,
                         account_slots_in(account, scope) };
    member->counts = is;
    for (struct drover_node *node = member->leaf; node; node = node->parent) {
        node->ready_jobs += is.ready_jobs - was.ready_jobs;
        node->running_tasks += is.running_tasks - was.running_tasks;
        node->running_slots += is.running_slots - was.running_slots;
    }
    return is.running_slots != was.running_slots || !is.ready_jobs != !was.ready_jobs;
}

static double weigh(const struct usage_weights *weights, struct amounts used)
{
    return weights->wallclock * used.slot_seconds + weights->cpu * used.cpu_seconds +
           weights->mem * used.memory_gb_seconds + weights->io * used.io_gb;
}

static void read_usage(struct drover_tree *tree, const struct drover_ledger *ledger, int64_t now)
{
    ARRAY_EACH(node, &tree->nodes) {
        (*node)->shown.usage = 0;
        (*node)->shown.widest_task = 0;
    }
    for (size_t i = 0; i < tree->members.count; i++) {
        const struct account *account = ledger->accounts.items[i];
        double usage = weigh(&tree->weights, account_use_in(account, tree->scope, now));
        bool has_jobs = account->shown.ready_jobs || account->shown.running_tasks;
        for (struct drover_node *node = tree->members.items[i].leaf; node; node = node->parent) {
            node->usage += usage;
            node->widest_task = MAX(node->widest_task, has_jobs ? account->latest_slots : 0);
        }
    }
    tree->version = ledger->version;
    tree->usage_time = now;
}

bool tree_update(struct drover_tree *tree, const struct drover_ledger *ledger, int64_t now)
{
    while (tree->members.count < ledger->accounts.count) {
        struct node *leaf = find_leaf(tree, &ledger->accounts.items[tree->members.count]->shown);
        ARRAY_PUSH(&tree->members)->leaf = leaf ? &leaf->shown : NULL;
    }
    bool changed =
        tree->version != ledger->version || llabs(now - tree->usage_time) >= USAGE_PERIOD;
    if (changed)
        read_usage(tree, ledger, now);
    for (size_t i = 0; i < tree->members.count; i++)
        changed |= recount(&tree->members.items[i], ledger->accounts.items[i], tree->scope);
    return changed;
}

size_t tree_size(const struct drover_tree *tree)
{
    return tree->nodes.count;
}

struct drover_node *tree_node(const struct drover_tree *tree, size_t index)
{
    return &tree->nodes.items[index]->shown;
}

struct drover_node *tree_leaf(const struct drover_tree *tree, const struct drover_job *job)
{
    size_t index = job->bucket->claimant->account->shown.index;
    return index < tree->members.count ? tree->members.items[index].leaf : NULL;
}

const char *tree_scope(const struct drover_tree *tree)
{
    return text_or(tree->scope, CONFIG_GLOBAL);
}
