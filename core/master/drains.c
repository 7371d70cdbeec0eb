#include "master/drains.h"

#include <string.h>

#include "base/log.h"
#include "master/apply.h"
#include "master/requests.h"

enum {
    MAX_ENTRIES = 100, /* of one host */
    MAX_REASON = 1000
};

struct host_log {
    char *host;
    ARRAY_OF(struct event) entries; /* never empty */
};

static void mark_host(const struct state *state, const struct host_log *log)
{
    struct host *host = cluster_find_host(state->cluster, log->host);
    const struct event *last = &log->entries.items[log->entries.count - 1];
    if (!host)
        return;
    bool is_drained = last->type == EVENT_HOST_DRAINED;
    text_replace(&host->drain_reason, is_drained ? text_or(last->reason, "no reason given") : NULL);
    host->is_condemned = is_drained && !last->actor;
}

static struct host_log *add_entry(struct state *state, const struct event *event)
{
    struct host_log *log = map_get_text(&state->host_logs, event->host);
    if (!log) {
        log = xalloc(sizeof *log);
        log->host = xstrdup(event->host);
        map_put_text(&state->host_logs, log->host, log);
    }
    record_copy(&event_schema, ARRAY_PUSH(&log->entries), event);
    mark_host(state, log);
    return log;
}

void drains_note(struct state *state, const struct event *event)
{
    journal_put_row(state->journal, TABLE_HOST_LOG, event->seq, &event_schema, event);
    struct host_log *log = add_entry(state, event);
    if (log->entries.count > MAX_ENTRIES) {
        struct event *oldest = log->entries.items;
        journal_delete_row(state->journal, TABLE_HOST_LOG, oldest->seq);
        record_clear(&event_schema, oldest);
        ARRAY_REMOVE(&log->entries, oldest);
    }
    const struct host *host = cluster_find_host(state->cluster, event->host);
    if (host)
        backlog_wake_for_host(state->backlog, host);
}

void drains_mark_hosts(struct state *state)
{
    size_t position = 0;
    for (const struct host_log *log; (log = map_next(&state->host_logs, &position));)
        mark_host(state, log);
}

int drains_restore(void *context, int64_t key, void *record, struct drover_error *err)
{
    (void)key;
    if (!((struct event *)record)->host)
        return FAIL(err, "it names no host");
    add_entry(context, record);
    return 0;
}

void drains_clear(struct state *state)
{
    size_t position = 0;
    for (struct host_log *log; (log = map_next(&state->host_logs, &position));) {
        records_clear(&event_schema, &log->entries);
        free(log->host);
        free(log);
    }
    map_clear(&state->host_logs);
}

void drains_change(struct state *state, const struct host *host, enum event_type type,
                   const char *actor, const char *reason)
{
    log_about(actor ? DROVER_LOG_INFO : DROVER_LOG_WARNING, 0, host->name, "%s %s host %s%s%s",
              text_or(actor, "Drover"), type == EVENT_HOST_DRAINED ? "drains" : "resumes",
              host->name, reason ? ": " : "", text_or(reason, ""));
    state_apply(state, &(struct change){
                           .type = type, .host = host->name, .actor = actor, .reason = reason });
}

static int check_order(const struct session *session, const struct drain_order *order,
                       struct drover_error *err)
{
    if (!session->is_operator)
        return DENIED(err, "%s must be an operator to drain or resume a host", session->user.name);
    if (order->hosts.count > REQUEST_MAX_ITEMS)
        return INVALID(err, "at most %d hosts can be named at once", REQUEST_MAX_ITEMS);
    if (order->reason && strlen(order->reason) > MAX_REASON)
        return INVALID(err, "a reason may have at most %d bytes", MAX_REASON);
    ARRAY_EACH(name, &order->hosts)
        if (!cluster_search_host(session->master->state->cluster, *name))
            return NOT_FOUND(err, "\"%s\" is not an execution host; see qhost", *name);
    return 0;
}

/* A person who drains a host that Drover has drained takes it over. */
static bool changes_host(const struct drain_order *order, const struct host *host)
{
    if (order->resumes)
        return host->drain_reason;
    return !host->drain_reason || host->is_condemned ||
           (order->reason && !text_equal(order->reason, host->drain_reason));
}

static int drain_hosts(struct session *session, void *request, struct drover_error *err)
{
    const struct drain_order *order = request;
    struct state *state = session->master->state;
    if (check_order(session, order, err) < 0)
        return -1;
    ARRAY_EACH(name, &order->hosts) {
        const struct host *host = cluster_search_host(state->cluster, *name);
        bool changes = changes_host(order, host);
        if (changes)
            drains_change(state, host, order->resumes ? EVENT_HOST_RESUMED : EVENT_HOST_DRAINED,
                          session->user.name, order->reason);
        session_reply(session, MESSAGE_OUTCOME,
                      &(struct outcome){ .verdict = changes ? VERDICT_DONE : VERDICT_ALREADY,
                                         .name = (char *)host->name,
                                         .actor = session->user.name });
    }
    return REQUEST_DONE;
}

const struct request_handler drain_hosts_handler = { .serve = drain_hosts, .changes = true };

static bool names_host(const struct texts *names, const char *host)
{
    ARRAY_EACH(name, names)
        if (strcasecmp(*name, host) == 0)
            return true;
    return false;
}

/* The log of a host that has been removed stays. */
static int read_host_log(struct session *session, void *request, struct drover_error *err)
{
    const struct texts *names = &((struct drain_order *)request)->hosts;
    const struct state *state = session->master->state;
    if (names->count > 1)
        return INVALID(err, "name one host, or none for all");
    bool is_known = !names->count || cluster_search_host(state->cluster, names->items[0]);
    size_t position = 0;
    for (const struct host_log *log; (log = map_next(&state->host_logs, &position));) {
        if (names->count && !names_host(names, log->host))
            continue;
        is_known = true;
        ARRAY_EACH(entry, &log->entries)
            session_reply(session, MESSAGE_EVENT, entry);
    }
    if (!is_known)
        return NOT_FOUND(err, "\"%s\" is not an execution host; see qhost", names->items[0]);
    return REQUEST_DONE;
}

const struct request_handler read_host_log_handler = { .serve = read_host_log };
