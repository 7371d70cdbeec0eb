#include "model/config.h"

#include <inttypes.h>
#include <string.h>

#include "base/spelling.h"
#include "model/complexes.h"

const char *const config_source_names[] = { "init", "qconf", "apply", "rollback", "join", NULL };

#define RECORD struct config_object
SCHEMA(config_object, REQUIRED(1, kind), REQUIRED(2, name), LIST(3, attributes, setting_schema));
#undef RECORD

#define RECORD struct config
SCHEMA(config, FIELD(1, revision), LIST(2, objects, config_object_schema), MOMENT(3, time),
       FIELD(4, author), CHOICE(5, source, config_source_names), FIELD(6, summary),
       INTERNAL(7, token), FIELD(8, edited));
#undef RECORD

const struct object_kind *config_kind_of(const struct config_object *object)
{
    return config_find_kind(object->kind);
}

/* Names that differ only in letter case stand together, so either kind of look-up finds them. */
static int compare_to(const struct config_object *object, const char *kind, const char *name,
                      bool ignore_case)
{
    int order = strcmp(object->kind, kind);
    if (order == 0)
        order = strcasecmp(object->name, name);
    return order || ignore_case ? order : strcmp(object->name, name);
}

/* The index of the first object that is not before this name. */
static size_t position_of(const struct config *config, const struct object_kind *kind,
                          const char *name)
{
    size_t low = 0;
    for (size_t high = config->objects.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_to(&config->objects.items[middle], kind->name, name, kind->ignores_case) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct config_objects config_all(const struct config *config, const struct object_kind *kind)
{
    size_t first = position_of(config, kind, "");
    size_t end = position_of(config, kind, "\xff");
    return (struct config_objects){ end > first ? &config->objects.items[first] : NULL,
                                    end - first };
}

struct config_object *config_find(const struct config *config, const struct object_kind *kind,
                                  const char *name)
{
    size_t index = position_of(config, kind, name);
    if (index == config->objects.count)
        return NULL;
    struct config_object *object = &config->objects.items[index];
    return compare_to(object, kind->name, name, kind->ignores_case) == 0 ? object : NULL;
}

struct config_object *config_require(const struct config *config, const struct object_kind *kind,
                                     const char *name, struct drover_error *err)
{
    struct config_object *found = config_find(config, kind, name);
    if (found)
        return found;
    struct spelling spelling = { .typed = name };
    struct config_objects objects = config_all(config, kind);
    ARRAY_EACH(object, &objects)
        spelling_consider(&spelling, object->name);
    error_set(err, DROVER_ERROR_NOT_FOUND, "%s \"%s\" does not exist%s", kind->noun, name,
              spelling_hint(&spelling).text);
    return NULL;
}

struct config_object *config_single(const struct config *config, const struct object_kind *kind)
{
    return config_find(config, kind, CONFIG_GLOBAL);
}

static struct config_object *find_or_add(struct config *config, const struct object_kind *kind,
                                         const char *name)
{
    struct config_object *object = config_find(config, kind, name);
    if (object)
        return object;
    size_t index = position_of(config, kind, name);
    object = ARRAY_INSERT(&config->objects, index);
    *object = (struct config_object){ .kind = xstrdup(kind->name), .name = xstrdup(name) };
    return object;
}

struct config_object *config_add(struct config *config, const struct object_kind *kind,
                                 const char *name, struct drover_error *err)
{
    if (kind_check_name(kind, name, err) < 0)
        return NULL;
    if (!config_find(config, kind, name))
        return find_or_add(config, kind, name);
    error_set(err, DROVER_ERROR_INVALID, "%s \"%s\" already exists", kind->noun, name);
    return NULL;
}

void config_remove(struct config *config, struct config_object *object)
{
    record_clear(&config_object_schema, object);
    ARRAY_REMOVE(&config->objects, object);
}

static int compare_objects(const void *a, const void *b)
{
    const struct config_object *right = b;
    return compare_to(a, right->kind, right->name, false);
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp(((const struct setting *)a)->name, ((const struct setting *)b)->name);
}

void config_complete(struct config *config)
{
    ARRAY_SORT(&config->objects, compare_objects);
    ARRAY_EACH(object, &config->objects)
        ARRAY_SORT(&object->attributes, compare_keys);
    for (const struct object_kind *const *kind = config_kinds; *kind; kind++)
        if ((*kind)->is_single)
            find_or_add(config, *kind, CONFIG_GLOBAL);
    find_or_add(config, &host_kind, CONFIG_GLOBAL);
    ARRAY_EACH(resource, &builtin_resources)
        find_or_add(config, &complex_kind, resource->name);
}

bool config_is_built_in(const struct config_object *object)
{
    const struct object_kind *kind = config_kind_of(object);
    if (kind == &complex_kind)
        return resources_find_exact(&builtin_resources, object->name) != NULL;
    return kind && (kind->is_single || kind == &host_kind) &&
           strcasecmp(object->name, CONFIG_GLOBAL) == 0;
}

bool config_object_same(const struct config_object *a, const struct config_object *b)
{
    bool same = compare_objects(a, b) == 0 && a->attributes.count == b->attributes.count;
    for (size_t i = 0; same && i < a->attributes.count; i++)
        same = text_equal(a->attributes.items[i].name, b->attributes.items[i].name) &&
               text_equal(a->attributes.items[i].value, b->attributes.items[i].value);
    return same;
}

bool config_same(const struct config *a, const struct config *b)
{
    bool same = a->objects.count == b->objects.count;
    for (size_t i = 0; same && i < a->objects.count; i++)
        same = config_object_same(&a->objects.items[i], &b->objects.items[i]);
    return same;
}

/* The index of the first setting that is not before this key. */
static size_t key_position(const struct settings *settings, const char *key)
{
    size_t low = 0;
    for (size_t high = settings->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(settings->items[middle].name, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static struct setting *find_key(const struct settings *settings, const char *key)
{
    size_t index = key_position(settings, key);
    bool found = index < settings->count && strcmp(settings->items[index].name, key) == 0;
    return found ? &settings->items[index] : NULL;
}

static void store(struct settings *settings, const char *key, const char *value)
{
    struct setting *setting = find_key(settings, key);
    size_t index = key_position(settings, key);
    if (!value)
        settings_remove(settings, key);
    else if (setting)
        text_replace(&setting->value, value);
    else
        *ARRAY_INSERT(settings, index) = (struct setting){ xstrdup(key), xstrdup(value) };
}

static char *make_key(const char *attribute, const char *hosts)
{
    return xformat("%s%s%s", attribute, hosts ? "@" : "", text_or(hosts, ""));
}

const char *config_default(const struct config_object *object, const struct attribute *attribute)
{
    return strcmp(object->kind, complex_kind.name) == 0 ? complex_default(object, attribute)
                                                        : attribute->fallback;
}

int config_set(struct config_object *object, const char *attribute, const char *hosts,
               const char *value, struct drover_error *err)
{
    const struct object_kind *kind = config_kind_of(object);
    const struct attribute *declared = kind_find_attribute(kind, attribute, err);
    if (!declared)
        return -1;
    if (hosts && (!kind->has_overrides || declared->is_uniform))
        return INVALID(err, "%s cannot differ from host to host", declared->name);
    if (hosts && kind_check_name(*hosts == '@' ? &host_group_kind : &host_kind, hosts, err) < 0)
        return FAIL_IN(err, "%s", declared->name);
    char *normal = value ? value_normalise(declared, value, err) : NULL;
    if (value && !normal)
        return FAIL_IN(err, "%s", declared->name);

    /* An override that says the default still beats whatever it overrides. */
    bool overrides = hosts || kind == &host_config_kind;
    if (normal && !overrides && strcmp(normal, config_default(object, declared)) == 0)
        text_replace(&normal, NULL);
    char *key = make_key(declared->name, hosts);
    store(&object->attributes, key, normal);
    free(key);
    free(normal);
    return 0;
}

const char *config_get_own(const struct config_object *object, const char *attribute,
                           const char *hosts)
{
    char *key = hosts ? make_key(attribute, hosts) : NULL;
    const struct setting *setting = find_key(&object->attributes, text_or(key, attribute));
    free(key);
    return setting ? setting->value : NULL;
}

static const struct attribute *find_attribute(const struct config_object *object, const char *name)
{
    const struct object_kind *kind = config_kind_of(object);
    return kind ? kind_find_attribute(kind, name, NULL) : NULL;
}

const char *config_get(const struct config_object *object, const char *attribute)
{
    const struct attribute *declared = find_attribute(object, attribute);
    if (!declared)
        return NULL;
    const char *own = config_get_own(object, declared->name, NULL);
    return own ? own : config_default(object, declared);
}

double config_get_number(const struct config_object *object, const char *attribute)
{
    const struct attribute *declared = find_attribute(object, attribute);
    return declared ? value_number(declared, config_get(object, attribute)) : 0;
}

void config_get_names(const struct config_object *object, const char *attribute,
                      struct texts *names)
{
    value_items(text_or(config_get(object, attribute), CONFIG_NONE), names);
}

const struct attribute *config_key_attribute(const struct config_object *object, const char *key)
{
    return find_attribute(object, label_format("%.*s", (int)strcspn(key, "@"), key).text);
}

const char *config_key_hosts(const char *key)
{
    const char *at = strchr(key, '@');
    return at ? at + 1 : NULL;
}

struct config config_create(const char *host, int64_t slots)
{
    struct config config = { 0 };
    config_complete(&config);
    find_or_add(&config, &host_kind, host);
    find_or_add(&config, &pe_kind, "smp");
    store(&find_or_add(&config, &pe_kind, "mpi")->attributes, "allocation_rule", "$fill_up");
    struct config_object *queue = find_or_add(&config, &queue_kind, DEFAULT_QUEUE);
    store(&queue->attributes, "hostlist", host);
    store(&queue->attributes, "pe_list", "smp mpi");
    struct drover_error impossible;
    config_set(queue, "slots", NULL, label_format("%" PRId64, slots).text, &impossible);
    return config;
}
