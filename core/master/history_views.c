#include "master/history_views.h"

#include <inttypes.h>

#include "base/log.h"
#include "master/history_rows.h"
#include "master/queries.h"
#include "wire/codec.h"

enum {
    RECORDS_AT_ONCE = 100, /* a commit may have to wait for so many */
    GATHERING_MS = 1000,
    UNKNOWN = -1
};

struct history_views {
    struct errand errand;
    struct master *master;
    uv_timer_t timer;
    bool is_filling;
    int64_t reached; /* they hold the history up to this record; or UNKNOWN */
    char *fault;     /* why the last slice failed, or NULL */

    /* One slice, on the store's thread. */
    struct texts memory_names;
    struct history_rows rows;
    int64_t last;
    int count;
    int status;
    struct drover_error error;
};

/* One damaged record must not keep all later ones out. */
static int add_record(void *context, int64_t number, const void *data, size_t size,
                      struct drover_error *err)
{
    (void)err;
    struct history_views *views = context;
    struct accounting record = { 0 };
    struct drover_error damage;
    if (codec_decode_stored(&accounting_schema, data, size, &record, &damage) == 0) {
        record.number = number;
        history_rows_add(&views->rows, &record, &views->memory_names);
    } else {
        log_warning("record %" PRId64 " of the history is damaged, and is left out of reports: %s",
                    number, damage.message);
    }
    record_clear(&accounting_schema, &record);
    views->last = number;
    views->count++;
    return 0;
}

static int fill(struct history_views *views, struct store *store, struct drover_error *err)
{
    if (store_open_views(store, &job_history_view, err) < 0)
        return -1;
    views->last = store->viewed;
    views->count = 0;
    struct drover_store_query query = { .log = DROVER_LOG_HISTORY,
                                        .after = store->viewed,
                                        .limit = RECORDS_AT_ONCE };
    if (store_read_log(store, query, add_record, views, err) < 0)
        return -1;
    return store_add_to_views(store, history_rows_chain(&views->rows), views->last, err);
}

static void take_slice(struct errand *errand, struct store *store)
{
    struct history_views *views = CONTAINER_OF(errand, struct history_views, errand);
    views->status = fill(views, store, &views->error);
    history_rows_clear(&views->rows);
}

static int64_t history_end(const struct master *master)
{
    return journal_last_durable(master->journal, DROVER_LOG_HISTORY);
}

static void start_slice(struct history_views *views)
{
    const struct master *master = views->master;
    if (views->is_filling || master->stopping || master->fault || !master->state)
        return;
    ARRAY_EACH(resource, &master->state->cluster->resources)
        if (resource->is_pooled)
            texts_add(&views->memory_names, resource->name);
    views->is_filling = true;
    journal_post(master->journal, &views->errand);
}

/* No commit has come between the slice and this. */
static void end_slice(struct errand *errand, bool durable)
{
    struct history_views *views = CONTAINER_OF(errand, struct history_views, errand);
    struct master *master = views->master;
    views->is_filling = false;
    texts_clear(&views->memory_names);
    if (!durable || master->stopping)
        return;
    if (views->status < 0 && !views->fault)
        log_warning("job_history has to wait: %s", views->error.message);
    text_replace(&views->fault, views->status < 0 ? views->error.message : NULL);
    bool has_more = views->count == RECORDS_AT_ONCE;
    if (!views->fault)
        views->reached = has_more ? views->last : history_end(master);
    /* Beside a bulk change they would double the time of each commit, so they fall behind. */
    if (!views->fault && has_more && !journal_is_ample(master->journal))
        start_slice(views);
    history_views_follow(master);
    queries_advance(master);
}

static void on_timer(uv_timer_t *timer)
{
    start_slice(CONTAINER_OF(timer, struct history_views, timer));
}

void history_views_follow(struct master *master)
{
    struct history_views *views = master->views;
    if (master->stopping || views->is_filling || uv_is_active((uv_handle_t *)&views->timer))
        return;
    if (views->reached < history_end(master) && store_offers_sql(&master->store))
        uv_timer_start(&views->timer, on_timer, GATHERING_MS, 0);
}

void history_views_begin(struct master *master)
{
    master->views->reached = UNKNOWN;
}

bool history_views_await(struct master *master, int64_t number)
{
    struct history_views *views = master->views;
    if (views->reached < number && !views->fault)
        start_slice(views);
    return views->reached >= number;
}

int history_views_explain(const struct master *master, struct drover_error *err)
{
    const struct history_views *views = master->views;
    const char *fault = master->fault ? master->fault : views->fault;
    if (fault)
        return FAIL(err, "job_history cannot be brought up to date: %s", fault);
    return FAIL(err,
                "job_history is still being filled, and lacks up to %" PRId64
                " records; try again soon",
                history_end(master) - views->reached);
}

void history_views_open(struct master *master)
{
    master->views = xalloc(sizeof *master->views);
    *master->views = (struct history_views){ .errand = { .read = take_slice, .done = end_slice },
                                             .master = master,
                                             .reached = UNKNOWN };
    uv_timer_init(&master->daemon.loop, &master->views->timer);
}

void history_views_stop(struct master *master)
{
    uv_close((uv_handle_t *)&master->views->timer, NULL);
}

void history_views_close(struct master *master)
{
    if (master->views)
        free(master->views->fault);
    free(master->views);
}
