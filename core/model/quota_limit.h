/* What follows "to" in a quota rule: a resource, and a value or a sum such as $num_proc*2+1. */
#ifndef DROVER_MODEL_QUOTA_LIMIT_H
#define DROVER_MODEL_QUOTA_LIMIT_H

#include "model/quota_rule.h"
#include "model/resource.h"

struct host;

/* A host's value of a resource, times a weight. */
struct limit_term {
    size_t resource;
    double weight;
};

struct quota_limit {
    size_t resource;
    struct value value; /* to which the terms add */
    ARRAY_OF(struct limit_term) terms;
};

/* Reads one of a rule's limits into a zeroed one, which the caller clears even after a failure. */
int quota_limit_parse(struct quota_limit *limit, const struct resources *resources,
                      const struct quota_rule *rule, const struct setting *text,
                      struct drover_error *err);
void quota_limit_clear(struct quota_limit *limit);

/*
 * Its value on a host, with borrowed text. If a term has no value, it is 0; or INFINITY while the
 * host is down, and may yet report one.
 */
struct value quota_limit_on(const struct quota_limit *limit, const struct host *host);

/* Whether a report of the host's load may change it, though the host stays the same. */
bool quota_limit_varies(const struct quota_limit *limit, const struct host *host);

/* Checks all the limits in a set's rules, whose syntax is right. */
int quota_limits_check(const struct resources *resources, const char *rules,
                       struct drover_error *err);

#endif
