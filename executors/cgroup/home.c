#include "home.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "controls.h"
#include "devices.h"
#include "group.h"
#include "rules.h"

#define SHEPHERDS_GROUP "shepherds"
#define SHEPHERDS_MODE 0755
#define HARMLESS_LIMIT (INT64_C(1) << 60)
#define FNV_BASIS UINT64_C(0xcbf29ce484222325)
#define FNV_PRIME UINT64_C(0x100000001b3)

static const enum controller v2_controllers[] = { MEMORY, PIDS, CPU, CPUSET, IO };

enum {
    V2_CONTROLLER_COUNT = sizeof v2_controllers / sizeof *v2_controllers
};

static void choose_name(struct home *home, const struct drover_host_info *info)
{
    char *root = realpath(info->root, NULL);
    uint64_t hash = FNV_BASIS;
    for (const char *at = root ? root : info->root; *at; at++)
        hash = (hash ^ (unsigned char)*at) * FNV_PRIME;
    free(root);
    snprintf(home->name, sizeof home->name, "drover-%.64s-%016" PRIx64, info->host, hash);
}

static int open_base(const char *path)
{
    return open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

/* A service manager kills what is in the execd's own group when it restarts that. */
static void leave_service(const struct home *home, const char *path)
{
    int base = open_base(path);
    if (base < 0)
        return;
    mkdirat(base, SHEPHERDS_GROUP, SHEPHERDS_MODE);
    if (control_write(base, SHEPHERDS_GROUP "/cgroup.procs", "0") < 0)
        home->core->log(DROVER_LOG_WARNING,
                        "cannot move the shepherds to %s/" SHEPHERDS_GROUP
                        ": %m; stopping the execd's service may kill jobs",
                        path);
    close(base);
}

static bool enable(int group, enum controller controller)
{
    return control_write(group, "cgroup.subtree_control", "+%s", controller_names[controller]) == 0;
}

/* In a group that holds processes, some controllers would be accepted and spoil it for the rest. */
static void take_delegation(int base)
{
    char processes[CONTROL_SIZE];
    if (control_read(base, "cgroup.procs", processes) == 0 && !*processes)
        for (size_t i = 0; i < V2_CONTROLLER_COUNT; i++)
            enable(base, v2_controllers[i]);
}

static void adopt_v2(struct home *home, const struct hierarchy *hierarchy)
{
    if (!control_exists(hierarchy->home, "cgroup.freeze"))
        return;
    home->of[FREEZER] = hierarchy;
    home->of[CPUACCT] = hierarchy;
    for (size_t i = 0; i < V2_CONTROLLER_COUNT; i++)
        if (enable(hierarchy->home, v2_controllers[i]))
            home->of[v2_controllers[i]] = hierarchy;
    /* A soft limit protects no more than the group above is protected. */
    control_write(hierarchy->home, "memory.low", "max");
}

static int inherit(int base, int group, const char *name)
{
    char value[CONTROL_SIZE];
    return control_read(base, name, value) < 0 ? -1 : control_write(group, name, "%s", value);
}

/* A new cpuset of version 1 is empty, and takes no process. */
static int fill_cpuset(int base, int group)
{
    if (inherit(base, group, "cpuset.cpus") < 0 || inherit(base, group, "cpuset.mems") < 0)
        return -1;
    return control_write(group, "cgroup.clone_children", "1");
}

static void adopt_v1(struct home *home, const struct hierarchy *hierarchy, int base)
{
    if (hierarchy->mounted & 1U << CPUSET && fill_cpuset(base, hierarchy->home) < 0)
        return;
    for (enum controller controller = 0; controller < CONTROLLER_COUNT; controller++)
        if (hierarchy->mounted & 1U << controller && !home->of[controller])
            home->of[controller] = hierarchy;
}

static bool has_something_new(const struct home *home, const struct hierarchy *hierarchy)
{
    for (enum controller controller = 0; controller < CONTROLLER_COUNT; controller++)
        if (hierarchy->mounted & 1U << controller && !home->of[controller])
            return true;
    return hierarchy->is_v2;
}

static void settle_in(struct home *home, struct hierarchy *hierarchy, struct drover_error *err)
{
    int base = open_base(hierarchy->base);
    if (base >= 0 && hierarchy->is_v2 && home->layout.is_delegated)
        take_delegation(base);
    hierarchy->home = base < 0 ? -1 : group_share(base, home->name);
    if (hierarchy->home >= 0 && hierarchy->is_v2)
        adopt_v2(home, hierarchy);
    else if (hierarchy->home >= 0)
        adopt_v1(home, hierarchy, base);
    else if (!*err->message)
        home->core->fail(err,
                         "cannot make a group in %s: %m; set cgroup_path in cgroups_params to a "
                         "group that is delegated to this user",
                         *hierarchy->base ? hierarchy->base : hierarchy->mount);
    close_descriptor(&base);
}

static void explain_gaps(const struct home *home, struct drover_error *err)
{
    const struct hierarchy *tracker = home->of[FREEZER];
    if (*err->message)
        return;
    if (home->layout.count == 1 && tracker->is_v2 &&
        (!home->of[MEMORY] || !home->of[PIDS] || !home->of[CPU] || !home->of[CPUSET]))
        home->core->fail(err,
                         "%s does not pass those controllers on; set cgroup_path in cgroups_params "
                         "to a delegated group that holds no process",
                         tracker->base);
    else
        home->core->fail(err, "this host's cgroups do not offer that");
}

/* Beside the host's other processes, all jobs together would otherwise count as just one. */
static void weigh_home(const struct hierarchy *cpu)
{
    if (cpu)
        rules_weigh_group(cpu->home, cpu->is_v2, get_nprocs());
}

int home_open(struct home *home, const struct drover_services *core,
              const struct drover_host_info *info, struct drover_error *err)
{
    struct layout *layout = &home->layout;
    home->core = core;
    if (hierarchies_find(core, info, layout, err) < 0)
        return -1;
    choose_name(home, info);
    for (size_t i = 0; i < layout->count; i++)
        if (has_something_new(home, &layout->hierarchies[i]))
            settle_in(home, &layout->hierarchies[i], err);
    if (!home->of[FREEZER]) {
        home_close(home);
        return *err->message
                   ? -1
                   : core->fail(err,
                                "it needs cgroup v2 of Linux 5.2 or later, or the freezer of v1");
    }
    if (!home->of[DEVICES] && home->of[FREEZER]->is_v2 && devices_can_filter())
        home->of[DEVICES] = home->of[FREEZER];
    if (layout->is_delegated && layout->hierarchies->is_v2)
        leave_service(home, layout->hierarchies->base);
    leave_service(home, layout->service_group);
    weigh_home(home->of[CPU]);
    explain_gaps(home, err);
    return 0;
}

static bool can_limit_swap(const struct hierarchy *memory)
{
    struct sysinfo system;
    return control_exists(memory->home,
                          memory->is_v2 ? "memory.swap.max" : "memory.memsw.limit_in_bytes") ||
           (sysinfo(&system) == 0 && system.totalswap == 0);
}

/* Newer kernels take a soft limit of version 1, and forget it. */
static bool can_limit_softly(const struct hierarchy *memory)
{
    const char *control = "memory.soft_limit_in_bytes";
    return memory->is_v2 ||
           (control_write(memory->home, control, "%" PRId64, HARMLESS_LIMIT) == 0 &&
            control_number(memory->home, control) == HARMLESS_LIMIT);
}

uint32_t home_abilities(const struct home *home)
{
    static const uint32_t gives[CONTROLLER_COUNT] = {
        [FREEZER] = DROVER_CAN_FREEZE,       [MEMORY] = DROVER_CAN_LIMIT_MEMORY,
        [PIDS] = DROVER_CAN_LIMIT_PROCESSES, [CPU] = DROVER_CAN_WEIGH_CPU,
        [CPUSET] = DROVER_CAN_CONFINE,       [DEVICES] = DROVER_CAN_DENY_DEVICES,
    };
    uint32_t abilities = 0;
    for (enum controller controller = 0; controller < CONTROLLER_COUNT; controller++)
        if (home->of[controller])
            abilities |= gives[controller];
    if (home->of[MEMORY] && can_limit_swap(home->of[MEMORY]))
        abilities |= DROVER_CAN_LIMIT_SWAP;
    if (home->of[MEMORY] && can_limit_softly(home->of[MEMORY]))
        abilities |= DROVER_CAN_LIMIT_SOFTLY;
    return abilities;
}

/* The freezer's hierarchy comes first, so nothing is still frozen when the others' turn comes. */
bool home_tidy(const struct home *home)
{
    bool any_stays = false;
    for (size_t i = 0; i < home->layout.count; i++) {
        int group = home->layout.hierarchies[i].home;
        if (group >= 0 && group_clear_strays(group))
            any_stays = true;
    }
    return any_stays;
}

static bool is_empty(int base, const char *name)
{
    struct stat status;
    return fstatat(base, name, &status, 0) == 0 && status.st_nlink <= 2; /* its name, and "." */
}

void home_close(struct home *home)
{
    home_tidy(home);
    for (size_t i = 0; i < home->layout.count; i++) {
        struct hierarchy *hierarchy = &home->layout.hierarchies[i];
        int base = hierarchy->home < 0 ? -1 : open_base(hierarchy->base);
        close_descriptor(&hierarchy->home);
        if (base >= 0 && is_empty(base, home->name))
            group_clear_stray(base, home->name);
        close_descriptor(&base);
    }
}
