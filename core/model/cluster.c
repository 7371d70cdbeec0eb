#include "model/cluster.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "model/pattern.h"

static struct offer *create_offers(const struct resources *resources)
{
    return xalloc(resources->count * sizeof(struct offer));
}

static void destroy_offers(const struct resources *resources, struct offer *offers)
{
    for (size_t i = 0; i < resources->count; i++)
        free(offers[i].value.text);
    free(offers);
}

static void add_host(struct cluster *cluster, const struct config_object *object)
{
    *ARRAY_PUSH(&cluster->hosts) = (struct drover_host){
        .name = object->name,
        .resources = cluster->resources,
        .offers = create_offers(cluster->resources),
    };
}

static void add_pe(struct cluster *cluster, const struct config_object *object)
{
    *ARRAY_PUSH(&cluster->pes) = (struct pe){
        .name = object->name,
        .slots = (int64_t)config_get_number(object, "slots"),
        .spans_hosts = !text_equal(config_get(object, "allocation_rule"), "$pe_slots"),
        .allows_steps = config_get_number(object, "control_slaves") != 0,
    };
}

/* A queue offers each of its attributes that has the name of a resource. */
static struct offer queue_offer(const struct config_object *object, const struct resource *resource)
{
    bool is_name = strcmp(resource->name, queue_kind.name_key) == 0;
    const char *text = is_name ? object->name : config_get(object, resource->name);
    struct offer offer = { .source = text ? OFFER_QUEUE : OFFER_NONE };
    if (resource_is_textual(resource))
        offer.value.text = xstrdup(text);
    else
        offer.value.number = config_get_number(object, resource->name);
    return offer;
}

static void add_queue(struct cluster *cluster, const struct config_object *object)
{
    struct queue *queue = ARRAY_PUSH(&cluster->queues);
    queue->name = object->name;
    queue->config = object;
    queue->seq_no = (int64_t)config_get_number(object, "seq_no");
    queue->rerun = config_get_number(object, "rerun") != 0;
    queue->offers = create_offers(cluster->resources);
    for (size_t i = 0; i < cluster->resources->count; i++)
        queue->offers[i] = queue_offer(object, &cluster->resources->items[i]);

    struct texts names = { 0 };
    config_get_names(object, "pe_list", &names);
    ARRAY_EACH(pe, &cluster->pes)
        if (texts_contain(&names, pe->name))
            *ARRAY_PUSH(&queue->pes) = pe;
    texts_clear(&names);
}

static void add_instances(struct cluster *cluster, struct queue *queue)
{
    struct texts names = { 0 };
    config_get_names(queue->config, "hostlist", &names);
    ARRAY_EACH(host, &cluster->hosts) {
        if (!texts_contain(&names, host->name))
            continue;
        *ARRAY_PUSH(&cluster->instances) = (struct instance){
            .name = xformat("%s@%s", queue->name, host->name),
            .queue = queue,
            .host = host,
            .slots = (int64_t)queue->offers[RESOURCE_SLOTS].value.number,
        };
    }
    texts_clear(&names);
}

static int compare_queues(const void *a, const void *b)
{
    const struct queue *left = a;
    const struct queue *right = b;
    int order = compare_integers(&left->seq_no, &right->seq_no);
    return order ? order : strcmp(left->name, right->name);
}

static void add_each(struct cluster *cluster, const struct object_kind *kind,
                     void (*add)(struct cluster *, const struct config_object *))
{
    ARRAY_EACH(object, &cluster->config.objects)
        if (config_is(object, kind))
            add(cluster, object);
}

struct cluster *cluster_create(const struct config *config)
{
    struct cluster *cluster = xalloc(sizeof *cluster);
    record_copy(&config_schema, &cluster->config, config);
    cluster->global = config_find(&cluster->config, &global_kind, CONFIG_GLOBAL);
    cluster->resources = &builtin_resources;
    add_each(cluster, &host_kind, add_host);
    add_each(cluster, &pe_kind, add_pe);
    add_each(cluster, &queue_kind, add_queue);
    ARRAY_SORT(&cluster->queues, compare_queues);
    ARRAY_EACH(queue, &cluster->queues)
        add_instances(cluster, queue);

    ARRAY_EACH(host, &cluster->hosts)
        map_put_text(&cluster->hosts_by_name, host->name, host);
    ARRAY_EACH(instance, &cluster->instances) {
        map_put_text(&cluster->instances_by_name, instance->name, instance);
        cluster->free_slots += instance->slots;
    }
    return cluster;
}

void cluster_destroy(struct cluster *cluster)
{
    if (!cluster)
        return;
    ARRAY_EACH(host, &cluster->hosts) {
        destroy_offers(cluster->resources, host->offers);
        free(host->fault);
    }
    ARRAY_EACH(queue, &cluster->queues) {
        destroy_offers(cluster->resources, queue->offers);
        ARRAY_CLEAR(&queue->pes);
    }
    ARRAY_EACH(instance, &cluster->instances)
        free(instance->name);
    ARRAY_CLEAR(&cluster->hosts);
    ARRAY_CLEAR(&cluster->pes);
    ARRAY_CLEAR(&cluster->queues);
    ARRAY_CLEAR(&cluster->instances);
    map_clear(&cluster->hosts_by_name);
    map_clear(&cluster->instances_by_name);
    record_clear(&config_schema, &cluster->config);
    free(cluster);
}

void cluster_inherit(struct cluster *cluster, const struct cluster *old)
{
    ARRAY_EACH(host, &cluster->hosts) {
        const struct drover_host *before = cluster_find_host(old, host->name);
        if (!before)
            continue;
        host->up = before->up;
        host->fault = xstrdup(before->fault);
        for (size_t i = 0; i < cluster->resources->count; i++) {
            host->offers[i] = before->offers[i];
            host->offers[i].value.text = xstrdup(before->offers[i].value.text);
        }
    }
    ARRAY_EACH(instance, &cluster->instances) {
        const struct instance *before = map_get_text(&old->instances_by_name, instance->name);
        if (before)
            instance->flags = before->flags;
    }
}

struct drover_host *cluster_find_host(const struct cluster *cluster, const char *name)
{
    return map_get_text(&cluster->hosts_by_name, name);
}

struct instance *cluster_find_instance(const struct cluster *cluster, const char *queue,
                                       const char *host)
{
    char *name = xformat("%s@%s", queue, host);
    struct instance *instance = map_get_text(&cluster->instances_by_name, name);
    free(name);
    return instance;
}

struct queue *cluster_find_queue(const struct cluster *cluster, const char *name)
{
    ARRAY_EACH(queue, &cluster->queues)
        if (text_equal(queue->name, name))
            return queue;
    return NULL;
}

struct pe *cluster_find_pe(const struct cluster *cluster, const char *name)
{
    ARRAY_EACH(pe, &cluster->pes)
        if (text_equal(pe->name, name))
            return pe;
    return NULL;
}

/* More may be in use than there are, after the number has been lowered. */
static int64_t free_slots(const struct instance *instance)
{
    return MAX(instance->slots - instance->used, 0);
}

static void change_use(struct cluster *cluster, const struct allocation *allocation, int sign)
{
    ARRAY_EACH(grant, &allocation->grants) {
        struct instance *instance = cluster_find_instance(cluster, grant->queue, grant->host);
        if (!instance)
            continue;
        cluster->free_slots -= free_slots(instance);
        instance->used += sign * grant->slots;
        cluster->free_slots += free_slots(instance);
    }
    struct pe *pe = cluster_find_pe(cluster, allocation->pe);
    if (pe)
        pe->used += sign * allocation_slots(allocation);
}

void cluster_charge(struct cluster *cluster, const struct allocation *allocation)
{
    change_use(cluster, allocation, 1);
}

void cluster_release(struct cluster *cluster, const struct allocation *allocation)
{
    change_use(cluster, allocation, -1);
}

static int check_queues(const struct cluster *cluster, const struct texts *patterns,
                        struct drover_error *err)
{
    ARRAY_EACH(pattern, patterns) {
        bool known = false;
        ARRAY_EACH(instance, &cluster->instances)
            known = known ||
                    pattern_matches_instance(*pattern, instance->queue->name, instance->host->name);
        if (!known)
            return INVALID(err, "unknown queue \"%s\"; qselect lists the known ones", *pattern);
    }
    return 0;
}

int cluster_check_request(const struct cluster *cluster, struct request *request,
                          struct drover_error *err)
{
    if (request_normalise(request, cluster->resources, err) < 0 ||
        check_queues(cluster, &request->hard_queues, err) < 0 ||
        check_queues(cluster, &request->soft_queues, err) < 0)
        return -1;
    if (!request->pe)
        return 0;
    ARRAY_EACH(pe, &cluster->pes)
        if (pattern_matches(request->pe, pe->name, MATCH_CASE))
            return 0;
    return INVALID(err, "unknown parallel environment \"%s\"; qconf -spl lists the known ones",
                   request->pe);
}

static bool same_if_fixed(const struct offer *a, const struct offer *b)
{
    if (a->source != OFFER_FIXED_LOAD && b->source != OFFER_FIXED_LOAD)
        return true;
    return a->source == b->source && a->value.number == b->value.number &&
           text_equal(a->value.text, b->value.text);
}

bool host_set_load(struct drover_host *host, const struct load_values *values)
{
    struct offer *offers = create_offers(host->resources);
    ARRAY_EACH(value, values) {
        const struct resource *resource = resources_find(host->resources, value->name);
        if (!resource || resource_is_textual(resource) != (value->text != NULL))
            continue;
        struct offer *offer = &offers[resource - host->resources->items];
        offer->source = value->fixed ? OFFER_FIXED_LOAD : OFFER_LOAD;
        offer->value.number = value->number;
        text_replace(&offer->value.text, value->text);
    }
    bool changed = false;
    for (size_t i = 0; i < host->resources->count; i++)
        changed = changed || !same_if_fixed(&offers[i], &host->offers[i]);
    destroy_offers(host->resources, host->offers);
    host->offers = offers;
    return changed;
}

double host_load_number(const struct drover_host *host, const char *name)
{
    const struct resource *resource = resources_find(host->resources, name);
    if (!resource || resource_is_textual(resource))
        return NAN;
    const struct offer *offer = &host->offers[resource - host->resources->items];
    return offer->source == OFFER_NONE ? NAN : offer->value.number;
}

const char *host_load_text(const struct drover_host *host, const char *name)
{
    const struct resource *resource = resources_find(host->resources, name);
    return resource ? host->offers[resource - host->resources->items].value.text : NULL;
}

int64_t instance_flags(const struct instance *instance)
{
    return instance->flags | (instance->host->up ? 0 : QUEUE_UNKNOWN) |
           (instance->host->fault ? QUEUE_ALARM : 0);
}

struct offer instance_offer(const struct instance *instance, size_t resource)
{
    if (resource == RESOURCE_SLOTS)
        return (struct offer){ OFFER_CONSUMABLE, { .number = (double)free_slots(instance) } };
    if (resource == RESOURCE_HOSTNAME)
        return (struct offer){ OFFER_QUEUE, { .text = strchr(instance->name, '@') + 1 } };
    const struct offer *of_queue = &instance->queue->offers[resource];
    return of_queue->source != OFFER_NONE ? *of_queue : instance->host->offers[resource];
}

struct label queue_state_letters(int64_t flags)
{
    return label_format("%s%s%s%s", flags & QUEUE_ALARM ? "a" : "",
                        flags & QUEUE_DISABLED ? "d" : "", flags & QUEUE_SUSPENDED ? "s" : "",
                        flags & QUEUE_UNKNOWN ? "u" : "");
}

const char *offer_source_letters(enum offer_source source)
{
    if (source == OFFER_QUEUE)
        return "qf";
    return source == OFFER_CONSUMABLE ? "qc" : "hl";
}
