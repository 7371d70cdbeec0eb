#include "sched/obstacles.h"

#include <string.h>

enum {
    MAX_OBSTACLES = 20,
    MAX_EXAMPLES = 3
};

struct obstacle {
    char *reason;
    size_t order;
    struct map hosts;
    struct map instances;
    struct texts examples;
};

static struct obstacle *find_or_add(struct obstacles *obstacles, const char *reason)
{
    ARRAY_EACH(obstacle, obstacles)
        if (strcmp(obstacle->reason, reason) == 0)
            return obstacle;
    if (obstacles->count == MAX_OBSTACLES)
        return NULL;
    struct obstacle *added = ARRAY_PUSH(obstacles);
    *added = (struct obstacle){ .reason = xstrdup(reason), .order = obstacles->count };
    return added;
}

void obstacles_add(struct obstacles *obstacles, const struct instance *instance, const char *reason,
                   const char *detail)
{
    struct obstacle *obstacle = find_or_add(obstacles, reason);
    if (!obstacle || !instance || map_get_text(&obstacle->instances, instance->name))
        return;
    map_put_text(&obstacle->instances, instance->name, instance->host);
    if (!map_get_text(&obstacle->hosts, instance->host->name))
        map_put_text(&obstacle->hosts, instance->host->name, instance->host);
    if (obstacle->examples.count < MAX_EXAMPLES)
        texts_adopt(&obstacle->examples, detail && *detail
                                             ? xformat("%s (%s)", instance->name, detail)
                                             : xstrdup(instance->name));
}

static int compare_reach(const void *a, const void *b)
{
    const struct obstacle *left = a;
    const struct obstacle *right = b;
    if (left->hosts.count == right->hosts.count)
        return left->order < right->order ? -1 : 1;
    if (left->hosts.count == 0 || right->hosts.count == 0)
        return left->hosts.count == 0 ? -1 : 1;
    return left->hosts.count > right->hosts.count ? -1 : 1;
}

static char *describe(const struct obstacle *obstacle, size_t all_hosts)
{
    if (obstacle->hosts.count == 0)
        return xstrdup(obstacle->reason);
    char *examples = texts_join(&obstacle->examples, ", ");
    size_t others = obstacle->instances.count - obstacle->examples.count;
    char *line = xformat("%s, on %zu of %zu host%s: %s%s", obstacle->reason, obstacle->hosts.count,
                         all_hosts, all_hosts == 1 ? "" : "s", examples,
                         others ? label_format(" and %zu more", others).text : "");
    free(examples);
    return line;
}

void obstacles_describe(struct obstacles *obstacles, const struct cluster *cluster,
                        struct texts *lines)
{
    ARRAY_SORT(obstacles, compare_reach);
    ARRAY_EACH(obstacle, obstacles)
        texts_adopt(lines, describe(obstacle, cluster->hosts.count));
}

void obstacles_clear(struct obstacles *obstacles)
{
    ARRAY_EACH(obstacle, obstacles) {
        free(obstacle->reason);
        map_clear(&obstacle->hosts);
        map_clear(&obstacle->instances);
        texts_clear(&obstacle->examples);
    }
    ARRAY_CLEAR(obstacles);
}
