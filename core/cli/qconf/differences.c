/* What a change has done, in words. */
#include <string.h>

#include "cli/qconf/change.h"
#include "cli/qconf/text.h"

enum {
    MAX_NAMED = 4, /* objects in a summary, and attributes of each */
    MAX_QUOTED = 40
};

const struct config_object *counterpart(const struct config *config,
                                        const struct config_object *object)
{
    const struct object_kind *kind = config_find_kind(object->kind);
    return kind ? config_find(config, kind, object->name) : object;
}

/* The first few parts, and the number of the rest. It empties the list. The caller frees it. */
static char *abridge(struct texts *parts, const char *separator)
{
    struct buffer text = { 0 };
    for (size_t i = 0; i < parts->count && i < MAX_NAMED; i++)
        buffer_printf(&text, "%s%s", i ? separator : "", parts->items[i]);
    if (parts->count > MAX_NAMED)
        buffer_printf(&text, "%sand %zu more", separator, parts->count - MAX_NAMED);
    texts_clear(parts);
    return buffer_take_text(&text);
}

static char *value_of(const struct config_object *object, const struct attribute *attribute)
{
    if (config_kind_of(object) == &host_config_kind)
        return xstrdup(text_or(config_get_own(object, attribute->name, NULL), "(unset)"));
    return overrides_join(object, attribute);
}

static void describe_attribute(const struct config_object *old, const struct config_object *object,
                               const struct attribute *attribute, struct texts *parts)
{
    char *was = value_of(old, attribute);
    char *is = value_of(object, attribute);
    bool is_short = strlen(was) <= MAX_QUOTED && strlen(is) <= MAX_QUOTED;
    if (!text_equal(was, is))
        texts_adopt(parts, is_short ? xformat("%s %s -> %s", attribute->name, was, is)
                                    : xstrdup(attribute->name));
    free(was);
    free(is);
}

static char *describe(const char *verb, const struct config_object *object)
{
    const struct object_kind *kind = config_kind_of(object);
    return kind->is_single ? xformat("%s %s", verb, kind->noun)
                           : xformat("%s %s %s", verb, kind->noun, object->name);
}

static char *describe_change(const struct config_object *old, const struct config_object *object)
{
    const struct object_kind *kind = config_kind_of(object);
    struct texts parts = { 0 };
    for (size_t i = 0; i < kind->attribute_count; i++)
        describe_attribute(old, object, &kind->attributes[i], &parts);
    char *subject = describe("change", object);
    char *details = abridge(&parts, ", ");
    char *text = xformat("%s%s%s", subject, *details ? ": " : "", details);
    free(subject);
    free(details);
    return text;
}

/* Backwards, which puts a queue or a host group before the hosts that it brought. */
char *differences_sum_up(const struct config *before, const struct config *after)
{
    struct texts parts = { 0 };
    for (size_t i = after->objects.count; i-- > 0;) {
        const struct config_object *object = &after->objects.items[i];
        const struct config_object *old = counterpart(before, object);
        if (!old)
            texts_adopt(&parts, describe("add", object));
        else if (!config_object_same(old, object))
            texts_adopt(&parts, describe_change(old, object));
    }
    ARRAY_EACH(old, &before->objects)
        if (!counterpart(after, old))
            texts_adopt(&parts, describe("delete", old));
    return abridge(&parts, "; ");
}

static void find_idle(const struct config_object *old, const struct config_object *object,
                      struct texts *names)
{
    ARRAY_EACH(setting, &object->attributes) {
        const struct attribute *attribute = config_key_attribute(object, setting->name);
        if (attribute->help || text_equal(setting->value, config_default(object, attribute)) ||
            texts_contain(names, attribute->name))
            continue;
        if (!old || !text_equal(setting->value, settings_get(&old->attributes, setting->name)))
            texts_add(names, attribute->name);
    }
}

void differences_find_idle(const struct config *before, const struct config *after,
                           struct texts *remarks)
{
    struct texts names = { 0 };
    ARRAY_EACH(object, &after->objects) {
        const struct config_object *old = counterpart(before, object);
        if (!old || !config_object_same(old, object))
            find_idle(old, object, &names);
    }
    char *list = texts_join(&names, ", ");
    if (names.count)
        texts_adopt(remarks, xformat("kept, but without effect in Drover: %s", list));
    free(list);
    texts_clear(&names);
}
