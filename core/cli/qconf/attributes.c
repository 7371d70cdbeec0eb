/* Changing single attributes: -aattr, -mattr, -rattr, -dattr, their file forms, and -purge. */
#include <string.h>

#include "cli/qconf/change.h"
#include "cli/qconf/quota_rules.h"
#include "cli/qconf/text.h"

/* Where the names of the objects start among an option's words. */
enum {
    AFTER_FILE = 2,
    AFTER_PURGED = 2,
    AFTER_VALUE = 3
};

/* One attribute of one object, perhaps on some hosts only. */
struct spot {
    struct edit *edit;
    struct config_object *object;
    const char *hosts;
    const struct attribute *attribute;
    const char *rule; /* from SET/RULE, for a resource quota set */
};

struct errand;
typedef int spot_change(const struct errand *errand, struct spot spot, struct drover_error *err);

struct errand {
    const struct command *command;
    size_t first_name;
    const struct line *lines;
    size_t line_count;
    spot_change *change;
};

/* An override starts empty, as in Grid Engine; a local configuration from the global one. */
static const char *present_value(const struct spot *spot)
{
    const char *name = spot->attribute->name;
    const char *own = config_get_own(spot->object, name, spot->hosts);
    if (own || spot->hosts)
        return text_or(own, CONFIG_NONE);
    if (config_kind_of(spot->object) == &host_config_kind)
        return config_get(config_single(spot->edit->config, &global_kind), name);
    return config_get(spot->object, name);
}

static int set(const struct spot *spot, const char *value, struct drover_error *err)
{
    return edit_set(spot->edit, spot->object, spot->attribute->name, spot->hosts, value, err);
}

static void remark(const struct spot *spot, const char *item, const char *what)
{
    texts_adopt(&spot->edit->non_changes,
                xformat("No modification because \"%s\" %s in \"%s\" of \"%s%s%s\"", item, what,
                        spot->attribute->name, spot->object->name, spot->hosts ? "@" : "",
                        text_or(spot->hosts, "")));
}

/* Items with a value go by their name. */
static char **find_item(const struct attribute *attribute, const struct texts *items,
                        const char *item)
{
    size_t length = strcspn(item, "=");
    bool ignores_case = attribute->type == ATTRIBUTE_WORDS || attribute->type == ATTRIBUTE_VALUES ||
                        attribute->type == ATTRIBUTE_FACTORS ||
                        (attribute->type == ATTRIBUTE_HOSTS && *item != '@');
    ARRAY_EACH(other, items)
        if (strcspn(*other, "=") == length &&
            (ignores_case ? strncasecmp : strncmp)(*other, item, length) == 0)
            return other;
    return NULL;
}

/* Returns whether the list has changed. */
static bool change_item(const struct spot *spot, enum verb verb, struct texts *items,
                        const char *item)
{
    char **found = find_item(spot->attribute, items, item);
    if (verb == VERB_DELETE ? !found : found && verb == VERB_ADD) {
        remark(spot, found ? *found : item, found ? "already exists" : "does not exist");
        return false;
    }
    if (verb == VERB_DELETE) {
        free(*found);
        ARRAY_REMOVE(items, found);
    } else if (found) {
        text_replace(found, item);
    } else {
        texts_add(items, item);
    }
    return true;
}

static int change_list(const struct spot *spot, enum verb verb, const char *value,
                       struct drover_error *err)
{
    struct texts items = { 0 };
    struct texts given = { 0 };
    value_items(present_value(spot), &items);
    value_items(value, &given);
    bool changed = false;
    ARRAY_EACH(item, &given)
        changed |= change_item(spot, verb, &items, *item);
    char *list = value_join(spot->attribute, &items);
    int status = changed ? set(spot, list, err) : 0;
    free(list);
    texts_clear(&given);
    texts_clear(&items);
    return status;
}

/* As Grid Engine does, -mattr adds to a list of things; other lists are one value to it. */
static bool sets_whole(const struct spot *spot, enum verb verb, const char *value)
{
    const struct attribute *attribute = spot->attribute;
    if (verb == VERB_REPLACE || !attribute_is_list(attribute) ||
        (attribute->is_single && verb != VERB_DELETE))
        return true;
    if (verb == VERB_ADD)
        return value_is_none(value) && value_is_none(present_value(spot));
    return verb == VERB_MODIFY && (value_is_none(value) || attribute->type == ATTRIBUTE_WORDS ||
                                   kind_is_configuration(config_kind_of(spot->object)));
}

static int delete_value(const struct spot *spot, const char *value, struct drover_error *err)
{
    char *normal = value_normalise(spot->attribute, value, err);
    if (!normal)
        return FAIL_IN(err, "%s", spot->attribute->name);
    bool is_there = text_equal(normal, present_value(spot));
    free(normal);
    if (is_there)
        return set(spot, NULL, err);
    remark(spot, value, "does not exist");
    return 0;
}

static int change_value(const struct spot *spot, enum verb verb, const char *value,
                        struct drover_error *err)
{
    /* Some of Grid Engine's lists are only text here, and to replace one would lose its items. */
    const char *own = config_get_own(spot->object, spot->attribute->name, spot->hosts);
    if (verb == VERB_ADD && spot->attribute->type == ATTRIBUTE_TEXT && own &&
        !text_equal(own, value))
        return INVALID(err, "%s is one value, and is \"%s\" already; replace it with -mattr",
                       spot->attribute->name, own);
    if (!sets_whole(spot, verb, value))
        return change_list(spot, verb, value, err);
    return verb == VERB_DELETE ? delete_value(spot, value, err) : set(spot, value, err);
}

static int change_parts(struct spot spot, enum verb verb, const char *value,
                        struct drover_error *err)
{
    if (spot.attribute->type == ATTRIBUTE_RULES)
        return qconf_change_quota_rules(spot.object, spot.rule, verb, value, err);
    if (spot.rule)
        return INVALID(err, "%s belongs to the whole set; leave out /%s", spot.attribute->name,
                       spot.rule);
    if (spot.hosts || !config_kind_of(spot.object)->has_overrides)
        return change_value(&spot, verb, value, err);
    if (verb == VERB_REPLACE)
        return edit_replace(spot.edit, spot.object, spot.attribute, value, err);
    struct settings parts = { 0 };
    int status = overrides_split(value, &parts, err);
    for (size_t i = 0; status == 0 && i < parts.count; i++) {
        const struct setting *part = &parts.items[i];
        spot.hosts = *part->name ? edit_spell_hosts(spot.edit, part->name) : NULL;
        status = change_value(&spot, verb, part->value, err);
    }
    settings_clear(&parts);
    return status;
}

static int change_lines(const struct errand *errand, struct spot spot, struct drover_error *err)
{
    for (size_t i = 0; i < errand->line_count; i++) {
        const struct line *line = &errand->lines[i];
        spot.attribute = kind_find_attribute(config_kind_of(spot.object), line->key, err);
        if (!spot.attribute ||
            change_parts(spot, errand->command->option->verb, line->value, err) < 0)
            return line->place ? FAIL_IN(err, "%s", line->place) : -1;
        if (line->place)
            edit_note_place(spot.edit, spot.object, spot.attribute->name, line->place);
    }
    return 0;
}

/* Returns whether there was anything to remove. Purging a hostlist takes the host off it. */
static bool purge_attribute(struct spot spot)
{
    struct drover_error impossible;
    const char *hosts = spot.hosts;
    if (!hosts || spot.attribute->type != ATTRIBUTE_HOSTS)
        return config_get_own(spot.object, spot.attribute->name, hosts) &&
               set(&spot, NULL, &impossible) == 0;
    spot.hosts = NULL;
    struct texts items = { 0 };
    value_items(present_value(&spot), &items);
    bool is_listed = find_item(spot.attribute, &items, hosts) != NULL;
    texts_clear(&items);
    return is_listed && change_list(&spot, VERB_DELETE, hosts, &impossible) == 0;
}

static int purge(const struct errand *errand, struct spot spot, struct drover_error *err)
{
    const struct object_kind *kind = config_kind_of(spot.object);
    if (kind->has_overrides && !spot.hosts)
        return INVALID(err, "-purge needs %s@HOST or %s@@GROUP", spot.object->name,
                       spot.object->name);
    if (spot.rule)
        return INVALID(err, "-purge takes a whole set; use -dattr for one rule");
    const char *list = errand->command->words.items[1];
    struct texts names = { 0 };
    if (text_equal(list, "*"))
        for (size_t i = 0; i < kind->attribute_count; i++)
            texts_add(&names, kind->attributes[i].name);
    else
        texts_split(&names, list, ", ");
    bool purged = false;
    int status = 0;
    for (size_t i = 0; status == 0 && i < names.count; i++) {
        spot.attribute = kind_find_attribute(kind, names.items[i], err);
        if (spot.attribute)
            purged |= purge_attribute(spot);
        else
            status = -1;
    }
    if (!purged)
        texts_adopt(&spot.edit->remarks,
                    xformat("No modification because \"%s\" is not set for \"%s\"", list,
                            text_or(spot.hosts, spot.object->name)));
    texts_clear(&names);
    return status;
}

static int change_object(struct edit *edit, const struct errand *errand,
                         const struct object_kind *kind, const char *target,
                         struct drover_error *err)
{
    const char *at = kind->has_overrides ? strchr(target, '@') : NULL;
    const char *slash = kind == &quota_set_kind ? strchr(target, '/') : NULL;
    const char *end = at ? at : slash;
    char *name = end ? xmemdup(target, (size_t)(end - target)) : xstrdup(target);
    struct spot spot = { edit, config_require(edit->config, kind, name, err),
                         .hosts = at ? edit_spell_hosts(edit, at + 1) : NULL,
                         .rule = slash ? slash + 1 : NULL };
    free(name);
    if (!spot.object || errand->change(errand, spot, err) < 0)
        return -1;
    edit_report(edit, VERB_MODIFY, spot.object->name, subject_of(kind)->list_name);
    return 0;
}

static int change_objects(struct edit *edit, const void *context, struct drover_error *err)
{
    const struct errand *errand = context;
    const struct object_kind *kind = subject_find_kind(errand->command->words.items[0], err);
    if (!kind)
        return -1;
    edit->reports_on_stdout = true;
    struct texts targets = { 0 };
    int status = command_names(errand->command, errand->first_name, &targets, err);
    for (size_t i = 0; status == 0 && i < targets.count; i++)
        status = change_object(edit, errand, kind, targets.items[i], err);
    texts_clear(&targets);
    return status;
}

int qconf_change_attribute(const struct command *command, struct drover_error *err)
{
    struct line line = { .key = command->words.items[1], .value = command->words.items[2] };
    struct errand errand = { command, AFTER_VALUE, &line, 1, change_lines };
    return edit_run(command, change_objects, &errand, err);
}

int qconf_load_attributes(const struct command *command, struct drover_error *err)
{
    struct document document = { 0 };
    int status = document_read(&document, command->words.items[1], err);
    if (status == 0 && document.count == 0)
        status = INVALID(err, "%s holds no attributes", document.path);
    struct errand errand = { command, AFTER_FILE, document.items, document.count, change_lines };
    if (status == 0)
        status = edit_run(command, change_objects, &errand, err);
    document_clear(&document);
    return status;
}

int qconf_purge(const struct command *command, struct drover_error *err)
{
    struct errand errand = { command, AFTER_PURGED, .change = purge };
    return edit_run(command, change_objects, &errand, err);
}
