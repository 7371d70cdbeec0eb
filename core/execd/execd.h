/*
 * drover-execd. It starts a shepherd for each run that the master sends, passes orders down and
 * results up, and reports the load. All that must outlive it is in the spool (wire/spool.h).
 */
#ifndef DROVER_EXECD_EXECD_H
#define DROVER_EXECD_EXECD_H

#include <sys/queue.h>

#include "base/map.h"
#include "wire/daemon.h"
#include "wire/link.h"
#include "wire/users.h"

struct execd {
    struct daemon daemon;
    char *boot_id;
    struct users *users;
    bool stopping;

    struct link *master; /* NULL while there is no connection */
    bool joined;         /* the master has welcomed this connection */
    bool reported;       /* and has had a load report on it, so it sends jobs */
    struct welcome settings;
    uv_timer_t reconnect;
    uint64_t reconnect_delay;
    char *last_refusal;
    struct buffer gathered; /* frames that are to go together */
    uv_timer_t gathering;

    struct listener *listener;
    LIST_HEAD(, visitor) visitors;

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
