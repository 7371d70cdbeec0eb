#include "model/cluster.h"

#include <string.h>
#include <sys/param.h>

#include "base/spelling.h"
#include "model/load.h"
#include "model/pattern.h"
#include "model/queue_names.h"

struct host *cluster_find_host(const struct cluster *cluster, const char *name)
{
    return map_get_text(&cluster->hosts_by_name, name);
}

struct host *cluster_search_host(const struct cluster *cluster, const char *name)
{
    const struct config_object *object = config_find(&cluster->config, &host_kind, name);
    return object ? cluster_find_host(cluster, object->name) : NULL;
}

struct instance *cluster_find_instance(const struct cluster *cluster, const char *queue,
                                       const char *host)
{
    char *name = xformat("%s@%s", queue, host);
    struct instance *instance = map_get_text(&cluster->instances_by_name, name);
    free(name);
    return instance;
}

struct pe *cluster_find_pe(const struct cluster *cluster, const char *name)
{
    ARRAY_EACH(pe, &cluster->pes)
        if (text_equal(pe->name, name))
            return pe;
    return NULL;
}

static int compare_host_names(const void *a, const void *b)
{
    return strcasecmp(*(const char *const *)a, *(const char *const *)b);
}

void host_list_sort(struct texts *names)
{
    ARRAY_SORT(names, compare_host_names);
}

bool host_list_has(const struct texts *sorted, const char *name)
{
    return sorted->count &&
           bsearch(&name, sorted->items, sorted->count, sizeof name, compare_host_names);
}

bool host_is_remote_node(const struct host *host)
{
    return !value_is_none(config_get(host->config, "remote_executor"));
}

const char *host_setting(const struct host *host, const char *name)
{
    const char *local = host->local ? config_get_own(host->local, name, NULL) : NULL;
    return local ? local : config_get(host->cluster->global, name);
}

const char *instance_setting(const struct instance *instance, const char *name)
{
    return config_get(&instance->rules->settings, name);
}

int64_t instance_slots(const struct instance *instance)
{
    return (int64_t)instance->supplies.items->capacity;
}

int64_t instance_used(const struct instance *instance)
{
    return (int64_t)instance->supplies.items->used;
}

static void visit_draws(const struct claims *claims, const struct supplies *supplies,
                        const struct portion *portion, draw_visit *visit, void *context)
{
    ARRAY_EACH(supply, supplies) {
        double amount = claims_draw(claims, supply, portion);
        if (amount > 0)
            visit(context, supply, amount);
    }
}

static void visit_quotas(const struct claims *claims, struct quota_reach *reach,
                         const struct instance *instance, const struct portion *portion,
                         draw_visit *visit, void *context)
{
    const struct quota_meters *meters = quota_reach_meters(reach, instance);
    ARRAY_EACH(meter, meters)
        if ((*meter)->counts)
            visit_draws(claims,
                        &(struct supplies){ quota_reach_supply(reach, *meter, instance, true), 1 },
                        portion, visit, context);
}

/* The reach borrows `user_sets`, which this fills. */
static struct quota_reach reach_of(const struct cluster *cluster,
                                   const struct allocation *allocation, struct texts *user_sets)
{
    if (cluster->quotas.count == 0 || !allocation->user)
        return (struct quota_reach){ 0 };
    struct owner owner = { .name = allocation->user, .group = allocation->group };
    membership_sets(&cluster->membership, &owner, user_sets);
    return quota_reach_create(
        cluster,
        (struct quota_holder){ owner.name, user_sets, allocation->project, allocation->pe });
}

void cluster_each_draw(struct cluster *cluster, const struct allocation *allocation,
                       draw_visit *visit, void *context)
{
    struct claims claims = claims_create_granted(&cluster->resources, &allocation->requests);
    struct map hosts_seen = { 0 };
    struct texts user_sets = { 0 };
    struct quota_reach reach = reach_of(cluster, allocation, &user_sets);
    ARRAY_EACH(grant, &allocation->grants) {
        struct instance *instance = cluster_find_instance(cluster, grant->queue, grant->host);
        if (!instance)
            continue;
        struct portion portion = { .slots = grant->slots,
                                   .first_of_job = grant == allocation->grants.items,
                                   .first_on_host = !map_get_text(&hosts_seen, grant->host),
                                   .first_in_queue = true };
        if (portion.first_on_host && allocation->grants.count > 1)
            map_put_text(&hosts_seen, grant->host, instance);
        visit_draws(&claims, &instance->supplies, &portion, visit, context);
        visit_draws(&claims, &instance->host->supplies, &portion, visit, context);
        visit_draws(&claims, &cluster->whole.supplies, &portion, visit, context);
        if (reach.quotas.count)
            visit_quotas(&claims, &reach, instance, &portion, visit, context);
    }
    struct pe *pe = cluster_find_pe(cluster, allocation->pe);
    if (pe)
        visit(context, &pe->slots, (double)allocation_slots(allocation));
    map_clear(&hosts_seen);
    if (cluster->quotas.count) {
        quota_reach_clear(&reach);
        texts_clear(&user_sets);
    }
    ARRAY_CLEAR(&claims);
}

static int64_t free_queue_slots(const struct supply *supply)
{
    bool counts = supply->level == LEVEL_QUEUE && supply->resource == RESOURCE_SLOTS;
    return counts ? (int64_t)MAX(supply->capacity - supply->used, 0) : 0;
}

static void take(void *context, struct supply *supply, double amount)
{
    struct cluster *cluster = context;
    cluster->free_slots -= free_queue_slots(supply);
    amount_add(&supply->used, amount);
    cluster->free_slots += free_queue_slots(supply);
    if (supply->is_watched)
        changes_note_all(&cluster->changes);
}

static void give_back(void *context, struct supply *supply, double amount)
{
    take(context, supply, -amount);
}

static void adjust_hosts(struct cluster *cluster, const struct allocation *allocation,
                         int64_t start_time, void (*adjust)(struct host *, struct fresh_start))
{
    ARRAY_EACH(grant, &allocation->grants) {
        struct host *host = cluster_find_host(cluster, grant->host);
        if (!host)
            continue;
        adjust(host, (struct fresh_start){ start_time, grant->slots });
        changes_note_host(host);
    }
}

void cluster_charge(struct cluster *cluster, const struct allocation *allocation,
                    int64_t start_time)
{
    cluster_each_draw(cluster, allocation, take, cluster);
    adjust_hosts(cluster, allocation, start_time, host_add_start);
}

void cluster_release(struct cluster *cluster, const struct allocation *allocation,
                     int64_t start_time)
{
    cluster_each_draw(cluster, allocation, give_back, cluster);
    adjust_hosts(cluster, allocation, start_time, host_remove_start);
}

static int check_queue(const struct cluster *cluster, char *pattern, struct drover_error *err)
{
    struct queue_names names = queue_names_create(cluster, &(struct texts){ &pattern, 1 });
    bool known = false;
    for (size_t i = 0; !known && i < cluster->instances.count; i++)
        known = queue_names_include(&names, &cluster->instances.items[i]);
    queue_names_clear(&names);
    if (known)
        return 0;
    struct spelling spelling = { .typed = pattern };
    ARRAY_EACH(queue, &cluster->queues)
        spelling_consider(&spelling, queue->name);
    return INVALID(err, "unknown queue \"%s\"%s", pattern,
                   spelling.best ? spelling_hint(&spelling).text
                                 : "; qselect lists the known ones");
}

static int check_queues(const struct cluster *cluster, const struct texts *patterns,
                        const struct texts *spared, struct drover_error *err)
{
    ARRAY_EACH(pattern, patterns)
        if (!texts_contain(spared, *pattern) && check_queue(cluster, *pattern, err) < 0)
            return -1;
    return 0;
}

static int check_pe(const struct cluster *cluster, const char *pattern, struct drover_error *err)
{
    ARRAY_EACH(pe, &cluster->pes)
        if (pattern_matches(pattern, pe->name, MATCH_CASE))
            return 0;
    return INVALID(err, "unknown parallel environment \"%s\"; qconf -spl lists the known ones",
                   pattern);
}

static int check_checkpoint(const struct cluster *cluster, const char *name,
                            struct drover_error *err)
{
    if (config_find(&cluster->config, &checkpoint_kind, name))
        return 0;
    return INVALID(
        err, "unknown checkpointing environment \"%s\"; qconf -sckptl lists the known ones", name);
}

int cluster_check_places(const struct cluster *cluster, const struct request *request,
                         const struct request *spared, struct drover_error *err)
{
    if (check_queues(cluster, &request->hard_queues, &spared->hard_queues, err) < 0 ||
        check_queues(cluster, &request->master_queues, &spared->master_queues, err) < 0)
        return -1;
    if (request->pe && !text_equal(request->pe, spared->pe) &&
        check_pe(cluster, request->pe, err) < 0)
        return -1;
    if (request->checkpoint && !text_equal(request->checkpoint, spared->checkpoint) &&
        check_checkpoint(cluster, request->checkpoint, err) < 0)
        return -1;
    return check_queues(cluster, &request->soft_queues, &spared->soft_queues, err);
}

int cluster_check_request(const struct cluster *cluster, struct request *request,
                          struct drover_error *err)
{
    if (request_normalise(request, &cluster->resources, err) < 0)
        return -1;
    return cluster_check_places(cluster, request, &(struct request){ 0 }, err);
}

struct label queue_state_letters(int64_t flags)
{
    static const struct {
        enum queue_flag flag;
        char letter;
    } states[] = {
        { QUEUE_ALARM, 'a' },
        { QUEUE_SUSPEND_ALARM, 'A' },
        { QUEUE_CALENDAR_SUSPENDED, 'C' },
        { QUEUE_CALENDAR_OFF, 'D' },
        { QUEUE_DISABLED, 'd' },
        { QUEUE_SUSPENDED, 's' },
        { QUEUE_UNKNOWN, 'u' },
        { QUEUE_ERROR, 'E' },
        { QUEUE_SUBORDINATED, 'S' },
    };
    struct label letters = { "" };
    char *end = letters.text;
    for (size_t i = 0; i < LENGTH_OF(states); i++)
        if (flags & states[i].flag)
            *end++ = states[i].letter;
    return letters;
}
