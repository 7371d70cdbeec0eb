#include "shepherd/steps.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "model/hook_name.h"
#include "model/method.h"
#include "shepherd/hooks.h"
#include "shepherd/launch.h"
#include "shepherd/settling.h"
#include "shepherd/stages.h"
#include "shepherd/transcript.h"
#include "shepherd/watch.h"

#define MICROSECONDS_PER_SECOND 1e6

/* Every step's result has to fit in one message. */
enum {
    MAX_STEPS = 50000
};

/* The site's methods must work even when the job is frozen, or has used up a limit. */
static bool is_contained(void (*enter)(void *), const struct procedure *procedure)
{
    return procedure ? procedure->is_users || procedure->is_contained : enter == launch_enter;
}

static int start_step(struct shepherd *shepherd, struct step *step, void (*enter)(void *),
                      struct launch *launch, struct drover_error *err)
{
    int report[2];
    if (pipe2(report, O_CLOEXEC | O_NONBLOCK) < 0)
        return FAIL(err, "cannot make a pipe: %m");
    launch->shepherd = shepherd;
    launch->report = report[1];
    step->report = report[0];
    const struct drover_executor_ops *executor = shepherd->site->executor;
    step->began = clock_since_boot(); /* first, since the child may well run before its parent */
    int status = executor->start_beside && !is_contained(enter, launch->procedure)
                     ? executor->start_beside(shepherd->container, enter, launch, &step->pid, err)
                     : executor->start(shepherd->container, enter, launch, &step->pid, err);
    close(report[1]);
    if (status < 0) {
        close_fd(&step->report);
        step->pid = 0;
        return -1;
    }
    step->result.start_time = clock_now() - (clock_since_boot() - step->began);
    shepherd->has_children = true;
    watch_note_step(shepherd);
    return 0;
}

static void fail_to_start(struct step *step, const struct drover_error *err)
{
    step->result.exit_status = EXIT_FAILURE;
    step->result.failed = FAILURE_BEFORE_JOB;
    step->result.reason = xstrdup(err->message);
}

static int start_attached(struct shepherd *shepherd, struct step *step,
                          const struct attachment *attachment, struct drover_error *err)
{
    struct launch launch = { .attachment = attachment };
    int status =
        relay_open_streams(step->relay, attachment, &shepherd->start.login, launch.streams, err);
    launch.display = relay_display(step->relay);
    if (status == 0)
        status = start_step(shepherd, step, launch_enter, &launch, err);
    for (size_t i = 0; i < LENGTH_OF(launch.streams); i++)
        close_fd(&launch.streams[i]);
    if (status == 0)
        relay_accept(step->relay);
    return status;
}

void steps_start_main(struct shepherd *shepherd)
{
    struct step *main = &shepherd->main;
    struct drover_error err;
    int status = shepherd->start.job.spec.interactive
                     ? start_attached(shepherd, main, &shepherd->attachment, &err)
                     : start_step(shepherd, main, launch_enter, &(struct launch){ 0 }, &err);
    if (status < 0) {
        fail_to_start(main, &err);
        shepherd->outcome = RUN_HOST_FAULT;
    }
}

static void start_hook(struct shepherd *shepherd, struct step *step,
                       const struct procedure *procedure)
{
    struct launch launch = { .procedure = procedure, .hook = -1 };
    struct drover_error err;
    if (hooks_connect(step, &launch, &err) < 0 ||
        start_step(shepherd, step, hooks_enter, &launch, &err) < 0)
        fail_to_start(step, &err);
    close_fd(&launch.hook);
    if (!step->pid)
        hooks_disconnect(shepherd, step);
}

void steps_start_procedure(struct shepherd *shepherd, struct step *step,
                           const struct procedure *procedure)
{
    struct method method = { 0 };
    struct drover_error err;
    record_clear(&step_result_schema, &step->result);
    if (!procedure->is_users && is_hook(procedure->text)) {
        start_hook(shepherd, step, procedure);
        return;
    }
    int status = procedure->is_users ? 0 : method_parse(procedure->text, NULL, &method, &err);
    struct launch launch = { .procedure = procedure, .user = method.user };
    if (status == 0 && (method.user || shepherd->start.job.spec.interactive))
        status = transcript_open(shepherd, &err);
    if (status < 0 || start_step(shepherd, step, launch_procedure, &launch, &err) < 0)
        fail_to_start(step, &err);
    method_clear(&method);
}

void steps_start_helper(struct shepherd *shepherd, struct step *step, void (*enter)(void *launch))
{
    struct drover_error err;
    record_clear(&step_result_schema, &step->result);
    if (start_step(shepherd, step, enter, &(struct launch){ 0 }, &err) < 0)
        fail_to_start(step, &err);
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
    bool has_ended = shepherd->stage > STAGE_JOB ||
                     (shepherd->stage == STAGE_JOB && shepherd->phase != PHASE_RUNNING);
    if (has_ended || shepherd->killing.reason)
        return FAIL(err, "the job is ending");
    if (attachment->command.count)
        return check_room_for_step(shepherd, err);
    return shepherd->due.attach ? 0 : DENIED(err, "the job is not waiting for a client");
}

static void start_further(struct shepherd *shepherd, const struct attachment *attachment,
                          struct relay *relay)
{
    struct drover_error err;
    struct step *step = xalloc(sizeof *step);
    step->relay = relay;
    if (start_attached(shepherd, step, attachment, &err) < 0) {
        relay_refuse(relay, &err);
        free(step);
        return;
    }
    *ARRAY_PUSH(&shepherd->steps) = step;
    if (shepherd->suspension.frozen) {
        shepherd->site->executor->suspend(shepherd->container);
        settling_begin(shepherd);
    }
}

/* The main step's client is answered when that starts. Until then, Ctrl-C deletes its job. */
void steps_attach(struct shepherd *shepherd, const struct attachment *attachment, int client)
{
    if (client < 0)
        return;
    struct relay *relay = relay_create(client);
    struct drover_error err;
    if (check_attachment(shepherd, attachment, &err) < 0) {
        relay_refuse(relay, &err);
    } else if (attachment->command.count) {
        start_further(shepherd, attachment, relay);
    } else {
        record_copy(&attachment_schema, &shepherd->attachment, attachment);
        shepherd->main.relay = relay;
        shepherd->due.attach = 0;
    }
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
    result->end_time = result->start_time + clock_since_boot() - step->began;
    result->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    result->dumped_core = result->signal && WCOREDUMP(status);
    result->exit_status = result->signal ? EXIT_SIGNAL_BASE + result->signal : WEXITSTATUS(status);

    struct launch_failure failure;
    if (read(step->report, &failure, sizeof failure) == sizeof failure) {
        failure.error.message[sizeof failure.error.message - 1] = '\0';
        result->start_time = 0;
        result->failed = failure.code;
        text_replace(&result->reason, failure.error.message);
    }
    close_fd(&step->report);
}

/* The main step also answers for orphans. */
static struct step *find_step(struct shepherd *shepherd, pid_t pid)
{
    struct step *const methods[] = { &shepherd->method, &shepherd->terminator,
                                     &shepherd->suspension.command,
                                     &shepherd->checkpoints.command };
    for (size_t i = 0; i < LENGTH_OF(methods); i++)
        if (methods[i]->pid == pid)
            return methods[i];
    ARRAY_EACH(step, &shepherd->steps)
        if ((*step)->pid == pid)
            return *step;
    return &shepherd->main;
}

void steps_reaped(struct shepherd *shepherd, pid_t pid, int status, const struct rusage *usage)
{
    struct step *step = find_step(shepherd, pid);
    bool is_pre_or_post = step == &shepherd->method && stages_run_for_user(shepherd);
    add_usage(is_pre_or_post ? &shepherd->main.result.usage : &step->result.usage, usage);
    if (step->pid != pid)
        return;
    hooks_disconnect(shepherd, step);
    end_step(step, status);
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
        shepherd_kill(shepherd, FAILURE_KILLED, "killed because its qrsh went away", KILL_AT_ONCE);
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
