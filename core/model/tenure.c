#include "model/tenure.h"

#include <ctype.h>
#include <string.h>

#include "model/load.h"

static void mark_on(struct inventory *inventory, const struct tenure *tenure, int sign)
{
    if (sign > 0) {
        *ARRAY_PUSH(&inventory->tenures) = *tenure;
        return;
    }
    ARRAY_EACH(each, &inventory->tenures) {
        if (each->assignment == tenure->assignment) {
            ARRAY_REMOVE(&inventory->tenures, each);
            return;
        }
    }
}

static bool has_global_ids(const struct cluster *cluster, const struct assignment *assignment)
{
    ARRAY_EACH(map, &cluster->whole.inventory.maps)
        if (assignment_ids(assignment, cluster->resources.items[map->resource].name))
            return true;
    return false;
}

void tenures_mark(struct cluster *cluster, const struct allocation *allocation, struct tenure times,
                  int sign)
{
    ARRAY_EACH(assignment, &allocation->assignments) {
        times.assignment = assignment;
        if (has_global_ids(cluster, assignment))
            mark_on(&cluster->whole.inventory, &times, sign);
        struct host *host = cluster_find_host(cluster, assignment->host);
        if (!host || !(assignment->cores.count || assignment->memory.count ||
                       assignment->resource_map.count))
            continue;
        mark_on(&host->inventory, &times, sign);
        if (assignment->cores.count && !times.is_booking)
            tenures_show_cores(host);
    }
}

/* `held` is sorted. A core's threads follow it, and a socket is in use once all its cores are. */
static void lower_held(char *letters, const struct integers *held)
{
    int64_t core = -1;
    for (char *letter = letters; *letter; letter++) {
        core += *letter == 'C';
        if (*letter != 'S' && integers_contain(held, core))
            *letter = (char)tolower((unsigned char)*letter);
    }
    for (char *socket = strchr(letters, 'S'); socket; socket = strchr(socket + 1, 'S')) {
        size_t length = strspn(socket + 1, "ct");
        if (length > 0 && (socket[1 + length] == 'S' || !socket[1 + length]))
            *socket = 's';
    }
}

void tenures_show_cores(struct host *host)
{
    const struct resources *resources = &host->cluster->resources;
    const struct resource *resource = resources_find_exact(resources, "m_topology_inuse");
    char *letters = xstrdup(host_load_text(host, "m_topology"));
    if (!letters || !resource_is_textual(resource)) {
        free(letters);
        return;
    }
    struct integers held = { 0 };
    ARRAY_EACH(tenure, &host->inventory.tenures)
        if (!tenure->is_booking)
            ARRAY_EACH(core, &tenure->assignment->cores)
                *ARRAY_PUSH(&held) = *core;
    integers_sort_unique(&held);
    lower_held(letters, &held);
    ARRAY_CLEAR(&held);
    struct reading *reading = &host->load[resource_index(resources, resource)];
    free(reading->value.text);
    *reading = (struct reading){ .reporter = host, .value.text = letters };
}
