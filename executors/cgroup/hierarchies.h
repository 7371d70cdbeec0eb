/* Finds the mounted hierarchies, and in each the group beneath which this host's jobs go. */
#ifndef DROVER_CGROUP_HIERARCHIES_H
#define DROVER_CGROUP_HIERARCHIES_H

#include <limits.h>

#include <drover/executor.h>

/* What a hierarchy can be used for. Version 2 does the first two with no controller. */
enum controller {
    FREEZER, /* its hierarchy also says which processes are a run's */
    CPUACCT,
    MEMORY,
    PIDS,
    CPU,
    CPUSET,
    DEVICES,
    IO, /* version 2 only: version 1 misses buffered writes */
    CONTROLLER_COUNT
};

enum {
    MAX_HIERARCHIES = CONTROLLER_COUNT + 1
};

struct hierarchy {
    bool is_v2;
    unsigned mounted; /* in version 1, a bit for each enum controller */
    char mount[PATH_MAX];
    char base[PATH_MAX]; /* the directory of the daemon's own, delegated or configured group */
    int home;            /* the cluster's group beneath that; -1 until it is open */
};

struct layout {
    struct hierarchy hierarchies[MAX_HIERARCHIES]; /* that of version 2 first */
    size_t count;
    bool is_delegated; /* the bases were handed over, and are not simply where the daemon is */
    char service_group[PATH_MAX]; /* if so, the base in systemd's own version 1 hierarchy, if any */
};

extern const char *const controller_names[CONTROLLER_COUNT];

/* Fills in `layout`, which arrives zeroed. It does not check that the bases exist. */
int hierarchies_find(const struct drover_services *core, const struct drover_host_info *info,
                     struct layout *layout, struct drover_error *err);

#endif
