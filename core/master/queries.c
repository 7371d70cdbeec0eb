#include "master/queries.h"

#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "master/history_views.h"
#include "master/query_run.h"
#include "master/requests.h"

#define MAX_SQL_SIZE (64 * KIB)

enum {
    MAX_OF_ONE_USER = 64,
    TICK_MS = 100,
    /* A store's log can be folded back only while nothing reads, so a long query is followed by
     * rest. */
    WORK_FOR_ONE_REST = 10,
    LONG_QUERY_MS = 200
};

struct query {
    struct session *session; /* held while it is in line or runs; NULL before its first slice */
    int64_t history_end;     /* when it arrived */
    struct query_run run;
    size_t chunks_sent;
    TAILQ_ENTRY(query) in_line;
};

struct queries {
    struct master *master;
    TAILQ_HEAD(, query) line;
    struct query *running; /* or NULL */
    char *last_user;       /* whose query that is, or was */
    int64_t start_time;    /* these two on the monotonic clock */
    int64_t rest_until;
    uv_async_t ended;
    uv_timer_t tick; /* while there is any query */
};

/* This may free the query. */
static void hand_back(struct query *query)
{
    session_wake(query->session);
    session_release(query->session);
}

static void finish_running(struct queries *queries)
{
    struct query *query = queries->running;
    uv_thread_join(&query->run.thread);
    queries->running = NULL;
    int64_t now = clock_monotonic();
    if (now - queries->start_time > LONG_QUERY_MS)
        queries->rest_until = now + (now - queries->start_time) / WORK_FOR_ONE_REST;
    hand_back(query);
}

static void on_ended(uv_async_t *ended)
{
    struct queries *queries = CONTAINER_OF(ended, struct queries, ended);
    if (queries->running && atomic_load(&queries->running->run.has_ended))
        finish_running(queries);
    queries_advance(queries->master);
}

static void give_up(struct queries *queries, struct query *query)
{
    struct query_run *run = &query->run;
    TAILQ_REMOVE(&queries->line, query, in_line);
    if (history_views_await(queries->master, query->history_end))
        run->status = FAIL(&run->error,
                           "other queries took up this one's --timeout of %" PRId64 " s; try again",
                           run->seconds);
    else
        run->status = history_views_explain(queries->master, &run->error);
    hand_back(query);
}

static void drop_stale(struct queries *queries)
{
    for (struct query *query = TAILQ_FIRST(&queries->line), *next; query; query = next) {
        next = TAILQ_NEXT(query, in_line);
        if (!query->session->link || clock_monotonic() >= query->run.deadline)
            give_up(queries, query);
    }
}

/* One user's many queries do not keep the others out. NULL if the line is empty. */
static struct query *next_in_line(const struct queries *queries)
{
    struct query *query;
    TAILQ_FOREACH(query, &queries->line, in_line)
        if (!text_equal(query->session->user.name, queries->last_user))
            return query;
    return TAILQ_FIRST(&queries->line);
}

static void start_next(struct queries *queries)
{
    struct query *query = next_in_line(queries);
    if (!query || !history_views_await(queries->master, query->history_end))
        return;
    TAILQ_REMOVE(&queries->line, query, in_line);
    text_replace(&queries->last_user, query->session->user.name);
    queries->start_time = clock_monotonic();
    if (query_run_start(&query->run, &query->run.error) == 0) {
        queries->running = query;
    } else {
        query->run.status = -1;
        hand_back(query);
    }
}

static void on_tick(uv_timer_t *timer)
{
    queries_advance(CONTAINER_OF(timer, struct queries, tick)->master);
}

void queries_advance(struct master *master)
{
    struct queries *queries = master->queries;
    drop_stale(queries);
    if (queries->running && !queries->running->session->link)
        atomic_store(&queries->running->run.is_cancelled, true);
    if (!queries->running && clock_monotonic() >= queries->rest_until)
        start_next(queries);
    if (queries->running || !TAILQ_EMPTY(&queries->line))
        uv_timer_start(&queries->tick, on_tick, TICK_MS, 0);
}

static int check(const struct session *session, const struct report_query *request,
                 struct drover_error *err)
{
    const struct master *master = session->master;
    if (!store_offers_sql(&master->store))
        return FAIL(err, "the store plugin %s offers no reports; use qacct",
                    master->store.plugin->row.name);
    if (request->sql && !session->is_manager)
        return DENIED(err, "%s must be a manager to use --sql", session->user.name);
    if (request->sql && strlen(request->sql) > MAX_SQL_SIZE)
        return INVALID(err, "the query is longer than %s", format_memory(MAX_SQL_SIZE, 0).text);
    if (request->seconds < 1 || request->seconds > REPORT_MAX_SECONDS)
        return INVALID(err, "a query may take from 1 to %d s", REPORT_MAX_SECONDS);
    int waiting = 0;
    const struct query *query;
    TAILQ_FOREACH(query, &master->queries->line, in_line)
        waiting += text_equal(query->session->user.name, session->user.name);
    if (waiting >= MAX_OF_ONE_USER)
        return FAIL(err, "%s has %d reports waiting already; try again when they are done",
                    session->user.name, waiting);
    return 0;
}

static int line_up(struct session *session, const struct report_query *request,
                   struct drover_error *err)
{
    struct master *master = session->master;
    struct query *query = session->work;
    struct query_run *run = &query->run;
    if (check(session, request, err) < 0)
        return -1;
    if (request->sql)
        buffer_add_text(&run->statement.sql, request->sql);
    else if (report_sql(request, &run->statement, err) < 0)
        return -1;
    run->store = &master->store;
    run->seconds = request->seconds;
    run->deadline = clock_monotonic() + request->seconds * MS_PER_SECOND;
    run->ended = &master->queries->ended;
    query->session = session;
    query->history_end = master->state->counters.history;
    session_hold(session);
    TAILQ_INSERT_TAIL(&master->queries->line, query, in_line);
    /* Not at once, since a session cannot be woken before it waits. */
    uv_async_send(run->ended);
    return REQUEST_WAITING;
}

static int serve_report(struct session *session, void *request, struct drover_error *err)
{
    struct query *query = session->work;
    if (!query->session)
        return line_up(session, request, err);
    if (query->run.status < 0)
        return FAIL(err, "%s", query->run.error.message);
    if (query->chunks_sent == query->run.chunks.count)
        return REQUEST_DONE;
    /* An answer that a user leaves unread counts against that user's memory. */
    if (query->chunks_sent == 0 && !session->is_manager)
        session->request_weight += query->run.size;
    struct buffer *chunk = &query->run.chunks.items[query->chunks_sent++];
    buffer_add(&session->draft, chunk->data, chunk->size);
    buffer_clear(chunk);
    return query->chunks_sent == query->run.chunks.count ? REQUEST_DONE : REQUEST_MORE;
}

static void clear_query(void *work)
{
    query_run_clear(&((struct query *)work)->run);
}

const struct request_handler report_handler = { .serve = serve_report,
                                                .work_size = sizeof(struct query),
                                                .clear_work = clear_query };

void queries_open(struct master *master)
{
    struct queries *queries = xalloc(sizeof *queries);
    queries->master = master;
    TAILQ_INIT(&queries->line);
    uv_async_init(&master->daemon.loop, &queries->ended, on_ended);
    uv_timer_init(&master->daemon.loop, &queries->tick);
    master->queries = queries;
}

/* The sessions are closed by now. */
void queries_stop(struct master *master)
{
    struct queries *queries = master->queries;
    drop_stale(queries);
    if (queries->running) {
        atomic_store(&queries->running->run.is_cancelled, true);
        finish_running(queries);
    }
    uv_close((uv_handle_t *)&queries->ended, NULL);
    uv_close((uv_handle_t *)&queries->tick, NULL);
}

void queries_close(struct master *master)
{
    if (master->queries)
        free(master->queries->last_user);
    free(master->queries);
}
