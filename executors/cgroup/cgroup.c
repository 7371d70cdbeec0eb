/*
 * The executor that puts each run in control groups, of version 1, version 2 or both. The shepherd
 * stays outside them, so no limit and no freezer ever holds it up.
 */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "controls.h"
#include "group.h"
#include "meter.h"
#include "rules.h"
#include "signals.h"

enum {
    EXIT_CANNOT_JOIN = 126
};

static struct home home;

/* Renaming is cheaper than removing and making, so a shepherd keeps groups for its next run. */
static struct {
    char name[GROUP_NAME_SIZE];
    int groups[MAX_HIERARCHIES]; /* -1 for none */
} spares;

static const struct hierarchy *hierarchy_at(size_t index)
{
    return &home.layout.hierarchies[index];
}

/* Version 2 cannot rename, and these controllers would remember the last run. */
static bool is_reusable(const struct hierarchy *hierarchy)
{
    return !hierarchy->is_v2 &&
           !(hierarchy->mounted & (1U << MEMORY | 1U << CPUSET | 1U << DEVICES));
}

/* What cannot be removed becomes a stray, which is tried again later. */
static void discard(size_t index, const char *name, int *group, bool may_kill)
{
    const struct hierarchy *hierarchy = hierarchy_at(index);
    if (*group < 0)
        return;
    int status = may_kill ? group_remove(hierarchy->home, name, *group)
                          : unlinkat(hierarchy->home, name, AT_REMOVEDIR);
    if (status < 0)
        home.core->log(DROVER_LOG_WARNING, "cannot remove the cgroup %s/%s/%s: %m", hierarchy->base,
                       home.name, name);
    close_descriptor(group);
}

static bool hand_over(size_t index, int *from, const char *old_name, int *to, const char *name)
{
    int parent = hierarchy_at(index)->home;
    if (*from < 0 || renameat(parent, old_name, parent, name) < 0)
        return false;
    *to = *from;
    *from = -1;
    return true;
}

static void rest(void)
{
    for (size_t i = 0; i < home.layout.count; i++)
        discard(i, spares.name, &spares.groups[i], true);
}

static void clean_up(void *self)
{
    struct container *container = self;
    close_descriptor(&container->memory_alarm);
    snprintf(spares.name, sizeof spares.name, "spare.%d", (int)getpid());
    for (size_t i = 0; i < home.layout.count; i++) {
        int *group = &container->groups[i];
        if (*group >= 0 && spares.groups[i] < 0 && is_reusable(hierarchy_at(i)) &&
            !container->is_frozen && group_is_bare(*group))
            hand_over(i, group, container->name, &spares.groups[i], spares.name);
        discard(i, container->name, group, !container->spares_strangers);
    }
    free(container);
}

static bool is_needed(const struct hierarchy *hierarchy, const struct drover_run_info *run)
{
    for (enum controller controller = 0; controller < CONTROLLER_COUNT; controller++)
        if (home.of[controller] == hierarchy && rules_need(run, controller))
            return true;
    return false;
}

static int make_groups(struct container *container, const struct drover_run_info *run,
                       struct drover_error *err)
{
    for (size_t i = 0; i < home.layout.count; i++) {
        const struct hierarchy *hierarchy = hierarchy_at(i);
        int *group = &container->groups[i];
        if (!is_needed(hierarchy, run) ||
            hand_over(i, &spares.groups[i], spares.name, group, container->name))
            continue;
        *group = group_create(hierarchy->home, container->name);
        if (*group < 0)
            return home.core->fail(err, "cannot make the cgroup %s/%s/%s: %m", hierarchy->base,
                                   home.name, container->name);
    }
    for (enum controller controller = 0; controller < CONTROLLER_COUNT; controller++)
        container->of[controller] =
            home.of[controller] ? container->groups[home.of[controller] - hierarchy_at(0)] : -1;
    return 0;
}

static int prepare(const struct drover_executor_services *services,
                   const struct drover_run_info *run, void **self, struct drover_error *err)
{
    struct container *container = malloc(sizeof *container);
    if (!container)
        return services->core->fail(err, "out of memory");
    *container = (struct container){ .services = services,
                                     .home = &home,
                                     .freezes = run->freezes,
                                     .spares_strangers = run->spares_strangers,
                                     .memory_alarm = -1 };
    snprintf(container->name, sizeof container->name, "%" PRId64 ".%" PRId64, run->job, run->task);
    for (size_t i = 0; i < MAX_HIERARCHIES; i++)
        container->groups[i] = -1;
    if (make_groups(container, run, err) < 0 || rules_apply(container, run, err) < 0) {
        clean_up(container);
        return -1;
    }
    meter_begin(container);
    *self = container;
    return 0;
}

/*
 * A process that is born in its version 2 group is spared a wait of many milliseconds. But some
 * kernels kill one that is born in a group that has ever been killed.
 */
static pid_t fork_into(const struct container *container, bool *is_born_inside)
{
    *is_born_inside = false;
    if (!hierarchy_at(0)->is_v2 || container->groups[0] < 0 || container->was_killed)
        return fork();
    struct clone_args arguments = { .flags = CLONE_INTO_CGROUP,
                                    .exit_signal = SIGCHLD,
                                    .cgroup = (uint64_t)container->groups[0] };
    pid_t pid = (pid_t)syscall(SYS_clone3, &arguments, sizeof arguments);
    *is_born_inside = pid >= 0;
    return pid >= 0 || errno == EAGAIN ? pid : fork();
}

/* A child that kept the locks would hide the groups from being cleared as strays. */
static void drop_locks(struct container *container)
{
    for (size_t i = 0; i < home.layout.count; i++) {
        close_descriptor(&container->groups[i]);
        close_descriptor(&spares.groups[i]);
    }
}

/* In version 1, "tasks" is spared that wait too, and the child has only one thread to move. */
static void join(const struct container *container, bool is_born_inside)
{
    for (size_t i = home.layout.count; i-- > 0;) {
        bool is_v2 = hierarchy_at(i)->is_v2;
        if (container->groups[i] < 0 || (is_v2 && is_born_inside))
            continue;
        if (control_write(container->groups[i], is_v2 ? "cgroup.procs" : "tasks", "0") < 0) {
            home.core->log(DROVER_LOG_ERROR, "cannot join the cgroup %s/%s/%s: %m",
                           hierarchy_at(i)->base, home.name, container->name);
            _exit(EXIT_CANNOT_JOIN);
        }
    }
}

static int start(void *self, void (*enter)(void *argument), void *argument, pid_t *pid,
                 struct drover_error *err)
{
    bool is_born_inside;
    *pid = fork_into(self, &is_born_inside);
    if (*pid == 0) {
        join(self, is_born_inside);
        drop_locks(self);
        enter(argument);
    }
    return *pid < 0 ? home.core->fail(err, "cannot fork: %m") : 0;
}

static int start_beside(void *self, void (*enter)(void *argument), void *argument, pid_t *pid,
                        struct drover_error *err)
{
    *pid = fork();
    if (*pid == 0) {
        drop_locks(self);
        enter(argument);
    }
    return *pid < 0 ? home.core->fail(err, "cannot fork: %m") : 0;
}

static void set_cpu_weight(void *self, double weight)
{
    const struct container *container = self;
    if (rules_set_weight(container, weight) < 0)
        home.core->log(DROVER_LOG_WARNING, "cannot set the CPU weight of %s: %m", container->name);
}

static void exit_at_once(void *unused)
{
    (void)unused;
    _exit(EXIT_SUCCESS);
}

/* The right to make groups is not yet the right to put processes in them. No job has number 0. */
static int try_out(const struct drover_executor_services *services, struct drover_error *err)
{
    struct drover_run_info run = { .size = sizeof run,
                                   .task = getpid(),
                                   .cpus = "",
                                   .memory_nodes = "",
                                   .denied_devices = (const char *const[]){ NULL },
                                   .cpu_weight = 1 };
    void *container = NULL;
    if (prepare(services, &run, &container, err) < 0 || !container)
        return -1;
    pid_t pid;
    int ending;
    int status = start(container, exit_at_once, NULL, &pid, err);
    if (status == 0 && (waitpid(pid, &ending, 0) < 0 || ending != 0))
        status = home.core->fail(
            err,
            "this user may not move processes into %s; start the execd inside the delegated group",
            home.of[FREEZER]->base);
    clean_up(container);
    rest();
    return status;
}

static int open_host(const struct drover_executor_services *services,
                     const struct drover_host_info *host, uint32_t *abilities,
                     struct drover_error *err)
{
    home = (struct home){ 0 };
    for (size_t i = 0; i < MAX_HIERARCHIES; i++)
        spares.groups[i] = -1;
    if (home_open(&home, services->core, host, err) < 0)
        return -1;
    if (try_out(services, err) < 0) {
        home_close(&home);
        return -1;
    }
    *abilities = home_abilities(&home);
    return 0;
}

static bool tidy(void)
{
    return home_tidy(&home);
}

static void close_host(void)
{
    home_close(&home);
}

DROVER_EXPORT const struct drover_executor_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_executor_ops, DROVER_KIND_EXECUTOR, "cgroup"),
    .prepare = prepare,
    .start = start,
    .signal = signals_send,
    .suspend = signals_suspend,
    .resume = signals_resume,
    .usage = meter_usage,
    .clean_up = clean_up,
    .open = open_host,
    .tidy = tidy,
    .close = close_host,
    .rest = rest,
    .start_beside = start_beside,
    .set_cpu_weight = set_cpu_weight,
    .totals = meter_totals,
    .memory_kill = meter_memory_kill,
    .memory_alarm = meter_memory_alarm,
};
