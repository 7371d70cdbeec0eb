/* Hosts that speak an execd's protocol to a real master, and run nothing. See main.c. */
#ifndef DROVER_BENCH_STAND_IN_H
#define DROVER_BENCH_STAND_IN_H

#include "base/map.h"
#include "execd/backoff.h"
#include "net/race.h"
#include "wire/link.h"

/* What all the hosts have done so far. */
struct tally {
    int64_t enrolled;  /* hosts that have a key */
    int64_t connected; /* hosts that are welcome at this moment */
    int64_t calls;     /* attempts to connect with such a key */
    int64_t welcomes;
    int64_t reports;
    int64_t pulses;
    int64_t started;   /* runs */
    int64_t repeated;  /* those whose task had been started before, on any host */
    int64_t forgotten; /* those whose end the master has committed */
};

struct farm {
    uv_loop_t *loop;
    struct texts masters; /* their addresses */
    int64_t slots;        /* of each host */
    ARRAY_OF(struct stand_in *) hosts;
    size_t invited;      /* how many of those have been given a token */
    char *master_socket; /* on which it has them invited */
    struct map jobs;     /* which of each job's tasks have been started */
    struct tally tally;
};

struct stand_in {
    struct farm *farm;
    char *name;
    struct bytes key;
    struct link *master; /* NULL while there is no connection */
    bool is_welcome;
    bool has_reported; /* since the last WELCOME */
    bool may_send_updates;
    int64_t epoch;
    struct backoff backoff;
    uv_timer_t reconnect;
    uv_timer_t pulse;
    uv_timer_t sampling;
    int64_t unanswered_since; /* 0 if the master has answered every pulse */
    int64_t patience;
    struct map runs;
};

/* enrol.c: has each host that lacks a key invited, joined and then connected. A refusal is fatal.
 */
void enrol_hosts(struct farm *farm);

/* host.c */

/* Adds a host that has no key yet. */
void stand_in_add(struct farm *farm, const char *name);
/* Calls the master, and again whenever the link is lost. */
void stand_in_connect(struct stand_in *host);
/* Drops the message unless the host is welcome. */
void stand_in_send(struct stand_in *host, enum message_type type, const void *body);

/* load.c: sends the values that the bundled sensors give, with some noise. */
void load_send(struct stand_in *host);

/* tasks.c: these do as their namesakes in execd/runs.h. */
void tasks_start(struct stand_in *host, const struct start *start);
void tasks_order(struct stand_in *host, const struct order *order);
void tasks_forget(struct stand_in *host, int64_t id);
void tasks_list(const struct stand_in *host, struct integers *ids);
void tasks_resend_results(struct stand_in *host);

#endif
