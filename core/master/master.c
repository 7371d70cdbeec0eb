#include "master/master.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/paths.h"
#include "base/random.h"
#include "loader/scripts.h"
#include "master/alerting.h"
#include "master/broker.h"
#include "master/dispatch.h"
#include "master/entrance.h"
#include "master/feeds.h"
#include "master/history_views.h"
#include "master/hooks.h"
#include "master/leadership.h"
#include "master/logs.h"
#include "master/masters.h"
#include "master/observers.h"
#include "master/queries.h"
#include "master/retention.h"
#include "master/rows.h"
#include "master/session.h"
#include "master/silence.h"
#include "master/templates.h"
#include "master/verifier.h"

#define STORE_RETRY_MS MS_PER_SECOND

static void stay_awake(uv_idle_t *handle)
{
    (void)handle;
}

/*
 * Requests come before the pass, and both before the commit. So a submission shares its commit with
 * its start, and a task's end with the start that it makes room for.
 */
static void take_turn(uv_prepare_t *handle)
{
    struct master *master = CONTAINER_OF(handle, struct master, turn);
    leadership_check(master);
    sessions_work(master);
    bool more = !master->fault && dispatch_work(master);
    sessions_post_output(master);
    if (master->state && !journal_is_busy(master->journal)) {
        more = more || journal_is_full(master->journal);
        rows_save_the_rest(master->state);
        journal_commit(master->journal);
    }
    if (more || sessions_have_work(master))
        uv_idle_start(&master->hurry, stay_awake);
    else
        uv_idle_stop(&master->hurry);
}

void master_drop_state(struct master *master)
{
    broker_close();
    state_destroy(master->state);
    master->state = NULL;
}

int master_load_state(struct master *master, struct drover_error *err)
{
    master_drop_state(master);
    if (store_open(&master->store, false, err) == 0)
        master->state = state_restore(&master->store, master->journal, err);
    if (!master->state)
        return -1;
    broker_open(master);
    struct drover_error missing;
    if (!master->observers)
        master->observers = observers_load(master->state->cluster, master->daemon.root);
    else if (observers_provide(master->observers, master->state->cluster, &missing) < 0)
        log_warning("%s", missing.message);
    return 0;
}

/* The commit that this causes proves that the store works, and makes durable all that was read. */
void master_begin_epoch(struct master *master)
{
    if (!master->state->counters.identity)
        master->state->counters.identity = random_id();
    master->state->counters.epoch++;
    master->state->counters_unsaved = true;
    rows_save_the_rest(master->state);
    master->serving_since = clock_monotonic();
    silence_begin(master);
    templates_follow_config(master);
    alerting_follow_config(master);
    history_views_begin(master);
    retention_configure(master);
}

static void on_committed(void *owner, const struct events *events)
{
    struct master *master = owner;
    if (master->fault && !master->election) {
        log_info("the store works again");
        text_replace(&master->fault, NULL);
    }
    if (master->epoch)
        master->is_store_away = false;
    followers_notify(master, events);
    observers_notify(master->observers, master->state->cluster, events);
    feeds_update(master);
    history_views_follow(master);
}

static void retry_store(uv_timer_t *timer)
{
    struct master *master = CONTAINER_OF(timer, struct master, retry);
    struct drover_error err;
    if (master->state || master_load_state(master, &err) == 0)
        master_begin_epoch(master);
    else
        uv_timer_start(timer, retry_store, STORE_RETRY_MS, 0);
}

/*
 * Memory is now ahead of the store, by an unknown amount. Nothing is undone: as after a crash,
 * every connection is dropped and the state is read again. Clients and hosts come back by
 * themselves.
 */
static void on_commit_failed(void *owner, const struct drover_error *cause)
{
    struct master *master = owner;
    if (master->election) {
        leadership_lose_store(master, cause);
        return;
    }
    bool had_changes = !master->fault;
    text_replace(&master->fault, cause->message);
    if (had_changes)
        log_error("%s; taking no changes until the store works again", cause->message);
    if (master->stopping)
        return;
    sessions_close_all(master);
    struct drover_error err;
    if (had_changes && master_load_state(master, &err) < 0)
        log_error("%s", err.message);
    uv_timer_start(&master->retry, retry_store, STORE_RETRY_MS, 0);
}

static void keep_owner(void *context, const struct user *user)
{
    struct master *master = context;
    master->owner = xstrdup(user->login.name);
}

/* A database that is away is waited for. One that is wrong is not. */
static int open_store(struct master *master, struct drover_error *err)
{
    if (store_init(&master->store, master->daemon.root, PATH_STORE, err) < 0)
        return -1;
    if (!store_is_shared(&master->store))
        return master_load_state(master, err);
    if (store_open(&master->store, false, err) < 0 && err->code != DROVER_ERROR_UNREACHABLE)
        return -1;
    store_close(&master->store);
    return masters_prepare_first(master, err);
}

int master_open(struct master *master, struct drover_error *err)
{
    static const struct journal_handlers handlers = { on_committed, on_commit_failed };
    uv_loop_t *loop = &master->daemon.loop;
    TAILQ_INIT(&master->busy_sessions);
    scripts_keep_in(master->daemon.root);
    master->users = users_create(loop);
    master->journal = journal_create(loop, &master->store, master->daemon.root, &handlers, master);
    if (site_file_read(master->daemon.root, &master->site, err) < 0 ||
        log_redirect(master->site.log, err) < 0 || open_store(master, err) < 0)
        return -1;

    char *path = path_join(master->daemon.root, cluster_master_socket(master->daemon.root));
    master->listener = listener_open(loop, path, session_accept, master, err);
    free(path);
    if (!master->listener)
        return -1;
    if (entrance_open(master, err) < 0) {
        listener_close(master->listener);
        uv_run(loop, UV_RUN_DEFAULT);
        return -1;
    }
    users_find(master->users, NULL, geteuid(), getegid(), keep_owner, master);
    uv_prepare_init(loop, &master->turn);
    uv_idle_init(loop, &master->hurry);
    uv_timer_init(loop, &master->alarm);
    uv_timer_init(loop, &master->retry);
    uv_timer_init(loop, &master->silence);
    uv_timer_init(loop, &master->reviewing);
    uv_timer_init(loop, &master->alert_review);
    uv_timer_init(loop, &master->inspecting);
    feeds_open(master);
    history_views_open(master);
    queries_open(master);
    retention_open(master);
    uv_prepare_start(&master->turn, take_turn);
    if (master->state)
        master_begin_epoch(master);
    else
        leadership_start(master);
    return 0;
}

/* What is not committed has not been acknowledged either, and is dropped. */
void master_stop(struct daemon *daemon)
{
    struct master *master = CONTAINER_OF(daemon, struct master, daemon);
    master->stopping = true;
    listener_close(master->listener);
    entrance_close(master);
    sessions_close_all(master);
    broker_close();
    silence_stop(master);
    hooks_stop(master);
    feeds_stop(master);
    history_views_stop(master);
    queries_stop(master);
    retention_stop(master);
    verifier_stop(master);
    uv_close((uv_handle_t *)&master->turn, NULL);
    uv_close((uv_handle_t *)&master->hurry, NULL);
    uv_close((uv_handle_t *)&master->alarm, NULL);
    uv_close((uv_handle_t *)&master->retry, NULL);
    uv_close((uv_handle_t *)&master->reviewing, NULL);
    uv_close((uv_handle_t *)&master->alert_review, NULL);
    uv_close((uv_handle_t *)&master->inspecting, NULL);
}

void master_close(struct master *master)
{
    broker_close();
    journal_destroy(master->journal);
    feeds_close(master);
    alerting_close(master);
    history_views_close(master);
    queries_close(master);
    retention_close(master);
    if (master->stopping && master->state && !master->fault)
        memories_save_last(&master->state->memories, &master->state->setup.policies,
                           &master->store);
    leadership_end(master);
    state_destroy(master->state);
    store_destroy(&master->store);
    users_destroy(master->users);
    free(master->owner);
    map_clear(&master->nodes);
    map_clear(&master->audiences);
    map_clear(&master->turnstiles);
    free(master->fault);
}
