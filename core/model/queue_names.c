#include "model/queue_names.h"

#include <string.h>

#include "model/pattern.h"

static void add_groups(struct host_set *set, const struct config *config, const char *pattern)
{
    struct config_objects groups = config_all(config, &host_group_kind);
    struct drover_error impossible;
    ARRAY_EACH(group, &groups)
        if (pattern_matches(pattern, group->name, MATCH_CASE))
            host_set_add(set, config, group->name, &impossible);
}

struct queue_names queue_names_create(const struct cluster *cluster, const struct texts *patterns)
{
    struct queue_names names = { 0 };
    ARRAY_EACH(pattern, patterns) {
        const char *at = strchr(*pattern, '@');
        struct queue_name *name = ARRAY_PUSH(&names);
        name->queue = xmemdup(*pattern, strcspn(*pattern, "@"));
        name->is_group = at && strchr(at + 1, '@');
        if (name->is_group)
            add_groups(&name->group, &cluster->config, at + 1);
        else if (at)
            name->host = xstrdup(at + 1);
    }
    return names;
}

void queue_names_clear(struct queue_names *names)
{
    ARRAY_EACH(name, names) {
        free(name->queue);
        free(name->host);
        host_set_clear(&name->group);
    }
    ARRAY_CLEAR(names);
}

static bool includes(const struct queue_name *name, const struct instance *instance)
{
    if (*name->queue && !pattern_matches(name->queue, instance->queue->name, MATCH_CASE))
        return false;
    if (name->is_group)
        return map_get_text(&name->group.seen, instance->host->name) != NULL;
    return !name->host || pattern_matches(name->host, instance->host->name, IGNORE_CASE);
}

bool queue_names_include(const struct queue_names *names, const struct instance *instance)
{
    ARRAY_EACH(name, names)
        if (includes(name, instance))
            return true;
    return names->count == 0;
}
