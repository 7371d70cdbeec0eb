#include "shepherd/steps.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "shepherd/launch.h"

#define MICROSECONDS_PER_SECOND 1e6

/* Every step's result has to fit in one message. */
enum {
    MAX_STEPS = 50000
};

static int start_step(struct shepherd *shepherd, struct step *step, struct launch *launch,
                      struct drover_error *err)
{
    int report[2];
    if (pipe2(report, O_CLOEXEC | O_NONBLOCK) < 0)
        return FAIL(err, "cannot make a pipe: %m");
    launch->shepherd = shepherd;
    launch->report = report[1];
    step->report = report[0];
    int status =
        shepherd->site->executor->start(shepherd->container, launch_enter, launch, &step->pid, err);
    close(report[1]);
    if (status < 0) {
        close_fd(&step->report);
        step->pid = 0;
        return -1;
    }
    step->result.start_time = clock_now();
    if (shepherd->suspended && !shepherd->due.suspend)
        shepherd->site->executor->suspend(shepherd->container);
    return 0;
}

int steps_start_batch(struct shepherd *shepherd, struct drover_error *err)
{
    return start_step(shepherd, &shepherd->main, &(struct launch){ 0 }, err);
}

static int check_room_for_step(const struct shepherd *shepherd, struct drover_error *err)
{
    int64_t slots = allocation_slots_on(&shepherd->start.allocation, shepherd_host(shepherd));
    int64_t running = 0;
    ARRAY_EACH(step, &shepherd->steps)
        running += (*step)->pid != 0;
    if (!shepherd->start.allocation.pe)
        return DENIED(err, "the job is not in a parallel environment");
    if (running >= slots)
        return DENIED(err, "all %" PRId64 " of the job's slots on this host already run a task",
                      slots);
    if (shepherd->steps.count >= MAX_STEPS)
        return DENIED(err, "a job may start at most %d tasks on one host", MAX_STEPS);
    return 0;
}

static int check_attachment(const struct shepherd *shepherd, const struct attachment *attachment,
                            struct drover_error *err)
{
    if (attachment->secret != shepherd->start.ticket)
        return DENIED(err, "the ticket is not for this job");
    if (shepherd->ending || shepherd->killing.reason)
        return FAIL(err, "the job is ending");
    if (attachment->command.count)
        return check_room_for_step(shepherd, err);
    return shepherd->due.attach ? 0 : DENIED(err, "the job is not waiting for a client");
}

static int start_attached(struct shepherd *shepherd, const struct attachment *attachment,
                          struct relay *relay, struct drover_error *err)
{
    bool is_main = attachment->command.count == 0;
    struct step *step = is_main ? &shepherd->main : xalloc(sizeof *step);
    struct launch launch = { .attachment = attachment };
    int status = relay_open_streams(relay, attachment, &shepherd->start.login, launch.streams, err);
    if (status == 0)
        status = start_step(shepherd, step, &launch, err);
    for (size_t i = 0; i < LENGTH_OF(launch.streams); i++)
        close_fd(&launch.streams[i]);
    if (status < 0) {
        if (!is_main)
            free(step);
        return -1;
    }
    step->relay = relay;
    if (is_main)
        shepherd->due.attach = 0;
    else
        *ARRAY_PUSH(&shepherd->steps) = step;
    return 0;
}

void steps_attach(struct shepherd *shepherd, const struct attachment *attachment, int client)
{
    if (client < 0)
        return;
    struct relay *relay = relay_create(client);
    struct drover_error err;
    if (check_attachment(shepherd, attachment, &err) < 0 ||
        start_attached(shepherd, attachment, relay, &err) < 0)
        relay_refuse(relay, &err);
    else
        relay_accept(relay);
}

static double seconds_of(const struct timeval *time)
{
    return (double)time->tv_sec + (double)time->tv_usec / MICROSECONDS_PER_SECOND;
}

static void add_usage(struct usage *total, const struct rusage *usage)
{
    total->user_seconds += seconds_of(&usage->ru_utime);
    total->system_seconds += seconds_of(&usage->ru_stime);
    total->max_resident_bytes = MAX(total->max_resident_bytes, usage->ru_maxrss * KIB);
    total->minor_faults += usage->ru_minflt;
    total->major_faults += usage->ru_majflt;
    total->blocks_in += usage->ru_inblock;
    total->blocks_out += usage->ru_oublock;
    total->voluntary_switches += usage->ru_nvcsw;
    total->involuntary_switches += usage->ru_nivcsw;
}

static void end_step(struct step *step, int status)
{
    struct step_result *result = &step->result;
    step->pid = 0;
    result->end_time = clock_now();
    result->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    result->exit_status = result->signal ? EXIT_SIGNAL_BASE + result->signal : WEXITSTATUS(status);

    struct launch_failure failure;
    if (read(step->report, &failure, sizeof failure) == sizeof failure) {
        failure.error.message[sizeof failure.error.message - 1] = '\0';
        result->start_time = 0;
        result->failed = failure.code;
        result->reason = xstrdup(failure.error.message);
    }
    close_fd(&step->report);
}

void steps_reaped(struct shepherd *shepherd, pid_t pid, int status, const struct rusage *usage)
{
    struct step *step = &shepherd->main; /* which also answers for orphans */
    ARRAY_EACH(other, &shepherd->steps)
        if ((*other)->pid == pid)
            step = *other;
    add_usage(&step->result.usage, usage);
    if (step->pid != pid)
        return;
    end_step(step, status);
    if (step == &shepherd->main)
        shepherd->ending = true;
}

void steps_watch(const struct shepherd *shepherd, struct poll_set *set)
{
    if (shepherd->main.relay)
        relay_watch(shepherd->main.relay, set);
    ARRAY_EACH(step, &shepherd->steps)
        if ((*step)->relay)
            relay_watch((*step)->relay, set);
}

static bool pump(struct shepherd *shepherd, struct step *step)
{
    if (!step->relay)
        return false;
    bool is_main = step == &shepherd->main;
    /* The main step's result is not complete until the run's is. */
    bool over = is_main ? shepherd->concluded : !step->pid;
    if (relay_pump(step->relay, step, over))
        return true;
    relay_destroy(step->relay);
    step->relay = NULL;
    if (is_main)
        shepherd_kill(shepherd, FAILURE_KILLED, "killed because its qrsh went away", false);
    else
        step_signal(step, SIGKILL);
    return false;
}

bool steps_pump(struct shepherd *shepherd)
{
    bool any = pump(shepherd, &shepherd->main);
    ARRAY_EACH(step, &shepherd->steps)
        any = pump(shepherd, *step) || any;
    return any;
}
