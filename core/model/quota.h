/*
 * Resource quotas, compiled for one cluster. Each limit on a consumable has counters: one, or one
 * for each user, host and so on that its rule has in braces. A counter is a supply like any other.
 * The scheduler's maxujobs is a set of one rule, too.
 */
#ifndef DROVER_MODEL_QUOTA_H
#define DROVER_MODEL_QUOTA_H

#include "base/map.h"
#include "model/config.h"
#include "model/quota_limit.h"
#include "model/supply.h"

struct cluster;
struct instance;

struct quota_counter {
    struct supply supply;
    const struct quota_meter *meter;
    char *key;
    char *names[SCOPE_COUNT]; /* what it is for, in the scopes in braces; otherwise NULL */
    const struct host *host;  /* one of those that it counts on */
};

/* One limit of a rule. */
struct quota_meter {
    const struct quota *quota;
    const struct setting *text;
    struct quota_limit limit;
    bool counts;                /* otherwise it bounds what each job may ask for */
    struct map counters;        /* those that have ever been drawn from, by key */
    struct quota_counter blank; /* stands for any of the others */
};

/* A rule in force. */
struct quota {
    const char *set; /* NULL for maxujobs; the rules of one set share the pointer */
    char *label;     /* the rule's name, or its number */
    struct quota_rule rule;
    bool *on_queue; /* whether its filters admit each of the cluster's queues, and hosts */
    bool *on_host;
    bool is_uniform; /* it applies in every instance, and keeps no count by queue or by host */
    ARRAY_OF(struct quota_meter) meters;
};

/* In order, set by set. */
struct quotas {
    ARRAY_MEMBERS(struct quota *);
};

/* Whose job it is, and of what kind. The project and the environment may be NULL. */
struct quota_holder {
    const char *user;
    const struct texts *user_sets;
    const char *project;
    const char *pe;
};

struct quota_meters {
    ARRAY_MEMBERS(struct quota_meter *);
};

/* The rules that admit one holder, anywhere. A zeroed one has none. */
struct quota_reach {
    struct quota_holder holder;
    struct quotas quotas;
    struct quota_meters found;
    struct buffer key;
};

/* For a cluster that has its hosts and queues. */
struct quotas quotas_create(const struct cluster *cluster);
void quotas_clear(struct quotas *quotas);

/* Whether a filter admits a name, which may be NULL, that is in these user sets, which may too. */
bool quota_filter_admits(const struct quota_filter *filter, const char *name,
                         const struct texts *sets);
/* For each of the cluster's hosts, whether a filter admits it. The caller frees the result. */
bool *quota_filter_hosts(const struct quota_filter *filter, const struct cluster *cluster);

/* It borrows what the holder points to. */
struct quota_reach quota_reach_create(const struct cluster *cluster, struct quota_holder holder);
void quota_reach_clear(struct quota_reach *reach);

/* The limits of the first rule of each set that applies in an instance, until the next call. */
const struct quota_meters *quota_reach_meters(struct quota_reach *reach,
                                              const struct instance *instance) NEVER_NULL;

/* The holder's supply of a meter that counts. Only with `to_draw` may it be changed or kept. */
struct supply *quota_reach_supply(struct quota_reach *reach, struct quota_meter *meter,
                                  const struct instance *instance, bool to_draw) NEVER_NULL;

#endif
