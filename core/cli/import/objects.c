/* Turns what Grid Engine's qconf prints into objects, leaving out the values that are refused. */
#include <string.h>

#include "cli/import/import.h"
#include "cli/qconf/listing.h"
#include "cli/qconf/tree_text.h"
#include "model/quota_rule.h"
#include "model/resource.h"

/* Takes one line of a listing. */
typedef int line_taker(struct import *import, const void *context, const struct line *line,
                       struct drover_error *err);

/* A kind whose objects are listed by one option and shown by another. */
static const struct listed_kind {
    const struct object_kind *kind;
    const char *list_option;
    const char *show_option;
} listed_kinds[] = {
    { &host_kind, "-sel", "-se" },
    { &host_group_kind, "-shgrpl", "-shgrp" },
    { &user_set_kind, "-sul", "-su" },
    { &project_kind, "-sprjl", "-sprj" },
    { &user_kind, "-suserl", "-suser" },
    { &pe_kind, "-spl", "-sp" },
    { &calendar_kind, "-scall", "-scal" },
    { &checkpoint_kind, "-sckptl", "-sckpt" },
    { &queue_kind, "-sql", "-sq" },
    { &quota_set_kind, "-srqsl", "-srqs" },
    { &host_config_kind, "-sconfl", "-sconf" },
};

static void set_or_lose(struct import *import, struct config_object *object, const char *key,
                        const char *hosts, const char *value)
{
    struct drover_error fault;
    if (edit_set(&import->edit, object, key, hosts, value, &fault) == 0)
        return;
    struct label named = label_format("%s: ", key);
    const char *cause =
        fault.message + (text_starts_with(fault.message, named.text) ? strlen(named.text) : 0);
    import_lose(import, object, "%s %s%s%s: %s", key, value, hosts ? " on " : "",
                text_or(hosts, ""), cause);
}

static void set_with_overrides(struct import *import, struct config_object *object,
                               const struct line *line)
{
    struct settings parts = { 0 };
    struct drover_error fault;
    if (overrides_split(line->value, &parts, &fault) < 0)
        import_lose(import, object, "%s: %s", line->key, fault.message);
    ARRAY_EACH(part, &parts)
        set_or_lose(import, object, line->key, *part->name ? part->name : NULL, part->value);
    settings_clear(&parts);
}

static void add_rule(struct import *import, struct config_object *set, const char *rule)
{
    const char *earlier = config_get_own(set, QUOTA_RULES, NULL);
    char *rules =
        xformat("%s%s%s", text_or(earlier, ""), earlier ? QUOTA_RULE_SEPARATOR : "", rule);
    struct drover_error fault;
    if (config_set(set, QUOTA_RULES, NULL, rules, &fault) < 0)
        import_lose(import, set, QUOTA_RULES " %s: %s", rule, fault.message);
    free(rules);
}

static void take_quota_line(struct import *import, struct config_object *set,
                            const struct line *line)
{
    size_t length = strlen(line->value);
    if (text_equal(line->key, QUOTA_RULES)) {
        add_rule(import, set, line->value);
    } else if (length > 1 && *line->value == '"' && line->value[length - 1] == '"') {
        char *plain = xmemdup(line->value + 1, length - 2);
        set_or_lose(import, set, line->key, NULL, *plain ? plain : CONFIG_NONE);
        free(plain);
    } else if (length > 0) { /* the braces have no value */
        set_or_lose(import, set, line->key, NULL, line->value);
    }
}

static bool is_setting(const struct object_kind *kind, const char *key)
{
    if (kind == &host_kind &&
        (text_equal(key, LISTING_LOAD_VALUES) || text_equal(key, LISTING_PROCESSORS)))
        return false;
    return !text_equal(key, kind->name_key);
}

static void take_line(struct import *import, struct config_object *object, const struct line *line)
{
    const struct object_kind *kind = config_kind_of(object);
    if (!is_setting(kind, line->key))
        return;
    if (kind == &quota_set_kind) {
        take_quota_line(import, object, line);
    } else if (!kind_find_attribute(kind, line->key, NULL)) {
        if (!value_is_none(line->value))
            import_lose(import, object, "%s %s: Drover has no such setting here", line->key,
                        line->value);
    } else if (kind->has_overrides) {
        set_with_overrides(import, object, line);
    } else {
        set_or_lose(import, object, line->key, NULL, line->value);
    }
}

/* NULL, and a loss, if the name is refused. */
static struct config_object *open_object(struct import *import, const struct object_kind *kind,
                                         const char *name)
{
    struct drover_error fault;
    struct config_object *object = config_find(&import->config, kind, name);
    if (!object)
        object = config_add(&import->config, kind, name, &fault);
    if (!object)
        texts_adopt(&import->losses,
                    xformat("%s \"%s\": all of it: %s", kind->noun, name, fault.message));
    return object;
}

static int read_object(struct import *import, const struct object_kind *kind, const char *option,
                       const char *name, struct drover_error *err)
{
    struct document document = { 0 };
    int status = import_ask(import, option, name, &document, err);
    if (status == 0 && document.count == 0 && kind != &host_config_kind)
        status = FAIL(err, "%s printed nothing; is that Grid Engine's qconf?", document.path);
    struct config_object *object =
        status == 0 ? open_object(import, kind, text_or(name, CONFIG_GLOBAL)) : NULL;
    for (size_t i = 0; object && i < document.count; i++)
        take_line(import, object, &document.items[i]);
    document_clear(&document);
    return status;
}

static int read_each_line(struct import *import, const char *option, line_taker *take,
                          const void *context, struct drover_error *err)
{
    struct document document = { 0 };
    int status = import_ask(import, option, NULL, &document, err);
    for (size_t i = 0; status == 0 && i < document.count; i++)
        status = take(import, context, &document.items[i], err);
    document_clear(&document);
    return status;
}

static int take_listed(struct import *import, const void *context, const struct line *line,
                       struct drover_error *err)
{
    const struct listed_kind *listed = context;
    if (listed->kind != &host_config_kind || config_find(&import->config, &host_kind, line->key))
        return read_object(import, listed->kind, listed->show_option, line->key, err);
    texts_adopt(&import->losses, xformat("%s \"%s\": all of it: that is no execution host",
                                         listed->kind->noun, line->key));
    return 0;
}

static int take_complex(struct import *import, const void *context, const struct line *line,
                        struct drover_error *err)
{
    static const char *const columns[] = { "shortcut",   "type",    "relop",  "requestable",
                                           "consumable", "default", "urgency" };
    (void)context;
    struct texts cells = { 0 };
    texts_split(&cells, line->value, " \t");
    int status = cells.count < LENGTH_OF(columns)
                     ? FAIL(err, "%s: this is no row of a complex", line->place)
                     : 0;
    struct config_object *complex =
        status == 0 ? open_object(import, &complex_kind, line->key) : NULL;
    for (size_t i = 0; complex && i < LENGTH_OF(columns); i++)
        set_or_lose(import, complex, columns[i], NULL, cells.items[i]);
    /* Univa's further columns are mostly at these defaults. */
    for (size_t i = LENGTH_OF(columns); complex && i < cells.count; i++)
        if (strcmp(cells.items[i], "NO") != 0 && cells.items[i][strspn(cells.items[i], "0.")])
            import_lose(import, complex, "column %zu, %s: Drover has no such column", i + 2,
                        cells.items[i]);
    texts_clear(&cells);
    return status;
}

static int take_role(struct import *import, const void *attribute, const struct line *line,
                     struct drover_error *err)
{
    (void)err;
    struct config_object *roles = config_single(&import->config, &roles_kind);
    char *names = xformat("%s %s", text_or(config_get_own(roles, attribute, NULL), ""), line->key);
    struct drover_error fault;
    if (config_set(roles, attribute, NULL, names, &fault) < 0)
        import_lose(import, roles, "%s: %s", line->key, fault.message);
    free(names);
    return 0;
}

static int read_roles(struct import *import, struct drover_error *err)
{
    static const char *const roles[][2] = { { "-sm", "managers" },
                                            { "-so", "operators" },
                                            { "-sh", "admin_hosts" },
                                            { "-ss", "submit_hosts" } };
    for (size_t i = 0; i < LENGTH_OF(roles); i++)
        if (read_each_line(import, roles[i][0], take_role, roles[i][1], err) < 0)
            return -1;
    return 0;
}

/* Part of a tree would give other shares than the whole, so it is all or nothing. */
static int read_share_tree(struct import *import, struct drover_error *err)
{
    struct document document = { 0 };
    struct drover_error fault;
    int status = import_ask(import, "-sstree", NULL, &document, err);
    if (status == 0 && document.count && tree_text_load(&import->edit, &document, &fault) < 0) {
        texts_adopt(&import->losses, xformat("share tree: all of it: %s", fault.message));
        struct config_objects nodes = config_all(&import->config, &share_node_kind);
        while (nodes.count > 0)
            config_remove(&import->config, &nodes.items[--nodes.count]);
    }
    document_clear(&document);
    return status;
}

static bool is_automatic(const struct config_object *user, const struct config_object *global)
{
    return !text_equal(config_get(user, "delete_time"), "0") &&
           text_equal(config_get(global, "enforce_user"), "auto") &&
           text_equal(config_get(user, "oticket"), config_get(global, "auto_user_oticket")) &&
           text_equal(config_get(user, "fshare"), config_get(global, "auto_user_fshare")) &&
           text_equal(config_get(user, "default_project"),
                      config_get(global, "auto_user_default_project"));
}

/* Grid Engine makes an object for whoever submits. Drover treats them the same without one. */
static void drop_automatic_users(struct import *import)
{
    struct config_objects users = config_all(&import->config, &user_kind);
    while (users.count > 0) {
        struct config_object *user = &users.items[--users.count];
        if (is_automatic(user, config_single(&import->config, &global_kind)))
            config_remove(&import->config, user);
    }
}

/* Otherwise a job that Grid Engine would start could wait here for memory. */
static void keep_memory_unpooled(struct import *import)
{
    set_or_lose(import, config_single(&import->config, &global_kind), "memory_resources", NULL,
                "m_mem_free");
    texts_add(
        &import->remarks,
        "as in Grid Engine, h_vmem and mem_free reserve memory only where they are consumables; "
        "for them to do so everywhere, remove memory_resources from cluster.conf");
}

int import_read_cluster(struct import *import, struct drover_error *err)
{
    if (read_object(import, &global_kind, "-sconf", NULL, err) < 0 ||
        read_object(import, &scheduler_kind, "-ssconf", NULL, err) < 0 ||
        read_each_line(import, "-sc", take_complex, NULL, err) < 0 ||
        read_object(import, &host_kind, "-se", CONFIG_GLOBAL, err) < 0 ||
        read_roles(import, err) < 0)
        return -1;
    for (size_t i = 0; i < LENGTH_OF(listed_kinds); i++)
        if (read_each_line(import, listed_kinds[i].list_option, take_listed, &listed_kinds[i],
                           err) < 0)
            return -1;
    if (read_share_tree(import, err) < 0)
        return -1;
    edit_add_named_hosts(&import->edit);
    drop_automatic_users(import);
    keep_memory_unpooled(import);
    return 0;
}
