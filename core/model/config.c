#include "model/config.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/units.h"
#include "model/request.h"

#define LIST_SEPARATORS " ,"

#define RECORD struct config_object
SCHEMA(config_object, REQUIRED(1, kind), REQUIRED(2, name), LIST(3, attributes, setting_schema));
#undef RECORD

#define RECORD struct config
SCHEMA(config, FIELD(1, revision), LIST(2, objects, config_object_schema));
#undef RECORD

bool config_is(const struct config_object *object, const struct object_kind *kind)
{
    return strcmp(object->kind, kind->name) == 0;
}

struct config_object *config_find(const struct config *config, const struct object_kind *kind,
                                  const char *name)
{
    ARRAY_EACH(object, &config->objects)
        if (config_is(object, kind) && strcmp(object->name, name) == 0)
            return object;
    return NULL;
}

static const struct attribute *find_attribute(const struct config_object *object, const char *name)
{
    const struct object_kind *kind = config_find_kind(object->kind);
    for (size_t i = 0; kind && i < kind->attribute_count; i++)
        if (strcmp(kind->attributes[i].name, name) == 0)
            return &kind->attributes[i];
    return NULL;
}

const char *config_get(const struct config_object *object, const char *attribute)
{
    const struct attribute *declared = find_attribute(object, attribute);
    if (!declared)
        return NULL;
    return text_or(settings_get(&object->attributes, attribute), declared->fallback);
}

static int parse_number(const struct attribute *attribute, const char *text, double *number,
                        struct drover_error *err)
{
    if (attribute->type == ATTRIBUTE_TIME)
        return parse_duration(text, number, err);
    if (attribute->type == ATTRIBUTE_MEMORY)
        return parse_memory(text, number, err);
    bool truth = false;
    int64_t count = 0;
    int status = attribute->type == ATTRIBUTE_BOOLEAN
                     ? parse_boolean(text, &truth, err)
                     : parse_integer(text, 0, SLOTS_MAX, &count, err);
    *number = truth ? 1 : (double)count;
    return status;
}

double config_get_number(const struct config_object *object, const char *attribute)
{
    const struct attribute *declared = find_attribute(object, attribute);
    double number = 0;
    struct drover_error ignored;
    if (declared)
        parse_number(declared, config_get(object, attribute), &number, &ignored);
    return number;
}

static void split_names(const char *list, struct texts *names)
{
    if (strcasecmp(list, CONFIG_NONE) != 0)
        texts_split(names, list, LIST_SEPARATORS);
}

void config_get_names(const struct config_object *object, const char *attribute,
                      struct texts *names)
{
    split_names(text_or(config_get(object, attribute), CONFIG_NONE), names);
}

static int check_references(const struct config *config, const char *target, const char *list,
                            struct drover_error *err)
{
    struct texts names = { 0 };
    split_names(list, &names);
    int status = 0;
    ARRAY_EACH(name, &names)
        if (!config_find(config, config_find_kind(target), *name))
            status = INVALID(err, "there is no %s \"%s\"", target, *name);
    texts_clear(&names);
    return status;
}

static int check_word(const char *choices, const char *word, struct drover_error *err)
{
    struct texts words = { 0 };
    texts_split(&words, choices, " ");
    bool known = texts_contain(&words, word);
    texts_clear(&words);
    return known ? 0 : INVALID(err, "\"%s\" is not one of: %s", word, choices);
}

static int check_value(const struct config *config, const struct attribute *attribute,
                       const char *value, struct drover_error *err)
{
    double number;
    if (!*value || text_has_control(value))
        return INVALID(err, "the value is empty or holds a control character");
    switch (attribute->type) {
    case ATTRIBUTE_PATH:
        return 0;
    case ATTRIBUTE_WORD:
        return check_word(attribute->words, value, err);
    case ATTRIBUTE_REFERENCES:
        return check_references(config, attribute->target, value, err);
    case ATTRIBUTE_CONSTANT:
        if (strcasecmp(value, attribute->fallback) != 0)
            return INVALID(err, "only \"%s\" is supported", attribute->fallback);
        return 0;
    default:
        return parse_number(attribute, value, &number, err);
    }
}

int config_set(struct config *config, const char *kind, const char *name, const char *attribute,
               const char *value, struct drover_error *err)
{
    const struct object_kind *known_kind = config_find_kind(kind);
    if (!known_kind)
        return INVALID(err, "unknown kind of object \"%s\"; use queue, pe, exechost or global",
                       kind);
    struct config_object *object = config_find(config, known_kind, name);
    if (!object)
        return NOT_FOUND(err, "%s \"%s\" does not exist", kind, name);
    const struct attribute *declared = find_attribute(object, attribute);
    if (!declared)
        return INVALID(err, "%s \"%s\" has no attribute \"%s\"", kind, name, attribute);
    if (check_value(config, declared, value, err) < 0)
        return FAIL_IN(err, "%s", attribute);
    if (declared->type != ATTRIBUTE_CONSTANT)
        settings_put(&object->attributes, attribute, value);
    return 0;
}

static struct settings *add_object(struct config *config, const struct object_kind *kind,
                                   const char *name)
{
    struct config_object *object = ARRAY_PUSH(&config->objects);
    object->kind = xstrdup(kind->name);
    object->name = xstrdup(name);
    return &object->attributes;
}

struct config config_create(const char *host, int64_t slots)
{
    struct config config = { 0 };
    add_object(&config, &global_kind, CONFIG_GLOBAL);
    add_object(&config, &host_kind, host);
    add_object(&config, &pe_kind, "smp");
    settings_put(add_object(&config, &pe_kind, "mpi"), "allocation_rule", "$fill_up");
    struct settings *queue = add_object(&config, &queue_kind, DEFAULT_QUEUE);
    settings_put(queue, "hostlist", host);
    settings_put(queue, "pe_list", "smp mpi");
    settings_put(queue, "slots", label_format("%" PRId64, slots).text);
    return config;
}
