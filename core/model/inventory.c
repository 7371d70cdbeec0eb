#include "model/inventory.h"

#include <math.h>
#include <string.h>

#include "model/cluster.h"
#include "model/config_value.h"

#define CORES_VALUE "layout.cores"
#define NODES_VALUE "layout.nodes"
#define MAP_PREFIX "rsmap."

static int add_map(struct host *host, const struct resource *resource, const char *text,
                   bool is_sensed, struct drover_error *err)
{
    struct id_map map;
    if (id_map_parse(text, &map, err) < 0)
        return -1;
    map.resource = resource_index(&host->cluster->resources, resource);
    map.is_sensed = is_sensed;
    *ARRAY_PUSH(&host->inventory.maps) = map;
    host->inventory.has_devices = host->inventory.has_devices || map.has_devices;
    supplies_find(&host->supplies, map.resource)->capacity = (double)map.size;
    return 0;
}

void inventory_init(struct host *host, const char *complex_values)
{
    struct settings pairs = { 0 };
    struct drover_error checked;
    value_pairs(complex_values, &pairs);
    ARRAY_EACH(pair, &pairs) {
        const struct resource *resource = resources_find(&host->cluster->resources, pair->name);
        if (resource && resource->is_map)
            add_map(host, resource, pair->value, false, &checked);
    }
    settings_clear(&pairs);
}

void inventory_await_sensors(struct host *host)
{
    const struct cluster *cluster = host->cluster;
    for (size_t i = 0; i < cluster->resources.count; i++) {
        if (!cluster->resources.items[i].is_map || supplies_find(&host->supplies, i) ||
            supplies_find(&cluster->whole.supplies, i))
            continue;
        *ARRAY_PUSH(&host->supplies) =
            (struct supply){ .resource = i, .level = LEVEL_HOST, .capacity = INFINITY };
        host->inventory.spare_supplies++;
    }
}

void inventory_clear(struct inventory *inventory)
{
    layout_clear(&inventory->layout);
    ARRAY_EACH(map, &inventory->maps)
        id_map_clear(map);
    ARRAY_CLEAR(&inventory->maps);
    ARRAY_CLEAR(&inventory->tenures);
    free(inventory->reported);
}

const struct id_map *inventory_find_map(const struct inventory *inventory, size_t resource)
{
    ARRAY_EACH(map, &inventory->maps)
        if (map->resource == resource)
            return map;
    return NULL;
}

bool inventory_takes(const char *name)
{
    return text_equal(name, CORES_VALUE) || text_equal(name, NODES_VALUE) ||
           text_starts_with(name, MAP_PREFIX);
}

static void forget_report(struct host *host)
{
    struct inventory *inventory = &host->inventory;
    layout_clear(&inventory->layout);
    inventory->has_devices = false;
    for (size_t i = inventory->maps.count; i-- > 0;) {
        struct id_map *map = &inventory->maps.items[i];
        if (map->is_sensed) {
            supplies_find(&host->supplies, map->resource)->capacity = INFINITY;
            id_map_clear(map);
            ARRAY_REMOVE(&inventory->maps, map);
        } else if (map->has_devices) {
            inventory->has_devices = true;
        }
    }
}

static void note_fault(struct texts *faults, const char *name, const struct drover_error *err)
{
    if (faults)
        texts_adopt(faults, xformat("%s: %s", name, err->message));
}

/* A site that has its own ids, or another use for the name, does not want the sensor's. */
static void read_map(struct host *host, const struct setting *value, struct texts *faults)
{
    const struct resources *resources = &host->cluster->resources;
    const struct resource *resource =
        resources_find_exact(resources, value->name + strlen(MAP_PREFIX));
    if (!resource || !resource->is_map)
        return;
    size_t index = resource_index(resources, resource);
    struct drover_error err;
    if (supplies_find(&host->supplies, index) && !inventory_find_map(&host->inventory, index) &&
        add_map(host, resource, value->value, true, &err) < 0)
        note_fault(faults, value->name, &err);
}

static void read_values(struct host *host, const struct settings *values, struct texts *faults)
{
    struct drover_error err;
    if (layout_parse(text_or(settings_get(values, NODES_VALUE), ""),
                     text_or(settings_get(values, CORES_VALUE), ""), &host->inventory.layout,
                     &err) < 0)
        note_fault(faults, CORES_VALUE, &err);
    ARRAY_EACH(value, values)
        if (text_starts_with(value->name, MAP_PREFIX))
            read_map(host, value, faults);
}

bool inventory_read_report(struct host *host, struct texts *faults)
{
    struct settings values = { 0 };
    ARRAY_EACH(value, &host->report)
        if (inventory_takes(value->name))
            settings_put(&values, value->name,
                         value->text ? value->text : label_format("%.15g", value->number).text);
    char *reported = settings_format(&values);
    bool changed = !text_equal(reported, text_or(host->inventory.reported, ""));
    free(host->inventory.reported);
    host->inventory.reported = reported;
    if (changed) {
        forget_report(host);
        read_values(host, &values, faults);
    }
    settings_clear(&values);
    return changed;
}
