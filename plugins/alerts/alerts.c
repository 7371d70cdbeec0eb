/* Raises an alert once its measure has been too high for long enough, repeats it, and clears it. */
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <time.h>

#include "notice.h"

#define NANOSECONDS_PER_SECOND 1e9

enum {
    /* A rule that has not been shown for this long has left the configuration. */
    UNSEEN_SECONDS = 60
};

/* It lasts while a rule's measure is too high. */
struct episode {
    char *name;
    double since;
    double last_seen;
    double last_notice; /* 0 until it is raised */
    LIST_ENTRY(episode) in_all;
};

static LIST_HEAD(, episode) episodes;

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / NANOSECONDS_PER_SECOND;
}

static void end_episode(struct episode *episode)
{
    LIST_REMOVE(episode, in_all);
    free(episode);
}

__attribute__((destructor)) static void forget_episodes(void)
{
    for (struct episode *episode = LIST_FIRST(&episodes), *next; episode; episode = next) {
        next = LIST_NEXT(episode, in_all);
        free(episode);
    }
}

/* NULL if there is none. Those of former rules go on the way. */
static struct episode *find_episode(const char *name, double now)
{
    for (struct episode *episode = LIST_FIRST(&episodes), *next; episode; episode = next) {
        next = LIST_NEXT(episode, in_all);
        if (now - episode->last_seen > UNSEEN_SECONDS)
            end_episode(episode);
        else if (strcmp(episode->name, name) == 0)
            return episode;
    }
    return NULL;
}

/* NULL if there is no memory. */
static struct episode *begin_episode(const char *name, double now)
{
    struct episode *episode = calloc(1, sizeof *episode + strlen(name) + 1);
    if (!episode)
        return NULL;
    episode->name = memcpy(episode + 1, name, strlen(name) + 1);
    episode->since = now;
    LIST_INSERT_HEAD(&episodes, episode, in_all);
    return episode;
}

static bool is_due(const struct episode *episode, const struct drover_alert *rule, double now)
{
    if (!episode->last_notice)
        return now - episode->since >= rule->delay_seconds;
    return rule->repeat_seconds > 0 && now - episode->last_notice >= rule->repeat_seconds;
}

static void alert(const struct drover_observer_services *services, const struct drover_alert *rule)
{
    double now = seconds_now();
    bool is_too_high = rule->value > rule->above;
    struct episode *episode = find_episode(rule->name, now);
    if (!episode && is_too_high)
        episode = begin_episode(rule->name, now);
    if (!episode)
        return;
    episode->last_seen = now;
    if (!rule->is_known)
        return;
    if (!is_too_high) {
        if (episode->last_notice)
            notice_give(services, rule, "cleared");
        end_episode(episode);
    } else if (is_due(episode, rule, now)) {
        notice_give(services, rule, episode->last_notice ? "repeated" : "raised");
        episode->last_notice = now;
    }
}

static void observe(const struct drover_observer_services *services,
                    const struct drover_record *event)
{
    (void)services;
    (void)event;
}

DROVER_EXPORT const struct drover_observer_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_observer_ops, DROVER_KIND_OBSERVER, "alerts"),
    .observe = observe,
    .alert = alert,
};
