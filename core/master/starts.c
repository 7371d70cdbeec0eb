#include "master/starts.h"

#include <math.h>
#include <sys/param.h>

#include "master/checkpoints.h"
#include "master/endings.h"
#include "master/orders.h"
#include "master/parts.h"
#include "master/run_binding.h"
#include "master/run_containment.h"
#include "master/run_files.h"
#include "model/config_value.h"
#include "model/hook_name.h"
#include "model/load.h"

struct delivery {
    struct errand errand;
    struct session *session;
    struct start start;
    struct digest script;
    struct digest environment;
    int status;
    struct drover_error error;
};

/* A job that is charged a default amount is also held to it. */
static double requested_limit(const struct resources *resources, const struct request *request,
                              enum resource_index limit)
{
    const struct resource *resource = &resources->items[limit];
    if (resource->consumption && resource->fallback > 0 &&
        !settings_find(&request->hard, resource->name))
        return resource->fallback;
    return request_limit(request, limit);
}

static void add_limits(struct start *start, const struct instance *instance)
{
    const struct resources *resources = &instance->host->cluster->resources;
    int64_t slots = allocation_slots_on(&start->allocation, instance->host->name);
    for (enum resource_index limit = 0; limit < LIMIT_COUNT; limit++) {
        double requested = requested_limit(resources, &start->job.spec.request, limit);
        double value = MIN(requested, instance->rules->limits[limit]);
        bool is_per_slot =
            limit_is_per_slot(limit) && resources->items[limit].consumption <= CONSUMED_PER_SLOT;
        bool is_kept_by_script = limit == RESOURCE_H_RT || limit == RESOURCE_S_RT;
        if (isfinite(value) && !(start->grant && is_kept_by_script))
            *ARRAY_PUSH(&start->limits) = (struct limit){
                .name = xstrdup(resources->items[limit].name),
                .value = is_per_slot ? value * (double)slots : value,
            };
    }
}

static const char *unless_none(const char *value)
{
    return value_is_none(value) ? NULL : value;
}

static char *queue_method(const struct instance *instance, const char *name)
{
    return xstrdup(unless_none(instance_setting(instance, name)));
}

static char *queue_or_host_method(const struct instance *instance, const char *name)
{
    char *own = queue_method(instance, name);
    return own ? own : xstrdup(unless_none(host_setting(instance->host, name)));
}

static char *pe_method(const struct pe *pe, const char *name)
{
    return pe ? xstrdup(unless_none(config_get(pe->config, name))) : NULL;
}

/* Methods run only beside the script. */
static void add_methods(struct start *start, const struct instance *instance)
{
    const struct pe *pe = cluster_find_pe(instance->host->cluster, start->allocation.pe);
    const struct config_object *settings = &instance->rules->settings;
    start->methods = (struct methods){
        .prolog = queue_or_host_method(instance, "prolog"),
        .epilog = queue_or_host_method(instance, "epilog"),
        .pe_start = pe_method(pe, "start_proc_args"),
        .pe_stop = pe_method(pe, "stop_proc_args"),
        .starter = queue_method(instance, "starter_method"),
        .suspend = queue_method(instance, "suspend_method"),
        .resume = queue_method(instance, "resume_method"),
        .terminate = queue_method(instance, "terminate_method"),
        .terminate_seconds = config_get_number(settings, "terminate_interval"),
        .timeout_seconds = config_get_number(settings, "method_timeout"),
    };
}

static void add_queue_settings(struct start *start, const struct instance *instance)
{
    start->processors = xstrdup(instance_setting(instance, "processors"));
    start->nice = strtol(instance_setting(instance, "priority"), NULL, 10);
    value_items(host_setting(instance->host, "login_shells"), &start->login_shells);
}

static bool has_hook(const struct methods *methods)
{
    return is_hook(methods->prolog) || is_hook(methods->epilog) || is_hook(methods->pe_start) ||
           is_hook(methods->pe_stop) || is_hook(methods->starter) || is_hook(methods->suspend) ||
           is_hook(methods->resume) || is_hook(methods->terminate);
}

static void add_hook_resources(struct start *start, const struct resources *resources)
{
    struct hook_resources *shown = &start->hook_resources;
    hook_items_read(&shown->hard, resources, &start->job.spec.request.hard);
    hook_items_read(&shown->soft, resources, &start->job.spec.request.soft);
    struct claims claims = claims_create(resources, &start->allocation.requests);
    double slots =
        (double)allocation_slots_on(&start->allocation, start->allocation.grants.items->host);
    ARRAY_EACH(claim, &claims) {
        const struct resource *resource = claim->resource;
        double times = resource->consumption == CONSUMED_PER_SLOT ? slots : 1;
        if (resource->relation != RELATION_EXCLUSIVE)
            *ARRAY_PUSH(&shown->granted) = (struct hook_item){ .name = xstrdup(resource->name),
                                                               .number = claim->amount * times };
    }
    ARRAY_CLEAR(&claims);
}

static void describe(const struct state *state, const struct run *run, const struct part *part,
                     struct start *start)
{
    const struct grant *first = &run->record.allocation.grants.items[part->grant];
    const struct instance *instance =
        cluster_find_instance(state->cluster, first->queue, first->host);
    *start = (struct start){
        .run = run->record.id,
        .epoch = state->counters.epoch,
        .task = run->record.task,
        .ticket = run->record.ticket,
        .grant = part->grant,
        .restarted = run->record.flags & TASK_RESTARTED,
        .shell = xstrdup(instance_setting(instance, "shell")),
        .ignore_hash_bang =
            text_equal(instance_setting(instance, "shell_start_mode"), "posix_compliant"),
        .tmpdir = xstrdup(instance_setting(instance, "tmpdir")),
        .notify_seconds = config_get_number(&instance->rules->settings, "notify"),
        .arch = xstrdup(host_load_text(instance->host, "arch")),
    };
    run_files_read_job(run, &start->job);
    record_copy(&allocation_schema, &start->allocation, &run->record.allocation);
    add_limits(start, instance);
    add_queue_settings(start, instance);
    if (!start->grant) {
        add_methods(start, instance);
        checkpoints_add_plan(start, run, instance);
    }
    if (has_hook(&start->methods))
        add_hook_resources(start, &state->cluster->resources);
    run_containment_add(start, instance->host);
    run_binding_add(start, instance->host->name);
}

static void read_payload(struct errand *errand, struct store *store)
{
    struct delivery *delivery = CONTAINER_OF(errand, struct delivery, errand);
    struct start *start = &delivery->start;
    delivery->status = store_read_blob(store, &delivery->script, &start->script, &delivery->error);
    if (delivery->status == 0)
        delivery->status =
            store_read_blob(store, &delivery->environment, &start->environment, &delivery->error);
}

static void deliver(struct delivery *delivery, struct run *run)
{
    struct session *session = delivery->session;
    struct part *part = parts_find(run, session->node->name);
    if (delivery->status == 0) {
        link_send(session->link, MESSAGE_START, &delivery->start);
    } else if (!digest_equal(&delivery->environment, &run->job->environment)) {
        /* qalter replaced the environment in the same commit. */
        starts_send(session->node, run);
        orders_send_to_part(session->master, run, part, false);
    } else {
        endings_fail(session->master, run, part, RUN_CANNOT_START, delivery->error.message);
    }
}

static void finish_delivery(struct errand *errand, bool durable)
{
    struct delivery *delivery = CONTAINER_OF(errand, struct delivery, errand);
    struct session *session = delivery->session;
    struct run *run = durable && session->link
                          ? state_find_run(session->master->state, delivery->start.run)
                          : NULL;
    if (run)
        deliver(delivery, run);
    record_clear(&start_schema, &delivery->start);
    free(delivery);
    session_release(session);
}

void starts_send(struct node *node, const struct run *run)
{
    struct state *state = node->session->master->state;
    struct delivery *delivery = xalloc(sizeof *delivery);
    delivery->errand = (struct errand){ .read = read_payload, .done = finish_delivery };
    delivery->session = node->session;
    const struct part *part = parts_find(run, node->name);
    if (!part->grant)
        delivery->script = run->job->script;
    delivery->environment = run->job->environment;
    describe(state, run, part, &delivery->start);
    if (run->record.is_fenced && node->session->host)
        delivery->start.lease = run->record.lease;
    node_note_run(node, run);
    session_hold(node->session);
    session_post_output(node->session); /* what was said before must arrive before */
    journal_post(state->journal, &delivery->errand);
}
