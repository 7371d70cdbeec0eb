#include "master/silence.h"

#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/log.h"
#include "master/endings.h"
#include "master/masters.h"
#include "master/parts.h"

enum {
    TICK_MS = 250,
    /* After a gap this long between ticks, it is the master that has been away. */
    STALL_MS = 5000,
    PULSES_PER_TIMEOUT = 4,
    /* After this, a host looks whether another master has taken over. */
    LEADER_PATIENCE_MS = 4000,
    /* A large farm is more patient than that, or its pulses would be most of the leader's work. */
    HOSTS_PER_SECOND_OF_INTERVAL = 2000,
    /* On top of a lease: time for the kill, and for clocks that run at different rates. */
    MARGIN_MS = 2000,
    LEASE_PER_MARGIN = 20,
};

/* A host that has runs and no link. Times are on the monotonic clock. */
struct absence {
    char *host;
    int64_t heard;
    int64_t due; /* for the next look at its runs */
};

static int64_t milliseconds(const char *duration)
{
    double seconds = 0;
    struct drover_error checked;
    parse_duration(duration, &seconds, &checked);
    return (int64_t)(seconds * MS_PER_SECOND);
}

int64_t silence_max_unheard(const struct master *master)
{
    return milliseconds(config_get(master->state->cluster->global, "max_unheard"));
}

int64_t silence_lease_on(const struct node *node)
{
    const struct host *host = cluster_find_host(node->session->master->state->cluster, node->name);
    return host ? milliseconds(host_setting(host, "reschedule_unknown")) : 0;
}

/* In whole seconds, so that the hosts do not change their pace with each one that comes. */
static int64_t patience_with_leader(const struct master *master)
{
    int64_t interval = (int64_t)master->nodes.count / HOSTS_PER_SECOND_OF_INTERVAL * MS_PER_SECOND;
    return MAX(interval * PULSES_PER_TIMEOUT, (int64_t)LEADER_PATIENCE_MS);
}

/* It does not wait for a commit, or a slow disk could cost the hosts their leases. */
void silence_answer(const struct node *node, const struct pulse *pulse)
{
    struct pulse answer = { .sent = pulse->sent,
                            .patience = silence_max_unheard(node->session->master) };
    const int64_t leases[] = { silence_lease_on(node), node->shortest_lease };
    int64_t shortest = answer.patience;
    for (size_t i = 0; i < LENGTH_OF(leases); i++)
        if (leases[i])
            shortest = MIN(shortest, leases[i]);
    if (masters_are_several(node->session->master->state) && !node->session->front) {
        answer.patience = MIN(answer.patience, patience_with_leader(node->session->master));
        shortest = MIN(shortest, answer.patience);
    }
    answer.interval = shortest / PULSES_PER_TIMEOUT;
    link_send(node->session->link, MESSAGE_PULSE, &answer);
}

static void note_absence(struct master *master, const char *host, int64_t heard)
{
    struct absence *absence = map_get_text(&master->absences, host);
    if (!absence) {
        absence = xalloc(sizeof *absence);
        absence->host = xstrdup(host);
        map_put_text(&master->absences, absence->host, absence);
    }
    absence->heard = heard;
    absence->due = heard;
}

void silence_note_leaving(const struct node *node)
{
    if (node->session->host)
        note_absence(node->session->master, node->name, node->heard);
}

static void end_absence(struct master *master, struct absence *absence)
{
    map_remove(&master->absences, absence->host, strlen(absence->host));
    free(absence->host);
    free(absence);
}

static void give_up(struct master *master, struct run *run, struct part *part)
{
    char *reason = xformat("its host was taken for dead, after %s of silence",
                           format_duration((double)run->record.lease / MS_PER_SECOND).text);
    run->may_live_on = run->may_live_on || !run->record.is_fenced;
    endings_fail(master, run, part, RUN_LOST, reason);
    free(reason);
}

/* Returns when its next run is due, or INT64_MAX. */
static int64_t review(struct master *master, const struct absence *absence, int64_t now)
{
    struct integers ids = parts_list_runs_on(master->state, absence->host);
    int64_t next = INT64_MAX;
    size_t lost = 0;
    ARRAY_EACH(id, &ids) {
        struct run *run = state_find_run(master->state, *id);
        struct part *part = parts_find(run, absence->host);
        int64_t lease = run->record.lease;
        int64_t end = absence->heard + lease + lease / LEASE_PER_MARGIN + MARGIN_MS;
        if (!lease || part->has_ended)
            continue;
        if (end > now) {
            next = MIN(next, end);
        } else {
            give_up(master, run, part);
            lost++;
        }
    }
    if (lost)
        log_host_warning(absence->host, "host %s is taken for dead, and %zu runs with it",
                         absence->host, lost);
    ARRAY_CLEAR(&ids);
    return next;
}

static void review_absences(struct master *master, int64_t now)
{
    ARRAY_OF(struct absence *) over = { 0 };
    size_t position = 0;
    for (struct absence *absence; (absence = map_next(&master->absences, &position));) {
        if (nodes_find(master, absence->host))
            absence->due = INT64_MAX;
        else if (absence->due <= now)
            absence->due = review(master, absence, now);
        if (absence->due == INT64_MAX)
            *ARRAY_PUSH(&over) = absence;
    }
    ARRAY_EACH(absence, &over)
        end_absence(master, *absence);
    ARRAY_CLEAR(&over);
}

static void drop_silent_links(struct master *master, int64_t now)
{
    int64_t patience = silence_max_unheard(master);
    if (now - master->all_heard <= patience)
        return;
    master->all_heard = now;
    ARRAY_OF(struct node *) silent = { 0 };
    size_t position = 0;
    for (struct node *node; (node = map_next(&master->nodes, &position));) {
        if (node->session->host && now - node->heard > patience)
            *ARRAY_PUSH(&silent) = node;
        else if (node->session->host)
            master->all_heard = MIN(master->all_heard, node->heard);
    }
    ARRAY_EACH(node, &silent) {
        log_host_warning((*node)->name, "host %s has been silent for longer than max_unheard",
                         (*node)->name);
        session_close((*node)->session);
    }
    ARRAY_CLEAR(&silent);
}

static void count_afresh(struct master *master, int64_t now)
{
    size_t position = 0;
    for (struct node *node; (node = map_next(&master->nodes, &position));)
        node->heard = now;
    position = 0;
    for (const struct run *run; (run = map_next(&master->state->runs, &position));)
        ARRAY_EACH(part, &run->parts)
            if (run->record.lease && (strcasecmp(part->host, master->daemon.host) != 0 ||
                                      masters_include(master->state, part->host)))
                note_absence(master, part->host, now);
}

static void tick(uv_timer_t *timer)
{
    struct master *master = CONTAINER_OF(timer, struct master, silence);
    int64_t now = clock_monotonic();
    if (master->fault)
        return;
    /* Until they hear of a shorter max_unheard, hosts keep the pace of the old one. */
    int64_t patience = silence_max_unheard(master);
    if (now - master->last_tick > STALL_MS || patience < master->last_patience)
        count_afresh(master, now);
    master->last_patience = patience;
    master->last_tick = now;
    drop_silent_links(master, now);
    review_absences(master, now);
}

void silence_begin(struct master *master)
{
    master->last_tick = clock_monotonic();
    count_afresh(master, master->last_tick);
    if (master->absences.count)
        uv_timer_start(&master->silence, tick, TICK_MS, TICK_MS);
}

void silence_watch(const struct node *node)
{
    struct master *master = node->session->master;
    if (!node->session->host || uv_is_active((uv_handle_t *)&master->silence))
        return;
    master->last_tick = clock_monotonic();
    uv_timer_start(&master->silence, tick, TICK_MS, TICK_MS);
}

void silence_stop(struct master *master)
{
    size_t position = 0;
    for (struct absence *absence; (absence = map_next(&master->absences, &position));) {
        free(absence->host);
        free(absence);
    }
    map_clear(&master->absences);
    uv_close((uv_handle_t *)&master->silence, NULL);
}

void silence_declare_dead(struct master *master, const char *host, const char *actor)
{
    char *reason = xformat("its host was declared dead by %s", actor);
    struct integers ids = parts_list_runs_on(master->state, host);
    ARRAY_EACH(id, &ids) {
        struct run *run = state_find_run(master->state, *id);
        endings_fail(master, run, parts_find(run, host), RUN_LOST, reason);
    }
    log_host_warning(host, "%s has declared host %s dead, and %zu runs with it", actor, host,
                     ids.count);
    ARRAY_CLEAR(&ids);
    free(reason);
}
