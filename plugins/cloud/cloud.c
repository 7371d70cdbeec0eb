/* Starts the hosts of a template when jobs wait for them, and stops them once they are idle. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <sys/wait.h>
#include <time.h>

#include <drover/observer.h>

#define NANOSECONDS_PER_SECOND 1e9

enum {
    MAX_COMMANDS_AT_ONCE = 32,
    FIRST_PAUSE_SECONDS = 5,
    LONGEST_PAUSE_SECONDS = 600,
    /* While a stop_command runs, its host is set aside for this long at each review. */
    STOPPING_SECONDS = 2,
    /* A host that no review has shown for this long has left its template. */
    UNSEEN_SECONDS = 60,
};

enum phase {
    UNKNOWN, /* as the master has just started */
    STARTING,
    ON,
    STOPPING,
    OFF
};

struct machine {
    char *name;
    enum phase phase;
    double since;  /* when the phase began; in ON, when the host was last of use */
    pid_t command; /* or 0 */
    double command_since;
    double last_seen;
    double pause;    /* after its last failure; 0 once it has come up */
    double next_try; /* of a stop_command that has failed */
    LIST_ENTRY(machine) in_all;
};

/* One host at one review. */
struct visit {
    const struct drover_services *core;
    const struct drover_template *template;
    const struct drover_template_host *host;
    struct machine *machine;
    int64_t *on_count; /* of the template's hosts that are on, or on their way */
    double now;
};

static LIST_HEAD(, machine) machines;
static int commands_running;

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / NANOSECONDS_PER_SECOND;
}

/* NULL if there is no memory. */
static struct machine *machine_of(const char *name)
{
    struct machine *machine;
    LIST_FOREACH(machine, &machines, in_all)
        if (strcmp(machine->name, name) == 0)
            return machine;
    machine = calloc(1, sizeof *machine + strlen(name) + 1);
    if (!machine)
        return NULL;
    machine->name = memcpy(machine + 1, name, strlen(name));
    machine->since = seconds_now();
    LIST_INSERT_HEAD(&machines, machine, in_all);
    return machine;
}

__attribute__((destructor)) static void forget_machines(void)
{
    for (struct machine *machine = LIST_FIRST(&machines), *next; machine; machine = next) {
        next = LIST_NEXT(machine, in_all);
        free(machine);
    }
}

static bool run(const struct visit *visit, const char *const *words)
{
    struct machine *machine = visit->machine;
    struct drover_program program = { .size = sizeof program, .words = words };
    struct drover_error err;
    pid_t command =
        DROVER_HAS(visit->core, program_start)
            ? visit->core->program_start(&program, &err)
            : visit->core->fail(&err, "the master is older than this plugin; restart it");
    if (command < 0) {
        visit->core->log_about(DROVER_LOG_WARNING, 0, machine->name, "host %s: cannot run %s: %s",
                               machine->name, words[0], err.message);
        return false;
    }
    machine->command = command;
    machine->command_since = visit->now;
    commands_running++;
    return true;
}

static void enter(const struct visit *visit, enum phase phase)
{
    visit->machine->phase = phase;
    visit->machine->since = visit->now;
}

static void switch_host(const struct visit *visit, bool is_on, double pause)
{
    visit->template->switch_host(visit->template->context, visit->machine->name, is_on, pause);
}

static void lengthen_pause(struct machine *machine)
{
    double doubled = machine->pause ? 2 * machine->pause : FIRST_PAUSE_SECONDS;
    machine->pause = doubled < LONGEST_PAUSE_SECONDS ? doubled : LONGEST_PAUSE_SECONDS;
}

/* The host takes no job from this moment on. The command follows as soon as it may. */
static void stop(const struct visit *visit, const char *reason)
{
    visit->core->log_about(DROVER_LOG_INFO, 0, visit->machine->name, "stopping host %s, %s",
                           visit->machine->name, reason);
    *visit->on_count -= visit->machine->phase != UNKNOWN;
    enter(visit, STOPPING);
    visit->machine->next_try = visit->now;
    switch_host(visit, false, STOPPING_SECONDS);
}

/* A machine may have been made all the same, and would cost money. */
static void fail_start(const struct visit *visit, const char *reason)
{
    lengthen_pause(visit->machine);
    stop(visit, reason);
}

static void start(const struct visit *visit)
{
    if (commands_running >= MAX_COMMANDS_AT_ONCE)
        return;
    const struct drover_template *template = visit->template;
    visit->core->log_about(DROVER_LOG_INFO, 0, visit->machine->name, "starting host %s",
                           visit->machine->name);
    enter(visit, STARTING);
    ++*visit->on_count;
    switch_host(visit, true, 0);
    if (!run(visit, template->start_command(template->context, visit->machine->name)))
        fail_start(visit, "whose start_command cannot be run");
}

static void fail_stop(const struct visit *visit)
{
    struct machine *machine = visit->machine;
    lengthen_pause(machine);
    machine->next_try = visit->now + machine->pause;
    visit->core->log_about(DROVER_LOG_WARNING, 0, machine->name,
                           "the stop_command of host %s failed; again in %.0f s", machine->name,
                           machine->pause);
}

static void reap(const struct visit *visit)
{
    struct machine *machine = visit->machine;
    if (visit->now - machine->command_since > visit->template->start_seconds)
        kill(-machine->command, SIGKILL);
    int status = 0;
    if (waitpid(machine->command, &status, WNOHANG) == 0)
        return;
    machine->command = 0;
    commands_running--;
    bool was_stop = machine->phase == STOPPING && !machine->next_try;
    if (was_stop && status == 0) {
        enter(visit, OFF);
        switch_host(visit, false, machine->pause);
    } else if (was_stop) {
        fail_stop(visit);
    } else if (machine->phase == STARTING && status != 0 && !visit->host->is_up) {
        fail_start(visit, "whose start_command failed");
    }
}

static void go_on_stopping(const struct visit *visit)
{
    struct machine *machine = visit->machine;
    const struct drover_template *template = visit->template;
    switch_host(visit, false, STOPPING_SECONDS);
    if (machine->command || visit->now < machine->next_try ||
        commands_running >= MAX_COMMANDS_AT_ONCE)
        return;
    machine->next_try = 0;
    if (!run(visit, template->stop_command(template->context, machine->name)))
        fail_stop(visit);
}

static void watch_running(const struct visit *visit)
{
    const struct drover_template_host *host = visit->host;
    const struct drover_template *template = visit->template;
    double unused = visit->now - visit->machine->since;
    if (host->tasks || (host->is_up && host->is_wanted))
        visit->machine->since = visit->now;
    else if (host->is_up && unused >= template->idle_seconds &&
             *visit->on_count > template->min_hosts)
        stop(visit, "which is idle");
    else if (!host->is_up)
        enter(visit, STARTING); /* it gets as long to come back as it had to come */
}

static void step(const struct visit *visit)
{
    const struct drover_template_host *host = visit->host;
    struct machine *machine = visit->machine;
    bool is_due = host->is_wanted || *visit->on_count < visit->template->min_hosts;
    bool is_late = visit->now - machine->since > visit->template->start_seconds;
    if (machine->phase == STOPPING) {
        go_on_stopping(visit);
    } else if (machine->phase == ON) {
        watch_running(visit);
    } else if (host->is_up || host->tasks) {
        machine->pause = 0;
        enter(visit, ON);
    } else if (machine->phase == STARTING) {
        if (is_late)
            fail_start(visit, "which has not answered within start_timeout");
    } else if (is_due && host->may_start) {
        start(visit);
    } else if (machine->phase == UNKNOWN && is_late) {
        stop(visit, "in case it is on");
    }
}

static int64_t count_on(const struct drover_template *template)
{
    int64_t count = 0;
    for (size_t i = 0; i < template->host_count; i++) {
        const struct drover_template_host *host = template->hosts[i];
        const struct machine *machine = machine_of(host->name);
        count += host->is_up || (machine && (machine->phase == STARTING || machine->phase == ON));
    }
    return count;
}

/* Their commands would otherwise count against MAX_COMMANDS_AT_ONCE for ever. */
static void reap_for_former_hosts(void)
{
    double now = seconds_now();
    struct machine *machine;
    LIST_FOREACH(machine, &machines, in_all) {
        if (machine->command && now - machine->last_seen > UNSEEN_SECONDS &&
            waitpid(machine->command, NULL, WNOHANG) != 0) {
            machine->command = 0;
            commands_running--;
        }
    }
}

static void tend(const struct drover_observer_services *services,
                 const struct drover_template *template)
{
    int64_t on_count = count_on(template);
    for (size_t i = 0; i < template->host_count; i++) {
        struct visit visit = { .core = services->core,
                               .template = template,
                               .host = template->hosts[i],
                               .machine = machine_of(template->hosts[i]->name),
                               .on_count = &on_count,
                               .now = seconds_now() };
        if (!visit.machine)
            continue;
        visit.machine->last_seen = visit.now;
        if (visit.machine->command)
            reap(&visit);
        step(&visit);
    }
    reap_for_former_hosts();
}

static void observe(const struct drover_observer_services *services,
                    const struct drover_record *event)
{
    (void)services;
    (void)event;
}

DROVER_EXPORT const struct drover_observer_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_observer_ops, DROVER_KIND_OBSERVER, "cloud"),
    .observe = observe,
    .tend = tend,
};
