/* The matcher: where a request fits, or why it fits nowhere. */
#ifndef DROVER_SCHED_MATCH_H
#define DROVER_SCHED_MATCH_H

#include <drover/policy.h>

#include "model/cluster.h"

/* What would have to happen before a request that does not fit could. */
enum wait_reason {
    WAIT_FOR_SLOTS = 1 << 0, /* a job ends */
    WAIT_FOR_LOAD = 1 << 1,  /* a load value changes */
    WAIT_FOR_SETUP = 1 << 2, /* the configuration, or a host's or queue's state, changes */
};

enum {
    WAIT_FOR_ANYTHING = WAIT_FOR_SLOTS | WAIT_FOR_LOAD | WAIT_FOR_SETUP
};

struct demand {
    size_t resource; /* its index */
    char *text;      /* as the user wrote it */
    struct value value;
};

struct demands {
    ARRAY_MEMBERS(struct demand);
};

/* A request, parsed once for one cluster. */
struct need {
    struct request request;
    struct demands hard;
    struct demands soft;
};

/* One attempt to match. Everything after `need` is optional. */
struct match {
    const struct cluster *cluster;
    const struct need *need;
    bool when_idle;    /* ask whether it could ever fit: ignore use, load and states */
    bool keeps_states; /* with when_idle: queues that take no jobs now still take none */
    double (*rank)(void *context, const struct drover_host *host); /* highest first */
    void *rank_context;
    struct allocation *allocation; /* receives the place, if there is one */
    struct texts *reasons;         /* receives the reasons, if there is none */
};

/* Parses a normalised request. */
void need_init(struct need *need, const struct cluster *cluster, const struct request *request);
void need_clear(struct need *need);

/* Returns 0 if the request fits, and otherwise the enum wait_reason that stand in its way. */
int match_run(const struct match *match);
/* Whether an instance has what a request names, whatever its state and however full it is. */
bool match_selects(const struct cluster *cluster, const struct need *need,
                   const struct instance *instance);

#endif
