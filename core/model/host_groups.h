/* Which hosts a list of hosts and @groups stands for, and which of a queue's overrides each gets.
 */
#ifndef DROVER_MODEL_HOST_GROUPS_H
#define DROVER_MODEL_HOST_GROUPS_H

#include "base/map.h"
#include "model/config.h"

enum {
    HOST_GROUP_MAX_DEPTH = 32
};

/* Hosts' objects, each once, in the order that they were first named. It starts zeroed. */
struct host_set {
    ARRAY_OF(const struct config_object *) hosts;
    struct map seen; /* hosts and groups, by name */
};

/* Adds the hosts of a list. It fails on an unknown name, and on a group that contains itself. */
int host_set_add(struct host_set *set, const struct config *config, const char *list,
                 struct drover_error *err);
void host_set_clear(struct host_set *set);
/* Checks that each name in a list exists, and does not look into groups. */
int host_list_check_names(const struct config *config, const char *list, struct drover_error *err);

/* The overrides of a queue that apply on one host. They point into the queue's object. */
struct host_overrides {
    ARRAY_MEMBERS(const struct setting *);
};

/*
 * Fills a zeroed map from host names to struct host_overrides. A host's own override beats a
 * group's, and that of a group beats that of one that contains it. Other groups must not disagree
 * about a host; if they do, `*key` is one of the two.
 */
int overrides_resolve(struct map *by_host, const struct config *config,
                      const struct config_object *queue, const char **key,
                      struct drover_error *err);
void overrides_clear(struct map *by_host);

#endif
