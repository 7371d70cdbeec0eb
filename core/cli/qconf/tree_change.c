/* Changing the share tree, whole or node by node, and clearing its usage. */
#include <string.h>

#include "cli/qconf/editor.h"
#include "cli/qconf/tree_text.h"
#include "libdrover/configure.h"

#define LIST_NAME "share tree"
#define TEMPLATE_TREE                                   \
    "id=0\nname=Root\ntype=0\nshares=1\nchildnodes=1\n" \
    "id=1\nname=default\ntype=0\nshares=1\nchildnodes=NONE\n"

struct replacement {
    const struct document *document;
    const char *shown; /* in an editor: the tree as it was; otherwise NULL */
};

/* Returns whether there was one. */
static bool remove_tree(struct config *config)
{
    struct config_objects nodes = config_all(config, &share_node_kind);
    for (size_t i = nodes.count; i-- > 0;)
        config_remove(config, &nodes.items[i]);
    return nodes.count > 0;
}

static char *format_tree(const struct config *config)
{
    struct share_layout layout = share_layout_create(config);
    struct buffer text = { 0 };
    tree_text_format(&text, &layout);
    share_layout_clear(&layout);
    return buffer_take_text(&text);
}

static int replace_tree(struct edit *edit, const void *context, struct drover_error *err)
{
    const struct replacement *replacement = context;
    char *present = format_tree(edit->config);
    bool has_changed = replacement->shown && !text_equal(present, replacement->shown);
    free(present);
    if (has_changed)
        return draft_refuse_conflict(err);
    texts_add(&edit->reports,
              remove_tree(edit->config) ? "changed " LIST_NAME : "created " LIST_NAME);
    return tree_text_load(edit, replacement->document, err);
}

static int save(const struct command *command, const struct document *document, const void *shown,
                struct drover_error *err)
{
    return edit_run(command, replace_tree, &(struct replacement){ document, shown }, err);
}

int qconf_load_tree(const struct command *command, struct drover_error *err)
{
    return draft_load(command, command->words.items[0], save, NULL, err);
}

int qconf_edit_tree(const struct command *command, struct drover_error *err)
{
    struct config config;
    if (edit_check_manager(command, err) < 0 ||
        client_get_config(command->client, &config, err) < 0)
        return -1;
    char *shown = format_tree(&config);
    struct draft draft = { share_node_kind.section, *shown ? shown : TEMPLATE_TREE, !*shown, save,
                           shown };
    int status = draft_edit(command, &draft, err);
    free(shown);
    record_clear(&config_schema, &config);
    return status;
}

static int delete_tree(struct edit *edit, const void *context, struct drover_error *err)
{
    (void)context;
    texts_add(&edit->reports, "removed " LIST_NAME);
    return remove_tree(edit->config) ? 0 : NOT_FOUND(err, LIST_NAME " does not exist");
}

int qconf_delete_tree(const struct command *command, struct drover_error *err)
{
    return edit_run(command, delete_tree, NULL, err);
}

/* What the nodes directly under a path have in common. */
struct family {
    size_t count;
    double next_seq_no;
};

static struct family family_under(const struct config *config, const char *path)
{
    struct family family = { 0 };
    struct config_objects nodes = config_all(config, &share_node_kind);
    ARRAY_EACH(node, &nodes) {
        char *parent = share_path_above(node->name);
        if (text_equal(parent, path) && !text_equal(node->name, SHARE_ROOT)) {
            double seq_no = config_get_number(node, "seq_no");
            family.count++;
            if (seq_no >= family.next_seq_no)
                family.next_seq_no = seq_no + 1;
        }
        free(parent);
    }
    return family;
}

static struct config_object *add_node(struct config *config, const char *path,
                                      struct drover_error *err)
{
    if (share_path_check(path, err) < 0)
        return NULL;
    char *parent = share_path_above(path);
    struct label seq_no = label_format("%.0f", family_under(config, parent).next_seq_no);
    free(parent);
    struct config_object *node = config_add(config, &share_node_kind, path, err);
    return node && config_set(node, "seq_no", NULL, seq_no.text, err) == 0 ? node : NULL;
}

static int set_node(struct config *config, enum verb verb, char *item, struct drover_error *err)
{
    char *shares = strchr(item, '=');
    if (!shares)
        return INVALID(err, "\"%s\" is not PATH=SHARES", item);
    *shares++ = '\0';
    struct config_object *node = config_find(config, &share_node_kind, item);
    if (!node && (verb == VERB_ADD || text_equal(item, SHARE_ROOT)))
        node = add_node(config, item, err);
    else
        node = config_require(config, &share_node_kind, item, err);
    return node ? config_set(node, "shares", NULL, shares, err) : -1;
}

static int delete_node(struct config *config, const char *path, struct drover_error *err)
{
    if (family_under(config, path).count)
        return INVALID(err, "%s has nodes under it; delete those first", path);
    struct config_object *node = config_require(config, &share_node_kind, path, err);
    if (!node)
        return -1;
    config_remove(config, node);
    return 0;
}

static int change_nodes(struct edit *edit, const void *context, struct drover_error *err)
{
    const struct command *command = context;
    enum verb verb = command->option->verb;
    struct texts items = { 0 };
    int status = command_names(command, 0, &items, err);
    for (size_t i = 0; status == 0 && i < items.count; i++)
        status = verb == VERB_DELETE ? delete_node(edit->config, items.items[i], err)
                                     : set_node(edit->config, verb, items.items[i], err);
    texts_clear(&items);
    tree_pin_projects(edit->config);
    texts_add(&edit->reports, "modified " LIST_NAME);
    return status;
}

int qconf_change_nodes(const struct command *command, struct drover_error *err)
{
    return edit_run(command, change_nodes, command, err);
}

static int clear_users_usage(const struct command *command, struct drover_error *err)
{
    struct selection whose = { 0 };
    int status = command_names(command, 0, &whose.users, err);
    if (status == 0)
        status = client_tell(command->client, MESSAGE_CLEAR_USERS_USAGE, &whose, err);
    for (size_t i = 0; status == 0 && i < whose.users.count; i++)
        say_on_stderr("cleared the usage of \"%s\"", whose.users.items[i]);
    record_clear(&selection_schema, &whose);
    return status;
}

int qconf_clear_usage(const struct command *command, struct drover_error *err)
{
    if (command->words.count)
        return clear_users_usage(command, err);
    if (client_tell(command->client, MESSAGE_CLEAR_USAGE, NULL, err) < 0)
        return -1;
    say_on_stderr("cleared the usage of all users and projects");
    return 0;
}
