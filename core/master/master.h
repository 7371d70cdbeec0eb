/*
 * droverd. One loop owns everything. Each turn of it serves a slice of every waiting request, runs
 * a slice of the scheduler, and commits what those changed; see take_turn in master.c.
 */
#ifndef DROVER_MASTER_MASTER_H
#define DROVER_MASTER_MASTER_H

#include "master/state.h"
#include "net/site_file.h"
#include "wire/daemon.h"
#include "wire/link.h"
#include "wire/users.h"

struct master {
    struct daemon daemon;
    struct users *users;
    char *owner; /* the name of its own user; NULL until that has been looked up */
    struct site_file site;
    struct listener *listener;
    struct porter *porter; /* NULL unless other hosts can connect */
    struct store store;
    struct journal *journal;
    struct state *state; /* NULL while the store cannot be read */
    char *fault;         /* why no changes are taken; NULL in good health */
    bool stopping;
    struct election *election; /* these seven only with a store that masters share */
    uv_async_t news;
    bool is_store_away;    /* that is why it does not lead, or it has not committed since */
    bool has_news;         /* the election has had its first round */
    int64_t epoch;         /* of the lease under which it leads; 0 while it does not */
    int64_t resigned;      /* the last such epoch that it has given up */
    int64_t next_office;   /* it does not take office before then, on the monotonic clock */
    int64_t serving_since; /* on the monotonic clock */

    LIST_HEAD(, session) sessions;
    TAILQ_HEAD(, session) busy_sessions; /* with a request to work on, or output to post */
    int64_t round;                       /* counts the times that all of those have had a turn */
    struct map turnstiles;               /* see turnstile.c */
    struct map audiences;                /* followers of events, by what they follow; see logs.c */
    struct map nodes;                    /* by host name */
    struct map absences;                 /* likewise; see silence.c */
    int64_t last_tick;
    int64_t last_patience; /* max_unheard, at that tick */
    int64_t all_heard;     /* every connected host has been heard since this */
    struct observers *observers;
    struct feeds *feeds;
    struct alerting *alerting; /* NULL while there are no alerts */
    struct history_views *views;
    struct queries *queries;
    struct retention *retention;
    struct hooks *hooks;       /* NULL until one is called */
    struct verifier *verifier; /* NULL until a submission meets a JSV */

    uv_prepare_t turn;
    uv_idle_t hurry;  /* active while there is more to do, which keeps the loop from sleeping */
    uv_timer_t alarm; /* wakes the loop for the scheduler */
    int64_t sweep_rests_until; /* by clock_microseconds */
    uv_timer_t retry;          /* tries a failing store again */
    uv_timer_t reviewing;      /* of host templates */
    uv_timer_t alert_review;
    uv_timer_t inspecting; /* of suspect hosts */
    uv_timer_t silence;    /* looks for hosts that have fallen silent */
};

/* Reads the store, and gets ready to serve. The daemon is open. */
int master_open(struct master *master, struct drover_error *err);
/* The `stop` of its daemon. */
void master_stop(struct daemon *daemon);
/* Frees what master_open made but the observers, once the loop has run out. */
void master_close(struct master *master);

/* Leaves the master with no state. No commit may be under way. */
void master_drop_state(struct master *master);
/* Drops any state, and reads it from the store afresh. */
int master_load_state(struct master *master, struct drover_error *err);
/* Begins to serve from a state that has just been read. */
void master_begin_epoch(struct master *master);

#endif
