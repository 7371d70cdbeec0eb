#include "shepherd/shepherd.h"

#include <poll.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/paths.h"
#include "shepherd/checkpoints.h"
#include "shepherd/container.h"
#include "shepherd/hooks.h"
#include "shepherd/lease.h"
#include "shepherd/lifecycle.h"
#include "shepherd/members.h"
#include "shepherd/relay.h"
#include "shepherd/stages.h"
#include "shepherd/steps.h"
#include "shepherd/suspension.h"
#include "shepherd/termination.h"
#include "shepherd/transcript.h"
#include "shepherd/watch.h"
#include "wire/socket.h"

#define FAR_FUTURE_SECONDS 1e9

enum {
    RECONNECT_MS = 200,
    LONGEST_SLEEP_MS = 60000
};

bool deadline_has_come(int64_t *deadline, int64_t now)
{
    if (!*deadline || *deadline > now)
        return false;
    *deadline = 0;
    return true;
}

int64_t deadline_in(double seconds)
{
    return clock_monotonic() + (int64_t)(MIN(seconds, FAR_FUTURE_SECONDS) * MS_PER_SECOND);
}

bool shepherd_has_script(const struct shepherd *shepherd)
{
    return shepherd->start.grant == 0;
}

const char *shepherd_host(const struct shepherd *shepherd)
{
    return start_grant(&shepherd->start)->host;
}

void step_signal(const struct step *step, int number)
{
    /* A child that has only just been forked has no group of its own yet. */
    if (step->pid && kill(-step->pid, number) < 0)
        kill(step->pid, number);
}

void shepherd_kill(struct shepherd *shepherd, enum failure failure, const char *reason,
                   enum kill_manner manner)
{
    if (shepherd->stage == STAGE_DONE)
        return;
    if (!shepherd->killing.reason)
        shepherd->killing = (struct cause){ failure, xstrdup(reason), SIGKILL };
    shepherd->forced = shepherd->forced || manner == KILL_BY_FORCE;
    suspension_lift(shepherd, manner);
    if (shepherd->stage != STAGE_JOB)
        stages_interrupt(shepherd);
    else if (shepherd->phase == PHASE_RUNNING)
        termination_begin(shepherd, manner);
}

/* The master repeats its orders, and a repeat must not cut short a stage that began since. */
static void obey_kill(struct shepherd *shepherd, const struct order *order)
{
    if (text_equal(order->kill_reason, shepherd->last_kill_order) &&
        (shepherd->forced || !order->urgent))
        return;
    text_replace(&shepherd->last_kill_order, order->kill_reason);
    if (!shepherd->killing.reason) {
        shepherd->grace_signal = (int)order->grace_signal;
        shepherd->grace_seconds = order->grace_seconds;
    }
    shepherd_kill(shepherd, FAILURE_KILLED, order->kill_reason,
                  order->urgent ? KILL_BY_FORCE : KILL_WITH_NOTICE);
}

/* Methods keep their own priority. The master repeats the value, so the job will still get it. */
static void obey_nice(struct shepherd *shepherd, const struct order *order)
{
    if (shepherd->stage != STAGE_JOB || (!order->has_nice && !shepherd->reniced))
        return;
    shepherd->reniced = order->has_nice;
    int64_t nice = order->has_nice ? order->nice : shepherd->start.nice;
    members_renice(shepherd, (int)nice);
    container_weigh(shepherd, nice);
}

static void obey(struct shepherd *shepherd, const struct order *order)
{
    obey_nice(shepherd, order);
    if (order->signal && shepherd->stage == STAGE_JOB)
        members_signal(shepherd, (int)order->signal);
    if (checkpoints_take_order(shepherd, order))
        return;
    if (order->kill_reason)
        obey_kill(shepherd, order);
    else if (shepherd->stage != STAGE_DONE && !shepherd->killing.reason)
        suspension_order(shepherd, order->suspended);
}

static void handle_messages(struct shepherd *shepherd)
{
    struct message message;
    struct drover_error err;
    while (channel_next(&shepherd->execd, &message, &err) > 0) {
        if (message.type == MESSAGE_ORDER)
            obey(shepherd, message.body);
        else if (message.type == MESSAGE_ATTACH)
            steps_attach(shepherd, message.body, channel_detach(&shepherd->execd));
        message_clear(&message);
    }
}

static void serve_execd(struct shepherd *shepherd)
{
    bool gone = channel_fill(&shepherd->execd) < 0;
    channel_flush(&shepherd->execd);
    handle_messages(shepherd);
    if (gone) {
        channel_close(&shepherd->execd);
        shepherd->due.reconnect = clock_monotonic() + RECONNECT_MS;
    }
}

static void reconnect(struct shepherd *shepherd)
{
    char *path = path_join(shepherd->site->root, PATH_EXECD_SOCKET);
    shepherd->execd = channel_open(socket_connect(path));
    shepherd->execd.takes_descriptors = true;
    shepherd->adopted = true;
    free(path);
    if (shepherd->execd.fd >= 0)
        channel_send(&shepherd->execd, MESSAGE_ADOPT,
                     &(struct run_reference){ shepherd->start.run });
    else
        shepherd->due.reconnect = clock_monotonic() + RECONNECT_MS;
}

static void read_signals(struct shepherd *shepherd)
{
    struct signalfd_siginfo signals[2]; /* one of each */
    ssize_t size = read(shepherd->site->signals, signals, sizeof signals);
    for (ssize_t i = 0; i < size / (ssize_t)sizeof *signals; i++)
        if (signals[i].ssi_signo == SIGTERM && !checkpoints_take_shutdown(shepherd))
            shepherd_kill(shepherd, FAILURE_KILLED,
                          "killed because its shepherd was told to stop, as at a shutdown",
                          KILL_BY_FORCE);
}

/* Returns whether any process is left. The shepherd adopts orphans, so the kernel knows. */
static bool reap(struct shepherd *shepherd)
{
    for (;;) {
        int status;
        struct rusage usage;
        pid_t pid = wait4(-1, &status, WNOHANG, &usage);
        if (pid <= 0)
            return pid == 0;
        steps_reaped(shepherd, pid, status, &usage);
    }
}

static void meet_deadlines(struct shepherd *shepherd)
{
    int64_t now = clock_monotonic();
    if (deadline_has_come(&shepherd->due.attach, now))
        shepherd_kill(shepherd, FAILURE_BEFORE_JOB, "its qrsh did not connect", KILL_AT_ONCE);
    if (deadline_has_come(&shepherd->due.reconnect, now))
        reconnect(shepherd);
    if (deadline_has_come(&shepherd->due.lease, now))
        lease_check(shepherd);
    watch_check(shepherd, now);
    checkpoints_check(shepherd, now);
    termination_check(shepherd, now);
    stages_check(shepherd, now);
}

static int time_to_next_deadline(const struct shepherd *shepherd)
{
    const int64_t deadlines[] = {
        shepherd->due.attach,        shepherd->due.kill,          shepherd->due.suspend,
        shepherd->due.soft_run_time, shepherd->due.hard_run_time, shepherd->due.warning_ends,
        shepherd->due.sample,        shepherd->due.reconnect,     shepherd->due.sweep,
        shepherd->due.method,        shepherd->due.control,       shepherd->due.checkpoint,
        shepherd->due.saving,        shepherd->due.settle,        shepherd->due.lease,
    };
    int64_t now = clock_monotonic();
    int64_t sleep = LONGEST_SLEEP_MS;
    for (size_t i = 0; i < LENGTH_OF(deadlines); i++)
        if (deadlines[i])
            sleep = MIN(sleep, MAX(deadlines[i] - now, 0));
    return (int)sleep;
}

/* Waits for something to happen, and deals with it. */
static void take_turn(struct shepherd *shepherd)
{
    enum {
        SIGNALS,
        EXECD,
        MEMORY
    };
    struct poll_set set = { 0 };
    short to_execd = channel_unsent(&shepherd->execd) ? POLLOUT : 0;
    *ARRAY_PUSH(&set) = (struct pollfd){ .fd = shepherd->site->signals, .events = POLLIN };
    *ARRAY_PUSH(&set) = (struct pollfd){ .fd = shepherd->execd.fd, .events = POLLIN | to_execd };
    *ARRAY_PUSH(&set) = (struct pollfd){ .fd = container_alarm(shepherd), .events = POLLIN };
    steps_watch(shepherd, &set);
    hooks_watch(shepherd, &set);
    transcript_watch(shepherd->transcript, &set);
    poll(set.items, set.count,
         shepherd->concluded ? WAIT_FOREVER : time_to_next_deadline(shepherd));

    if (set.items[SIGNALS].revents)
        read_signals(shepherd);
    if (set.items[EXECD].revents)
        serve_execd(shepherd);
    hooks_serve(shepherd);
    if (set.items[MEMORY].revents)
        container_check_memory(shepherd);
    transcript_read(shepherd->transcript);
    ARRAY_CLEAR(&set);
}

static void supervise(struct shepherd *shepherd)
{
    lease_check(shepherd); /* the start may have been long on its way */
    stages_advance(shepherd);
    handle_messages(shepherd);
    for (;;) {
        shepherd->has_children = reap(shepherd);
        steps_pump(shepherd);
        meet_deadlines(shepherd);
        if (!stages_advance(shepherd))
            return;
        suspension_check(shepherd, clock_monotonic());
        take_turn(shepherd);
    }
}

void shepherd_run(struct shepherd *shepherd)
{
    struct drover_error err;
    if (lifecycle_begin(shepherd, &err) < 0) {
        lifecycle_abort(shepherd, &err);
        return;
    }
    supervise(shepherd);
    lifecycle_conclude(shepherd);
    /* The new execd may be a newer one, with newer shepherds; and a fault may be our own. */
    if (shepherd->adopted || shepherd->outcome == RUN_HOST_FAULT)
        channel_close(&shepherd->execd);
    /* The slots are free now, however slowly a client reads the last of the output. */
    while (steps_pump(shepherd)) {
        channel_close(&shepherd->execd);
        take_turn(shepherd);
    }
}
