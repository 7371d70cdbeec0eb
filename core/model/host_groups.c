#include "model/host_groups.h"

#include <string.h>

/* The groups that are being expanded, innermost first. */
struct chain {
    const struct config_object *group;
    const struct chain *outer;
    int depth;
};

static int add_list(struct host_set *set, const struct config *config, const char *list,
                    const struct chain *chain, struct drover_error *err);

static struct config_object *find_member(const struct config *config, const char *name,
                                         struct drover_error *err)
{
    return config_require(config, *name == '@' ? &host_group_kind : &host_kind, name, err);
}

static int add_member(struct host_set *set, const struct config *config, const char *name,
                      const struct chain *chain, struct drover_error *err)
{
    struct config_object *object = find_member(config, name, err);
    if (!object)
        return -1;
    if (config_is_built_in(object))
        return INVALID(err, "\"%s\" stands for the cluster, and is no host", name);
    for (const struct chain *link = chain; link; link = link->outer)
        if (link->group == object)
            return INVALID(err, "host group \"%s\" contains itself", name);
    if (map_get_text(&set->seen, object->name))
        return 0;
    map_put_text(&set->seen, object->name, object);
    if (*name != '@') {
        *ARRAY_PUSH(&set->hosts) = object;
        return 0;
    }
    struct chain inner = { object, chain, chain ? chain->depth + 1 : 1 };
    if (inner.depth > HOST_GROUP_MAX_DEPTH)
        return INVALID(err, "host groups are nested more than %d deep", HOST_GROUP_MAX_DEPTH);
    return add_list(set, config, config_get(object, "hostlist"), &inner, err);
}

static int add_list(struct host_set *set, const struct config *config, const char *list,
                    const struct chain *chain, struct drover_error *err)
{
    struct texts names = { 0 };
    value_items(list, &names);
    int status = 0;
    for (size_t i = 0; status == 0 && i < names.count; i++)
        status = add_member(set, config, names.items[i], chain, err);
    texts_clear(&names);
    return status;
}

int host_set_add(struct host_set *set, const struct config *config, const char *list,
                 struct drover_error *err)
{
    return add_list(set, config, list, NULL, err);
}

void host_set_clear(struct host_set *set)
{
    ARRAY_CLEAR(&set->hosts);
    map_clear(&set->seen);
}

int host_list_check_names(const struct config *config, const char *list, struct drover_error *err)
{
    struct texts names = { 0 };
    value_items(list, &names);
    int status = 0;
    for (size_t i = 0; status == 0 && i < names.count; i++)
        status = find_member(config, names.items[i], err) ? 0 : -1;
    texts_clear(&names);
    return status;
}

struct override {
    const struct setting *setting;
    struct host_set reach;
};

static bool is_for_host(const struct override *override)
{
    return *config_key_hosts(override->setting->name) != '@';
}

/* A host comes before any group, and a group before all that contain it. */
static int compare_reach(const void *a, const void *b)
{
    const struct override *left = a;
    const struct override *right = b;
    if (left->reach.seen.count != right->reach.seen.count)
        return left->reach.seen.count < right->reach.seen.count ? -1 : 1;
    return strcmp(left->setting->name, right->setting->name);
}

static const struct setting *find_rival(const struct host_overrides *taken, const char *key)
{
    size_t length = strcspn(key, "@") + 1;
    ARRAY_EACH(setting, taken)
        if (strncmp((*setting)->name, key, length) == 0)
            return *setting;
    return NULL;
}

static int give(struct map *by_host, const char *host, const struct override *override,
                struct drover_error *err)
{
    struct host_overrides *taken = map_get_text(by_host, host);
    if (!taken) {
        taken = xalloc(sizeof *taken);
        map_put_text(by_host, host, taken);
    }
    const struct setting *setting = override->setting;
    const struct setting *rival = find_rival(taken, setting->name);
    if (!rival) {
        *ARRAY_PUSH(taken) = setting;
        return 0;
    }
    const char *theirs = config_key_hosts(rival->name);
    bool yields = !is_for_host(override) &&
                  (*theirs != '@' || map_get_text(&override->reach.seen, theirs) != NULL);
    if (yields || text_equal(rival->value, setting->value))
        return 0;
    return INVALID(err, "host \"%s\" gets one value from %s and another from %s; give it its own",
                   host, theirs, config_key_hosts(setting->name));
}

int overrides_resolve(struct map *by_host, const struct config *config,
                      const struct config_object *queue, const char **key, struct drover_error *err)
{
    ARRAY_OF(struct override) overrides = { 0 };
    int status = 0;
    ARRAY_EACH(setting, &queue->attributes) {
        const char *hosts = config_key_hosts(setting->name);
        if (!hosts || status < 0)
            continue;
        struct override *override = ARRAY_PUSH(&overrides);
        override->setting = setting;
        *key = setting->name;
        status = host_set_add(&override->reach, config, hosts, err);
    }
    ARRAY_SORT(&overrides, compare_reach);
    ARRAY_EACH(override, &overrides) {
        for (size_t i = 0; status == 0 && i < override->reach.hosts.count; i++) {
            *key = override->setting->name;
            status = give(by_host, override->reach.hosts.items[i]->name, override, err);
        }
        host_set_clear(&override->reach);
    }
    ARRAY_CLEAR(&overrides);
    return status;
}

void overrides_clear(struct map *by_host)
{
    size_t position = 0;
    for (struct host_overrides *taken; (taken = map_next(by_host, &position)); free(taken))
        ARRAY_CLEAR(taken);
    map_clear(by_host);
}
