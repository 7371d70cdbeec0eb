#include "rules.h"

#include <inttypes.h>
#include <libcgroup.h>
#include <string.h>
#include <sys/param.h>

#include "controls.h"
#include "devices.h"

/* The kernel's own default, least and most. */
struct weights {
    const char *control;
    double usual;
    double least;
    double most;
};

static const struct weights v1_weights = { "cpu.shares", 1024, 2, 262144 };
static const struct weights v2_weights = { "cpu.weight", 100, 1, 10000 };

enum {
    MOST_PROCESSES = 4 * 1024 * 1024
};

static bool confines_cpus(const struct drover_run_info *run)
{
    return run->confines_cpus && *run->cpus;
}

static bool confines_memory(const struct drover_run_info *run)
{
    return run->confines_memory && *run->memory_nodes;
}

bool rules_need(const struct drover_run_info *run, enum controller controller)
{
    switch (controller) {
    case MEMORY:
        return run->memory_bytes || run->soft_memory_bytes || run->memory_and_swap_bytes;
    case PIDS:
        return run->max_processes;
    case CPUSET:
        return confines_cpus(run) || confines_memory(run);
    case DEVICES:
        return *run->denied_devices;
    default:
        return true;
    }
}

static int fail_to_set(const struct container *container, const char *control,
                       struct drover_error *err)
{
    return container->home->core->fail(err, "cannot set %s in the cgroup %s/%s: %m", control,
                                       container->home->name, container->name);
}

/* Only a shepherd that has a memory limit to set pays for libcgroup's tables. */
static int start_libcgroup(void)
{
    static int code = ECGROUPNOTINITIALIZED;
    if (code != 0)
        code = cgroup_init();
    return code;
}

/* libcgroup reads the mount table for each value, so what every run gets is written directly. */
static int set_memory(const struct container *container, const char *control, int64_t bytes,
                      struct drover_error *err)
{
    const struct home *home = container->home;
    const struct hierarchy *hierarchy = home->of[MEMORY];
    char path[PATH_MAX + NAME_MAX + GROUP_NAME_SIZE + 2];
    snprintf(path, sizeof path, "%s/%s/%s", hierarchy->base + strlen(hierarchy->mount), home->name,
             container->name);
    int code = start_libcgroup();
    struct cgroup *group = code == 0 ? cgroup_new_cgroup(path) : NULL;
    struct cgroup_controller *memory =
        group ? cgroup_add_controller(group, controller_names[MEMORY]) : NULL;
    if (code == 0)
        code = memory ? cgroup_add_value_int64(memory, control, bytes) : ECGFAIL;
    if (code == 0)
        code = cgroup_modify_cgroup(group);
    if (group)
        cgroup_free(&group);
    return code == 0 ? 0
                     : home->core->fail(err, "cannot set %s in the cgroup %s: %s", control, path,
                                        cgroup_strerror(code));
}

static int limit_memory(struct container *container, const struct drover_run_info *run,
                        struct drover_error *err)
{
    int group = container->of[MEMORY];
    bool is_v2 = container_is_v2(container, MEMORY);
    int64_t total = run->memory_and_swap_bytes;
    int64_t resident = run->memory_bytes;
    if (total && (!resident || total < resident))
        resident = total;
    container->has_memory_limit = resident;

    if (is_v2 && control_write(group, "memory.oom.group", "1") < 0)
        return fail_to_set(container, "memory.oom.group", err);
    if (resident &&
        set_memory(container, is_v2 ? "memory.max" : "memory.limit_in_bytes", resident, err) < 0)
        return -1;
    if (run->soft_memory_bytes &&
        set_memory(container, is_v2 ? "memory.low" : "memory.soft_limit_in_bytes",
                   run->soft_memory_bytes, err) < 0)
        return -1;
    const char *swap = is_v2 ? "memory.swap.max" : "memory.memsw.limit_in_bytes";
    if (total && control_exists(group, swap))
        return set_memory(container, swap, is_v2 ? total - resident : total, err);
    return 0;
}

static int confine(const struct container *container, const char *control, const char *list,
                   struct drover_error *err)
{
    if (control_write(container->of[CPUSET], control, "%s", list) < 0)
        return container->home->core->fail(
            err, "cannot set %s to %s: %m; give the execd the same cpuset as %s, and restart it",
            control, list, container->home->of[CPUSET]->base);
    return 0;
}

int rules_weigh_group(int group, bool is_v2, double weight)
{
    const struct weights *scale = is_v2 ? &v2_weights : &v1_weights;
    double value = MIN(MAX(weight * scale->usual, scale->least), scale->most);
    return control_write(group, scale->control, "%.0f", value);
}

int rules_set_weight(struct container *container, double weight)
{
    struct seat *seat = container_seat(container, CPU);
    if (!seat || seat->weight == weight)
        return 0;
    if (rules_weigh_group(seat->group, container_is_v2(container, CPU), weight) < 0)
        return -1;
    seat->weight = weight;
    return 0;
}

/* A group that serves again may still have the last run's limit. */
static int limit_processes(struct seat *seat, int64_t most)
{
    if (seat->max_processes == most)
        return 0;
    int status = most == 0 || most >= MOST_PROCESSES
                     ? control_write(seat->group, "pids.max", "max")
                     : control_write(seat->group, "pids.max", "%" PRId64, most);
    if (status == 0)
        seat->max_processes = most;
    return status;
}

int rules_apply(struct container *container, const struct drover_run_info *run,
                struct drover_error *err)
{
    const int *of = container->of;
    if (of[MEMORY] >= 0 && limit_memory(container, run, err) < 0)
        return -1;
    if (of[PIDS] >= 0 && limit_processes(container_seat(container, PIDS), run->max_processes) < 0)
        return fail_to_set(container, "pids.max", err);
    if (rules_set_weight(container, run->cpu_weight) < 0)
        return fail_to_set(container, "the CPU weight", err);
    if (of[CPUSET] >= 0 && confines_cpus(run) &&
        confine(container, "cpuset.cpus", run->cpus, err) < 0)
        return -1;
    if (of[CPUSET] >= 0 && confines_memory(run) &&
        confine(container, "cpuset.mems", run->memory_nodes, err) < 0)
        return -1;
    if (of[DEVICES] >= 0 && *run->denied_devices)
        return devices_deny(container->home->core, of[DEVICES], container_is_v2(container, DEVICES),
                            run->denied_devices, err);
    return 0;
}
