#include "cli/capture.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"

#define MAX_OUTPUT (64 * MIB)

enum {
    MAX_SECONDS = 120,
    READ_SIZE = 65536,
    STREAM_COUNT = 2
};

static int spawn(const char *const *words, int out, int errors, pid_t *pid,
                 struct drover_error *err)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    int cause = posix_spawnp(pid, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause ? FAIL(err, "cannot run %s: %s", words[0], strerror(cause)) : 0;
}

static void read_some(struct pollfd *stream, struct buffer *text)
{
    if (stream->fd < 0 || !stream->revents)
        return;
    ssize_t size = read(stream->fd, buffer_reserve(text, READ_SIZE), READ_SIZE);
    buffer_grew(text, size > 0 ? (size_t)size : 0);
    if (size == 0 || (size < 0 && errno != EINTR))
        stream->fd = -1;
}

static int gather(const char *program, int out, int errors, struct captured *captured,
                  struct drover_error *err)
{
    struct pollfd streams[STREAM_COUNT] = { { .fd = out, .events = POLLIN },
                                            { .fd = errors, .events = POLLIN } };
    int64_t deadline = clock_monotonic() + MAX_SECONDS * MS_PER_SECOND;
    while (streams[0].fd >= 0 || streams[1].fd >= 0) {
        int64_t left = deadline - clock_monotonic();
        if (left <= 0)
            return FAIL(err, "%s has not finished in %d s", program, MAX_SECONDS);
        if (captured->out.size + captured->errors.size > MAX_OUTPUT)
            return FAIL(err, "%s prints more than %s", program, format_memory(MAX_OUTPUT, 0).text);
        if (poll(streams, STREAM_COUNT, (int)left) <= 0)
            continue;
        read_some(&streams[0], &captured->out);
        read_some(&streams[1], &captured->errors);
    }
    return 0;
}

static int finish(const char *program, pid_t pid, int out, int errors, struct captured *captured,
                  struct drover_error *err)
{
    int status = gather(program, out, errors, captured, err);
    if (status < 0)
        kill(pid, SIGKILL);
    int ending;
    captured->succeeded = waitpid(pid, &ending, 0) == pid && ending == 0;
    return status;
}

int capture_run(const char *const *words, struct captured *captured, struct drover_error *err)
{
    *captured = (struct captured){ 0 };
    int out[2] = { -1, -1 };
    int errors[2] = { -1, -1 };
    pid_t pid = 0;
    int status = pipe2(out, O_CLOEXEC) < 0 || pipe2(errors, O_CLOEXEC) < 0
                     ? FAIL(err, "cannot make a pipe: %m")
                     : spawn(words, out[1], errors[1], &pid, err);
    close_fd(&out[1]);
    close_fd(&errors[1]);
    if (status == 0)
        status = finish(words[0], pid, out[0], errors[0], captured, err);
    close_fd(&out[0]);
    close_fd(&errors[0]);
    return status;
}

void captured_clear(struct captured *captured)
{
    buffer_clear(&captured->out);
    buffer_clear(&captured->errors);
}
