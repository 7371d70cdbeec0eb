#include "sched/vacancy.h"

/* As on the timeline, a run that is overdue is there now, and gone at any later moment. */
static bool is_in_way(const struct tenure *tenure, const struct stretch *stretch,
                      enum rivals rivals)
{
    if (rivals == RIVALS_NONE || stretch->from >= END_OF_TIME)
        return false;
    if (!tenure->is_booking)
        return stretch->from <= stretch->now || tenure->end > stretch->from;
    return rivals == RIVALS_ALL && tenure->start < stretch->from + stretch->duration &&
           tenure->end > stretch->from;
}

static void take_away(struct vacancy *vacancy, const struct assignment *assignment)
{
    ARRAY_EACH(core, &assignment->cores)
        if ((size_t)*core < vacancy->layout->cores.count)
            vacancy->cores[*core] = false;
    ARRAY_EACH(share, &assignment->memory) {
        int64_t node = layout_find_node(vacancy->layout, share->node);
        if (node >= 0)
            vacancy->memory[node] -= (double)share->bytes;
    }
}

struct vacancy vacancy_create(const struct host *host, const struct stretch *stretch,
                              enum rivals rivals)
{
    const struct layout *layout = &host->inventory.layout;
    struct vacancy vacancy = { .layout = layout,
                               .cores = xalloc(layout->cores.count * sizeof *vacancy.cores),
                               .memory = xalloc(layout->nodes.count * sizeof *vacancy.memory) };
    for (size_t i = 0; i < layout->cores.count; i++)
        vacancy.cores[i] = layout->cores.items[i].cpus.count > 0;
    for (size_t i = 0; i < layout->nodes.count; i++)
        vacancy.memory[i] = (double)layout->nodes.items[i].bytes;
    ARRAY_EACH(tenure, &host->inventory.tenures)
        if (is_in_way(tenure, stretch, rivals))
            take_away(&vacancy, tenure->assignment);
    return vacancy;
}

void vacancy_clear(struct vacancy *vacancy)
{
    free(vacancy->cores);
    free(vacancy->memory);
    *vacancy = (struct vacancy){ 0 };
}

int64_t *vacancy_count_ids(const struct host *host, const struct id_map *map,
                           const struct stretch *stretch, enum rivals rivals)
{
    const char *resource = host->cluster->resources.items[map->resource].name;
    int64_t *left = xalloc(map->ids.count * sizeof *left);
    for (size_t i = 0; i < map->ids.count; i++)
        left[i] = map->ids.items[i]->count;
    ARRAY_EACH(tenure, &host->inventory.tenures) {
        const struct texts *names = assignment_ids(tenure->assignment, resource);
        if (!names || tenure->is_booking || !is_in_way(tenure, stretch, rivals))
            continue;
        ARRAY_EACH(name, names) {
            const struct mapped_id *id = map_get_text(&map->by_name, *name);
            if (id && left[id->index] > 0)
                left[id->index]--;
        }
    }
    return left;
}
