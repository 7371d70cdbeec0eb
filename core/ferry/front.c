/* The front's end of a ferry: it runs the remote command, and tells its execd why that ends. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "ferry/ferry.h"
#include "ferry/remote_command.h"

#define MAX_CHATTER (64 * KIB)

enum {
    STREAM_COUNT = 3,
    EXIT_PATIENCE_MS = 500,
    EXIT_POLL_MS = 5
};

/* `streams` become its standard input, output and error. */
static int spawn(struct texts *words, const int *streams, pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < STREAM_COUNT; i++)
        posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    char **arguments = texts_vector(words);
    errno = posix_spawnp(pid, arguments[0], &actions, &attributes, arguments, environ);
    int status = errno ? -1 : 0;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return status;
}

static int start_command(struct ferry *ferry, struct texts *words, pid_t *pid,
                         struct drover_error *err)
{
    int in[2], out[2], complaints[2];
    if (pipe2(in, O_CLOEXEC) < 0 || pipe2(out, O_CLOEXEC) < 0 || pipe2(complaints, O_CLOEXEC) < 0)
        return FAIL(err, "cannot make a pipe: %m");
    int theirs[STREAM_COUNT] = { in[0], out[1], complaints[1] };
    int status = spawn(words, theirs, pid) < 0 ? FAIL(err, "cannot run %s: %m", *words->items) : 0;
    for (int i = 0; i < STREAM_COUNT; i++)
        close_fd(&theirs[i]);
    ferry_connect(ferry, out[0], in[1]);
    ferry->complaints = complaints[0];
    set_nonblocking(ferry->complaints);
    return status;
}

static int await_greeting(struct ferry *ferry, struct drover_error *err)
{
    struct channel *far = &ferry->far.channel;
    for (int64_t end = clock_monotonic() + FERRY_START_MS, left;
         (left = end - clock_monotonic()) > 0;) {
        struct pollfd watched[] = { { .fd = far->fd, .events = POLLIN },
                                    { .fd = ferry->complaints, .events = POLLIN },
                                    { .fd = ferry->execd.fd, .events = POLLRDHUP } };
        poll(watched, LENGTH_OF(watched), (int)left);
        ferry_read_complaints(ferry);
        if (channel_fill(far) < 0 || watched[2].revents)
            return FAIL(err, "its remote command failed");
        const char *start = buffer_text(&far->in);
        const char *found = memmem(start, far->in.size, FERRY_GREETING, strlen(FERRY_GREETING));
        if (found) {
            buffer_consume(&far->in, (size_t)(found - start) + strlen(FERRY_GREETING));
            return 0;
        }
        if (far->in.size > MAX_CHATTER)
            return FAIL(err, "its remote command prints, but does not start drover-ferry");
    }
    return FAIL(err, "its remote command got no answer in %d s",
                (int)(FERRY_START_MS / MS_PER_SECOND));
}

/* It has a moment to pass on the last bytes, or to say what is wrong. */
static void end_command(struct ferry *ferry, pid_t pid)
{
    close_fd(&ferry->far.out);
    int64_t end = clock_monotonic() + EXIT_PATIENCE_MS;
    siginfo_t exited = { 0 };
    while (waitid(P_PID, (id_t)pid, &exited, WEXITED | WNOHANG | WNOWAIT) == 0 && !exited.si_pid &&
           clock_monotonic() < end)
        clock_sleep(EXIT_POLL_MS);
    ferry_read_complaints(ferry);
    kill(-pid, SIGKILL);
    waitpid(pid, NULL, 0);
}

static void tell_execd(struct ferry *ferry, const struct drover_error *cause)
{
    struct texts lines = { 0 };
    texts_split(&lines, buffer_text(&ferry->complaint), "\r\n");
    char *complaint = texts_join(&lines, " ");
    struct drover_error err;
    error_set(&err, DROVER_ERROR_FAILED, "%s%s%s", cause->message, *complaint ? ": " : "",
              complaint);
    message_encode_error(&ferry->execd.out, &err);
    channel_flush(&ferry->execd);
    free(complaint);
    texts_clear(&lines);
}

static int serve(struct ferry *ferry, const struct remote_node *node, struct drover_error *err)
{
    struct texts words = { 0 };
    pid_t pid = 0;
    int status = remote_command_compose(node, &words, err);
    if (status == 0)
        status = start_command(ferry, &words, &pid, err);
    texts_clear(&words);
    if (status < 0)
        return -1;
    status = await_greeting(ferry, err);
    if (status == 0) {
        buffer_clear(&ferry->complaint);
        ferry->patience = node->patience;
        message_encode(&ferry->far.channel.out, MESSAGE_NODE, node);
        status = ferry_run(ferry, err);
    }
    tunnels_clear(&ferry->tunnels);
    end_command(ferry, pid);
    return status;
}

int ferry_serve_front(void)
{
    struct ferry ferry = { .is_on_front = true,
                           .execd = channel_open(HELPER_CHANNEL_FD),
                           .far.channel = channel_open(-1),
                           .complaints = -1 };
    ferry.execd.takes_descriptors = true;
    struct message order;
    struct drover_error err;
    int status = channel_receive(&ferry.execd, FERRY_START_MS, &order, &err);
    if (status == 0) {
        status = order.type == MESSAGE_NODE ? serve(&ferry, order.body, &err) : 0;
        message_clear(&order);
    }
    if (status < 0 && ferry.execd.fd >= 0)
        tell_execd(&ferry, &err);
    ferry_clear(&ferry);
    return status < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
