#include "master/reprioritize.h"

#include <sys/param.h>

#include "base/clock.h"
#include "master/orders.h"
#include "sched/ranking.h"

#define DEFAULT_SECONDS 10.0
#define SHORTEST_SECONDS 1.0
#define LONGEST_SECONDS 1e9

struct contender {
    int64_t host; /* its index; first, as the key for sorting */
    struct run *run;
    double tickets;
};

struct contenders {
    ARRAY_MEMBERS(struct contender);
};

static struct contenders contenders_by_host(struct state *state, int64_t now)
{
    struct contenders contenders = { 0 };
    struct outlook outlook = ranking_glance(state->backlog, now);
    size_t position = 0;
    for (struct run *run; (run = map_next(&state->runs, &position));) {
        const struct host *host =
            cluster_find_host(state->cluster, run->record.allocation.grants.items->host);
        if (!host)
            continue;
        struct drover_rating rating;
        ranking_report(state->backlog, &outlook, &run->job->sched, true, &rating);
        *ARRAY_PUSH(&contenders) =
            (struct contender){ host - state->cluster->hosts.items, run, ranking_tickets(&rating) };
    }
    ARRAY_SORT(&contenders, compare_integers);
    return contenders;
}

static void withdraw_nice(struct master *master, struct run *run)
{
    if (!run->has_nice)
        return;
    run->has_nice = false;
    orders_send(master, run, false);
}

/* Even a value that has not changed is sent, for a process that was being forked the last time. */
static void give_nice(struct master *master, const struct contender *contender, double most)
{
    struct run *run = contender->run;
    run->has_nice = true;
    run->nice = nice_for_tickets(master->state->reprioritizing.range, contender->tickets, most);
    orders_send(master, run, false);
}

/* Deals with the host of the contender at `first`, and returns where the next host's begin. */
static size_t renice_host(struct master *master, const struct contenders *contenders, size_t first)
{
    const struct contender *items = contenders->items;
    size_t end = first;
    double most = 0;
    for (; end < contenders->count && items[end].host == items[first].host; end++)
        most = MAX(most, items[end].tickets);
    for (size_t i = first; i < end; i++) {
        if (most > 0)
            give_nice(master, &items[i], most);
        else
            withdraw_nice(master, items[i].run);
    }
    return end;
}

static int64_t interval_of(const struct cluster *cluster)
{
    if (config_get_number(cluster->global, "reprioritize") == 0)
        return 0;
    double seconds = config_get_number(cluster->scheduler, "reprioritize_interval");
    seconds = seconds > 0 ? MAX(seconds, SHORTEST_SECONDS) : DEFAULT_SECONDS;
    return (int64_t)(MIN(seconds, LONGEST_SECONDS) * MS_PER_SECOND);
}

static void read_settings(struct master *master)
{
    struct state *state = master->state;
    const struct cluster *cluster = state->cluster;
    state->reprioritizing = (struct reprioritizing){
        .is_read = true,
        .revision = cluster->config.revision,
        .interval = interval_of(cluster),
        .range = nice_range_of(config_get(cluster->scheduler, "reprioritize_range")),
    };
    if (state->reprioritizing.interval)
        return;
    size_t position = 0;
    for (struct run *run; (run = map_next(&state->runs, &position));)
        withdraw_nice(master, run);
}

int64_t reprioritize_work(struct master *master, int64_t now)
{
    struct state *state = master->state;
    struct reprioritizing *settings = &state->reprioritizing;
    if (!settings->is_read || settings->revision != state->cluster->config.revision)
        read_settings(master);
    if (!settings->interval || state->runs.count == 0)
        return INT64_MAX;
    int64_t left = settings->due - clock_monotonic();
    if (left > 0)
        return left;
    struct contenders contenders = contenders_by_host(state, now);
    for (size_t next = 0; next < contenders.count;)
        next = renice_host(master, &contenders, next);
    ARRAY_CLEAR(&contenders);
    settings->due = clock_monotonic() + settings->interval;
    return settings->interval;
}
