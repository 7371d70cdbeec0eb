#include "master/retention.h"

#include <sys/param.h>

#include "base/clock.h"
#include "base/log.h"
#include "master/history_rows.h"
#include "master/session.h"

#define MS_PER_DAY (MS_PER_SECOND * 60 * 60 * 24)
#define SWEEPS_APART_MS (MS_PER_SECOND * 60 * 60)

enum {
    ENTRIES_AT_ONCE = 250, /* a commit may have to wait for so many */
    PAUSE_MS = 1000        /* while it must not go on */
};

/* An entry that is old enough to go. */
struct candidate {
    int64_t number;
    int64_t job;
    bool is_submission;
};

struct retention {
    struct errand errand;
    struct master *master;
    uv_timer_t timer;
    bool is_busy;     /* the errand is posted, and all that follows `is_outdated` is its */
    bool is_outdated; /* the state or the settings have changed since the sweep began */

    enum drover_store_log log; /* 0 between sweeps */
    int64_t position;
    int64_t event_cutoff; /* what is older goes; 0 for nothing */
    int64_t history_cutoff;
    struct integers spared; /* jobs whose `submitted` events stay */

    /* One slice deletes what the last has found, and then reads on. */
    struct integers doomed;
    ARRAY_OF(struct candidate) candidates;
    int status;
    struct drover_error error;
};

static int64_t cutoff_of(const struct cluster *cluster, const char *setting)
{
    double span = config_get_number(cluster->global, setting) * MS_PER_DAY;
    double now = (double)clock_now();
    return span > 0 && span < now ? (int64_t)(now - span) : 0;
}

int retention_check(const struct master *master, const struct cluster *cluster,
                    struct drover_error *err)
{
    bool is_wanted = cutoff_of(cluster, "history_days") || cutoff_of(cluster, "event_days");
    if (is_wanted && !store_offers_sql(&master->store))
        return INVALID(err,
                       "history_days and event_days must be 0: the store plugin %s cannot prune",
                       master->store.plugin->row.name);
    return 0;
}

static int see_event(void *context, int64_t number, void *entry, struct drover_error *err)
{
    (void)err;
    struct retention *retention = context;
    const struct event *event = entry;
    retention->position = number;
    if (event->time < retention->event_cutoff)
        *ARRAY_PUSH(&retention->candidates) =
            (struct candidate){ number, event->job, event->type == EVENT_SUBMITTED };
    return 0;
}

/* An imported record is as old as its import, and belongs to no job of this cluster. */
static int see_record(void *context, int64_t number, void *entry, struct drover_error *err)
{
    (void)err;
    struct retention *retention = context;
    const struct accounting *record = entry;
    int64_t arrival = record->import_time ? record->import_time
                                          : MAX(record->result.end_time, record->submit_time);
    retention->position = number;
    if (arrival < retention->history_cutoff)
        *ARRAY_PUSH(&retention->candidates) =
            (struct candidate){ .number = number, .job = record->import_time ? 0 : record->job };
    return 0;
}

static int delete_and_read(struct retention *retention, struct store *store,
                           struct drover_error *err)
{
    if (retention->doomed.count &&
        (store_open_views(store, &job_history_view, err) < 0 ||
         store_prune(store, retention->log, &retention->doomed, err) < 0))
        return -1;
    struct drover_store_query query = { .log = retention->log,
                                        .after = retention->position,
                                        .limit = ENTRIES_AT_ONCE };
    if (retention->log == DROVER_LOG_EVENTS)
        return store_read_entries(store, query, &event_schema, see_event, retention, err);
    return store_read_entries(store, query, &accounting_schema, see_record, retention, err);
}

static void take_slice(struct errand *errand, struct store *store)
{
    struct retention *retention = CONTAINER_OF(errand, struct retention, errand);
    retention->status = delete_and_read(retention, store, &retention->error);
}

static bool is_spared(const struct retention *retention, const struct candidate *candidate)
{
    const struct master *master = retention->master;
    return candidate->number == journal_last_durable(master->journal, retention->log) ||
           state_find_job(master->state, candidate->job) ||
           map_get_id(&master->state->watched, candidate->job) ||
           (retention->log == DROVER_LOG_HISTORY &&
            integers_contain(&retention->spared, candidate->job));
}

/* The errand follows at once, so whoever begins to watch a job later reads only after it. */
static void choose_doomed(struct retention *retention)
{
    ARRAY_EACH(candidate, &retention->candidates) {
        if (!is_spared(retention, candidate))
            *ARRAY_PUSH(&retention->doomed) = candidate->number;
        else if (candidate->is_submission)
            *ARRAY_PUSH(&retention->spared) = candidate->job;
    }
    ARRAY_CLEAR(&retention->candidates);
}

/* A backup has copied the live jobs, and needs what they watch to be there still. */
static bool is_backing_up(const struct master *master)
{
    const struct session *session;
    LIST_FOREACH(session, &master->sessions, in_master)
        if (session->request.body && session->request.type == MESSAGE_BACK_UP)
            return true;
    return false;
}

static void end_sweep(struct retention *retention)
{
    retention->log = 0;
    retention->position = 0;
    ARRAY_CLEAR(&retention->candidates);
    ARRAY_CLEAR(&retention->spared);
}

/* Returns whether there is anything to do. */
static bool begin_sweep(struct retention *retention)
{
    const struct cluster *cluster = retention->master->state->cluster;
    retention->history_cutoff = cutoff_of(cluster, "history_days");
    retention->event_cutoff = MAX(cutoff_of(cluster, "event_days"), retention->history_cutoff);
    if (retention->event_cutoff && store_offers_sql(&retention->master->store))
        retention->log = DROVER_LOG_EVENTS;
    return retention->log;
}

static void on_timer(uv_timer_t *timer);

static void go_on(struct retention *retention)
{
    const struct master *master = retention->master;
    if (retention->is_outdated)
        end_sweep(retention);
    retention->is_outdated = false;
    if (!master->state || (!retention->log && !begin_sweep(retention)))
        return;
    if (master->fault || is_backing_up(master)) {
        uv_timer_start(&retention->timer, on_timer, PAUSE_MS, 0);
        return;
    }
    choose_doomed(retention);
    retention->is_busy = true;
    journal_post(master->journal, &retention->errand);
}

static void on_timer(uv_timer_t *timer)
{
    go_on(CONTAINER_OF(timer, struct retention, timer));
}

/* Clocks can be wrong, so only a whole slice with nothing old ends a log. */
static bool has_more(struct retention *retention)
{
    if (retention->candidates.count)
        return true;
    if (retention->log == DROVER_LOG_HISTORY || !retention->history_cutoff)
        return false;
    retention->log = DROVER_LOG_HISTORY;
    retention->position = 0;
    integers_sort_unique(&retention->spared);
    return true;
}

static void end_slice(struct errand *errand, bool durable)
{
    struct retention *retention = CONTAINER_OF(errand, struct retention, errand);
    retention->is_busy = false;
    ARRAY_CLEAR(&retention->doomed);
    if (retention->master->stopping)
        return;
    if (durable && retention->status < 0)
        log_warning("cannot delete old history; trying again in an hour: %s",
                    retention->error.message);
    bool goes_on = durable && retention->status >= 0 && has_more(retention);
    if (!goes_on)
        end_sweep(retention);
    uv_timer_start(&retention->timer, on_timer,
                   goes_on || retention->is_outdated ? 0 : SWEEPS_APART_MS, 0);
}

void retention_configure(struct master *master)
{
    struct retention *retention = master->retention;
    const struct config_object *global = master->state->cluster->global;
    double mebibytes = MIN(config_get_number(global, "rotate_mib"), INT32_MAX);
    journal_set_rotation(master->journal, (struct rotation){ .size = (int64_t)mebibytes * MIB,
                                                             .kept = (int64_t)config_get_number(
                                                                 global, "rotate_keep") });
    retention->is_outdated = true;
    if (!retention->is_busy)
        uv_timer_start(&retention->timer, on_timer, 0, 0);
}

void retention_open(struct master *master)
{
    master->retention = xalloc(sizeof *master->retention);
    *master->retention =
        (struct retention){ .errand = { .read = take_slice, .done = end_slice }, .master = master };
    uv_timer_init(&master->daemon.loop, &master->retention->timer);
}

void retention_stop(struct master *master)
{
    uv_close((uv_handle_t *)&master->retention->timer, NULL);
}

void retention_close(struct master *master)
{
    if (master->retention)
        end_sweep(master->retention);
    free(master->retention);
}
