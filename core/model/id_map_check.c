#include "model/id_map_check.h"

#include "model/config_value.h"
#include "model/id_map.h"

static bool is_global(const struct config *config, const struct resources *resources,
                      const struct resource *resource)
{
    struct settings pairs = { 0 };
    value_pairs(config_get(config_single(config, &host_kind), "complex_values"), &pairs);
    bool found = false;
    ARRAY_EACH(pair, &pairs)
        found = found || resources_find(resources, pair->name) == resource;
    settings_clear(&pairs);
    return found;
}

static int check_map(const struct config *config, const struct resources *resources,
                     const struct config_object *object, const struct setting *pair,
                     struct drover_error *err)
{
    const struct resource *resource = resources_find(resources, pair->name);
    if (!resource || !resource->is_map)
        return 0;
    if (config_kind_of(object) != &host_kind)
        return INVALID(err,
                       "\"%s\" is an RSMAP, which a queue cannot offer; give it to a host or "
                       "to \"global\"",
                       resource->name);
    struct id_map map;
    if (id_map_parse(text_or(pair->value, ""), &map, err) < 0)
        return FAIL_IN(err, "%s", pair->name);
    bool is_local = map.has_masks || map.has_devices;
    id_map_clear(&map);
    if (config_is_built_in(object) && is_local)
        return INVALID(err,
                       "\"%s\" has masks or devices, which only a real host has; give it to "
                       "that host",
                       resource->name);
    if (!config_is_built_in(object) && is_global(config, resources, resource))
        return INVALID(err, "host \"global\" has the ids of \"%s\" already; keep one of the two",
                       resource->name);
    return 0;
}

int id_maps_check(const struct config *config, const struct resources *resources,
                  const struct config_object *object, const char *list, struct drover_error *err)
{
    struct settings pairs = { 0 };
    value_pairs(list, &pairs);
    int status = 0;
    for (size_t i = 0; status == 0 && i < pairs.count; i++)
        status = check_map(config, resources, object, &pairs.items[i], err);
    settings_clear(&pairs);
    return status;
}
