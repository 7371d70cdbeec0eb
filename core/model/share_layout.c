/* The share tree's nodes, which the configuration keeps by path, put together as a tree. */
#include <string.h>

#include "model/shares.h"

enum {
    LONGEST_PATH = 1024
};

char *share_path_below(const char *path, const char *name)
{
    return xformat("%s/%s", text_equal(path, SHARE_ROOT) ? "" : path, name);
}

char *share_path_above(const char *path)
{
    size_t length = (size_t)(strrchr(path, '/') - path);
    return xmemdup(path, length ? length : 1);
}

int share_path_check(const char *path, struct drover_error *err)
{
    if (text_equal(path, SHARE_ROOT))
        return 0;
    if (*path != '/' || strstr(path, "//") || path[strlen(path) - 1] == '/')
        return INVALID(err, "\"%s\" is not a path in the share tree, such as /chips/default", path);
    struct texts names = { 0 };
    texts_split(&names, path, "/");
    int status = 0;
    if (names.count > SHARE_MAX_DEPTH || strlen(path) > LONGEST_PATH)
        status = INVALID(err, "a path in the share tree has at most %d levels and %d characters",
                         SHARE_MAX_DEPTH, LONGEST_PATH);
    for (size_t i = 0; status == 0 && i < names.count; i++)
        status = kind_check_name(&user_kind, names.items[i], err);
    texts_clear(&names);
    return status;
}

/* A node before it has its place in the layout. */
struct loose_node {
    char *parent;
    const struct config_object *object;
    double seq_no;
};

struct loose_nodes {
    ARRAY_MEMBERS(struct loose_node);
};

static int compare_loose(const void *a, const void *b)
{
    const struct loose_node *left = a;
    const struct loose_node *right = b;
    int order = strcmp(left->parent, right->parent);
    if (order == 0)
        order = (left->seq_no > right->seq_no) - (left->seq_no < right->seq_no);
    return order ? order : strcmp(left->object->name, right->object->name);
}

static size_t first_child(const struct loose_nodes *nodes, const char *path)
{
    size_t low = 0;
    for (size_t high = nodes->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(nodes->items[middle].parent, path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_entry(struct share_layout *layout, const struct config *config, size_t parent,
                      const struct config_object *object)
{
    struct share_entry *above = &layout->items[parent];
    const char *type = config_get(object, "type");
    struct share_entry entry = { .path = object->name,
                                 .name = strrchr(object->name, '/') + 1,
                                 .shares = (int64_t)config_get_number(object, "shares"),
                                 .depth = above->depth + 1,
                                 .parent = parent };
    entry.is_project =
        text_equal(type, "project") || (text_equal(type, "auto") && !above->project &&
                                        config_find(config, &project_kind, entry.name));
    entry.project = entry.is_project ? entry.name : above->project;
    *ARRAY_PUSH(&above->children) = (int64_t)layout->count;
    *ARRAY_PUSH(layout) = entry;
}

static void add_children(struct share_layout *layout, const struct config *config,
                         const struct loose_nodes *nodes)
{
    size_t parent = layout->count - 1;
    const char *path = layout->items[parent].path;
    for (size_t i = first_child(nodes, path);
         i < nodes->count && text_equal(nodes->items[i].parent, path); i++) {
        add_entry(layout, config, parent, nodes->items[i].object);
        add_children(layout, config, nodes);
    }
}

struct share_layout share_layout_create(const struct config *config)
{
    struct share_layout layout = { 0 };
    struct config_objects objects = config_all(config, &share_node_kind);
    if (objects.count == 0)
        return layout;
    struct share_entry root = { .path = SHARE_ROOT, .name = "Root", .shares = 1 };
    struct loose_nodes nodes = { 0 };
    ARRAY_EACH(object, &objects) {
        if (text_equal(object->name, SHARE_ROOT))
            root.shares = (int64_t)config_get_number(object, "shares");
        else
            *ARRAY_PUSH(&nodes) = (struct loose_node){ share_path_above(object->name), object,
                                                       config_get_number(object, "seq_no") };
    }
    ARRAY_SORT(&nodes, compare_loose);
    *ARRAY_PUSH(&layout) = root;
    add_children(&layout, config, &nodes);
    ARRAY_EACH(node, &nodes)
        free(node->parent);
    ARRAY_CLEAR(&nodes);
    return layout;
}

void share_layout_clear(struct share_layout *layout)
{
    ARRAY_EACH(entry, layout)
        ARRAY_CLEAR(&entry->children);
    ARRAY_CLEAR(layout);
}

static int check_parents(const struct config *config, struct config_place *place,
                         struct drover_error *err)
{
    struct config_objects objects = config_all(config, &share_node_kind);
    ARRAY_EACH(object, &objects) {
        char *parent = share_path_above(object->name);
        bool is_there =
            text_equal(parent, SHARE_ROOT) || config_require(config, &share_node_kind, parent, err);
        free(parent);
        *place = (struct config_place){ .object = object };
        if (!is_there)
            return -1;
    }
    return 0;
}

static int check_entry(const struct config *config, const struct share_layout *layout,
                       const struct share_entry *entry, struct drover_error *err)
{
    const char *outer = layout->items[entry->parent].project;
    if (text_equal(entry->name, SHARE_DEFAULT) && entry->children.count)
        return INVALID(err, "it stands for users, and so can have no nodes under it");
    if (entry->is_project && outer)
        return INVALID(err, "a project cannot be under another, here \"%s\"", outer);
    return !entry->is_project || config_require(config, &project_kind, entry->name, err) ? 0 : -1;
}

/* Whose jobs a node takes, as "PROJECT/USER"; or NULL if it only groups others. */
static char *claim_of(const struct share_entry *entry)
{
    if (entry->is_project)
        return xformat("%s/", entry->name);
    return entry->children.count ? NULL
                                 : xformat("%s/%s", text_or(entry->project, ""), entry->name);
}

int share_layout_check(const struct config *config, struct config_place *place,
                       struct drover_error *err)
{
    int status = check_parents(config, place, err);
    struct share_layout layout = share_layout_create(config);
    struct map paths = { 0 };
    struct texts claims = { 0 };
    for (size_t i = 1; status == 0 && i < layout.count; i++) {
        const struct share_entry *entry = &layout.items[i];
        *place = (struct config_place){ config_find(config, &share_node_kind, entry->path), NULL };
        status = check_entry(config, &layout, entry, err);
        char *claim = claim_of(entry);
        if (!claim)
            continue;
        texts_adopt(&claims, claim);
        const char *other = map_get_text(&paths, claim);
        if (other)
            status = INVALID(err,
                             "%s takes the same jobs; remove one of the two, or if a node above "
                             "one is meant for a project, add that project first",
                             other);
        else
            map_put_text(&paths, claim, (char *)entry->path);
    }
    map_clear(&paths);
    texts_clear(&claims);
    share_layout_clear(&layout);
    return status;
}
