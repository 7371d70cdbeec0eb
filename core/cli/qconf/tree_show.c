/* Showing the share tree, or nodes of it. */
#include <inttypes.h>
#include <stdio.h>

#include "cli/json.h"
#include "cli/qconf/tree_text.h"
#include "libdrover/configure.h"

enum {
    INDENT = 3
};

enum form {
    FORM_FILE,
    FORM_OUTLINE,
    FORM_NODES,
    FORM_BRANCHES
};

static void add_branch(const struct share_layout *layout, size_t first, struct integers *chosen)
{
    *ARRAY_PUSH(chosen) = (int64_t)first;
    ARRAY_EACH(child, &layout->items[first].children)
        add_branch(layout, (size_t)*child, chosen);
}

/* A node is named by its path, or else is the first of that name. */
static int choose_one(const struct share_layout *layout, const char *name, enum form form,
                      struct integers *chosen, struct drover_error *err)
{
    size_t index = 0;
    while (index < layout->count && !text_equal(layout->items[index].path, name) &&
           !text_equal(layout->items[index].name, name))
        index++;
    if (index == layout->count)
        return NOT_FOUND(err, "Unable to locate %s in sharetree", name);
    if (form == FORM_NODES)
        *ARRAY_PUSH(chosen) = (int64_t)index;
    else
        add_branch(layout, index, chosen);
    return 0;
}

static int choose(const struct command *command, const struct share_layout *layout, enum form form,
                  struct integers *chosen, struct drover_error *err)
{
    if (layout->count == 0)
        return command->json && !command->words.count ? 0 : NOT_FOUND(err, "no sharetree element");
    if (command->words.count == 0)
        return choose_one(layout, SHARE_ROOT, form, chosen, err);
    struct texts names = { 0 };
    int status = command_names(command, 0, &names, err);
    for (size_t i = 0; status == 0 && i < names.count; i++)
        status = choose_one(layout, names.items[i], form, chosen, err);
    texts_clear(&names);
    return status;
}

static void print_json(const struct share_layout *layout, const struct integers *chosen)
{
    struct json_list list = { 0 };
    ARRAY_EACH(index, chosen) {
        const struct share_entry *entry = &layout->items[*index];
        json_t *node = json_object();
        json_set(node, "path", json_from_text(entry->path));
        json_set(node, "shares", json_integer(entry->shares));
        json_set(node, "is_project", json_boolean(entry->is_project));
        json_list_add(&list, node);
    }
    json_list_end(&list);
}

static void print_text(const struct share_layout *layout, const struct integers *chosen,
                       enum form form)
{
    if (form == FORM_FILE) {
        struct buffer text = { 0 };
        tree_text_format(&text, layout);
        fputs(buffer_text(&text), stdout);
        buffer_clear(&text);
        return;
    }
    ARRAY_EACH(index, chosen) {
        const struct share_entry *entry = &layout->items[*index];
        if (form == FORM_OUTLINE)
            say("%*s%s=%" PRId64, (int)entry->depth * INDENT, "", entry->name, entry->shares);
        else
            say("%s=%" PRId64, entry->path, entry->shares);
    }
}

static int show(const struct command *command, enum form form, struct drover_error *err)
{
    struct config config;
    if (client_get_config(command->client, &config, err) < 0)
        return -1;
    struct share_layout layout = share_layout_create(&config);
    struct integers chosen = { 0 };
    int status = choose(command, &layout, form, &chosen, err);
    if (status == 0 && command->json)
        print_json(&layout, &chosen);
    else if (status == 0)
        print_text(&layout, &chosen, form);
    ARRAY_CLEAR(&chosen);
    share_layout_clear(&layout);
    record_clear(&config_schema, &config);
    return status;
}

int qconf_show_tree(const struct command *command, struct drover_error *err)
{
    return show(command, FORM_FILE, err);
}

int qconf_outline_tree(const struct command *command, struct drover_error *err)
{
    return show(command, FORM_OUTLINE, err);
}

int qconf_show_nodes(const struct command *command, struct drover_error *err)
{
    return show(command, FORM_NODES, err);
}

int qconf_show_branches(const struct command *command, struct drover_error *err)
{
    return show(command, FORM_BRANCHES, err);
}
