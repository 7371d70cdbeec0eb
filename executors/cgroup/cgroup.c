/*
 * The executor that puts each run in control groups, of version 1, version 2 or both. The shepherd
 * stays outside them, so no limit and no freezer ever holds it up.
 */
#include <errno.h>
#include <inttypes.h>
#include <linux/sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "controls.h"
#include "meter.h"
#include "rules.h"
#include "signals.h"

enum {
    EXIT_CANNOT_JOIN = 126
};

static struct home home;

static const struct hierarchy *hierarchy_at(size_t index)
{
    return &home.layout.hierarchies[index];
}

static void rest(void)
{
    seats_discard_spares(&home);
}

/* The freezer's group has all of a run's processes, so it alone is searched for any that stay. */
static void clean_up(void *self)
{
    struct container *container = self;
    struct seat *tracker = container_seat(container, FREEZER);
    bool is_deserted =
        tracker && !container->is_frozen &&
        seat_release_if_bare(&home, (size_t)(tracker - container->seats), container->name, tracker);
    close_descriptor(&container->memory_alarm);
    for (size_t i = 0; i < home.layout.count; i++) {
        if (is_deserted)
            seat_keep(&home, i, container->name, &container->seats[i]);
        seat_discard(&home, i, container->name, &container->seats[i], !container->spares_strangers);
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
        if (is_needed(hierarchy, run) &&
            seat_take(&home, i, container->name, &container->seats[i]) < 0)
            return home.core->fail(err, "cannot make the cgroup %s/%s/%s: %m", hierarchy->base,
                                   home.name, container->name);
    }
    for (enum controller controller = 0; controller < CONTROLLER_COUNT; controller++)
        container->of[controller] =
            home.of[controller] ? container->seats[home.of[controller] - hierarchy_at(0)].group
                                : -1;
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
        container->seats[i] = NO_SEAT;
    for (enum controller controller = 0; controller < CONTROLLER_COUNT; controller++)
        container->of[controller] = -1;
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
    if (!hierarchy_at(0)->is_v2 || container->seats->group < 0 || container->was_killed)
        return fork();
    struct clone_args arguments = { .flags = CLONE_INTO_CGROUP,
                                    .exit_signal = SIGCHLD,
                                    .cgroup = (uint64_t)container->seats->group };
    pid_t pid = (pid_t)syscall(SYS_clone3, &arguments, sizeof arguments);
    *is_born_inside = pid >= 0;
    return pid >= 0 || errno == EAGAIN ? pid : fork();
}

/* A child that kept the locks would hide the groups from being cleared as strays. */
static void drop_locks(struct container *container)
{
    for (size_t i = 0; i < home.layout.count; i++)
        seat_close(&container->seats[i]);
    seats_close_spares();
}

static void join(const struct container *container, bool is_born_inside)
{
    for (size_t i = home.layout.count; i-- > 0;) {
        if (container->seats[i].group < 0 || (hierarchy_at(i)->is_v2 && is_born_inside))
            continue;
        if (seat_join(&container->seats[i]) < 0) {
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
    struct container *container = self;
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
    .leave = close_host,
};
