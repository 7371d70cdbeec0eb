#include "sched/lot_record.h"

#include <inttypes.h>
#include <strings.h>

#include "model/complexes.h"

static void add_cpus(struct integers *cpus, const struct core *core)
{
    ARRAY_EACH(cpu, &core->cpus)
        *ARRAY_PUSH(cpus) = *cpu;
}

static void record_cores(const struct lot *lot, struct assignment *assignment)
{
    const struct layout *layout = lot->vacancy.layout;
    bool is_set = lot->cores.count && lot->need->binding.type == BINDING_SET;
    struct buffer names = { 0 };
    ARRAY_EACH(index, &lot->cores) {
        const struct core *core = &layout->cores.items[*index];
        *ARRAY_PUSH(&assignment->cores) = *index;
        buffer_printf(&names, "%s%" PRId64 ",%" PRId64, names.size ? ":" : "", core->place.socket,
                      core->place.core);
        add_cpus(&assignment->core_cpus, core);
        if (is_set)
            add_cpus(&assignment->cpus, core);
    }
    for (size_t i = 0; !is_set && lot->near && i < layout->cores.count; i++)
        if (lot->near[i])
            add_cpus(&assignment->cpus, &layout->cores.items[i]);
    integers_sort_unique(&assignment->core_cpus);
    integers_sort_unique(&assignment->cpus);
    assignment->binding_type = lot->need->binding.type;
    assignment->core_names = names.size ? buffer_take_text(&names) : NULL;
}

/* The part of the job's memory that lies on a node. */
static double part_on(const struct lot *lot, size_t node)
{
    const struct layout *layout = lot->vacancy.layout;
    if (lot->need->mbind == MBIND_ROUND_ROBIN)
        return 1 / (double)layout->nodes.count;
    double cores = 0;
    ARRAY_EACH(index, &lot->cores)
        cores += layout->cores.items[*index].node == node;
    return cores / (double)lot->cores.count;
}

static void record_memory(const struct lot *lot, struct assignment *assignment)
{
    const struct layout *layout = lot->vacancy.layout;
    assignment->memory_binding = lot->need->mbind;
    for (size_t i = 0; lot->need->mbind && i < layout->nodes.count; i++) {
        double part = part_on(lot, i);
        if (part > 0)
            *ARRAY_PUSH(&assignment->memory) =
                (struct node_share){ layout->nodes.items[i].number, (int64_t)(lot->memory * part) };
    }
}

void pick_record(const struct pick *pick, const struct resources *resources,
                 struct assignment *assignment)
{
    struct granted_ids *granted = ARRAY_PUSH(&assignment->resource_map);
    granted->resource = xstrdup(resources->items[pick->map->resource].name);
    ARRAY_EACH(index, &pick->chosen)
        texts_add(&granted->ids, pick->map->ids.items[*index]->name);
}

static bool is_chosen(const struct lot *lot, const struct id_map *map, const struct mapped_id *id)
{
    ARRAY_EACH(pick, &lot->picks)
        if (pick->map == map)
            return integers_contain(&pick->chosen, (int64_t)id->index);
    return false;
}

/* Appends the device files of the ids that are chosen, or of the others, unless in `except`. */
static void list_devices(const struct lot *lot, bool chosen, const struct texts *except,
                         struct texts *paths)
{
    ARRAY_EACH(map, &lot->stay->host->inventory.maps)
        ARRAY_EACH(id, &map->ids)
            ARRAY_EACH(path, &(*id)->devices)
                if (is_chosen(lot, map, *id) == chosen && !texts_contain(except, *path) &&
                    !texts_contain(paths, *path))
                    texts_add(paths, *path);
}

/* Several ids may name one file, which then stays open to whoever has any of them. */
static void record_devices(const struct lot *lot, struct assignment *assignment)
{
    struct texts own = { 0 };
    list_devices(lot, true, &(struct texts){ 0 }, &own);
    list_devices(lot, false, &own, &assignment->denied_devices);
    texts_clear(&own);
}

/* -1 if its name is no number. */
static int64_t gpu_number(const struct mapped_id *id)
{
    int64_t number;
    struct drover_error ignored;
    return parse_integer(id->name, 0, INT32_MAX, &number, &ignored) == 0 ? number : -1;
}

static bool is_known_to_cuda(const struct id_map *map)
{
    ARRAY_EACH(id, &map->ids)
        if (!(*id)->uuid && gpu_number(*id) < 0)
            return false;
    return true;
}

/* CUDA numbers only the devices that it can open. */
static int64_t confined_number(const struct id_map *map, const struct mapped_id *gpu,
                               const struct texts *denied)
{
    int64_t number = gpu_number(gpu);
    int64_t hidden = 0;
    ARRAY_EACH(id, &map->ids) {
        bool is_denied = false;
        ARRAY_EACH(path, &(*id)->devices)
            is_denied = is_denied || texts_contain(denied, *path);
        hidden += is_denied && gpu_number(*id) >= 0 && gpu_number(*id) < number;
    }
    return number - hidden;
}

static void record_gpus(const struct lot *lot, const struct id_map *map,
                        struct assignment *assignment)
{
    ARRAY_EACH(each, &map->ids) {
        const struct mapped_id *id = *each;
        if (!is_chosen(lot, map, id))
            continue;
        texts_add(&assignment->gpus, text_or(id->uuid, id->name));
        texts_adopt(
            &assignment->confined_gpus,
            id->uuid ? xstrdup(id->uuid)
                     : xformat("%" PRId64, confined_number(map, id, &assignment->denied_devices)));
    }
    assignment->selects_gpus = map->has_devices || assignment->gpus.count;
}

void lot_record(const struct lot *lot, struct assignment *assignment)
{
    const struct host *host = lot->stay->host;
    const struct resources *resources = &host->cluster->resources;
    assignment->host = xstrdup(host->name);
    record_cores(lot, assignment);
    record_memory(lot, assignment);
    ARRAY_EACH(pick, &lot->picks)
        pick_record(pick, resources, assignment);
    if (host->inventory.has_devices)
        record_devices(lot, assignment);
    ARRAY_EACH(map, &host->inventory.maps)
        if (strcasecmp(resources->items[map->resource].name, GPU_RESOURCE) == 0 &&
            is_known_to_cuda(map))
            record_gpus(lot, map, assignment);
}
