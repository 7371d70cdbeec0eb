#include "shepherd/spawner.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/log.h"
#include "base/paths.h"
#include "shepherd/processes.h"
#include "shepherd/service.h"

enum {
    SWEEP_MS = 20
};

struct spawner {
    struct site site;
    struct channel execd;
    struct integers shepherds;
    bool has_strays;
};

static void fork_shepherd(struct spawner *spawner)
{
    int socket = channel_detach(&spawner->execd);
    pid_t pid = socket >= 0 ? fork() : -1;
    if (pid == 0) {
        channel_close(&spawner->execd);
        service_run(&spawner->site, socket);
        _exit(EXIT_SUCCESS);
    }
    if (pid > 0)
        *ARRAY_PUSH(&spawner->shepherds) = pid;
    else
        log_error("cannot fork a shepherd: %m");
    close_fd(&socket);
}

static void serve_execd(struct spawner *spawner)
{
    bool gone = channel_fill(&spawner->execd) < 0;
    struct message message;
    struct drover_error err;
    while (channel_next(&spawner->execd, &message, &err) > 0) {
        bool is_fork = message.type == MESSAGE_FORK;
        spawner->has_strays = spawner->has_strays || message.type == MESSAGE_FORGET;
        message_clear(&message);
        if (is_fork)
            fork_shepherd(spawner);
    }
    if (gone)
        channel_close(&spawner->execd);
}

static void reap(struct spawner *spawner)
{
    struct signalfd_siginfo ignored;
    while (read(spawner->site.signals, &ignored, sizeof ignored) > 0)
        continue;
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
        ARRAY_EACH(shepherd, &spawner->shepherds) {
            if (*shepherd == pid) {
                *shepherd = spawner->shepherds.items[--spawner->shepherds.count];
                spawner->has_strays = spawner->has_strays || status != 0;
                break;
            }
        }
    }
}

static void kill_stray(const struct drover_process *process, void *found)
{
    kill(process->pid, SIGKILL);
    *(bool *)found = true;
}

static void sweep(struct spawner *spawner)
{
    ARRAY_SORT(&spawner->shepherds, compare_integers);
    spawner->has_strays = false;
    processes_each_except(&spawner->shepherds, kill_stray, &spawner->has_strays);
    if (spawner->site.executor->tidy && spawner->site.executor->tidy())
        spawner->has_strays = true;
}

static void serve(struct spawner *spawner)
{
    while (spawner->execd.fd >= 0 || spawner->shepherds.count || spawner->has_strays) {
        struct pollfd watched[] = { { .fd = spawner->execd.fd, .events = POLLIN },
                                    { .fd = spawner->site.signals, .events = POLLIN } };
        poll(watched, LENGTH_OF(watched), spawner->has_strays ? SWEEP_MS : WAIT_FOREVER);
        if (watched[0].revents)
            serve_execd(spawner);
        if (watched[1].revents)
            reap(spawner);
        if (spawner->has_strays)
            sweep(spawner);
    }
}

/* Shepherds inherit all this. A signalfd reports the signals of whichever process reads it. */
static int watch_signals(struct drover_error *err)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    sigaddset(&set, SIGTERM);
    sigprocmask(SIG_BLOCK, &set, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    int fd = signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
    return fd < 0 ? FAIL(err, "cannot watch signals: %m") : fd;
}

static void report_choice(struct spawner *spawner, const struct executor_choice *choice)
{
    struct status status = { .host = "",
                             .executor = (char *)choice->plugin->ops.head.name,
                             .unenforced = choice->unenforced };
    log_info("the executor is %s%s%s", status.executor, status.unenforced ? "; it " : "",
             text_or(status.unenforced, ""));
    channel_send(&spawner->execd, MESSAGE_STATUS, &status);
    channel_send(&spawner->execd, MESSAGE_PLUGIN, &choice->plugin->row);
    channel_drain(&spawner->execd, WAIT_FOREVER);
}

int spawner_run(const struct executor_wish *wish, int64_t descriptor_limit)
{
    prctl(PR_SET_NAME, "drover-spawner");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    struct drover_error err;
    int signals = watch_signals(&err);
    struct executor_choice choice = { 0 };
    bool is_ready = signals >= 0 && executors_choose(wish, &choice, &err) == 0;
    struct spawner spawner = {
        .site = { .root = wish->root,
                  .commands = install_directory(INSTALL_COMMANDS),
                  .executor = is_ready ? &choice.plugin->ops.executor : NULL,
                  .abilities = choice.abilities,
                  .descriptor_limit = descriptor_limit,
                  .spawner = getpid(),
                  .signals = signals },
        .execd = channel_open(HELPER_CHANNEL_FD),
    };
    spawner.execd.takes_descriptors = true;
    if (is_ready) {
        report_choice(&spawner, &choice);
        sweep(&spawner);
        serve(&spawner);
    } else {
        message_encode_error(&spawner.execd.out, &err);
        channel_drain(&spawner.execd, WAIT_FOREVER);
    }
    channel_close(&spawner.execd);
    ARRAY_CLEAR(&spawner.shepherds);
    free(spawner.site.commands);
    executors_release(&choice);
    return is_ready ? EXIT_SUCCESS : EXIT_FAILURE;
}
