#include "master/feeds.h"

#include "base/log.h"
#include "master/observers.h"

enum {
    EVENTS_AT_ONCE = 500,
    RETRY_MS = 100
};

/* An event, and the accounting records that it made. */
struct entry {
    struct event event;
    ARRAY_OF(struct accounting) records;
};

struct feed {
    struct errand errand;
    struct master *master;
    const struct plugin *plugin;
    bool is_reading;
    bool is_failing;

    /* One read from the store. */
    int64_t after;
    ARRAY_OF(struct entry) entries;
    int status;
    struct drover_error error;
};

struct feeds {
    ARRAY_OF(struct feed *) all;
    uv_timer_t retry;
};

static int keep_event(void *context, int64_t number, void *record, struct drover_error *err)
{
    (void)number;
    (void)err;
    struct feed *feed = context;
    struct event *event = record;
    ARRAY_PUSH(&feed->entries)->event = *event;
    *event = (struct event){ 0 };
    return 0;
}

static int keep_record(void *context, int64_t number, void *record, struct drover_error *err)
{
    (void)number;
    (void)err;
    struct entry *entry = context;
    record_copy(&accounting_schema, ARRAY_PUSH(&entry->records), record);
    return 0;
}

static void read_entries(struct errand *errand, struct store *store)
{
    struct feed *feed = CONTAINER_OF(errand, struct feed, errand);
    struct drover_store_query events = { .log = DROVER_LOG_EVENTS,
                                         .after = feed->after,
                                         .limit = EVENTS_AT_ONCE };
    feed->status = store_read_entries(store, events, &event_schema, keep_event, feed, &feed->error);
    ARRAY_EACH(entry, &feed->entries) {
        struct drover_store_query records = { .log = DROVER_LOG_HISTORY,
                                              .after = entry->event.history_before,
                                              .limit = entry->event.history_count };
        if (feed->status >= 0 && records.limit && feed->plugin->ops.observer.account)
            feed->status = store_read_entries(store, records, &accounting_schema, keep_record,
                                              entry, &feed->error);
    }
}

static void deliver(const struct feed *feed, const struct entry *entry)
{
    const struct master *master = feed->master;
    const struct drover_observer_ops *ops = &feed->plugin->ops.observer;
    const struct drover_observer_services *services =
        observers_services(master->observers, master->state->cluster);
    ARRAY_EACH(record, &entry->records) {
        struct buffer line = { 0 };
        accounting_format_line(record, &line);
        ops->account(services, &(struct drover_record){ &accounting_schema, record }, line.data);
        buffer_clear(&line);
    }
    ops->observe(services, &(struct drover_record){ &event_schema, &entry->event });
}

static void on_retry(uv_timer_t *timer)
{
    feeds_update(timer->data);
}

static void retry_soon(struct master *master)
{
    uv_timer_t *timer = &master->feeds->retry;
    if (!master->stopping && !uv_is_active((uv_handle_t *)timer))
        uv_timer_start(timer, on_retry, RETRY_MS, 0);
}

static void finish_read(struct errand *errand, bool durable)
{
    struct feed *feed = CONTAINER_OF(errand, struct feed, errand);
    bool has_failed = durable && feed->status < 0;
    if (has_failed && !feed->is_failing)
        log_warning("the observer %s has to wait: %s", feed->plugin->row.name, feed->error.message);
    feed->is_failing = has_failed;
    bool has_news = durable && !has_failed && feed->entries.count;
    ARRAY_EACH(entry, &feed->entries) {
        if (has_news)
            deliver(feed, entry);
        record_clear(&event_schema, &entry->event);
        records_clear(&accounting_schema, &entry->records);
    }
    ARRAY_CLEAR(&feed->entries);
    feed->is_reading = false;
    if (has_news)
        feeds_update(feed->master);
    else
        retry_soon(feed->master);
}

static struct feed *feed_of(struct master *master, const struct plugin *plugin)
{
    ARRAY_EACH(feed, &master->feeds->all)
        if ((*feed)->plugin == plugin)
            return *feed;
    struct feed *feed = xalloc(sizeof *feed);
    *feed = (struct feed){ .errand = { .read = read_entries, .done = finish_read },
                           .master = master,
                           .plugin = plugin };
    *ARRAY_PUSH(&master->feeds->all) = feed;
    return feed;
}

static void update(struct feed *feed)
{
    struct master *master = feed->master;
    if (feed->is_reading)
        return;
    int64_t newest = journal_last_durable(master->journal, DROVER_LOG_EVENTS);
    feed->after = feed->plugin->ops.observer.position(
        observers_services(master->observers, master->state->cluster), newest);
    if (feed->after < 0) {
        retry_soon(master);
    } else if (feed->after < newest) {
        feed->is_reading = true;
        journal_post(master->journal, &feed->errand);
    }
}

void feeds_update(struct master *master)
{
    if (master->stopping || master->fault)
        return;
    struct plugins wanted = observers_wanted(master->observers, master->state->cluster);
    ARRAY_EACH(plugin, &wanted)
        if ((*plugin)->ops.observer.position)
            update(feed_of(master, *plugin));
    ARRAY_CLEAR(&wanted);
}

void feeds_open(struct master *master)
{
    master->feeds = xalloc(sizeof *master->feeds);
    uv_timer_init(&master->daemon.loop, &master->feeds->retry);
    master->feeds->retry.data = master;
}

void feeds_stop(struct master *master)
{
    uv_close((uv_handle_t *)&master->feeds->retry, NULL);
}

void feeds_close(struct master *master)
{
    if (!master->feeds)
        return;
    ARRAY_EACH(feed, &master->feeds->all)
        free(*feed);
    ARRAY_CLEAR(&master->feeds->all);
    free(master->feeds);
}
