/* Compiling a configuration. It has been checked, so nothing here fails. */
#include <math.h>
#include <string.h>

#include "model/cluster.h"
#include "model/complexes.h"
#include "model/host_groups.h"
#include "model/load.h"
#include "model/offer.h"
#include "model/reservation.h"
#include "model/subordination.h"

static struct resource_values read_values(const struct cluster *cluster,
                                          const struct config_object *object, const char *attribute)
{
    struct resource_values values = { 0 };
    struct drover_error impossible;
    bool as_factors = config_key_attribute(object, attribute)->type == ATTRIBUTE_FACTORS;
    resources_parse_values(&cluster->resources, config_get(object, attribute), as_factors, &values,
                           &impossible);
    return values;
}

static void add_supply(struct supplies *supplies, size_t resource, enum level level,
                       double capacity)
{
    struct supply *supply = supplies_find(supplies, resource);
    if (!supply)
        supply = ARRAY_PUSH(supplies);
    *supply = (struct supply){ .resource = resource, .level = level, .capacity = capacity };
}

static void add_supplies(const struct cluster *cluster, const struct resource_values *values,
                         enum level level, struct supplies *supplies)
{
    ARRAY_EACH(each, values) {
        const struct resource *resource = &cluster->resources.items[each->resource];
        if (resource->relation == RELATION_EXCLUSIVE && each->value.number > 0)
            add_supply(supplies, each->resource, level, EXCLUSIVE_SUPPLY);
        else if (resource->consumption && resource->relation != RELATION_EXCLUSIVE)
            add_supply(supplies, each->resource, level, each->value.number);
    }
}

static void init_host(struct cluster *cluster, struct host *host,
                      const struct config_object *object)
{
    *host = (struct host){
        .name = object->name,
        .cluster = cluster,
        .config = object,
        .local = config_find(&cluster->config, &host_config_kind, object->name),
        .access = access_create(object),
        .values = read_values(cluster, object, "complex_values"),
        .scaling = read_values(cluster, object, "load_scaling"),
        .load = xalloc(cluster->resources.count * sizeof *host->load),
    };
    add_supplies(cluster, &host->values, host == &cluster->whole ? LEVEL_GLOBAL : LEVEL_HOST,
                 &host->supplies);
    inventory_init(host, config_get(object, "complex_values"));
}

/* Every host has a memory pool and can be had exclusively, without anyone's saying so. */
static void add_host(struct cluster *cluster, const struct config_object *object)
{
    if (config_is_built_in(object)) {
        init_host(cluster, &cluster->whole, object);
        return;
    }
    struct host *host = ARRAY_PUSH(&cluster->hosts);
    init_host(cluster, host, object);
    host->has_own_pool = supplies_find(&host->supplies, RESOURCE_MEMORY_POOL);
    if (!host->has_own_pool)
        add_supply(&host->supplies, RESOURCE_MEMORY_POOL, LEVEL_HOST, INFINITY);
    const struct resource *exclusive = &cluster->resources.items[RESOURCE_EXCLUSIVE];
    if (exclusive->relation == RELATION_EXCLUSIVE && exclusive->requestable != REQUESTABLE_FORCED &&
        !resource_values_get(&host->values, RESOURCE_EXCLUSIVE))
        add_supply(&host->supplies, RESOURCE_EXCLUSIVE, LEVEL_HOST, EXCLUSIVE_SUPPLY);
}

static void add_pe(struct cluster *cluster, const struct config_object *object)
{
    struct pe *pe = ARRAY_PUSH(&cluster->pes);
    *pe = (struct pe){
        .name = object->name,
        .config = object,
        .slots = { .resource = RESOURCE_SLOTS,
                   .level = LEVEL_PE,
                   .capacity = config_get_number(object, "slots") },
        .access = access_create(object),
        .allows_steps = config_get_number(object, "control_slaves") != 0,
    };
    struct drover_error checked;
    spread_parse(config_get(object, "allocation_rule"), &pe->spread, &checked);
}

static void add_queue(struct cluster *cluster, const struct config_object *object)
{
    *ARRAY_PUSH(&cluster->queues) =
        (struct queue){ object->name, object, (int64_t)config_get_number(object, "seq_no") };
}

/* A queue offers each of its attributes that has the name of a built-in resource. */
static void offer_attributes(const struct cluster *cluster, struct queue_rules *rules)
{
    for (size_t i = 0; i < builtin_resources.count; i++) {
        const struct resource *resource = &cluster->resources.items[i];
        const char *text = i == RESOURCE_QNAME ? rules->settings.name
                                               : config_get(&rules->settings, resource->name);
        struct resource_value offered = { .resource = i };
        struct drover_error retyped;
        if (text && !resource->consumption && !resource_values_get(&rules->values, i) &&
            resource_parse(resource, text, &offered.value, &retyped) == 0)
            *ARRAY_PUSH(&rules->values) = offered;
    }
}

/* NULL for NONE. Queues that name the same calendar share it. */
static const struct calendar *use_calendar(struct cluster *cluster, const char *name)
{
    if (value_is_none(name))
        return NULL;
    ARRAY_EACH(known, &cluster->calendars)
        if (text_equal((*known)->name, name))
            return *known;
    const struct config_object *object = config_find(&cluster->config, &calendar_kind, name);
    struct calendar *calendar = xalloc(sizeof *calendar);
    struct drover_error impossible;
    calendar_parse(object->name, config_get(object, "year"), config_get(object, "week"), calendar,
                   &impossible);
    *ARRAY_PUSH(&cluster->calendars) = calendar;
    return calendar;
}

static void read_preemption_rules(struct cluster *cluster, struct queue_rules *rules)
{
    const struct config_object *settings = &rules->settings;
    struct drover_error impossible;
    rules->suspend_thresholds = read_values(cluster, settings, "suspend_thresholds");
    rules->nsuspend = (int64_t)config_get_number(settings, "nsuspend");
    rules->suspend_seconds = config_get_number(settings, "suspend_interval");
    subordinate_list_parse(config_get(settings, SUBORDINATE_LIST), &rules->subordinates,
                           &impossible);
    rules->calendar = use_calendar(cluster, config_get(settings, "calendar"));
}

static void read_checkpoints(const struct cluster *cluster, struct queue_rules *rules)
{
    struct texts names = { 0 };
    config_get_names(&rules->settings, CHECKPOINT_LIST, &names);
    ARRAY_EACH(name, &names)
        if (config_find(&cluster->config, &checkpoint_kind, *name))
            texts_add(&rules->checkpoints, *name);
    texts_clear(&names);
}

static void read_rules(struct cluster *cluster, struct queue_rules *rules)
{
    const struct config_object *settings = &rules->settings;
    rules->seq_no = (int64_t)config_get_number(settings, "seq_no");
    rules->rerun = config_get_number(settings, "rerun") != 0;
    rules->takes_batch = strstr(config_get(settings, "qtype"), "BATCH");
    rules->takes_immediate = strstr(config_get(settings, "qtype"), "INTERACTIVE");
    for (size_t i = 0; i < LIMIT_COUNT; i++)
        rules->limits[i] = config_get_number(settings, builtin_resources.items[i].name);
    rules->values = read_values(cluster, settings, "complex_values");
    offer_attributes(cluster, rules);
    rules->thresholds = read_values(cluster, settings, "load_thresholds");
    rules->access = access_create(settings);
    read_checkpoints(cluster, rules);

    struct drover_error impossible;
    const char *select = config_get(settings, "select");
    if (!value_is_none(select))
        rules->select = formula_create(&cluster->resources, select, &impossible);

    struct texts names = { 0 };
    config_get_names(settings, "pe_list", &names);
    ARRAY_EACH(pe, &cluster->pes)
        if (texts_contain(&names, pe->name))
            *ARRAY_PUSH(&rules->pes) = pe;
    texts_clear(&names);
}

static struct queue_rules *create_rules(struct cluster *cluster, const struct config_object *queue,
                                        const struct host_overrides *overrides)
{
    struct queue_rules *rules = xalloc(sizeof *rules);
    struct drover_error impossible;
    rules->settings.kind = xstrdup(queue->kind);
    rules->settings.name = xstrdup(queue->name);
    for (size_t i = 0; i < queue_kind.attribute_count; i++) {
        const struct attribute *attribute = &queue_kind.attributes[i];
        if (!attribute->is_uniform)
            config_set(&rules->settings, attribute->name, NULL,
                       config_get_own(queue, attribute->name, NULL), &impossible);
    }
    ARRAY_EACH(override, overrides)
        config_set(&rules->settings, config_key_attribute(queue, (*override)->name)->name, NULL,
                   (*override)->value, &impossible);
    read_rules(cluster, rules);
    read_preemption_rules(cluster, rules);
    *ARRAY_PUSH(&cluster->rules) = rules;
    return rules;
}

/* Text that is the same for hosts whose overrides say the same. The caller frees it. */
static char *overrides_key(const struct host_overrides *overrides)
{
    struct buffer key = { 0 };
    ARRAY_EACH(override, overrides)
        buffer_printf(&key, "%.*s=%s\n", (int)strcspn((*override)->name, "@"), (*override)->name,
                      (*override)->value);
    return buffer_take_text(&key);
}

static void add_instance(struct cluster *cluster, struct queue *queue, struct host *host,
                         const struct queue_rules *rules)
{
    struct instance *instance = ARRAY_PUSH(&cluster->instances);
    *instance = (struct instance){
        .name = xformat("%s@%s", queue->name, host->name),
        .queue = queue,
        .host = host,
        .rules = rules,
    };
    add_supply(&instance->supplies, RESOURCE_SLOTS, LEVEL_QUEUE,
               config_get_number(&rules->settings, "slots"));
    add_supplies(cluster, &rules->values, LEVEL_QUEUE, &instance->supplies);
}

static void add_instances(struct cluster *cluster, struct queue *queue)
{
    static const struct host_overrides none;
    struct host_set members = { 0 };
    struct map overrides = { 0 };
    struct map shared = { 0 };
    struct texts keys = { 0 };
    struct drover_error impossible;
    const char *unused;
    host_set_add(&members, &cluster->config, config_get(queue->config, "hostlist"), &impossible);
    overrides_resolve(&overrides, &cluster->config, queue->config, &unused, &impossible);
    ARRAY_EACH(host, &cluster->hosts) {
        if (!map_get_text(&members.seen, host->name))
            continue;
        const struct host_overrides *own = map_get_text(&overrides, host->name);
        char *key = overrides_key(own ? own : &none);
        texts_adopt(&keys, key);
        if (!map_get_text(&shared, key))
            map_put_text(&shared, key, create_rules(cluster, queue->config, own ? own : &none));
        add_instance(cluster, queue, host, map_get_text(&shared, key));
    }
    map_clear(&shared);
    texts_clear(&keys);
    overrides_clear(&overrides);
    host_set_clear(&members);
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
    struct config_objects objects = config_all(&cluster->config, kind);
    ARRAY_EACH(object, &objects)
        add(cluster, object);
}

static void note_run_time_limit(struct cluster *cluster, double seconds)
{
    ARRAY_EACH(known, &cluster->run_time_limits)
        if (*known == seconds)
            return;
    *ARRAY_PUSH(&cluster->run_time_limits) = seconds;
}

static void add_quotas(struct cluster *cluster)
{
    cluster->job_limits = (struct job_limits){
        .jobs = (int64_t)config_get_number(cluster->global, "max_jobs"),
        .user_jobs = (int64_t)config_get_number(cluster->global, "max_u_jobs"),
        .tasks = (int64_t)config_get_number(cluster->global, "max_aj_tasks"),
        .running_tasks = (int64_t)config_get_number(cluster->global, "max_aj_instances"),
    };
    cluster->quotas = quotas_create(cluster);
    ARRAY_EACH(quota, &cluster->quotas)
        ARRAY_EACH(meter, &(*quota)->meters)
            if (meter->limit.resource == RESOURCE_S_RT || meter->limit.resource == RESOURCE_H_RT)
                note_run_time_limit(cluster, meter->limit.value.number);
}

static void read_roles(struct cluster *cluster)
{
    const struct config_object *roles = config_single(&cluster->config, &roles_kind);
    config_get_names(roles, "managers", &cluster->managers);
    config_get_names(roles, "operators", &cluster->operators);
    config_get_names(roles, "submit_hosts", &cluster->submit_hosts);
    config_get_names(roles, "admin_hosts", &cluster->admin_hosts);
    host_list_sort(&cluster->submit_hosts);
    host_list_sort(&cluster->admin_hosts);
}

static void read_settings(struct cluster *cluster)
{
    const struct config *config = &cluster->config;
    cluster->global = config_single(config, &global_kind);
    cluster->scheduler = config_single(config, &scheduler_kind);
    cluster->resources = resources_create(config);
    for (size_t i = 0; i < cluster->resources.count; i++)
        if (cluster->resources.items[i].requestable == REQUESTABLE_FORCED)
            *ARRAY_PUSH(&cluster->forced) = i;
    cluster->membership = membership_create(config);
    read_roles(cluster);
    struct drover_error checked_before;
    scopes_read(&cluster->scopes, &cluster->config, &checked_before);
    cluster->adjustments = read_values(cluster, cluster->scheduler, "job_load_adjustments");
    cluster->adjustment_seconds =
        config_get_number(cluster->scheduler, "load_adjustment_decay_time");
}

struct cluster *cluster_create(const struct config *config)
{
    struct cluster *cluster = xalloc(sizeof *cluster);
    record_copy(&config_schema, &cluster->config, config);
    read_settings(cluster);
    add_each(cluster, &host_kind, add_host);
    ARRAY_EACH(host, &cluster->hosts)
        inventory_await_sensors(host);
    add_each(cluster, &pe_kind, add_pe);
    add_each(cluster, &queue_kind, add_queue);
    ARRAY_SORT(&cluster->queues, compare_queues);
    ARRAY_EACH(queue, &cluster->queues)
        add_instances(cluster, queue);

    ARRAY_EACH(host, &cluster->hosts) {
        map_put_text(&cluster->hosts_by_name, host->name, host);
        if (host_is_remote_node(host))
            *ARRAY_PUSH(&cluster->remote_nodes) = host;
    }
    ARRAY_EACH(instance, &cluster->instances) {
        map_put_text(&cluster->instances_by_name, instance->name, instance);
        *ARRAY_PUSH(&instance->host->instances) = instance;
        cluster->free_slots += instance_slots(instance);
        note_run_time_limit(cluster,
                            instance_offer(instance, RESOURCE_S_RT, VIEW_IDLE).value.number);
        note_run_time_limit(cluster,
                            instance_offer(instance, RESOURCE_H_RT, VIEW_IDLE).value.number);
    }
    cluster->changes = changes_create(cluster->instances.count);
    add_quotas(cluster);
    subordination_link(cluster);
    return cluster;
}

static void clear_host(struct host *host)
{
    for (size_t i = 0; i < host->cluster->resources.count; i++)
        free(host->load[i].value.text);
    free(host->load);
    free(host->fault);
    free(host->drain_reason);
    access_clear(&host->access);
    resource_values_clear(&host->values);
    resource_values_clear(&host->scaling);
    records_clear(&load_value_schema, &host->report);
    ARRAY_CLEAR(&host->shortcuts);
    supplies_clear(&host->supplies);
    inventory_clear(&host->inventory);
    ARRAY_CLEAR(&host->fresh);
    ARRAY_CLEAR(&host->instances);
}

static void free_rules(struct queue_rules *rules)
{
    record_clear(&config_object_schema, &rules->settings);
    resource_values_clear(&rules->values);
    resource_values_clear(&rules->thresholds);
    resource_values_clear(&rules->suspend_thresholds);
    subordinate_list_clear(&rules->subordinates);
    formula_destroy(rules->select);
    access_clear(&rules->access);
    ARRAY_CLEAR(&rules->pes);
    texts_clear(&rules->checkpoints);
    free(rules);
}

void cluster_destroy(struct cluster *cluster)
{
    if (!cluster)
        return;
    quotas_clear(&cluster->quotas);
    cluster_clear_reservations(cluster);
    clear_host(&cluster->whole);
    ARRAY_EACH(host, &cluster->hosts)
        clear_host(host);
    ARRAY_EACH(pe, &cluster->pes) {
        access_clear(&pe->access);
        ARRAY_CLEAR(&pe->slots.shifts);
    }
    ARRAY_EACH(rules, &cluster->rules)
        free_rules(*rules);
    ARRAY_EACH(instance, &cluster->instances) {
        free(instance->name);
        free(instance->disabled_reason);
        free(instance->error_reason);
        supplies_clear(&instance->supplies);
        subordination_destroy(instance->subordination);
    }
    ARRAY_EACH(calendar, &cluster->calendars) {
        calendar_clear(*calendar);
        free(*calendar);
    }
    ARRAY_CLEAR(&cluster->calendars);
    ARRAY_CLEAR(&cluster->hosts);
    ARRAY_CLEAR(&cluster->remote_nodes);
    ARRAY_CLEAR(&cluster->pes);
    ARRAY_CLEAR(&cluster->queues);
    ARRAY_CLEAR(&cluster->rules);
    ARRAY_CLEAR(&cluster->instances);
    ARRAY_CLEAR(&cluster->forced);
    ARRAY_CLEAR(&cluster->run_time_limits);
    map_clear(&cluster->hosts_by_name);
    map_clear(&cluster->instances_by_name);
    changes_clear(&cluster->changes);
    membership_clear(&cluster->membership);
    texts_clear(&cluster->managers);
    texts_clear(&cluster->operators);
    texts_clear(&cluster->submit_hosts);
    texts_clear(&cluster->admin_hosts);
    scopes_clear(&cluster->scopes);
    resource_values_clear(&cluster->adjustments);
    resources_destroy(&cluster->resources);
    record_clear(&config_schema, &cluster->config);
    free(cluster);
}

/* The size outlasts the sensor that reported it. */
static void inherit_pool(struct host *host, const struct host *before)
{
    if (!host->has_own_pool && !before->has_own_pool)
        supplies_find(&host->supplies, RESOURCE_MEMORY_POOL)->capacity =
            supplies_find(&before->supplies, RESOURCE_MEMORY_POOL)->capacity;
}

void cluster_inherit(struct cluster *cluster, const struct cluster *old)
{
    ARRAY_EACH(host, &cluster->hosts) {
        const struct host *before = cluster_find_host(old, host->name);
        if (!before)
            continue;
        host->up = before->up;
        host->is_started = before->is_started;
        host->is_off = before->is_off;
        host->off_until = before->off_until;
        host->fault = xstrdup(before->fault);
        inherit_pool(host, before);
        host_set_load(host, &before->report, before->report_time, NULL);
    }
    ARRAY_EACH(instance, &cluster->instances) {
        const struct instance *before = map_get_text(&old->instances_by_name, instance->name);
        if (before) {
            instance->flags = before->flags;
            instance->last_overload_step = before->last_overload_step;
            instance->disabled_reason = xstrdup(before->disabled_reason);
            instance->error_reason = xstrdup(before->error_reason);
        } else if (text_equal(instance_setting(instance, "initial_state"), "disabled")) {
            instance->flags = QUEUE_DISABLED;
            instance->disabled_reason = xstrdup("that is its initial_state");
        }
    }
}
