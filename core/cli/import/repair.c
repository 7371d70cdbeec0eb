/* Makes an imported configuration valid as a whole, and accounts for all that this costs. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "cli/import/import.h"
#include "model/quota_rule.h"

/* The caller frees it. */
static char *describe(const struct config_object *object)
{
    const struct object_kind *kind = config_kind_of(object);
    return kind->is_single ? xformat("%s", kind->noun)
                           : xformat("%s \"%s\"", kind->noun, object->name);
}

void import_lose(struct import *import, const struct config_object *object, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *what = xvformat(format, arguments);
    va_end(arguments);
    char *place = describe(object);
    texts_adopt(&import->losses, xformat("%s: %s", place, what));
    free(place);
    free(what);
}

/* One setting that config_check finds fault with. */
struct culprit {
    struct import *import;
    struct config_object *object;
    const struct attribute *attribute;
    char *key;
    const char *hosts; /* in the key */
};

/* What config_check says, without the object and setting that its message starts with. */
static const char *cause_of(const struct config_object *object, const char *key,
                            const struct drover_error *fault)
{
    char *place = describe(object);
    const char *cause = fault->message;
    if (text_starts_with(cause, place))
        cause += strlen(place) + strlen(": ");
    free(place);
    const char *after_key = key ? strstr(cause, ": ") : NULL;
    return after_key ? after_key + strlen(": ") : cause;
}

static void lose_value(const struct culprit *culprit, const char *value,
                       const struct drover_error *fault)
{
    import_lose(culprit->import, culprit->object, "%s %s%s%s: %s", culprit->attribute->name, value,
                culprit->hosts ? " on " : "", text_or(culprit->hosts, ""),
                cause_of(culprit->object, culprit->key, fault));
}

static void set_items(const struct culprit *culprit, const struct texts *items)
{
    char *value = culprit->attribute->type == ATTRIBUTE_RULES
                      ? texts_join(items, QUOTA_RULE_SEPARATOR)
                      : value_join(culprit->attribute, items);
    struct drover_error impossible; /* some of a valid list are a valid list */
    config_set(culprit->object, culprit->attribute->name, culprit->hosts,
               items->count ? value : CONFIG_NONE, &impossible);
    free(value);
}

static bool is_at_fault(const struct culprit *culprit, struct drover_error *fault)
{
    struct config_place place;
    return config_check(&culprit->import->config, &place, fault) < 0 &&
           place.object == culprit->object && text_equal(place.key, culprit->key);
}

/* Puts a list's items back one at a time, but for those that bring a fault. True if any did. */
static bool drop_items(const struct culprit *culprit, const char *list)
{
    struct texts items = { 0 };
    struct texts kept = { 0 };
    if (culprit->attribute->type == ATTRIBUTE_RULES)
        quota_rules_split(list, &items);
    else if (attribute_is_list(culprit->attribute))
        value_items(list, &items);
    struct drover_error fault;
    ARRAY_EACH(item, &items) {
        texts_add(&kept, *item);
        set_items(culprit, &kept);
        if (!is_at_fault(culprit, &fault))
            continue;
        lose_value(culprit, *item, &fault);
        free(kept.items[--kept.count]);
    }
    bool has_dropped = kept.count < items.count;
    if (has_dropped && kept.count)
        set_items(culprit, &kept);
    else if (has_dropped)
        settings_remove(&culprit->object->attributes, culprit->key);
    texts_clear(&items);
    texts_clear(&kept);
    return has_dropped;
}

static void repair_setting(struct import *import, struct config_object *object, const char *key,
                           const struct drover_error *fault)
{
    struct culprit culprit = { import, object, config_key_attribute(object, key),
                               xformat("%s", key), NULL };
    culprit.hosts = config_key_hosts(culprit.key);
    char *value = xformat("%s", settings_get(&object->attributes, key));
    if (!drop_items(&culprit, value)) {
        lose_value(&culprit, value, fault);
        settings_remove(&object->attributes, culprit.key);
    }
    free(value);
    free(culprit.key);
}

/* Fails if there is nothing left to drop. */
static int repair_object(struct import *import, struct config_object *object, const char *key,
                         const struct drover_error *fault)
{
    if (!config_is_built_in(object)) {
        import_lose(import, object, "all of it: %s", cause_of(object, key, fault));
        config_remove(&import->config, object);
        return 0;
    }
    if (object->attributes.count == 0)
        return -1;
    char *changes = settings_format(&object->attributes);
    import_lose(import, object, "%s: %s", changes, cause_of(object, key, fault));
    free(changes);
    settings_clear(&object->attributes);
    return 0;
}

/* Each round drops something, so it ends. What is dropped may make a fault elsewhere. */
int import_repair(struct import *import, struct drover_error *err)
{
    struct config_place place;
    while (config_check(&import->config, &place, err) < 0) {
        struct config_object *object = (struct config_object *)place.object;
        if (place.key && settings_get(&object->attributes, place.key))
            repair_setting(import, object, place.key, err);
        else if (repair_object(import, object, place.key, err) < 0)
            return -1;
    }
    return 0;
}

static void find_idle_in(struct import *import, const struct config_object *object)
{
    struct texts names = { 0 };
    ARRAY_EACH(setting, &object->attributes) {
        const struct attribute *attribute = config_key_attribute(object, setting->name);
        if (!attribute->help && !value_is_none(setting->value) &&
            !texts_contain(&names, attribute->name))
            texts_add(&names, attribute->name);
    }
    char *place = describe(object);
    char *list = texts_join(&names, ", ");
    if (names.count)
        texts_adopt(&import->idle, xformat("%s: %s", place, list));
    free(list);
    free(place);
    texts_clear(&names);
}

void import_find_idle(struct import *import)
{
    ARRAY_EACH(object, &import->config.objects)
        find_idle_in(import, object);
}
