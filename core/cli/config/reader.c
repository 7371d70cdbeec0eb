#include "cli/config/reader.h"

#include <ctype.h>
#include <string.h>

#include "base/spelling.h"
#include "cli/config/doubts.h"
#include "cli/config/files.h"
#include "libdrover/job_classes.h"
#include "model/id_map.h"
#include "model/quota_rule.h"

enum {
    MAX_OBJECTS = 50000,
    MAX_DEFINITIONS = 200000 /* objects and settings */
};

/* Where an object or a setting was written. */
struct origin {
    char *identity;
    const char *file;
    unsigned line;
};

/* Runs the statement that follows with `item` as each member of a group or list in turn. */
#define EACH_ITEM(item, parent)                                                               \
    for (unsigned item##_index = 0; ((item) = config_setting_get_elem(parent, item##_index)); \
         item##_index++)

/* Sets an error that lies at a setting, and is worth -1. */
#define REFUSE(reader, setting, ...) \
    (error_set((reader)->err, DROVER_ERROR_INVALID, __VA_ARGS__), locate(reader, setting))

static int locate(const struct config_reader *reader, const config_setting_t *setting)
{
    return FAIL_IN(reader->err, "%s:%u", reader->file, config_setting_source_line(setting));
}

/* Whatever came next would be past the limit too. */
#define REFUSE_AND_STOP(reader, ...) ((reader)->is_over_limit = true, REFUSE(reader, __VA_ARGS__))

int config_reader_go_on(struct config_reader *reader, int status)
{
    if (status == 0 || !reader->remarks)
        return status;
    struct texts *mistakes = &reader->remarks->mistakes;
    /* A failure that ends the reading passes each level above it, and an override each host. */
    if (!texts_contain(mistakes, reader->err->message))
        texts_add(mistakes, reader->err->message);
    return reader->is_over_limit || mistakes->count >= CONFIG_FILES_MAX_MISTAKES ? -1 : 0;
}

static bool is_named(const config_setting_t *member, const char *name)
{
    return strcasecmp(config_setting_name(member), name) == 0;
}

static const config_setting_t *find_member(const config_setting_t *group, const char *name)
{
    const config_setting_t *member;
    EACH_ITEM(member, group)
        if (is_named(member, name))
            return member;
    return NULL;
}

static const char *resolve_host(const struct config_reader *reader, const char *name)
{
    bool is_own = strcasecmp(name, LOCAL_HOST) == 0 || strcasecmp(name, reader->host) == 0;
    return is_own ? reader->host : name;
}

/* A key of NULL stands for the object itself. Hosts' names ignore case, and groups' do not. */
static char *identify(const struct config_object *object, const char *key)
{
    char *identity = xformat("%s %s %s", object->kind, object->name, text_or(key, ""));
    char *hosts = key ? strchr(strrchr(identity, ' '), '@') : NULL;
    if (hosts && hosts[1] != '@')
        for (; *hosts; hosts++)
            *hosts = (char)tolower((unsigned char)*hosts);
    return identity;
}

static const struct origin *find_origin(const struct config_reader *reader,
                                        const struct config_object *object, const char *key)
{
    char *identity = identify(object, key);
    const struct origin *origin = map_get_text(&reader->origins, identity);
    free(identity);
    return origin;
}

static int define(struct config_reader *reader, const struct config_object *object, const char *key,
                  const config_setting_t *setting)
{
    const struct origin *first = find_origin(reader, object, key);
    if (first)
        return REFUSE(reader, setting, "\"%s\" is defined twice: here, and at %s:%u",
                      text_or(key, object->name), first->file, first->line);
    if (reader->origins.count == MAX_DEFINITIONS)
        return REFUSE_AND_STOP(reader, setting, "there are more than %d settings", MAX_DEFINITIONS);
    if (reader->value_bytes > CONFIG_FILES_MAX_SIZE)
        return REFUSE_AND_STOP(
            reader, setting,
            "repeated for each host, the values are larger than %s; override them for a host group",
            format_memory(CONFIG_FILES_MAX_SIZE, 0).text);
    struct origin *origin = xalloc(sizeof *origin);
    *origin =
        (struct origin){ identify(object, key), reader->file, config_setting_source_line(setting) };
    map_put_text(&reader->origins, origin->identity, origin);
    return 0;
}

static bool is_id_map(const char *value)
{
    char *text = xformat("=%s", value);
    bool is_whole = id_map_span(text) == strlen(text);
    free(text);
    return is_whole;
}

/* Takes a string, a list of strings, or for pairs a group such as { gpu = 2; }. */
static int read_items(const struct config_reader *reader, const config_setting_t *setting,
                      bool has_pairs, struct texts *items)
{
    const char *name = config_setting_name(setting);
    if (config_setting_is_scalar(setting)) {
        value_items(config_setting_get_string(setting), items);
        return 0;
    }
    bool is_group = config_setting_is_group(setting);
    if (is_group && !has_pairs)
        return REFUSE(reader, setting, "%s takes a list, such as [ \"a\", \"b\" ]", name);
    const config_setting_t *item;
    EACH_ITEM(item, setting) {
        const char *text = config_setting_get_string(item);
        if (!text)
            return REFUSE(reader, item, "the items of %s cannot be groups or lists", name);
        if (is_group && strpbrk(text, ",=") && !is_id_map(text))
            return REFUSE(reader, item, "a value in %s cannot hold \",\" or \"=\"", name);
        if (is_group)
            texts_adopt(items, xformat("%s=%s", config_setting_name(item), text));
        else
            value_items(text, items);
    }
    return 0;
}

static char *read_list(const struct config_reader *reader, const struct attribute *attribute,
                       const config_setting_t *setting)
{
    struct texts items = { 0 };
    int status = read_items(reader, setting, attribute_has_pairs(attribute), &items);
    ARRAY_EACH(item, &items)
        if (attribute->type == ATTRIBUTE_HOSTS && resolve_host(reader, *item) != *item)
            text_replace(item, reader->host);
    char *list = status == 0 ? texts_join(&items, ",") : NULL;
    texts_clear(&items);
    return list;
}

/* Each rule is read here already, so that a fault is placed at its own line. */
static char *read_rules(const struct config_reader *reader, const config_setting_t *list)
{
    struct buffer rules = { 0 };
    const config_setting_t *item;
    EACH_ITEM(item, list) {
        const char *rule = config_setting_is_group(list) ? NULL : config_setting_get_string(item);
        int status =
            rule ? quota_rule_check(rule, reader->err)
                 : INVALID(reader->err, "write rules as [ \"users {*} to slots=10\", ... ]");
        buffer_printf(&rules, "%s" QUOTA_RULE_SEPARATOR, text_or(rule, ""));
        if (status < 0) {
            locate(reader, item);
            buffer_clear(&rules);
            return NULL;
        }
    }
    return buffer_take_text(&rules);
}

/* Lets `consumable = true` stand for YES. */
static const char *word_for(const struct attribute *attribute, const char *text)
{
    bool wanted;
    bool offered;
    struct drover_error ignored;
    if (attribute->type != ATTRIBUTE_WORD || parse_boolean(text, &wanted, &ignored) < 0)
        return text;
    for (const char *const *word = attribute->words; *word; word++)
        if (parse_boolean(*word, &offered, &ignored) == 0 && offered == wanted)
            return *word;
    return text;
}

/* The text for config_set, which the caller frees; or NULL. */
static char *read_value(const struct config_reader *reader, const struct attribute *attribute,
                        const config_setting_t *setting)
{
    if (attribute_is_list(attribute))
        return read_list(reader, attribute, setting);
    if (config_setting_is_scalar(setting))
        return xstrdup(word_for(attribute, config_setting_get_string(setting)));
    if (attribute->type == ATTRIBUTE_RULES)
        return read_rules(reader, setting);
    REFUSE(reader, setting, "%s takes one value, not a group or a list", attribute->name);
    return NULL;
}

static void take_notes(const struct config_reader *reader, const struct attribute *attribute,
                       const char *value, const config_setting_t *setting)
{
    char *place = xformat("%s:%u", reader->file, config_setting_source_line(setting));
    if (!attribute->help)
        texts_adopt(&reader->remarks->notes,
                    xformat("%s: %s is kept, but has no effect", place, attribute->name));
    config_doubt_value(attribute, value, place, &reader->remarks->notes);
    free(place);
}

static int read_setting(struct config_reader *reader, struct config_object *object,
                        const struct attribute *attribute, const char *hosts,
                        const config_setting_t *setting)
{
    char *value = read_value(reader, attribute, setting);
    if (!value)
        return -1;
    reader->value_bytes += strlen(value);
    char *key = xformat("%s%s%s", attribute->name, hosts ? "@" : "", text_or(hosts, ""));
    int status = config_set(object, attribute->name, hosts, value, reader->err) < 0
                     ? locate(reader, setting)
                     : define(reader, object, key, setting);
    if (status == 0 && reader->remarks)
        take_notes(reader, attribute, value, setting);
    free(key);
    free(value);
    return status;
}

static int check_member(const struct config_reader *reader, const struct object_kind *kind,
                        const config_setting_t *member)
{
    const char *name = config_setting_name(member);
    if (kind_find_attribute(kind, name, NULL))
        return 0;
    struct spelling spelling = { .typed = name };
    for (size_t i = 0; i < kind->attribute_count; i++)
        spelling_consider(&spelling, kind->attributes[i].name);
    if (kind->has_overrides && !is_named(member, MEMBER_OVERRIDES))
        spelling_consider(&spelling, MEMBER_OVERRIDES);
    return REFUSE(reader, member, "a %s has no setting \"%s\"%s", kind->noun, name,
                  spelling.best ? spelling_hint(&spelling).text
                                : "; \"drover config reference\" lists them");
}

/*
 * Reads a group's members, but for two that the caller deals with. They are set in the table's
 * order, because one attribute may decide the default of a later one.
 */
static int read_settings(struct config_reader *reader, struct config_object *object,
                         const char *hosts, const config_setting_t *group,
                         const config_setting_t *label, const config_setting_t *overrides)
{
    const struct object_kind *kind = config_kind_of(object);
    const config_setting_t *member;
    EACH_ITEM(member, group)
        if (member != label && member != overrides &&
            config_reader_go_on(reader, check_member(reader, kind, member)) < 0)
            return -1;
    for (size_t i = 0; i < kind->attribute_count; i++) {
        member = find_member(group, kind->attributes[i].name);
        int status = member ? read_setting(reader, object, &kind->attributes[i], hosts, member) : 0;
        if (config_reader_go_on(reader, status) < 0)
            return -1;
    }
    return 0;
}

static int read_override(struct config_reader *reader, struct config_object *object,
                         const config_setting_t *group)
{
    const config_setting_t *label =
        config_setting_is_group(group) ? find_member(group, MEMBER_HOSTS) : NULL;
    struct texts hosts = { 0 };
    int status = label ? read_items(reader, label, false, &hosts) : 0;
    if (status == 0 && hosts.count == 0)
        status = REFUSE(reader, group,
                        "an override names its hosts, as in { hosts = \"@big\"; slots = 32; }");
    for (size_t i = 0; status == 0 && i < hosts.count; i++)
        status =
            read_settings(reader, object, resolve_host(reader, hosts.items[i]), group, label, NULL);
    texts_clear(&hosts);
    return status;
}

static int read_overrides(struct config_reader *reader, struct config_object *object,
                          const config_setting_t *overrides)
{
    if (!config_setting_is_list(overrides))
        return read_override(reader, object, overrides);
    const config_setting_t *group;
    EACH_ITEM(group, overrides)
        if (config_reader_go_on(reader, read_override(reader, object, group)) < 0)
            return -1;
    return 0;
}

/* The object that a string names. One that always exists may be named, but only once too. */
static struct config_object *read_name(struct config_reader *reader, const struct object_kind *kind,
                                       const config_setting_t *label)
{
    const char *name = config_setting_get_string(label);
    if (!name) {
        REFUSE(reader, label, "a %s's name is one string", kind->noun);
        return NULL;
    }
    if (reader->config->objects.count >= MAX_OBJECTS) {
        REFUSE_AND_STOP(reader, label, "there are more than %d objects", MAX_OBJECTS);
        return NULL;
    }
    if (kind == &host_kind || kind == &host_config_kind)
        name = resolve_host(reader, name);
    struct config_object *object = config_find(reader->config, kind, name);
    if (!object && !(object = config_add(reader->config, kind, name, reader->err))) {
        locate(reader, label);
        return NULL;
    }
    return define(reader, object, NULL, label) < 0 ? NULL : object;
}

static int read_object(struct config_reader *reader, const struct object_kind *kind,
                       const config_setting_t *item)
{
    if (!config_setting_is_group(item))
        return read_name(reader, kind, item) ? 0 : -1;
    const config_setting_t *label = find_member(item, MEMBER_NAME);
    if (!label)
        label = find_member(item, kind->name_key);
    if (!label)
        return REFUSE(reader, item, "this %s has no name; write %s = ( { name = \"NAME\"; ... } );",
                      kind->noun, kind->section);
    const config_setting_t *overrides =
        kind->has_overrides ? find_member(item, MEMBER_OVERRIDES) : NULL;
    struct config_object *object = read_name(reader, kind, label);
    if (!object || read_settings(reader, object, NULL, item, label, overrides) < 0)
        return -1;
    return overrides ? read_overrides(reader, object, overrides) : 0;
}

static int refuse_section(const struct config_reader *reader, const config_setting_t *section)
{
    const char *name = config_setting_name(section);
    struct spelling spelling = { .typed = name };
    for (const struct object_kind *const *kind = config_kinds; *kind; kind++)
        spelling_consider(&spelling, (*kind)->section);
    for (const struct object_kind *const *kind = config_kinds; !spelling.best && *kind; kind++)
        if (kind_find_attribute(*kind, name, NULL))
            return REFUSE(reader, section, "\"%s\" is no section; it belongs in one, such as %s",
                          name, (*kind)->section);
    return REFUSE(reader, section, "there is no section \"%s\"%s", name,
                  spelling.best ? spelling_hint(&spelling).text
                                : "; \"drover config reference\" lists them");
}

static int read_section(struct config_reader *reader, const config_setting_t *section)
{
    const struct object_kind *const *found = config_kinds;
    while (*found && !is_named(section, (*found)->section))
        found++;
    const struct object_kind *kind = *found;
    if (!kind)
        return refuse_section(reader, section);
    reader->section_count++;
    if (kind->is_single && !config_setting_is_group(section))
        return REFUSE(reader, section, "write this section as %s = { ... };", kind->section);
    if (kind->is_single)
        return read_settings(reader, config_single(reader->config, kind), NULL, section, NULL,
                             NULL);
    if (!config_setting_is_list(section))
        return read_object(reader, kind, section);
    const config_setting_t *item;
    EACH_ITEM(item, section)
        if (config_reader_go_on(reader, read_object(reader, kind, item)) < 0)
            return -1;
    return 0;
}

int config_reader_add(struct config_reader *reader, const char *file, const config_setting_t *root)
{
    reader->file = file;
    const config_setting_t *section;
    EACH_ITEM(section, root)
        if (config_reader_go_on(reader, read_section(reader, section)) < 0)
            return -1;
    return 0;
}

/* The configuration has the own host only by its real name, so its check cannot suggest this. */
static void suggest_local_host(const struct config_reader *reader, const struct config_place *place)
{
    const struct attribute *attribute =
        place->key ? config_key_attribute(place->object, place->key) : NULL;
    if (!attribute || attribute->type != ATTRIBUTE_HOSTS)
        return;
    struct texts names = { 0 };
    value_items(text_or(settings_get(&place->object->attributes, place->key), ""), &names);
    ARRAY_EACH(name, &names) {
        struct spelling spelling = { .typed = *name };
        spelling_consider(&spelling, LOCAL_HOST);
        if (spelling.best && **name != '@' && !config_find(reader->config, &host_kind, *name))
            error_set(reader->err, DROVER_ERROR_INVALID, "%s: host \"%s\" does not exist%s",
                      attribute->name, *name, spelling_hint(&spelling).text);
    }
    texts_clear(&names);
}

static int place_fault(struct config_reader *reader, const struct config_place *place,
                       const char *path)
{
    suggest_local_host(reader, place);
    const struct origin *origin = find_origin(reader, place->object, place->key);
    return origin ? FAIL_IN(reader->err, "%s:%u", origin->file, origin->line)
                  : FAIL_IN(reader->err, "%s", path);
}

int config_reader_check(struct config_reader *reader, const char *path)
{
    struct config_place place;
    int status = config_check(reader->config, &place, reader->err);
    if (status == 0 && job_classes_check(reader->config, &place, reader->err) < 0)
        return place_fault(reader, &place, path);
    while (status < 0) {
        if (config_reader_go_on(reader, place_fault(reader, &place, path)) < 0)
            return -1;
        status = config_check_further(reader->config, &place, reader->err);
    }
    return 0;
}

void config_reader_clear(struct config_reader *reader)
{
    size_t position = 0;
    for (struct origin *origin; (origin = map_next(&reader->origins, &position)); free(origin))
        free(origin->identity);
    map_clear(&reader->origins);
}
