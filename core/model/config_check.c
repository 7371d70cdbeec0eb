/* The rules that a configuration has to meet as a whole. */
#include <string.h>

#include "model/complexes.h"
#include "model/formula.h"
#include "model/host_groups.h"
#include "model/id_map_check.h"
#include "model/license.h"
#include "model/quota_limit.h"
#include "model/shares.h"
#include "model/subordinate_list.h"

struct checker {
    const struct config *config;
    struct resources resources;
    struct map departments; /* by member */
    struct texts members;   /* the keys of that */
    struct config_place *place;
    struct drover_error *err;
};

static int check_syntax(struct checker *checker, const struct config_object *object)
{
    const struct object_kind *kind = config_kind_of(object);
    if (!kind)
        return INVALID(checker->err, "this version of Drover has no such kind of object");
    if (kind_check_name(kind, object->name, checker->err) < 0)
        return -1;
    if (config_find(checker->config, kind, object->name) != object)
        return INVALID(checker->err, "there are two of that name");
    ARRAY_EACH(setting, &object->attributes) {
        const struct attribute *attribute = config_key_attribute(object, setting->name);
        checker->place->key = setting->name;
        if (!attribute || !setting->value ||
            (config_key_hosts(setting->name) && (!kind->has_overrides || attribute->is_uniform)))
            return INVALID(checker->err, "this version of Drover has no such setting");
        char *normal = value_normalise(attribute, setting->value, checker->err);
        if (!normal)
            return -1;
        free(normal);
    }
    return 0;
}

static int check_references(const struct checker *checker, const struct attribute *attribute,
                            const char *list)
{
    struct texts names = { 0 };
    value_items(list, &names);
    int status = 0;
    for (size_t i = 0; status == 0 && i < names.count; i++) {
        const struct config_object *object =
            config_require(checker->config, attribute->target, names.items[i], checker->err);
        if (!object)
            status = -1;
        else if (attribute->target == &complex_kind &&
                 config_get_number(object, "type") != RESOURCE_MEMORY)
            status = INVALID(checker->err, "\"%s\" is not of type MEMORY", object->name);
    }
    texts_clear(&names);
    return status;
}

static int check_hosts(const struct checker *checker, const char *list)
{
    struct host_set hosts = { 0 };
    int status = host_set_add(&hosts, checker->config, list, checker->err);
    host_set_clear(&hosts);
    return status;
}

/* This goes first, so that a wrong name is blamed on its own group, and not on all that use it. */
static int check_group(struct checker *checker, const struct config_object *object)
{
    if (config_kind_of(object) != &host_group_kind)
        return 0;
    checker->place->key = "hostlist";
    return host_list_check_names(checker->config, config_get(object, "hostlist"), checker->err);
}

static int check_values(const struct checker *checker, const struct attribute *attribute,
                        const char *list)
{
    struct resource_values values = { 0 };
    int status = resources_parse_values(
        &checker->resources, list, attribute->type == ATTRIBUTE_FACTORS, &values, checker->err);
    resource_values_clear(&values);
    if (status == 0 && text_equal(attribute->name, "complex_values"))
        status = id_maps_check(checker->config, &checker->resources, checker->place->object, list,
                               checker->err);
    return status;
}

static int check_meaning(const struct checker *checker, const struct attribute *attribute,
                         const char *value)
{
    switch (attribute->type) {
    case ATTRIBUTE_REFERENCES:
        return check_references(checker, attribute, value);
    case ATTRIBUTE_HOSTS:
        return check_hosts(checker, value);
    case ATTRIBUTE_VALUES:
    case ATTRIBUTE_FACTORS:
        return check_values(checker, attribute, value);
    case ATTRIBUTE_RULES:
        return quota_limits_check(&checker->resources, value, checker->err);
    case ATTRIBUTE_FORMULA:
        return value_is_none(value) ? 0 : formula_check(&checker->resources, value, checker->err);
    default:
        return 0;
    }
}

static int check_overrides(const struct checker *checker, const struct config_object *queue)
{
    struct map by_host = { 0 };
    int status =
        overrides_resolve(&by_host, checker->config, queue, &checker->place->key, checker->err);
    overrides_clear(&by_host);
    return status;
}

static int check_department(struct checker *checker, const struct config_object *set)
{
    if (!strstr(config_get(set, "type"), "DEPT"))
        return 0;
    checker->place->key = "entries";
    size_t first = checker->members.count;
    config_get_names(set, "entries", &checker->members);
    for (size_t i = first; i < checker->members.count; i++) {
        const char *member = checker->members.items[i];
        const char *other = map_get_text(&checker->departments, member);
        if (other)
            return INVALID(checker->err, "\"%s\" is in department \"%s\" already", member, other);
        map_put_text(&checker->departments, member, set->name);
    }
    return 0;
}

static int check_scopes(const struct checker *checker)
{
    struct scopes scopes = { 0 };
    checker->place->key = "fairshare_scopes";
    int status = scopes_read(&scopes, checker->config, checker->err);
    scopes_clear(&scopes);
    return status;
}

static int check_links(struct checker *checker, const struct config_object *object)
{
    ARRAY_EACH(setting, &object->attributes) {
        checker->place->key = setting->name;
        if (check_meaning(checker, config_key_attribute(object, setting->name), setting->value) < 0)
            return -1;
    }
    checker->place->key = NULL;
    const struct object_kind *kind = config_kind_of(object);
    if (kind == &complex_kind)
        return object->attributes.count || !config_is_built_in(object)
                   ? complex_check(&checker->resources, object, checker->err)
                   : 0;
    if (kind == &license_kind)
        return license_check(checker->config, &checker->resources, object, checker->err);
    if (kind == &scheduler_kind)
        return check_scopes(checker);
    if (kind == &user_set_kind)
        return check_department(checker, object);
    if (kind == &host_config_kind)
        return check_hosts(checker, object->name);
    return kind->has_overrides ? check_overrides(checker, object) : 0;
}

static int name_place(const struct config_place *place, struct drover_error *err)
{
    const struct object_kind *kind = config_kind_of(place->object);
    const char *hosts = place->key ? config_key_hosts(place->key) : NULL;
    if (place->key)
        error_add_context(err, "%.*s%s%s", (int)strcspn(place->key, "@"), place->key,
                          hosts ? " on " : "", text_or(hosts, ""));
    err->code = DROVER_ERROR_INVALID;
    if (kind && kind->is_single)
        return FAIL_IN(err, "%s", kind->noun);
    return FAIL_IN(err, "%s \"%s\"", kind ? kind->noun : place->object->kind, place->object->name);
}

/* Checks all objects, or with `after` those that follow that one. */
static int check_each(struct checker *checker, const struct config_object *after,
                      int (*check)(struct checker *, const struct config_object *))
{
    ARRAY_EACH(object, &checker->config->objects) {
        if (after && object <= after)
            continue;
        *checker->place = (struct config_place){ .object = object };
        if (check(checker, object) < 0)
            return name_place(checker->place, checker->err);
    }
    return 0;
}

static int check_all_links(struct checker *checker, const struct config_object *after)
{
    checker->resources = resources_create(checker->config);
    int status = check_each(checker, after, check_links);
    resources_destroy(&checker->resources);
    map_clear(&checker->departments);
    texts_clear(&checker->members);
    return status;
}

int config_check(const struct config *config, struct config_place *place, struct drover_error *err)
{
    struct checker checker = { .config = config, .place = place, .err = err };
    if (check_each(&checker, NULL, check_syntax) < 0 || check_each(&checker, NULL, check_group) < 0)
        return -1;
    int status = check_all_links(&checker, NULL);
    if (status == 0 && subordinate_lists_check(config, place, err) < 0)
        status = name_place(place, err);
    if (status == 0 && share_layout_check(config, place, err) < 0)
        status = name_place(place, err);
    return status;
}

int config_check_further(const struct config *config, struct config_place *place,
                         struct drover_error *err)
{
    const struct config_object *last = place->object;
    struct checker checker = { .config = config, .place = place, .err = err };
    /* Links can be followed only among objects that are well formed. */
    if (check_each(&checker, NULL, check_syntax) < 0)
        return 0;
    if (check_each(&checker, NULL, check_group) < 0)
        return check_each(&checker, last, check_group);
    return check_all_links(&checker, last);
}
