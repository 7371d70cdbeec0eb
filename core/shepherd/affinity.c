#include "shepherd/affinity.h"

#include <errno.h>
#include <limits.h>
#include <linux/mempolicy.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/text.h"
#include "base/units.h"

/* The most that Linux can be built for. */
enum {
    MAX_CPUS = 8192,
    MAX_NODES = 1024
};

struct mask {
    unsigned long words[MAX_CPUS / LONG_BIT];
};

static int add_range(struct mask *mask, char *range, int64_t size, struct drover_error *err)
{
    char *dash = strchr(range, '-');
    if (dash)
        *dash = '\0';
    int64_t first;
    int64_t last;
    if (parse_integer(range, 0, size - 1, &first, err) < 0 ||
        parse_integer(dash ? dash + 1 : range, first, size - 1, &last, err) < 0)
        return -1;
    for (int64_t bit = first; bit <= last; bit++)
        mask->words[bit / LONG_BIT] |= 1UL << bit % LONG_BIT;
    return 0;
}

static int parse_list(const char *list, int64_t size, struct mask *mask, struct drover_error *err)
{
    struct texts ranges = { 0 };
    texts_split(&ranges, list, ",");
    int status = 0;
    for (size_t i = 0; status == 0 && i < ranges.count; i++)
        status = add_range(mask, ranges.items[i], size, err);
    texts_clear(&ranges);
    if (status < 0)
        error_add_context(err, "cannot bind to \"%s\"", list);
    return status;
}

int affinity_set_cpus(const char *cpus, struct drover_error *err)
{
    struct mask mask = { 0 };
    if (!cpus || !*cpus)
        return 0;
    if (parse_list(cpus, MAX_CPUS, &mask, err) < 0)
        return -1;
    if (syscall(SYS_sched_setaffinity, 0, sizeof mask, &mask) < 0)
        return FAIL(err, "cannot bind to processors %s: %m", cpus);
    return 0;
}

static long set_policy(int mode, const struct mask *nodes)
{
    return syscall(SYS_set_mempolicy, mode, nodes, nodes ? MAX_NODES + 1 : 0);
}

static long apply_policy(enum drover_memory_policy policy, const struct mask *nodes)
{
    switch (policy) {
    case DROVER_MEMORY_PREFERRED:
        /* Before Linux 5.15, only the first node can be preferred. */
        return set_policy(MPOL_PREFERRED_MANY, nodes) == 0 ? 0 : set_policy(MPOL_PREFERRED, nodes);
    case DROVER_MEMORY_STRICT:
        return set_policy(MPOL_BIND, nodes);
    case DROVER_MEMORY_INTERLEAVE:
        return set_policy(MPOL_INTERLEAVE, nodes);
    default:
        return set_policy(MPOL_LOCAL, NULL);
    }
}

int affinity_set_memory(const char *nodes, enum drover_memory_policy policy,
                        struct drover_error *err)
{
    struct mask mask = { 0 };
    if (policy == DROVER_MEMORY_NONE)
        return 0;
    if (!nodes || !*nodes)
        memset(&mask, UCHAR_MAX, sizeof mask); /* the kernel keeps those that exist */
    else if (parse_list(nodes, MAX_NODES, &mask, err) < 0)
        return -1;
    if (apply_policy(policy, &mask) < 0 && errno != ENOSYS)
        return FAIL(err, "cannot bind to memory nodes \"%s\": %m", text_or(nodes, ""));
    return 0;
}
