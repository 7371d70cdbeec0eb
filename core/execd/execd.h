/*
 * drover-execd. It starts a shepherd for each run that the master sends, passes orders down and
 * results up, and reports the load. All that must outlive it is in the spool (wire/spool.h).
 */
#ifndef DROVER_EXECD_EXECD_H
#define DROVER_EXECD_EXECD_H

#include <sys/queue.h>

#include "base/map.h"
#include "execd/backoff.h"
#include "net/site_file.h"
#include "net/splice.h"
#include "wire/daemon.h"
#include "wire/link.h"
#include "wire/users.h"

struct execd {
    struct daemon daemon;
    char *boot_id;
    struct users *users;
    bool stopping;
    struct site_file site;
    bool is_remote;             /* the master is on another host */
    struct link *front;         /* on a node that runs no daemon, to its ferry; else NULL */
    struct bytes key;           /* of a remote host that is no such node */
    LIST_HEAD(, ferry) ferries; /* to the nodes that it fronts */

    struct texts masters; /* their addresses */
    struct race *call;    /* to the master, while one is being placed */
    struct link *master;  /* NULL while there is no connection */
    bool joined;          /* the master has welcomed this connection */
    bool reported;        /* and has had a load report on it, so it sends jobs */
    struct welcome settings;
    uv_timer_t reconnect;
    struct backoff backoff;
    struct drover_error refusal; /* why it has not joined; the code is 0 if that is not known */
    struct buffer gathered;      /* frames that are to go together */
    uv_timer_t gathering;
    uv_timer_t pulse;
    int64_t unanswered_since; /* on clock_since_boot; 0 if the master has answered everything */
    int64_t patience;         /* with that, in milliseconds */

    struct listener *listener;
    LIST_HEAD(, visitor) visitors;
    struct listener *proxy;
    LIST_HEAD(, petitioner) petitioners;
    struct splices conversations;

    struct helper *bridge; /* or NULL */
    struct door door;      /* empty while it is shut */
    struct address door_place;
    char *door_fault;
    uv_timer_t reopening;

    struct map runs;
    uv_timer_t inspection;
    ARRAY_OF(struct leftover) leftovers;
    uv_timer_t tidying;
    struct pool *pool;
    struct helper *spawner;            /* or NULL */
    struct plugin_row executor_plugin; /* as the spawner has loaded it; or zeroed */
    char *spawner_fault;
    char *executor; /* as the spawner has reported it; NULL until then */
    char *unenforced;

    struct sensors *sensors; /* NULL until the first welcome */
};

#endif
