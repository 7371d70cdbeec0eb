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
#include "shepherd/lifecycle.h"
#include "shepherd/relay.h"
#include "shepherd/steps.h"
#include "shepherd/watch.h"
#include "wire/socket.h"

#define FAR_FUTURE_SECONDS 1e9

enum {
    RECONNECT_MS = 200,
    KILL_AGAIN_MS = 50,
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

const char *shepherd_host(const struct shepherd *shepherd)
{
    return shepherd->start.allocation.grants.items->host;
}

void step_signal(const struct step *step, int number)
{
    /* A child that has only just been forked has no group of its own yet. */
    if (step->pid && kill(-step->pid, number) < 0)
        kill(step->pid, number);
}

/* A process may fork between being listed and being killed, so this repeats until none is left. */
static void kill_everything(struct shepherd *shepherd)
{
    step_signal(&shepherd->main, SIGKILL);
    shepherd->site->executor->signal(shepherd->container, SIGKILL);
    shepherd->due.kill = clock_monotonic() + KILL_AGAIN_MS;
}

static void set_suspended(struct shepherd *shepherd, bool suspended)
{
    if (suspended == shepherd->suspended)
        return;
    shepherd->suspended = suspended;
    shepherd->due.suspend = 0;
    if (!suspended) {
        shepherd->site->executor->resume(shepherd->container);
    } else if (shepherd->start.job.spec.notify) {
        step_signal(&shepherd->main, SIGUSR1);
        shepherd->due.suspend = deadline_in(shepherd->start.notify_seconds);
    } else {
        shepherd->site->executor->suspend(shepherd->container);
    }
}

void shepherd_kill(struct shepherd *shepherd, enum failure failure, const char *reason, bool gently)
{
    if (shepherd->ending || (shepherd->killing.reason && gently))
        return;
    bool warn = gently && shepherd->start.job.spec.notify && shepherd->main.pid;
    if (!shepherd->killing.reason)
        shepherd->killing = (struct cause){ failure, xstrdup(reason), warn ? SIGUSR2 : SIGKILL };
    if (warn) {
        set_suspended(shepherd, false);
        step_signal(&shepherd->main, SIGUSR2);
        shepherd->due.kill = deadline_in(shepherd->start.notify_seconds);
    } else if (shepherd->main.pid) {
        kill_everything(shepherd);
    } else {
        shepherd->ending = true; /* an interactive job whose client never came */
    }
}

static void obey(struct shepherd *shepherd, const struct order *order)
{
    if (order->kill_reason)
        shepherd_kill(shepherd, FAILURE_KILLED, order->kill_reason, !order->urgent);
    else if (!shepherd->ending && !shepherd->killing.reason)
        set_suspended(shepherd, order->suspended);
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
        if (signals[i].ssi_signo == SIGTERM)
            shepherd_kill(shepherd, FAILURE_KILLED,
                          "killed because its shepherd was told to stop, as at a shutdown", false);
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
        shepherd_kill(shepherd, FAILURE_BEFORE_JOB, "its qrsh did not connect", false);
    if (deadline_has_come(&shepherd->due.kill, now))
        kill_everything(shepherd);
    if (deadline_has_come(&shepherd->due.suspend, now))
        shepherd->site->executor->suspend(shepherd->container);
    if (deadline_has_come(&shepherd->due.reconnect, now))
        reconnect(shepherd);
    watch_check(shepherd, now);
}

static int time_to_next_deadline(const struct shepherd *shepherd)
{
    const int64_t deadlines[] = {
        shepherd->due.attach,        shepherd->due.kill,          shepherd->due.suspend,
        shepherd->due.soft_run_time, shepherd->due.hard_run_time, shepherd->due.warning_ends,
        shepherd->due.sample,        shepherd->due.reconnect,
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
        EXECD
    };
    struct poll_set set = { 0 };
    short to_execd = channel_unsent(&shepherd->execd) ? POLLOUT : 0;
    *ARRAY_PUSH(&set) = (struct pollfd){ .fd = shepherd->site->signals, .events = POLLIN };
    *ARRAY_PUSH(&set) = (struct pollfd){ .fd = shepherd->execd.fd, .events = POLLIN | to_execd };
    steps_watch(shepherd, &set);
    poll(set.items, set.count,
         shepherd->concluded ? WAIT_FOREVER : time_to_next_deadline(shepherd));

    if (set.items[SIGNALS].revents)
        read_signals(shepherd);
    if (set.items[EXECD].revents)
        serve_execd(shepherd);
    ARRAY_CLEAR(&set);
}

static void supervise(struct shepherd *shepherd)
{
    handle_messages(shepherd);
    bool sweeping = false;
    for (;;) {
        bool any_left = reap(shepherd);
        if (shepherd->ending && !any_left)
            return;
        if (shepherd->ending && !sweeping)
            kill_everything(shepherd);
        sweeping = shepherd->ending;
        steps_pump(shepherd);
        meet_deadlines(shepherd);
        if (shepherd->ending == sweeping)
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
    /* The new execd may be a newer one, with newer shepherds. */
    if (shepherd->adopted)
        channel_close(&shepherd->execd);
    /* The slots are free now, however slowly a client reads the last of the output. */
    while (steps_pump(shepherd)) {
        channel_close(&shepherd->execd);
        take_turn(shepherd);
    }
}
