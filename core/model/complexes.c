#include "model/complexes.h"

#include <math.h>
#include <string.h>

#include "model/id_map.h"

#define SLOTS_URGENCY "1000"

static bool is_map(const struct config_object *complex)
{
    return config_get_number(complex, "type") == RESOURCE_RSMAP;
}

static enum resource_type type_of(const struct config_object *complex)
{
    return is_map(complex) ? RESOURCE_INT : (enum resource_type)config_get_number(complex, "type");
}

static const char *builtin_default(const struct resource *builtin, const char *attribute)
{
    bool is_slots = builtin == &builtin_resources.items[RESOURCE_SLOTS];
    const char *const defaults[][2] = {
        { "shortcut", builtin->shortcut },
        { "type", resource_type_words[builtin->type] },
        { "relop", relation_words[builtin->relation] },
        { "requestable", requestable_words[builtin->requestable] },
        { "consumable", consumption_words[builtin->consumption] },
        { "default", is_slots ? "1" : NULL },
        { "urgency", is_slots ? SLOTS_URGENCY : NULL },
    };
    for (size_t i = 0; i < LENGTH_OF(defaults); i++)
        if (strcmp(defaults[i][0], attribute) == 0)
            return defaults[i][1];
    return NULL;
}

const char *complex_default(const struct config_object *complex, const struct attribute *attribute)
{
    const struct resource *builtin = resources_find_exact(&builtin_resources, complex->name);
    const char *known = builtin ? builtin_default(builtin, attribute->name) : NULL;
    if (known)
        return known;
    if (strcmp(attribute->name, "shortcut") == 0)
        return complex->name;
    if (strcmp(attribute->name, "relop") == 0 && type_of(complex) >= RESOURCE_BOOL)
        return relation_words[RELATION_EQUAL];
    if (strcmp(attribute->name, "default") == 0 && type_of(complex) >= RESOURCE_STRING)
        return CONFIG_NONE;
    if (strcmp(attribute->name, "default") == 0 && type_of(complex) == RESOURCE_TIME)
        return "0:0:0";
    return attribute->fallback;
}

static int parse_default(const struct resource *resource, const struct config_object *complex,
                         double *amount, struct drover_error *err)
{
    const char *text = config_get(complex, "default");
    struct value value = { 0 };
    if (!resource_is_textual(resource) && !value_is_none(text) &&
        resource_parse(resource, text, &value, err) < 0)
        return FAIL_IN(err, "default");
    *amount = value.number;
    return 0;
}

static void take_definition(struct resource *resource, const struct config_object *complex,
                            const struct config *config)
{
    resource->name = complex->name;
    resource->shortcut = config_get(complex, "shortcut");
    if (value_is_none(resource->shortcut))
        resource->shortcut = complex->name;
    resource->type = type_of(complex);
    resource->is_map = is_map(complex);
    resource->relation = (enum relation)config_get_number(complex, "relop");
    resource->requestable = (enum requestable)config_get_number(complex, "requestable");
    resource->consumption = (enum consumption)config_get_number(complex, "consumable");
    struct drover_error checked;
    parse_default(resource, complex, &resource->fallback, &checked);

    struct texts pooled = { 0 };
    config_get_names(config_single(config, &global_kind), "memory_resources", &pooled);
    ARRAY_EACH(name, &pooled)
        if (strcasecmp(*name, resource->name) == 0 && resource->type == RESOURCE_MEMORY)
            resource->is_pooled = true;
    texts_clear(&pooled);
}

/* As a built-in complex it would change the defaults of every site's own "gpu". */
static const struct resource usual_gpu = { .name = GPU_RESOURCE,
                                           .shortcut = GPU_RESOURCE,
                                           .type = RESOURCE_INT,
                                           .is_map = true,
                                           .relation = RELATION_AT_MOST,
                                           .requestable = REQUESTABLE_YES,
                                           .consumption = CONSUMED_PER_HOST,
                                           .origin = ORIGIN_DROVER };

/* A licence is a resource of its own, unless a site's complex has its name. Returns the count. */
static size_t add_license(struct resource *items, size_t count, const struct config_object *license)
{
    const struct resource *taken =
        resources_find(&(struct resources){ items, count }, license->name);
    if (taken && (taken->origin != ORIGIN_SITE || strcasecmp(taken->name, license->name) != 0))
        return count;
    struct resource *resource = &items[taken ? (size_t)(taken - items) : count++];
    if (!taken)
        *resource = (struct resource){ .name = license->name,
                                       .shortcut = license->name,
                                       .type = RESOURCE_INT,
                                       .relation = RELATION_AT_MOST,
                                       .requestable = REQUESTABLE_YES,
                                       .origin = ORIGIN_SITE };
    resource->consumption = CONSUMED_PER_JOB;
    resource->is_brokered = true;
    resource->is_remote = config_get_number(license, "remote") != 0;
    return count;
}

struct resources resources_create(const struct config *config)
{
    struct config_objects complexes = config_all(config, &complex_kind);
    struct config_objects licenses = config_all(config, &license_kind);
    struct resource *items =
        xalloc((builtin_resources.count + complexes.count + licenses.count + 1) * sizeof *items);
    size_t count = builtin_resources.count;
    memcpy(items, builtin_resources.items, count * sizeof *items);
    ARRAY_EACH(complex, &complexes) {
        const struct resource *builtin = resources_find_exact(&builtin_resources, complex->name);
        struct resource *resource =
            &items[builtin ? resource_index(&builtin_resources, builtin) : count++];
        if (!builtin)
            resource->origin = ORIGIN_SITE;
        take_definition(resource, complex, config);
    }
    if (!resources_find(&(struct resources){ items, count }, GPU_RESOURCE))
        items[count++] = usual_gpu;
    ARRAY_EACH(license, &licenses)
        count = add_license(items, count, license);
    return (struct resources){ items, count };
}

void resources_destroy(struct resources *resources)
{
    free((void *)resources->items);
    *resources = (struct resources){ 0 };
}

static bool answers_to(const struct resource *resource, const char *name)
{
    return strcasecmp(resource->name, name) == 0 || strcasecmp(resource->shortcut, name) == 0;
}

/* The names that Drover adds give way, so that no site has to rename anything. */
static int check_names(const struct resources *resources, const struct resource *resource,
                       struct drover_error *err)
{
    if (kind_check_name(&complex_kind, resource->shortcut, err) < 0)
        return FAIL_IN(err, "shortcut");
    ARRAY_EACH(other, resources) {
        if (other == resource || other->origin == ORIGIN_DROVER)
            continue;
        bool shortcut_taken = answers_to(other, resource->shortcut);
        if (resource->origin != ORIGIN_DROVER &&
            (shortcut_taken || answers_to(other, resource->name)))
            return INVALID(err, "\"%s\" already stands for complex \"%s\"",
                           shortcut_taken ? resource->shortcut : resource->name, other->name);
    }
    return 0;
}

static int check_core_meaning(size_t index, const struct resource *resource,
                              struct drover_error *err)
{
    if (index >= CORE_RESOURCE_COUNT)
        return 0;
    const struct resource *builtin = &builtin_resources.items[index];
    bool is_counted = index == RESOURCE_SLOTS || index == RESOURCE_MEMORY_POOL;
    bool keeps_use = is_counted || index == RESOURCE_S_RT || index == RESOURCE_H_RT;
    if (resource->is_map || (resource->type != builtin->type &&
                             !(resource_is_textual(resource) && resource_is_textual(builtin))))
        return INVALID(err, "its type must stay %s", resource_type_words[builtin->type]);
    if (index <= RESOURCE_SLOTS && resource->relation != builtin->relation)
        return INVALID(err, "its relop must stay %s", relation_words[builtin->relation]);
    if (keeps_use && resource->consumption != builtin->consumption)
        return INVALID(err, "its consumable must stay %s", consumption_words[builtin->consumption]);
    if (is_counted && resource->requestable == REQUESTABLE_FORCED)
        return INVALID(err, "it cannot be FORCED, because no job asks for it with -l");
    if (index == RESOURCE_SLOTS && resource->fallback != 1)
        return INVALID(err, "its default must stay 1");
    return 0;
}

static int check_relation(const struct resource *resource, struct drover_error *err)
{
    enum relation relation = resource->relation;
    if (resource->is_map && (!resource->consumption || relation != RELATION_AT_MOST))
        return INVALID(err, "type RSMAP needs relop <=, and consumable YES, JOB or HOST");
    if (relation == RELATION_EXCLUSIVE)
        return resource->type == RESOURCE_BOOL && resource->consumption
                   ? 0
                   : INVALID(err, "relop EXCL needs type BOOL and consumable YES");
    if (resource->consumption && (resource->type >= RESOURCE_BOOL || relation != RELATION_AT_MOST))
        return INVALID(err, "a consumable needs a numeric type and relop <=, or BOOL and EXCL");
    if (resource_is_textual(resource) && relation != RELATION_EQUAL && relation != RELATION_UNEQUAL)
        return INVALID(err, "type %s needs relop == or !=", resource_type_words[resource->type]);
    return 0;
}

int complex_check(const struct resources *resources, const struct config_object *complex,
                  struct drover_error *err)
{
    const struct resource *resource = resources_find_exact(resources, complex->name);
    double amount;
    if (parse_default(resource, complex, &amount, err) < 0 ||
        resource_check_whole(resource, amount, err) < 0 ||
        check_core_meaning(resource_index(resources, resource), resource, err) < 0 ||
        check_relation(resource, err) < 0)
        return -1;
    if (resource->consumption && (amount < 0 || isinf(amount)))
        return INVALID(err, "the default of a consumable cannot be negative or infinite");
    return check_names(resources, resource, err);
}

/* Of an RSMAP's ids, only their number is its value. */
static int parse_offered(const struct resource *resource, const char *text, struct value *value,
                         struct drover_error *err)
{
    if (!resource->is_map && resource->consumption && strchr(text, '('))
        return INVALID(err,
                       "only a complex of type RSMAP has ids; change its type, or give a number");
    if (!resource->is_map)
        return resource_parse(resource, text, value, err);
    struct id_map map;
    if (id_map_parse(text, &map, err) < 0)
        return -1;
    value->number = (double)map.size;
    id_map_clear(&map);
    return 0;
}

static int parse_pair(const struct resources *resources, const struct setting *pair, bool is_factor,
                      struct resource_values *values, struct drover_error *err)
{
    const struct resource *resource = resources_find(resources, pair->name);
    if (!resource)
        return resources_refuse_unknown(resources, pair->name, err);
    struct resource_value parsed = { .resource = resource_index(resources, resource) };
    const char *text = text_or(pair->value, "");
    if (resource_values_get(values, parsed.resource))
        return INVALID(err, "\"%s\" is given twice", resource->name);
    if (is_factor && resource_is_textual(resource))
        return INVALID(err, "\"%s\" is text, and cannot be scaled", resource->name);
    if ((is_factor ? parse_real(text, &parsed.value.number, err)
                   : parse_offered(resource, text, &parsed.value, err)) < 0)
        return FAIL_IN(err, "%s", pair->name);
    if (!is_factor && resource->consumption && parsed.value.number < 0)
        return INVALID(err, "there cannot be less than none of \"%s\"", resource->name);
    *ARRAY_PUSH(values) = parsed;
    return 0;
}

int resources_parse_values(const struct resources *resources, const char *list, bool as_factors,
                           struct resource_values *values, struct drover_error *err)
{
    struct settings pairs = { 0 };
    value_pairs(list, &pairs);
    int status = 0;
    for (size_t i = 0; status == 0 && i < pairs.count; i++)
        status = parse_pair(resources, &pairs.items[i], as_factors, values, err);
    settings_clear(&pairs);
    return status;
}
