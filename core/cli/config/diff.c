#include "cli/config/diff.h"

#include <string.h>

#include "cli/cli.h"
#include "cli/config/writer.h"
#include "cli/json.h"

enum outcome_kind {
    OBJECT_ADDED,
    OBJECT_CHANGED,
    OBJECT_REMOVED,
    OUTCOME_COUNT
};

static const char *const outcome_words[OUTCOME_COUNT] = { "added", "changed", "removed" };

/* A value is NULL where it is not set. All these borrow from the configurations. */
struct setting_change {
    const struct attribute *attribute;
    const char *hosts;
    const char *before;
    const char *after;
};

struct object_change {
    const struct object_kind *kind;
    const char *name;
    enum outcome_kind outcome;
    ARRAY_OF(struct setting_change) settings;
};

struct object_changes {
    ARRAY_MEMBERS(struct object_change);
};

static void add_setting_change(struct object_change *change, const struct config_object *object,
                               const char *key, const char *before, const char *after)
{
    const struct attribute *attribute = config_key_attribute(object, key);
    if (attribute && !text_equal(before, after))
        *ARRAY_PUSH(&change->settings) =
            (struct setting_change){ attribute, config_key_hosts(key), before, after };
}

/* Both lists are sorted by key. */
static void compare_settings(struct object_change *change, const struct config_object *object,
                             const struct settings *before, const struct settings *after)
{
    size_t next = 0;
    ARRAY_EACH(old, before) {
        for (; next < after->count && strcmp(after->items[next].name, old->name) < 0; next++)
            add_setting_change(change, object, after->items[next].name, NULL,
                               after->items[next].value);
        bool stays = next < after->count && text_equal(after->items[next].name, old->name);
        add_setting_change(change, object, old->name, old->value,
                           stays ? after->items[next].value : NULL);
        next += stays;
    }
    for (; next < after->count; next++)
        add_setting_change(change, object, after->items[next].name, NULL, after->items[next].value);
}

static void add_change(struct object_changes *changes, enum outcome_kind outcome,
                       const struct config_object *object, const struct settings *before,
                       const struct settings *after)
{
    struct object_change *change = ARRAY_PUSH(changes);
    *change = (struct object_change){ .kind = config_kind_of(object),
                                      .name = object->name,
                                      .outcome = outcome };
    compare_settings(change, object, before, after);
}

/* A name in another letter case is a difference, even where look-ups ignore that. */
static const struct config_object *counterpart(const struct config *config,
                                               const struct config_object *object)
{
    const struct config_object *other = config_find(config, config_kind_of(object), object->name);
    return other && text_equal(other->name, object->name) ? other : NULL;
}

static struct object_changes compare(const struct config *before, const struct config *after)
{
    static const struct settings none = { 0 };
    struct object_changes changes = { 0 };
    for (const struct object_kind *const *kind = config_kinds; *kind; kind++) {
        struct config_objects objects = config_all(before, *kind);
        ARRAY_EACH(object, &objects)
            if (!counterpart(after, object))
                add_change(&changes, OBJECT_REMOVED, object, &object->attributes, &none);
        objects = config_all(after, *kind);
        ARRAY_EACH(object, &objects) {
            const struct config_object *old = counterpart(before, object);
            if (!old)
                add_change(&changes, OBJECT_ADDED, object, &none, &object->attributes);
            else if (!config_object_same(old, object))
                add_change(&changes, OBJECT_CHANGED, object, &old->attributes, &object->attributes);
        }
    }
    return changes;
}

static void changes_clear(struct object_changes *changes)
{
    ARRAY_EACH(change, changes)
        ARRAY_CLEAR(&change->settings);
    ARRAY_CLEAR(changes);
}

static void print_setting(char sign, const struct setting_change *change, const char *value)
{
    if (!value)
        return;
    struct buffer text = { 0 };
    config_add_setting_text(&text, change->attribute, value);
    say("  %c %s%s%s", sign, text.data, change->hosts ? " # on " : "", text_or(change->hosts, ""));
    buffer_clear(&text);
}

void config_diff_print(const struct config *before, const struct config *after)
{
    struct object_changes changes = compare(before, after);
    ARRAY_EACH(change, &changes) {
        if (change->kind->is_single)
            say("%s %s", outcome_words[change->outcome], change->kind->section);
        else
            say("%s %s \"%s\"", outcome_words[change->outcome], change->kind->noun, change->name);
        ARRAY_EACH(setting, &change->settings) {
            print_setting('-', setting, setting->before);
            print_setting('+', setting, setting->after);
        }
    }
    changes_clear(&changes);
}

static json_t *json_from_change(const struct object_change *change)
{
    json_t *settings = json_array();
    ARRAY_EACH(setting, &change->settings) {
        json_t *item = json_object();
        json_set(item, "name", json_from_text(setting->attribute->name));
        json_set(item, "hosts", json_from_text(setting->hosts));
        json_set(item, "before", json_from_text(setting->before));
        json_set(item, "after", json_from_text(setting->after));
        json_array_append_new(settings, item);
    }
    json_t *object = json_object();
    json_set(object, "section", json_from_text(change->kind->section));
    json_set(object, "name", json_from_text(change->name));
    json_set(object, "change", json_from_text(outcome_words[change->outcome]));
    json_set(object, "settings", settings);
    return object;
}

json_t *config_diff_json(const struct config *before, const struct config *after)
{
    struct object_changes changes = compare(before, after);
    json_t *array = json_array();
    ARRAY_EACH(change, &changes)
        json_array_append_new(array, json_from_change(change));
    changes_clear(&changes);
    return array;
}

char *config_diff_summary(const struct config *before, const struct config *after)
{
    struct object_changes changes = compare(before, after);
    size_t counts[OUTCOME_COUNT] = { 0 };
    ARRAY_EACH(change, &changes)
        counts[change->outcome]++;
    changes_clear(&changes);
    struct buffer text = { 0 };
    for (size_t i = 0; i < OUTCOME_COUNT; i++)
        if (counts[i])
            buffer_printf(&text, "%s%zu %s", text.size ? ", " : "", counts[i], outcome_words[i]);
    if (!text.size)
        buffer_add_text(&text, "no change");
    return buffer_take_text(&text);
}
