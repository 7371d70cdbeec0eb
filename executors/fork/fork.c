/*
 * The executor that works everywhere. Its container is simply the shepherd's descendants: since the
 * shepherd adopts orphans, no process gets out, with setsid or otherwise.
 */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include <drover/executor.h>

/* A process may fork while it is being stopped, so stopping goes round until all are still. */
enum {
    MAX_STOP_ROUNDS = 10,
    STOP_ROUND_MICROSECONDS = 1000
};

struct container {
    const struct drover_executor_services *services;
};

static int prepare(const struct drover_executor_services *services,
                   const struct drover_run_info *run, void **self, struct drover_error *err)
{
    (void)run;
    struct container *container = malloc(sizeof *container);
    if (!container)
        return services->core->fail(err, "out of memory");
    container->services = services;
    *self = container;
    return 0;
}

static int start(void *self, void (*enter)(void *argument), void *argument, pid_t *pid,
                 struct drover_error *err)
{
    const struct container *container = self;
    *pid = fork();
    if (*pid == 0)
        enter(argument);
    return *pid < 0 ? container->services->core->fail(err, "cannot fork: %m") : 0;
}

static void signal_process(const struct drover_process *process, void *number)
{
    kill(process->pid, *(int *)number);
}

static void signal_all(void *self, int number)
{
    const struct container *container = self;
    container->services->each_process(signal_process, &number);
}

static void stop_process(const struct drover_process *process, void *found_running)
{
    if (!process->stopped && kill(process->pid, SIGSTOP) == 0)
        *(bool *)found_running = true;
}

static void suspend(void *self)
{
    const struct container *container = self;
    bool found_running = true;
    for (int round = 0; found_running && round < MAX_STOP_ROUNDS; round++) {
        found_running = false;
        container->services->each_process(stop_process, &found_running);
        if (found_running)
            usleep(STOP_ROUND_MICROSECONDS);
    }
}

static void resume(void *self)
{
    signal_all(self, SIGCONT);
}

static void add_usage(const struct drover_process *process, void *context)
{
    struct drover_usage *total = context;
    total->cpu_seconds += process->usage->cpu_seconds;
    total->virtual_bytes += process->usage->virtual_bytes;
    total->resident_bytes += process->usage->resident_bytes;
}

static void measure(void *self, struct drover_usage *usage)
{
    const struct container *container = self;
    container->services->each_process(add_usage, usage);
}

DROVER_EXPORT const struct drover_executor_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_executor_ops, DROVER_KIND_EXECUTOR, "fork"),
    .prepare = prepare,
    .start = start,
    .signal = signal_all,
    .suspend = suspend,
    .resume = resume,
    .usage = measure,
    .clean_up = free,
};
