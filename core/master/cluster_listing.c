/* What clients may learn about queues, hosts, the configuration and the master itself. */
#include <unistd.h>

#include "base/clock.h"
#include "loader/loader.h"
#include "master/observers.h"
#include "master/requests.h"
#include "model/closure.h"
#include "model/offer.h"
#include "model/reservation.h"
#include "sched/suitability.h"

enum {
    SLICE_ROWS = 32
};

static void add_offer(struct offer_rows *rows, const struct resource *resource,
                      const struct offer *offer)
{
    if (offer->source == OFFER_NONE)
        return;
    *ARRAY_PUSH(rows) = (struct offer_row){ .name = xstrdup(resource->name),
                                            .source = xstrdup(offer_source_letters(offer).text),
                                            .text = resource_format(resource, &offer->value),
                                            .numeric = !offer->value.text,
                                            .number = offer->value.number };
}

static char *type_letters(const struct queue_rules *rules)
{
    struct label letters =
        label_format("%s%s%s%s", rules->takes_batch ? "B" : "", rules->takes_immediate ? "I" : "",
                     rules->pes.count ? "P" : "", rules->checkpoints.count ? "C" : "");
    return xstrdup(*letters.text ? letters.text : "N");
}

/* To scripts that know only Grid Engine's states, a host under maintenance is disabled. */
static void add_maintenance(struct queue_row *row, const struct host *host)
{
    if (host->drain_reason) {
        row->flags |= QUEUE_DISABLED;
        free(row->disabled_reason);
        row->disabled_reason = xformat("the host is drained: %s", host->drain_reason);
    }
    ARRAY_EACH(window, &host->windows) {
        texts_adopt(&row->maintenance, reservation_describe(*window));
        if ((*window)->state == RESERVATION_OPEN)
            row->flags |= QUEUE_DISABLED;
    }
}

static void send_instance(struct session *session, const struct instance *instance)
{
    const struct resources *resources = &instance->host->cluster->resources;
    struct queue_row row = { .queue = xstrdup(instance->queue->name),
                             .host = xstrdup(instance->host->name),
                             .flags = instance_flags(instance),
                             .slots = instance_slots(instance),
                             .used = instance_used(instance),
                             .reserved = instance_reserved_slots(instance),
                             .type = type_letters(instance->rules),
                             .alarm = instance_alarm(instance),
                             .disabled_reason = xstrdup(instance->disabled_reason),
                             .error_reason = xstrdup(instance->error_reason),
                             .suspend_alarm = closure_reason(instance, QUEUE_SUSPEND_ALARM),
                             .subordinate_reason = closure_reason(instance, QUEUE_SUBORDINATED),
                             .calendar_reason = closure_reason(
                                 instance, QUEUE_CALENDAR_OFF | QUEUE_CALENDAR_SUSPENDED) };
    add_maintenance(&row, instance->host);
    /* Backwards, so that load values come before limits, as people are used to. */
    for (size_t i = resources->count; i-- > 0;) {
        struct offer offer = instance_offer(instance, i, 0);
        add_offer(&row.offers, &resources->items[i], &offer);
    }
    session_reply(session, MESSAGE_QUEUE_ROW, &row);
    record_clear(&queue_row_schema, &row);
}

/* A listing goes by names, since the configuration may change between two of its slices. */
struct listing {
    bool has_begun;
    struct texts names;
    size_t next;
};

typedef void row_choice(const struct cluster *cluster, const struct need *filter,
                        struct texts *names);
typedef void row_sender(struct session *session, const char *name);

static void clear_listing(void *work)
{
    texts_clear(&((struct listing *)work)->names);
}

static int list_slice(struct session *session, struct request *filter, row_choice *choose,
                      row_sender *send, struct drover_error *err)
{
    const struct cluster *cluster = session->master->state->cluster;
    struct listing *listing = session->work;
    if (!listing->has_begun) {
        if (request_normalise(filter, &cluster->resources, err) < 0)
            return -1;
        struct need need;
        need_init(&need, cluster, filter, NULL);
        choose(cluster, &need, &listing->names);
        need_clear(&need);
        listing->has_begun = true;
    }
    for (size_t sent = 0; sent < SLICE_ROWS && listing->next < listing->names.count; sent++)
        send(session, listing->names.items[listing->next++]);
    return listing->next < listing->names.count ? REQUEST_MORE : REQUEST_DONE;
}

static void choose_instances(const struct cluster *cluster, const struct need *filter,
                             struct texts *names)
{
    ARRAY_EACH(instance, &cluster->instances)
        if (suitability_selects(filter, instance))
            texts_add(names, instance->name);
}

static void send_named_instance(struct session *session, const char *name)
{
    const struct instance *instance =
        map_get_text(&session->master->state->cluster->instances_by_name, name);
    if (instance)
        send_instance(session, instance);
}

static int list_queues(struct session *session, void *filter, struct drover_error *err)
{
    return list_slice(session, filter, choose_instances, send_named_instance, err);
}

const struct request_handler list_queues_handler = { .serve = list_queues,
                                                     .work_size = sizeof(struct listing),
                                                     .clear_work = clear_listing };

static void send_host(struct session *session, const struct host *host)
{
    const struct resources *resources = &host->cluster->resources;
    struct host_row row = { .name = xstrdup(host->name), .up = host->up };
    for (size_t i = 0; i < resources->count; i++) {
        struct offer offer = host_offer(host, i, 0);
        add_offer(&row.offers, &resources->items[i], &offer);
    }
    session_reply(session, MESSAGE_HOST_ROW, &row);
    record_clear(&host_row_schema, &row);
}

static bool selects_host(const struct need *filter, const struct host *host)
{
    if (filter->hard.count == 0 && filter->selections.count == 0)
        return true;
    ARRAY_EACH(instance, &host->instances)
        if (suitability_selects(filter, *instance))
            return true;
    return false;
}

/* The first row is always that of the host named "global". */
static void choose_hosts(const struct cluster *cluster, const struct need *filter,
                         struct texts *names)
{
    texts_add(names, cluster->whole.name);
    ARRAY_EACH(host, &cluster->hosts)
        if (selects_host(filter, host))
            texts_add(names, host->name);
}

static void send_named_host(struct session *session, const char *name)
{
    const struct cluster *cluster = session->master->state->cluster;
    const struct host *host =
        text_equal(name, cluster->whole.name) ? &cluster->whole : cluster_find_host(cluster, name);
    if (host)
        send_host(session, host);
}

static int list_hosts(struct session *session, void *filter, struct drover_error *err)
{
    return list_slice(session, filter, choose_hosts, send_named_host, err);
}

const struct request_handler list_hosts_handler = { .serve = list_hosts,
                                                    .work_size = sizeof(struct listing),
                                                    .clear_work = clear_listing };

static int get_config(struct session *session, void *request, struct drover_error *err)
{
    (void)request;
    (void)err;
    session_reply(session, MESSAGE_CONFIG, &session->master->state->cluster->config);
    return REQUEST_DONE;
}

const struct request_handler get_config_handler = { .serve = get_config };

static int get_caller(struct session *session, void *request, struct drover_error *err)
{
    (void)request;
    (void)err;
    session_reply(session, MESSAGE_CALLER, &session->user);
    return REQUEST_DONE;
}

const struct request_handler get_caller_handler = { .serve = get_caller };

static int get_status(struct session *session, void *request, struct drover_error *err)
{
    (void)request;
    (void)err;
    const struct master *master = session->master;
    const struct state *state = master->state;
    struct status status = { .host = master->daemon.host,
                             .pid = getpid(),
                             .start_time = master->daemon.start_time,
                             .version = PACKAGE_VERSION,
                             .time = clock_now(),
                             .fault = master->fault,
                             .jobs = (int64_t)state->jobs.live,
                             .running_tasks = (int64_t)state->runs.count,
                             .hosts = (int64_t)state->cluster->hosts.count,
                             .last_event = state->counters.event,
                             .epoch = state->counters.epoch,
                             .takes_chosen_tasks = true,
                             .owner = master->owner,
                             .caller = session->user.name,
                             .caller_manages = session->is_manager };
    const struct host *own = cluster_search_host(state->cluster, session_host(session));
    status.callers_host_up = own && own->up;
    ARRAY_EACH(host, &state->cluster->hosts)
        status.hosts_up += host->up;
    ARRAY_EACH(instance, &state->cluster->instances) {
        status.slots += instance_slots(instance);
        status.used_slots += instance_used(instance);
    }
    status.plugins = plugins_loaded();
    ARRAY_EACH(row, &state->setup.left_out)
        *ARRAY_PUSH(&status.plugins) = *row;
    observers_list_left_out(master->observers, state->cluster, &status.plugins);
    session_reply(session, MESSAGE_STATUS, &status);
    ARRAY_CLEAR(&status.plugins);
    return REQUEST_DONE;
}

const struct request_handler get_status_handler = { .serve = get_status, .is_public = true };
