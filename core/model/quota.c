#include "model/quota.h"

#include <string.h>

#include "model/cluster.h"
#include "model/host_groups.h"
#include "model/pattern.h"

static bool names_any(const char *pattern, const struct texts *names)
{
    for (size_t i = 0; names && i < names->count; i++)
        if (pattern_matches(pattern, names->items[i], MATCH_CASE))
            return true;
    return false;
}

static bool only_excludes(const struct quota_filter *filter)
{
    ARRAY_EACH(item, &filter->items)
        if (**item != '!')
            return false;
    return true;
}

bool quota_filter_admits(const struct quota_filter *filter, const char *name,
                         const struct texts *sets)
{
    bool admitted = only_excludes(filter);
    ARRAY_EACH(item, &filter->items) {
        bool excludes = **item == '!';
        const char *pattern = *item + excludes;
        bool is_named = *pattern == '@' ? names_any(pattern + 1, sets)
                                        : name && pattern_matches(pattern, name, MATCH_CASE);
        if (is_named && excludes)
            return false;
        admitted = admitted || is_named;
    }
    return admitted;
}

static void mark_hosts(const struct cluster *cluster, const char *pattern, bool *marks, bool mark)
{
    struct host_set members = { 0 };
    struct config_objects groups = config_all(&cluster->config, &host_group_kind);
    struct drover_error impossible;
    ARRAY_EACH(group, &groups)
        if (*pattern == '@' && pattern_matches(pattern + 1, group->name + 1, MATCH_CASE))
            host_set_add(&members, &cluster->config, group->name, &impossible);
    ARRAY_EACH(host, &cluster->hosts)
        if (*pattern == '@' ? map_get_text(&members.seen, host->name) != NULL
                            : pattern_matches(pattern, host->name, IGNORE_CASE))
            marks[host - cluster->hosts.items] = mark;
    host_set_clear(&members);
}

bool *quota_filter_hosts(const struct quota_filter *filter, const struct cluster *cluster)
{
    bool *admitted = xalloc(cluster->hosts.count * sizeof *admitted);
    memset(admitted, only_excludes(filter), cluster->hosts.count * sizeof *admitted);
    ARRAY_EACH(item, &filter->items)
        if (**item != '!')
            mark_hosts(cluster, *item, admitted, true);
    ARRAY_EACH(item, &filter->items)
        if (**item == '!')
            mark_hosts(cluster, *item + 1, admitted, false);
    return admitted;
}

static bool ignores(const struct quota_filter *filter)
{
    return !filter->is_each && filter->items.count == 0;
}

/* Takes over the rule and the label. */
static struct quota *add_quota(struct quotas *quotas, const struct cluster *cluster,
                               const char *set, char *label, struct quota_rule rule)
{
    struct quota *quota = xalloc(sizeof *quota);
    *quota = (struct quota){ .set = set,
                             .label = label,
                             .rule = rule,
                             .on_queue = xalloc(cluster->queues.count * sizeof *quota->on_queue),
                             .on_host = quota_filter_hosts(&rule.filters[SCOPE_HOSTS], cluster) };
    for (size_t i = 0; i < cluster->queues.count; i++)
        quota->on_queue[i] =
            quota_filter_admits(&rule.filters[SCOPE_QUEUES], cluster->queues.items[i].name, NULL);
    quota->is_uniform = ignores(&rule.filters[SCOPE_QUEUES]) && ignores(&rule.filters[SCOPE_HOSTS]);
    *ARRAY_PUSH(quotas) = quota;
    return quota;
}

static void add_meters(struct quota *quota, const struct resources *resources)
{
    ARRAY_EACH(text, &quota->rule.limits) {
        struct quota_meter *meter = ARRAY_PUSH(&quota->meters);
        struct drover_error impossible;
        *meter = (struct quota_meter){ .quota = quota, .text = text };
        quota_limit_parse(&meter->limit, resources, &quota->rule, text, &impossible);
        const struct resource *resource = &resources->items[meter->limit.resource];
        meter->counts = resource->consumption && resource->relation != RELATION_EXCLUSIVE;
    }
}

static void add_set(struct quotas *quotas, const struct cluster *cluster,
                    const struct config_object *set)
{
    struct quota_rules rules = { 0 };
    struct drover_error impossible;
    quota_rules_parse(&rules, config_get(set, QUOTA_RULES), &impossible);
    for (size_t i = 0; i < rules.count; i++) {
        char *label = rules.items[i].name ? xstrdup(rules.items[i].name) : xformat("%zu", i + 1);
        add_meters(add_quota(quotas, cluster, set->name, label, rules.items[i]),
                   &cluster->resources);
    }
    ARRAY_CLEAR(&rules);
}

static void add_maxujobs(struct quotas *quotas, const struct cluster *cluster)
{
    double most = config_get_number(cluster->scheduler, "maxujobs");
    if (most == 0)
        return;
    struct quota_rule each_user = { .filters[SCOPE_USERS].is_each = true };
    struct quota *quota = add_quota(quotas, cluster, NULL, NULL, each_user);
    *ARRAY_PUSH(&quota->meters) =
        (struct quota_meter){ .quota = quota,
                              .limit = { .resource = SUPPLY_OF_JOBS, .value.number = most },
                              .counts = true };
}

struct quotas quotas_create(const struct cluster *cluster)
{
    struct quotas quotas = { 0 };
    struct config_objects sets = config_all(&cluster->config, &quota_set_kind);
    ARRAY_EACH(set, &sets)
        if (config_get_number(set, "enabled") != 0)
            add_set(&quotas, cluster, set);
    add_maxujobs(&quotas, cluster);
    return quotas;
}

static void clear_meter(struct quota_meter *meter)
{
    size_t position = 0;
    for (struct quota_counter *counter; (counter = map_next(&meter->counters, &position));) {
        for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
            free(counter->names[scope]);
        ARRAY_CLEAR(&counter->supply.shifts);
        free(counter->key);
        free(counter);
    }
    map_clear(&meter->counters);
    quota_limit_clear(&meter->limit);
}

static void free_quota(struct quota *quota)
{
    ARRAY_EACH(meter, &quota->meters)
        clear_meter(meter);
    ARRAY_CLEAR(&quota->meters);
    quota_rule_clear(&quota->rule);
    free(quota->label);
    free(quota->on_queue);
    free(quota->on_host);
    free(quota);
}

void quotas_clear(struct quotas *quotas)
{
    ARRAY_EACH(quota, quotas)
        free_quota(*quota);
    ARRAY_CLEAR(quotas);
}

struct quota_reach quota_reach_create(const struct cluster *cluster, struct quota_holder holder)
{
    struct quota_reach reach = { .holder = holder };
    ARRAY_EACH(quota, &cluster->quotas) {
        const struct quota_filter *filters = (*quota)->rule.filters;
        if (quota_filter_admits(&filters[SCOPE_USERS], holder.user, holder.user_sets) &&
            quota_filter_admits(&filters[SCOPE_PROJECTS], holder.project, NULL) &&
            quota_filter_admits(&filters[SCOPE_PES], holder.pe, NULL))
            *ARRAY_PUSH(&reach.quotas) = *quota;
    }
    return reach;
}

void quota_reach_clear(struct quota_reach *reach)
{
    if (reach->quotas.count == 0)
        return;
    ARRAY_CLEAR(&reach->quotas);
    ARRAY_CLEAR(&reach->found);
    buffer_clear(&reach->key);
}

static bool applies_in(const struct quota *quota, const struct instance *instance)
{
    const struct cluster *cluster = instance->host->cluster;
    return quota->on_queue[instance->queue - cluster->queues.items] &&
           quota->on_host[instance->host - cluster->hosts.items];
}

const struct quota_meters *quota_reach_meters(struct quota_reach *reach,
                                              const struct instance *instance)
{
    const struct quota *last = NULL;
    reach->found.count = 0;
    ARRAY_EACH(quota, &reach->quotas) {
        if ((last && last->set == (*quota)->set) || !applies_in(*quota, instance))
            continue;
        last = *quota;
        ARRAY_EACH(meter, &last->meters)
            *ARRAY_PUSH(&reach->found) = meter;
    }
    return &reach->found;
}

static struct quota_counter *add_counter(struct quota_meter *meter, const char *key,
                                         const char *const names[SCOPE_COUNT])
{
    struct quota_counter *counter = xalloc(sizeof *counter);
    counter->key = xstrdup(key);
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        if (meter->quota->rule.filters[scope].is_each)
            counter->names[scope] = xstrdup(text_or(names[scope], CONFIG_NONE));
    map_put_text(&meter->counters, counter->key, counter);
    return counter;
}

struct supply *quota_reach_supply(struct quota_reach *reach, struct quota_meter *meter,
                                  const struct instance *instance, bool to_draw)
{
    const struct quota_holder *holder = &reach->holder;
    const char *const names[SCOPE_COUNT] = { holder->user, holder->project, holder->pe,
                                             instance->queue->name, instance->host->name };
    reach->key.size = 0;
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        if (meter->quota->rule.filters[scope].is_each && names[scope])
            buffer_add_text(&reach->key, names[scope]);
        buffer_add_char(&reach->key, '/');
    }
    struct quota_counter *counter = map_get_text(&meter->counters, reach->key.data);
    if (!counter)
        counter = to_draw ? add_counter(meter, reach->key.data, names) : &meter->blank;
    counter->meter = meter;
    counter->host = instance->host;
    counter->supply.resource = meter->limit.resource;
    counter->supply.level = LEVEL_QUOTA;
    counter->supply.capacity = quota_limit_on(&meter->limit, instance->host).number;
    return &counter->supply;
}
