#include "master/suspects.h"

#include "base/clock.h"
#include "master/drains.h"
#include "master/endings.h"
#include "master/observers.h"
#include "master/parts.h"

enum {
    INSPECTION_MS = 100,
    /* A run elsewhere that starts a little later must have time to be seen to last. */
    WAIT_IN_BAD_HOST_TIMES = 2,
    FURTHER_WAIT_MS = 2000
};

static double quick_seconds(const struct state *state)
{
    return config_get_number(state->cluster->global, "bad_host_time");
}

static int64_t failures_needed(const struct state *state)
{
    return (int64_t)config_get_number(state->cluster->global, "bad_host_failures");
}

static const struct drover_observer_ops *find_inspector(const struct master *master)
{
    return observers_find(master->observers, master->state->cluster,
                          offsetof(struct drover_observer_ops, inspect));
}

static struct host *host_of(const struct state *state, const struct run *run)
{
    return cluster_find_host(state->cluster, run->parts.items->host);
}

static void send_back(struct master *master, struct run *run)
{
    char *reason =
        xformat("it failed at once on %s, which is drained as a bad host", run->parts.items->host);
    endings_send_back(master, run, reason);
    free(reason);
}

/* Returns whether it is to go on waiting. */
static bool settle(struct master *master, const struct held_run *held)
{
    struct run *run = map_get_id(&master->state->runs, held->id);
    if (!run)
        return false;
    bool is_deleted = run->record.flags & TASK_DELETING;
    if (!is_deleted && (run->record.flags & TASK_REQUEUING))
        endings_send_back(master, run, run->record.kill_reason);
    else if (!is_deleted && host_of(master->state, run)->is_condemned)
        send_back(master, run);
    else if (is_deleted || clock_monotonic() >= held->until)
        endings_conclude(master, run);
    else
        return true;
    return false;
}

static void settle_all(struct master *master)
{
    struct held_runs *runs = &master->state->held_runs;
    size_t kept = 0;
    ARRAY_EACH(held, runs)
        if (settle(master, held))
            runs->items[kept++] = *held;
    runs->count = kept;
}

static void drain(void *master, const char *name, const char *evidence)
{
    struct state *state = ((struct master *)master)->state;
    const struct host *host = cluster_find_host(state->cluster, name);
    if (host && !host->drain_reason)
        drains_change(state, host, EVENT_HOST_DRAINED, NULL, evidence);
}

static void resume(void *master, const char *name, const char *reason)
{
    struct state *state = ((struct master *)master)->state;
    const struct host *host = cluster_find_host(state->cluster, name);
    if (host && host->is_condemned)
        drains_change(state, host, EVENT_HOST_RESUMED, NULL, reason);
}

static void acquit(void *master, const char *name)
{
    const struct state *state = ((struct master *)master)->state;
    ARRAY_EACH(held, &state->held_runs) {
        const struct run *run = map_get_id(&state->runs, held->id);
        if (run && text_equal(run->parts.items->host, name))
            held->until = 0;
    }
}

/* Returns whether the observer wants another. */
static bool hold_inspection(struct master *master, const struct drover_observer_ops *inspector)
{
    const struct cluster *cluster = master->state->cluster;
    struct drover_inspection inspection = { .size = sizeof inspection,
                                            .quick_seconds = quick_seconds(master->state),
                                            .failures = failures_needed(master->state),
                                            .context = master,
                                            .drain = drain,
                                            .resume = resume,
                                            .acquit = acquit };
    ARRAY_EACH(host, &cluster->hosts) {
        inspection.hosts_in_service += host->up && !host->drain_reason;
        inspection.bad_hosts += host->is_condemned;
    }
    return inspection.failures &&
           inspector->inspect(observers_services(master->observers, cluster), &inspection);
}

static void inspect(uv_timer_t *timer)
{
    struct master *master = CONTAINER_OF(timer, struct master, inspecting);
    if (master->fault)
        return;
    const struct drover_observer_ops *inspector = find_inspector(master);
    bool wants_more = inspector && hold_inspection(master, inspector);
    settle_all(master);
    if (wants_more || master->state->held_runs.count)
        uv_timer_start(timer, inspect, INSPECTION_MS, 0);
}

/* Returns whether the observer suspects the host. */
static bool report(struct master *master, const struct run *run, const struct step_result *main)
{
    const struct drover_observer_ops *inspector = find_inspector(master);
    if (!inspector || !inspector->suspect)
        return false;
    if (!uv_is_active((uv_handle_t *)&master->inspecting))
        uv_timer_start(&master->inspecting, inspect, INSPECTION_MS, 0);
    struct drover_failed_run failed = { .size = sizeof failed,
                                        .job = run->record.job,
                                        .task = run->record.task,
                                        .is_array = run->job->array,
                                        .name = run->job->dossier->name,
                                        .owner = job_owner(run->job),
                                        .host = run->parts.items->host,
                                        .exit_status = main->exit_status,
                                        .reason = main->reason };
    return inspector->suspect(observers_services(master->observers, master->state->cluster),
                              &failed);
}

bool suspects_take(struct master *master, struct run *run, const struct run_result *result)
{
    struct state *state = master->state;
    const struct step_result *main = &result->main;
    int64_t quick_ms = (int64_t)(quick_seconds(state) * MS_PER_SECOND);
    bool is_quick = !main->start_time || main->end_time - main->start_time < quick_ms;
    if (!is_quick || state->cluster->hosts.count < 2 || !failures_needed(state) || master->stopping)
        return false;
    bool may_run_again = result->outcome == RUN_CANNOT_START || run_is_rerunnable(state, run);
    const struct host *host = host_of(state, run);
    if (host->is_condemned && may_run_again) {
        send_back(master, run);
        return true;
    }
    if (host->drain_reason || !report(master, run, main) || !may_run_again)
        return false;
    int64_t until = clock_monotonic() + WAIT_IN_BAD_HOST_TIMES * quick_ms + FURTHER_WAIT_MS;
    *ARRAY_PUSH(&state->held_runs) = (struct held_run){ run->record.id, until };
    return true;
}
