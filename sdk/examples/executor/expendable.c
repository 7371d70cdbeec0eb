/*
 * Makes jobs the kernel's first choice when memory runs out, which spares the daemons and logins of
 * a shared workstation. The container is the shepherd's descendants. Set `executor` to expendable.
 */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <drover/executor.h>

#define SCORE_FILE "/proc/self/oom_score_adj"
#define HIGHEST_SCORE "1000"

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

static void raise_own_score(const struct drover_services *core)
{
    int fd = open(SCORE_FILE, O_WRONLY | O_CLOEXEC);
    if (fd < 0 || write(fd, HIGHEST_SCORE, strlen(HIGHEST_SCORE)) < 0)
        core->log(DROVER_LOG_WARNING, "cannot write " SCORE_FILE ": %m");
    if (fd >= 0)
        close(fd);
}

/* The child has the daemon's rights until `enter`, and the job inherits what it sets up. */
static int start(void *self, void (*enter)(void *argument), void *argument, pid_t *pid,
                 struct drover_error *err)
{
    const struct container *container = self;
    *pid = fork();
    if (*pid < 0)
        return container->services->core->fail(err, "cannot fork: %m");
    if (*pid == 0) {
        raise_own_score(container->services->core);
        enter(argument);
    }
    return 0;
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

/* The second round catches a child that was born during the first. */
static void suspend(void *self)
{
    signal_all(self, SIGSTOP);
    signal_all(self, SIGSTOP);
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

DROVER_PLUGIN_VERSION("1.0");

DROVER_EXPORT const struct drover_executor_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_executor_ops, DROVER_KIND_EXECUTOR, "expendable"),
    .prepare = prepare,
    .start = start,
    .signal = signal_all,
    .suspend = suspend,
    .resume = resume,
    .usage = measure,
    .clean_up = free,
};
