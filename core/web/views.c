/* The cluster as a whole, its hosts, shares and licences. */
#include "web/views.h"

#include "base/clock.h"
#include "cli/queues.h"

json_t *view_status(const struct watch *watch, const struct question *question,
                    struct drover_error *err)
{
    (void)question;
    (void)err;
    const struct status *master = &watch->snapshot.status;
    json_t *object = json_object();
    json_set(object, "up", json_boolean(!watch->fault));
    json_set(object, "fault", json_from_text(text_or(watch->fault, master->fault)));
    json_set(object, "master", json_from_text(master->host));
    json_set(object, "start_time", json_from_moment(master->start_time));
    json_set(object, "read_time", json_from_moment(watch->snapshot.time));
    json_set(object, "time", json_from_moment(clock_now()));
    json_set(object, "interval_seconds", json_real((double)watch->rest / MS_PER_SECOND));
    json_set(object, "version", json_string(PACKAGE_VERSION));
    return object;
}

static json_t *json_from_tally(const struct tally *tally, const char *kind)
{
    json_t *object = json_object();
    if (kind)
        json_set(object, kind, json_from_text(tally->name));
    json_set(object, "tasks", json_from_phases(tally->tasks, LIVE_PHASES));
    json_set(object, "oldest_waiting", json_from_moment(tally->oldest_waiting));
    json_set(object, "used_slots", json_integer(tally->used_slots));
    return object;
}

/* For all but users, who have no slots of their own. */
static json_t *json_from_place(const struct tally *tally, const char *kind)
{
    json_t *object = json_from_tally(tally, kind);
    json_set(object, "slots", json_integer(tally->slots));
    json_set(object, "free_slots", json_integer(tally->free_slots));
    return object;
}

json_t *view_overview(const struct watch *watch, const struct question *question,
                      struct drover_error *err)
{
    (void)question;
    (void)err;
    const struct census *census = &watch->census;
    json_t *hosts = json_object();
    for (size_t state = 0; state < HOST_STATE_COUNT; state++)
        json_set(hosts, host_state_names[state], json_integer(census->hosts_in_state[state]));
    json_t *queues = json_array();
    ARRAY_EACH(queue, &census->queues)
        json_array_append_new(queues, json_from_place(*queue, "queue"));
    json_t *users = json_array();
    ARRAY_EACH(user, &census->users)
        json_array_append_new(users, json_from_tally(*user, "user"));
    json_t *object = json_from_place(&census->whole, NULL);
    json_set(object, "jobs", json_integer(watch->snapshot.status.jobs));
    json_set(object, "hosts", hosts);
    json_set(object, "queues", queues);
    json_set(object, "users", users);
    return object;
}

json_t *view_series(const struct watch *watch, const struct question *question,
                    struct drover_error *err)
{
    int span = 0;
    if (question_choice(question, "span", series_span_names, &span, err) < 0)
        return NULL;
    return series_describe(&watch->series, span, clock_now());
}

static void add_note(struct texts *notes, const char *note)
{
    if (note && !texts_contain(notes, note))
        texts_add(notes, note);
}

static json_t *json_from_notes(const struct tally *host)
{
    struct texts notes = { 0 };
    ARRAY_EACH(instance, &host->instances) {
        add_note(&notes, (*instance)->error_reason);
        add_note(&notes, (*instance)->disabled_reason);
        add_note(&notes, (*instance)->alarm);
        add_note(&notes, (*instance)->suspend_alarm);
        add_note(&notes, (*instance)->calendar_reason);
        ARRAY_EACH(window, &(*instance)->maintenance)
            add_note(&notes, *window);
    }
    json_t *array = json_from_texts(&notes);
    texts_clear(&notes);
    return array;
}

static json_t *json_from_host(const struct tally *host, const struct texts *resources)
{
    json_t *object = json_from_place(host, "host");
    json_object_del(object, "oldest_waiting");
    json_set(object, "state", json_string(host_state_names[host->state]));
    json_set(object, "notes", json_from_notes(host));
    json_set(object, "resources", json_from_offers(&host->host->offers, resources));
    return object;
}

json_t *view_hosts(const struct watch *watch, const struct question *question,
                   struct drover_error *err)
{
    (void)question;
    (void)err;
    struct texts resources = { 0 };
    texts_split(&resources, "num_proc np_load_avg mem_total mem_used", " ");
    json_t *hosts = json_array();
    ARRAY_EACH(host, &watch->census.hosts)
        json_array_append_new(hosts, json_from_host(*host, &resources));
    texts_clear(&resources);
    return hosts;
}

json_t *view_host(const struct watch *watch, const struct question *question,
                  struct drover_error *err)
{
    const struct tally *host = map_get_text(&watch->census.hosts.by_name, question->operand);
    if (!host) {
        error_set(err, DROVER_ERROR_NOT_FOUND, "there is no host \"%s\"", question->operand);
        return NULL;
    }
    const struct texts all = { 0 };
    json_t *queues = json_array();
    ARRAY_EACH(instance, &host->instances)
        json_array_append_new(queues, json_from_queue(*instance, &all));
    json_t *object = json_from_host(host, &all);
    json_set(object, "queues", queues);
    return object;
}

json_t *view_shares(const struct watch *watch, const struct question *question,
                    struct drover_error *err)
{
    (void)question;
    (void)err;
    json_t *nodes = json_array();
    ARRAY_EACH(node, &watch->snapshot.shares)
        json_array_append_new(nodes, json_from_record(&share_row_schema, node));
    return nodes;
}

json_t *view_licenses(const struct watch *watch, const struct question *question,
                      struct drover_error *err)
{
    (void)question;
    (void)err;
    return json_deep_copy(watch->snapshot.licenses);
}
